//! The envelopes that `import` opens, and what it does with a tool's own keys.

use toolpact::Provider;

use crate::{Project, compact, import, utf16};

const SCHEMA: &str = r#"{"required": ["city"], "type": "object",
    "properties": {"city": {"description": "Où: #1", "type": "string"}}}"#;

fn filled(form: &str) -> String {
    form.replace("HEAD", r#""name": "weather", "description": "Looks up.""#)
        .replace("SCHEMA", SCHEMA)
}

#[test]
fn every_envelope_gives_the_same_contract_and_no_change() {
    let plain = import(filled(r#"[{HEAD, "parameters": SCHEMA}]"#));
    let shown = plain.mcp.pointer("/0/inputSchema").unwrap();
    assert_eq!(shown.to_string(), compact(SCHEMA));
    for form in [
        r#"{HEAD, "parameters": SCHEMA, "strict": null}"#,
        r#"{"type": "function", "function": {HEAD, "parameters": SCHEMA}}"#,
        r#"{"model": "m", "tools": [{"type": "function", HEAD, "parameters": SCHEMA}]}"#,
        r#"{"messages": [], "functions": [{HEAD, "parameters": SCHEMA}]}"#,
        r#"{"id": "case-1", "function": [{HEAD, "parameters": SCHEMA}]}"#,
        r#"{"functionSchema": {"functions": [{HEAD, "parameters": SCHEMA}]}}"#,
        r#"[{HEAD, "args_schema": SCHEMA}]"#,
        r#"[{"type": "custom", HEAD, "input_schema": SCHEMA}]"#,
        r#"{"tools": [{"functionDeclarations": [{HEAD, "parametersJsonSchema": SCHEMA}]}],
            "toolConfig": {"functionCallingConfig": {"mode": "ANY"}}}"#,
        r#"{"config": {"tools": [{"function_declarations": [{HEAD, "parameters": SCHEMA}]}]}}"#,
        r#"{"toolConfig": {"tools": [{"toolSpec": {HEAD, "inputSchema": {"json": SCHEMA}}}]}}"#,
        r#"{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{HEAD, "inputSchema": SCHEMA}]}}"#,
        r#"[{"type": "function", "definition": {"schema": {HEAD, "parameters": SCHEMA}}}]"#,
    ] {
        let imported = import(filled(form));
        assert_eq!(imported.yaml, plain.yaml, "{form}");
        assert_eq!(imported.changes, [""; 0], "{form}");
    }
    let windows = filled(r#"[{HEAD, "parameters": SCHEMA}]"#).replace('\n', "\r\n");
    assert_eq!(import(utf16(&windows)).yaml, plain.yaml);
}

#[test]
fn what_schema_prints_for_any_provider_imports_again() {
    let plain = import(filled(r#"[{HEAD, "parameters": SCHEMA}]"#));
    let project = Project::with("tools.yaml", &plain.yaml);
    for provider in Provider::ALL {
        let command = format!("schema --provider {provider}");
        let declarations = project.run(&command).out;
        let again = import(&declarations);
        assert_eq!(again.changes, [""; 0], "{provider}");
        let shown = Project::with("tools.yaml", again.yaml).run(&command).out;
        assert_eq!(shown, declarations, "{provider}");
    }
}

#[test]
fn flags_titles_hints_results_and_examples_are_kept() {
    let imported = import(filled(
        r#"[{HEAD, "title": "Weather", "strict": true, "inputSchema": SCHEMA, "_meta": {},
            "outputSchema": SCHEMA, "annotations": {"readOnlyHint": "true", "cost": 3},
            "input_examples": [{"town": "Oslo"}, {"city": "Oslo"}]}]"#,
    ));
    let kept = |pointer| imported.mcp.pointer(pointer).unwrap().to_string();
    assert_eq!(kept("/0/title"), r#""Weather""#);
    assert_eq!(kept("/0/outputSchema"), compact(SCHEMA));
    assert_eq!(kept("/0/annotations"), r#"{"readOnlyHint":true}"#);
    assert!(imported.yaml.contains("strict: true"));
    assert!(imported.yaml.contains("city: Oslo") && !imported.yaml.contains("town"));
    let places = imported.changes.iter().map(|line| line.split(": ").nth(1));
    let places: Vec<_> = places.flatten().collect();
    assert_eq!(
        places,
        [
            "/annotations/cost",
            "/annotations/readOnlyHint",
            "/examples/0"
        ]
    );
}

#[test]
fn tools_that_the_provider_runs_are_skipped_and_reported() {
    let imported = import(filled(
        r#"[{"type": "web_search_20250305", "name": "web_search"}, {"googleSearch": {}},
            {"functionDeclarations": [{HEAD, "parameters": SCHEMA}], "codeExecution": {}}]"#,
    ));
    assert_eq!(imported.mcp.as_array().unwrap().len(), 1);
    assert_eq!(
        imported.changes,
        [
            r#"/0: skipped, because "web_search" is not a function tool"#,
            r#"/1: skipped, because "googleSearch" is not a function tool"#,
            "/2/codeExecution: skipped, because it is not a function tool",
        ]
    );
}

#[test]
fn names_change_only_when_no_provider_could_take_them() {
    let imported = import(
        r#"[{"name": "get-user"}, {"name": "get_user"}, {"name": "files.read"}, {"name": "a b"},
            {"name": "a_b"}, {"name": "a_b"}, {"name": "a_b", "description": "Other."}]"#,
    );
    let tools = imported.mcp.as_array().unwrap().iter();
    let names: Vec<_> = tools
        .filter_map(|tool| tool.get("name")?.as_str())
        .collect();
    assert_eq!(
        names,
        [
            "get-user",
            "get_user",
            "files.read",
            "a_b_2",
            "a_b",
            "a_b_3"
        ]
    );
    assert!(imported.yaml.contains("portable: false"));
    let left_out = |line: &String| line.starts_with("/providers: left out `openai`");
    assert!(imported.changes.iter().any(left_out));
}

#[test]
fn settings_are_preferred_to_edits() {
    let schema = r#"{"type": "object", "properties": {"ids": {"type": "array"}}}"#;
    let text = "word ".repeat(1000);
    let imported = import(format!(
        r#"{{"name": "t", "description": "{text}", "parameters": {schema}}}"#
    ));
    assert_eq!(imported.mcp.pointer("/0/description"), Some(&text.into()));
    let shown = imported.mcp.pointer("/0/inputSchema").unwrap();
    assert_eq!(shown.to_string(), compact(schema));
    for setting in [
        "/portable",
        "t: /lints/missing-description",
        "t: /lints/missing-items",
    ] {
        assert!(
            imported
                .changes
                .iter()
                .any(|line| line.starts_with(setting)),
            "{setting}"
        );
    }
}

#[test]
fn what_is_no_tool_list_is_refused_with_its_cause() {
    for (text, cause) in [
        (
            "```json\n[]\n```",
            r#"line 1 column 1, where it says "```json""#,
        ),
        (r#"["é", NaN]"#, r#"where it says "NaN]""#),
        ("tools: []", "no function tools"),
        ("tools:\n- a: [", "not usable as one YAML document: line"),
        (
            r#"{"name": "left-pad", "version": "1"}"#,
            "no function tools",
        ),
        (r#"{"tools": []}"#, "no function tools"),
        (
            r#"{"type": "object", "properties": {"name": {}}}"#,
            "under a tool's `parameters`",
        ),
        (r#"[{"name": "a", "name": "b"}]"#, "/0/name is given twice"),
    ] {
        let run = Project::with("list.json", text).run("import list.json");
        assert_eq!((run.status, &*run.out), (2, ""));
        assert!(run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_result_that_mcp_cannot_show_is_reported() {
    let imported = import(filled(
        r#"{HEAD, "inputSchema": SCHEMA, "outputSchema": {"type": "number"}}"#,
    ));
    assert!(imported.yaml.contains("returns:"));
    assert_eq!(
        imported.changes,
        ["weather: /returns: kept, but not shown to `mcp`, whose results must be objects"]
    );
}

#[test]
fn a_flat_map_of_arguments_may_name_each_like_a_keyword() {
    for [first, second] in [
        ["title", "description"],
        ["items", "default"],
        ["type", "properties"],
    ] {
        let map = format!(
            r#"{{"{first}": {{"type": "string", "required": true}}, "{second}": {{"type": "integer"}}}}"#
        );
        let imported = import(filled(&format!(r#"[{{HEAD, "parameters": {map}}}]"#)));
        let expected = format!(
            r#"{{"type": "object", "required": ["{first}"],
                "properties": {{"{first}": {{"type": "string"}}, "{second}": {{"type": "integer"}}}}}}"#
        );
        let expected = toolpact_schema::Json::parse(&expected).unwrap();
        assert_eq!(imported.mcp.pointer("/0/inputSchema"), Some(&expected));
    }
}

#[test]
fn a_tool_that_needs_confirmation_needs_approval() {
    for (setting, needs_approval) in [
        (r#""requireConfirmation": "ENABLED""#, true),
        (r#""requireConfirmation": "DISABLED""#, false),
        (r#""needsApproval": true"#, true),
    ] {
        let imported = import(filled(&format!(
            r#"[{{HEAD, "parameters": SCHEMA, {setting}}}]"#
        )));
        assert_eq!(
            imported.yaml.contains("approval_mode: always_require"),
            needs_approval
        );
    }
}
