use std::{collections::BTreeMap, time::Duration};

use releases::library::{Library, Member, tools};
use serde_json::{Value, json};
use toolpact::{
    ConversationState, Failure, Middleware, Outcome, Output, Provider, Registry, Reply, Request,
    Tool, ToolCall, ToolChoice, ToolResult, Toolset, Turn, TurnStream,
    types::{DateTime, FixedOffset, Uuid},
};

mod mock {
    toolpact::include_mock!(releases::library::tools, "library");
}

const LOAN: &str = r#"{"isbn":"9780000000002","from":"2027-03-01"}"#;

fn registry() -> Registry<Member> {
    Registry::new().with(tools::Tools(Library)).unwrap()
}

fn said(outcome: &Outcome) -> String {
    outcome.result().unwrap().output().to_string()
}

#[test]
fn generated_types_keep_their_names_and_shapes() {
    use tools::update_args::{Contact, contact};

    let arguments = json!({
        "nickName": null, "card": Uuid::nil(), "seen": "2027-03-01T09:00:00+01:00",
        "fines": {"late": 1.5}, "contact": {"type": "post", "lines": ["1 High Street"]},
    });
    let call = tools::Call::parse("update_member", &arguments.to_string()).unwrap();
    let expected = tools::UpdateArgs {
        nick_name: Some(None),
        card: Some(Uuid::nil()),
        seen: DateTime::<FixedOffset>::parse_from_rfc3339("2027-03-01T09:00:00+01:00").ok(),
        fines: Some(BTreeMap::from([("late".to_owned(), 1.5)])),
        contact: Some(Contact::Post(contact::Post {
            lines: vec!["1 High Street".to_owned()],
        })),
    };
    assert_eq!(call, tools::Call::Update(expected));
    assert_eq!(
        json!(call),
        json!({"tool": call.tool(), "arguments": arguments})
    );
    assert_eq!("e-book".parse(), Ok(tools::Format::ALL[1]));
    assert_eq!(tools::Format::Print.as_str(), "print");

    let refusal = tools::Call::parse("lend", r#"{"isbn":"1","from":"2027-03-01"}"#).unwrap_err();
    assert_eq!(refusal.faults()[0].path(), "/isbn");
}

#[tokio::test]
async fn calls_are_run_approved_denied_and_limited() {
    let conversation = registry().conversation(Member("M-1"));
    let outcomes = conversation
        .call_all(["a", "b", "c"].map(|id| ToolCall::new(id, "lend", LOAN)))
        .await;
    assert_eq!(
        said(&outcomes[0]),
        r#"{"isbn":"9780000000002","due":"2027-03-15"}"#
    );
    assert!(matches!(
        outcomes[2].result().unwrap().failure(),
        Some(Failure::InvocationLimit(2))
    ));
    conversation.reset_usage("lend").unwrap();
    assert_eq!(conversation.usage("lend").unwrap().invocations(), 0);

    conversation
        .call_in_order(["d", "e"].map(|id| ToolCall::new(id, "update_member", "")))
        .await;
    assert_eq!(
        said(&conversation.approve("d").await.unwrap()),
        "Updated M-1 in d."
    );
    assert!(matches!(
        conversation.deny("e", "No.").unwrap(),
        Outcome::Failed(_)
    ));
}

#[tokio::test]
async fn the_stored_conversation_carries_on() {
    let state: ConversationState =
        serde_json::from_str(include_str!("../../stored/16a3903/conversation.json")).unwrap();
    let (conversation, refused) = registry().restore(Member("M-1"), state);
    assert!(refused.is_empty());
    assert_eq!(conversation.usage("lend").unwrap().invocations(), 1);
    let waiting = conversation.pending();
    assert!(
        waiting
            .iter()
            .map(|pending| pending.tool())
            .eq(["lend", "scan_card"])
    );

    assert!(matches!(
        conversation.grant(waiting[0].id()).unwrap().run().await,
        Outcome::Done(_)
    ));
    let scan = Output::json(&tools::ScanCardResult { valid: true }).unwrap();
    assert!(matches!(
        conversation.answer(waiting[1].id(), scan),
        Ok(Outcome::Done(_))
    ));
    let Reply::Ready(exchange) = conversation.resume().await.unwrap() else {
        panic!("nothing waits")
    };
    let results: Vec<_> = exchange
        .results()
        .iter()
        .map(|result| result.output().to_string())
        .collect();
    assert_eq!(
        results,
        [
            r#"{"isbn":"9780000000002","due":"2027-03-15"}"#,
            r#"{"isbn":"9780000000002","due":"2027-04-10"}"#,
            r#"{"valid":true}"#
        ]
    );
    assert_eq!(
        exchange.messages()[0]["content"][0]["signature"],
        "c2lnbmVk"
    );
}

struct Closed;

impl<C: Sync> Middleware<C> for Closed {
    async fn handle(&self, request: Request<'_, C>) -> Outcome {
        match request.call().tool() {
            "desk_lend" => request.refuse("The desk is closed."),
            _ => request.run().await,
        }
    }
}

#[tokio::test]
async fn registries_are_composed() {
    let desk = Toolset::from(tools::Tools(Library))
        .prefixed("desk_")
        .map_context(|app: &(Member, u8)| &app.0);
    let echo = Tool::new("echo", "Repeats.", r#"{"type":"object"}"#).unwrap();
    let echo = echo
        .handler(|_, value| async move { Ok(value.into()) })
        .tag("loans")
        .timeout(Duration::from_secs(5));
    let registry = Registry::new()
        .with(desk)
        .unwrap()
        .with(echo)
        .unwrap()
        .tagged("loans")
        .unwrap();
    let registry = registry
        .format_result("echo", |output| format!("<{output}>").into())
        .unwrap();
    let registry = registry
        .middleware(Closed)
        .max_argument_bytes(99)
        .max_result_bytes(99)
        .share_limits()
        .trace_content(true);
    assert!(
        registry
            .tools()
            .map(|tool| tool.name())
            .eq(["desk_lend", "echo"])
    );

    let calls = [
        ToolCall::new("a", "desk_lend", LOAN),
        ToolCall::new("b", "echo", r#"{"n":1}"#),
    ];
    let outcomes = registry
        .conversation((Member("M-1"), 0))
        .call_all(calls)
        .await;
    assert_eq!(
        [said(&outcomes[0]), said(&outcomes[1])],
        ["The desk is closed.", r#"<{"n":1}>"#]
    );
}

#[tokio::test]
async fn a_streamed_turn_reaches_a_mock() {
    let call =
        json!({"index": 0, "id": "a", "function": {"name": "update_member", "arguments": "{}"}});
    let mut stream = TurnStream::new(Provider::OpenAi);
    stream.push(&json!({"choices": [{"index": 0, "delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]})).unwrap();
    let turn: Turn = stream.finish().unwrap();
    let messages = turn
        .messages(&[ToolResult::done(&turn.calls()[0], "Done.")])
        .unwrap();
    assert_eq!(messages[1]["tool_call_id"], "a");

    let mock = mock::Mock::new()
        .on_update(|_, _| Ok("Done.".into()))
        .on_lend_needs_approval(|_, _| false);
    let conversation = Registry::new()
        .with(tools::Tools(mock.clone()))
        .unwrap()
        .conversation(());
    assert!(matches!(
        conversation.respond_to_turn(turn).await,
        Ok(Reply::Paused(_))
    ));
    assert_eq!(said(&conversation.approve("a").await.unwrap()), "Done.");
    assert!(matches!(mock.calls()[..], [tools::Call::Update(_)]));
}

#[test]
fn every_provider_and_adapter_takes_the_tools() {
    for name in [
        "openai",
        "openai-responses",
        "anthropic",
        "gemini",
        "bedrock",
        "ollama",
        "mcp",
        "adaline",
    ] {
        let declarations = registry().declarations(name.parse().unwrap()).unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(declarations.as_str()).unwrap(),
            declarations.to_value()
        );
        assert_eq!(declarations.iter().len(), 3);
    }
    assert_eq!(
        ToolChoice::Required.to_value(Provider::OpenAi).unwrap(),
        Some(json!("required"))
    );

    let server = toolpact_rmcp::Server::new(registry(), |_| async { Ok(Member("M-1")) }).unwrap();
    let server = server
        .named("library", "1")
        .conversation_key(|member| member.0.to_owned());
    assert_eq!(server.tool_router::<()>().list_all().len(), 2);

    let tools = toolpact_rig::Tools::new(registry().conversation(Member("M-1")));
    let tools = tools.on_approval(|_| async { toolpact_rig::Decision::Approve });
    assert_eq!(tools.build(Provider::OpenAi).unwrap().len(), 2);
}
