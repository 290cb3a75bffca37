//! A contract in several files.

use crate::{Project, utf16};

const TYPES: &str = "types: {Id: {type: string, description: Which one.}}\n";

fn tool(name: &str) -> String {
    format!("  - {{name: {name}, description: Does {name} things., args: {{id: {{type: Id}}}}}}\n")
}

#[test]
fn splitting_a_contract_changes_no_snapshot_however_the_files_are_saved() {
    let project = Project::with(
        "tools.yaml",
        format!(
            "{TYPES}tools:\n{}{}{}",
            tool("red"),
            tool("green"),
            tool("blue")
        ),
    );
    project.run("snapshot --accept").exits(0);
    let part = |name| format!("include: [../common.yaml]\ntools:\n{}", tool(name));
    let project = project
        .and(
            "tools.yaml",
            format!(
                "include: [common.yaml, parts/*.yaml]\ntools:\n{}",
                tool("blue")
            ),
        )
        .and("common.yaml", utf16(TYPES))
        .and(
            "parts/a.yaml",
            format!("\u{feff}{}", part("red").replace('\n', "\r\n")),
        )
        .and("parts/b.YAML", part("green"))
        .and("parts/.hidden.yaml", "not: [yaml");
    project.run("snapshot").exits(0);
}

#[test]
fn a_clash_shows_both_files() {
    let tools = format!("tools:\n{}", tool("red"));
    let project = Project::with(
        "tools.yaml",
        format!("include: [other.yaml]\n{TYPES}{tools}"),
    )
    .and("other.yaml", tools);
    let err = project.run("check").exits(1).err;
    assert!(
        err.contains("tools.yaml:4:") && err.contains("other.yaml:2:"),
        "{err}"
    );
    let json: serde_json::Value =
        serde_json::from_str(&project.run("check --format json").out).unwrap();
    assert_eq!(json["diagnostics"][0]["related"][0]["file"], "other.yaml");
}

#[test]
fn what_cannot_be_included_is_an_error_at_its_line() {
    for (included, other, reason) in [
        ("other.yaml", "include: [tools.yaml]", "this is a cycle"),
        ("missing.yaml", "", "cannot read missing.yaml"),
        ("parts/*.yaml", "", "no file matches it"),
        (
            "other.yaml",
            "strict: true",
            "cannot stand in an included file",
        ),
        ("other.yaml", "tools: [", "other.yaml:"),
    ] {
        let project =
            Project::with("tools.yaml", format!("include: [{included}]")).and("other.yaml", other);
        let err = project.run("check").exits(1).err;
        assert!(err.contains(reason) && err.contains("1 error"), "{err}");
    }
}

#[test]
fn the_size_limit_counts_all_files() {
    let half = format!(
        "tools: []\n{}",
        format!("#{}\n", "x".repeat(1023)).repeat(9 << 10)
    );
    let project = Project::with("tools.yaml", "include: [a.yaml, b.yaml]")
        .and("a.yaml", &half)
        .and("b.yaml", &half);
    let err = project.run("check").exits(1).err;
    assert!(
        err.contains("limit of 16 MiB") && err.contains("b.yaml"),
        "{err}"
    );
}
