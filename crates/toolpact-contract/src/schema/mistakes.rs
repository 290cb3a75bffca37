//! What to say about a key or a type that a schema cannot have.

use toolpact_schema::{Format, JSON_TYPES, Json, Keyword, Map, Role, shortened};

use super::expand::{Expander, add_placeholder_description, type_words, written_types};
use crate::{
    diagnostic::Diagnostic,
    lints::schema::format_like,
    report::ticked,
    yaml::{Entry, Node},
};

impl Expander<'_> {
    pub(super) fn unknown_type(&mut self, word: &str, node: &Node) {
        let help = self.type_help(word);
        let message = format!("unknown type `{}`", shortened(word));
        self.report
            .error("unknown-type", &node.span, &message, &help);
    }

    fn type_help(&self, word: &str) -> String {
        let lower = word.to_lowercase();
        let nearest = self.report.suggest(word, self.names.all());
        let is_ours = nearest.is_some_and(|name| name.to_lowercase() == lower);
        if !is_ours && let Some(help) = self.other_spelling(word, &lower) {
            return help;
        }
        match self.meant_type(word) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "add it to `types`, or use one of {}",
                ticked(JSON_TYPES.iter().copied())
            ),
        }
    }

    /// Help for what other languages say in a type, and a schema says with another keyword.
    fn other_spelling(&self, word: &str, lower: &str) -> Option<String> {
        let inner = |name: &str| self.meant_type(name.trim()).unwrap_or("...");
        let list = |item| format!("write `type: array` and `items: {{type: {}}}`", inner(item));
        let optional = |name| format!("write `type: {}` and `optional: true`", inner(name));
        let generic = word
            .strip_suffix([']', '>'])
            .and_then(|rest| rest.split_once(['[', '<']));
        if let Some(item) = word.strip_suffix("[]").or(word.strip_prefix("[]")) {
            return Some(list(item));
        } else if let Some(name) = word.strip_suffix('?') {
            return Some(optional(name));
        } else if let Some((outer, argument)) = generic {
            return Some(match outer.to_lowercase().as_str() {
                "" | "array" | "list" | "vec" | "set" | "sequence" => list(argument),
                "option" | "optional" => optional(argument),
                "dict" | "map" | "hashmap" | "record" => {
                    let value = inner(argument.split_once(',')?.1);
                    format!("write `type: object` and `additionalProperties: {{type: {value}}}`")
                }
                _ => return None,
            });
        } else if let Some(("array" | "list", item)) = word.split_once(" of ") {
            return Some(list(item));
        } else if word.contains('|') {
            return Some(
                "list types as `type: [string, null]`, or values as `enum: [a, b]`".into(),
            );
        }
        let format = match lower {
            "enum" | "choice" => {
                return Some("remove `type`, and list the values as `enum: [a, b]`".into());
            }
            "any" | "any value" => return Some("remove `type` to allow any value".into()),
            "timestamp" => Format::DateTime,
            _ => format_like(word)?,
        };
        let name = format.name();
        Some(format!("write `type: string` and `format: {name}`"))
    }

    fn meant_type(&self, word: &str) -> Option<&str> {
        let foreign = match word.to_lowercase().as_str() {
            "float" | "double" | "decimal" | "f32" | "f64" => Some("number"),
            "true or false" => Some("boolean"),
            "whole number" | "long" | "i32" | "i64" | "u32" | "u64" | "int32" | "int64" => {
                Some("integer")
            }
            "list" | "tuple" | "vec" => Some("array"),
            "dict" | "map" => Some("object"),
            "text" => Some("string"),
            _ => None,
        };
        let known = JSON_TYPES.iter().copied().chain(self.names.all());
        foreign.or_else(|| self.report.suggest(word, known))
    }

    /// Reports the keys that contradict `fields`, and leaves them out of later checks.
    pub(super) fn conflicts_with_fields(&mut self, node: &Node, schema: &mut Map) {
        let Some(fields) = node.entry("fields").or(node.entry("extends")) else {
            return;
        };
        if let Some(other) = node.entry("properties") {
            self.report
                .conflict(other, fields, "move its members into `fields`");
        }
        if let Some(other) = node.entry("required") {
            let help = "remove it, and mark the other fields `optional: true`";
            self.report.conflict(other, fields, help);
            schema.shift_remove("required");
        }
        let Some(other) = node.entry("type") else {
            return;
        };
        let types = type_words(&other.value);
        if types.contains(&"object") {
            return;
        } else if types.contains(&"array") {
            let help = "for a list of objects, write `items: {fields: ...}`";
            self.report.conflict(fields, other, help);
        } else {
            self.report
                .conflict(other, fields, "remove it: `fields` describes an object");
        }
        schema.shift_remove("type");
    }

    /// Reports `args` or `fields` that holds an object's keywords in place of its fields.
    pub(super) fn holds_whole_schema(&mut self, entry: &Entry) -> bool {
        let node = &entry.value;
        // Neither can be a field, whose schema is a map.
        let is_schema = node.get("type").and_then(Node::as_str) == Some("object")
            || node.get("required").and_then(Node::items).is_some();
        if !is_schema || !node.has_any(&["properties", "fields"]) {
            return false;
        }
        let help = match entry.key.as_str() {
            "args" => "call it `parameters`, which takes a whole JSON Schema",
            _ => "remove `fields`, and move what it holds up one level",
        };
        let message = format!("`{}` lists fields, but this is a whole schema", entry.key);
        self.misplaced(entry, &message, help);
        true
    }

    pub(super) fn misplaced(&mut self, entry: &Entry, message: &str, help: &str) -> Option<Json> {
        self.report
            .error("misplaced-key", &entry.key_span, message, help);
        None
    }

    pub(super) fn unquoted_ref(&mut self, entry: &Entry, schema: &mut Map) {
        let target = entry.value.tight_comment().unwrap_or("#/$defs/Name");
        let span = entry.key_span.clone();
        let fault = Diagnostic::error("unquoted-ref", "`$ref` has no value", span)
            .label("without quotes, `#` starts a comment")
            .help(format!("write `$ref: \"{}\"`", shortened(target)));
        self.report.add(fault);
        add_placeholder_description(schema);
    }

    pub(super) fn unsupported(&mut self, entry: &Entry) {
        let key = entry.key.as_str();
        let help = match key {
            "unevaluatedProperties" => {
                "use `additionalProperties`; an object that lists properties is closed already"
            }
            "unevaluatedItems" | "additionalItems" => {
                "use `prefixItems` for the first items and `items` for the rest"
            }
            "$dynamicRef" | "$recursiveRef" => "use `$ref`, which may be recursive",
            _ => "remove it",
        };
        let message = format!("`{key}` is not supported, so it would not be enforced");
        self.report
            .error("unsupported-keyword", &entry.key_span, &message, help);
    }

    pub(super) fn unknown_keyword(&mut self, entry: &Entry, node: &Node, schema: &mut Map) {
        let usable = Keyword::ALL
            .iter()
            .filter(|keyword| keyword.role() != Role::Unsupported)
            .map(|keyword| keyword.name());
        let meant =
            foreign_keyword(&entry.key, node).or_else(|| self.report.suggest(&entry.key, usable));
        let key = shortened(&entry.key);
        let help = match meant {
            _ if entry.value.get("type").is_some() && meant != Some("items") => {
                "if it is a field, put it under `fields` or `properties`".to_owned()
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None if key.contains(' ') => {
                "if it is part of the text before it, put quotes around that text".to_owned()
            }
            None => {
                format!("remove it, or call it `x-{key}` to keep it as a note that no model sees")
            }
        };
        let message = format!("unknown key `{key}` in a schema");
        self.report
            .error("unknown-key", &entry.key_span, &message, &help);
        if meant == Some("description") {
            add_placeholder_description(schema);
        }
    }
}

/// The keyword for what other formats call `key`, in the schema `node`.
fn foreign_keyword(key: &str, node: &Node) -> Option<&'static str> {
    let mut types = written_types(node).into_iter().chain(["number"]);
    let [least, most] = types.find_map(Keyword::bounds_of)?.map(Keyword::name);
    match key.to_lowercase().replace(['_', '-'], "").as_str() {
        "options" | "values" | "choices" | "variants" | "allowed" | "allowedvalues"
        | "possiblevalues" | "enumvalues" => Some("enum"),
        "min" | "minvalue" | "minsize" | "mincount" | "ge" | "gte" => Some(least),
        "max" | "maxvalue" | "maxsize" | "maxcount" | "le" | "lte" => Some(most),
        "gt" => Some("exclusiveMinimum"),
        "lt" => Some("exclusiveMaximum"),
        "regex" | "regexp" => Some("pattern"),
        _ => None,
    }
}
