//! What the tools cost in a prompt, before and after.

use serde::Serialize;
use toolpact::Provider;
use toolpact_contract::{Contract, providers};

use crate::tokens;

/// One provider's tokens.
#[derive(Serialize)]
pub struct Cost {
    provider: &'static str,
    /// Of all the tools, deferred or not.
    #[serde(flatten)]
    all_tools: Tokens,
    /// Of what a model reads before it has searched.
    first_request: Tokens,
}

#[derive(Clone, Copy, Serialize)]
struct Tokens {
    old: usize,
    new: usize,
}

/// For each provider that the new contract lists. Those that both list come first.
pub fn costs(old: &Contract, new: &Contract) -> Vec<Cost> {
    let mut providers = new.providers.clone();
    providers.sort_by_key(|provider| !old.providers.contains(provider));
    if providers.is_empty() {
        // Its form can hold any tool.
        providers.push(Provider::Mcp);
    }
    // Most declarations are the same in both contracts.
    let mut counter = tokens::Counter::default();
    let cost = |provider: Provider| {
        let mut all_tools = [0; 2];
        let mut first_request = [0; 2];
        for (side, contract) in [old, new].into_iter().enumerate() {
            for tool in contract.declared_tools() {
                let declaration = providers::declaration(tool, provider);
                let count = declaration.map_or(0, |json| counter.count(json.to_string()));
                let is_in_first = match provider {
                    // An MCP client gets every tool, and searches for itself.
                    Provider::Mcp => !tool.is_search,
                    _ => !tool.is_deferred,
                };
                all_tools[side] += if tool.is_search { 0 } else { count };
                first_request[side] += if is_in_first { count } else { 0 };
            }
        }
        let tokens = |[old, new]: [usize; 2]| Tokens { old, new };
        Cost {
            provider: provider.as_str(),
            all_tools: tokens(all_tools),
            first_request: tokens(first_request),
        }
    };
    providers.into_iter().map(cost).collect()
}

impl Cost {
    pub fn sentence(&self) -> String {
        let figures = |Tokens { old, new }| {
            format!("{old} before, {new} after ({:+})", new as i64 - old as i64)
        };
        let [first, all] = [self.first_request, self.all_tools].map(figures);
        let mut sentence = format!("Prompt tokens for {}: {first}", self.provider);
        if all != first {
            sentence += &format!(" in the first request; {all} with every tool");
        }
        sentence
    }
}
