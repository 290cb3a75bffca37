//! Keeps the texts of prefixed tools true: a sibling that they name has the prefix too.

use std::collections::HashSet;

use toolpact_manifest::{Spec, mentions};
use toolpact_schema::{
    Json,
    subschemas::{field_names_and_values, walk_linked},
};

use super::declarations::parsed;

pub(super) struct Renaming<'a> {
    pub(super) prefix: &'a str,
    /// The tools' names without it.
    pub(super) names: HashSet<&'a str>,
}

impl Renaming<'_> {
    /// `text` with the prefix before each name that it marks as one.
    pub(super) fn in_text(&self, text: &str) -> String {
        let mut renamed = String::new();
        let mut copied = 0;
        for mention in mentions(text).filter(|mention| self.names.contains(mention.name)) {
            if mention.is_marked() || mention.is_called_a_tool() {
                renamed += &text[copied..mention.range.start];
                renamed += self.prefix;
                copied = mention.range.start;
            }
        }
        renamed + &text[copied..]
    }

    pub(super) fn in_tool(&self, spec: &Spec) -> Spec {
        let mut names = self.names.clone();
        for schema in [&spec.arguments].into_iter().chain(&spec.returns) {
            // In this tool's texts, a name that is also one of its fields or values stands for that.
            walk_linked(&schema.document(), |inner| {
                for word in field_names_and_values(inner) {
                    names.remove(word);
                }
            });
        }
        let renaming = Renaming {
            prefix: self.prefix,
            names,
        };
        let mut spec = spec.clone();
        spec.description = renaming.in_text(&spec.description);
        if let Some(limit) = &mut spec.max_result
            && let Some(hint) = &mut limit.hint
        {
            *hint = renaming.in_text(hint);
        }
        for declaration in spec.declarations.values_mut() {
            *declaration = renaming.in_descriptions(&parsed(declaration)).to_raw();
        }
        spec
    }

    fn in_descriptions(&self, json: &Json) -> Json {
        match json {
            Json::Array(items) => Json::array(items.iter().map(|item| self.in_descriptions(item))),
            Json::Object(members) => Json::object(members.iter().map(|(key, value)| {
                let value = match (key.as_str(), value.as_str()) {
                    ("description", Some(text)) => self.in_text(text).into(),
                    ("input_examples", _) => value.clone(),
                    _ => self.in_descriptions(value),
                };
                (key, value)
            })),
            other => other.clone(),
        }
    }
}
