//! Compiles a schema for reading, which includes checking the values written into it.

use super::{
    ArgumentError,
    thorough::{Effort, Reader},
};
use crate::{
    json::{Json, child_pointer},
    rules::{NodeId, SchemaError, Types, Validator},
    schema::Schema,
    shape::Kind,
};

/// The most values that a schema's defaults may grow to with the defaults inside them.
const MAX_DEFAULT_VALUES: usize = 1_000_000;

impl Schema {
    /// Compiles the schema of a result or a named type.
    pub fn compile(document: &Json) -> Result<Self, Vec<SchemaError>> {
        Ok(Self::new(document, Types::ALL)?.without_misfit_defaults())
    }

    /// Compiles the schema of a tool's arguments, which are always an object.
    pub fn compile_arguments(document: &Json) -> Result<Self, Vec<SchemaError>> {
        Ok(Self::new(document, Types::OBJECT)?.without_misfit_defaults())
    }

    /// A default that is sound where it was written may not suit a variant that narrows its field.
    fn without_misfit_defaults(mut self) -> Self {
        let mut misfits = Vec::new();
        let mut reader = Reader::new(&self, true);
        for (id, shape) in self.shapes().iter().enumerate() {
            let Kind::Object(object) = &shape.kind else {
                continue;
            };
            for (index, field) in object.fields.values().enumerate() {
                let reading = field
                    .default
                    .as_ref()
                    .map(|value| reader.read(field.edge.shape, value));
                if reading
                    .is_some_and(|reading| !reading.is_ok_and(|read| read.effort == Effort::Exact))
                {
                    misfits.push((id, index));
                }
            }
        }
        drop(reader);
        for (id, index) in misfits {
            self.drop_default(id, index);
        }
        self
    }

    /// Checks every `default` against its own schema. Null means "no default", and passes.
    pub fn check_defaults(&self) -> Vec<SchemaError> {
        let mut errors: Vec<SchemaError> = Vec::new();
        let mut budget = MAX_DEFAULT_VALUES;
        for (id, node) in self.nodes().iter().enumerate() {
            let default = node.source.get("default").filter(|value| !value.is_null());
            let (Some(default), Some(own)) = (default, self.own_shape(id)) else {
                continue;
            };
            let pointer = child_pointer(&node.pointer, "default");
            if errors.last().is_some_and(|last| last.pointer == pointer) {
                continue;
            }
            if let Err(reason) = self.check_node(id, default) {
                let message = format!("the default does not meet its own schema: {reason}");
                errors.push(SchemaError::new(
                    &pointer,
                    message,
                    "correct the default, or remove it",
                ));
            } else if Reader::new(self, true)
                .filled(own.shape, default, 0, &mut budget)
                .is_none()
            {
                let message =
                    "this default holds itself, or grows past the limit of 1,000,000 nodes";
                let help = "remove the default, and mark the field `optional: true`";
                errors.push(SchemaError::new(&pointer, message, help));
                break;
            }
        }
        errors
    }

    /// Checks `value`, without repairs, against the subschema at `pointer`.
    pub fn check_at(&self, pointer: &str, value: &Json) -> Result<(), String> {
        self.node_at(pointer)
            .map_or(Ok(()), |id| self.check_node(id, value))
    }

    fn check_node(&self, id: NodeId, value: &Json) -> Result<(), String> {
        let reading = self
            .own_shape(id)
            .map(|own| Reader::new(self, true).read(own.shape, value));
        let verdict = match reading {
            Some(Ok(reading)) if reading.effort == Effort::Exact => Ok(()),
            Some(Err(faults)) => Err(faults),
            _ => Validator::new(self.nodes()).node(id, value),
        };
        verdict.map_err(|faults| ArgumentError::from_faults(&faults).summary())
    }
}
