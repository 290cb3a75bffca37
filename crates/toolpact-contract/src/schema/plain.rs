//! The plain JSON Schema that a model is shown.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Json, Keyword, Map, Role, TYPES_KEY};

use super::{Fragment, link::split_reference};
use crate::{
    enum_descriptions::{ENUM_DESCRIPTIONS, add_value_lines},
    nulls::{allow_null, can_allow_null, null_schema},
    subschemas::{edit_reference, map_subschemas, remove_hidden_keys, rewrite},
};

/// Keywords that change each other's meaning when they meet in one schema.
const INTERDEPENDENT: &[&[&str]] = &[
    &["properties", "patternProperties", "additionalProperties"],
    &["items", "prefixItems"],
    &["contains", "minContains", "maxContains"],
    &["if", "then", "else"],
];

/// Writes schemas without toolpact's own keys, and with named types inlined.
#[derive(Default)]
pub(super) struct PlainWriter {
    types: HashMap<String, PlainType>,
    /// The schemas inside types whose constraints moved into an `anyOf` with null.
    wrapped: HashSet<String>,
}

/// A named type in its plain form.
struct PlainType {
    /// Its top level still has our own keys, which the keys of a field may replace.
    open: Json,
    finished: Json,
    in_defs: bool,
}

impl PlainWriter {
    fn inliner<'a>(&'a self, fragment: &'a Fragment) -> Inliner<'a> {
        Inliner {
            types: &self.types,
            fragment,
            wrapped: HashSet::new(),
        }
    }

    /// The types that `fragment` inlines must have been added.
    pub(super) fn add_type(&mut self, name: &str, fragment: &Fragment, in_defs: bool) {
        let mut inliner = self.inliner(fragment);
        let open = inliner.open(&fragment.json, &fragment.base);
        let finished = inliner.finish(open.clone(), &fragment.base);
        self.wrapped.extend(inliner.wrapped);
        let plain = PlainType {
            open,
            finished,
            in_defs,
        };
        self.types.insert(name.to_owned(), plain);
    }

    /// Shows a root, with the `defined` types in its `$defs`.
    pub(super) fn document(&self, root: &Fragment, defined: &[&str]) -> Json {
        let mut inliner = self.inliner(root);
        let open = inliner.open(&root.json, "");
        let mut shown = inliner.finish(open, "");
        if defined.is_empty() && inliner.wrapped.is_empty() {
            return shown;
        }
        let mut def_names = HashMap::new();
        if let Some(members) = shown.as_object_mut().filter(|_| !defined.is_empty())
            && let Some(defs) = members
                .entry("$defs".into())
                .or_insert(Map::new().into())
                .as_object_mut()
        {
            for name in defined {
                let mut free = (*name).to_owned();
                while defs.contains_key(&free) {
                    free.push('_');
                }
                defs.insert(free.clone(), self.types[*name].finished.clone());
                def_names.insert(*name, free);
            }
        }
        let retarget = |reference: &str| {
            let is_wrapped =
                |pointer: &str| inliner.wrapped.contains(pointer) || self.wrapped.contains(pointer);
            let new = through_null_wrappers(reference, is_wrapped)?;
            Some(match split_reference(&new, TYPES_KEY) {
                Some((name, rest)) => format!("#/$defs/{}{rest}", def_names.get(name)?),
                None => new,
            })
        };
        rewrite(&shown, "", &mut |_, schema| {
            edit_reference(schema, retarget)
        })
    }
}

/// `reference`, followed into each schema whose constraints have moved into an `anyOf` with null.
pub(super) fn through_null_wrappers(
    reference: &str,
    is_wrapped: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut old = String::new();
    let mut new = "#".to_owned();
    for step in reference.strip_prefix("#/")?.split('/') {
        if is_wrapped(&old) && !stays_outside(step) {
            new += "/anyOf/0";
        }
        old = old + "/" + step;
        new = new + "/" + step;
    }
    Some(new)
}

/// Writes the plain form of one fragment.
struct Inliner<'a> {
    types: &'a HashMap<String, PlainType>,
    fragment: &'a Fragment,
    wrapped: HashSet<String>,
}

impl Inliner<'_> {
    /// Finishes the schemas inside `schema`, and inlines its named type.
    fn open(&mut self, schema: &Json, pointer: &str) -> Json {
        let schema = map_subschemas(schema, pointer, &mut |pointer, inner| {
            let open = self.open(inner, pointer);
            self.finish(open, pointer)
        });
        // A root is written out even when recursive, because providers look for its `type`.
        let named = named_type(&schema).and_then(|name| self.types.get(name));
        let named = named.filter(|named| !named.in_defs || pointer.is_empty());
        match (named, schema.as_object()) {
            (Some(named), Some(own)) => inline(&named.open, own).into(),
            _ => schema,
        }
    }

    /// Takes our own keys out, and says in plain JSON Schema what they said.
    fn finish(&mut self, mut schema: Json, pointer: &str) -> Json {
        let fragment = self.fragment;
        let written = fragment.json.pointer(&pointer[fragment.base.len()..]);
        let is_shorthand =
            fragment.shorthand.contains(pointer) || written.and_then(named_type).is_some();
        if let Some(members) = schema.as_object_mut() {
            remove_hidden_keys(members);
            if is_shorthand && expand_shorthand(members) {
                self.wrapped.insert(pointer.to_owned());
            }
        }
        schema
    }
}

fn named_type(schema: &Json) -> Option<&str> {
    let (name, rest) = split_reference(schema.str_at("$ref")?, TYPES_KEY)?;
    rest.is_empty().then_some(name)
}

/// Whether a key says something about a value's place, rather than which values fit.
fn stays_outside(key: &str) -> bool {
    matches!(key, "default" | "$defs" | "definitions" | "$anchor")
        || Keyword::named(key).is_none_or(|keyword| keyword.role() != Role::Enforced)
}

/// A named type and the keys beside it, as one schema that means the same.
fn inline(named: &Json, own: &Map) -> Map {
    let mut own = own.clone();
    own.shift_remove("$ref");
    if own.get("nullable") == Some(&false.into()) {
        own.shift_remove("nullable");
    }
    let mut merged = match named {
        Json::Object(members) => Map::clone(members),
        Json::Bool(false) => Map::from_iter([("not".to_owned(), Map::new().into())]),
        _ => Map::new(),
    };
    // References into a type go to its copy under `$defs`.
    merged.retain(|key, _| key != "$defs" && key != "definitions");
    if clash(&merged, &own) {
        let (outer, mut inner): (Map, Map) =
            merged.into_iter().partition(|(key, _)| stays_outside(key));
        expand_shorthand(&mut inner);
        let types = inner.get("type").cloned();
        merged = Map::from_iter(types.map(|types| ("type".to_owned(), types)));
        merged.extend(outer);
        if own.contains_key("enum") {
            merged.shift_remove(ENUM_DESCRIPTIONS);
        }
        // Last, so that pointers into the schema's own `allOf` hold.
        let parts = own.get("allOf").and_then(Json::as_array);
        let all = [parts.unwrap_or_default(), &[inner.into()]].concat();
        own.insert("allOf".into(), all.into());
    }
    merged.extend(own);
    merged
}

fn clash(named: &Map, own: &Map) -> bool {
    let has_any = |schema: &Map, keys: &[&str]| keys.iter().any(|key| schema.contains_key(*key));
    let differs = |(key, value): (&String, &Json)| {
        !stays_outside(key)
            && key != "nullable"
            && named.get(key).is_some_and(|other| other != value)
    };
    let narrows_null = named.get("nullable") == Some(&true.into())
        && (!can_allow_null(own) || has_any(own, &["type", "enum", "anyOf"]));
    narrows_null
        || own.iter().any(differs)
        || INTERDEPENDENT
            .iter()
            .any(|keys| has_any(named, keys) && has_any(own, keys))
}

/// Respells one schema's shorthand, and tells whether its constraints moved into an `anyOf`.
pub(super) fn expand_shorthand(schema: &mut Map) -> bool {
    add_value_lines(schema);
    if !schema.contains_key("type")
        && let Some((at, _, values)) = schema.get_full("enum")
        && let Some(types) = values.as_array().and_then(common_type)
    {
        schema.shift_insert(at, "type".into(), types);
    }
    let flags = ["nullable", "clearable"].map(|key| schema.shift_remove(key));
    if flags.contains(&Some(true.into())) {
        return make_nullable(schema);
    }
    // Where null is no value, `default: null` only says that the field is optional.
    let name = schema.get("type").and_then(Json::as_str);
    let refuses_null = name.is_some_and(|name| name != "null");
    if refuses_null && schema.get("default").is_some_and(Json::is_null) {
        schema.shift_remove("default");
    }
    false
}

fn common_type(values: &[Json]) -> Option<Json> {
    let all = |test: fn(&Json) -> bool| values.iter().all(|value| value.is_null() || test(value));
    let name = match values.iter().find(|value| !value.is_null())? {
        _ if all(|value| value.as_str().is_some()) => "string",
        _ if all(|value| matches!(value, Json::Integer(_))) => "integer",
        _ if all(|value| value.as_f64().is_some()) => "number",
        _ if all(|value| value.as_bool().is_some()) => "boolean",
        _ => return None,
    };
    Some(if values.iter().any(Json::is_null) {
        Json::array([name, "null"])
    } else {
        name.into()
    })
}

/// Whether the constraints had to move into an `anyOf` with null.
fn make_nullable(schema: &mut Map) -> bool {
    if can_allow_null(schema) {
        allow_null(schema);
        return false;
    }
    let (outer, inner): (Map, Map) = std::mem::take(schema)
        .into_iter()
        .partition(|(key, _)| stays_outside(key));
    schema.insert("anyOf".into(), Json::array([inner.into(), null_schema()]));
    schema.extend(outer);
    true
}
