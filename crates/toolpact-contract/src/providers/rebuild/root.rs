//! The root, which providers take only as one plain object.

use indexmap::{IndexMap, IndexSet};
use toolpact_schema::{Json, Kind, Object, ShapeRef, Types, Union};

use super::{SchemaWriter, object::Property};
use crate::providers::{
    draft::Draft,
    prose::{self, joined, with_notes},
    unsupported::Unsupported,
};

impl<'a> SchemaWriter<'a> {
    pub(super) fn root(&mut self) -> Draft {
        let shape_ref = self.schema.root();
        let shape = self.schema.shape(shape_ref.shape);
        let mut draft = match &shape.kind {
            Kind::Object(object) => self.object(shape, object),
            Kind::Union(union) => self.merged(union),
            _ => {
                let mut nothing = self.of_properties(Vec::new());
                nothing.set("additionalProperties", false);
                nothing
            }
        };
        self.constrain(&mut draft, shape_ref.shape);
        if let Some(Json::Array(values)) = draft.keywords.shift_remove("enum") {
            draft.note(prose::one_of(&values));
        }
        self.annotate(&mut draft, shape_ref);
        draft
    }

    /// One object with the fields of every variant, and the rule in its description.
    fn merged(&mut self, union: &Union) -> Draft {
        let variants = self.schema.root_variants();
        let mut uses = IndexMap::<&str, Vec<Property<'_>>>::new();
        let mut others = Draft::default();
        let mut is_open = false;
        for (shape_ref, object) in &variants {
            for property in self.properties(self.schema.shape(shape_ref.shape), object) {
                uses.entry(property.key).or_default().push(property);
            }
            is_open |= object.extra.is_some();
            if self.dialect.closed {
                self.at(shape_ref, |writer| writer.other_keys(&mut others, object));
            }
        }
        for (shape_ref, object) in variants.iter().filter(|_| self.dialect.all_required) {
            if self.judges_null_under_other_keys(shape_ref, object)
                && let Some(key) = uses.keys().find(|key| !object.fields.contains_key(**key))
            {
                self.refuse_at(shape_ref, Unsupported::OpenVariant(key));
            }
        }
        let properties = uses
            .into_values()
            .map(|uses| self.as_one(uses, variants.len()));
        let mut draft = self.of_properties(properties.collect());
        draft.set("additionalProperties", is_open && !self.dialect.closed);
        let count = if union.exclusive {
            "exactly one"
        } else {
            "one"
        };
        let sets = variants
            .iter()
            .map(|(shape_ref, object)| self.summary(shape_ref, object));
        let sets = joined(sets, " or ");
        draft.note(format!("give the fields of {count} of these: {sets}"));
        draft
    }

    /// An open variant reads null for another variant's key as a value, which its rules then see.
    fn judges_null_under_other_keys(&self, shape_ref: &ShapeRef, object: &Object) -> bool {
        let takes_null =
            |extra: &ShapeRef| self.schema.shape(extra.shape).types.overlaps(Types::NULL);
        let shape = self.schema.shape(shape_ref.shape);
        object.extra.as_ref().is_some_and(takes_null)
            && !(shape.rules.is_empty() && shape.limits.is_empty())
    }

    /// One field in place of those that several variants have under one key.
    fn as_one(&self, uses: Vec<Property<'a>>, variants: usize) -> Property<'a> {
        let key = uses[0].key;
        let default = uses[0].default;
        let required = uses.len() == variants && uses.iter().all(|one| one.required);
        let takes_null = uses.iter().any(|one| one.takes_null);
        let has_one_default = uses.iter().all(|one| one.default == default);
        let mut drafts = Vec::new();
        for mut one in uses {
            if let Some(value) = one.default.filter(|_| !has_one_default) {
                one.draft.note(format!("default: {value}"));
            }
            drafts.push(one.draft);
        }
        let draft = as_one_enum(&drafts).unwrap_or_else(|| Draft::any_of(drafts, self.dialect));
        Property {
            key,
            draft,
            required,
            default: default.filter(|_| has_one_default),
            takes_null,
        }
    }

    /// As in `{kind: "card", number, note (optional)}`.
    fn summary(&self, shape_ref: &ShapeRef, object: &Object) -> String {
        let fields = object.fields.iter().filter_map(|(key, field)| {
            let shape = self.schema.shape(field.shape_ref.shape);
            let optional = if field.required { "" } else { " (optional)" };
            match (&shape.kind, prose::values(shape).as_deref()) {
                (Kind::Never, _) => None,
                (_, Some([only])) => Some(format!("{key}: {only}{optional}")),
                _ => Some(format!("{key}{optional}")),
            }
        });
        let shape = self.schema.shape(shape_ref.shape);
        let mut notes = Vec::from_iter(self.schema.description(shape_ref));
        notes.extend(shape.limits.iter().map(|limit| limit.describe()));
        notes.extend(prose::rules(self.schema, shape));
        let extra = object.extra.as_ref().filter(|_| !self.dialect.closed);
        notes.extend(extra.map(|extra| format!("any other key may hold {}", self.sketch(extra))));
        with_notes(Some(&format!("{{{}}}", joined(fields, ", "))), &notes).unwrap_or_default()
    }
}

/// Joins enums of one type, such as each variant's tag.
fn as_one_enum(drafts: &[Draft]) -> Option<Draft> {
    let mut merged = drafts.first()?.clone();
    let has_one_text = drafts
        .iter()
        .all(|draft| draft.description == merged.description);
    let mut values = IndexSet::new();
    let mut lines = IndexSet::new();
    for draft in drafts {
        let own = draft.keywords.get("enum")?.as_array()?;
        let is_plain = draft.keywords.len() == 2 && draft.notes.is_empty();
        if !is_plain || draft.keywords.get("type") != merged.keywords.get("type") {
            return None;
        }
        values.extend(own.iter().cloned());
        let names = joined(own.iter().map(crate::enum_descriptions::value_name), ", ");
        let text = draft.description.iter().filter(|_| !has_one_text);
        lines.extend(text.map(|text| format!("- {names}: {}", text.trim_end())));
        lines.extend(draft.value_lines.iter().cloned());
    }
    merged.set("enum", Json::array(values));
    merged.description = merged.description.filter(|_| has_one_text);
    merged.value_lines = lines.into_iter().collect();
    Some(merged)
}
