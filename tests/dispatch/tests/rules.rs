//! A `conditional` tool's approval rule, which may wait and may fail.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use dispatch_tests::{ledger, tools};
use tokio::sync::Semaphore;
use toolpact::{Approval, Failure, Invocation, Output, Registry, ToolError, Toolset};

use crate::support::*;

/// Its rule waits for a permit, as it would for a database.
struct Ledger {
    permits: Semaphore,
    paid: AtomicI64,
}

impl ledger::Handler for Ledger {
    type Context = ();

    async fn refund_needs_approval(
        &self,
        _: Invocation<'_, ()>,
        args: &ledger::RefundArgs,
    ) -> Result<Approval, ToolError> {
        let _permit = self.permits.acquire().await?;
        let total = self.paid.load(Ordering::SeqCst) + args.cents;
        Ok(match total {
            ..=5000 => Approval::NotRequired,
            _ => Approval::Required(format!("{total} cents\nin all")),
        })
    }

    async fn refund(
        &self,
        _: Invocation<'_, ()>,
        args: ledger::RefundArgs,
    ) -> Result<Output, ToolError> {
        self.paid.fetch_add(args.cents, Ordering::SeqCst);
        Ok("paid".into())
    }
}

fn ledger(permits: usize) -> (Registry<()>, Arc<Ledger>) {
    let ledger = Arc::new(Ledger {
        permits: Semaphore::new(permits),
        paid: AtomicI64::new(0),
    });
    (
        Registry::new().with(ledger::Tools(ledger.clone())).unwrap(),
        ledger,
    )
}

#[tokio::test]
async fn a_waiting_call_keeps_its_reason_and_its_tool_when_stored() {
    let (registry, _) = ledger(1);
    let conversation = registry.conversation(());
    park(&conversation, "a", "refund", LARGE).await;

    let (conversation, _) = restored(&registry, &stored(&conversation));
    let pending = &conversation.pending()[0];
    assert_eq!(pending.reason(), Some(r"9000 cents\nin all"));
    let tool = pending.info().unwrap();
    assert_eq!(tool.title(), Some("Refund"));
    assert_eq!(tool.annotations()["destructiveHint"], true);
}

#[tokio::test]
async fn a_waiting_call_is_typed_under_a_prefix() {
    let toolset = Toolset::from(tools::Tools(mock())).prefixed("eu_");
    let conversation = Registry::new().with(toolset).unwrap().conversation(());
    let pending = park(&conversation, "a", "eu_refund", LARGE).await;
    assert!(matches!(pending.parse(), Some(tools::Call::Refund(args)) if args.cents == 9000));
    assert!(pending.parse::<ledger::Call>().is_none());
    assert_eq!(pending.reason(), None);
}

#[tokio::test]
async fn a_rule_that_fails_denies_the_call() {
    let (registry, ledger) = ledger(0);
    ledger.permits.close();
    let outcome = registry
        .conversation(())
        .call(call("a", "refund", SMALL))
        .await;
    assert!(matches!(failure(&outcome), Failure::Denied(_)));
    assert!(!said(&outcome).contains("semaphore"));
    assert_eq!(ledger.paid.load(Ordering::SeqCst), 0);
}

#[tokio::test]
async fn a_copy_sent_while_the_rule_is_awaited_does_not_run_again() {
    for (arguments, cents) in [(SMALL, 100), (LARGE, 9000)] {
        let (registry, ledger) = ledger(0);
        let conversation = registry.conversation(());
        let first = started(conversation.call(call("a", "refund", arguments)));
        let copy = started(conversation.call(call("a", "refund", arguments)));
        ledger.permits.add_permits(2);
        let _ = soon(async { tokio::join!(first, copy) }).await;
        for pending in conversation.pending() {
            let _ = conversation.approve(pending.id()).await.unwrap();
        }
        assert_eq!(ledger.paid.load(Ordering::SeqCst), cents);
    }
}

#[tokio::test]
async fn a_retry_runs_once_if_the_first_try_was_dropped_during_the_rule() {
    let (registry, ledger) = ledger(0);
    let conversation = registry.conversation(());
    let first = started(conversation.call(call("a", "refund", SMALL)));
    let retry = started(conversation.call(call("a", "refund", SMALL)));
    drop(first);
    ledger.permits.add_permits(1);
    assert_eq!(said(&soon(retry).await), "paid");
    assert_eq!(ledger.paid.load(Ordering::SeqCst), 100);
}
