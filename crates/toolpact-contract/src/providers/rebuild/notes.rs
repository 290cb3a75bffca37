//! Descriptions and constraints: keywords where the form has them, and words where it does not.

use toolpact_schema::{Json, Limit, ShapeId, ShapeRef};

use super::SchemaWriter;
use crate::providers::{draft::Draft, prose};

impl SchemaWriter<'_> {
    pub(super) fn annotate(&self, draft: &mut Draft, shape_ref: &ShapeRef) {
        let annotation = |key| self.schema.annotation(shape_ref, key);
        if let Some(text) = self.schema.description(shape_ref) {
            draft.description = Some(text);
        }
        for (value, text) in prose::value_descriptions(self.schema, shape_ref) {
            let line = format!("- {value}: {}", text.trim_end());
            draft.value_lines.push(line);
        }
        let shape = self.schema.shape(self.schema.non_null(shape_ref.shape));
        if let Some(format) = annotation("format").and_then(Json::as_str)
            && !prose::is_said_by(&shape.limits, format)
        {
            draft.note(format!("{format} format"));
        }
        if let Some(examples @ [_, ..]) = annotation("examples").and_then(Json::as_array) {
            draft.note(format!("such as {}", prose::joined(examples, ", ")));
        }
        if annotation("deprecated") == Some(&true.into()) {
            draft.note("deprecated");
        }
    }

    pub(super) fn sketch(&self, shape_ref: &ShapeRef) -> String {
        let node = shape_ref.nodes.first();
        node.map_or("any value".to_owned(), |id| prose::sketch(self.schema, *id))
    }

    pub(super) fn constrain(&self, draft: &mut Draft, id: ShapeId) {
        let shape = self.schema.shape(id);
        match prose::values(shape) {
            Some(values) if !values.is_empty() && values.iter().all(self.dialect.takes_in_enum) => {
                draft.set("enum", values)
            }
            Some(values) => draft.note(prose::one_of(&values)),
            None => {}
        }
        for limit in &shape.limits {
            let keyword = limit.keyword().name();
            let value = limit.value();
            let keywords = &mut draft.keywords;
            let is_kept = self.dialect.takes(limit)
                && *keywords.entry(keyword.into()).or_insert(value.clone()) == value;
            // No provider drops an `enum`.
            let is_dropped = self.drops_keywords() && !matches!(limit, Limit::EnumFrom(_));
            if !is_kept || is_dropped {
                draft.note(limit.describe());
            }
        }
        draft.notes.extend(prose::rules(self.schema, shape));
    }
}
