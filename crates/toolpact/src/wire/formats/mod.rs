//! One module for each provider: its response, its results and its stream.

mod adaline;
mod anthropic;
mod bedrock;
mod gemini;
mod gemini_arguments;
mod mcp;
mod ollama;
mod openai;
mod responses;

use toolpact_manifest::{ByProvider, Provider};

use super::format::Format;

pub(super) fn format_of(provider: Provider) -> &'static Format {
    static FORMATS: ByProvider<&Format> = ByProvider {
        openai: &openai::FORMAT,
        openai_responses: &responses::FORMAT,
        anthropic: &anthropic::FORMAT,
        gemini: &gemini::FORMAT,
        bedrock: &bedrock::FORMAT,
        ollama: &ollama::FORMAT,
        mcp: &mcp::FORMAT,
        adaline: &adaline::FORMAT,
    };
    FORMATS.get(provider)
}
