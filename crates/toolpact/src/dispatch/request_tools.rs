//! The tools of a conversation's next request.

use serde_json::Value;
use toolpact_manifest::{Provider, as_native_search, hides_deferred_by_default, hosted_search};

use super::{
    conversation::Conversation,
    declarations::{Declarations, built, declaration, deferred_declaration, parsed},
    errors::RegistryError,
    futures::locked,
    info::ToolInfo,
    searcher::SearchForm,
};

impl<C> Conversation<C> {
    /// Gives the tools for the next request, and makes `history` agree with them. Call it before every
    /// request, with the messages that you are about to send.
    ///
    /// The tools can change within a conversation: by a variable, a subset, a search or a new contract.
    /// Claude then refuses its own earlier thinking, and a reference to a tool that is gone, so this takes
    /// those out. While the tools stay the same, so does the history. What it needs to know is part of
    /// the conversation's [`state`](Self::state).
    pub fn prepare_request(
        &self,
        provider: Provider,
        history: &mut Vec<Value>,
    ) -> Result<Declarations, RegistryError> {
        let declarations = self.declarations(provider)?;
        locked(&self.sent_tools).update(provider, &declarations.to_value(), history);
        Ok(declarations)
    }

    /// The tools that [`prepare_request`](Self::prepare_request) would give. Without deferred tools, and
    /// for MCP, they are those of [`Registry::declarations`](crate::Registry::declarations).
    ///
    /// Otherwise they are the other tools, the search tool, and then the deferred tools that have been
    /// found, in the order of finding. A provider that can hide deferred tools gets them all.
    pub fn declarations(&self, provider: Provider) -> Result<Declarations, RegistryError> {
        let registry = &self.registry;
        let Some(searcher) = registry.searcher().filter(|_| provider != Provider::Mcp) else {
            return registry.declarations(provider);
        };
        registry.tools().try_for_each(ToolInfo::check_bound)?;
        let (deferred, mut tools): (Vec<_>, Vec<_>) =
            registry.tools().partition(|tool| tool.is_deferred());
        let mut each = Vec::new();
        for tool in &tools {
            each.push(declaration(provider, tool)?);
        }

        let form = registry.settings.search_form;
        let ours = built(provider, searcher.name(), &searcher.spec.tool)?;
        let hosted = hosted_search(provider)
            .filter(|_| form != SearchForm::Default || hides_deferred_by_default(provider));
        let mut hidden_count = 0;
        if let Some(hosted) = hosted {
            let search = match form {
                SearchForm::Hosted => hosted,
                SearchForm::Default | SearchForm::Native => {
                    as_native_search(provider, parsed(ours))
                }
            };
            each.push(search.to_raw());
            hidden_count = deferred.len();
            for tool in deferred {
                each.push(deferred_declaration(provider, tool)?);
                tools.push(tool);
            }
        } else {
            each.push(ours.to_owned());
            let found = locked(&self.found_tools);
            let excess = found.len().saturating_sub(registry.room_for_found());
            let newest = found.iter().skip(excess);
            for tool in newest.filter_map(|name| registry.deferred_tool(name)) {
                each.push(declaration(provider, tool)?);
                tools.push(tool);
            }
        }
        let declarations = Declarations::new(provider, each, hidden_count, &tools)?;
        Ok(declarations.after(registry.provider_tools_for(provider)))
    }
}
