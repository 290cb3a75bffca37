//! The `x-rust-*` keys of a schema, as far as they bear on which values it allows. The generator
//! checks the Rust in them.

use std::cmp::Ordering;

use toolpact_schema::{JSON_TYPES, Json, Map, compare_numbers};

use super::expand::{Expander, type_words};
use crate::{diagnostic::Diagnostic, yaml::Node};

pub(super) const RUST_KEYS: &[&str] = &[
    "x-rust-name",
    "x-rust-type",
    "x-rust-newtype",
    "x-rust-derive",
];

/// The keywords whose schemas are only checked, and become no Rust type.
const WITHOUT_RUST_TYPE: &[&str] = &["not", "if", "then", "else", "contains", "propertyNames"];

/// A number type of Rust that is not the default for its JSON type.
struct NumberType<'a> {
    name: &'a str,
    least: Json,
    most: Json,
}

impl<'a> NumberType<'a> {
    fn named(name: &'a str) -> Option<Self> {
        let integers = |least: i128, most: i128| (Json::Integer(least), Json::Integer(most));
        let (least, most) = match name {
            "u8" => integers(0, u8::MAX.into()),
            "u16" => integers(0, u16::MAX.into()),
            "u32" => integers(0, u32::MAX.into()),
            // What a model is shown must not depend on the machine that builds it.
            "u64" | "usize" => integers(0, u64::MAX.into()),
            "i8" => integers(i8::MIN.into(), i8::MAX.into()),
            "i16" => integers(i16::MIN.into(), i16::MAX.into()),
            "i32" => integers(i32::MIN.into(), i32::MAX.into()),
            "i64" | "isize" => integers(i64::MIN.into(), i64::MAX.into()),
            // This is how `f32::MAX` is written in JSON.
            "f32" => (Json::Float(-3.4028235e38), Json::Float(3.4028235e38)),
            _ => return None,
        };
        Some(Self { name, least, most })
    }

    fn holds(&self, number: &Json) -> bool {
        compare_numbers(number, &self.least) != Some(Ordering::Less)
            && compare_numbers(number, &self.most) != Some(Ordering::Greater)
    }
}

impl Expander<'_> {
    pub(super) fn rust_keys(&mut self, node: &Node, pointer: &str, schema: &mut Map) {
        let layers: Vec<_> = self.names.layers(node).collect();
        if let Some(entry) = node.entry("x-rust-newtype")
            && (pointer.is_empty() || pointer != self.fragment.base)
        {
            let help = "move this schema to `types`, and refer to it with `type: Name`";
            self.misplaced(
                entry,
                "`x-rust-newtype` belongs on an entry of `types`",
                help,
            );
        }
        for key in WITHOUT_RUST_TYPE {
            if let Some(unused) = node.get(key).and_then(|inner| inner.get("x-rust-type"))
                && unused.as_str().is_some()
            {
                let message = format!("`x-rust-type` does nothing under `{key}`");
                let fault =
                    Diagnostic::warning("inapplicable-keyword", message, unused.span.clone());
                self.report
                    .add(fault.help("remove it, or move it to the schema of the whole value"));
            }
        }
        let named = layers.iter().find_map(|layer| layer.get("x-rust-type"));
        if let Some(number_type) = named.and_then(|name| NumberType::named(name.as_str()?.trim())) {
            self.number_type(&number_type, &layers, schema);
        }
    }

    /// Writes the type's range into the schema, on each side that has no bound of its own.
    fn number_type(&mut self, number_type: &NumberType<'_>, layers: &[&Node], schema: &mut Map) {
        let (node, name) = (layers[0], number_type.name);
        let own_key = node.get("x-rust-type");
        let types = layers
            .iter()
            .filter_map(|layer| layer.get("type"))
            .flat_map(type_words);
        let mut types = types.filter(|word| JSON_TYPES.contains(word));
        let fits =
            |word: &&str| matches!(*word, "integer" | "null") || (*word, name) == ("number", "f32");
        if let (Some(key), Some(other)) = (own_key, types.find(|word| !fits(word))) {
            let message = format!("`{name}` cannot hold a value of type `{other}`");
            let help = match other {
                "array" => "move `x-rust-type` under `items`",
                _ if name == "f32" => "write `type: number`",
                _ => "write `type: integer`",
            };
            return self
                .report
                .add(Diagnostic::error("invalid-rust-type", message, key.span.clone()).help(help));
        }
        // A named type that has the key itself has had its own numbers checked.
        let unchecked = if own_key.is_some() {
            layers
        } else {
            &layers[..1]
        };
        for layer in unchecked {
            self.check_range(number_type, layer);
        }
        let sides = [
            (["minimum", "exclusiveMinimum"], &number_type.least),
            (["maximum", "exclusiveMaximum"], &number_type.most),
        ];
        for (keys, bound) in sides.into_iter().filter(|_| own_key.is_some()) {
            let has_bound = |layer: &&Node| keys.iter().any(|key| layer.get(key).is_some());
            if !layers.iter().any(has_bound) {
                schema.insert(keys[0].into(), bound.clone());
            }
        }
    }

    fn check_range(&mut self, number_type: &NumberType<'_>, schema: &Node) {
        // An exclusive bound may lie one step outside, as `exclusiveMaximum: 256` does for `u8`.
        let keys = [
            ("minimum", 0),
            ("maximum", 0),
            ("exclusiveMinimum", 1),
            ("exclusiveMaximum", -1),
            ("default", 0),
            ("const", 0),
            ("enum", 0),
        ];
        for (key, step) in keys {
            let Some(written) = schema.get(key) else {
                continue;
            };
            for node in written.items().unwrap_or(std::slice::from_ref(written)) {
                let Some(value) = node.scalar() else { continue };
                let nearest_allowed = match value {
                    Json::Integer(value) => Json::Integer(value.saturating_add(step)),
                    other => other.clone(),
                };
                if !number_type.holds(&nearest_allowed) {
                    let NumberType { name, least, most } = number_type;
                    let message = format!("`{key}: {value}` is outside the range of `{name}`");
                    let help =
                        format!("write a number from {least} to {most}, or a wider `x-rust-type`");
                    self.report.add(
                        Diagnostic::error("invalid-rust-type", message, node.span.clone())
                            .help(help),
                    );
                }
            }
        }
    }
}
