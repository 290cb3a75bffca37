use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use dispatch_tests::tools;
use tokio::task::yield_now;
use toolpact::{Conversation, Failure, Invocation, Outcome, Output, Registry, ToolError};

use crate::support::*;

fn counts(conversation: &Conversation<()>, tool: &str) -> (u64, u64) {
    let usage = conversation.usage(tool).unwrap();
    (usage.invocations(), usage.exceptions())
}

fn done(outcomes: &[Outcome]) -> usize {
    outcomes
        .iter()
        .filter(|outcome| matches!(outcome, Outcome::Done(_)))
        .count()
}

#[tokio::test]
async fn limits_are_per_conversation_and_can_be_reset() {
    let (registry, _) = shop();
    let conversation = registry.conversation(());
    let refunds = || ["a", "b", "c"].map(|id| call(id, "refund", SMALL));
    let outcomes = conversation.call_all(refunds()).await;
    assert_eq!(
        said(&outcomes[2]),
        "This tool has reached its limit of calls (2). It did not run. Do not call it again."
    );
    assert_eq!(counts(&conversation, "refund"), (2, 0));
    assert_eq!(
        done(&registry.conversation(()).call_all(refunds()).await),
        2
    );
    assert_eq!(registry.usage("refund"), Ok(None));

    conversation.reset_usage("refund").unwrap();
    assert_eq!(done(&conversation.call_all(refunds()).await), 2);
    assert!(conversation.reset_usage("refnd").is_err());
}

#[tokio::test]
async fn a_handlers_errors_count_and_bad_arguments_do_not() {
    let conversation = shop().0.conversation(());
    conversation
        .call_all(["a", "b", "c"].map(|id| call(id, "ship", ORDER)))
        .await;
    assert_eq!(counts(&conversation, "ship"), (0, 0));
    let outcomes = conversation
        .call_in_order(["d", "e", "f"].map(|id| call(id, "ship", "")))
        .await;
    assert!(matches!(failure(&outcomes[2]), Failure::ExceptionLimit(2)));
    assert_eq!(counts(&conversation, "ship"), (2, 2));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn parallel_batches_overshoot_neither_limit() {
    let work = |is_ok: bool| async move {
        yield_now().await;
        is_ok
            .then(Output::default)
            .ok_or(ToolError::for_model("Down."))
    };
    let registry = Registry::new()
        .with(
            tool("pays")
                .max_invocations(3)
                .handler(move |_, _| work(true)),
        )
        .and_then(|registry| {
            registry.with(
                tool("fails")
                    .max_invocation_exceptions(2)
                    .handler(move |_, _| work(false)),
            )
        })
        .and_then(|registry| {
            registry.with(
                tool("works")
                    .max_invocation_exceptions(1)
                    .handler(move |_, _| work(true)),
            )
        })
        .unwrap();
    for _ in 0..ROUNDS {
        let conversation = Arc::new(registry.conversation(()));
        let batches = race(4, |_| {
            let (conversation, tools) =
                (conversation.clone(), ["pays", "fails", "works"].repeat(3));
            async move {
                conversation
                    .call_all(
                        tools
                            .into_iter()
                            .map(|tool| call("a", tool, ""))
                            .collect::<Vec<_>>(),
                    )
                    .await
            }
        });
        assert_eq!(done(&batches.await.concat()), 3 + 12);
        assert_eq!(
            ["pays", "fails", "works"].map(|tool| counts(&conversation, tool)),
            [(3, 0), (2, 2), (12, 0)]
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn racing_approvals_do_not_overshoot() {
    for _ in 0..ROUNDS {
        let (registry, mock) = shop();
        let conversation = Arc::new(registry.conversation(()));
        conversation
            .call_all((0..6).map(|id| call(&id.to_string(), "refund", LARGE)))
            .await;
        let approvals = race(6, |id| {
            let conversation = conversation.clone();
            async move { conversation.approve(&id.to_string()).await.unwrap() }
        });
        assert_eq!((done(&approvals.await), mock.calls().len()), (2, 2));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn shared_limits_span_conversations_and_subsets() {
    let registry = shop().0.share_limits();
    for _ in 0..ROUNDS {
        let refunds = race(6, |_| {
            let conversation = registry.only(["refund"]).unwrap().conversation(());
            async move { conversation.call(call("a", "refund", SMALL)).await }
        });
        assert_eq!(done(&refunds.await), 2);
        assert_eq!(registry.usage("refund").unwrap().unwrap().invocations(), 2);
        registry.reset_usage("refund").unwrap();
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn a_cancelled_call_stays_counted_and_frees_the_next() {
    let slow = tool("slow").max_invocation_exceptions(1).handler(|cx, _| {
        let hangs = cx.call_id() == "hangs";
        async move {
            if hangs {
                std::future::pending::<()>().await;
            }
            Ok("finished".into())
        }
    });
    let registry = Registry::new().with(slow).unwrap();
    for _ in 0..ROUNDS {
        let conversation = Arc::new(registry.conversation(()));
        let spawn = |id| {
            let conversation = conversation.clone();
            tokio::spawn(async move { conversation.call(call(id, "slow", "")).await })
        };
        let first = spawn("hangs");
        while counts(&conversation, "slow").0 == 0 {
            yield_now().await;
        }
        drop(started(conversation.call(call("gives up", "slow", ""))));
        let second = spawn("next");
        first.abort();
        assert_eq!(said(&soon(second).await.unwrap()), "finished");
        assert_eq!(counts(&conversation, "slow"), (2, 0));
    }
}

/// Its `ship` never ends.
struct Stuck;

type Answer<T = Output> = Result<T, ToolError>;

impl tools::Handler for Stuck {
    type Context = ();

    async fn ship(&self, _: Invocation<'_, ()>, _: tools::ShipArgs) -> Answer {
        std::future::pending().await
    }

    async fn lookup(
        &self,
        _: Invocation<'_, ()>,
        _: tools::LookupArgs,
    ) -> Answer<tools::LookupResult> {
        Err("unused".into())
    }

    fn rules(&self, _: Invocation<'_, ()>, _: tools::RulesArgs) -> Answer {
        Ok("30 days".into())
    }

    async fn refund(&self, _: Invocation<'_, ()>, _: tools::RefundArgs) -> Answer {
        Err("unused".into())
    }

    async fn cancel(&self, _: Invocation<'_, ()>, _: tools::CancelArgs) -> Answer {
        Err("unused".into())
    }

    async fn refund_needs_approval(
        &self,
        _: Invocation<'_, ()>,
        _: &tools::RefundArgs,
    ) -> Result<toolpact::Approval, ToolError> {
        Ok(true.into())
    }
}

async fn times_out() {
    let conversation = Registry::new()
        .with(tools::Tools(Stuck))
        .unwrap()
        .conversation(());
    let start = Instant::now();
    let outcomes = conversation
        .call_all([call("a", "ship", ""), call("b", "rules", "")])
        .await;
    assert!(start.elapsed() >= Duration::from_millis(50));
    assert_eq!(
        said(&outcomes[0]),
        "The tool did not finish within 50ms. It may have had an effect."
    );
    assert_eq!(said(&outcomes[1]), "30 days");
    assert_eq!(counts(&conversation, "ship"), (1, 1));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_timeout_ends_a_call_on_tokio() {
    soon(times_out()).await;
}

#[test]
fn a_timeout_ends_a_call_without_tokio() {
    pollster::block_on(times_out());
}

#[tokio::test]
async fn a_timeout_may_be_longer_than_the_clock() {
    let patient = tool("patient")
        .timeout(Duration::MAX)
        .handler(|_, _| async {
            yield_now().await;
            Ok("finished".into())
        });
    assert_eq!(
        said(&alone(patient).call(call("a", "patient", "")).await),
        "finished"
    );
}

#[tokio::test]
async fn a_panic_while_a_late_handler_is_dropped_stays_in_its_call() {
    struct Transaction;
    impl Drop for Transaction {
        fn drop(&mut self) {
            panic!("neither committed nor rolled back");
        }
    }
    let late = tool("late")
        .timeout(Duration::from_millis(1))
        .handler(|_, _| async {
            let _transaction = Transaction;
            std::future::pending().await
        });
    assert!(matches!(
        failure(&alone(late).call(call("a", "late", "")).await),
        Failure::Timeout(_)
    ));
}

#[tokio::test]
async fn arguments_have_a_settable_size_limit() {
    let conversation = shop().0.max_argument_bytes(ORDER.len()).conversation(());
    let outcomes = conversation
        .call_all([
            call("a", "lookup", ORDER),
            call("b", "lookup", r#"{"order":70}"#),
        ])
        .await;
    assert_eq!(said(&outcomes[0]), r#"{"total":700}"#);
    assert!(matches!(failure(&outcomes[1]), Failure::Arguments(_)));
}
