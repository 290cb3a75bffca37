//! Approval, as both eras have it.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::json;
use toolpact::{Middleware, Outcome, Request};

use crate::support::*;

#[tokio::test]
async fn the_user_sees_what_the_handler_gets_and_is_asked_each_time() {
    for era in ERAS {
        let (registry, runs) = guarded();
        let client = connect(server_of(registry), era).await;
        for _ in 0..2 {
            assert_eq!(
                call(&client, "pay", json!({"to": "a\u{202e}b"}))
                    .await
                    .unwrap(),
                "Paid."
            );
        }
        let question = "Allow pay to run with these arguments?\n{\"to\":\"a\\u202eb\",\"cents\":5}";
        assert_eq!(client.service().seen.lines(), [question; 2]);
        assert_eq!(runs.lines().len(), 2);
    }
}

#[tokio::test]
async fn only_a_plain_yes_runs_the_tool() {
    let replies = [
        (
            json!({"action": "decline", "content": {"approve": true}}),
            "declined",
        ),
        (
            json!({"action": "accept", "content": {"approve": false}}),
            "declined",
        ),
        (
            json!({"action": "cancel", "content": {"approve": true}}),
            "no answer",
        ),
        (
            json!({"action": "accept", "content": {"approve": "true"}}),
            "no answer",
        ),
        (json!({"action": "accept"}), "no answer"),
    ];
    let (registry, runs) = guarded();
    for era in ERAS {
        for (reply, reason) in replies.clone() {
            let client = connect_as(server_of(registry.clone()), era, User::replying(reply)).await;
            let error = call(&client, "pay", json!({})).await.unwrap_err();
            assert!(error.contains(reason), "{error}");
        }
    }
    assert!(runs.lines().is_empty());
}

#[tokio::test]
async fn nothing_runs_for_a_client_that_cannot_ask() {
    let (registry, runs) = guarded();
    for era in ERAS {
        for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
            let user = User {
                capabilities,
                ..User::replying(yes())
            };
            let client = connect_as(server_of(registry.clone()), era, user).await;
            let error = call(&client, "pay", json!({})).await.unwrap_err();
            assert!(error.contains("cannot ask"), "{error}");
        }
    }
    assert!(runs.lines().is_empty());
}

#[tokio::test]
async fn nothing_runs_with_arguments_that_the_user_did_not_see() {
    struct Drifting(AtomicU32);
    impl Middleware<()> for Drifting {
        async fn handle(&self, mut request: Request<'_, ()>) -> Outcome {
            request.set_arguments(
                json!({"cents": self.0.fetch_add(1, Ordering::Relaxed)}).to_string(),
            );
            request.run().await
        }
    }
    for era in ERAS {
        let (registry, runs) = guarded();
        let client = connect(server_of(registry.middleware(Drifting(0.into()))), era).await;
        assert!(
            call(&client, "pay", json!({}))
                .await
                .unwrap_err()
                .contains("changed")
        );
        assert!(runs.lines().is_empty());
    }
}

#[tokio::test]
async fn cancelling_withdraws_the_question() {
    let ((registry, runs), user) = (guarded(), User::replying(None));
    let client = connect_as(server_of(registry), Era::Session, user.clone()).await;
    cancel_after(&client, "pay", &user.seen, "Allow").await;
    user.seen.wait_for("withdrawn").await;
    assert!(runs.lines().is_empty());
}

#[tokio::test(start_paused = true)]
async fn open_questions_are_bounded_in_number_and_time() {
    let (registry, runs) = guarded();
    let client = connect_as(server_of(registry), Era::Session, User::replying(None)).await;
    let mut calls = tokio::task::JoinSet::new();
    for _ in 0..1025 {
        let peer = client.peer().clone();
        calls.spawn(async move { text(peer.call_tool(params("pay", json!({}))).await.unwrap()) });
    }
    let errors: Vec<_> = calls
        .join_all()
        .await
        .into_iter()
        .map(Result::unwrap_err)
        .collect();
    let count = |reason| errors.iter().filter(|error| error.contains(reason)).count();
    assert_eq!((count("Too many"), count("no answer")), (1, 1024));
    assert!(runs.lines().is_empty());
}
