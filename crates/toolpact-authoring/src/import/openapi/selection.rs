//! Picks operations by tag, path or id.

use std::collections::BTreeSet;

use toolpact_schema::{all_quoted, quoted};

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

/// Says which tags, paths or ids there are to pick from.
fn known<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names = all_quoted(BTreeSet::from_iter(names));
    let names = if names.is_empty() { "none" } else { &names };
    format!("the document's {what} are {names}")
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
            let is_unused = |one: &&String| !operations.iter().any(|other| picks(other, one));
            wanted.iter().find(is_unused).map(|one| quoted(one))
        };
        let all = operations.iter();
        if let Some(tag) = unused(&self.tags, has_tag) {
            let tags = known("tags", all.flat_map(Operation::tags));
            return Err(format!("no operation has the tag {tag}; {tags}"));
        }
        if let Some(path) = unused(&self.paths, is_below) {
            let paths = known("paths", all.map(|one| one.path));
            return Err(format!("no operation is at or below {path}; {paths}"));
        }
        if let Some(id) = unused(&self.ids, has_id) {
            let ids = known("ids", all.filter_map(|one| one.text("operationId")));
            return Err(format!("no operation has the id {id}; {ids}"));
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
