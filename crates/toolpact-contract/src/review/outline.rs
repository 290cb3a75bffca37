//! A schema as an indented outline of what is written in it. A named type is only named, so that
//! editing it changes no other page.

use toolpact_schema::{Holds, Json, Keyword, Rule, TYPES_KEY, child_pointer};

use super::page::Page;
use crate::{
    enum_descriptions::{ENUM_DESCRIPTIONS, value_name},
    model::Document,
    providers::prose::joined,
    subschemas::{member_names, subschemas},
    texts::extended_types,
};

/// The keys that an outline shows in its first line or in a form of their own.
const SHOWN_APART: &[&str] = &[
    "type",
    "$ref",
    "nullable",
    "description",
    "enum",
    "const",
    "required",
    "optional",
    "extends",
    ENUM_DESCRIPTIONS,
    TYPES_KEY,
];

/// The keys by which a field says for itself whether it may be left out.
const PRESENCE_KEYS: &[&str] = &["optional", "default", "nullable", "clearable"];

/// Writes the schema at `pointer`.
pub(super) fn outline(page: &mut Page, title: &str, document: &Document, pointer: &str) {
    page.0.push('\n');
    if let Some(schema) = document.linked.pointer(pointer) {
        Outline { page, document }.place(0, title, schema, pointer, "");
    }
}

struct Outline<'a> {
    page: &'a mut Page,
    document: &'a Document,
}

impl Outline<'_> {
    fn place(&mut self, depth: usize, label: &str, schema: &Json, pointer: &str, presence: &str) {
        self.page
            .line(depth, &format!("{label}: {}{presence}", kind(schema)));
        let depth = depth + 1;
        if let Some(text) = schema.get("description").and_then(Json::as_str) {
            self.page.text(depth, text);
        }
        for fact in self.facts(schema, pointer) {
            self.page.line(depth, &format!("({fact})"));
        }
        self.values(depth, schema);
        for name in extended_types(schema) {
            self.page
                .line(depth, &format!("(with the fields of {name})"));
        }
        let is_inherited = |key: &str| {
            schema
                .get("extends")
                .is_some_and(|fields| fields.get(key).is_some())
        };

        for (keyword, inner_pointer, inner) in subschemas(schema, pointer) {
            let step = toolpact_schema::unescape_step(
                inner_pointer.rsplit('/').next().unwrap_or_default(),
            );
            let label = match keyword {
                "additionalProperties"
                    if *inner == false.into() && schema.get("properties").is_some() =>
                {
                    continue;
                }
                "additionalProperties" => "any other key".to_owned(),
                "properties" if is_inherited(&step) => continue,
                "properties" => format!("- {step}"),
                "items" => "each item".to_owned(),
                "prefixItems" => format!("item at index {step}"),
                "anyOf" | "oneOf" if step == "0" => "either".to_owned(),
                "anyOf" | "oneOf" => "or".to_owned(),
                "allOf" => "and".to_owned(),
                _ if step == keyword => keyword.to_owned(),
                _ => format!("{keyword} {step}"),
            };
            let presence = match keyword {
                "properties" => self.presence(schema, pointer, &step, inner),
                _ => "",
            };
            self.place(depth, &label, inner, &inner_pointer, presence);
        }
    }

    /// Nothing for a field of `fields` that leaves it to its named type.
    fn presence(&self, object: &Json, pointer: &str, key: &str, field: &Json) -> &'static str {
        let properties = child_pointer(pointer, "properties");
        let says_itself = |own: &&str| {
            field.get(own).is_some()
                || self
                    .document
                    .is_written(&child_pointer(&child_pointer(&properties, key), own))
        };
        if field.get("$ref").is_some()
            && !self.document.is_written(&properties)
            && !PRESENCE_KEYS.iter().any(says_itself)
        {
            ""
        } else if required(object).contains(&key.into()) {
            ", required"
        } else {
            ", optional"
        }
    }

    /// Every key that has no other place on the page, so that no change can hide.
    fn facts(&self, schema: &Json, pointer: &str) -> Vec<String> {
        let compiled = &self.document.compiled;
        let rules = compiled
            .node_at(pointer)
            .map_or(&[][..], |id| &compiled.nodes()[id].rules);
        let mut facts = Vec::new();
        for (key, value) in schema.as_object().into_iter().flatten() {
            let keyword = Keyword::named(key);
            let limit = rules.iter().find_map(|rule| match rule {
                Rule::Limit(limit) if Some(limit.keyword()) == keyword => Some(limit),
                _ => None,
            });
            let has_other_place = SHOWN_APART.contains(&key.as_str())
                || keyword.is_some_and(|keyword| {
                    keyword.is_for_rust()
                        || matches!(
                            keyword.holds(),
                            Holds::Schema | Holds::SchemaList | Holds::SchemaMap
                        )
                });
            match limit {
                Some(limit) => facts.push(limit.describe()),
                None if keyword == Some(Keyword::Dependencies) || !has_other_place => {
                    facts.push(format!("{key}: {value}"))
                }
                None => {}
            }
        }
        let is_listed =
            |name: &&Json| member_names(schema, "properties").any(|key| name.as_str() == Some(key));
        let unlisted: Vec<_> = required(schema)
            .iter()
            .filter(|name| !is_listed(name))
            .collect();
        facts.extend((!unlisted.is_empty()).then(|| {
            format!(
                "give {}",
                joined(unlisted.into_iter().map(value_name), " with ")
            )
        }));
        facts
    }

    fn values(&mut self, depth: usize, schema: &Json) {
        let listed = schema
            .get("enum")
            .and_then(Json::as_array)
            .unwrap_or_default();
        for value in listed.iter().chain(schema.get("const")) {
            self.page.line(depth, &format!("= {value}"));
            let described = schema
                .get(ENUM_DESCRIPTIONS)
                .and_then(|texts| texts.get(&value_name(value))?.as_str());
            if let Some(text) = described {
                self.page.text(depth + 1, text);
            }
        }
    }
}

fn required(schema: &Json) -> &[Json] {
    schema
        .get("required")
        .and_then(Json::as_array)
        .unwrap_or_default()
}

fn kind(schema: &Json) -> String {
    let has = |key| schema.get(key).is_some();
    let mut parts = Vec::new();
    if let Some(reference) = schema.get("$ref").and_then(Json::as_str) {
        parts.push(match reference.strip_prefix(&format!("#/{TYPES_KEY}/")) {
            Some(name) => format!("type {name}"),
            None => format!("as {reference}"),
        });
    }
    if let Some(types) = schema.get("type") {
        let names = types.as_array().unwrap_or(std::slice::from_ref(types));
        parts.push(joined(
            names.iter().filter_map(Json::as_str).map(type_name),
            " or ",
        ));
    }
    parts.extend(has("oneOf").then(|| "exactly one of these".to_owned()));
    parts.extend(has("anyOf").then(|| "one of these".to_owned()));
    let mut kind = match parts.join(", ") {
        kind if !kind.is_empty() => kind,
        _ if *schema == false.into() => "no value".to_owned(),
        _ if has("enum") || has("const") => "choice".to_owned(),
        _ if has("allOf") => "all of these".to_owned(),
        _ => "any value".to_owned(),
    };
    if schema.get("nullable") == Some(&true.into()) {
        kind += " or null";
    }
    kind
}

fn type_name(json_type: &str) -> &str {
    match json_type {
        "string" => "text",
        "integer" => "whole number",
        "boolean" => "true or false",
        "array" => "list",
        other => other,
    }
}
