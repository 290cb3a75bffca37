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

use super::format::Format;
use crate::provider::Provider;

pub(super) fn format_of(provider: Provider) -> &'static Format {
    match provider {
        Provider::OpenAi => &openai::FORMAT,
        Provider::OpenAiResponses => &responses::FORMAT,
        Provider::Anthropic => &anthropic::FORMAT,
        Provider::Gemini => &gemini::FORMAT,
        Provider::Bedrock => &bedrock::FORMAT,
        Provider::Ollama => &ollama::FORMAT,
        Provider::Mcp => &mcp::FORMAT,
        Provider::Adaline => &adaline::FORMAT,
    }
}
