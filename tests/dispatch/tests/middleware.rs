use std::sync::{Arc, Mutex};

use serde_json::json;
use toolpact::{ConversationError, Failure, Middleware, Outcome, Request, ToolError, ToolResult};

use crate::support::*;

/// Logs each request, and wraps a success in its name.
struct Named(&'static str, Arc<Mutex<Vec<String>>>);

impl Middleware<()> for Named {
    async fn handle(&self, request: Request<'_, ()>) -> Outcome {
        let line = format!(
            "{} {} {}",
            self.0,
            request.call().tool(),
            request.is_approved()
        );
        self.1.lock().unwrap().push(line);
        match request.run().await {
            Outcome::Done(result) => {
                let wrapped = format!("{}({})", self.0, result.output());
                result.with_output(wrapped).into()
            }
            other => other,
        }
    }
}

/// Replaces the arguments with the first text, and after an approval with the second.
struct Edit(&'static str, &'static str);

impl Middleware<()> for Edit {
    async fn handle(&self, mut request: Request<'_, ()>) -> Outcome {
        request.set_arguments(if request.is_approved() {
            self.1
        } else {
            self.0
        });
        request.run().await
    }
}

/// Does what the call's id says.
struct Obedient;

impl Middleware<()> for Obedient {
    async fn handle(&self, request: Request<'_, ()>) -> Outcome {
        match request.call().id() {
            "refuse" => request.refuse("Not today."),
            "reply" => request.answer("From the cache."),
            "panic" => panic!("secret"),
            _ => {
                let _ = request.run().await;
                ToolResult::done(&call("other", "rules", ""), "Replaced.").into()
            }
        }
    }
}

#[tokio::test]
async fn layers_nest_and_see_every_call_and_approval_but_no_other_decision() {
    let log = Arc::default();
    let registry = shop()
        .0
        .middleware(Named("outer", Arc::clone(&log)))
        .middleware(Named("inner", Arc::clone(&log)));
    let conversation = registry.conversation(());
    park(&conversation, "a", "cancel", ORDER).await;
    assert_eq!(
        said(&conversation.approve("a").await.unwrap()),
        "outer(inner(cancelled 7))"
    );
    let _ = conversation.call(call("b", "unknown", "{")).await;
    assert_eq!(
        *log.lock().unwrap(),
        [
            "outer cancel false",
            "inner cancel false",
            "outer cancel true",
            "inner cancel true",
            "outer unknown false",
            "inner unknown false"
        ]
    );

    conversation
        .call_all([
            call("c", "cancel", ORDER),
            call("d", "ask", QUESTION),
            call("e", "ask", QUESTION),
        ])
        .await;
    log.lock().unwrap().clear();
    let _ = conversation.deny("c", "No.").unwrap();
    let _ = conversation.answer("d", json!({"choice": "keep"})).unwrap();
    let _ = conversation
        .fail("e", ToolError::for_model("Gone."))
        .unwrap();
    assert!(log.lock().unwrap().is_empty());
}

#[tokio::test]
async fn middleware_refuses_answers_or_panics_without_the_handler() {
    let (registry, mock) = shop();
    let conversation = registry.middleware(Obedient).conversation(());
    let outcomes = conversation
        .call_all(["refuse", "reply", "panic"].map(|id| call(id, "refund", SMALL)))
        .await;
    assert_eq!(
        outcomes.iter().map(said).collect::<Vec<_>>(),
        ["Not today.", "From the cache.", INTERNAL]
    );
    assert!(matches!(
        outcomes[..],
        [Outcome::Failed(_), Outcome::Done(_), Outcome::Failed(_)]
    ));
    assert!(matches!(
        outcomes[0].result().unwrap().failure(),
        Some(toolpact::Failure::Refused(_))
    ));
    assert_eq!(mock.calls(), []);
}

#[tokio::test]
async fn a_call_that_middleware_answered_can_no_longer_be_approved() {
    let conversation = shop().0.middleware(Obedient).conversation(());
    let outcome = conversation.call(call("a", "cancel", ORDER)).await;
    let result = outcome.result().unwrap();
    assert_eq!((result.id(), result.tool()), ("a", "cancel"));
    assert!(matches!(
        conversation.approve("a").await,
        Err(ConversationError::AlreadySettled(_))
    ));
}

#[tokio::test]
async fn changed_arguments_are_validated() {
    let (registry, mock) = shop();
    let breaking = registry
        .clone()
        .middleware(Edit(r#"{"cents":-1}"#, ""))
        .conversation(());
    assert!(matches!(
        failure(&breaking.call(call("a", "refund", SMALL)).await),
        Failure::Arguments(_)
    ));
    assert_eq!(mock.calls(), []);
    let fixing = registry.middleware(Edit(SMALL, "")).conversation(());
    assert_eq!(
        said(&fixing.call(call("a", "refund", "{cents")).await),
        "paid 100 by card"
    );
}

#[tokio::test]
async fn the_approver_sees_the_changed_arguments_also_after_a_restart() {
    let registry = shop().0.middleware(Edit(LARGE, LARGE));
    let conversation = registry.conversation(());
    let pending = park(&conversation, "a", "refund", "{cents").await;
    assert_eq!(pending.arguments(), r#"{"cents":9000,"method":"card"}"#);
    let (conversation, _) = restored(&registry, &stored(&conversation));
    assert_eq!(
        said(&conversation.approve("a").await.unwrap()),
        "paid 9000 by card"
    );
}

#[tokio::test]
async fn a_change_after_approval_is_approved_again() {
    let (registry, mock) = shop();
    let conversation = registry
        .middleware(Edit(LARGE, r#"{"cents":9001}"#))
        .conversation(());
    park(&conversation, "a", "refund", LARGE).await;
    assert!(
        matches!(conversation.approve("a").await, Ok(Outcome::NeedsApproval(again)) if again.id() == "a#2")
    );
    assert_eq!(mock.calls(), []);
    assert_eq!(
        said(&conversation.approve("a#2").await.unwrap()),
        "paid 9001 by card"
    );
}
