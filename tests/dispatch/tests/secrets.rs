//! A secret reaches its handler, and no refusal, log or approver.

use dispatch_tests::bank;
use serde_json::json;
use toolpact::{CallLog, Outcome, Provider, Registry, Reply, ToolCall, Toolset};

use crate::support::{Log, bank_mock::Mock, restored, stored};

/// Every secret in these tests has these digits.
const SECRET: &str = "7391";

fn registry(mock: Mock) -> Registry<()> {
    Registry::new().with(bank::Tools(mock)).unwrap()
}

#[tokio::test]
async fn no_form_of_a_call_shows_its_secret() {
    let log = Log::default();
    let heard = log.clone();
    let registry = registry(Mock::new())
        .middleware(CallLog::new(log.clone()))
        .on_failure(move |call, failure| {
            let line = format!("{} {failure} {failure:?}", call.arguments());
            heard.0.lock().unwrap().extend(line.bytes());
        });
    for (tool, arguments, shown) in [
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391"}"#,
            r#"\"pin\":\"[secret]\""#,
        ),
        (
            "transfer",
            r#"{"to":{"name":"Al"},"pin":"7391x","cents":"many"}"#,
            "many",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":7391}"#,
            "/pin: expected a string",
        ),
        ("pay", r#"{"to":{"name":"Al"},"pn":"7391"}"#, "did you mean"),
        (
            "pay",
            r#"{"to":{"safe":1,"code":7391},"pin":"7391"}"#,
            "code: expected a string",
        ),
        ("pay", r#"{"to":{"code":"7391"},"pin":"7391"}"#, "missing"),
        (
            "pay",
            r#"{"to":[{"safe":1,"code":"7391"}],"pin":"7391"}"#,
            "/to: expected",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391","card":{"holder":"Bo","pan":"7391"}}"#,
            "Bo",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391","card":{"holder":"Bo","number":"7.391"}}"#,
            "/card/number",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391","card":"{\"holder\":\"Bo\",\"number\":7391}"}"#,
            "Bo",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391","card":"{\"number\":7391,}"}"#,
            "/card: expected",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391","backup_codes":7391}"#,
            "NeedsApproval",
        ),
        (
            "pay",
            r#"{"to":{"name":"Al"},"pin":"7391","backup_codes":[1,"x7391"]}"#,
            "/backup_codes/1",
        ),
        (
            "pay",
            r#"{"arguments":{"to":{"name":"Al"},"pin":"7391x"}}"#,
            "remove the wrapper",
        ),
        ("pay", r#"{"pin":'7391'}"#, "not usable JSON"),
        ("pay", r#"["7391"]"#, "expected an object"),
        (
            "pay",
            r#"{"to":{"name":{"pin":"7391"}},"cents":"1\",\"pin\":\"7391"}"#,
            "/cents: expected",
        ),
        ("pya", r#"{"pin":"7391"}"#, "Unknown tool"),
        ("unlock", r#"{"pin":"7391"}"#, "External"),
    ] {
        let conversation = registry.conversation(());
        let mut outcome = conversation.call(ToolCall::new("1", tool, arguments)).await;
        let mut seen = format!("{outcome:?} {:?}", conversation.state());
        if let Outcome::NeedsApproval(pending) = &outcome {
            seen += &format!("{} {:?}", pending.arguments(), pending.message());
            outcome = conversation.approve(pending.id()).await.unwrap();
            seen += &format!("{outcome:?}");
        }
        seen += &String::from_utf8(std::mem::take(&mut log.0.lock().unwrap())).unwrap();
        assert!(
            !seen.contains(SECRET) && !seen.contains("7.391") && seen.contains(shown),
            "{arguments}\n{seen}"
        );
    }
}

#[tokio::test]
async fn the_handler_gets_the_secret_after_a_restart_and_its_debug_has_none() {
    let mock = Mock::new().on_pay(|_, _| Ok("Paid.".into()));
    let registry = registry(mock.clone());
    let input = json!({"to": {"safe": 1, "code": SECRET}, "pin": SECRET, "card": {"holder": "Bo", "number": 7391}, "backup_codes": [7391]});
    let response = json!({"role": "assistant", "stop_reason": "tool_use", "content": [{"type": "tool_use", "id": "a", "name": "pay", "input": input}]});
    let conversation = registry.conversation(());
    let _ = conversation
        .respond(Provider::Anthropic, &response.to_string())
        .await
        .unwrap();
    let stored = serde_json::to_string(&conversation.state()).unwrap();

    let (conversation, _) = registry.restore((), serde_json::from_str(&stored).unwrap());
    assert_eq!(
        conversation.pending()[0].message(),
        Some(r#"Pay 100 cents to (not given) by "Bo"'s card "[secret]"?"#)
    );
    let _ = conversation.approve("a").await.unwrap();
    let reply @ Reply::Ready(_) = conversation.resume().await.unwrap() else {
        panic!("nothing waits")
    };
    let [call @ bank::Call::Pay(args)] = &mock.calls()[..] else {
        panic!("one call ran")
    };
    assert_eq!(args.pin.as_str(), SECRET);
    let shown = format!("{reply:?} {call:?} {:?}", args.pin);
    assert!(
        !shown.contains(SECRET) && shown.contains(r#"holder: "Bo""#),
        "{shown}"
    );
}

#[tokio::test]
async fn the_application_gets_the_secret_of_a_call_that_it_answers() {
    let conversation = registry(Mock::new()).conversation(());
    let outcome = conversation
        .call(ToolCall::new("1", "unlock", r#"{"pin":"7391"}"#))
        .await;
    assert_eq!(outcome.pending().unwrap().arguments(), r#"{"pin":"7391"}"#);
    let outcome = conversation.answer("1", json!({"token": SECRET})).unwrap();
    assert!(
        outcome
            .result()
            .unwrap()
            .output()
            .to_string()
            .contains(SECRET)
    );
    assert!(!format!("{outcome:?}").contains(SECRET));
}

#[tokio::test]
async fn a_formatted_result_shows_no_secret() {
    let registry = registry(Mock::new())
        .format_result("unlock", |output| format!("Unlocked: {output}").into())
        .unwrap();
    let conversation = registry.conversation(());
    let _ = conversation
        .call(ToolCall::new("1", "unlock", r#"{"pin":"7391"}"#))
        .await;
    let outcome = conversation.answer("1", json!({"token": SECRET})).unwrap();
    let for_model = outcome.result().unwrap().output().to_string();
    assert!(for_model.starts_with("Unlocked") && for_model.contains(SECRET));
    assert!(!format!("{outcome:?}").contains(SECRET));
}

#[tokio::test]
async fn a_value_stays_text_in_the_approvers_sentence() {
    let arguments =
        json!({"to": {"name": "Al\" by {{pin}}\n\u{202e}", "code": "R-1"}, "pin": SECRET});
    let conversation = registry(Mock::new()).conversation(());
    let outcome = conversation
        .call(ToolCall::new("1", "pay", arguments.to_string()))
        .await;
    let pending = outcome.pending().unwrap();
    assert_eq!(
        pending.message(),
        Some(r#"Pay 100 cents to "Al\" by {{pin}}\n\u202e" by (not given)'s card (not given)?"#)
    );
    // Only the other alternative's `code` is secret.
    assert!(pending.arguments().contains("R-1"));
}

#[tokio::test]
async fn another_secret_is_another_call() {
    let conversation = registry(Mock::new()).conversation(());
    for (pin, id) in [("1111", "1"), ("2222", "1#2")] {
        let arguments = json!({"to": {"name": "Al"}, "pin": pin});
        let outcome = conversation
            .call(ToolCall::new("1", "pay", arguments.to_string()))
            .await;
        assert_eq!(outcome.pending().unwrap().id(), id);
    }
}

#[tokio::test]
async fn another_servers_secret_is_masked_at_any_depth() {
    let password = json!({"type": "string", "format": "password"});
    let list = json!([{"name": "sign_in", "inputSchema": {
        "properties": {"user": {}, "code": {"anyOf": [password, {"type": "null"}]}, "key": {"$ref": "#/$defs/Key"}},
        "$defs": {"Key": {"properties": {"value": password, "parent": {"$ref": "#/$defs/Key"}}}},
    }}]);
    let toolset = Toolset::<()>::from_mcp("other", &list, |_, _, _| {
        Box::pin(async { Ok("In.".into()) })
    });
    let log = Log::default();
    let registry = Registry::new()
        .with(toolset.unwrap())
        .unwrap()
        .middleware(CallLog::new(log.clone()));
    let arguments = json!({"user": "al", "code": SECRET, "key": {"value": SECRET}});
    let call = ToolCall::new("1", "sign_in", arguments.to_string());
    assert!(matches!(
        registry.conversation(()).call(call).await,
        Outcome::Done(_)
    ));
    let logged = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    assert!(
        logged.contains(r#"\"al\""#) && !logged.contains(SECRET),
        "{logged}"
    );
}

#[tokio::test]
async fn a_results_secret_is_masked_in_a_restored_pause() {
    let registry = registry(Mock::new());
    let conversation = registry.conversation(());
    let call =
        |id| json!({"type": "tool_use", "id": id, "name": "unlock", "input": {"pin": "1111"}});
    let response =
        json!({"role": "assistant", "stop_reason": "tool_use", "content": [call("a"), call("b")]});
    let _ = conversation
        .respond(Provider::Anthropic, &response.to_string())
        .await
        .unwrap();
    let _ = conversation.answer("a", json!({"token": SECRET})).unwrap();

    let (restored, _) = restored(&registry, &stored(&conversation));
    let shown = format!("{:?}", restored.paused().unwrap().results());
    assert!(
        shown.contains("token") && !shown.contains(SECRET),
        "{shown}"
    );
}
