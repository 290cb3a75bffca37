//! A schema as an indented outline of what is written in it. A named type is only named, so that
//! editing it changes no other page.

use toolpact_schema::{Holds, Json, Keyword, Rule, TYPES_KEY, child_pointer, unescape_step};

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
        if let Some(text) = schema.str_at("description") {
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
        let inherited = schema.get("extends");
        let is_inherited = |key: &str| inherited.is_some_and(|fields| fields.get(key).is_some());

        for (keyword, inner_pointer, inner) in subschemas(schema, pointer) {
            let step = unescape_step(inner_pointer.rsplit('/').next().unwrap_or_default());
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
        let is_written = |pointer: &str| self.document.is_written(pointer);
        let says_itself = |own: &&str| {
            field.get(own).is_some()
                || is_written(&child_pointer(&child_pointer(&properties, key), own))
        };
        if field.get("$ref").is_some()
            && !is_written(&properties)
            && !PRESENCE_KEYS.iter().any(says_itself)
        {
            ""
        } else if object.items_at("required").contains(&key.into()) {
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
        let mut unlisted = Vec::from_iter(schema.items_at("required"));
        unlisted.retain(|name| !is_listed(name));
        if !unlisted.is_empty() {
            let names = joined(unlisted.into_iter().map(value_name), " with ");
            facts.push(format!("give {names}"));
        }
        facts
    }

    fn values(&mut self, depth: usize, schema: &Json) {
        for value in schema.items_at("enum").iter().chain(schema.get("const")) {
            self.page.line(depth, &format!("= {value}"));
            if let Some(texts) = schema.get(ENUM_DESCRIPTIONS)
                && let Some(text) = texts.str_at(&value_name(value))
            {
                self.page.text(depth + 1, text);
            }
        }
    }
}

fn kind(schema: &Json) -> String {
    let has = |key| schema.get(key).is_some();
    let mut parts = Vec::new();
    if let Some(reference) = schema.str_at("$ref") {
        parts.push(match reference.strip_prefix(&format!("#/{TYPES_KEY}/")) {
            Some(name) => format!("type {name}"),
            None => format!("as {reference}"),
        });
    }
    if let Some(types) = schema.get("type") {
        let names = types.one_or_many().iter().filter_map(Json::as_str);
        parts.push(joined(names.map(type_name), " or "));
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
    if schema.is_set("nullable") {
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
