//! A request has no `readOnly` member, and a response no `writeOnly` one.

use indexmap::IndexSet;
use toolpact_contract::subschemas::{map_subschemas, member_names};
use toolpact_schema::Json;

use super::references::{parts, referred};
use crate::import::lookup::{listed_at, non_null_parts};

/// Keywords whose schemas describe the same object as their holder.
const COMBINING_KEYS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// How many references in a row are written out, which also ends a cycle.
const MAX_INLINED: usize = 6;

pub(super) fn has_flag<'a>(document: &'a Json, field: &'a Json, flag: &str) -> bool {
    let own_flag = |schema| {
        let mut parts = parts(document, schema).into_iter();
        parts.find_map(|part| part.get(flag)?.as_bool())
    };
    own_flag(field).unwrap_or_else(|| {
        let branches = non_null_parts(field, &["anyOf", "oneOf"]);
        !branches.is_empty() && branches.iter().all(|branch| own_flag(branch) == Some(true))
    })
}

fn remove_names(list: &mut Json, hidden: &IndexSet<String>) {
    let mut names = list.one_or_many().to_vec();
    names.retain(|name| !name.as_str().is_some_and(|name| hidden.contains(name)));
    *list = names.into();
}

/// Takes the members that have `flag` out of schemas.
pub(super) struct MemberFilter<'a> {
    pub(super) document: &'a Json,
    pub(super) flag: &'static str,
    pub(super) removed: IndexSet<String>,
}

impl MemberFilter<'_> {
    /// At any depth, but not in the targets of references.
    pub(super) fn apply(&mut self, schema: &Json) -> Json {
        self.without(schema, &IndexSet::new(), MAX_INLINED)
    }

    fn flagged(&self, schema: &Json) -> IndexSet<String> {
        let parts = parts(self.document, schema).into_iter();
        let fields = parts.flat_map(|part| part.members_at("properties"));
        let flagged = fields.filter(|(_, field)| has_flag(self.document, field, self.flag));
        flagged.map(|(name, _)| name.clone()).collect()
    }

    /// `outer` has the members that another part of the same object flags.
    fn without(&mut self, schema: &Json, outer: &IndexSet<String>, levels: usize) -> Json {
        let mut hidden = outer.clone();
        if schema.has_any(&["properties", "required"]) || schema.has_any(&COMBINING_KEYS) {
            hidden.extend(self.flagged(schema));
        }
        let inlined = self.inlined(schema, &hidden).filter(|_| levels > 0);
        let levels = levels - usize::from(inlined.is_some());
        let schema = inlined.as_ref().unwrap_or(schema);
        let nothing = IndexSet::new();
        let mut schema = map_subschemas(schema, "", &mut |pointer, inner| {
            let is_same_object = COMBINING_KEYS
                .iter()
                .any(|key| pointer[1..].starts_with(key));
            let outer = if is_same_object { &hidden } else { &nothing };
            self.without(inner, outer, levels)
        });
        if let Some(keywords) = schema.as_object_mut().filter(|_| !hidden.is_empty()) {
            if let Some(properties) = keywords.get_mut("properties").and_then(Json::as_object_mut) {
                let removed = properties.extract_if(.., |name, _| hidden.contains(name));
                self.removed.extend(removed.map(|(name, _)| name));
            }
            if let Some(required) = keywords.get_mut("required") {
                remove_names(required, &hidden);
            }
            let dependents = keywords.get_mut("dependentRequired");
            if let Some(dependents) = dependents.and_then(Json::as_object_mut) {
                dependents.retain(|name, _| !hidden.contains(name));
                for required in dependents.values_mut() {
                    remove_names(required, &hidden);
                }
            }
        }
        schema
    }

    /// `schema` with its reference written out, if the target would keep a member that is `hidden` here.
    fn inlined(&self, schema: &Json, hidden: &IndexSet<String>) -> Option<Json> {
        let (_, target) = referred(self.document, schema).filter(|_| !hidden.is_empty())?;
        let flagged = self.flagged(target);
        let mut mentioned = parts(self.document, target).into_iter().flat_map(|part| {
            let required = listed_at(part, "required").iter().filter_map(Json::as_str);
            let listed = member_names(part, "properties").map(String::as_str);
            listed.chain(required)
        });
        mentioned.find(|name| hidden.contains(*name) && !flagged.contains(*name))?;
        let mut keywords = schema.as_object()?.clone();
        keywords.shift_remove("$ref");
        if keywords.is_empty() {
            return Some(target.clone());
        }
        let all = [std::slice::from_ref(target), listed_at(schema, "allOf")].concat();
        keywords.insert("allOf".into(), all.into());
        Some(keywords.into())
    }
}
