//! A schema as an indented outline.

use std::collections::HashSet;

use toolpact_schema::{Json, Keyword, Kind, Role, Schema, ShapeId, ShapeRef, Types};

use super::page::Page;
use crate::{
    enum_descriptions::{ENUM_DESCRIPTIONS, described},
    model::Document,
    providers::{prose, sharing::Sharing},
    subschemas::walk,
};

/// The annotations that hold written text.
const PROSE: &[&str] = &["title", "description"];

pub(super) fn outline(page: &mut Page, title: &str, document: &Document) {
    let schema = &*document.compiled;
    let sharing = Sharing::new(schema);
    page.0.push('\n');
    let mut outline = Outline {
        page,
        schema,
        sharing: &sharing,
        named: Vec::new(),
        told: HashSet::new(),
    };
    outline.place(0, title, schema.root(), "");
    let mut next = 0;
    while let Some(&(id, name)) = outline.named.get(next) {
        outline.page.0.push('\n');
        outline
            .page
            .line(0, &format!("Type {name}: {}", kind_name(schema, id)));
        outline.contents(1, id, &[]);
        next += 1;
    }
    outline.remaining_text(&document.shown);
}

struct Outline<'a> {
    page: &'a mut Page,
    schema: &'a Schema,
    sharing: &'a Sharing,
    /// The types that were mentioned by name, and are written out at the end.
    named: Vec<(ShapeId, &'a str)>,
    /// The titles and descriptions that are on the page.
    told: HashSet<String>,
}

impl Outline<'_> {
    fn text(&mut self, depth: usize, text: &str) {
        self.told.insert(text.to_owned());
        self.page.text(depth, text);
    }

    /// Text that has no place in the outline: behind another description, in a condition, or in
    /// a definition that nothing uses. A model reads it all the same.
    fn remaining_text(&mut self, shown: &Json) {
        walk(shown, "", &mut |pointer, schema| {
            for key in PROSE {
                let text = schema.get(key).and_then(Json::as_str);
                if let Some(text) = text.filter(|text| !self.told.contains(*text)) {
                    self.page.heading(&format!("Also, at {pointer}/{key}"));
                    self.text(1, text);
                }
            }
        });
    }

    fn place(&mut self, depth: usize, label: &str, shape_ref: &ShapeRef, presence: &str) {
        let schema = self.schema;
        let id = schema.non_null(shape_ref.shape);
        let name = self.sharing.name(id);
        let kind = name.map_or(kind_name(schema, id).to_owned(), |name| {
            format!("type {name}")
        });
        let null = if id == shape_ref.shape {
            ""
        } else {
            " or null"
        };
        self.page
            .line(depth, &format!("{label}: {kind}{null}{presence}"));
        let text = schema
            .annotation(shape_ref, "description")
            .and_then(Json::as_str);
        if let Some(text) = text {
            self.text(depth + 1, text);
        }
        // A model gets the lines of an enum's values as part of the description.
        let values = schema.annotation(shape_ref, ENUM_DESCRIPTIONS).cloned();
        let values = Json::object(values.map(|values| (ENUM_DESCRIPTIONS, values)));
        self.told.extend(described(text, &values));
        self.annotations(depth + 1, shape_ref);
        let values = prose::value_descriptions(schema, shape_ref);
        let Some(name) = name else {
            return self.contents(depth + 1, id, &values);
        };
        self.values(depth + 1, &[], &values);
        if !self.named.contains(&(id, name)) {
            self.named.push((id, name));
        }
    }

    fn annotations(&mut self, depth: usize, shape_ref: &ShapeRef) {
        let limits = &self
            .schema
            .shape(self.schema.non_null(shape_ref.shape))
            .limits;
        let has_format = limits
            .iter()
            .any(|limit| limit.keyword() == Keyword::Format);
        let mut shown = vec!["description", ENUM_DESCRIPTIONS];
        let sources = shape_ref
            .nodes
            .iter()
            .filter_map(|id| self.schema.nodes()[*id].source.as_object());
        for (key, value) in sources.flatten() {
            let is_worth_a_line = match key.as_str() {
                "default" | "clearable" | "aliases" => true,
                "format" => !has_format,
                key => Keyword::of_entry(key, value)
                    .is_some_and(|keyword| keyword.role() == Role::Annotation),
            };
            if is_worth_a_line && !shown.contains(&key.as_str()) {
                shown.push(key);
                self.told
                    .extend(value.as_str().filter(|_| key == "title").map(str::to_owned));
                self.page.line(depth, &format!("({key}: {value})"));
            }
        }
    }

    fn values(&mut self, depth: usize, values: &[Json], described: &[(String, &str)]) {
        let mut texts: std::collections::HashMap<_, _> = described
            .iter()
            .map(|(name, text)| (name.as_str(), *text))
            .collect();
        for value in values {
            self.page.line(depth, &format!("= {value}"));
            if let Some(text) = texts.remove(prose::value_name(value).as_str()) {
                self.text(depth + 1, text);
            }
        }
        for (name, text) in described
            .iter()
            .filter(|(name, _)| texts.contains_key(name.as_str()))
        {
            self.page.line(depth, &format!("= {name}"));
            self.text(depth + 1, text);
        }
    }

    fn contents(&mut self, depth: usize, id: ShapeId, described: &[(String, &str)]) {
        let shape = self.schema.shape(id);
        let limits = shape.limits.iter().map(|limit| limit.describe());
        for constraint in limits.chain(prose::rules_without(self.schema, shape, PROSE)) {
            self.page.line(depth, &format!("({constraint})"));
        }
        self.values(depth, &prose::values(shape).unwrap_or_default(), described);
        match &shape.kind {
            Kind::List(item) => self.place(depth, "each item", item, ""),
            Kind::Tuple(items) => {
                for (at, item) in items.iter().enumerate() {
                    self.place(depth, &format!("item {}", at + 1), item, "");
                }
            }
            Kind::Union(union) => {
                for (at, variant) in union.variants.iter().enumerate() {
                    self.place(depth, if at == 0 { "either" } else { "or" }, variant, "");
                }
            }
            Kind::Object(object) => {
                for (key, field) in &object.fields {
                    let presence = if field.required {
                        ", required"
                    } else {
                        ", optional"
                    };
                    self.place(depth, &format!("- {key}"), &field.shape_ref, presence);
                }
                if let Some(extra) = &object.extra {
                    self.place(depth, "any other key", extra, "");
                }
            }
            _ => {}
        }
    }
}

pub(super) fn kind_name(schema: &Schema, id: ShapeId) -> &'static str {
    let shape = schema.shape(id);
    match &shape.kind {
        Kind::Any if shape.types == Types::ALL => "any value",
        Kind::Any => "any other value",
        Kind::Never => "no value",
        Kind::Null => "null",
        Kind::Boolean => "true or false",
        Kind::Integer => "whole number",
        Kind::Number => "number",
        Kind::String => "text",
        Kind::Enum(_) => "choice",
        Kind::List(_) | Kind::Tuple(_) => "list",
        Kind::Object(object) if object.fields.is_empty() && object.extra.is_none() => {
            "empty object"
        }
        Kind::Object(_) => "object",
        Kind::Nullable(inner) => kind_name(schema, *inner),
        Kind::Union(union) if union.exclusive => "exactly one of these",
        Kind::Union(_) => "one of these",
    }
}
