//! In the stateless revision a reply comes with a repeated call, all of which the client writes.

use std::time::Duration;

use rmcp::model::{CallToolRequestParams, CallToolResponse};
use serde_json::json;
use toolpact_rmcp::Server;

use crate::support::*;

async fn setup() -> (Client, Log) {
    let (registry, runs) = guarded();
    (connect(server_of(registry), Era::Stateless).await, runs)
}

fn pay(to: &str) -> CallToolRequestParams {
    params("pay", json!({"to": to, "cents": 7}))
}

async fn token(client: &Client, call: CallToolRequestParams) -> String {
    match client.call_tool_once(call).await.unwrap() {
        CallToolResponse::InputRequired(question) => question.request_state.unwrap(),
        other => panic!("{other:?}"),
    }
}

fn with_yes(call: CallToolRequestParams) -> CallToolRequestParams {
    call.with_input_responses([("approval".to_owned(), yes())].into())
}

/// Whether the call ran.
async fn approve(client: &Client, call: CallToolRequestParams, token: &str) -> bool {
    match client
        .call_tool_once(with_yes(call).with_request_state(token))
        .await
        .unwrap()
    {
        CallToolResponse::Complete(result) => text(result).is_ok(),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_reply_works_once_even_in_a_race() {
    let (client, runs) = setup().await;
    let token = token(&client, pay("a")).await;
    let reordered = params("pay", json!({"cents": 7, "to": "a"}));
    let reply = || approve(&client, reordered.clone(), &token);
    let (first, second) = tokio::join!(reply(), reply());
    assert!(first != second && !reply().await);
    assert_eq!(runs.lines(), [r#""a""#]);
}

#[tokio::test]
async fn a_reply_is_for_one_tool_and_its_arguments() {
    let (client, runs) = setup().await;
    for other in [pay("b"), params("give", json!({"to": "a", "cents": 7}))] {
        assert!(!approve(&client, other, &token(&client, pay("a")).await).await);
    }
    assert!(runs.lines().is_empty());
}

#[tokio::test]
async fn a_reply_to_no_question_runs_nothing() {
    let (client, runs) = setup().await;
    let of_another_server = token(&setup().await.0, pay("a")).await;
    token(&client, with_yes(pay("a"))).await;
    for token in ["", "made up", &of_another_server] {
        assert!(!approve(&client, pay("a"), token).await);
    }
    assert!(runs.lines().is_empty());
}

#[tokio::test]
async fn a_token_alone_is_no_approval_and_is_spent() {
    let (client, runs) = setup().await;
    let token = token(&client, pay("a")).await;
    let result = client
        .call_tool(pay("a").with_request_state(&token))
        .await
        .unwrap();
    assert!(text(result).unwrap_err().contains("no answer"));
    assert!(!approve(&client, pay("a"), &token).await);
    assert!(runs.lines().is_empty());
}

#[tokio::test]
async fn a_reply_from_another_conversation_runs_nothing() {
    let (registry, runs) = guarded();
    let server = Server::new(registry, |request| async move {
        Ok(request.meta["user"].to_string())
    });
    let client = connect(
        server.unwrap().conversation_key(String::clone),
        Era::Stateless,
    )
    .await;
    let from =
        |user| serde_json::from_value(json!({"name": "pay", "_meta": {"user": user}})).unwrap();
    assert!(!approve(&client, from("b"), &token(&client, from("a")).await).await);
    assert!(runs.lines().is_empty());
    assert!(approve(&client, from("a"), &token(&client, from("a")).await).await);
}

#[tokio::test]
async fn approvals_gathered_in_advance_do_not_pass_a_limit() {
    let client = connect(shop(), Era::Stateless).await;
    let refund = || {
        params(
            "refund_order",
            json!({"order_id": "ORD-000101", "amount_cents": 5001, "reason": "late"}),
        )
    };
    let token = token(&client, refund()).await;
    assert_eq!(refunds_left(&client).await, 2);
    assert!(!approve(&client, refund(), &token).await);
}

#[tokio::test(start_paused = true)]
async fn a_question_expires() {
    let (client, _) = setup().await;
    for (minutes, runs) in [(14, true), (16, false)] {
        let token = token(&client, pay("a")).await;
        tokio::time::advance(Duration::from_secs(minutes * 60)).await;
        assert_eq!(approve(&client, pay("a"), &token).await, runs);
    }
}

#[tokio::test]
async fn the_oldest_questions_make_room_by_size() {
    let (client, _) = setup().await;
    let mut tokens = Vec::new();
    for _ in 0..1024 {
        tokens.push(token(&client, pay("a")).await);
    }
    token(&client, pay(&"long".repeat(10_000))).await;
    assert!(!approve(&client, pay("a"), &tokens[1]).await);
    assert!(approve(&client, pay("a"), &tokens[2]).await);
}
