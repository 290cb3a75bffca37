//! An imported tool overwrites nothing that its call does not name, and leaves the request's route alone.

use serde_json::{Value, json};

use crate::{Imported, Project, import};

const DOCUMENT: &str = r##"
openapi: 3.0.3
paths:
  /albums/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
      - {name: x-shop-key, in: header, schema: {type: string, default: SECRET}}
      - {name: token, in: query, schema: {type: string}}
      - {name: Host, in: header, schema: {type: string}}
      - {name: X-Trace, in: header, schema: {type: string, pattern: "^t"}}
    patch:
      operationId: edit
      parameters: [{name: version, in: query, schema: {type: string, enum: [1.10, 1e3], default: 1.10}}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string, nullable: true}
                hidden: {type: boolean, default: false}
                cover: {$ref: "#/components/schemas/Cover"}
    delete: {operationId: remove, x-openai-isConsequential: true}
components:
  schemas:
    Cover:
      type: object
      properties:
        caption: {type: string, nullable: true}
        size: {type: integer, default: 3}
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Shop-Key}
    other: {type: apiKey, in: query, name: token}
"##;

/// What the handler gets, or null if the call is refused.
fn read(imported: &Imported, arguments: Value) -> Value {
    let call = json!({"tool": "edit", "arguments": arguments});
    let project = Project::with("tools.yaml", &imported.yaml).and("calls.jsonl", call.to_string());
    let run = project.run("validate --calls calls.jsonl --format json");
    let verdict: Value = serde_json::from_str(&run.out).expect(&run.err);
    if run.status == 0 {
        verdict["arguments"].clone()
    } else {
        Value::Null
    }
}

#[test]
fn a_body_gets_nothing_that_the_call_left_out() {
    let imported = import(DOCUMENT);
    assert_eq!(
        read(&imported, json!({"id": "a1", "cover": {}})),
        json!({"id": "a1", "version": "1.10", "cover": {}})
    );
    let shown = imported.mcp.to_string();
    assert!(
        shown.contains("it stays as it is; unless set, it is false."),
        "{shown}"
    );
    assert_eq!(
        imported.yaml.matches("clearable: true").count(),
        2,
        "{}",
        imported.yaml
    );
}

#[test]
fn credentials_and_transport_headers_are_no_arguments() {
    let imported = import(DOCUMENT);
    for name in ["x-shop-key", "token", "Host", "SECRET"] {
        assert!(!imported.yaml.contains(name), "{name}");
    }
    assert!(
        imported
            .changes
            .iter()
            .any(|line| line.contains("\"token\" in its query, because it is a credential"))
    );
}

#[test]
fn an_argument_cannot_leave_its_place_in_the_request() {
    let imported = import(DOCUMENT);
    for id in ["a/b", "..", ".", "a?b", "a#b", "%2e%2e", "a\\b", ""] {
        assert_eq!(read(&imported, json!({"id": id})), Value::Null, "{id}");
    }
    assert_eq!(
        read(&imported, json!({"id": "a", "X-Trace": "t\r\nHost: b"})),
        Value::Null
    );
    assert_eq!(
        read(&imported, json!({"id": "a", "X-Trace": "u"})),
        Value::Null
    );
    assert_eq!(
        read(&imported, json!({"id": ".my file.v2", "X-Trace": "t"}))["id"],
        ".my file.v2"
    );
}

#[test]
fn a_consequential_delete_is_marked_and_waits() {
    let yaml = import(DOCUMENT).yaml;
    assert!(
        yaml.contains("destructiveHint: true") && yaml.contains("approval_mode: always_require")
    );
}

#[test]
fn text_keeps_its_spelling() {
    assert_eq!(
        read(&import(DOCUMENT), json!({"id": "a", "version": "1e3"}))["version"],
        "1e3"
    );
}
