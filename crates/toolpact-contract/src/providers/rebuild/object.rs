//! Objects and their fields.

use std::collections::HashSet;

use toolpact_schema::{Json, Kind, Limit, Map, Object, Rule, Schema, Shape, ShapeRef, Types};

use super::SchemaWriter;
use crate::providers::{draft::Draft, unsupported::Unsupported};

/// A field on its way to a provider.
pub(super) struct Property<'a> {
    pub(super) key: &'a str,
    pub(super) draft: Draft,
    pub(super) required: bool,
    pub(super) default: Option<&'a Json>,
    /// Whether null is a value here, rather than a way to leave the field out.
    pub(super) takes_null: bool,
}

impl<'a> SchemaWriter<'a> {
    pub(super) fn object(&mut self, shape: &'a Shape, object: &'a Object) -> Draft {
        let properties = self.properties(shape, object);
        let mut draft = self.of_properties(properties);
        self.other_keys(&mut draft, object);
        draft
    }

    pub(super) fn properties(&mut self, shape: &'a Shape, object: &'a Object) -> Vec<Property<'a>> {
        let schema = self.schema;
        let tested = presence_tested(schema, shape, object);
        let mut properties = Vec::new();
        for (key, field) in &object.fields {
            let shape_ref = &field.shape_ref;
            let shape = schema.shape(shape_ref.shape);
            if !field.required && matches!(shape.kind, Kind::Never) {
                continue;
            }
            if self.dialect.all_required
                && !field.required
                && !schema.drops_null(field)
                && !matches!(shape.kind, Kind::Any)
            {
                if field.is_clearable {
                    self.refuse_at(shape_ref, Unsupported::Clearable);
                } else if tested.contains(key.as_str()) {
                    self.refuse_at(shape_ref, Unsupported::PresenceTested(key));
                }
            }
            let suggested = schema
                .annotation(shape_ref, "default")
                .filter(|value| field.required && !value.is_null());
            properties.push(Property {
                key,
                draft: self.place(shape_ref),
                required: field.required,
                default: field.default.as_ref().or(suggested),
                takes_null: shape.types.overlaps(Types::NULL),
            });
        }
        properties
    }

    pub(super) fn of_properties(&self, properties: Vec<Property<'_>>) -> Draft {
        let dialect = self.dialect;
        let mut members = Map::new();
        let mut required = Vec::new();
        for property in properties {
            let mut draft = property.draft;
            if dialect.all_required && !property.required {
                draft.allow_null(dialect);
            }
            if dialect.all_required || property.required {
                required.push(Json::from(property.key));
            }
            if let Some(default) = property.default {
                if dialect.takes_defaults {
                    draft.set("default", default.clone());
                }
                if dialect.all_required && property.takes_null {
                    draft.note(format!("default: {default}, which null does not stand for"));
                } else if !dialect.takes_defaults || self.drops_keywords() {
                    draft.note(format!("default: {default}"));
                }
            }
            members.insert(property.key.to_owned(), draft.finish(dialect));
        }
        let mut draft = Draft::with("type", "object");
        draft.set("properties", members);
        if dialect.all_required || !required.is_empty() {
            draft.set("required", required);
        }
        draft
    }

    /// Says what becomes of the keys that `object` does not list.
    pub(super) fn other_keys(&mut self, draft: &mut Draft, object: &Object) {
        // What goes without saying would cost tokens in every request.
        let is_to_be_said = self.dialect.closed || self.location.speaks_of_other_keys;
        let is_given =
            |extra: &&ShapeRef| !matches!(self.schema.shape(extra.shape).kind, Kind::Never);
        let Some(extra) = object.extra.as_ref().filter(is_given) else {
            if is_to_be_said {
                draft.set("additionalProperties", false);
            }
            return;
        };
        let is_any = matches!(self.schema.shape(extra.shape).kind, Kind::Any);
        if self.dialect.closed {
            // A bare `type: object` at the root is how many tools say that they take nothing.
            let is_bare_root = self.path.is_empty() && extra.nodes.is_empty();
            let keeps_its_use = is_any && (!object.fields.is_empty() || is_bare_root);
            self.refuse(if keeps_its_use {
                Unsupported::OpenObject
            } else {
                Unsupported::Map
            });
            return draft.set("additionalProperties", false);
        }
        if object.fields.is_empty() && !self.path.is_empty() {
            draft.keywords.shift_remove("properties");
        }
        if self.drops_keywords() {
            let is_plain_map = is_any && extra.nodes.is_empty() && object.fields.is_empty();
            if !is_plain_map {
                draft.note(format!("any key may hold {}", self.sketch(extra)));
            }
            return;
        }
        let values = self.place(extra).finish(self.dialect);
        if !values.as_object().is_some_and(Map::is_empty) {
            draft.set("additionalProperties", values);
        } else if is_to_be_said {
            draft.set("additionalProperties", true);
        }
    }
}

/// The keys that a rule may want left out.
fn presence_tested<'a>(
    schema: &'a Schema,
    shape: &'a Shape,
    object: &'a Object,
) -> HashSet<&'a str> {
    let is_too_few =
        |limit: &Limit| matches!(limit, Limit::MaxProperties(most) if *most < object.fields.len());
    if shape.limits.iter().any(is_too_few) {
        return object.fields.keys().map(String::as_str).collect();
    }
    let mut keys = HashSet::new();
    let mut seen = HashSet::new();
    let mut waiting: Vec<_> = shape.rules.iter().map(|rule| (rule, false)).collect();
    while let Some((rule, is_test)) = waiting.pop() {
        match rule {
            Rule::Required(names) if is_test => keys.extend(names.iter().map(String::as_str)),
            Rule::DependentRequired { key, .. } | Rule::DependentSchema { key, .. } => {
                keys.insert(key.as_str());
            }
            Rule::PropertyNames(node) => {
                let is_tested = |key: &&str| is_test || !schema.conforms(*node, &(*key).into());
                keys.extend(object.fields.keys().map(String::as_str).filter(is_tested));
            }
            _ => {}
        }
        for id in rule.in_place_nodes() {
            let is_test = is_test
                || match rule {
                    Rule::Not(_) => true,
                    Rule::Union { exclusive, .. } => *exclusive,
                    Rule::If { condition, .. } => *condition == id,
                    _ => false,
                };
            if seen.insert((id, is_test)) {
                waiting.extend(schema.nodes()[id].rules.iter().map(|rule| (rule, is_test)));
            }
        }
    }
    keys
}
