//! The tools and named types of the contract under construction.

use indexmap::IndexSet;
use toolpact_schema::{Json, Map};

use super::{
    edit::present,
    lookup::{find_all, reachable},
};

/// The key under which a named type has its schema.
pub(super) const TYPE_SCHEMA: &str = "/schema";

/// The keys of a tool that hold a schema, before any shorthand is written.
const SCHEMA_KEYS: [&str; 2] = ["parameters", "returns"];

#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    pub(super) tools: Vec<Json>,
    /// Each is `{"name": ..., "schema": ...}`, so that it can be fixed as a tool is.
    pub(super) types: Vec<Json>,
}

pub(super) fn name_of(entry: &Json) -> &str {
    entry.str_at("name").unwrap_or_default()
}

/// The names of the types that `schemas` use, directly or not.
pub(super) fn reach<'a>(schemas: &[Json], types: &'a Map) -> IndexSet<&'a str> {
    let names_in = |schema| find_all(schema, |inner| Some(named_type(inner, types)?.0.as_str()));
    reachable(schemas.iter().flat_map(names_in), |name| {
        names_in(&types[name])
    })
}

pub(super) fn named_type<'a>(schema: &Json, types: &'a Map) -> Option<(&'a String, &'a Json)> {
    let referred = schema
        .str_at("$ref")
        .and_then(|target| target.strip_prefix("#/$defs/"));
    types.get_key_value(referred.or(schema.str_at("type"))?)
}

/// The names of the types that `tools` use, directly or not.
pub(super) fn used_types<'a>(tools: &[Json], types: &'a Map) -> IndexSet<&'a str> {
    let schemas = |tool: &Json| SCHEMA_KEYS.map(|key| tool.get(key).cloned());
    let schemas = Vec::from_iter(tools.iter().flat_map(schemas).flatten());
    reach(&schemas, types)
}

/// The schemas of these tools or types.
pub(super) fn schemas_mut(entries: &mut [Json]) -> impl Iterator<Item = &mut Json> {
    let members = entries.iter_mut().filter_map(Json::as_object_mut).flatten();
    members
        .filter(|(key, _)| SCHEMA_KEYS.contains(&key.as_str()) || *key == "schema")
        .map(|(_, schema)| schema)
}

impl Entries {
    pub(super) fn add_type(&mut self, name: &str, schema: Json) {
        self.types
            .push(Json::object([("name", name.into()), ("schema", schema)]));
    }

    /// The tools are counted first, and then the types.
    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut Json> {
        self.tools.iter_mut().chain(&mut self.types).nth(index)
    }

    /// The value of the contract's `types`.
    pub(super) fn types_by_name(&self) -> Map {
        let types = self.types.iter();
        present(types.map(|entry| (name_of(entry), entry.pointer(TYPE_SCHEMA).cloned())))
    }

    /// The contract's keys `types` and `tools`.
    pub(super) fn members(&self) -> Map {
        let types = (!self.types.is_empty()).then(|| self.types_by_name().into());
        present([("types", types), ("tools", Some(self.tools.clone().into()))])
    }

    pub(super) fn remove_unused_types(&mut self) {
        let types = self.types_by_name();
        let used = used_types(&self.tools, &types);
        self.types.retain(|entry| used.contains(name_of(entry)));
    }
}
