use crate::{ORDERS, Project};

#[test]
fn a_sound_contract_passes() {
    let run = Project::with("tools.yaml", ORDERS).run("check");
    assert_eq!((run.status, &*run.err), (0, ""));
    assert_eq!(run.out, "tools.yaml: ok, 3 tools\n");
}

#[test]
fn every_error_is_shown_at_its_line_without_colour() {
    let broken = ORDERS
        .replace("maximum", "maximun")
        .replace("ping", "pi ng");
    let run = Project::with("shop.yaml", broken).run("check shop.yaml");
    assert_eq!((run.status, &*run.out), (1, ""));
    assert!(run.err.contains("shop.yaml:6:30"), "{}", run.err);
    assert!(run.err.contains("shop.yaml:12:11"), "{}", run.err);
    assert!(run.err.ends_with("shop.yaml: 2 errors\n"), "{}", run.err);
    assert!(!run.err.contains('\u{1b}'));
}

#[test]
fn a_warning_is_shown_and_passes() {
    let run = Project::with("tools.yaml", ORDERS.replace("Answers.", "Pings.")).run("check");
    assert_eq!(run.status, 0);
    assert!(run.err.starts_with("warning[description-repeats-name]"));
    assert_eq!(run.out, "tools.yaml: ok, 3 tools, 1 warning\n");
}

#[test]
fn the_generators_findings_are_reported_too() {
    let contract = ORDERS.replace("name: ping", "name: ping\n    x-rust-name: two words");
    let run = Project::with("tools.yaml", contract).run("check");
    assert_eq!(run.status, 1, "{run:?}");
    assert!(run.err.contains("tools.yaml:13:"), "{}", run.err);
}

#[test]
fn a_missing_file_or_a_wrong_option_could_not_run() {
    let project = Project::with("other.yaml", ORDERS);
    let run = project.run("check");
    assert_eq!(run.status, 2);
    assert!(run.err.starts_with("error: cannot read tools.yaml: "));
    assert_eq!(project.run("check other.yaml --fast").status, 2);
}

#[test]
fn text_pasted_from_a_page_is_named_as_the_cause() {
    let fenced = format!("```yaml\n{}```\n", crate::ORDERS);
    let no_break = crate::ORDERS.replace("name: ", "name:\u{a0}");
    for (contract, cause) in [(fenced, "code fence"), (no_break, "no-break spaces")] {
        let run = Project::with("tools.yaml", contract).run("check");
        assert!(run.status == 1 && run.err.contains(cause), "{}", run.err);
    }
}

const REPEATED: &str =
    "tools:\n  - {name: a, description: One thing.}\n  - {name: a, description: Another.}\n";

#[test]
fn json_gives_each_finding_with_its_places() {
    let run = Project::with("tools.yaml", REPEATED).run("check --format json");
    assert_eq!((run.status, &*run.err), (1, ""));
    let expected = r#"{"ok": false, "diagnostics": [{
        "severity": "error", "code": "duplicate-tool", "message": "two tools are called `a`",
        "file": "tools.yaml", "line": 3, "column": 12, "end_line": 3, "end_column": 13,
        "label": null, "help": "rename or remove one of the two",
        "related": [{"line": 2, "column": 12, "end_line": 2, "end_column": 13, "label": "the first one", "file": "tools.yaml"}]
    }]}"#;
    assert_eq!(run.out.trim_end(), crate::compact(expected));

    let run = Project::with("tools.yaml", ORDERS).run("check --format json");
    assert_eq!(
        (run.status, &*run.out),
        (0, "{\"ok\":true,\"diagnostics\":[]}\n")
    );
}

#[test]
fn an_annotation_names_the_file_from_the_top_of_the_checkout() {
    let project = Project::with("a,b.yaml", REPEATED);
    let top = project.0.path().parent();
    let folder = project.0.path().file_name();
    let mut command = project.command("check ./a,b.yaml --format github");
    let run = crate::Run::of(command.env("GITHUB_WORKSPACE", top.unwrap()));
    let expected = format!(
        "::error file={}/a%2Cb.yaml,line=3,col=12,endColumn=12,title=duplicate-tool::\
         two tools are called `a`%0Aline 2: the first one%0Ahelp: rename or remove one of the two\n",
        folder.unwrap().display()
    );
    assert_eq!((run.status, run.out), (1, expected));
}

#[test]
fn users_text_cannot_start_a_workflow_command() {
    let contract = format!("types: {{Spare: {{}}}}\n{ORDERS}\"a\\r\\n::notice::%0A\": 1\n");
    let run = Project::with("tools.yaml", contract).run("check --format github");
    assert!(run.out.contains(r"\n::notice::%250A"), "{}", run.out);
    assert!(
        run.out
            .lines()
            .all(|line| line.starts_with("::error file=")),
        "{}",
        run.out
    );

    let run = Project::with("tools.yaml", format!("types: {{Spare: {{}}}}\n{ORDERS}"))
        .run("check --format github");
    assert!(
        run.status == 0 && run.out.starts_with("::warning file="),
        "{run:?}"
    );
}
