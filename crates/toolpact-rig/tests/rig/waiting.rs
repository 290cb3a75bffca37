use std::{
    future::{pending, ready},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use order_support::Customer;
use serde_json::{Value, json};
use toolpact::{Conversation, Middleware, Outcome, Output, Provider, Request};
use toolpact_rig::{Decision, Tools};

use crate::{call, shop};

fn order() -> Value {
    json!({"order_id": "ORD-000103"})
}

fn question() -> Value {
    json!({"question": "Which?", "choices": ["a", "b"]})
}

fn cancellations(conversation: &Conversation<Customer>) -> u64 {
    assert_eq!(conversation.pending(), []);
    conversation.usage("cancel_order").unwrap().invocations()
}

#[tokio::test]
async fn with_nobody_to_ask_a_call_is_denied() {
    let conversation = shop(1);
    let tools = Tools::new(conversation.clone())
        .build(Provider::OpenAi)
        .unwrap();
    let error = call(&tools, "cancel_order", order()).await.unwrap_err();
    assert!(error.is_refusal() && error.message().contains("nobody to ask"));
    assert_eq!(cancellations(&conversation), 0);
}

#[tokio::test]
async fn the_application_decides_on_each_valid_call() {
    let conversation = shop(1);
    let decisions = Mutex::new(vec![Decision::Approve, Decision::Deny("Not today.".into())]);
    let tools = Tools::new(conversation.clone()).on_approval(move |pending| {
        assert_eq!(pending.arguments(), order().to_string());
        ready(decisions.lock().unwrap().pop().unwrap())
    });
    let tools = tools.build(Provider::OpenAi).unwrap();

    call(&tools, "cancel_order", json!({"order_id": "103"}))
        .await
        .unwrap_err();
    let denied = call(&tools, "cancel_order", order()).await.unwrap_err();
    assert!(
        denied
            .model_feedback()
            .unwrap()
            .ends_with("Reason: Not today.")
    );
    assert_eq!(cancellations(&conversation), 0);

    let done = call(&tools, "cancel_order", order()).await.unwrap();
    assert!(done.contains(r#""status":"cancelled""#));
    assert_eq!(cancellations(&conversation), 1);
}

#[tokio::test]
async fn a_call_that_the_application_denied_meanwhile_does_not_run() {
    let conversation = shop(1);
    let other_screen = conversation.clone();
    let tools = Tools::new(conversation.clone()).on_approval(move |pending| {
        let _ = other_screen.deny(pending.id(), "No.").unwrap();
        ready(Decision::Approve)
    });
    let tools = tools.build(Provider::OpenAi).unwrap();
    call(&tools, "cancel_order", order()).await.unwrap_err();
    assert_eq!(cancellations(&conversation), 0);
}

#[tokio::test]
async fn a_dropped_run_leaves_nothing_waiting() {
    let conversation = shop(1);
    let tools = Tools::new(conversation.clone())
        .on_approval(|_| pending())
        .on_external(|_| pending());
    let tools = tools.build(Provider::OpenAi).unwrap();
    for (name, arguments) in [("cancel_order", order()), ("ask_customer", question())] {
        tokio::select! {
            biased;
            _ = call(&tools, name, arguments) => panic!("nobody has replied"),
            () = tokio::task::yield_now() => {}
        }
        assert_eq!(cancellations(&conversation), 0);
    }
    assert_eq!(conversation.usage("ask_customer").unwrap().exceptions(), 1);
}

struct NextOrder(AtomicU32);

impl Middleware<Customer> for NextOrder {
    async fn handle(&self, mut request: Request<'_, Customer>) -> Outcome {
        let number = self.0.fetch_add(1, Ordering::Relaxed);
        request.set_arguments(format!(r#"{{"order_id":"ORD-{number:06}"}}"#));
        request.run().await
    }
}

#[tokio::test]
async fn arguments_that_keep_changing_are_asked_about_three_times_and_denied() {
    let registry = order_support::registry()
        .unwrap()
        .middleware(NextOrder(101.into()));
    let conversation = Arc::new(registry.conversation(Customer { id: 1 }));
    let asked = Arc::new(AtomicU32::new(0));
    let count = asked.clone();
    let tools = Tools::new(conversation.clone()).on_approval(move |_| {
        count.fetch_add(1, Ordering::Relaxed);
        ready(Decision::Approve)
    });
    let tools = tools.build(Provider::OpenAi).unwrap();
    assert!(
        call(&tools, "cancel_order", order())
            .await
            .unwrap_err()
            .is_refusal()
    );
    assert_eq!(asked.load(Ordering::Relaxed), 3);
    assert_eq!(cancellations(&conversation), 0);
}

#[test]
fn declaration_only_tools_are_left_out_unless_they_can_be_answered() {
    let names = |tools: Tools<Customer>| -> Vec<String> {
        let tools = tools.build(Provider::OpenAi).unwrap();
        tools.iter().map(|tool| tool.name().to_string()).collect()
    };
    let mut all = names(Tools::new(shop(1)).on_external(|_| pending()));
    assert_eq!(all.pop().unwrap(), "ask_customer");
    assert_eq!(names(Tools::new(shop(1))), all);
}

#[tokio::test]
async fn an_answer_must_meet_the_contract() {
    let ask = async |answer: Value| {
        let conversation = shop(1);
        let tools = Tools::new(conversation.clone())
            .on_external(move |_| ready(Ok(Output::from(answer.clone()))));
        let tools = tools.build(Provider::OpenAi).unwrap();
        let result = call(&tools, "ask_customer", question()).await;
        assert_eq!(conversation.pending(), []);
        result
    };
    assert_eq!(
        ask(json!({"choice": "a"})).await.unwrap(),
        r#"{"choice":"a"}"#
    );
    let error = ask(json!({"pick": "a"})).await.unwrap_err();
    assert_eq!(error.message(), "The tool failed with an internal error.");
}
