mod domain;

use domain::{Issue, NoSuchIssue, Priority, State, Tracker};
use rmcp::{
    Json, ServerHandler, ServiceExt, handler::server::wrapper::Parameters, tool, tool_handler,
    tool_router,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

type Answer<T = Issue> = Result<Json<T>, String>;

impl From<NoSuchIssue> for String {
    fn from(error: NoSuchIssue) -> Self {
        error.to_string()
    }
}

#[derive(Deserialize, JsonSchema)]
struct CreateIssue {
    /// One line about it.
    #[schemars(length(min = 1))]
    title: String,
    /// How urgent it is.
    #[serde(default = "normal")]
    priority: Priority,
}

fn normal() -> Priority {
    Priority::Normal
}

#[derive(Deserialize, JsonSchema)]
struct SearchIssues {
    /// Words from the title.
    query: String,
    /// Whether work remains.
    state: Option<State>,
    /// Most matches.
    #[serde(default = "ten")]
    #[schemars(range(max = 50))]
    limit: usize,
}

fn ten() -> usize {
    10
}

#[derive(Serialize, JsonSchema)]
struct Found {
    issues: Vec<Issue>,
}

#[derive(Deserialize, JsonSchema)]
struct GetIssue {
    /// The issue's number.
    id: u64,
}

#[derive(Deserialize, JsonSchema)]
struct SetPriority {
    /// The issue's number.
    id: u64,
    /// How urgent it is.
    priority: Priority,
}

#[derive(Deserialize, JsonSchema)]
struct SetState {
    /// The issue's number.
    id: u64,
    /// Whether work remains.
    state: State,
}

#[derive(Deserialize, JsonSchema)]
struct Assign {
    /// The issue's number.
    id: u64,
    /// A user name.
    assignee: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct LogTime {
    /// The issue's number.
    id: u64,
    /// Time spent.
    #[schemars(range(min = 1))]
    minutes: u32,
}

#[derive(Deserialize, JsonSchema)]
struct AddLink {
    /// The issue's number.
    id: u64,
    /// A web page.
    link: Url,
}

#[tool_router]
impl Tracker {
    #[tool(description = "Opens a new issue.")]
    async fn create_issue(&self, Parameters(args): Parameters<CreateIssue>) -> Answer {
        Ok(Json(self.create(args.title, args.priority)))
    }

    #[tool(description = "Finds issues by their titles.")]
    async fn search_issues(&self, Parameters(args): Parameters<SearchIssues>) -> Answer<Found> {
        let issues = self.search(&args.query, args.state, args.limit);
        Ok(Json(Found { issues }))
    }

    #[tool(description = "Gives one issue with its time and links.")]
    async fn get_issue(&self, Parameters(args): Parameters<GetIssue>) -> Answer {
        Ok(Json(self.update(args.id, |_| {})?))
    }

    #[tool(description = "Changes how urgent an issue is.")]
    async fn set_priority(&self, Parameters(args): Parameters<SetPriority>) -> Answer {
        Ok(Json(
            self.update(args.id, |it| it.priority = args.priority)?,
        ))
    }

    #[tool(description = "Closes an issue, or opens it again.")]
    async fn set_state(&self, Parameters(args): Parameters<SetState>) -> Answer {
        Ok(Json(self.update(args.id, |it| it.state = args.state)?))
    }

    #[tool(description = "Hands an issue to a person, or to nobody.")]
    async fn assign(&self, Parameters(args): Parameters<Assign>) -> Answer {
        Ok(Json(
            self.update(args.id, |it| it.assignee = args.assignee)?,
        ))
    }

    #[tool(description = "Records time that was spent on an issue.")]
    async fn log_time(&self, Parameters(args): Parameters<LogTime>) -> Answer {
        Ok(Json(self.update(args.id, |it| it.minutes += args.minutes)?))
    }

    #[tool(description = "Attaches a web page to an issue.")]
    async fn add_link(&self, Parameters(args): Parameters<AddLink>) -> Answer {
        Ok(Json(self.update(args.id, |it| it.links.push(args.link))?))
    }
}

#[tool_handler]
impl ServerHandler for Tracker {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = Tracker::default().serve(rmcp::transport::stdio()).await?;
    server.waiting().await?;
    Ok(())
}
