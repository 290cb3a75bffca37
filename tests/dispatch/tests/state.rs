use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use toolpact::{ConversationError, ConversationState, Failure, Outcome};

use crate::support::*;

/// A state as format version 1 stores it. Every later release must read this file unchanged.
const VERSION_1: &str = include_str!("state-v1.json");

#[tokio::test]
async fn version_1_is_written_and_read() {
    let (registry, _) = shop();
    let conversation = registry.conversation(());
    paused(
        conversation
            .respond_to_turn_in_order(turn(&[
                ("refund", SMALL),
                ("refund", LARGE),
                ("rules", "{}"),
            ]))
            .await
            .unwrap(),
    );
    assert_eq!(
        serde_json::to_value(conversation.state()).unwrap(),
        serde_json::from_str::<Value>(VERSION_1).unwrap()
    );

    let (conversation, refused) = restored(&registry, VERSION_1);
    assert!(refused.is_empty());
    let _ = conversation.approve("c1").await.unwrap();
    assert_eq!(
        texts(&ready(conversation.resume().await.unwrap())),
        ["paid 100 by card", "paid 9000 by card", "30 days"]
    );

    let (conversation, _) = restored(&registry, &stored(&conversation));
    assert!(matches!(
        conversation.approve("c1").await,
        Err(ConversationError::AlreadySettled(_))
    ));
    assert!(matches!(
        failure(&conversation.call(call("a", "refund", SMALL)).await),
        Failure::InvocationLimit(2)
    ));
    assert_eq!(
        park(&conversation, "c1", "cancel", ORDER).await.id(),
        "c1#2"
    );
}

#[test]
fn a_newer_format_says_so_whatever_comes_before_its_version() {
    let error =
        serde_json::from_str::<ConversationState>(r#"{"pending":{},"version":2}"#).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("format version 2, and this toolpact reads version 1; upgrade toolpact"),
        "{error}"
    );
}

#[test]
fn a_damaged_state_is_refused() {
    let whole: Value = serde_json::from_str(VERSION_1).unwrap();
    let waiting = &whole["pending"][0];
    let damages = [
        ("", json!([]), "invalid length"),
        (
            "",
            json!({"version": 1, "pending": [], "used_ids": []}),
            "missing field `usage`",
        ),
        (
            "",
            json!({"version": 1, "pasued": {}}),
            "unknown field `pasued`",
        ),
        ("/version", json!(0), "no format version 0"),
        ("/usage/refund/invocations", json!(-1), "invalid value"),
        ("/pending", json!([waiting, waiting]), "\"c1\" waits twice"),
        ("/used_ids", json!([]), "\"c1\" is not in `used_ids`"),
        ("/pending/0/slot", json!(9), "\"c1\" does not match"),
        (
            "/pending/0/call/arguments",
            json!(SMALL),
            "\"c1\" does not match",
        ),
        ("/paused", json!(null), "\"c1\" does not match"),
        ("/paused/slots/1", json!("queued"), "\"c1\" does not match"),
        (
            "/paused/slots",
            json!(["started", "started"]),
            "slots do not match",
        ),
        (
            "/paused/slots/0/finished/id",
            json!("c2"),
            "slots do not match",
        ),
    ];
    for (pointer, value, reason) in damages {
        let mut state = whole.clone();
        *state.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<ConversationState>(state)
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("this conversation state is damaged") && error.contains(reason),
            "{pointer}: {error}"
        );
    }
    let cut = &VERSION_1[..VERSION_1.len() / 2];
    assert!(
        serde_json::from_str::<ConversationState>(cut)
            .unwrap_err()
            .is_eof()
    );
}

#[tokio::test]
async fn restored_calls_meet_todays_contract() {
    let conversation = shop().0.conversation(());
    let calls = [
        ("refund", r#"{"cents":30000}"#),
        ("cancel", ORDER),
        ("refund", r#"{"cents":9000,"method":"card"}"#),
        ("refund", LARGE),
        ("ask", QUESTION),
    ];
    paused(conversation.respond_to_turn(turn(&calls)).await.unwrap());
    let (registry, mock) = revised_shop();
    let (conversation, refused) = restored(&registry, &stored(&conversation));
    assert_eq!(
        refused.iter().map(|result| result.id()).collect::<Vec<_>>(),
        ["c0", "c1"]
    );
    assert!(conversation.approve("c0").await.is_err());
    assert_eq!(
        conversation.pending()[2].arguments(),
        r#"{"question":"Keep it?","urgent":false}"#
    );
    assert_eq!(
        said(&conversation.approve("c2").await.unwrap()),
        "paid 9000 by card"
    );

    // The approver saw a refund to a card, and the default is now a voucher.
    let Ok(Outcome::NeedsApproval(again)) = conversation.approve("c3").await else {
        panic!("other arguments need another approval");
    };
    assert_eq!(again.arguments(), r#"{"cents":9000,"method":"voucher"}"#);
    assert_eq!(mock.calls().len(), 1);

    let _ = conversation.approve(again.id()).await.unwrap();
    let _ = conversation.answer("c4", "keep").unwrap();
    let texts = texts(&ready(conversation.resume().await.unwrap()));
    assert!(
        texts[0].contains("/cents") && texts[1].contains("cancel"),
        "{texts:?}"
    );
    assert_eq!(
        texts[2..],
        ["paid 9000 by card", "paid 9000 by voucher", "keep"]
    );
}

#[tokio::test]
async fn a_crash_after_a_grant_leaves_the_call_spent_and_counted() {
    let (registry, mock) = shop();
    let invocations = |state: &str| {
        restored(&registry, state)
            .0
            .usage("refund")
            .unwrap()
            .invocations()
    };
    let (conversation, _) = restored(&registry, VERSION_1);
    let granted = conversation.grant("c1").unwrap();
    let before_running = stored(&conversation);
    assert_eq!(invocations(&before_running), 2);

    let (survivor, _) = restored(&registry, &before_running);
    assert!(matches!(
        survivor.grant("c1"),
        Err(ConversationError::AlreadySettled(_))
    ));
    assert!(matches!(
        survivor.abandon(""),
        Err(ConversationError::UnfinishedTurn)
    ));
    assert_eq!(said(&survivor.mark_lost("c1").unwrap()), INTERRUPTED);
    assert_eq!(invocations(&stored(&survivor)), 2);
    assert_eq!(texts(&survivor.abandon("").unwrap())[1], INTERRUPTED);
    assert_eq!(mock.calls(), []);

    assert_eq!(said(&granted.run().await), "paid 9000 by card");
    assert_eq!(invocations(&stored(&conversation)), 2);
}

#[tokio::test]
async fn a_granted_call_counts_once_while_it_runs_and_not_at_all_when_dropped() {
    let conversation = alone(hanging("pay").needs_approval(|_, _| true));
    let invocations = || {
        restored(conversation.registry(), &stored(&conversation))
            .0
            .usage("pay")
            .unwrap()
            .invocations()
    };
    conversation
        .call_all([call("a", "pay", ""), call("b", "pay", "")])
        .await;
    drop(conversation.grant("a").unwrap());
    assert_eq!(invocations(), 0);
    let _running = started(conversation.approve("b"));
    assert_eq!(invocations(), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn replicas_that_swap_before_running_pay_once_and_keep_the_limit() {
    for _ in 0..ROUNDS {
        let (registry, mock) = shop();
        let conversation = registry.conversation(());
        conversation
            .call_all((0..3).map(|id| {
                call(
                    &id.to_string(),
                    "refund",
                    &format!(r#"{{"cents":900{id}}}"#),
                )
            }))
            .await;
        let store = Arc::new(Mutex::new(stored(&conversation)));
        race(6, |replica| {
            let registry = registry.clone();
            let store = store.clone();
            async move {
                loop {
                    let loaded = store.lock().unwrap().clone();
                    let (conversation, _) = restored(&registry, &loaded);
                    tokio::task::yield_now().await;
                    let Ok(granted) = conversation.grant(&(replica % 3).to_string()) else {
                        return;
                    };
                    if swap(&store, &loaded, stored(&conversation)) {
                        return drop(granted.run().await);
                    }
                }
            }
        })
        .await;
        assert!(
            matches!(&mock.calls()[..], [first, second] if first != second),
            "{:?}",
            mock.calls()
        );
    }
}

fn swap(store: &Mutex<String>, loaded: &str, new: String) -> bool {
    let mut current = store.lock().unwrap();
    let is_unchanged = *current == loaded;
    if is_unchanged {
        *current = new;
    }
    is_unchanged
}
