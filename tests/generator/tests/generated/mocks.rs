//! Generated mocks and toolsets run under the dispatcher.

use generator_tests::{declared, empty, names, shadows};
use toolpact::{Outcome, Provider, Registry, ToolCall};

use crate::support::assert_json;

#[tokio::test]
async fn a_mock_answers_with_its_stubs_and_records_calls() {
    let mock = names::mock::Mock::new()
        .on_len(|_, _| Ok(3))
        .on_self_(|_, _| Ok("me".into()))
        .on_parse_needs_approval(|_, _| true);
    let registry = Registry::new().with(names::Tools(mock.clone())).unwrap();
    let conversation = registry.conversation(());
    let call = |tool| conversation.call(ToolCall::new(tool, tool, ""));
    assert!(matches!(call("len").await, Outcome::Done(_)));
    assert!(matches!(call("self").await, Outcome::Done(_)));
    assert!(matches!(call("clone").await, Outcome::Failed(_)));
    assert!(matches!(call("parse").await, Outcome::NeedsApproval(_)));
    assert_eq!(
        Vec::from_iter(mock.calls().iter().map(names::Call::tool)),
        ["len", "self", "clone"]
    );
}

#[tokio::test]
async fn a_stub_gets_typed_arguments_and_the_context() {
    let mock = shadows::mock::Mock::<u8>::new()
        .on_shadow_needs_approval(|cx, args| args.string.len() > usize::from(*cx.context()))
        .on_shadow(|_, args| Ok(args.result));
    let registry = Registry::new().with(shadows::Tools(mock)).unwrap();
    let text =
        r#"{"option":{},"result":"Ok","box":{},"vec":[],"string":"ab","call":{"number":"1"}}"#;
    for (most, waits) in [(1, true), (2, false)] {
        let outcome = registry
            .conversation(most)
            .call(ToolCall::new("1", "shadow", text))
            .await;
        assert_eq!(outcome.pending().is_some(), waits);
        assert_eq!(matches!(outcome, Outcome::Done(_)), !waits);
    }
}

#[tokio::test]
async fn declaration_only_tools_need_no_method() {
    struct Nothing;
    impl declared::Handler for Nothing {
        type Context = ();
    }
    let registry = Registry::new().with(declared::Tools(Nothing)).unwrap();
    let conversation = registry.conversation(());
    let call = |id, arguments| conversation.call(ToolCall::new(id, "pick_file", arguments));
    assert!(matches!(
        call("1", r#"{"kind":"text"}"#).await,
        Outcome::External(_)
    ));
    assert!(matches!(
        call("2", r#"{"kind":"film"}"#).await,
        Outcome::Failed(_)
    ));
}

#[test]
fn a_contract_may_have_no_tools() {
    assert!(
        empty::Call::parse("any", "{}")
            .unwrap_err()
            .is_unknown_tool()
    );
    assert_json!(empty::Call::declarations(Provider::Mcp).unwrap(), "[]");
    assert!(
        Registry::<()>::new()
            .with(empty::Tools(empty::mock::Mock::new()))
            .is_ok()
    );
}
