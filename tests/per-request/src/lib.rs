//! Two contracts, and handlers that say which tool ran.

use toolpact::{Invocation, Output, Registry, ToolError};

pub mod tenant {
    toolpact::include_tools!("tenant");
}

pub mod library {
    toolpact::include_tools!("library");
}

struct Echo;

type Cx<'a> = Invocation<'a, ()>;

impl tenant::Handler for Echo {
    type Context = ();

    async fn create_issue(
        &self,
        _: Cx<'_>,
        args: tenant::CreateIssueArgs,
    ) -> Result<tenant::CreateIssueResult, ToolError> {
        Ok(tenant::CreateIssueResult {
            project: args.project,
        })
    }

    async fn search(&self, _: Cx<'_>, args: tenant::SearchArgs) -> Result<Output, ToolError> {
        Ok(Output::json(&args)?)
    }

    async fn ping(&self, _: Cx<'_>, _: tenant::PingArgs) -> Result<Output, ToolError> {
        Ok("pong".into())
    }
}

impl library::Handler for Echo {
    type Context = ();

    async fn help(&self, _: Cx<'_>, _: library::HelpArgs) -> Result<Output, ToolError> {
        Ok("helped".into())
    }

    async fn renew_loan(&self, _: Cx<'_>, _: library::RenewLoanArgs) -> Result<Output, ToolError> {
        Ok("renewed".into())
    }

    async fn reserve_room(
        &self,
        _: Cx<'_>,
        _: library::ReserveRoomArgs,
    ) -> Result<Output, ToolError> {
        Ok("reserved".into())
    }

    async fn waive_fine(&self, _: Cx<'_>, _: library::WaiveFineArgs) -> Result<Output, ToolError> {
        Ok("waived".into())
    }
}

pub fn tenant_toolset() -> toolpact::Toolset<()> {
    tenant::Tools(Echo).into()
}

pub fn unbound() -> Registry<()> {
    Registry::new()
        .with(tenant::Tools(Echo))
        .expect("its names are distinct")
}

pub fn searchable() -> Registry<()> {
    Registry::new()
        .with(library::Tools(Echo))
        .expect("its names are distinct")
}

pub fn variables(projects: &[&str]) -> tenant::Variables {
    let projects = projects.iter().map(|key| key.to_string()).collect();
    tenant::Variables {
        today: "2027-03-01".into(),
        projects,
    }
}

/// A response in which the model searches for `query`, for the two providers with a form of their own.
pub fn search_response(provider: toolpact::Provider, query: &str) -> serde_json::Value {
    let arguments = serde_json::json!({"query": query});
    match provider {
        toolpact::Provider::Anthropic => {
            serde_json::json!({"role": "assistant", "stop_reason": "tool_use", "content": [
                {"type": "tool_use", "id": "s1", "name": "search_tools", "input": arguments},
            ]})
        }
        _ => serde_json::json!({"status": "completed", "output": [
            {"type": "tool_search_call", "call_id": "s1", "execution": "client", "status": "completed", "arguments": arguments},
        ]}),
    }
}
