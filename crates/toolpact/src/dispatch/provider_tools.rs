//! A provider's own tools, which are declared beside ours.

use std::sync::Arc;

use serde_json::Value;
use toolpact_manifest::Provider;
use toolpact_schema::ArgumentError;

use super::{
    errors::{PROVIDER_TOOLS, RegistryError, invalid_declaration},
    registry::Registry,
};
use crate::call::ToolCall;

fn name_of(declaration: &Value) -> Option<&str> {
    ["/name", "/custom/name", "/systemTool/name"]
        .iter()
        .find_map(|place| declaration.pointer(place)?.as_str())
}

/// What [`Registry::only`] calls the tool. OpenAI's own tools have a type and no name.
pub(super) fn name_or_type(declaration: &Value) -> Option<&str> {
    name_of(declaration).or(declaration["type"].as_str())
}

fn is_called(declaration: &Value, tool: &str) -> bool {
    if let Some(name) = name_of(declaration) {
        let namespace = tool.split_once('.').map(|(namespace, _)| namespace);
        return tool == name || namespace == Some(name);
    }
    // A type starts with the same word as its calls, as `computer_use_preview` and `computer_call` do.
    let kind = declaration["type"].as_str().unwrap_or_default();
    kind.split('_').next() == tool.split('_').next()
}

impl<C> Registry<C> {
    /// Adds one of the provider's own tools, such as web search or a custom tool with a grammar. It is declared
    /// as it is, ahead of the others. A call that the provider does not run itself comes back as
    /// [`External`](crate::Outcome::External). A subset has it only if [`only`](Self::only) lists its
    /// name, or its `type` if it has no name. Any other subset refuses its calls.
    ///
    /// ```
    /// use serde_json::json;
    /// use toolpact::{Provider, Registry};
    ///
    /// let search = json!({"type": "web_search_20250305", "name": "web_search"});
    /// let registry = Registry::<()>::new().with_provider_tool(Provider::Anthropic, search)?;
    /// assert!(registry.declarations(Provider::Anthropic)?.as_str().contains("web_search"));
    /// # Ok::<(), toolpact::RegistryError>(())
    /// ```
    pub fn with_provider_tool(
        mut self,
        provider: Provider,
        declaration: Value,
    ) -> Result<Self, RegistryError> {
        let name = name_of(&declaration);
        if provider == Provider::Gemini {
            let reason = "Gemini takes its own tools beside `functionDeclarations`, so add it to the request's `tools`";
            return Err(invalid_declaration(PROVIDER_TOOLS, reason));
        }
        // Another provider may have a tool of this name.
        if let Some(name) = name {
            let owners = Vec::from_iter(self.provider_tools_named(name).map(|(owner, _)| *owner));
            if owners.is_empty() || owners.contains(&provider) {
                self.check_free(name, PROVIDER_TOOLS)?;
            }
        }
        Arc::make_mut(&mut self.provider_tools).push((provider, declaration));
        Ok(self)
    }

    pub(super) fn provider_tools_for(&self, provider: Provider) -> impl Iterator<Item = &Value> {
        self.provider_tools
            .iter()
            .filter(move |(own, _)| *own == provider)
            .map(|(_, declaration)| declaration)
    }

    fn provider_tools_named(&self, name: &str) -> impl Iterator<Item = &(Provider, Value)> {
        self.provider_tools
            .iter()
            .filter(move |(_, declaration)| name_of(declaration) == Some(name))
    }

    pub(super) fn has_provider_tool(&self, name: &str) -> bool {
        self.provider_tools_named(name).next().is_some()
    }

    /// Whether only the application can answer `call`. Anthropic's own tools are called as ours are.
    pub(super) fn is_foreign(&self, call: &ToolCall) -> bool {
        call.is_foreign() || self.has_provider_tool(call.tool())
    }

    /// Refuses a foreign call of a tool that this subset has left out.
    pub(super) fn check_foreign(&self, call: &ToolCall) -> Result<(), ArgumentError> {
        let is_among = |tools: &[(Provider, Value)]| {
            let mut declarations = tools.iter().map(|(_, declaration)| declaration);
            declarations.any(|declaration| is_called(declaration, call.tool()))
        };
        if is_among(&self.left_out_provider_tools) && !is_among(&self.provider_tools) {
            return Err(self.unknown(call.tool()));
        }
        Ok(())
    }
}
