//! The loop on async-openai. Its types mirror the wire, so serde is the whole adapter.

use std::process::ExitCode;

use async_openai::{
    Client,
    config::OpenAIConfig,
    types::chat::{
        ChatCompletionRequestSystemMessage, ChatCompletionRequestUserMessage,
        CreateChatCompletionRequest,
    },
};
use integrations::{Error, INSTRUCTIONS, MAX_TURNS, Options, terminal};
use order_support::Customer;
use toolpact::{Provider, Reply};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    terminal::finish(run(Options::read()).await)
}

async fn run(options: Options) -> Result<String, Error> {
    let config = OpenAIConfig::new().with_api_base(options.url);
    let client = Client::with_config(config.with_api_key(options.key.unwrap_or_default()));

    let registry = order_support::registry()?;
    let conversation = registry.conversation(Customer { id: 1 });
    let declarations = registry.declarations(Provider::OpenAi)?;
    let mut request = CreateChatCompletionRequest {
        model: options.model,
        messages: vec![
            ChatCompletionRequestSystemMessage::from(INSTRUCTIONS).into(),
            ChatCompletionRequestUserMessage::from(options.prompt).into(),
        ],
        tools: Some(serde_json::from_str(declarations.as_str())?),
        ..Default::default()
    };

    for _ in 0..MAX_TURNS {
        let response = client.chat().create(request.clone()).await?;
        let response = serde_json::to_string(&response)?;
        let mut reply = conversation.respond(Provider::OpenAi, &response).await?;
        let exchange = loop {
            if let Reply::Ready(exchange) = reply {
                break exchange;
            }
            for pending in conversation.pending() {
                let _ = terminal::settle(&conversation, &pending).await?;
            }
            reply = conversation.resume().await?;
        };
        if exchange.results().is_empty() {
            return Ok(exchange.turn().text().to_owned());
        }
        exchange.results().iter().for_each(terminal::log);
        for message in exchange.messages().iter().cloned() {
            request.messages.push(serde_json::from_value(message)?);
        }
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}
