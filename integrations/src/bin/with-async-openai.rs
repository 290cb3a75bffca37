//! The loop on async-openai. Its types mirror the wire, so serde is the whole adapter.

use std::process::ExitCode;

use async_openai::{Client, config::OpenAIConfig, types::chat::CreateChatCompletionRequest};
use integrations::{Error, INSTRUCTIONS, MAX_TURNS, Options, terminal};
use order_support::Customer;
use serde_json::json;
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
    let mut messages = vec![
        json!({"role": "system", "content": INSTRUCTIONS}),
        json!({"role": "user", "content": options.prompt}),
    ];

    for _ in 0..MAX_TURNS {
        let declarations = conversation.prepare_request(Provider::OpenAi, &mut messages)?;
        let request = CreateChatCompletionRequest {
            model: options.model.clone(),
            messages: serde_json::from_value(json!(messages))?,
            tools: Some(serde_json::from_str(declarations.as_str())?),
            ..Default::default()
        };
        let response = client.chat().create(request).await?;
        let response = serde_json::to_string(&response)?;
        let mut reply = conversation.respond(Provider::OpenAi, &response).await?;
        let exchange = loop {
            match reply {
                Reply::Ready(exchange) => break exchange,
                Reply::Stopped(exchange) => return Err(terminal::unfinished(exchange.turn())),
                Reply::Paused(_) => terminal::settle_all(&conversation).await?,
            }
            reply = conversation.resume().await?;
        };
        if exchange.results().is_empty() {
            return Ok(exchange.turn().text().to_owned());
        }
        exchange.results().iter().for_each(terminal::log);
        messages.extend_from_slice(exchange.messages());
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}
