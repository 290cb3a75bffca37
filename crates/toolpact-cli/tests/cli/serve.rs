//! `toolpact serve`, as an MCP client sees it.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;
use test_support::Run;

const MAIN: &str = r#"
providers: [openai]
include: [parts/*.yaml]
variables: {teams: {example: [cards]}}
errors: {gone: "No order {{id}}."}
"#;

const PART: &str = r#"
lints: {missing-description: allow}
name: find
description: Finds an order.
args: {order_id: {type: integer}, team: {type: string, enum_from: teams, optional: true}}
max_invocations: 3
examples:
  - {arguments: {order_id: 1}, error: gone}
  - {arguments: {order_id: 2}, result: Two.}
  - {arguments: {order_id: 3}, result: Three.}
"#;

const OTHERS: &str = r#"
  - {name: erase, description: Deletes all., approval_mode: conditional}
  - name: stats
    description: Counts the sales.
    declaration_only: true
    returns: {fields: {days: {type: array, items: {type: string, format: date}}, best: {type: string, optional: true, examples: [Socks]}}}
"#;

fn part() -> String {
    format!(
        "tools:\n  - {}{OTHERS}",
        PART.trim().replace('\n', "\n    ")
    )
}

fn toolpact(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toolpact"));
    command.args(words.split(' ')).current_dir(folder);
    command
}

struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(folder: &Path) -> Self {
        let mut command = toolpact(folder, "serve --log calls.jsonl");
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, replies };
        let info = json!({"name": "test", "version": "1"});
        client.ask(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info}),
        );
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.receive()["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }
}

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    fs::write(folder.path().join("tools.yaml"), MAIN).unwrap();
    fs::write(folder.path().join("parts/a.yaml"), part()).unwrap();
    folder
}

#[test]
fn calls_are_checked_answered_from_examples_and_logged() {
    let folder = project();
    let mut client = Client::start(folder.path());
    for (tool, arguments, answer) in [
        ("find", json!({"order_id": "3"}), "Three."),
        (
            "find",
            json!({"order_id": 9, "team": "loans"}),
            "/team: expected",
        ),
        ("find", json!({"order_id": 9}), "Two."),
        ("find", json!({"order_id": 1}), "No order 1."),
        ("find", json!({"order_id": 2}), "limit of calls"),
        ("erase", json!({}), "needs the user's approval"),
        (
            "stats",
            json!({}),
            r#"{"days":["2026-01-31"],"best":"Socks"}"#,
        ),
    ] {
        let text = client.call(tool, arguments);
        assert!(text.contains(answer), "{text}");
    }
    drop(client.server.stdin.take());
    assert!(client.server.wait().unwrap().success());

    let summary = Run::of(&mut toolpact(
        folder.path(),
        "validate --calls calls.jsonl --summary",
    ))
    .exits(1)
    .out;
    let first_row =
        Vec::from_iter(summary.lines().nth(1).unwrap().split_whitespace().take(8)).join(" ");
    assert_eq!(first_row, "find 5 1 (20%) 1 (20%) 1x /team:");
}

#[test]
fn a_saved_file_is_served_unless_it_has_errors() {
    let folder = project();
    let mut client = Client::start(folder.path());
    let mut notes = BufReader::new(client.server.stderr.take().unwrap()).lines();
    assert_eq!(client.call("find", json!({"order_id": 2})), "Two.");

    fs::write(folder.path().join("parts/a.yaml"), "tools: [{name: find}]").unwrap();
    assert!(notes.any(|line| line.unwrap().contains("the last good version")));
    assert_eq!(client.call("find", json!({"order_id": 2})), "Two.");

    fs::write(
        folder.path().join("parts/a.yaml"),
        part().replace("Two.", "A pair."),
    )
    .unwrap();
    assert_eq!(
        client.receive()["method"],
        "notifications/tools/list_changed"
    );
    assert_eq!(client.call("find", json!({"order_id": 2})), "A pair.");

    fs::write(
        folder.path().join("parts/b.yaml"),
        "tools: [{name: ping, description: Answers.}]",
    )
    .unwrap();
    assert_eq!(
        client.receive()["method"],
        "notifications/tools/list_changed"
    );
    assert_eq!(client.call("ping", json!({})), "Done.");
    client.server.kill().unwrap();
}
