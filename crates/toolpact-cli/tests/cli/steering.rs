//! No text of a contract, a tool list or a log can steer the terminal that shows a command's output.

use serde_json::{Value, json};
use toolpact_schema::is_unprintable;

use crate::{Project, import};

const TEXT: &str =
    "\"# */\n```\n<b>\u{1b}[31m\u{9b}2J\u{202e}\u{2066}\u{7f}\r\u{2028}\u{200b}\u{e0068}\\";

fn contract(text: &str) -> Value {
    let field = json!({"description": text, "enum": [text, "b"], "default": text});
    let list = json!({"description": text, "type": "array"});
    let args = json!({text: field, "list": list});
    let tool =
        json!({"name": "t", "title": text, "description": text, "tags": [text], "args": args});
    json!({"description": text, "tools": [tool]})
}

/// YAML refuses the control characters that JSON leaves unescaped, and has no surrogate pairs.
fn escaped(value: &Value) -> String {
    toolpact_schema::escape_as_json(&value.to_string()).replace(r"\udb40\udc68", "\u{e0068}")
}

#[track_caller]
fn assert_printable(text: &str) {
    assert!(
        !text.contains(|c| c != '\n' && is_unprintable(c))
            && !text.contains(['\u{200b}', '\u{e0068}']),
        "{text:?}"
    );
}

#[test]
fn every_command_escapes_what_would_steer() {
    let call = json!({"tool": "t", "arguments": {TEXT: "c", "list": TEXT}});
    let project = Project::with("tools.yaml", escaped(&contract(TEXT)))
        .and("new.yaml", escaped(&contract(&TEXT.repeat(2))))
        .and(
            "bad.yaml",
            escaped(&json!({TEXT: 1, "types": {"T": {"type": TEXT}}})),
        )
        .and("log", format!("{call}\n{}", json!({"tool": TEXT})));
    for command in [
        "check",
        "check bad.yaml",
        "check bad.yaml --format json",
        "check bad.yaml --format github",
        "schema --provider openai",
        "validate --calls log",
        "validate --calls log --format json",
        "docs",
        "docs --format html",
        "diff tools.yaml new.yaml",
        "diff tools.yaml new.yaml --format json",
        "diff tools.yaml new.yaml --format markdown",
    ] {
        let run = project.run(command);
        let shown = run.out + &run.err;
        assert!(run.status < 2, "{command}: {shown}");
        assert!(shown.to_lowercase().contains("202e"), "{command}: {shown}");
        assert_printable(&shown);
    }
}

#[test]
fn a_reworded_line_cannot_pass_for_a_ci_command() {
    let tool = |text| json!({"tools": [{"name": "t", "description": text}]}).to_string();
    let project = Project::with("tools.yaml", tool("Acts.\n::error::x\nNow."))
        .and("new.yaml", tool("Acts.\n::error::x\nLater."));
    let shown = project.run("diff tools.yaml new.yaml").out;
    assert!(shown.contains("\n    | ::error::x\n"), "{shown}");
}

#[test]
fn an_imported_contract_escapes_it_and_means_the_same() {
    for text in [
        TEXT,
        "plain \u{202e} text",
        "two\nlines \u{2066}",
        "tag\u{e0068}",
    ] {
        let tool = json!({"name": "t", "description": text, "inputSchema": {"type": "object"}});
        let imported = import(json!([tool]).to_string());
        assert_printable(&imported.yaml);
        let description = imported.mcp.pointer("/0/description");
        assert_eq!(description, Some(&text.into()));
    }
}
