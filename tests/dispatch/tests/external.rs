use dispatch_tests::tools::Call;
use serde_json::json;
use toolpact::{ConversationError, Failure, Outcome, Output, ToolError};

use crate::support::*;

#[tokio::test]
async fn the_application_gets_typed_arguments_and_its_answer_is_checked() {
    let conversation = shop().0.conversation(());
    let invalid = conversation
        .call(call("a", "ask", r#"{"question":""}"#))
        .await;
    assert!(matches!(failure(&invalid), Failure::Arguments(_)));
    let Outcome::External(pending) = conversation.call(call("a", "ask", QUESTION)).await else {
        panic!("the call should come back");
    };
    let typed = Call::parse(pending.tool(), pending.arguments()).unwrap();
    assert!(matches!(typed, Call::Ask(args) if args.question == "Keep it?"));

    let wrong: [Output; 4] = [
        json!({"choice": "burn"}).into(),
        json!({}).into(),
        "keep".into(),
        Output::media("image/png", [1]),
    ];
    for answer in wrong {
        assert!(matches!(
            conversation.answer("a", answer),
            Err(ConversationError::InvalidAnswer(_))
        ));
    }
    let as_text = conversation.answer("a", r#"{"choice": "keep"}"#);
    assert!(as_text.unwrap_err().to_string().contains("`Output::json`"));
    let answer = || conversation.answer("a", json!({"choice": "keep"}));
    assert_eq!(said(&answer().unwrap()), r#"{"choice":"keep"}"#);
    assert!(matches!(
        answer(),
        Err(ConversationError::AlreadySettled(_))
    ));
}

#[tokio::test]
async fn an_answer_is_no_approval_and_an_approved_call_keeps_its_id() {
    let conversation = shop().0.conversation(());
    assert!(
        park(&conversation, "a", "open_till", "")
            .await
            .needs_approval()
    );
    assert!(matches!(
        conversation.answer("a", "open"),
        Err(ConversationError::NeedsApproval(_))
    ));
    assert!(
        matches!(conversation.approve("a").await, Ok(Outcome::External(pending)) if pending.id() == "a")
    );
    assert!(matches!(
        conversation.approve("a").await,
        Err(ConversationError::NeedsAnswer(_))
    ));
    assert_eq!(said(&conversation.answer("a", "open").unwrap()), "open");
}

#[tokio::test]
async fn limits_count_what_is_handed_out_and_what_fails() {
    let conversation = shop().0.conversation(());
    let outcomes = conversation
        .call_all(["a", "b", "c", "d"].map(|id| call(id, "ask", QUESTION)))
        .await;
    assert!(matches!(failure(&outcomes[3]), Failure::InvocationLimit(3)));

    conversation.reset_usage("ask").unwrap();
    assert_eq!(
        said(
            &conversation
                .fail("a", ToolError::from("socket 9 closed"))
                .unwrap()
        ),
        INTERNAL
    );
    let next = conversation.call(call("e", "ask", QUESTION)).await;
    assert!(matches!(failure(&next), Failure::ExceptionLimit(1)));
}
