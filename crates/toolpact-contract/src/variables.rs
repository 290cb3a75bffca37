//! Finds which variables a tool uses, and how large they make it.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Json, Map, placeholders};

use crate::{limits::Size, model::Tool, subschemas::walk};

/// The name of a variable for each time that `schema` uses it.
fn used_in_schema(schema: &Json) -> Vec<&str> {
    let mut names = Vec::new();
    walk(schema, "", &mut |_, inner| {
        let texts = ["description", "title"].map(|key| inner.str_at(key));
        names.extend(texts.into_iter().flatten().flat_map(used_in_text));
        names.extend(inner.str_at("enum_from"));
    });
    names
}

fn used_in_text(text: &str) -> impl Iterator<Item = &str> {
    placeholders(text).map(|(_, name)| name)
}

/// The name of a variable for each time that the tool's own texts use it.
fn used_in_prose(tool: &Tool) -> impl Iterator<Item = &str> {
    let annotations = tool.annotations.as_ref();
    let annotated_title = annotations.and_then(|annotations| annotations.str_at("title"));
    let titles = tool.title.as_deref().into_iter().chain(annotated_title);
    used_in_text(&tool.description).chain(titles.flat_map(used_in_text))
}

/// The examples of a contract's variables.
pub(crate) struct Examples {
    pub(crate) values: Map,
    sizes: HashMap<String, Size>,
}

impl Examples {
    pub(crate) fn new(values: Map) -> Self {
        let sizes = values
            .iter()
            .map(|(name, value)| (name.clone(), Size::of(value)));
        Self {
            sizes: sizes.collect(),
            values,
        }
    }

    /// Those that the tool needs.
    pub(crate) fn needed_by(&self, tool: &Tool) -> Map {
        if self.values.is_empty() {
            return Map::new();
        }
        let schemas = [&tool.arguments].into_iter().chain(&tool.returns);
        let in_schemas = schemas.flat_map(|schema| used_in_schema(&schema.shown));
        let used: HashSet<_> = used_in_prose(tool).chain(in_schemas).collect();
        let mut needed = Map::new();
        for (name, example) in &self.values {
            if used.contains(name.as_str()) {
                needed.insert(name.clone(), example.clone());
            }
        }
        needed
    }

    /// What filling them in adds to a schema.
    pub(crate) fn size_in_schema(&self, schema: &Json) -> Size {
        if self.values.is_empty() {
            return Size::default();
        }
        self.size_of(used_in_schema(schema))
    }

    /// What filling them in adds to a tool's own texts.
    pub(crate) fn size_in_prose(&self, tool: &Tool) -> Size {
        self.size_of(used_in_prose(tool))
    }

    fn size_of<'a>(&self, uses: impl IntoIterator<Item = &'a str>) -> Size {
        let mut total = Size::default();
        for size in uses.into_iter().filter_map(|name| self.sizes.get(name)) {
            total += *size;
        }
        total
    }
}
