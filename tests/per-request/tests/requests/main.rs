//! What a model is told and may call, when that depends on the request.

mod aliases;
mod search;
mod variables;

use pollster::block_on;
use toolpact::{Conversation, ConversationState, Outcome, ToolCall};

toolpact::snapshot_tools!("tenant", "library");

fn call(conversation: &Conversation<()>, tool: &str, arguments: &str) -> Outcome {
    block_on(conversation.call(ToolCall::new("1", tool, arguments)))
}

/// What the model reads.
fn text(outcome: &Outcome) -> String {
    outcome
        .result()
        .expect("the call does not wait")
        .output()
        .to_string()
}

fn stored(conversation: &Conversation<()>) -> ConversationState {
    serde_json::from_str(&serde_json::to_string(&conversation.state()).unwrap()).unwrap()
}
