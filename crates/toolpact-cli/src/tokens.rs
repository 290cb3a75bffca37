//! What tools cost in a prompt.

use toolpact::Provider;
use toolpact_contract::{Contract, Tool, providers};

/// The tokenizer of OpenAI's current models. Other models' counts differ a little.
pub const ENCODING: &str = "o200k_base";

/// The tokens of `text`. The first call loads the vocabulary, which is part of the program.
pub fn count(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton()
        .encode_ordinary(text)
        .len()
}

/// The provider whose form a contract is counted in: the first that it lists.
pub fn provider(contract: &Contract) -> Provider {
    contract.providers.first().copied().unwrap_or(Provider::Mcp)
}

/// The tokens of a tool's declaration as compact JSON, or `None` if `provider` cannot take it.
pub fn of_tool(tool: &Tool, provider: Provider) -> Option<usize> {
    let declaration = providers::declaration(tool, provider).ok()?;
    Some(count(&declaration.to_string()))
}

#[cfg(test)]
mod tests {
    use super::count;

    #[test]
    fn counts_text_and_takes_control_tokens_as_text() {
        assert_eq!(count("Finds the customer's orders."), 6);
        assert!(count("<|endoftext|>") > 1);
    }
}
