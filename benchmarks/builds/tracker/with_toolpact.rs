mod domain;

mod tools {
    toolpact::include_tools!();
}

use domain::{Issue, NoSuchIssue, Tracker};
use toolpact::{Invocation, Registry, ToolError};
use tools::*;

type Cx<'a> = Invocation<'a, ()>;
type Answer<T = Issue> = Result<T, ToolError>;

impl Handler for Tracker {
    type Context = ();

    async fn create_issue(&self, _: Cx<'_>, args: CreateIssueArgs) -> Answer {
        Ok(self.create(args.title, args.priority))
    }

    async fn search_issues(&self, _: Cx<'_>, args: SearchIssuesArgs) -> Answer<SearchIssuesResult> {
        let issues = self.search(&args.query, args.state, args.limit);
        Ok(SearchIssuesResult { issues })
    }

    async fn get_issue(&self, _: Cx<'_>, args: GetIssueArgs) -> Answer {
        Ok(self.update(args.id, |_| {})?)
    }

    async fn set_priority(&self, _: Cx<'_>, args: SetPriorityArgs) -> Answer {
        Ok(self.update(args.id, |it| it.priority = args.priority)?)
    }

    async fn set_state(&self, _: Cx<'_>, args: SetStateArgs) -> Answer {
        Ok(self.update(args.id, |it| it.state = args.state)?)
    }

    async fn assign(&self, _: Cx<'_>, args: AssignArgs) -> Answer {
        Ok(self.update(args.id, |it| it.assignee = args.assignee)?)
    }

    async fn log_time(&self, _: Cx<'_>, args: LogTimeArgs) -> Answer {
        Ok(self.update(args.id, |it| it.minutes += args.minutes)?)
    }

    async fn add_link(&self, _: Cx<'_>, args: AddLinkArgs) -> Answer {
        Ok(self.update(args.id, |it| it.links.push(args.link))?)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let registry = Registry::new()
        .with(Tools(Tracker::default()))?
        .explain_error(|error: &NoSuchIssue| Some(error.to_string()));
    let server = toolpact_rmcp::Server::new(registry, |_| async { Ok(()) })?;
    Ok(server.serve_stdio().await?)
}
