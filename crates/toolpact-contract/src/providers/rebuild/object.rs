//! Objects and their fields.

use std::collections::HashSet;

use toolpact_schema::{
    Field, Json, Kind, Limit, Map, Object, Rule, Schema, Shape, ShapeRef, Types,
};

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
        let can_be_given = |field: &Field| {
            field.required || !matches!(schema.shape(field.shape_ref.shape).kind, Kind::Never)
        };
        let fields = object
            .fields
            .iter()
            .filter(|(_, field)| can_be_given(field));
        let property = |(key, field): (&'a String, &'a Field)| {
            let Field {
                shape_ref,
                required,
                ..
            } = field;
            let kind = &schema.shape(shape_ref.shape).kind;
            if self.dialect.all_required
                && !required
                && !schema.drops_null(field)
                && !matches!(kind, Kind::Any)
            {
                if field.is_clearable {
                    self.at(shape_ref, |writer| writer.refuse(Unsupported::Clearable));
                } else if tested.contains(key.as_str()) {
                    self.at(shape_ref, |writer| {
                        writer.refuse(Unsupported::PresenceTested(key))
                    });
                }
            }
            let suggested = schema
                .annotation(shape_ref, "default")
                .filter(|value| *required && !value.is_null());
            Property {
                key,
                draft: self.place(shape_ref),
                required: *required,
                default: field.default.as_ref().or(suggested),
                takes_null: schema.shape(shape_ref.shape).types.overlaps(Types::NULL),
            }
        };
        fields.map(property).collect()
    }

    pub(super) fn of_properties(&self, properties: Vec<Property<'_>>) -> Draft {
        let dialect = self.dialect;
        let mut members = Map::new();
        let mut required = Vec::new();
        for Property {
            key,
            mut draft,
            required: is_required,
            default,
            takes_null,
        } in properties
        {
            if dialect.all_required && !is_required {
                draft.allow_null(dialect);
            }
            if dialect.all_required || is_required {
                required.push(Json::from(key));
            }
            if let Some(default) = default {
                let is_kept = dialect.takes_defaults;
                if is_kept {
                    draft.set("default", default.clone());
                }
                if dialect.all_required && takes_null {
                    draft
                        .notes
                        .push(format!("default: {default}, which null does not stand for"));
                } else if !is_kept || self.drops_keywords() {
                    draft.notes.push(format!("default: {default}"));
                }
            }
            members.insert(key.to_owned(), draft.finish(dialect));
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
                let holds = self.sketch(extra);
                draft.notes.push(format!("any key may hold {holds}"));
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
                let listed = object.fields.keys().map(String::as_str);
                keys.extend(
                    listed.filter(|key| is_test || !schema.conforms(*node, &(*key).into())),
                );
            }
            _ => {}
        }
        for id in rule.in_place_nodes() {
            let is_test = is_test
                || match rule {
                    Rule::Not(_)
                    | Rule::Union {
                        exclusive: true, ..
                    } => true,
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
