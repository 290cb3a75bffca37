//! The first release's command lines and JSON keys, on the files that it stored.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::Project;

fn stored(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/release-1");
    fs::read_to_string(folder.join(name)).unwrap()
}

fn project() -> Project {
    Project::with("tools.yaml", stored("tools.yaml"))
        .and("tools.eval.json", stored("tools.eval.json"))
        .and("calls.jsonl", stored("stored/calls.jsonl"))
        .and(
            "new.yaml",
            stored("tools.yaml").replace("maximum: 60", "maximum: 40"),
        )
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
