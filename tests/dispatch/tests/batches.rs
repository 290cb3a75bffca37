use std::sync::{Arc, Mutex};

use toolpact::{Conversation, ToolCall};

use crate::support::*;

/// A tool whose call `3` takes three steps, and a log of the calls that have finished.
fn stepping() -> (Conversation<()>, Arc<Mutex<String>>) {
    let finished = Arc::new(Mutex::new(String::new()));
    let log = finished.clone();
    let step = tool("step").handler(move |cx, _| {
        let id = cx.call_id().to_owned();
        let log = log.clone();
        async move {
            for _ in 0..id.parse()? {
                tokio::task::yield_now().await;
            }
            log.lock().unwrap().push_str(&id);
            Ok(id.into())
        }
    });
    (alone(step), finished)
}

fn calls() -> [ToolCall; 3] {
    ["3", "1", "2"].map(|id| call(id, "step", ""))
}

#[tokio::test]
async fn a_batch_runs_concurrently_and_keeps_call_order() {
    let (conversation, finished) = stepping();
    assert_eq!(
        conversation
            .call_all(calls())
            .await
            .iter()
            .map(said)
            .collect::<String>(),
        "312"
    );
    assert_eq!(*finished.lock().unwrap(), "123");
}

#[tokio::test]
async fn a_batch_runs_in_order_on_request() {
    let (conversation, finished) = stepping();
    assert_eq!(
        conversation
            .call_in_order(calls())
            .await
            .iter()
            .map(said)
            .collect::<String>(),
        "312"
    );
    assert_eq!(*finished.lock().unwrap(), "312");
}
