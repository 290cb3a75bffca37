use std::fs::File;

use toolpact_schema::Json;

use crate::{ORDERS, Project, Run, utf16};

const GOOD: &str = r#"{"tool": "search", "arguments": {"query": "café"}}"#;
const GOOD_ANSWER: &str = r#"{"ok":true,"arguments":{"query":"café","limit":10},"repairs":[]}"#;

fn validate(log: impl AsRef<[u8]>) -> Run {
    let project = Project::with("tools.yaml", ORDERS).and("calls.jsonl", log);
    project.run("validate --calls calls.jsonl --format json")
}

/// The first fault of a line that is refused, after which the next line must still be read.
#[track_caller]
fn fault(line: impl AsRef<[u8]>) -> (String, String) {
    let run = validate([line.as_ref(), b"\n", GOOD.as_bytes()].concat());
    let answers: Vec<_> = run.out.lines().collect();
    assert_eq!((run.status, &answers[1..]), (1, &[GOOD_ANSWER][..]));
    let answer = Json::parse(answers[0]).unwrap();
    assert_eq!(answer.get("ok"), Some(&false.into()));
    let text = |pointer| answer.pointer(pointer).unwrap().as_str().unwrap().into();
    (text("/errors/0/path"), text("/errors/0/message"))
}

#[test]
fn arguments_are_an_object_or_json_text_or_absent() {
    let text = r#"{"id": 7, "tool": "search", "arguments": "{\"query\": \"café\"}"}"#;
    let run = validate(format!("{GOOD}\n{text}\n{{\"tool\": \"ping\"}}"));
    let empty = r#"{"ok":true,"arguments":{},"repairs":[]}"#;
    assert_eq!(run.out, format!("{GOOD_ANSWER}\n{GOOD_ANSWER}\n{empty}\n"));
    assert_eq!(run.status, 0);
}

#[test]
fn only_a_tool_that_is_not_strict_is_repaired() {
    let run = validate(r#"{"tool": "search", "arguments": {"query": "a", "limit": "5"}}"#);
    let answer = Json::parse(&run.out).unwrap();
    assert_eq!(answer.pointer("/arguments/limit"), Some(&Json::Integer(5)));
    assert_eq!(answer.pointer("/repairs/0/path"), Some(&"/limit".into()));
    let (path, _) = fault(r#"{"tool": "refund", "arguments": {"cents": "5"}}"#);
    assert_eq!(path, "/cents");
}

#[test]
fn a_repeated_key_is_seen() {
    let (path, message) = fault(r#"{"tool": "refund", "arguments": {"cents": 1, "cents": 9}}"#);
    assert_eq!((&*path, &*message), ("/cents", "this key is given twice"));
}

#[test]
fn a_bad_line_names_its_cause_and_the_rest_go_on() {
    let cases: [(&[u8], &str); 10] = [
        (
            b"{\"tool\": \"ping\"}\r{\"tool\": \"ping\"}",
            "carriage return",
        ),
        (br#"{"tool": "serch"}"#, "Did you mean \"search\"?"),
        (br#"{"tool": "ping", "argum"#, "EOF while parsing"),
        (br#"["ping", {}]"#, "starts a JSON array"),
        (b"ping", "must be one object"),
        (br#"{"name": "ping"}"#, "missing field `tool`"),
        (br#"{"tool": "ping", "tool": "search"}"#, "duplicate field"),
        (br#"{"tool": "ping", "args": {"a": 1}}"#, "has \"args\""),
        (br#"{"tool": "ping", "arguments": "{"}"#, "cut off"),
        (b"{\"tool\": \"caf\xe9\"}", "not valid UTF-8"),
    ];
    for (line, cause) in cases {
        let (_, message) = fault(line);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn limits_are_named() {
    let call = |bytes| GOOD.replace("café", &"a".repeat(bytes));
    assert!(fault(call(4 << 20)).1.contains("limit of 4194304"));
    assert!(fault(call(32 << 20)).1.contains("limit of 32 MiB"));
}

#[test]
fn logs_read_the_same_however_they_were_saved() {
    let windows = format!("\r\n{GOOD}\r\n  \r\n{GOOD}\r\n");
    let joined = format!("\u{feff}{GOOD}\n\u{feff}{GOOD}");
    for log in [utf16(&windows), windows.into(), joined.into()] {
        assert_eq!(validate(log).out, format!("{GOOD_ANSWER}\n{GOOD_ANSWER}\n"));
    }
}

#[test]
fn text_gives_line_numbers_and_totals_and_cannot_steer_a_terminal() {
    let log = format!(
        "{GOOD}\n\n{}",
        r#"{"tool": "ping", "arguments": {"\u001b[2J": 1}}"#
    );
    let project = Project::with("tools.yaml", ORDERS).and("log", log);
    let log = File::open(project.0.path().join("log")).unwrap();
    let run = Run::of(project.command("validate --calls -").stdin(log));
    assert!(run.out.starts_with("standard input:3: refused ping at /"));
    assert!(
        run.out
            .ends_with("\n2 calls: 1 accepted (0 repaired), 1 refused\n")
    );
    assert!(!run.out.contains('\u{1b}'));
}

#[test]
fn a_missing_log_or_a_broken_contract_could_not_run() {
    let project = Project::with("tools.yaml", ORDERS).and("bad.yaml", "tools: 1");
    assert_eq!(project.run("validate --calls log").status, 2);
    let project = project.and("log", GOOD);
    assert_eq!(project.run("validate bad.yaml --calls log").status, 2);
}
