//! The agent's tools, called as a model would call them.

use order_support::{Customer, registry};
use toolpact::{Conversation, Outcome, ToolCall};

fn conversation() -> Conversation<Customer> {
    registry().unwrap().conversation(Customer { id: 1 })
}

fn call(tool: &str, arguments: &str) -> ToolCall {
    ToolCall::new("call-1", tool, arguments)
}

fn refund(cents: u32) -> ToolCall {
    call(
        "refund_order",
        &format!(r#"{{"order_id":"ORD-000101","amount_cents":{cents},"reason":"late"}}"#),
    )
}

fn text(outcome: Outcome) -> String {
    outcome.result().unwrap().output().to_string()
}

#[tokio::test]
async fn a_customer_reaches_only_their_own_orders() {
    let conversation = conversation();
    let found = text(
        conversation
            .call(call("search_orders", r#"{"query":"shoes"}"#))
            .await,
    );
    assert!(
        found.contains("ORD-000101") && !found.contains("ORD-000201"),
        "{found}"
    );

    let other = r#"{"order_id":"ORD-000201","destination":{"kind":"locker","locker_number":123}}"#;
    assert_eq!(
        text(conversation.call(call("change_delivery", other)).await),
        "This customer has no order ORD-000201."
    );
}

#[tokio::test]
async fn an_open_order_can_go_to_a_locker() {
    let arguments =
        r#"{"order_id":"ORD-000103","destination":{"kind":"locker","locker_number":123}}"#;
    let order = text(
        conversation()
            .call(call("change_delivery", arguments))
            .await,
    );
    assert!(order.ends_with(r#""delivery":"Locker 123"}"#), "{order}");
}

#[tokio::test]
async fn goods_can_be_returned_once() {
    let conversation = conversation();
    let shoes = call(
        "start_return",
        r#"{"order_id":"ORD-000101","items":[{"sku":"SHOE-42"}]}"#,
    );
    assert_eq!(
        text(conversation.call(shoes.clone()).await),
        "Return booked. The label's code is RET-0001."
    );
    assert_eq!(
        text(conversation.call(shoes).await),
        "The order does not hold 1 of SHOE-42."
    );
}

#[tokio::test]
async fn a_large_refund_waits_and_a_third_is_refused() {
    let conversation = conversation();
    assert!(matches!(
        conversation.call(refund(5000)).await,
        Outcome::Done(_)
    ));
    assert!(matches!(
        conversation.call(refund(5001)).await,
        Outcome::NeedsApproval(_)
    ));
    assert_eq!(
        text(conversation.approve("call-1").await.unwrap()),
        r#"{"refund_id":"REF-0002","refundable_cents":2899}"#
    );
    assert!(text(conversation.call(refund(1)).await).contains("limit of calls (2)"));
}

#[tokio::test]
async fn a_denied_cancellation_leaves_the_order_open() {
    let conversation = conversation();
    let outcome = conversation
        .call(call("cancel_order", r#"{"order_id":"ORD-000103"}"#))
        .await;
    let denied = conversation
        .deny(outcome.pending().unwrap().id(), "Wrong order.")
        .unwrap();
    assert!(text(denied).ends_with("Reason: Wrong order."));
    assert!(
        text(
            conversation
                .call(call("search_orders", r#"{"status":"open"}"#))
                .await
        )
        .contains("ORD-000103")
    );
}

#[tokio::test]
async fn the_application_answers_a_question_to_the_customer() {
    let conversation = conversation();
    let question = call(
        "ask_customer",
        r#"{"question":"Refund or swap?","choices":["Refund","Swap"]}"#,
    );
    assert!(matches!(
        conversation.call(question).await,
        Outcome::External(_)
    ));
    let pick = order_support::tools::AskCustomerResult {
        choice: "Swap".into(),
    };
    let answer = conversation.answer("call-1", toolpact::Output::json(&pick).unwrap());
    assert_eq!(text(answer.unwrap()), r#"{"choice":"Swap"}"#);
}

#[test]
fn the_demonstration_shows_a_repair_a_refusal_and_an_approval() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_order-support"))
        .output()
        .unwrap();
    assert!(output.status.success());
    let shown = String::from_utf8(output.stdout).unwrap();
    for part in [
        "repaired: /items/0/quantity",
        "Invalid arguments.",
        "a supervisor approves",
        "REF-0002",
    ] {
        assert!(shown.contains(part), "{part} is not in\n{shown}");
    }
}
