//! The tokens that a turn took, in the same terms for every provider.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The tokens of one request and its response, as the provider counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TokenUsage {
    /// All of the request, cached or not.
    pub input_tokens: u64,
    /// The part of that which was read from the prompt cache.
    pub cached_input_tokens: u64,
    /// All of the response, reasoning included.
    pub output_tokens: u64,
}

/// Where responses and chunks keep their counts. Ollama has them at the top.
const PLACES: [&str; 7] = [
    "/usage",
    "/message/usage",
    "/response/usage",
    "/metadata/usage",
    "/x_groq/usage",
    "/usageMetadata",
    "",
];

/// Each count under every provider's name for it.
const NAMES: [&[&str]; 6] = [
    &[
        "/prompt_tokens",
        "/input_tokens",
        "/promptTokenCount",
        "/inputTokens",
        "/promptTokens",
        "/prompt_eval_count",
    ],
    &[
        "/prompt_tokens_details/cached_tokens",
        "/input_tokens_details/cached_tokens",
        "/cachedContentTokenCount",
    ],
    // Anthropic and Bedrock leave what they read from the cache, and write to it, out of the first count.
    &["/cache_read_input_tokens", "/cacheReadInputTokens"],
    &["/cache_creation_input_tokens", "/cacheWriteInputTokens"],
    &[
        "/completion_tokens",
        "/output_tokens",
        "/candidatesTokenCount",
        "/outputTokens",
        "/completionTokens",
        "/eval_count",
    ],
    &["/thoughtsTokenCount"],
];

/// The latest value of each count in `NAMES`. A stream gives them in several chunks.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts([Option<u64>; 6]);

impl Counts {
    pub(super) fn add(&mut self, response_or_chunk: &Value) {
        let places = PLACES
            .iter()
            .filter(|place| !place.is_empty() || response_or_chunk["done"] == true);
        let found = places.filter_map(|place| response_or_chunk.pointer(place));
        for counts in found.filter(|counts| counts.is_object()) {
            for (kept, names) in self.0.iter_mut().zip(NAMES) {
                let count = names.iter().find_map(|name| counts.pointer(name)?.as_u64());
                *kept = count.filter(|count| *count > 0).or(*kept);
            }
        }
    }

    pub(super) fn usage(self) -> Option<TokenUsage> {
        let [input, cached, cache_reads, cache_writes, output, thoughts] =
            self.0.map(Option::unwrap_or_default);
        self.0.iter().any(Option::is_some).then(|| TokenUsage {
            input_tokens: input
                .saturating_add(cache_reads)
                .saturating_add(cache_writes),
            cached_input_tokens: cached.max(cache_reads),
            output_tokens: output.saturating_add(thoughts),
        })
    }
}
