//! Compiles a schema for reading, which includes checking the values written into it.

use super::{
    ArgumentError, summary,
    tree::{Mode, RepairLevel, TreeReader},
};
use crate::{
    json::{Json, MAX_DEPTH, child_pointer},
    rules::{NoSecrets, NodeId, SchemaError},
    schema::Schema,
    shape::{Kind, ShapeId},
    types::Types,
};

/// The most values that a schema's defaults may grow to with the defaults inside them.
const MAX_DEFAULT_VALUES: usize = 1_000_000;

impl Schema {
    /// Compiles the schema of a result or a named type.
    pub fn compile(document: &Json) -> Result<Self, Vec<SchemaError>> {
        Self::compile_as(document, Types::ALL)
    }

    /// Compiles the schema of a tool's arguments, which are always an object.
    pub fn compile_arguments(document: &Json) -> Result<Self, Vec<SchemaError>> {
        Self::compile_as(document, Types::OBJECT)
    }

    fn compile_as(document: &Json, root_types: Types) -> Result<Self, Vec<SchemaError>> {
        let mut schema = Self::new(document, root_types)?;
        for (object, field) in schema.misfit_defaults() {
            schema.drop_default(object, field);
        }
        schema.check_finite_defaults()?;
        Ok(schema)
    }

    /// The object and the index of each field that would refuse its own default. That happens where a
    /// union's variant narrows a field whose default was written outside it.
    fn misfit_defaults(&self) -> Vec<(ShapeId, usize)> {
        let mut misfits = Vec::new();
        let mut reader = TreeReader::new(self, Mode::Strict);
        for (id, shape) in self.shapes().iter().enumerate() {
            let Kind::Object(object) = &shape.kind else {
                continue;
            };
            for (index, field) in object.fields.values().enumerate() {
                let Some(default) = &field.default else {
                    continue;
                };
                let reading = reader.read(field.shape_ref.shape, default);
                if !reading.is_ok_and(|read| read.repair_level == RepairLevel::Exact) {
                    misfits.push((id, index));
                }
            }
        }
        misfits
    }

    /// Refuses a default that holds itself. It looks at merged fields, since the default and the
    /// `$ref` may be written in different places.
    fn check_finite_defaults(&self) -> Result<(), Vec<SchemaError>> {
        let mut reader = TreeReader::new(self, Mode::Strict);
        let mut budget = MAX_DEFAULT_VALUES;
        for (_, field) in self.all_fields() {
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
        Ok(())
    }

    /// Checks every `default` against its own schema. Null means "no default", and passes.
    pub fn check_defaults(&self) -> Vec<SchemaError> {
        let mut errors: Vec<SchemaError> = Vec::new();
        for (id, node) in self.nodes().iter().enumerate() {
            let default = node
                .source
                .get("default")
                .or_else(|| self.inherited_default(id));
            let Some(default) = default.filter(|value| !value.is_null()) else {
                continue;
            };
            let pointer = child_pointer(&node.pointer, "default");
            if errors.last().is_some_and(|last| last.pointer == pointer) {
                continue;
            }
            if let Err(reason) = self.check_node(id, default) {
                let (message, help) = match node.source.get("default") {
                    Some(_) => (
                        "the default does not meet its own schema",
                        "correct the default, or remove it",
                    ),
                    None => (
                        "the default of its type does not fit here",
                        "add a default that fits, or `default: null` for none",
                    ),
                };
                errors.push(SchemaError::new(
                    &pointer,
                    format!("{message}: {reason}"),
                    help,
                ));
            }
        }
        errors
    }

    /// The default of what a node's `$ref` leads to, unless it is at fault there. The keywords beside the
    /// `$ref` may refuse it.
    fn inherited_default(&self, id: NodeId) -> Option<&Json> {
        let reference = self.nodes()[id].source.str_at("$ref")?;
        let target = self.node_at(reference.strip_prefix('#')?)?;
        let default = self.annotation(self.own_shape(target)?, "default")?;
        self.conforms(target, default).then_some(default)
    }

    /// Checks `value`, without repairs, against the subschema at `pointer`.
    pub fn check_at(&self, pointer: &str, value: &Json) -> Result<(), String> {
        self.node_at(pointer)
            .map_or(Ok(()), |id| self.check_node(id, value))
    }

    fn check_node(&self, id: NodeId, value: &Json) -> Result<(), String> {
        let mut reader = TreeReader::new(self, Mode::Strict);
        let reading = self.own_shape(id).map(|own| reader.read(own.shape, value));
        let verdict = match reading {
            Some(Ok(reading)) if reading.repair_level == RepairLevel::Exact => Ok(()),
            Some(Err(faults)) => Err(faults),
            _ => reader.validator.node(id, value),
        };
        verdict.map_err(|faults| summary(&ArgumentError::from_faults(&faults, &NoSecrets)))
    }
}
