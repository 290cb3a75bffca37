//! What an application can learn of one conversation while it goes on.

use std::sync::{Arc, Mutex};

use toolpact::{Registry, Tool};

use crate::support::*;

#[tokio::test]
async fn a_conversations_hooks_get_its_context_and_no_other_conversation() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let tool = Tool::new("export", "Exports.", r#"{"type":"object"}"#)
        .unwrap()
        .handler(|cx, _| {
            cx.progress(1, 2, "halfway");
            async { Err("full disk".into()) }
        });
    let registry = Registry::new().with(tool).unwrap();
    let [on_progress, on_failure] = [heard.clone(), heard.clone()];
    let conversation = registry
        .conversation("ada")
        .on_progress(move |user, _, progress| {
            on_progress
                .lock()
                .unwrap()
                .push(format!("{user}: {}", progress.message()))
        })
        .on_failure(move |user, call, _| {
            on_failure
                .lock()
                .unwrap()
                .push(format!("{user}: {} failed", call.tool()))
        });

    let _ = conversation.call(call("a", "export", "{}")).await;
    let _ = conversation
        .registry()
        .conversation("bo")
        .call(call("a", "export", "{}"))
        .await;
    assert_eq!(
        *heard.lock().unwrap(),
        ["ada: halfway", "ada: export failed"]
    );
}

#[tokio::test]
async fn a_paused_reply_gives_the_turn_and_the_results_that_are_ready() {
    let (registry, _) = shop();
    let conversation = registry.conversation(());
    assert!(conversation.paused().is_none());
    let calls = turn(&[("cancel", ORDER), ("rules", "{}")]);
    assert_eq!(
        paused(conversation.respond_to_turn(calls).await.unwrap()),
        ["c0"]
    );

    let reply = restored(&registry, &stored(&conversation))
        .0
        .paused()
        .unwrap();
    assert_eq!(reply.turn().calls().len(), 2);
    let ready: Vec<_> = reply
        .results()
        .iter()
        .map(|result| result.output().to_string())
        .collect();
    assert_eq!(ready, ["30 days"]);
}
