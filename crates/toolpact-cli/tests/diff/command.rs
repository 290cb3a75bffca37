//! The command, run as a user would.

use std::{fs, path::Path, process::Command, thread};

use serde_json::Value;
use tempfile::TempDir;
use toolpact::{CallLog, Registry, ToolCall};

pub const OLD: &str = "tools: [{name: t, description: Acts., args: {n: {type: integer, default: 1, description: N.}}}]";
pub const NEW: &str = "tools: [{name: t, description: 'Acts `for` @all.', args: {n: {type: integer, maximum: 5, default: 2, description: N.}}}]";

pub fn run(folder: &Path, program: &str, line: &str) -> (i32, String, String) {
    let output = Command::new(program)
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

pub fn diff(folder: &Path, line: &str) -> (i32, String, String) {
    run(
        folder,
        env!("CARGO_BIN_EXE_toolpact"),
        &format!("diff {line}"),
    )
}

#[test]
fn calls_logged_from_many_threads_are_replayed() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    for (name, text) in [
        ("old.yaml", OLD),
        ("new.yaml", NEW),
        ("log", "{\"tool\": \"cut"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let registry = Registry::<()>::new().middleware(CallLog::append(folder.join("log")).unwrap());
    thread::scope(|scope| {
        for arguments in ["{\n\"n\": 9}", "{}", "{\"n\": 3}", "{"] {
            let conversation = registry.conversation(());
            scope.spawn(move || {
                let runtime = tokio::runtime::Builder::new_current_thread()
                    .build()
                    .unwrap();
                for id in 0..100 {
                    let _ = runtime.block_on(conversation.call(ToolCall::new(
                        id.to_string(),
                        "t",
                        arguments,
                    )));
                }
            });
        }
    });
    let (status, out, err) = diff(folder, "old.yaml new.yaml --calls log --format json");
    let report: Value = serde_json::from_str(&out).expect(&err);
    let counts = [
        "calls",
        "newly_refused",
        "read_differently",
        "still_refused",
        "bad_lines",
    ];
    assert_eq!(
        counts.map(|key| report["replay"][key].clone()),
        [400, 100, 100, 100, 1]
    );
    assert_eq!(
        (status, report["changes"].as_array().unwrap().len()),
        (1, 3)
    );
    assert!(err.starts_with("log:1: skipped"), "{err}");
}

#[test]
fn a_revision_is_read_from_a_subfolder() {
    let root = TempDir::new().unwrap();
    let folder = &root.path().join("agent");
    fs::create_dir(folder).unwrap();
    fs::write(folder.join("tools.yaml"), OLD).unwrap();
    for line in [
        "init",
        "add .",
        "-c user.name=t -c user.email=t@example.com commit -m t",
    ] {
        assert_eq!(run(root.path(), "git", line).0, 0);
    }
    fs::write(folder.join("tools.yaml"), NEW).unwrap();
    let (status, out, _) = diff(folder, "--base HEAD --format markdown --fail-on never");
    assert!(
        status == 0 && out.contains("~~`Acts.`~~ **`` Acts `for` @all. ``**"),
        "{out}"
    );
    let (status, _, err) = diff(folder, "--base=--all");
    assert!(status == 2 && err.contains("no such revision"), "{err}");
}

#[test]
fn the_edit_that_corrects_a_denied_lint_can_be_reviewed() {
    let folder = TempDir::new().unwrap();
    let start = "tools:\n  - name: refund\n    description: |\n      Pays an order back.\n";
    for (name, indent) in [("swallowed.yaml", "      "), ("corrected.yaml", "    ")] {
        let text = format!("{start}{indent}approval_mode: always_require\n");
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (status, out, err) = diff(folder.path(), "swallowed.yaml corrected.yaml");
    assert_eq!(status, 0, "{err}");
    assert!(
        out.contains("always_require") && out.contains("behavioural"),
        "{out}"
    );

    let (status, _, err) = diff(folder.path(), "corrected.yaml swallowed.yaml");
    assert_eq!(status, 2, "{err}");
    assert!(err.contains("key-in-text"), "{err}");
}
