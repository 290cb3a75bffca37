//! Checks on a whole schema.

use std::collections::HashMap;

use toolpact_schema::{
    Field, Json, Keyword, Kind, Schema, SchemaError, TYPES_KEY, shortened, unescape_step,
};

use crate::{diagnostic::Diagnostic, model::LinkedSchema, report::Report, subschemas::walk};

impl LinkedSchema<'_> {
    fn fault(&self, code: &'static str, error: SchemaError) -> Diagnostic {
        Diagnostic::error(code, error.message, self.span(&error.pointer)).help(error.help)
    }

    /// Reports malformed keywords and compiles the rest, so that its defaults can be checked too.
    pub(super) fn compile(
        &self,
        compile: fn(&Json) -> Result<Schema, Vec<SchemaError>>,
        report: &mut Report,
    ) -> Option<Schema> {
        let errors = match compile(self.json) {
            Ok(compiled) => return Some(compiled),
            Err(errors) => errors,
        };
        let mut rest = self.json.clone();
        for error in errors {
            remove(&mut rest, &error.pointer);
            report.add(self.fault("invalid-schema", error));
        }
        compile(&rest).ok()
    }

    pub(super) fn root_is_object(&self, shown: &Json, report: &mut Report) {
        let help = match shown.get("type") {
            Some(types) if types.as_str() == Some("object") => return,
            Some(_) => "write `type: object`, and make this value one of its `properties`",
            None => "add `type: object`",
        };
        let message = "a tool's `parameters` must describe an object";
        report.error("root-not-object", &self.span("/type"), message, help);
    }

    /// Every default and every example meets its own schema.
    pub(super) fn values(&self, compiled: &Schema, report: &mut Report) {
        for error in compiled.check_defaults() {
            report.add(self.fault("invalid-default", error));
        }
        let mut visit = |pointer: &str, schema: &Json| {
            for (at, example) in schema.items_at("examples").iter().enumerate() {
                if let Err(reason) = compiled.check_at(pointer, example) {
                    let message = format!("this example does not meet its schema: {reason}");
                    let span = self.span(&format!("{pointer}/examples/{at}"));
                    let help = "change the example or the schema";
                    report.error("invalid-example", &span, &message, help);
                }
            }
        };
        walk(self.json, "", &mut visit);
        for (name, schema) in self.json.members_at(TYPES_KEY) {
            walk(schema, &format!("/{TYPES_KEY}/{name}"), &mut visit);
        }
    }

    /// No `$ref` leads into a key that a model is not shown.
    pub(super) fn references(&self, compiled: &Schema, shown: &Json, report: &mut Report) {
        let is_hidden = |step: &str| Keyword::named(step).is_some_and(Keyword::is_private);
        let mut referenced = compiled.nodes().iter().filter(|node| node.is_referenced);
        let Some(node) = referenced.find(|node| node.pointer.split('/').any(is_hidden)) else {
            return;
        };
        let mut is_dangling = false;
        walk(shown, "", &mut |_, schema| {
            let pointer = schema.str_at("$ref").and_then(|to| to.strip_prefix('#'));
            is_dangling |=
                pointer.is_some_and(|at| at.starts_with('/') && shown.pointer(at).is_none());
        });
        if is_dangling {
            let message = "a `$ref` points into this `x-` key, which no model is shown";
            let help = "move the schema to `$defs` or `types`";
            report.error("invalid-schema", &self.span(&node.pointer), message, help);
        }
    }

    /// No alias is the name, or an alias, of another field of its object.
    pub(super) fn aliases(&self, compiled: &Schema, report: &mut Report) {
        let span = |field: &Field, key: &str| {
            self.span(&format!("{}{key}", compiled.pointer_of(&field.shape_ref)))
        };
        for shape in compiled.shapes() {
            let Kind::Object(object) = &shape.kind else {
                continue;
            };
            let mut taken = HashMap::new();
            for field in object.fields.values() {
                for alias in &field.aliases {
                    if let Some(other) = object.fields.get(alias).or(taken.insert(alias, field)) {
                        let message =
                            format!("the alias `{}` is taken in this object", shortened(alias));
                        let fault =
                            Diagnostic::error("duplicate-key", message, span(field, "/aliases"));
                        let fault = fault.also(span(other, ""), "by this field");
                        report.add(fault.help("remove the alias"));
                    }
                }
            }
        }
    }
}

/// Takes out the member at `pointer`, unless it lies inside a list.
fn remove(value: &mut Json, pointer: &str) -> Option<Json> {
    let path = pointer.strip_prefix('/')?;
    let (step, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let members = value.as_object_mut()?;
    let key = unescape_step(step);
    if rest.is_empty() {
        members.swap_remove(&key)
    } else {
        remove(members.get_mut(&key)?, rest)
    }
}
