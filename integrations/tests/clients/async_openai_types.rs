//! The Responses API's types. `programs` covers Chat Completions.

use async_openai::types::responses::{InputItem, Tool};
use serde_json::json;
use toolpact::{Provider, ToolResult, Turn};

use crate::{awkward, declared, each};

#[test]
fn declarations_pass_through_unchanged() {
    let declared = declared(&awkward(), Provider::OpenAiResponses);
    let tools: Vec<Tool> = serde_json::from_value(declared.clone()).unwrap();
    let sent = json!(tools);
    assert_eq!(sent, declared);
    assert_eq!(each(&sent, "/parameters"), each(&declared, "/parameters"));
    assert_eq!(each(&sent, "/strict"), ["true", "false"]);
}

#[test]
fn messages_pass_through_unchanged() {
    let call = json!({"type": "function_call", "call_id": "a", "name": "track", "arguments": "{}"});
    let response = json!({"status": "completed", "output": [call]});
    let turn = Turn::from_value(Provider::OpenAiResponses, &response).unwrap();
    let result = ToolResult::done(&turn.calls()[0], "In Oslo.");
    let messages = json!(turn.messages(&[result]).unwrap());
    let items: Vec<InputItem> = serde_json::from_value(messages.clone()).unwrap();
    assert_eq!(json!(items), messages);
}
