//! The command lines and JSON keys of earlier releases, on the files that they stored.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{Project, checkout};

const RELEASES: [&str; 2] = ["16a3903", "359d937"];

/// A crate with a copy of all that a release stored.
fn stored(release: &str) -> Project {
    let folder = checkout().join("tests/releases/stored").join(release);
    let project = Project::with("Cargo.toml", "[package]\nname = \"stored\"\n");
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(Result::unwrap);
    files
        .filter(|file| file.file_type().is_file())
        .fold(project, |project, file| {
            let name: &Path = file.path().strip_prefix(&folder).unwrap();
            project.and(name.to_str().unwrap(), fs::read(file.path()).unwrap())
        })
}

fn project() -> Project {
    let project = stored(RELEASES[0]);
    let edited = project
        .read("tools.yaml")
        .replace("maximum: 60", "maximum: 40");
    project.and("new.yaml", edited)
}

#[test]
fn the_stored_snapshots_are_compared_and_moved() {
    let verdicts = [
        "something different:\nchanged for openai-responses: lend\n",
        "No model would read anything different.",
    ];
    for (release, verdict) in RELEASES.into_iter().zip(verdicts) {
        let project = stored(release).and("snapshots/tools__notes.snap", "Mine.");
        let out = project.run("snapshot").exits(1).out;
        assert!(
            out.contains(verdict)
                && out.matches("\nchanged").count()
                    == out.matches("changed for openai-responses").count(),
            "{out}"
        );

        project.run("snapshot --accept").exits(0);
        project.run("snapshot").exits(0);
        assert_eq!(
            fs::read_dir(project.0.path().join("snapshots"))
                .unwrap()
                .count(),
            2
        );
        assert_eq!(project.read("snapshots/tools__notes.snap"), "Mine.");
    }
}

#[test]
fn moving_the_snapshots_hides_no_edit() {
    let project = stored(RELEASES[0]);
    let edited = project
        .read("tools.yaml")
        .replace("max_invocations: 2", "max_invocations: 9")
        .replace("maximum: 60", "maximum: 40");
    let out = project
        .and("tools.yaml", edited)
        .run("snapshot")
        .exits(1)
        .out;
    assert!(
        out.contains("| +Calls per conversation: at most 9")
            && out.contains("changed for mcp: lend"),
        "{out}"
    );
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).expect(text)
}

#[test]
fn the_stored_eval_result_is_current_and_keeps_its_counts() {
    let status = |floor| {
        project()
            .run(&format!("eval --check --fail-under {floor}"))
            .status
    };
    assert_eq!([status(75), status(76)], [0, 1]);
}

#[test]
fn the_contract_and_the_call_log_are_read() {
    let check = project().run("check --format json");
    assert_eq!((check.status, &parsed(&check.out)["ok"]), (0, &json!(true)));

    let validate = project().run("validate --calls calls.jsonl --format json");
    let lines: Vec<_> = validate.out.lines().map(parsed).collect();
    assert_eq!(lines[0]["arguments"]["format"], "print");
    assert_eq!(lines[0]["repairs"], json!([]));
    assert_eq!(lines[1]["errors"][0]["path"], "/isbn");
    assert_eq!(validate.status, 1);
}

#[test]
fn a_diff_keeps_its_keys() {
    let diff = project().run("diff tools.yaml new.yaml --calls calls.jsonl --format json");
    let report = parsed(&diff.out);
    let change = ["tool", "path", "grade", "breaks_rust"].map(|key| &report["changes"][0][key]);
    assert_eq!(
        json!(change),
        json!(["lend", "/args/days", "breaking", false])
    );
    assert_eq!(report["calls"][0]["effect"], "newly_refused");
    assert_eq!(diff.status, 1);
}

#[test]
fn moving_the_snapshots_shows_what_the_old_layout_had_no_place_for() {
    let project = stored(RELEASES[1]);
    let contract = project.read("tools.yaml") + "errors: {gone: Ask again.}\n";
    let out = project
        .and("tools.yaml", contract)
        .run("snapshot")
        .exits(1)
        .out;
    assert!(
        out.contains("would read something different") && out.contains("Ask again."),
        "{out}"
    );
}
