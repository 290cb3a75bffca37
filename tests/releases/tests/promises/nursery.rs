use std::sync::mpsc;

use releases::nursery::{NoWater, Nursery, tools};
use serde_json::Value;
use toolpact::{Conversation, InvalidValue, Provider, Registry, ToolCall, ToolChoice};
use toolpact_rmcp::Server;

fn registry() -> Registry<()> {
    let variables = tools::Variables {
        season: "autumn".into(),
        beds: vec!["east".into()],
    };
    Registry::new()
        .with(tools::Tools(Nursery))
        .unwrap()
        .bind(variables)
        .unwrap()
}

fn declared(conversation: &Conversation<()>) -> Vec<Value> {
    let tools = conversation
        .declarations(Provider::OpenAi)
        .unwrap()
        .to_value();
    tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["function"]["name"].clone())
        .collect()
}

async fn said(conversation: &Conversation<()>, tool: &str, arguments: &str) -> String {
    let outcome = conversation.call(ToolCall::new("1", tool, arguments)).await;
    outcome.result().unwrap().output().to_string()
}

#[tokio::test]
async fn a_stored_conversation_keeps_what_it_found_and_what_waits() {
    let (sender, reports) = mpsc::channel();
    let registry = registry().on_progress(move |_, progress| {
        sender
            .send((
                progress.done(),
                progress.total(),
                progress.message().to_owned(),
            ))
            .unwrap();
    });
    let state =
        serde_json::from_str(include_str!("../../stored/359d937/conversation.json")).unwrap();
    let (conversation, refused) = registry.restore((), state);
    assert!(refused.is_empty());
    assert_eq!(
        declared(&conversation),
        ["water", "find_tools", "plant_seedlings"]
    );
    let outcome = conversation.approve("2").await.unwrap();
    assert_eq!(
        outcome.result().unwrap().output().to_string(),
        "1 Fern in east"
    );
    assert_eq!(
        reports.try_recv(),
        Ok((1.0, Some(2.0), "digging".to_owned()))
    );
}

#[tokio::test]
async fn an_alias_is_held_to_the_bound_values() {
    let refusal = said(
        &registry().conversation(()),
        "sow",
        r#"{"plant":"rose","bed":"north"}"#,
    )
    .await;
    assert!(
        refusal.contains("/bed") && refusal.contains("east"),
        "{refusal}"
    );
}

#[tokio::test]
async fn an_applications_search_takes_the_place_of_the_built_in_one() {
    let registry = registry().search_with(|_query, tools| async move {
        Ok(tools.iter().map(|tool| tool.name().to_owned()).collect())
    });
    let conversation = registry.conversation(());
    assert_eq!(declared(&conversation), ["water", "find_tools"]);
    said(&conversation, "find_tools", r#"{"query":"zebra"}"#).await;
    assert_eq!(declared(&conversation).len(), 3);
}

#[tokio::test]
async fn an_own_error_is_explained_and_reported() {
    let (sender, failures) = mpsc::channel();
    let registry = registry()
        .explain_error(|_: &NoWater| Some("The water is off.".into()))
        .on_failure(move |call, _failure| sender.send(call.tool().to_owned()).unwrap());
    assert_eq!(
        said(&registry.conversation(()), "water", r#"{"label":"AB1"}"#).await,
        "The water is off."
    );
    assert_eq!(failures.try_recv().unwrap(), "water");
}

#[test]
fn a_newtype_is_valid_by_construction() {
    let label: tools::Label = "AB1".parse().unwrap();
    assert_eq!(label.into_inner(), "AB1");
    let refused: Result<_, InvalidValue> = tools::Label::try_from("1");
    assert!(refused.is_err());
}

#[test]
fn a_request_gets_what_its_provider_offers() {
    let conversation = registry().hosted_search().conversation(());
    let tools = conversation
        .declarations(Provider::Anthropic)
        .unwrap()
        .with_cache_mark();
    for key in [
        "eager_input_streaming",
        "defer_loading",
        "cache_control",
        "tool_search_tool",
        "It is autumn.",
    ] {
        assert!(tools.as_str().contains(key), "{key}");
    }
    let names = vec!["water".to_owned()];
    for choice in [
        ToolChoice::AutoAmong(names.clone()),
        ToolChoice::RequiredAmong(names),
        ToolChoice::Validated,
    ] {
        assert!(choice.to_value(Provider::Gemini).unwrap().is_some());
    }
}

#[test]
fn a_server_chooses_by_a_tools_own_keys() {
    let registry = registry();
    let owners: Vec<_> = registry
        .tools()
        .filter_map(|tool| tool.extension("x-owner"))
        .collect();
    assert_eq!(owners, ["greenhouse"]);
    Server::per_client(registry, |_| async { Ok(()) }, |all, _| all.only(["water"]))
        .notify_tools_changed();
}
