use std::sync::Arc;

use dispatch_tests::tools;
use toolpact::{ConversationError, Failure, Outcome, Registry};

use crate::support::*;

#[tokio::test]
async fn a_call_runs_after_its_approval_and_only_then() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    let outcome = conversation.call(call("a", "cancel", ORDER)).await;
    assert!(matches!(outcome, Outcome::NeedsApproval(_)));
    assert_eq!(mock.calls(), []);
    assert!(matches!(
        registry.conversation(()).approve("a").await,
        Err(ConversationError::NotPending(_))
    ));

    assert_eq!(
        said(&conversation.approve("a").await.unwrap()),
        "cancelled 7"
    );
    assert!(matches!(
        conversation.approve("a").await,
        Err(ConversationError::AlreadySettled(_))
    ));
    assert_eq!((mock.calls().len(), conversation.pending().len()), (1, 0));
}

#[tokio::test]
async fn the_predicate_and_the_approver_see_what_the_handler_would_get() {
    let conversation = shop().0.conversation(());
    assert_eq!(
        said(
            &conversation
                .call(call("a", "refund", r#"{"cents":5000}"#))
                .await
        ),
        "paid 5000 by card"
    );
    let pending = park(&conversation, "b", "refund", r#"{"cents":"5001"}"#).await;
    assert_eq!(pending.arguments(), r#"{"cents":5001,"method":"card"}"#);
    assert_eq!(
        said(&conversation.approve("b").await.unwrap()),
        "paid 5001 by card"
    );
}

#[tokio::test]
async fn waiting_arguments_hide_nothing_from_a_reader() {
    let conversation = shop().0.conversation(());
    let sent = "{\"question\":\"é\u{202e}\u{9b}\u{200b}\u{e0068}\"}";
    let pending = park(&conversation, "a", "ask", sent).await;
    assert_eq!(
        pending.arguments(),
        r#"{"question":"é\u202e\u009b\u200b\udb40\udc68"}"#
    );
    let value = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(value(pending.arguments()), value(sent));
}

#[tokio::test]
async fn nobody_is_asked_about_a_call_that_could_not_run() {
    let conversation = shop().0.conversation(());
    let invalid = conversation
        .call(call("a", "cancel", r#"{"order":0}"#))
        .await;
    assert!(matches!(failure(&invalid), Failure::Arguments(_)));
    conversation
        .call_all([call("b", "refund", SMALL), call("c", "refund", SMALL)])
        .await;
    let spent = conversation.call(call("d", "refund", LARGE)).await;
    assert!(matches!(failure(&spent), Failure::InvocationLimit(2)));
    assert_eq!(conversation.pending(), []);
}

#[tokio::test]
async fn a_denial_gives_the_model_the_reason_and_is_final() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    park(&conversation, "a", "refund", LARGE).await;
    let denied = conversation.deny("a", "Offer a voucher.").unwrap();
    assert_eq!(
        said(&denied),
        "The call was denied. The tool did not run. Reason: Offer a voucher."
    );
    assert!(matches!(
        conversation.approve("a").await,
        Err(ConversationError::AlreadySettled(_))
    ));
    assert_eq!(mock.calls(), []);
    assert_eq!(conversation.usage("refund").unwrap().invocations(), 0);
}

#[tokio::test]
async fn a_predicate_that_panics_lets_nothing_through() {
    let mock = mock().on_refund_needs_approval(|_, _| -> bool { panic!("no rates") });
    let conversation = Registry::new()
        .with(tools::Tools(mock.clone()))
        .unwrap()
        .conversation(());
    assert_eq!(
        said(&conversation.call(call("a", "refund", SMALL)).await),
        INTERNAL
    );
    assert_eq!(mock.calls(), []);
}

#[tokio::test]
async fn a_reused_id_cannot_take_over_an_approval() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    park(&conversation, "a", "cancel", ORDER).await;
    assert_eq!(park(&conversation, "a", "refund", LARGE).await.id(), "a#2");
    assert_eq!(
        park(&conversation, "a#2", "refund", LARGE).await.id(),
        "a#2#2"
    );
    assert_eq!(
        said(&conversation.approve("a").await.unwrap()),
        "cancelled 7"
    );

    // The same call again, and then a late second click on the first approval.
    assert_eq!(park(&conversation, "a", "cancel", ORDER).await.id(), "a#3");
    assert!(matches!(
        conversation.approve("a").await,
        Err(ConversationError::AlreadySettled(_))
    ));
    assert_eq!(mock.calls().len(), 1);
    assert_eq!(
        conversation
            .approve("a#2")
            .await
            .unwrap()
            .result()
            .unwrap()
            .id(),
        "a"
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn one_of_many_racing_decisions_wins() {
    for round in 0..ROUNDS {
        let (registry, mock) = shop();
        let conversation = Arc::new(registry.conversation(()));
        park(&conversation, "a", "cancel", ORDER).await;
        let decisions = race(8, |index| {
            let conversation = conversation.clone();
            async move {
                match (index + round) % 4 {
                    0 => conversation.deny("a", "No."),
                    _ => conversation.approve("a").await,
                }
            }
        });
        let winners: Vec<_> = decisions.await.into_iter().flatten().collect();
        assert_eq!(winners.len(), 1);
        assert_eq!(
            mock.calls().len(),
            usize::from(matches!(winners[0], Outcome::Done(_)))
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn racing_calls_with_one_id_each_get_their_own_approval() {
    for _ in 0..ROUNDS {
        let conversation = Arc::new(shop().0.conversation(()));
        let results = race(8, |index| {
            let conversation = conversation.clone();
            async move {
                let pending = park(
                    &conversation,
                    "a",
                    "cancel",
                    &format!(r#"{{"order":{}}}"#, index + 1),
                )
                .await;
                tokio::task::yield_now().await;
                said(&conversation.approve(pending.id()).await.unwrap())
            }
        });
        let expected: Vec<_> = (1..=8).map(|order| format!("cancelled {order}")).collect();
        assert_eq!(results.await, expected);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn retries_of_a_waiting_call_share_one_approval() {
    for _ in 0..ROUNDS {
        let conversation = Arc::new(shop().0.conversation(()));
        let waits = race(4, |_| {
            let conversation = conversation.clone();
            async move { park(&conversation, "a", "cancel", ORDER).await }
        });
        assert!(waits.await.iter().all(|pending| pending.id() == "a"));
        assert_eq!(conversation.pending().len(), 1);
    }
}

#[tokio::test]
async fn a_cancelled_run_has_used_its_approval() {
    let conversation = alone(hanging("pay").needs_approval(|_, _| true));
    park(&conversation, "a", "pay", "").await;
    drop(started(conversation.approve("a")));
    assert!(matches!(
        conversation.grant("a"),
        Err(ConversationError::AlreadySettled(_))
    ));
    assert_eq!(conversation.usage("pay").unwrap().invocations(), 1);
}
