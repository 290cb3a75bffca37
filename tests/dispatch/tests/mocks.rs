use dispatch_tests::tools::{self, Call, Handler};
use toolpact::{Invocation, Registry};

use crate::support::*;

#[tokio::test]
async fn the_record_holds_the_typed_calls_that_ran() {
    let (registry, mock) = shop();
    let calls = [
        call("a", "lookup", ORDER),
        call("b", "lookup", "{}"),
        call("c", "cancel", ORDER),
        call("d", "rules", ""),
    ];
    registry.conversation(()).call_in_order(calls).await;
    assert!(matches!(&mock.calls()[..], [Call::Lookup(args), Call::Rules(_)] if args.order == 7));
}

#[tokio::test]
async fn without_stubs_calls_fail_and_conditional_ones_wait() {
    let conversation = Registry::new()
        .with(tools::Tools(Mock::new()))
        .unwrap()
        .conversation(());
    let outcome = conversation.call(call("a", "lookup", ORDER)).await;
    assert_eq!(
        failure(&outcome).to_string(),
        "the mock has no stub for `lookup`; add one with `on_lookup`"
    );
    assert!(
        park(&conversation, "b", "refund", SMALL)
            .await
            .needs_approval()
    );
}

#[tokio::test]
async fn a_method_can_be_called_without_a_registry() {
    let found = mock()
        .lookup(Invocation::new(&(), "a"), tools::LookupArgs { order: 2 })
        .await;
    assert_eq!(found.unwrap().total, 200);
}

#[test]
fn a_normal_build_compiles_no_mock() {
    assert!(include_str!(concat!(env!("OUT_DIR"), "/tools.mock.rs")).contains("Mock"));
    assert!(!include_str!(concat!(env!("OUT_DIR"), "/tools.items.rs")).contains("Mock"));
}
