//! Descriptions and constraints: keywords where the form has them, and words where it does not.

use toolpact_schema::{Json, Limit, ShapeId, ShapeRef};

use super::SchemaWriter;
use crate::providers::{draft::Draft, prose};

impl SchemaWriter<'_> {
    pub(super) fn annotate(&self, draft: &mut Draft, shape_ref: &ShapeRef) {
        let annotation = |key| self.schema.annotation(shape_ref, key);
        if let Some(text) = annotation("description").and_then(Json::as_str) {
            draft.description = Some(text.to_owned());
        }
        let values = prose::value_descriptions(self.schema, shape_ref).into_iter();
        draft
            .value_lines
            .extend(values.map(|(value, text)| format!("- {value}: {}", text.trim_end())));
        let limits = &self
            .schema
            .shape(self.schema.non_null(shape_ref.shape))
            .limits;
        if let Some(format) = annotation("format").and_then(Json::as_str)
            && !prose::is_said_by(limits, format)
        {
            draft.notes.push(format!("{format} format"));
        }
        if let Some(examples @ [_, ..]) = annotation("examples").and_then(Json::as_array) {
            draft
                .notes
                .push(format!("such as {}", prose::joined(examples, ", ")));
        }
        if annotation("deprecated") == Some(&true.into()) {
            draft.notes.push("deprecated".to_owned());
        }
    }

    pub(super) fn sketch(&self, shape_ref: &ShapeRef) -> String {
        shape_ref
            .nodes
            .first()
            .map_or("any value".to_owned(), |id| prose::sketch(self.schema, *id))
    }

    pub(super) fn constrain(&self, draft: &mut Draft, id: ShapeId) {
        let shape = self.schema.shape(id);
        match prose::values(shape) {
            Some(values) if !values.is_empty() && values.iter().all(self.dialect.takes_in_enum) => {
                draft.set("enum", values)
            }
            Some(values) => draft.notes.push(prose::one_of(&values)),
            None => {}
        }
        for limit in &shape.limits {
            let keyword = limit.keyword().name();
            let value = limit.value();
            let is_kept = self.dialect.takes(limit)
                && *draft
                    .keywords
                    .entry(keyword.into())
                    .or_insert(value.clone())
                    == value;
            // No provider drops an `enum`.
            let is_dropped = self.drops_keywords() && !matches!(limit, Limit::EnumFrom(_));
            if !is_kept || is_dropped {
                draft.notes.push(limit.describe());
            }
        }
        draft.notes.extend(prose::rules(self.schema, shape));
    }
}
