//! Shows the tools as a model gets them, then plays a few calls that a model might make.

use std::error::Error;

use order_support::{Customer, registry};
use toolpact::{Outcome, Provider, ToolCall};

/// What each call shows, its tool and its arguments.
const CALLS: &[(&str, &str, &str)] = &[
    (
        "A valid call",
        "search_orders",
        r#"{"query":"shoes","status":null}"#,
    ),
    (
        "A slip is repaired",
        "start_return",
        r#"{"order_id":"ORD-000101","items":[{"sku":"SHOE-42","quantity":"1"}]}"#,
    ),
    (
        "A wrong call is refused",
        "refund_order",
        r#"{"order_id":"101","amount_cents":-5,"reasn":"late"}"#,
    ),
    (
        "A large refund needs approval",
        "refund_order",
        r#"{"order_id":"ORD-000101","amount_cents":12900,"reason":"returned"}"#,
    ),
];

pub async fn run() -> Result<(), Box<dyn Error>> {
    let registry = registry()?;
    println!("== The tools, as OpenAI gets them");
    for declaration in registry.declarations(Provider::OpenAi)?.iter() {
        println!("{declaration}\n");
    }

    let conversation = registry.conversation(Customer { id: 1 });
    for (number, (title, tool, arguments)) in CALLS.iter().enumerate() {
        println!("== {title}\nmodel calls: {tool} {arguments}");
        let mut outcome = conversation
            .call(ToolCall::new(format!("call-{number}"), *tool, *arguments))
            .await;
        if let Outcome::NeedsApproval(pending) = &outcome {
            let question = pending.message().unwrap_or_default();
            println!("a supervisor approves: {question} {}", pending.arguments());
            outcome = conversation.approve(pending.id()).await?;
        }
        let result = outcome.result().ok_or("the call still waits")?;
        for repair in result.repairs() {
            println!("repaired: {repair}");
        }
        println!("model reads: {}\n", result.output());
    }
    Ok(())
}
