//! A request has no `readOnly` member, and a response no `writeOnly` one.

use indexmap::IndexSet;
use toolpact_contract::subschemas::map_subschemas;
use toolpact_schema::Json;

use super::references::{parts, referred};
use crate::import::lookup::{has_any, listed_at, members, text_at};

/// Keywords whose schemas describe the same object as their holder.
const COMBINING_KEYS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// How many references in a row are written out, which also ends a cycle.
const MAX_INLINED: usize = 6;

pub(super) fn has_flag<'a>(document: &'a Json, field: &'a Json, flag: &str) -> bool {
    let own_flag = |schema| {
        let mut parts = parts(document, schema).into_iter();
        parts.find_map(|part| part.get(flag)?.as_bool())
    };
    let branches = listed_at(field, "anyOf")
        .iter()
        .chain(listed_at(field, "oneOf"));
    let mut values = branches
        .filter(|branch| text_at(branch, "type") != Some("null"))
        .peekable();
    own_flag(field).unwrap_or_else(|| {
        values.peek().is_some() && values.all(|branch| own_flag(branch) == Some(true))
    })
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
        let fields = parts(self.document, schema)
            .into_iter()
            .flat_map(|part| members(part, "properties"));
        fields
            .filter(|(_, field)| has_flag(self.document, field, self.flag))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// `outer` has the members that another part of the same object flags.
    fn without(&mut self, schema: &Json, outer: &IndexSet<String>, levels: usize) -> Json {
        let mut hidden = outer.clone();
        if has_any(schema, &["properties", "required"]) || has_any(schema, &COMBINING_KEYS) {
            hidden.extend(self.flagged(schema));
        }
        let inlined = self.inlined(schema, &hidden).filter(|_| levels > 0);
        let levels = levels - usize::from(inlined.is_some());
        let schema = inlined.as_ref().unwrap_or(schema);
        let mut schema = map_subschemas(schema, "", &mut |pointer, inner| {
            if COMBINING_KEYS
                .iter()
                .any(|key| pointer[1..].starts_with(key))
            {
                self.without(inner, &hidden, levels)
            } else {
                self.without(inner, &IndexSet::new(), levels)
            }
        });
        let required = listed_at(&schema, "required")
            .iter()
            .filter(|name| !name.as_str().is_some_and(|name| hidden.contains(name)));
        let required = Json::array(required.cloned());
        if let Some(keywords) = schema.as_object_mut().filter(|_| !hidden.is_empty()) {
            if let Some(properties) = keywords.get_mut("properties").and_then(Json::as_object_mut) {
                let removed = properties.extract_if(.., |name, _| hidden.contains(name));
                self.removed.extend(removed.map(|(name, _)| name));
            }
            keywords
                .entry("required".into())
                .and_modify(|names| *names = required);
        }
        schema
    }

    /// `schema` with its reference written out, if the target would keep a member that is `hidden` here.
    fn inlined(&self, schema: &Json, hidden: &IndexSet<String>) -> Option<Json> {
        let (_, target) = referred(self.document, schema).filter(|_| !hidden.is_empty())?;
        let flagged = self.flagged(target);
        let mut mentioned = parts(self.document, target).into_iter().flat_map(|part| {
            let required = listed_at(part, "required").iter().filter_map(Json::as_str);
            members(part, "properties")
                .map(|(name, _)| name.as_str())
                .chain(required)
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
