use std::{
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Waker},
    time::Duration,
};

use dispatch_tests::{revised, tools};
use serde_json::{Value, json};
use tokio::sync::Barrier;
use toolpact::{
    Conversation, Exchange, Failure, Outcome, Pending, Provider, Registry, Reply, Tool, ToolCall,
    ToolResult, Turn,
};

mod shop_mock {
    toolpact::include_mock!(dispatch_tests::tools);
}

mod revised_mock {
    toolpact::include_mock!(dispatch_tests::revised, "revised");
}

pub use revised_mock::Mock as RevisedMock;
pub use shop_mock::Mock;

pub const INTERNAL: &str = "The tool failed with an internal error.";
pub const INTERRUPTED: &str = "The call was interrupted. It may have had an effect.";
pub const WITHHELD: &str = "The tool ran, but its result cannot be shown. Do not repeat the call.";
pub const SMALL: &str = r#"{"cents":100}"#;
pub const LARGE: &str = r#"{"cents":9000}"#;
pub const ORDER: &str = r#"{"order":7}"#;
pub const QUESTION: &str = r#"{"question":"Keep it?"}"#;

/// How often a race is run.
pub const ROUNDS: usize = 100;

/// Refunds above 5,000 cents need approval. `ship` has no stub, so it fails.
pub fn mock<C: 'static>() -> Mock<C> {
    Mock::new()
        .on_lookup(|_, args| {
            Ok(tools::LookupResult {
                total: args.order * 100,
            })
        })
        .on_rules(|_, _| Ok("30 days".into()))
        .on_refund_needs_approval(|_, args| args.cents > 5000)
        .on_refund(|_, args| Ok(format!("paid {} by {}", args.cents, args.method).into()))
        .on_cancel(|_, args| Ok(format!("cancelled {}", args.order).into()))
}

pub fn shop() -> (Registry<()>, Mock) {
    let mock = mock();
    (
        Registry::new().with(tools::Tools(mock.clone())).unwrap(),
        mock,
    )
}

pub fn revised_shop() -> (Registry<()>, RevisedMock) {
    let mock = RevisedMock::new()
        .on_refund(|_, args| Ok(format!("paid {} by {}", args.cents, args.method).into()));
    (
        Registry::new().with(revised::Tools(mock.clone())).unwrap(),
        mock,
    )
}

/// A run-time tool that takes any object.
pub fn tool(name: &str) -> Tool<()> {
    Tool::new(name, "A tool.", r#"{"type":"object"}"#).unwrap()
}

pub fn hanging(name: &str) -> Tool<()> {
    tool(name).handler(|_, _| std::future::pending())
}

pub fn alone(tool: Tool<()>) -> Conversation<()> {
    Registry::new().with(tool).unwrap().conversation(())
}

pub fn call(id: &str, tool: &str, arguments: &str) -> ToolCall {
    ToolCall::new(id, tool, arguments)
}

/// What the model reads.
#[track_caller]
pub fn said(outcome: &Outcome) -> String {
    outcome.result().expect("a result").output().to_string()
}

#[track_caller]
pub fn failure(outcome: &Outcome) -> &Failure {
    match outcome {
        Outcome::Failed(result) => result.failure().unwrap(),
        other => panic!("expected a failure, got {other:?}"),
    }
}

/// Makes a call that must wait.
pub async fn park(
    conversation: &Conversation<()>,
    id: &str,
    tool: &str,
    arguments: &str,
) -> Pending {
    let outcome = conversation.call(call(id, tool, arguments)).await;
    outcome
        .pending()
        .unwrap_or_else(|| panic!("expected a wait, got {outcome:?}"))
        .clone()
}

/// An Anthropic response whose calls have the ids `c0`, `c1` and so on.
pub fn response(calls: &[(&str, &str)]) -> Value {
    let blocks = calls.iter().enumerate().map(|(index, (tool, arguments))| {
        let input: Value = serde_json::from_str(arguments).unwrap();
        json!({"type": "tool_use", "id": format!("c{index}"), "name": tool, "input": input})
    });
    json!({"role": "assistant", "stop_reason": "tool_use", "content": blocks.collect::<Vec<_>>()})
}

pub fn turn(calls: &[(&str, &str)]) -> Turn {
    Turn::from_value(Provider::Anthropic, &response(calls)).unwrap()
}

#[track_caller]
pub fn ready(reply: Reply) -> Exchange {
    match reply {
        Reply::Ready(exchange) => exchange,
        other => panic!("expected results, got {other:?}"),
    }
}

/// The ids that a paused response waits for.
#[track_caller]
pub fn paused(reply: Reply) -> Vec<String> {
    match reply {
        Reply::Paused(calls) => calls.iter().map(|call| call.id().to_owned()).collect(),
        other => panic!("expected a pause, got {other:?}"),
    }
}

pub fn texts(exchange: &Exchange) -> Vec<String> {
    exchange
        .results()
        .iter()
        .map(|result| result.output().to_string())
        .collect()
}

pub fn stored(conversation: &Conversation<()>) -> String {
    serde_json::to_string(&conversation.state()).unwrap()
}

pub fn restored(registry: &Registry<()>, text: &str) -> (Conversation<()>, Vec<ToolResult>) {
    registry.restore((), serde_json::from_str(text).unwrap())
}

/// Runs a future up to its first wait. Dropping what this gives cancels it.
#[track_caller]
pub fn started<F: Future>(future: F) -> Pin<Box<F>> {
    let mut future = Box::pin(future);
    assert!(
        future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
            .is_pending()
    );
    future
}

/// Turns a hang into a failure.
pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(20), future)
        .await
        .expect("it hangs")
}

/// Starts `count` tasks at the same moment, and gives their values in order.
pub async fn race<F>(count: usize, work: impl Fn(usize) -> F) -> Vec<F::Output>
where
    F: Future<Output: Send> + Send + 'static,
{
    let barrier = Arc::new(Barrier::new(count));
    let spawn = |index| {
        let barrier = barrier.clone();
        let work = work(index);
        tokio::spawn(async move {
            barrier.wait().await;
            work.await
        })
    };
    let mut values = Vec::new();
    for task in (0..count).map(spawn).collect::<Vec<_>>() {
        values.push(soon(task).await.unwrap());
    }
    values
}

pub mod bank_mock {
    toolpact::include_mock!(dispatch_tests::bank, "bank");
}

/// A writer whose bytes a test can read afterwards.
#[derive(Clone, Default)]
pub struct Log(pub Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
