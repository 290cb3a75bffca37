//! The tools that a client is served.

use rmcp::model::Tool;
use toolpact::{
    __adapter::{invalid_declaration, without_search},
    Provider, Registry, RegistryError,
};

use crate::failures;

/// Leaves out what only an application could answer, and the search tool: clients have their own.
pub(crate) fn served<C>(registry: &Registry<C>) -> Result<Registry<C>, RegistryError> {
    let tools = registry.tools().filter(|tool| !tool.is_declaration_only());
    Ok(failures::logged(without_search(
        registry.only(tools.map(|tool| tool.name()))?,
    )))
}

/// An error here can come from a tool's `provider_options`.
pub(crate) fn listed<C>(registry: &Registry<C>) -> Result<Vec<Tool>, RegistryError> {
    let declarations = registry.declarations(Provider::Mcp)?;
    let tools = registry.tools().zip(declarations.iter());
    tools
        .map(|(tool, json)| {
            serde_json::from_str(json).map_err(|error| invalid_declaration(tool.name(), error))
        })
        .collect()
}
