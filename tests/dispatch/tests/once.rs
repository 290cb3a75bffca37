//! A call runs at most once, and the model is told truthfully whether it has.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use serde_json::{Value, json};
use toolpact::{Failure, Middleware, Outcome, Provider, Request, Turn};

use crate::support::*;

#[tokio::test]
async fn a_retry_shares_the_approval_after_the_rule_has_changed() {
    let is_careful = Arc::new(AtomicBool::new(true));
    let runs = Arc::new(AtomicUsize::new(0));
    let rule = is_careful.clone();
    let count = runs.clone();
    let pay = tool("pay")
        .needs_approval(move |_, _| rule.load(SeqCst))
        .handler(move |_, _| {
            count.fetch_add(1, SeqCst);
            async { Ok("paid".into()) }
        });
    let conversation = alone(pay);
    let first = park(&conversation, "a", "pay", SMALL).await;
    is_careful.store(false, SeqCst);

    assert_eq!(park(&conversation, "a", "pay", SMALL).await, first);
    assert_eq!(
        park(&conversation, "a", "pay", r#"{ "cents": 100 }"#).await,
        first
    );
    assert_eq!(
        said(&conversation.call(call("b", "pay", SMALL)).await),
        "paid"
    );
    let granted = conversation.grant("a").unwrap();
    let late = conversation.call(call("a", "pay", SMALL)).await;
    assert!(said(&late).ends_with("This copy did not run."));
    assert_eq!(said(&granted.run().await), "paid");
    assert_eq!(runs.load(SeqCst), 2);
}

#[tokio::test]
async fn a_retry_shares_the_approval_under_a_new_contract_and_in_a_response() {
    let before = shop().0.conversation(());
    let large = r#"{"cents":9000,"method":"card"}"#;
    park(&before, "c0", "refund", large).await;
    let (registry, mock) = revised_shop();
    let (conversation, _) = restored(&registry, &stored(&before));

    assert_eq!(park(&conversation, "c0", "refund", large).await.id(), "c0");
    let reply = conversation
        .respond_to_turn(turn(&[("refund", large)]))
        .await;
    assert_eq!(paused(reply.unwrap()), ["c0"]);
    assert_eq!(park(&conversation, "c0", "refund", large).await.id(), "c0");

    let (conversation, _) = restored(&registry, &stored(&conversation));
    assert_eq!(
        said(&conversation.approve("c0").await.unwrap()),
        "paid 9000 by card"
    );
    assert_eq!(
        texts(&ready(conversation.resume().await.unwrap())),
        ["paid 9000 by card"]
    );
    assert_eq!(mock.calls().len(), 1);
}

struct PanicsAfterwards;

impl Middleware<()> for PanicsAfterwards {
    async fn handle(&self, request: Request<'_, ()>) -> Outcome {
        let _ = request.run().await;
        panic!("the redaction failed");
    }
}

#[tokio::test]
async fn a_panic_after_the_tool_has_run_does_not_hide_that() {
    let slow = hanging("slow").timeout(std::time::Duration::from_millis(1));
    let registry = shop().0.with(slow).unwrap().middleware(PanicsAfterwards);
    let conversation = registry.conversation(());
    let calls = [
        ("refund", SMALL),
        ("slow", "{}"),
        ("refund", "{}"),
        ("cancel", ORDER),
    ];
    let exchange = ready(conversation.respond_to_turn(turn(&calls)).await.unwrap());
    const RAN: &str = WITHHELD;
    assert_eq!(texts(&exchange), [RAN, INTERRUPTED, INTERNAL, INTERNAL]);
    let paid = &exchange.results()[0];
    assert!(!paid.is_error() && matches!(paid.failure(), Some(Failure::Panic(_))));

    // An MCP client would drop a success that does not meet the output schema.
    let request = json!({"name": "lookup", "arguments": {"order": 7}}).to_string();
    let exchange = ready(conversation.respond(Provider::Mcp, &request).await.unwrap());
    let result = &exchange.messages()[0];
    assert_eq!(
        (&result["content"][0]["text"], &result["isError"]),
        (&json!(RAN), &json!(true))
    );
}

#[tokio::test]
async fn a_call_that_was_dropped_before_it_started_is_said_not_to_have_run() {
    let conversation = alone(hanging("pay").max_invocation_exceptions(1));
    drop(started(
        conversation.respond_to_turn(turn(&[("pay", "{}"), ("pay", "{}")])),
    ));
    let (conversation, _) = restored(conversation.registry(), &stored(&conversation));
    assert_eq!(
        texts(&ready(conversation.resume().await.unwrap())),
        [INTERRUPTED, "The call was cancelled. The tool did not run."]
    );
}

#[tokio::test]
async fn responses_gets_json_for_every_result_of_a_tool_with_an_output_schema() {
    let calls = [
        ("lookup", "{}"),
        ("lookup", ORDER),
        ("ask", QUESTION),
        ("refund", "{}"),
    ];
    let items = calls.iter().enumerate().map(|(index, (tool, arguments))| {
        json!({"type": "function_call", "call_id": format!("c{index}"), "name": tool, "arguments": arguments})
    });
    let response = json!({"output": Vec::from_iter(items)});
    let conversation = shop().0.max_result_bytes(8).conversation(());
    let turn = Turn::from_value(Provider::OpenAiResponses, &response).unwrap();
    paused(conversation.respond_to_turn(turn).await.unwrap());
    let (conversation, _) = restored(conversation.registry(), &stored(&conversation));

    let exchange = conversation.abandon("").unwrap();
    let outputs = exchange.messages()[4..]
        .iter()
        .map(|item| item["output"].as_str().unwrap());
    let parsed = Vec::from_iter(outputs.map(|text| serde_json::from_str::<Value>(text).ok()));
    let cut = "{\"total\"\n[The result was cut: 5 of 13 bytes are left out.]";
    assert!(
        parsed[0].as_ref().unwrap()["error"]
            .as_str()
            .unwrap()
            .starts_with("Invalid")
    );
    assert_eq!(
        parsed[1..],
        [
            Some(json!({"output": cut})),
            Some(json!({"error": INTERRUPTED})),
            None
        ]
    );
}
