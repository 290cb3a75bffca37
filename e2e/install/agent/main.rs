//! Has no contract or build script: the types and one handler come from a library.

use shop_tools::{billing, tool_handler::ToolHandler, tools};
use toolpact::{Invocation, Outcome, Output, Registry, ToolCall, ToolError};

struct Accounts;

impl billing::Handler for Accounts {
    type Context = ();

    async fn get_invoice(
        &self,
        _cx: Invocation<'_, ()>,
        args: billing::GetInvoiceArgs,
    ) -> Result<Output, ToolError> {
        Ok(format!("Invoice {} of {}: 950", args.number, args.issued).into())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), toolpact::RegistryError> {
    let registry = Registry::new()
        .with(tools::Tools(ToolHandler))?
        .with(billing::Tools(Accounts))?;
    let conversation = registry.conversation(());
    for (tool, arguments) in [
        ("greet", r#"{"name": "Ada", "tone": "formal"}"#),
        ("get_invoice", r#"{"number": 7, "issued": "2024-02-29"}"#),
    ] {
        let call = ToolCall::new(tool, tool, arguments);
        match conversation.call(call).await {
            Outcome::Done(result) => println!("{}", result.output()),
            other => panic!("{tool} did not run: {other:?}"),
        }
    }
    Ok(())
}
