//! A whole agent on any OpenAI-compatible server, with nothing but an HTTP client.

use std::{process::ExitCode, time::Duration};

use integrations::{Error, INSTRUCTIONS, MAX_TURNS, Options, account, terminal};
use order_support::Customer;
use serde_json::{Value, json};
use toolpact::{Provider, Reply};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    #[expect(
        deprecated,
        reason = "ureq's default, aws-lc-rs, is a far larger build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    terminal::finish(run(&Options::read()).await)
}

async fn run(options: &Options) -> Result<String, Error> {
    let registry = order_support::registry()?.with(account::Tools(account::Account))?;
    // A real shop would look these up for the customer who is signed in.
    let addresses = vec!["Home".into(), "Cabin".into()];
    let conversation = registry
        .bind(account::Variables { addresses })?
        .conversation(Customer { id: 1 });
    let mut messages = vec![
        json!({"role": "system", "content": INSTRUCTIONS}),
        json!({"role": "user", "content": options.prompt}),
    ];

    for _ in 0..MAX_TURNS {
        let tools = conversation.prepare_request(Provider::OpenAi, &mut messages)?;
        let request = json!({"model": options.model, "messages": messages, "tools": tools});
        let response = post(options, &request)?;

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

/// Blocks. In a server, use an async client.
fn post(options: &Options, body: &Value) -> Result<String, Error> {
    let url = format!("{}/chat/completions", options.url);
    let mut request = ureq::post(&url)
        .config()
        .timeout_global(Some(Duration::from_secs(600)))
        .max_redirects(0)
        .http_status_as_error(false)
        .build()
        .content_type("application/json");
    if let Some(key) = &options.key {
        request = request.header("authorization", format!("Bearer {key}"));
    }
    let sent = request.send(body.to_string());
    let mut response = sent.map_err(|error| format!("{url}: {error}"))?;
    let text = response.body_mut().read_to_string()?;
    if !response.status().is_success() {
        return Err(format!("{url}: HTTP {}: {text}", response.status()).into());
    }
    Ok(text)
}
