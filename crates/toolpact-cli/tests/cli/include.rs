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
fn a_tools_lints_do_not_reach_what_follows_it_in_an_included_file() {
    let tools = "tools:\n  - name: find\n    description: Finds an order.\n    lints: {cut-at-comment: allow}\n";
    for rest in [
        "errors:\n  gone: There is no order #12 any more\n",
        "cases:\n  - prompt: Where is order #12 now\n    expect: {tool: find}\n",
    ] {
        let project = Project::with("tools.yaml", "include: [other.yaml]")
            .and("other.yaml", format!("{tools}{rest}"));
        let err = project.run("check").exits(1).err;
        assert!(err.contains("error[cut-at-comment]"), "{err}");
    }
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

#[cfg(unix)]
mod links {
    use std::{os::unix::fs::symlink, process::Command};

    use super::*;

    fn linked(include: &str) -> Project {
        let project = Project::with("app/tools.yaml", format!("include: ['{include}']\n{TYPES}"))
            .and(
                "app/common.yaml",
                format!("tools:\n{}", tool("beside_the_link")),
            )
            .and(
                "team/common.yaml",
                format!("tools:\n{}", tool("beside_the_target")),
            )
            .and("team/tools/a.yaml", format!("tools:\n{}", tool("linked")))
            .and("app/parts/own/b.yaml", format!("tools:\n{}", tool("own")));
        let root = project.0.path();
        symlink("../../team/tools", root.join("app/parts/team")).unwrap();
        symlink("../team/tools", root.join("app/team")).unwrap();
        symlink("..", root.join("app/parts/own/up")).unwrap();
        project
    }

    fn names(project: &Project) -> Vec<String> {
        let out = project
            .run("schema --provider mcp app/tools.yaml")
            .exits(0)
            .out;
        let tools: Vec<serde_json::Value> = serde_json::from_str(&out).unwrap();
        tools
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The last commit holds the same contract as the folder.
    fn assert_git_agrees(project: &Project) {
        for line in ["init -q", "add .", "commit -qm first"] {
            project.git(line);
        }
        let report = project
            .run("diff --base HEAD --format json app/tools.yaml")
            .exits(0)
            .out;
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["changes"], serde_json::json!([]));
    }

    #[test]
    fn a_pattern_follows_a_linked_folder_once() {
        for pattern in ["parts/**/*.yaml", "parts/*/*.yaml"] {
            let project = linked(pattern);
            assert_eq!(names(&project), ["own", "linked"]);
            assert_git_agrees(&project);
        }
    }

    #[test]
    fn two_dots_after_a_link_lead_where_the_system_would() {
        for path in ["team/../common.yaml", "team/../c*.yaml"] {
            let project = linked(path);
            assert_eq!(names(&project), ["beside_the_target"]);
            assert_git_agrees(&project);
        }
    }

    #[test]
    fn a_folder_that_cannot_be_read_and_a_pipe_are_errors() {
        let project = linked("parts/**/*.yaml");
        symlink("nowhere", project.0.path().join("app/parts/gone")).unwrap();
        assert!(
            project
                .run("check app/tools.yaml")
                .exits(1)
                .err
                .contains("cannot read app/parts/gone")
        );

        let project = linked("pipe.yaml");
        let pipe = project.0.path().join("app/pipe.yaml");
        assert!(Command::new("mkfifo").arg(pipe).status().unwrap().success());
        assert!(
            project
                .run("check app/tools.yaml")
                .exits(1)
                .err
                .contains("it is a pipe")
        );
    }
}
