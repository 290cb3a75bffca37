//! Compiles a schema for reading, which includes checking the values written into it.

use super::{
    ArgumentError, summary,
    tree::{Mode, RepairLevel, TreeReader},
};
use crate::{
    json::{Json, MAX_DEPTH, child_pointer},
    rules::{NodeId, SchemaError, Types},
    schema::Schema,
    shape::Kind,
};

/// The most values that a schema's defaults may grow to with the defaults inside them.
const MAX_DEFAULT_VALUES: usize = 1_000_000;

impl Schema {
    /// Compiles the schema of a result or a named type.
    pub fn compile(document: &Json) -> Result<Self, Vec<SchemaError>> {
        Self::new(document, Types::ALL)?
            .without_misfit_defaults()
            .with_finite_defaults()
    }

    /// Compiles the schema of a tool's arguments, which are always an object.
    pub fn compile_arguments(document: &Json) -> Result<Self, Vec<SchemaError>> {
        Self::new(document, Types::OBJECT)?
            .without_misfit_defaults()
            .with_finite_defaults()
    }

    /// Drops each default that its field would refuse. That happens where a union's variant narrows
    /// a field whose default was written outside it.
    fn without_misfit_defaults(mut self) -> Self {
        let mut misfits = Vec::new();
        let mut reader = TreeReader::new(&self, Mode::ContractValue);
        for (id, shape) in self.shapes().iter().enumerate() {
            let Kind::Object(object) = &shape.kind else {
                continue;
            };
            for (index, field) in object.fields.values().enumerate() {
                let reading = field
                    .default
                    .as_ref()
                    .map(|value| reader.read(field.shape_ref.shape, value));
                if reading.is_some_and(|reading| {
                    !reading.is_ok_and(|read| read.repair_level == RepairLevel::Exact)
                }) {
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

    /// Refuses a default that holds itself. It looks at merged fields, since the default and the
    /// `$ref` may be written in different places.
    fn with_finite_defaults(self) -> Result<Self, Vec<SchemaError>> {
        let (mut reader, mut budget) = (
            TreeReader::new(&self, Mode::ContractValue),
            MAX_DEFAULT_VALUES,
        );
        let objects = self.shapes().iter().filter_map(|shape| match &shape.kind {
            Kind::Object(object) => Some(object),
            _ => None,
        });
        for field in objects.flat_map(|object| object.fields.values()) {
            if let Some(default) = &field.default
                && reader
                    .filled(field.shape_ref.shape, default, MAX_DEPTH, &mut budget)
                    .is_none()
            {
                let mut nodes = field.shape_ref.nodes.iter().map(|id| &self.nodes()[*id]);
                let written = nodes.find(|node| node.source.get("default").is_some());
                return Err(vec![SchemaError::new(
                    &child_pointer(written.map_or("", |node| &node.pointer), "default"),
                    "this default holds itself, or grows past the limit of 1,000,000 nodes",
                    "remove the default, and mark the field `optional: true`",
                )]);
            }
        }
        drop(reader);
        Ok(self)
    }

    /// Checks every `default` against its own schema. Null means "no default", and passes.
    pub fn check_defaults(&self) -> Vec<SchemaError> {
        let mut errors: Vec<SchemaError> = Vec::new();
        for (id, node) in self.nodes().iter().enumerate() {
            let default = node.source.get("default").filter(|value| !value.is_null());
            let Some(default) = default else {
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
            }
        }
        errors
    }

    /// Checks the arguments of one of the contract's examples.
    pub fn check_example(&self, arguments: &Json) -> Result<(), ArgumentError> {
        let reading = TreeReader::new(self, Mode::ContractValue).read(self.root().shape, arguments);
        reading
            .map(drop)
            .map_err(|faults| ArgumentError::from_faults(&faults))
    }

    /// Checks `value`, without repairs, against the subschema at `pointer`.
    pub fn check_at(&self, pointer: &str, value: &Json) -> Result<(), String> {
        self.node_at(pointer)
            .map_or(Ok(()), |id| self.check_node(id, value))
    }

    fn check_node(&self, id: NodeId, value: &Json) -> Result<(), String> {
        let mut reader = TreeReader::new(self, Mode::ContractValue);
        let reading = self.own_shape(id).map(|own| reader.read(own.shape, value));
        let verdict = match reading {
            Some(Ok(reading)) if reading.repair_level == RepairLevel::Exact => Ok(()),
            Some(Err(faults)) => Err(faults),
            _ => reader.validator.node(id, value),
        };
        verdict.map_err(|faults| summary(&ArgumentError::from_faults(&faults)))
    }
}
