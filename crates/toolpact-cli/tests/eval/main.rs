//! Runs `toolpact eval` against a mock of a model's server.

mod base;
mod cases;
mod grading;
mod mock;
mod non_answers;
mod parallel;
mod results;
mod secrets;
mod transport;

use std::{fs, process::Command};

use serde_json::json;
use tempfile::TempDir;
use test_support::Run;

use mock::{Mock, Request};

const ORDERS: &str = "\
tools:
  - name: search
    description: Finds orders.
    args:
      query: {type: string, description: Words to look for.}
      limit: {type: integer, maximum: 50, default: 10, description: Most orders.}
    examples:
      - {prompt: Find shoes, arguments: {query: shoes}}
  - name: refund
    description: Refunds an order.
    strict: true
    args:
      cents: {type: integer, description: The amount.}
    examples:
      - {prompt: Pay me back, arguments: {cents: 500}}
no_tool_examples:
  - prompt: Hello
";

const ONE_CASE: &str = "tools: [{name: ping, description: Answers., examples: [{prompt: Ping}]}]";

/// A model that is always right.
fn right(request: &Request) -> Vec<u8> {
    match request.prompt() {
        "Find shoes" => request.calls(&[("search", json!({"query": "shoes"}))]),
        "Pay me back" => request.calls(&[("refund", json!({"cents": 500}))]),
        "Ping" => request.calls(&[("ping", json!({}))]),
        _ => request.calls(&[]),
    }
}

/// A folder to run commands in.
struct Project(TempDir);

impl Project {
    fn new(contract: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("tools.yaml", contract);
        project
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    fn command(&self, options: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toolpact"));
        command.arg("eval").args(options.split_whitespace());
        command.current_dir(self.0.path());
        command.env_remove("TOOLPACT_API_KEY");
        command
    }

    fn asking(&self, mock: &Mock, options: &str) -> Command {
        self.command(&format!("--url {} --model m {options}", mock.url))
    }

    fn ask(&self, mock: &Mock, options: &str) -> Run {
        Run::of(&mut self.asking(mock, options))
    }

    fn run(&self, options: &str) -> Run {
        Run::of(&mut self.command(options))
    }
}
