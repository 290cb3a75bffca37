//! Picks operations by tag, path or id.

use std::collections::BTreeSet;

use toolpact_schema::{listed, quoted};

use super::operation::Operation;

/// An operation is imported if anything here picks it, or if there is nothing here.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub tags: Vec<String>,
    /// Each also picks the paths below it.
    pub paths: Vec<String>,
    pub ids: Vec<String>,
}

fn has_tag(operation: &Operation<'_>, tag: &str) -> bool {
    operation.tags().any(|own| own.eq_ignore_ascii_case(tag))
}

fn is_below(operation: &Operation<'_>, path: &str) -> bool {
    let path = path.trim_end_matches('*').trim_matches('/');
    let rest = operation.path.trim_start_matches('/').strip_prefix(path);
    rest.is_some_and(|rest| path.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

fn has_id(operation: &Operation<'_>, id: &str) -> bool {
    operation.text("operationId") == Some(id) || operation.name() == id
}

impl Selection {
    pub(in crate::import) fn is_everything(&self) -> bool {
        self.tags.is_empty() && self.paths.is_empty() && self.ids.is_empty()
    }

    pub(super) fn names(&self, operation: &Operation<'_>) -> bool {
        self.ids.iter().any(|id| has_id(operation, id))
    }

    /// It is an error if a tag, a path or an id picks nothing.
    pub(super) fn pick<'a>(
        &self,
        mut operations: Vec<Operation<'a>>,
    ) -> Result<Vec<Operation<'a>>, String> {
        let unused = |wanted: &[String], picks: fn(&Operation<'_>, &str) -> bool| {
            let unused = wanted
                .iter()
                .find(|one| !operations.iter().any(|operation| picks(operation, one)));
            unused.map(|one| quoted(one))
        };
        let known = |of: &dyn Fn(&Operation<'a>) -> Vec<&'a str>| {
            let all: BTreeSet<_> = operations.iter().flat_map(of).collect();
            if all.is_empty() {
                "none".to_owned()
            } else {
                listed(all.into_iter().map(quoted))
            }
        };
        if let Some(tag) = unused(&self.tags, has_tag) {
            return Err(format!(
                "no operation has the tag {tag}; the document's tags are {}",
                known(&|one| one.tags().collect())
            ));
        }
        if let Some(path) = unused(&self.paths, is_below) {
            return Err(format!(
                "no operation is at or below {path}; the document's paths are {}",
                known(&|one| vec![one.path])
            ));
        }
        if let Some(id) = unused(&self.ids, has_id) {
            let ids = known(&|one| Vec::from_iter(one.text("operationId")));
            return Err(format!(
                "no operation has the id {id}; the document's ids are {ids}"
            ));
        }
        operations.retain(|operation| {
            self.is_everything()
                || self.tags.iter().any(|tag| has_tag(operation, tag))
                || self.paths.iter().any(|path| is_below(operation, path))
                || self.names(operation)
        });
        Ok(operations)
    }
}
