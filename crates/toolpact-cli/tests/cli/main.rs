//! Runs the `toolpact` command as a user would.

mod check;
mod docs;
mod import_faults;
mod import_fixes;
mod import_forms;
mod import_openapi;
mod import_safety;
mod import_shorthand;
mod import_structure;
mod include;
mod init;
mod limits;
mod pictures;
mod release;
mod schema;
mod search;
mod serve;
mod snapshot;
mod steering;
mod tutorials;
mod validate;
mod variables;

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;
use test_support::Run;
use toolpact_schema::Json;

const ORDERS: &str = "\
tools:
  - name: search
    description: Finds orders.
    args:
      query: {type: string, description: Words to look for.}
      limit: {type: integer, maximum: 50, default: 10, description: Most orders.}
  - name: refund
    description: Refunds an order.
    strict: true
    args:
      cents: {type: integer, description: The amount.}
  - name: ping
    description: Answers.
";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// A folder to run commands in.
struct Project(TempDir);

impl Project {
    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).and(name, content)
    }

    fn and(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.with_file_name("")).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toolpact"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    #[track_caller]
    fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=Editor",
            "-c",
            "user.email=editor@example.com",
        ]);
        git.args(line.split(' ')).current_dir(self.0.path());
        Run::of(&mut git).exits(0).out
    }
}

/// A list as `--exact` imports it. That and the shorthand have passed `check` in silence, and mean the same.
struct Imported {
    yaml: String,
    shorthand: String,
    changes: Vec<String>,
    mcp: Json,
}

#[track_caller]
fn import(list: impl AsRef<[u8]>) -> Imported {
    let project = Project::with("list.json", list);
    let import = project.run("import list.json --exact --all-notes").exits(0);
    let shorthand = project.run("import list.json").exits(0).out;
    let project = project
        .and("tools.yaml", &import.out)
        .and("short/tools.yaml", &shorthand);
    for (file, text) in [
        ("tools.yaml", &import.out),
        ("short/tools.yaml", &shorthand),
    ] {
        let check = project.run(&format!("check {file}"));
        assert_eq!((check.status, &*check.err), (0, ""), "{text}");
    }
    let diff = project.run("diff tools.yaml short/tools.yaml").out;
    assert!(diff.contains("No change in meaning"), "{diff}");
    let schema = project.run("schema --provider mcp");
    Imported {
        yaml: import.out,
        shorthand,
        changes: import
            .err
            .lines()
            .filter_map(|line| Some(line.strip_prefix("  ")?.to_owned()))
            .collect(),
        mcp: Json::parse(&schema.out).expect(&schema.err),
    }
}

/// JSON text without its spacing, to compare with key order.
fn compact(json: &str) -> String {
    Json::parse(json).unwrap().to_string()
}

fn utf16(text: &str) -> Vec<u8> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}
