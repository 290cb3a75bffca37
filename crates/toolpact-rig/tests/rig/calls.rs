use std::{io, time::Duration};

use rig_core::{
    message::{ImageMediaType, ToolResultContent},
    tool::{DynamicTool, ToolErrorKind},
};
use serde_json::json;
use toolpact::{Failure, Output, Provider, Registry, RegistryError, Tool};
use toolpact_rig::Tools;

use crate::{call, shop};

const SCHEMA: &str =
    r#"{"type":"object","properties":{"z":{"type":"string"},"json":{"type":"string"}}}"#;

fn probe() -> Tool<()> {
    Tool::new("probe", "Probes.", SCHEMA).unwrap()
}

fn only(tool: Tool<()>, provider: Provider) -> DynamicTool {
    let conversation = Registry::new().with(tool).unwrap().conversation(());
    Tools::new(conversation).build(provider).unwrap().remove(0)
}

fn returning(output: Output) -> Tool<()> {
    probe().handler(move |_, _| std::future::ready(Ok(output.clone())))
}

#[test]
fn every_providers_declaration_gives_its_schema_in_written_order() {
    for &provider in Provider::ALL {
        let definition = only(returning("".into()), provider).definition();
        assert_eq!(definition.description, "Probes.");
        assert_eq!(definition.parameters.to_string(), SCHEMA, "{provider}");
    }
}

#[test]
fn an_unlisted_provider_is_an_error() {
    let error = Tools::new(shop(1)).build(Provider::Gemini).unwrap_err();
    assert!(matches!(error, RegistryError::UnlistedProvider { .. }));
}

#[tokio::test]
async fn handlers_get_the_conversations_context() {
    for (customer, own, other) in [
        (1, "ORD-000101", "ORD-000201"),
        (2, "ORD-000201", "ORD-000101"),
    ] {
        let tools = Tools::new(shop(customer)).build(Provider::OpenAi).unwrap();
        let found = call(&tools, "search_orders", json!({})).await.unwrap();
        assert!(found.contains(own) && !found.contains(other), "{found}");
    }
}

#[tokio::test]
async fn bad_arguments_are_explained_to_the_model() {
    let tools = Tools::new(shop(1)).build(Provider::OpenAi).unwrap();
    let error = call(&tools, "search_orders", json!({"limit": 99}))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ToolErrorKind::InvalidArgs);
    assert_eq!(
        error.model_feedback().unwrap(),
        "Invalid arguments. The tool did not run.\n- /limit: expected at most 50, got 99"
    );
}

#[tokio::test]
async fn limits_belong_to_the_conversation_and_outlast_its_tools() {
    let conversation = shop(1);
    let refund = async || {
        let tools = Tools::new(conversation.clone())
            .build(Provider::OpenAi)
            .unwrap();
        let arguments = json!({"order_id": "ORD-000101", "amount_cents": 1, "reason": "late"});
        call(&tools, "refund_order", arguments).await
    };
    refund().await.unwrap();
    refund().await.unwrap();
    let error = refund().await.unwrap_err();
    assert!(error.is_refusal());
    assert!(matches!(
        error.downcast_ref(),
        Some(Failure::InvocationLimit(2))
    ));
}

#[tokio::test]
async fn only_the_source_of_an_error_holds_internal_text() {
    let failing = probe().handler(|_, _| async { Err(io::Error::other("hunter2").into()) });
    let panicking = probe().handler(|_, _| async { panic!("hunter2") });
    for tool in [failing, panicking] {
        let error = only(tool, Provider::OpenAi)
            .execute(json!({}))
            .await
            .unwrap_err();
        assert_eq!(
            error.model_feedback(),
            Some("The tool failed with an internal error.")
        );
        assert!(!serde_json::to_string(&error).unwrap().contains("hunter2"));
        assert!(
            error
                .downcast_ref::<Failure>()
                .unwrap()
                .to_string()
                .contains("hunter2")
        );
    }
}

#[tokio::test]
async fn a_timeout_is_not_offered_for_retry() {
    let slow = probe().handler(|_, _| std::future::pending());
    let tool = only(slow.timeout(Duration::from_millis(5)), Provider::OpenAi);
    let error = tool.execute(json!({})).await.unwrap_err();
    assert_eq!(
        (error.kind(), error.retryable()),
        (ToolErrorKind::Timeout, Some(false))
    );
}

#[tokio::test]
async fn each_call_has_an_id_of_its_own() {
    let id = async || {
        let echo = probe().handler(|cx, _| std::future::ready(Ok(cx.call_id().into())));
        only(echo, Provider::OpenAi)
            .execute(json!({}))
            .await
            .unwrap()
            .render()
    };
    assert_ne!(id().await, id().await);
}

#[tokio::test]
async fn results_keep_their_digits_and_images_and_name_what_is_left_out() {
    let output = Output::json(&u128::MAX)
        .unwrap()
        .and(Output::media("IMAGE/png; x=y", b"abc"))
        .and(Output::media("application/pdf", b"abc"));
    let tool = only(returning(output), Provider::Anthropic);
    assert_eq!(
        tool.execute(json!({})).await.unwrap().into_content(),
        [
            ToolResultContent::text(u128::MAX.to_string()),
            ToolResultContent::image_base64("YWJj", Some(ImageMediaType::PNG), None),
            ToolResultContent::text(
                "[application/pdf, 3 bytes] was left out: it cannot be sent in this result."
            ),
        ]
    );

    let empty = only(returning(Output::default()), Provider::Anthropic);
    assert_eq!(empty.execute(json!({})).await.unwrap().as_text(), Some(""));
}
