//! The README's example.
#![cfg(test)]

use toolpact::{Invocation, Output, Provider, Registry, ToolCall, ToolError};

mod tools {
    toolpact::include_tools!();
}

struct Weather;

impl tools::Handler for Weather {
    type Context = (); // your own data, such as the signed-in user

    async fn get_forecast(
        &self,
        _cx: Invocation<'_, ()>,
        args: tools::GetForecastArgs,
    ) -> Result<Output, ToolError> {
        Ok(format!("{}: sunny for {} days", args.city, args.days).into())
    }
}

#[tokio::test]
async fn a_call_reaches_the_handler() -> Result<(), Box<dyn std::error::Error>> {
    let mut messages = Vec::new();
    let registry = Registry::new().with(tools::Tools(Weather))?;
    let conversation = registry.conversation(());
    let declarations = conversation.prepare_request(Provider::Anthropic, &mut messages)?; // the request's `tools`

    let call = ToolCall::new("call-1", "get_forecast", r#"{"city": "Oslo"}"#);
    let outcome = conversation.call(call).await; // checked, then run

    assert!(
        declarations
            .as_str()
            .starts_with(r#"[{"name":"get_forecast""#)
    );
    assert_eq!(
        outcome.result().unwrap().output().to_string(),
        "Oslo: sunny for 3 days"
    );
    Ok(())
}

#[test]
fn the_readme_shows_this_contract_and_its_refusal() {
    let readme = include_str!("../../../README.md");
    let refusal = tools::Call::parse("get_forecast", r#"{"cty": "Oslo", "days": 14}"#).unwrap_err();
    assert!(readme.contains(include_str!("../tools.yaml")));
    assert!(readme.contains(&refusal.to_string()), "{refusal}");
}
