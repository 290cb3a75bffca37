use std::io;

use toolpact::Provider;
use toolpact_schema::Json;

use crate::{ORDERS, Project, Run, compact};

#[test]
fn every_provider_gets_one_declaration_per_tool_listed_or_not() {
    let project = Project::with("tools.yaml", format!("providers: [mcp]\n{ORDERS}"));
    for provider in Provider::ALL {
        let run = project.run(&format!("schema --provider {provider}"));
        assert_eq!(run.status, 0, "{}", run.err);
        assert_eq!(Json::parse(&run.out).unwrap().as_array().unwrap().len(), 3);
    }
    let mcp = Json::parse(&project.run("schema --provider MCP").out).unwrap();
    let expected = r#"{"type": "object",
        "properties": {"cents": {"type": "integer", "description": "The amount."}},
        "required": ["cents"], "additionalProperties": false}"#;
    let shown = mcp.pointer("/1/inputSchema").unwrap();
    assert_eq!(shown.to_string(), compact(expected));
}

#[test]
fn a_provider_that_cannot_express_a_tool_is_a_finding() {
    let map = "type: object, additionalProperties: {type: string}, description: The amount";
    let contract = ORDERS.replace("type: integer, description: The amount", map);
    let project = Project::with("tools.yaml", format!("providers: [mcp]\n{contract}"));
    let run = project.run("schema --provider openai");
    assert_eq!((run.status, &*run.out), (1, ""));
    assert!(run.err.contains("tools.yaml:12:"), "{}", run.err);
}

#[test]
fn an_unknown_provider_gets_the_known_ones() {
    let run = Project::with("tools.yaml", ORDERS).run("schema --provider opnai");
    assert_eq!(run.status, 2);
    assert!(run.err.contains("openai"), "{}", run.err);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let project = Project::with("tools.yaml", ORDERS);
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let run = Run::of(project.command("schema --provider mcp").stdout(writer));
    assert_eq!((run.status, &*run.err), (2, ""));
}

#[test]
fn types_has_each_type_once() {
    let contract = "
types:
  Issue: {fields: {state: {enum: {open: To do.}, nullable: true, aliases: [status]}, parent: {type: Issue, optional: true}}}
tools:
  - {name: get_issue, description: Fetches one., args: {id: {type: integer, x-rust-type: u8, description: Which.}}, returns: {type: Issue}}
  - {name: list, description: Fetches all., returns: {type: array, items: {type: Issue}}}
";
    let contract = format!("lints: {{missing-description: allow}}{contract}");
    insta::assert_snapshot!(
        Project::with("tools.yaml", contract)
            .run("schema --types")
            .exits(0)
            .out
    );
}
