//! What to say about a key or a type that a schema cannot have.

use toolpact::__private::{Json, Map, shortened};

use super::expand::Expander;
use crate::{
    diagnostic::Diagnostic,
    keywords::{JSON_TYPES, KEYWORDS, Role},
    report::ticked,
    yaml::{Entry, Node},
};

impl Expander<'_, '_> {
    pub(super) fn unknown_type(&mut self, word: &str, node: &Node) {
        let foreign = match word.to_lowercase().as_str() {
            "float" | "double" | "decimal" | "f32" | "f64" => Some("number"),
            "long" | "i32" | "i64" | "u32" | "u64" => Some("integer"),
            "list" | "tuple" | "vec" => Some("array"),
            "dict" | "map" => Some("object"),
            "text" => Some("string"),
            _ => None,
        };
        let known = JSON_TYPES.iter().copied().chain(self.names.all());
        let help = match foreign.or_else(|| self.report.suggest(word, known)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "add it to `types`, or use one of {}",
                ticked(JSON_TYPES.iter().copied())
            ),
        };
        let message = format!("unknown type `{}`", shortened(word));
        self.report
            .add(Diagnostic::error("unknown-type", message, node.span.clone()).help(help));
    }

    pub(super) fn misplaced(&mut self, entry: &Entry, message: &str, help: &str) -> Option<Json> {
        self.report
            .add(Diagnostic::error("misplaced-key", message, entry.key_span.clone()).help(help));
        None
    }

    pub(super) fn unquoted_ref(&mut self, entry: &Entry, schema: &mut Map) {
        let target = self
            .report
            .tight_comment(&entry.value)
            .unwrap_or("#/$defs/Name");
        let fault = Diagnostic::error(
            "unquoted-ref",
            "`$ref` has no value",
            entry.key_span.clone(),
        )
        .label("without quotes, `#` starts a comment")
        .help(format!("write `$ref: \"{}\"`", shortened(target)));
        self.report.add(fault);
        excuse_description(schema);
    }

    pub(super) fn unsupported(&mut self, entry: &Entry) {
        let help = match entry.key.as_str() {
            "unevaluatedProperties" => {
                "use `additionalProperties`; an object that lists properties is closed already"
            }
            "unevaluatedItems" | "additionalItems" => {
                "use `prefixItems` for the first items and `items` for the rest"
            }
            "$dynamicRef" | "$recursiveRef" => "use `$ref`, which may be recursive",
            _ => "remove it",
        };
        let message = format!(
            "`{}` is not supported, so it would not be enforced",
            entry.key
        );
        self.report.add(
            Diagnostic::error("unsupported-keyword", message, entry.key_span.clone()).help(help),
        );
    }

    pub(super) fn unknown_keyword(&mut self, entry: &Entry, schema: &mut Map) {
        let usable = KEYWORDS
            .iter()
            .filter(|keyword| keyword.role != Role::Unsupported);
        let meant = self
            .report
            .suggest(&entry.key, usable.map(|keyword| keyword.name));
        let key = shortened(&entry.key);
        let help = match meant {
            _ if entry.value.get("type").is_some() && meant != Some("items") => {
                "if it is a field, put it under `fields` or `properties`".to_owned()
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None if key.contains(' ') => {
                "if it is part of the text before it, put quotes around that text".to_owned()
            }
            None => format!("remove it, or call it `x-{key}` to pass it through unchecked"),
        };
        let message = format!("unknown key `{key}` in a schema");
        self.report
            .add(Diagnostic::error("unknown-key", message, entry.key_span.clone()).help(help));
        if meant == Some("description") {
            excuse_description(schema);
        }
    }
}

pub(super) const EXCUSED: &str = "(unreadable)";

/// Keeps a mistake that hides a description from being reported as a missing one as well.
pub(super) fn excuse_description(schema: &mut Map) {
    schema.entry("description".into()).or_insert(EXCUSED.into());
}
