//! The `x-rust-*` keys of a schema, as far as they bear on which values it allows. The generator
//! checks the Rust in them.

use std::cmp::Ordering;

use toolpact_schema::{
    Json, Kind, Map, Schema, Types, child_pointer, compare_numbers, rounded_floats,
};

use super::expand::{Expander, written_types};
use crate::{
    codes::Lint, model::LinkedSchema, providers::sharing::all_places, report::Report, yaml::Node,
};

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
            // JSON's integers are read up to 64 bits, whichever machine builds the contract.
            "u64" | "usize" | "u128" => integers(0, u64::MAX.into()),
            "i8" => integers(i8::MIN.into(), i8::MAX.into()),
            "i16" => integers(i16::MIN.into(), i16::MAX.into()),
            "i32" => integers(i32::MIN.into(), i32::MAX.into()),
            "i64" | "isize" => integers(i64::MIN.into(), i64::MAX.into()),
            "i128" => integers(i64::MIN.into(), u64::MAX.into()),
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
            let message = "`x-rust-newtype` belongs on an entry of `types`";
            let help = "move this schema to `types`, and refer to it with `type: Name`";
            self.misplaced(entry, message, help);
        }
        for key in WITHOUT_RUST_TYPE {
            if let Some(unused) = node.get(key).and_then(|inner| inner.get("x-rust-type")) {
                let message = format!("`x-rust-type` does nothing under `{key}`");
                let help = "remove it, or move it to the schema of the whole value";
                self.report
                    .lint(Lint::InapplicableKeyword, &unused.span, &message, help);
            }
        }
        let named = layers
            .iter()
            .find_map(|layer| layer.get("x-rust-type")?.as_str());
        match named.map(|name| (name.trim(), NumberType::named(name.trim()))) {
            Some((_, Some(number_type))) => self.number_type(&number_type, &layers, schema),
            Some((name, None)) if name != "f64" => self.check_digits(node),
            _ => {}
        }
    }

    /// A type that may keep decimal digits must get those that the contract has.
    fn check_digits(&mut self, schema: &Node) {
        if let Some(default) = schema.get("default")
            && let Some(text) = default.written()
            && matches!(default.scalar(), Some(Json::Float(_)))
            && rounded_floats(text).next().is_some()
        {
            let message = "this default has more digits than a number keeps";
            let help = "write at most 15 digits, or use `type: string`";
            self.report
                .error("invalid-default", &default.span, message, help);
        }
    }

    /// Writes the type's range into the schema, on each side that has no bound of its own. The
    /// limits of 64-bit integers and of floats would only cost tokens, and the type enforces them.
    fn number_type(&mut self, number_type: &NumberType<'_>, layers: &[&Node], schema: &mut Map) {
        let mut types = layers.iter().copied().flat_map(written_types);
        // Such a schema is reported once it has been compiled.
        if types.any(|word| matches!(word, "string" | "boolean" | "array" | "object")) {
            return;
        }
        let own_key = layers[0].get("x-rust-type");
        // A named type that has the key itself has had its own numbers checked.
        let unchecked = match own_key {
            Some(_) => layers,
            None => &layers[..1],
        };
        for layer in unchecked {
            self.check_range(number_type, layer);
        }
        let sides = [
            (["minimum", "exclusiveMinimum"], &number_type.least),
            (["maximum", "exclusiveMaximum"], &number_type.most),
        ];
        for (keys, bound) in sides.into_iter().filter(|_| own_key.is_some()) {
            let has_bound = |layer: &&Node| layer.has_any(&keys);
            let is_small =
                matches!(bound, Json::Integer(bound) if bound.unsigned_abs() <= u32::MAX.into());
            if is_small && !layers.iter().any(has_bound) {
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
            for node in schema.get(key).into_iter().flat_map(Node::one_or_many) {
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
                    self.report
                        .error("invalid-rust-type", &node.span, &message, &help);
                }
            }
        }
    }
}

/// The JSON types that one of Rust's own types can hold, and the `type` that says so.
fn held_by(rust_type: &str) -> Option<(Types, &'static str)> {
    let path = rust_type.split('<').next()?.trim().trim_start_matches("::");
    let is_standard =
        !path.contains("::") || path.starts_with("std::") || path.starts_with("core::");
    Some(match path.rsplit("::").next().filter(|_| is_standard)? {
        "f32" | "f64" => (Types::NUMBER, "number"),
        "bool" => (Types::BOOLEAN, "boolean"),
        "String" | "char" => (Types::STRING, "string"),
        "Vec" => (Types::ARRAY, "array"),
        name => NumberType::named(name).map(|_| (Types::INTEGER, "integer"))?,
    })
}

/// Reports a standard type that would refuse values of the schema which names it.
pub(super) fn check_standard_types(
    linked: &LinkedSchema<'_>,
    schema: &Schema,
    report: &mut Report,
) {
    if !schema.has_own_types() {
        return;
    }
    for place in all_places(schema) {
        let shape = schema.shape(place.shape);
        let Some(node) = place.own_type.map(|id| &schema.nodes()[id]) else {
            continue;
        };
        let name = node.own_type().unwrap_or_default().trim();
        let Some((held, fitting)) = held_by(name).filter(|_| !matches!(shape.kind, Kind::Any))
        else {
            continue;
        };
        if let Some((other, _)) = shape.types.without(held | Types::NULL).members().next() {
            let message = format!("`{name}` cannot hold a value of type `{other}`");
            let help = match other {
                "array" => "move `x-rust-type` under `items`".to_owned(),
                _ => format!("write `type: {fitting}`"),
            };
            let span = linked.span(&child_pointer(&node.pointer, "x-rust-type"));
            report.error("invalid-rust-type", &span, &message, &help);
        }
    }
}
