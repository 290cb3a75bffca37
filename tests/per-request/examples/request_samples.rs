//! Prints requests with search, variables and cache marks, for the official SDKs' types to judge:
//! `{provider: {"tools": [...], "messages": [...]}}`.

use std::error::Error;

use per_request_tests::{search_response, searchable, unbound, variables};
use serde_json::{Map, Value, json};
use toolpact::{Provider, Reply};

fn main() -> Result<(), Box<dyn Error>> {
    let bound = unbound().bind(variables(&["OPS", "DOC"]))?;
    let mut samples = Map::new();
    for provider in [
        Provider::Anthropic,
        Provider::OpenAiResponses,
        Provider::Bedrock,
    ] {
        let (mut tools, mut messages) = (Vec::new(), Vec::new());
        for registry in [
            searchable(),
            searchable().native_search(),
            searchable().hosted_search(),
            bound.clone(),
        ] {
            let declarations = registry
                .conversation(())
                .declarations(provider)?
                .with_cache_mark_for(toolpact::CacheLifetime::OneHour);
            tools.extend(serde_json::from_str::<Vec<Value>>(declarations.as_str())?);
        }
        if provider != Provider::Bedrock {
            let (conversation, response) = (
                searchable().conversation(()),
                search_response(provider, "book").to_string(),
            );
            if let Reply::Ready(exchange) =
                pollster::block_on(conversation.respond(provider, &response))?
            {
                messages.extend_from_slice(exchange.messages());
            }
        }
        samples.insert(
            provider.to_string(),
            json!({"tools": tools, "messages": messages}),
        );
    }
    println!("{:#}", Value::from(samples));
    Ok(())
}
