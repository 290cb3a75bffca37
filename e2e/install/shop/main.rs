mod tool_handler;
mod tools;

use toolpact::{Outcome, ToolCall};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), toolpact::RegistryError> {
    let conversation = tool_handler::registry()?.conversation(());
    for arguments in [r#"{"name": "Ada"}"#, r#"{"name": ""}"#] {
        let call = ToolCall::new("call-1", "greet", arguments);
        match conversation.call(call).await {
            Outcome::Done(result) => println!("done: {}", result.output()),
            Outcome::Failed(result) => println!("failed: {}", result.output()),
            Outcome::NeedsApproval(pending) | Outcome::External(pending) => {
                println!("{} waits for you", pending.tool());
            }
        }
    }
    Ok(())
}
