//! Lints for what is legal JSON Schema, but cannot be what its author meant.

mod formats;
mod impossible;
mod inapplicable;
mod missing;
mod required;
mod spelling;
mod unreachable;

use toolpact_schema::{Json, MAX_DEPTH, Schema, TYPES_KEY, child_pointer};

pub(crate) use self::{missing::descriptions, spelling::format_like, unreachable::required_values};
use crate::{model::LinkedSchema, report::Report, source::Span, subschemas::subschemas};

/// The keywords whose schemas judge the same value as the schema that holds them.
pub(crate) const SAME_VALUE: &[&str] = &[
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "dependentSchemas",
    "dependencies",
];

/// One schema in its document.
struct Subschema<'a> {
    document: &'a LinkedSchema<'a>,
    pointer: String,
    schema: &'a Json,
    /// The outermost schema that judges the same value.
    whole: &'a Json,
}

impl<'a> Subschema<'a> {
    fn span(&self, key: &str) -> Span {
        self.document.span(&child_pointer(&self.pointer, key))
    }

    /// The schema, then its named type or the target of its `$ref`, and so on.
    fn layers(&self) -> impl Iterator<Item = &'a Json> {
        let target = |schema: &&'a Json| Some(self.document.target(schema)?.1);
        std::iter::successors(Some(self.schema), target).take(MAX_DEPTH)
    }

    /// The types that a value can have here, where the schema says.
    fn types(&self) -> Option<Vec<&'a str>> {
        self.layers().find_map(|schema| {
            own_types(schema).or_else(|| {
                let branches = schema.get("anyOf").or(schema.get("oneOf"))?.as_array()?;
                let types: Option<Vec<_>> = branches.iter().map(own_types).collect();
                Some(types?.concat())
            })
        })
    }
}

fn own_types(schema: &Json) -> Option<Vec<&str>> {
    let Some(types) = schema.get("type") else {
        let values = schema.get("enum")?.as_array()?;
        let is_text = !values.is_empty() && values.iter().all(|value| value.as_str().is_some());
        return is_text.then(|| vec!["string"]);
    };
    types.one_or_many().iter().map(Json::as_str).collect()
}

/// `compiled` is given if the document has no errors, which would be reported a second time.
/// `only_type` leaves out the other named types, which have documents of their own.
pub(crate) fn check(
    document: &LinkedSchema<'_>,
    compiled: Option<&Schema>,
    only_type: Option<&str>,
    report: &mut Report,
) {
    let subschema = |pointer, schema, whole| Subschema {
        document,
        pointer,
        schema,
        whole,
    };
    let mut pending = vec![subschema(String::new(), document.json, document.json)];
    for (name, schema) in document.json.members_at(TYPES_KEY) {
        if only_type.is_none_or(|only| only == name) {
            pending.push(subschema(format!("/{TYPES_KEY}/{name}"), schema, schema));
        }
    }
    while let Some(here) = pending.pop() {
        missing::items(&here, report);
        inapplicable::keywords(&here, report);
        formats::beside_pattern(&here, report);
        formats::integer_range(&here, report);
        impossible::bounds(&here, report);
        impossible::values(&here, compiled, report);
        required::names(&here, report);
        spelling::format(&here, report);
        spelling::patterns(&here, report);
        for (keyword, pointer, inner) in subschemas(here.schema, &here.pointer) {
            let is_same = SAME_VALUE.contains(&keyword);
            pending.push(subschema(
                pointer,
                inner,
                if is_same { here.whole } else { inner },
            ));
        }
    }
}
