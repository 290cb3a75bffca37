//! Puts the values of variables into a tool's declaration.
//!
//! The build writes each declaration with `{{name}}` and `enum_from` still in it. Snapshots and
//! requests both come from that template through this code.

use std::collections::HashSet;

use indexmap::IndexSet;

use toolpact_schema::{Json, Map, child_pointer, strings, subschemas::rewrite, with_values};

use crate::{
    envelope::{OUTPUT_SCHEMA_KEYS, parameters_mut, parts_mut},
    provider::{Provider, takes_in_enum},
    strict_sizes::{Excess, openai_strict_excesses},
};

/// Stands for a subschema that an empty list has left without a value, until its parent removes it.
const WITHDRAWN: Json = Json::Null;

/// The declaration for these `values`, unless they take it past a limit of the provider.
pub fn bound_declaration(
    provider: Provider,
    mut template: Json,
    strict: bool,
    values: &Map,
) -> Result<Json, Excess> {
    let Some(parts) = parts_mut(provider, &mut template) else {
        return Ok(template);
    };
    fill_prose(parts, values);
    if let Some(annotations) = parts.get_mut("annotations").and_then(Json::as_object_mut) {
        fill_prose(annotations, values);
    }
    let mut binder = Binder {
        provider,
        strict,
        values,
        withdrawn: HashSet::new(),
    };
    for key in OUTPUT_SCHEMA_KEYS {
        if let Some(schema) = parts.get_mut(key) {
            *schema = binder.schema(schema);
        }
    }
    if let Some(parameters) = parameters_mut(provider, parts) {
        *parameters = binder.schema(parameters);
        if strict
            && matches!(provider, Provider::OpenAi | Provider::OpenAiResponses)
            && let Some(excess) = openai_strict_excesses(parameters).next()
        {
            return Err(excess);
        }
    }
    Ok(template)
}

fn fill_prose(holder: &mut Map, values: &Map) {
    for key in ["description", "title"] {
        if let Some(Json::String(text)) = holder.get_mut(key)
            && text.contains("{{")
        {
            *text = with_values(text, values).into();
        }
    }
}

fn is_null_type(types: &Json) -> bool {
    strings(types).any(|name| name == "null")
}

fn allows_null(schema: &Json) -> bool {
    schema.get("type").is_some_and(is_null_type) || schema.items_at("anyOf").iter().any(allows_null)
}

/// Binds the schemas of one declaration.
struct Binder<'a> {
    provider: Provider,
    strict: bool,
    values: &'a Map,
    /// A reference to each subschema that has been withdrawn.
    withdrawn: HashSet<String>,
}

impl Binder<'_> {
    fn schema(&mut self, template: &Json) -> Json {
        // A `$ref` may come before the subschema that it points to, so a withdrawal needs another pass.
        loop {
            let withdrawn_before = self.withdrawn.len();
            let bound = rewrite(template, "#", &mut |pointer, schema| {
                if let Some(keywords) = schema.as_object_mut()
                    && self.keywords(keywords, pointer, template).is_none()
                {
                    self.withdrawn.insert(pointer.to_owned());
                    *schema = WITHDRAWN;
                }
            });
            if self.withdrawn.len() == withdrawn_before {
                // The merged object of a root union can seem to lack a field that no variant requires.
                return if bound.is_null() {
                    Json::object([("type", "object".into()), ("properties", Map::new().into())])
                } else {
                    bound
                };
            }
        }
    }

    /// Binds one subschema, whose own subschemas are done. `None` withdraws it.
    fn keywords(&self, keywords: &mut Map, pointer: &str, template: &Json) -> Option<()> {
        fill_prose(keywords, self.values);
        self.replace_enum_from(keywords)?;
        if self.withdrawn.is_empty() {
            return Some(());
        }
        // A strict form requires every field, and says with null that one is optional.
        let is_optional = |name: &str| {
            let fields = child_pointer(&pointer[1..], "properties");
            let field = template.pointer(&child_pointer(&fields, name));
            self.strict && field.is_some_and(allows_null)
        };
        remove_withdrawn_fields(keywords, is_optional)?;
        keywords
            .iter_mut()
            .try_for_each(|(key, value)| self.remove_withdrawn(key, value))
    }

    fn replace_enum_from(&self, keywords: &mut Map) -> Option<()> {
        let Some((index, _, name)) = keywords.shift_remove_full("enum_from") else {
            return Some(());
        };
        let distinct: IndexSet<_> = strings(self.values.get(name.as_str()?)?).collect();
        let mut values: Vec<_> = distinct.into_iter().map(Json::from).collect();
        values.first()?;
        let is_taken = |value: &Json| takes_in_enum(self.provider, self.strict, value);
        if values.iter().all(is_taken) {
            if keywords.get("type").is_some_and(is_null_type) {
                values.push(Json::Null);
            }
            keywords.insert_before(index, "enum".into(), values.into());
        } else {
            let listed = Vec::from_iter(values.iter().map(Json::to_string)).join(", ");
            let own = keywords.get("description").and_then(Json::as_str);
            let description = format!("{} (one of {listed})", own.unwrap_or_default().trim_end());
            keywords.insert("description".into(), description.trim_start().into());
        }
        Some(())
    }

    /// Takes withdrawn subschemas out of one keyword. `None` if its schema cannot do without them.
    fn remove_withdrawn(&self, key: &str, value: &mut Json) -> Option<()> {
        match (key, &*value) {
            ("$ref", Json::String(target)) if self.withdrawn.contains(&**target) => return None,
            ("items", Json::Null) => return None,
            ("allOf" | "prefixItems", Json::Array(parts)) if parts.contains(&WITHDRAWN) => {
                return None;
            }
            ("anyOf" | "oneOf", Json::Array(branches)) if branches.contains(&WITHDRAWN) => {
                let mut kept = branches.to_vec();
                kept.retain(|branch| *branch != WITHDRAWN);
                kept.iter()
                    .find(|branch| branch.get("type") != Some(&"null".into()))?;
                *value = kept.into();
            }
            ("$defs" | "definitions" | "patternProperties" | "dependentSchemas", _) => {
                let members = value.as_object_mut()?;
                members.retain(|_, member| *member != WITHDRAWN);
            }
            ("additionalProperties" | "propertyNames" | "then" | "else", Json::Null) => {
                *value = false.into()
            }
            _ => {}
        }
        Some(())
    }
}

/// `None` if one of them is required.
fn remove_withdrawn_fields(keywords: &mut Map, is_optional: impl Fn(&str) -> bool) -> Option<()> {
    let Some(fields) = keywords.get_mut("properties").and_then(Json::as_object_mut) else {
        return Some(());
    };
    let withdrawn: Vec<_> = fields
        .extract_if(.., |_, field| *field == WITHDRAWN)
        .collect();
    if let Some(required) = keywords.get_mut("required") {
        let (gone, kept): (Vec<_>, Vec<_>) =
            strings(required).partition(|name| withdrawn.iter().any(|(own, _)| own == name));
        gone.into_iter().all(is_optional).then_some(())?;
        *required = Json::array(kept);
    }
    Some(())
}
