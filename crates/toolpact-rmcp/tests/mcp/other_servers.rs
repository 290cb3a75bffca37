//! The tools of a server that is written with rmcp's macros, beside ours.

use rmcp::{
    ServerHandler,
    model::{CallToolRequestParams, JsonObject},
    tool, tool_handler, tool_router,
};
use toolpact::{Outcome, Output, Provider, Registry, ToolCall, Toolset};

use crate::support::{Client, Era, connect};

#[derive(Clone)]
struct Notes;

#[tool_router]
impl Notes {
    #[tool(
        name = "notes.echo",
        description = "Says its arguments back.",
        annotations(read_only_hint = true)
    )]
    fn echo(&self, arguments: JsonObject) -> String {
        serde_json::to_string(&arguments).unwrap()
    }

    #[tool(description = "Deletes every note.")]
    fn wipe(&self) -> Result<String, String> {
        Err("The notes are locked.".into())
    }
}

#[tool_handler]
impl ServerHandler for Notes {}

/// The context is the connection, which each call borrows.
async fn notes() -> (Toolset<Client>, Client) {
    let client = connect(Notes, Era::Session).await;
    let list = client.list_tools(None).await.unwrap();
    let toolset = Toolset::<Client>::from_mcp("notes", &list, |cx, name, arguments| {
        Box::pin(async move {
            let request = CallToolRequestParams::new(name).with_arguments(arguments);
            Output::from_mcp(&cx.context().call_tool(request).await?)
        })
    });
    (toolset.unwrap(), client)
}

#[tokio::test]
async fn arguments_go_as_sent_and_a_chosen_tool_needs_approval() {
    let (toolset, client) = notes().await;
    let toolset = toolset.require_approval(|tool| tool.annotations()["readOnlyHint"] != true);
    let conversation = Registry::new().with(toolset).unwrap().conversation(client);

    let arguments = r#"{"count":"7","note":null}"#;
    let outcome = conversation
        .call(ToolCall::new("a", "notes_echo", arguments))
        .await;
    assert_eq!(outcome.result().unwrap().output().to_string(), arguments);

    let outcome = conversation.call(ToolCall::new("b", "wipe", "{}")).await;
    assert!(matches!(outcome, Outcome::NeedsApproval(_)));
    let Outcome::Failed(result) = conversation.approve("b").await.unwrap() else {
        panic!("the server's error was lost");
    };
    assert_eq!(result.output().to_string(), "The notes are locked.");
}

#[tokio::test]
async fn a_deferred_tool_is_declared_once_it_is_found() {
    let (toolset, client) = notes().await;
    let registry = Registry::new()
        .with(toolset.defer_loading(|_| true))
        .unwrap();
    let conversation = registry.conversation(client);
    let declares_wipe = || {
        conversation
            .declarations(Provider::OpenAi)
            .unwrap()
            .as_str()
            .contains("Deletes every note")
    };
    assert!(!declares_wipe());
    let _ = conversation
        .call(ToolCall::new("a", "search_tools", r#"{"query":"delete"}"#))
        .await;
    assert!(declares_wipe());
}
