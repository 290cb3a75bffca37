//! The tools and named types of the contract under construction.

use toolpact_contract::yaml::to_yaml;
use toolpact_schema::Json;

/// The key under which a named type has its schema.
pub(super) const TYPE_SCHEMA: &str = "/schema";

pub(super) struct Entries {
    pub(super) tools: Vec<Json>,
    /// Each is `{"name": ..., "schema": ...}`, so that it can be fixed as a tool is.
    pub(super) types: Vec<Json>,
}

impl Entries {
    /// The tools are counted first, and then the types.
    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut Json> {
        self.tools.iter_mut().chain(&mut self.types).nth(index)
    }

    /// The contract's keys `types` and `tools`.
    pub(super) fn to_yaml(&self) -> String {
        let types = self.types_by_name().map(|types| ("types", types));
        let tools = ("tools", self.tools.clone().into());
        to_yaml(&Json::object(types.into_iter().chain([tools])))
    }

    /// The value of the contract's `types`, if there are any.
    fn types_by_name(&self) -> Option<Json> {
        let types = self.types.iter().filter_map(|entry| {
            Some((
                entry.get("name")?.as_str()?,
                entry.pointer(TYPE_SCHEMA)?.clone(),
            ))
        });
        (!self.types.is_empty()).then(|| Json::object(types))
    }
}
