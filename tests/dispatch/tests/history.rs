//! A request's history agrees with its tools.

use serde_json::{Value, json};
use toolpact::Provider;

use crate::support::*;

fn with_thinking(provider: Provider, signature: &str) -> Value {
    let content = match provider {
        Provider::Anthropic => {
            json!([{"type": "thinking", "thinking": "", "signature": signature}, {"type": "text", "text": "Yes."}])
        }
        _ => {
            json!([{"reasoningContent": {"reasoningText": {"signature": signature}}}, {"text": "Yes."}])
        }
    };
    json!({"role": "assistant", "content": content})
}

fn signatures(history: &[Value]) -> Vec<&'static str> {
    let text = json!(history).to_string();
    Vec::from_iter(
        ["one", "two", "three"]
            .into_iter()
            .filter(|signature| text.contains(signature)),
    )
}

#[test]
fn thinking_goes_once_when_the_tools_change_also_across_a_restore() {
    for provider in [Provider::Anthropic, Provider::Bedrock] {
        let (all, _) = shop();
        let conversation = all.conversation(());
        let mut history = vec![json!({"role": "user", "content": "Hello."})];
        conversation
            .prepare_request(provider, &mut history)
            .unwrap();
        history.extend([
            with_thinking(provider, "one"),
            with_thinking(provider, "two"),
        ]);

        let (same, _) = restored(&all, &stored(&conversation));
        same.prepare_request(provider, &mut history).unwrap();
        assert_eq!(signatures(&history), ["one", "two"]);

        let mut only_appended = history.clone();
        let fewer = all.tagged("read").unwrap();
        let (changed, _) = restored(&fewer, &stored(&same));
        assert_eq!(
            changed
                .prepare_request(provider, &mut history)
                .unwrap()
                .iter()
                .len(),
            2
        );
        assert_eq!((signatures(&history).len(), history.len()), (0, 3));

        // Whether or not the application kept the edited history, the next request is the same.
        let (later, _) = restored(&fewer, &stored(&changed));
        for history in [&mut history, &mut only_appended] {
            history.push(with_thinking(provider, "three"));
            later.prepare_request(provider, history).unwrap();
            assert_eq!(signatures(history), ["three"]);
        }
        assert_eq!(history, only_appended);
    }
}

#[test]
fn a_history_of_unknown_tools_loses_its_thinking_and_its_references_to_what_is_gone() {
    let reference = |name| json!({"type": "tool_reference", "tool_name": name});
    let found =
        |content: Value| json!({"type": "tool_result", "tool_use_id": "a", "content": content});
    let hosted = |references: Value| json!({"type": "tool_search_tool_result", "content": {"tool_references": references}});
    let mut history = vec![
        json!({"role": "assistant", "content": [{"type": "redacted_thinking", "data": "one"}]}),
        json!({"role": "user", "content": [found(json!([reference("gone"), reference("rules")])), found(json!([reference("gone")]))]}),
        json!({"role": "assistant", "content": [hosted(json!([reference("gone")]))]}),
    ];
    shop()
        .0
        .conversation(())
        .prepare_request(Provider::Anthropic, &mut history)
        .unwrap();
    let none_left = found("The tools that were found are no longer available.".into());
    assert_eq!(
        history,
        [
            json!({"role": "user", "content": [found(json!([reference("rules")])), none_left]}),
            json!({"role": "assistant", "content": [hosted(json!([]))]}),
        ]
    );
}
