//! What tools cost in a prompt.

use std::collections::HashMap;

/// The tokenizer of OpenAI's current models. Other models' counts differ a little.
pub const ENCODING: &str = "o200k_base";

/// The tokens of `text`. The first call loads the vocabulary, which is part of the program.
pub fn count(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton()
        .encode_ordinary(text)
        .len()
}

/// Counts each distinct text only once.
#[derive(Default)]
pub struct Counter(HashMap<String, usize>);

impl Counter {
    pub fn count(&mut self, text: String) -> usize {
        *self.0.entry(text).or_insert_with_key(|text| count(text))
    }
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
