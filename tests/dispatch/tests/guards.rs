//! A guard in middleware cannot be walked around, and the application hears of every failure.

use std::sync::{Arc, Mutex};

use dispatch_tests::{revised, tools};
use serde_json::Value;
use toolpact::{CallLog, Middleware, Outcome, Registry, Request, Toolset};

use crate::support::*;

/// Refuses more than 1,000 cents, by the typed call or by the JSON.
struct Cap {
    is_typed: bool,
}

impl Middleware<()> for Cap {
    async fn handle(&self, request: Request<'_, ()>) -> Outcome {
        assert!(request.parse::<revised::Call>().is_none());
        let cents = match request.parse::<tools::Call>() {
            Some(tools::Call::Refund(args)) if self.is_typed => Some(args.cents),
            _ if self.is_typed => None,
            _ => serde_json::from_str::<Value>(request.call().arguments())
                .ok()
                .and_then(|json| json["cents"].as_i64()),
        };
        if cents > Some(1000) {
            return request.refuse("Too much.");
        }
        request.run().await
    }
}

#[tokio::test]
async fn a_cap_sees_the_value_that_the_handler_would_get() {
    for is_typed in [true, false] {
        let mock = mock();
        let toolset = Toolset::from(tools::Tools(mock.clone())).prefixed("shop_");
        let conversation = Registry::new()
            .with(toolset)
            .unwrap()
            .middleware(Cap { is_typed })
            .conversation(());
        for arguments in [
            r#"{"cents":"5000"}"#,
            r#"{"cents":5000.0}"#,
            "```json\n{\"cents\":5000}\n```",
        ] {
            assert_eq!(
                said(&conversation.call(call("a", "shop_refund", arguments)).await),
                "Too much."
            );
        }
        assert_eq!(mock.calls(), []);
        let outcome = conversation
            .call(call("a", "shop_refund", r#"{"cents":"50"}"#))
            .await;
        assert_eq!(
            (
                said(&outcome).as_str(),
                outcome.result().unwrap().repairs().len()
            ),
            ("paid 50 by card", 1)
        );
    }
}

#[tokio::test]
async fn the_log_has_the_raw_call_and_only_the_start_of_one_that_is_too_large() {
    let written = Log::default();
    let registry = shop()
        .0
        .middleware(CallLog::new(written.clone()))
        .max_argument_bytes(1000);
    for (tool, arguments) in [
        ("refund", r#"{"cents":"5"}"#),
        ("refund", &"1".repeat(1001)),
        (&"t".repeat(9999), "{}"),
    ] {
        let _ = registry
            .conversation(())
            .call(call("a", tool, arguments))
            .await;
    }
    let log = String::from_utf8(written.0.lock().unwrap().clone()).unwrap();
    assert!(log.starts_with(r#"{"tool":"refund","arguments":"{\"cents\":\"5\"}"}"#));
    assert!(log.lines().count() == 3 && log.len() < 300, "{log}");
}

#[tokio::test]
async fn the_failure_hook_hears_of_abandoned_calls_and_of_those_that_a_restore_refuses() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let listening = |registry: Registry<()>| {
        let heard = heard.clone();
        registry.on_failure(move |call, _| heard.lock().unwrap().push(call.id().to_owned()))
    };
    let conversation = listening(shop().0).conversation(());
    paused(
        conversation
            .respond_to_turn(turn(&[
                ("cancel", ORDER),
                ("rules", "{}"),
                ("ask", QUESTION),
            ]))
            .await
            .unwrap(),
    );
    let state = stored(&conversation);
    conversation.abandon("The user has left.").unwrap();
    assert_eq!(std::mem::take(&mut *heard.lock().unwrap()), ["c0", "c2"]);

    let (conversation, _) = restored(&listening(shop().0.only(["ask"]).unwrap()), &state);
    let _ = conversation
        .answer("c2", serde_json::json!({"choice": "keep"}))
        .unwrap();
    ready(conversation.resume().await.unwrap());
    assert_eq!(*heard.lock().unwrap(), ["c0"]);
}
