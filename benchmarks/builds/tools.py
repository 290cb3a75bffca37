"""Any number of tools, each written twice: as a contract with its handler, and as rmcp macros."""

from dataclasses import dataclass
from itertools import islice, product
from string import Template

TEAMS = [
    "sales",
    "billing",
    "support",
    "legal",
    "hiring",
    "travel",
    "design",
    "safety",
    "research",
    "press",
]
THINGS = [
    "order",
    "invoice",
    "ticket",
    "report",
    "project",
    "account",
    "meeting",
    "contract",
    "asset",
    "survey",
]
VERBS = [
    "find",
    "copy",
    "merge",
    "export",
    "archive",
    "restore",
    "assign",
    "review",
    "share",
    "close",
]


@dataclass(frozen=True)
class Tool:
    team: str
    thing: str
    verb: str

    def fill(self, template: str, **others: str) -> str:
        words = (self.verb, self.team, self.thing)
        return Template(template).substitute(
            others,
            name="_".join(words),
            Name="".join(word.title() for word in words),
            thing=self.thing,
            description=f"Use this to {self.verb} each {self.thing} of the {self.team} team"
            " that matches a query. It gives the number of matches and a summary.",
        )


def tools(count: int) -> list[Tool]:
    return [Tool(*words) for words in islice(product(TEAMS, THINGS, VERBS), count)]


def filled(template: str, count: int, **others: str) -> str:
    return "".join(tool.fill(template, **others) for tool in tools(count))


CONTRACT_TOOL = """\
  - name: $name
    description: $description
    args:
      query: {type: string, minLength: 1, maxLength: 200, description: Words from the title.}
      owner: {type: string, pattern: "^U-[0-9]{6}$$", description: Who owns the $thing.}
      state: {enum: [draft, open, closed], optional: true, description: The state of the $thing.}
      limit: {type: integer, minimum: 1, maximum: 50, default: 10, description: Most matches.}
      tags: {type: array, items: {type: string}, optional: true, description: Tags it must have.}
      years:
        description: When the $thing was made.
        optional: true
        fields:
          first: {type: integer, description: The first year.}
          last: {type: integer, description: The last year.}
"""

RETURNS = "    returns: {type: Matches}\n"

TYPES = """\
types:
  Matches:
    description: What a tool has found.
    fields:
      count: {type: integer, description: How many match.}
      summary: {type: string, description: One line about them.}
"""

BODY = """\
        let tags = args.tags.unwrap_or_default().join(", ");
        let years = args.years.map(|years| years.last - years.first);
        let summary = format!("$name: {} {} {:?} {tags} {years:?}", args.query, args.owner, args.state);
"""

HANDLER_METHOD = f"""
    async fn $name(&self, _cx: Invocation<'_, ()>, args: tools::${{Name}}Args) -> Result<$result, ToolError> {{
{BODY}        Ok($answer)
    }}
"""

HANDLER = """\
use toolpact::{Invocation, Provider, Registry, ToolCall, ToolError};

mod tools {
    toolpact::include_tools!();
}

struct Office;

impl tools::Handler for Office {
    type Context = ();
$methods}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let registry = Registry::new().with(tools::Tools(Office))?;
    println!("{}", registry.declarations(Provider::Mcp)?);
    let conversation = registry.conversation(());
    for line in std::io::stdin().lines() {
        let line = line?;
        let (tool, arguments) = line.split_once(' ').ok_or("give a tool and its arguments")?;
        println!("{:?}", conversation.call(ToolCall::new("1", tool, arguments)).await);
    }
    Ok(())
}
"""

RMCP_TYPES = """
#[derive(Debug, Deserialize, JsonSchema)]
struct ${Name}Args {
    /// Words from the title.
    #[schemars(length(min = 1, max = 200))]
    query: String,
    /// Who owns the $thing.
    #[schemars(regex(pattern = "^U-[0-9]{6}$$"))]
    owner: String,
    /// The state of the $thing.
    state: Option<${Name}State>,
    /// Most matches.
    #[serde(default = "ten")]
    #[schemars(range(min = 1, max = 50))]
    limit: i64,
    /// Tags it must have.
    tags: Option<Vec<String>>,
    /// When the $thing was made.
    years: Option<${Name}Years>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ${Name}State {
    Draft,
    Open,
    Closed,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct ${Name}Years {
    /// The first year.
    first: i64,
    /// The last year.
    last: i64,
}
"""

RMCP_METHOD = f"""
    #[tool(description = "$description")]
    async fn $name(&self, Parameters(args): Parameters<${{Name}}Args>) -> Result<$result, ErrorData> {{
{BODY}        Ok($answer)
    }}
"""

RMCP_SERVER = """\
use rmcp::{
    ErrorData, Json, ServerHandler, ServiceExt,
    handler::server::wrapper::Parameters,
    schemars::{self, JsonSchema},
    tool, tool_handler, tool_router,
};
use serde::{Deserialize, Serialize};

/// What a tool has found.
#[derive(Serialize, JsonSchema)]
struct Matches {
    /// How many match.
    count: i64,
    /// One line about them.
    summary: String,
}

fn ten() -> i64 {
    10
}
$types
struct Office;

#[tool_router]
impl Office {$methods}

#[tool_handler]
impl ServerHandler for Office {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Office.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
"""


TEXT_ANSWER = 'format!("{} of {summary}", args.limit)'
TYPED_ANSWER = "Matches { count: args.limit, summary }"


def contract(count: int, *, typed_results: bool = True) -> str:
    if typed_results:
        return f"{TYPES}tools:\n{filled(CONTRACT_TOOL + RETURNS, count)}"
    return f"tools:\n{filled(CONTRACT_TOOL, count)}"


def handler(count: int, *, typed_results: bool) -> str:
    if typed_results:
        result, answer = "tools::Matches", f"tools::{TYPED_ANSWER}"
    else:
        result, answer = "toolpact::Output", f"{TEXT_ANSWER}.into()"
    methods = filled(HANDLER_METHOD, count, result=result, answer=answer)
    return Template(HANDLER).substitute(methods=methods)


def rmcp_server(count: int, *, typed_results: bool) -> str:
    if typed_results:
        result, answer = "Json<Matches>", f"Json({TYPED_ANSWER})"
    else:
        result, answer = "String", TEXT_ANSWER
    methods = filled(RMCP_METHOD, count, result=result, answer=answer)
    return Template(RMCP_SERVER).substitute(
        types=filled(RMCP_TYPES, count), methods=methods
    )
