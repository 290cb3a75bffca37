//! The tools of a conversation's next request.

use serde_json::Value;
use toolpact_manifest::{Provider, as_native_search, hides_deferred_by_default, hosted_search};

use super::{
    conversation::Conversation,
    declarations::{Declarations, built, declaration, deferred_declaration, parsed},
    errors::RegistryError,
    futures::locked,
    info::ToolInfo,
    searcher::{SearchForm, Searcher},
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
        let declarations = self.declarations_with_search(provider, searcher)?;
        Ok(declarations.after(registry.provider_tools_for(provider)))
    }

    fn declarations_with_search(
        &self,
        provider: Provider,
        searcher: &Searcher,
    ) -> Result<Declarations, RegistryError> {
        let registry = &self.registry;
        registry.tools().try_for_each(ToolInfo::check_bound)?;
        let (deferred, mut tools): (Vec<_>, Vec<_>) =
            registry.tools().partition(|tool| tool.is_deferred());
        let mut each = tools
            .iter()
            .map(|tool| declaration(provider, tool))
            .collect::<Result<Vec<_>, _>>()?;

        let form = registry.settings.search_form;
        let ours = built(provider, searcher.name(), &searcher.spec.tool)?;
        let hosted = hosted_search(provider)
            .filter(|_| form != SearchForm::Default || hides_deferred_by_default(provider));
        let Some(hosted) = hosted else {
            each.push(ours.to_owned());
            let found = locked(&self.found_tools);
            let newest = found
                .iter()
                .skip(found.len().saturating_sub(registry.room_for_found()));
            for tool in newest.filter_map(|name| registry.deferred_tool(name)) {
                each.push(declaration(provider, tool)?);
                tools.push(tool);
            }
            return Declarations::new(provider, each, 0, tools.into_iter());
        };

        each.push(match form {
            SearchForm::Hosted => hosted.to_raw(),
            SearchForm::Default | SearchForm::Native => {
                as_native_search(provider, parsed(ours)).to_raw()
            }
        });
        for tool in &deferred {
            each.push(deferred_declaration(provider, tool)?);
        }
        Declarations::new(
            provider,
            each,
            deferred.len(),
            tools.into_iter().chain(deferred),
        )
    }
}
