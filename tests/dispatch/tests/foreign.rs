//! Calls of tools that toolpact cannot have declared wait for the application.

use serde_json::{Value, json};
use toolpact::{CallLog, Provider, Registry, ToolError};

use crate::support::*;

#[tokio::test]
async fn each_gets_its_own_kind_of_answer_also_after_a_restore() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    let body = json!({"status": "completed", "output": [
        {"type": "custom_tool_call", "call_id": "a", "name": "lookup", "input": "SELECT 1;\n"},
        {"type": "function_call", "call_id": "b", "namespace": "crm", "name": "rules", "arguments": "{}"},
        {"type": "apply_patch_call", "call_id": "c", "status": "in_progress", "operation": {"path": "a.txt"}},
        {"type": "mcp_approval_request", "id": "d", "name": "wipe", "arguments": "{}"},
        {"type": "function_call", "call_id": "e", "name": "rules", "arguments": "{}"},
    ]});
    let reply = conversation
        .respond(Provider::OpenAiResponses, &body.to_string())
        .await;
    assert_eq!(paused(reply.unwrap()), ["a", "b", "c", "d"]);

    let (conversation, refused) = restored(&registry, &stored(&conversation));
    assert!(refused.is_empty());
    let waiting = conversation.pending();
    assert!(
        waiting
            .iter()
            .all(|pending| pending.call().is_foreign() && !pending.needs_approval())
    );
    assert_eq!(
        Vec::from_iter(waiting.iter().map(|pending| pending.tool())),
        [
            "lookup",
            "crm.rules",
            "apply_patch_call",
            "mcp_approval_request"
        ]
    );
    assert_eq!(
        (waiting[0].call().arguments(), waiting[0].arguments()),
        ("SELECT 1;\n", r#""SELECT 1;\n""#)
    );
    for id in ["a", "b", "d"] {
        let _ = conversation.answer(id, "Noted.").unwrap();
    }
    let _ = conversation
        .fail("c", ToolError::for_model("No such file."))
        .unwrap();

    let exchange = ready(conversation.resume().await.unwrap());
    let expected = json!([
        {"type": "custom_tool_call_output", "call_id": "a", "output": "Noted."},
        {"type": "function_call_output", "call_id": "b", "output": "Noted."},
        {"type": "apply_patch_call_output", "call_id": "c", "status": "failed", "output": "No such file."},
        {"type": "mcp_approval_response", "approval_request_id": "d", "approve": false},
        {"type": "function_call_output", "call_id": "e", "output": "30 days"},
    ]);
    assert_eq!(Value::from(&exchange.messages()[5..]), expected);
    assert_eq!(Value::from(&exchange.messages()[..5]), body["output"]);
    assert_eq!(mock.calls().len(), 1);
}

#[tokio::test]
async fn a_custom_tool_of_chat_completions_waits_too() {
    let conversation = shop().0.conversation(());
    let call = json!({"id": "a", "type": "custom", "custom": {"name": "rules", "input": ""}});
    let body = json!({"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}]});
    assert_eq!(
        paused(
            conversation
                .respond(Provider::OpenAi, &body.to_string())
                .await
                .unwrap()
        ),
        ["a"]
    );
    let _ = conversation.answer("a", "Done.").unwrap();
    let exchange = ready(conversation.resume().await.unwrap());
    assert_eq!(exchange.messages()[0]["tool_calls"][0], call);
    assert_eq!(
        exchange.messages()[1],
        json!({"role": "tool", "tool_call_id": "a", "content": "Done."})
    );
}

#[tokio::test]
async fn a_providers_own_tool_is_declared_only_to_it_and_waits_for_the_application() {
    let bash = json!({"type": "bash_20250124", "name": "bash"});
    let registry = shop()
        .0
        .with_provider_tool(Provider::Anthropic, bash.clone())
        .unwrap();
    let conversation = registry.conversation(());
    let declared =
        |provider| serde_json::to_value(conversation.declarations(provider).unwrap()).unwrap();
    assert_eq!(declared(Provider::Anthropic)[0], bash);
    assert!(!declared(Provider::OpenAi).to_string().contains("bash"));

    let pending = park(&conversation, "a", "bash", r#"{"command":"ls"}"#).await;
    assert!(!pending.needs_approval());
    for (names, has_bash) in [(["rules", "bash"], true), (["rules", "ask"], false)] {
        let declared = registry
            .only(names)
            .unwrap()
            .declarations(Provider::Anthropic)
            .unwrap();
        assert_eq!(declared.as_str().contains("bash"), has_bash);
    }
    let twice = registry.only(["bash", "bash"]).unwrap();
    assert_eq!(
        serde_json::to_value(twice.declarations(Provider::Anthropic).unwrap()).unwrap(),
        json!([bash])
    );
    for (provider, is_free) in [(Provider::Anthropic, false), (Provider::Bedrock, true)] {
        let again = registry.clone().with_provider_tool(provider, bash.clone());
        assert_eq!(again.is_ok(), is_free);
    }
    assert!(
        registry
            .with_provider_tool(Provider::Anthropic, json!({"name": "refund"}))
            .is_err()
    );
}

fn with_openai_tools() -> Registry<()> {
    let declarations = [
        json!({"type": "custom", "name": "sql"}),
        json!({"type": "namespace", "name": "crm", "tools": []}),
        json!({"type": "shell"}),
    ];
    declarations.into_iter().fold(shop().0, |registry, tool| {
        registry
            .with_provider_tool(Provider::OpenAiResponses, tool)
            .unwrap()
    })
}

#[tokio::test]
async fn a_subset_refuses_the_provider_tools_that_it_left_out() {
    let body = json!({"status": "completed", "output": [
        {"type": "custom_tool_call", "call_id": "a", "name": "sql", "input": "DROP TABLE t;"},
        {"type": "function_call", "call_id": "b", "namespace": "crm", "name": "wipe", "arguments": "{}"},
        {"type": "shell_call", "call_id": "c", "action": {"commands": ["ls"]}},
        {"type": "custom_tool_call", "call_id": "d", "name": "declared_elsewhere", "input": ""},
    ]})
    .to_string();
    let registry = with_openai_tools();
    let conversation = registry.conversation(());
    let reply = conversation.respond(Provider::OpenAiResponses, &body).await;
    assert_eq!(paused(reply.unwrap()), ["a", "b", "c", "d"]);
    let state = stored(&conversation);

    for (kept, waiting) in [
        ("rules", &["d"][..]),
        ("sql", &["a", "d"]),
        ("crm", &["b", "d"]),
        ("shell", &["c", "d"]),
    ] {
        let subset = registry.only([kept]).unwrap().only([kept]).unwrap();
        let conversation = subset.conversation(());
        let reply = conversation.respond(Provider::OpenAiResponses, &body).await;
        assert_eq!(paused(reply.unwrap()), waiting, "{kept}");

        let (conversation, refused) = restored(&subset, &state);
        assert_eq!(conversation.pending().len(), waiting.len(), "{kept}");
        assert_eq!(refused.len(), 4 - waiting.len(), "{kept}");
    }
}

#[test]
fn naming_a_tool_of_ours_does_not_give_a_subset_the_providers_tool_of_that_type() {
    let registry = with_openai_tools().with(tool("shell")).unwrap();
    let subset = registry.only(["shell"]).unwrap();
    let declared = subset.declarations(Provider::OpenAiResponses).unwrap();
    let declared = serde_json::to_value(declared).unwrap();
    assert_eq!(declared.as_array().unwrap().len(), 1);
    assert_eq!(declared[0]["type"], "function");
}

#[tokio::test]
async fn a_call_of_anthropics_own_tool_is_not_logged_or_counted() {
    let log = Log::default();
    let bash = json!({"type": "bash_20250124", "name": "bash"});
    let registry = shop().0.with_provider_tool(Provider::Anthropic, bash);
    let registry = registry.unwrap().middleware(CallLog::new(log.clone()));
    let conversation = registry.conversation(());
    park(&conversation, "a", "bash", r#"{"command":"ls"}"#).await;
    let error = ToolError::for_model("No shell.");
    let _ = conversation.fail("a", error).unwrap();
    assert!(log.0.lock().unwrap().is_empty());
    assert!(!stored(&conversation).contains("bash"));
}
