//! The tools, run as rig runs them. `integrations/` tests them in an agent, over HTTP.

mod calls;
mod waiting;

use std::sync::Arc;

use order_support::Customer;
use rig_core::tool::{DynamicTool, ToolExecutionError};
use serde_json::Value;
use toolpact::Conversation;

fn shop(customer: u32) -> Arc<Conversation<Customer>> {
    let registry = order_support::registry().unwrap();
    Arc::new(registry.conversation(Customer { id: customer }))
}

async fn call(
    tools: &[DynamicTool],
    name: &str,
    arguments: Value,
) -> Result<String, ToolExecutionError> {
    let tool = tools.iter().find(|tool| tool.name() == name).unwrap();
    Ok(tool.execute(arguments).await?.render())
}
