//! Checks on a whole schema.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{
    Field, Json, Kind, MAX_DEPTH, Schema, SchemaError, TYPES_KEY, shortened, unescape_step,
};

use super::Fragment;
use crate::{
    diagnostic::Diagnostic,
    model::span_at,
    report::Report,
    source::Span,
    subschemas::{subschemas, walk},
};

/// Warns of each list that does not say what it holds.
pub(super) fn items(fragment: &Fragment, report: &mut Report) {
    walk(&fragment.json, &fragment.base, &mut |pointer, schema| {
        let array = Json::from("array");
        let is_array = schema.get("type").is_some_and(|types| {
            *types == array || types.as_array().is_some_and(|types| types.contains(&array))
        });
        if is_array && schema.get("items").or(schema.get("prefixItems")).is_none() {
            let span = span_at(&fragment.spans, &format!("{pointer}/type"));
            let fault = Diagnostic::warning("missing-items", "this array has no `items`", span)
                .label("several providers refuse such a tool")
                .help("add `items: {type: string}` or the like, or `items: {}` for any value");
            report.add(fault);
        }
    });
}

/// A schema with the named types that it uses.
pub(super) struct LinkedSchema<'a> {
    pub(super) json: &'a Json,
    pub(super) spans: &'a HashMap<String, Span>,
}

impl<'a> LinkedSchema<'a> {
    pub(super) fn span(&self, pointer: &str) -> Span {
        span_at(self.spans, pointer)
    }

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
        report.add(Diagnostic::error("root-not-object", message, self.span("/type")).help(help));
    }

    /// Every default and every example meets its own schema.
    pub(super) fn values(&self, compiled: &Schema, report: &mut Report) {
        for error in compiled.check_defaults() {
            report.add(self.fault("invalid-default", error));
        }
        let mut visit = |pointer: &str, schema: &Json| {
            let examples = schema
                .get("examples")
                .and_then(Json::as_array)
                .unwrap_or_default();
            for (at, example) in examples.iter().enumerate() {
                if let Err(reason) = compiled.check_at(pointer, example) {
                    let message = format!("this example does not meet its schema: {reason}");
                    let span = self.span(&format!("{pointer}/examples/{at}"));
                    let fault = Diagnostic::error("invalid-example", message, span);
                    report.add(fault.help("change the example or the schema"));
                }
            }
        };
        walk(self.json, "", &mut visit);
        for (name, schema) in self
            .json
            .get(TYPES_KEY)
            .and_then(Json::as_object)
            .into_iter()
            .flatten()
        {
            walk(schema, &format!("/{TYPES_KEY}/{name}"), &mut visit);
        }
    }

    /// No alias is the name, or an alias, of another field of its object.
    pub(super) fn aliases(&self, compiled: &Schema, report: &mut Report) {
        let span = |field: &Field, key: &str| {
            let pointer = field
                .shape_ref
                .nodes
                .first()
                .map_or("", |id| &compiled.nodes()[*id].pointer);
            self.span(&format!("{pointer}{key}"))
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
                        report.add(
                            fault
                                .also(span(other, ""), "by this field")
                                .help("remove the alias"),
                        );
                    }
                }
            }
        }
    }

    pub(super) fn target(&self, schema: &'a Json) -> Option<(&'a str, &'a Json)> {
        let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
        Some((pointer, self.json.pointer(pointer)?))
    }

    /// Every argument, and every field below one, has a description.
    pub(super) fn descriptions(&self, report: &mut Report) {
        let (mut followed, mut known) = (HashSet::new(), HashMap::new());
        // Each with whether it describes the arguments object, and the properties declared around it.
        let mut pending = vec![(String::new(), self.json, true, None::<&Json>)];
        while let Some((pointer, schema, is_top, around)) = pending.pop() {
            if let Some((pointer, target)) = self.target(schema)
                && followed.insert((pointer, is_top))
            {
                pending.push((pointer.to_owned(), target, is_top, None));
            }
            for (keyword, pointer, inner) in subschemas(schema, &pointer) {
                match keyword {
                    "anyOf" | "oneOf" | "allOf" => {
                        pending.push((pointer, inner, is_top, schema.get("properties").or(around)));
                    }
                    "items" | "prefixItems" | "additionalProperties" | "patternProperties" => {
                        pending.push((pointer, inner, false, None));
                    }
                    "properties" => {
                        let step = pointer.rsplit('/').next().unwrap_or_default();
                        let name = unescape_step(step);
                        // A branch that narrows a property does not declare it again.
                        if around.is_some_and(|around| around.get(&name).is_some()) {
                            continue;
                        }
                        if !self.is_described(inner, MAX_DEPTH, &mut known) {
                            report.add(undescribed(&name, is_top, self.span(&pointer)));
                        }
                        pending.push((pointer, inner, false, None));
                    }
                    _ => {}
                }
            }
        }
    }

    fn is_described(
        &self,
        schema: &'a Json,
        levels: usize,
        known: &mut HashMap<&'a str, bool>,
    ) -> bool {
        let text = schema.get("description").and_then(Json::as_str);
        if levels == 0
            || schema.as_bool() == Some(false)
            || text.is_some_and(|text| !text.trim().is_empty())
        {
            return true;
        }
        if let Some((pointer, target)) = self.target(schema) {
            if !known.contains_key(pointer) {
                known.insert(pointer, false);
                let described = self.is_described(target, levels - 1, known);
                known.insert(pointer, described);
            }
            if known[pointer] {
                return true;
            }
        } else if schema.get("$ref").is_some() {
            // An anchor, or a mistake that is reported as such.
            return true;
        }
        let branches = |key| schema.get(key).and_then(Json::as_array).unwrap_or_default();
        let mut branches = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(branches);
        branches.any(|branch| {
            branch.as_object().is_some() && self.is_described(branch, levels - 1, known)
        })
    }
}

/// Takes out the member at `pointer`, unless it lies inside a list.
fn remove(value: &mut Json, pointer: &str) -> Option<Json> {
    let path = pointer.strip_prefix('/')?;
    let (step, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let (members, key) = (value.as_object_mut()?, unescape_step(step));
    if rest.is_empty() {
        members.swap_remove(&key)
    } else {
        remove(members.get_mut(&key)?, rest)
    }
}

fn undescribed(name: &str, is_argument: bool, span: Span) -> Diagnostic {
    let (code, name) = ("missing-description", shortened(name));
    let fault = match is_argument {
        true => Diagnostic::error(
            code,
            format!("the argument `{name}` has no description"),
            span,
        ),
        false => Diagnostic::warning(code, format!("the field `{name}` has no description"), span),
    };
    fault.help("add `description: ...`, to tell the model what to put here")
}
