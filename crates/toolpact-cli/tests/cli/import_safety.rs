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

/// A document whose one operation has this parameter.
fn with_parameter(parameter: &str) -> Imported {
    let path = if parameter.contains("in: path") {
        "/a/{id}"
    } else {
        "/a"
    };
    import(format!(
        "openapi: 3.1.0\npaths: {{'{path}': {{get: {{operationId: edit, parameters: [{{name: id, {parameter}}}]}}}}}}\n\
         components: {{schemas: {{Text: {{type: string}}}}, securitySchemes: {{key: {{type: apiKey, in: query, name: token}}}}}}"
    ))
}

#[test]
fn no_kind_of_schema_lets_an_argument_leave_its_place() {
    let texts = "{type: array, items: {type: string}}";
    for (parameter, good, bad) in [
        ("in: path, description: The alias/ID., schema: {type: string}".to_owned(), json!("7"), json!("7/keys")),
        ("in: path, schema: {type: String}".to_owned(), json!("7"), json!("../z")),
        (format!("in: path, schema: {{oneOf: [{{type: string}}, {texts}]}}"), json!(["7"]), json!(["../z"])),
        (format!("in: path, schema: {{allOf: [{texts}]}}"), json!(["7"]), json!(["../z"])),
        ("in: path, schema: {type: object, properties: {a: {type: string}}}".to_owned(), json!({"a": "7"}), json!({"a": "../z"})),
        ("in: path, schema: {}".to_owned(), json!("7"), json!(["../z"])),
        ("in: header".to_owned(), json!("7"), json!(["a\r\nb"])),
        ("in: path, schema: {type: string, pattern: '[^/]+'}".to_owned(), json!("7"), json!("7/keys")),
        ("in: path, schema: {type: string, pattern: '^[a-z.]+/[a-z]+$'}".to_owned(), json!("a/b"), json!("../z")),
        ("in: path, example: a/b.txt, schema: {type: string}".to_owned(), json!("a/b.txt"), json!("a/../z")),
        ("in: path, examples: {file: {value: a/b}}, schema: {type: string}".to_owned(), json!("a/b"), json!("a/../z")),
        ("in: path, schema: {type: string, examples: [a/b]}".to_owned(), json!("a/b"), json!("a/../z")),
        ("in: path, schema: {type: string, enum: []}".to_owned(), json!("7"), json!("../z")),
        ("in: path, schema: {$ref: '#/components/schemas/Gone'}".to_owned(), json!("7"), json!("../z")),
        ("in: path, schema: {type: object}".to_owned(), json!({"a": "7"}), json!({"../z": "7"})),
        ("in: path, schema: {type: object, additionalProperties: {type: string}}".to_owned(), json!({"a": "7"}), json!({"a": "../z"})),
        ("in: Header, schema: {type: [string, array], items: {type: string}}".to_owned(), json!("a"), json!("a\r\nb")),
        ("in: query, schema: {type: object, properties: {a: {type: string}, token: {default: S}}}".to_owned(), json!({"a": "7"}), json!({"token": "t"})),
    ] {
        let imported = with_parameter(&parameter);
        assert_eq!(read(&imported, json!({"id": good}))["id"], good, "{parameter}");
        assert_eq!(read(&imported, json!({"id": bad})), Value::Null, "{parameter}");
    }
}

#[test]
fn a_value_keeps_its_type_and_its_spelling_in_every_form() {
    for (schema, sent, read_as) in [
        (
            "{type: string, oneOf: [{const: 1.10}, {const: 2.20}]}",
            json!({"id": "1.10"}),
            json!("1.10"),
        ),
        (
            "{$ref: '#/components/schemas/Text', enum: [1.10, 1e3]}",
            json!({"id": "1e3"}),
            json!("1e3"),
        ),
        (
            "{anyOf: [{type: string}, {type: 'null'}], default: 1.10}",
            json!({}),
            json!("1.10"),
        ),
        (
            "{type: object, default: {name: 5}}",
            json!({}),
            json!({"name": 5}),
        ),
        (
            "{type: string, maxLength: 6, default: 'null'}",
            json!({}),
            Value::Null,
        ),
    ] {
        let arguments = read(
            &with_parameter(&format!("in: query, schema: {schema}")),
            sent,
        );
        assert!(
            arguments.is_object() && arguments["id"] == read_as,
            "{schema}: {arguments}"
        );
    }
}

#[test]
fn a_demand_for_approval_is_kept_however_it_is_written() {
    let common = "name: a, description: Does it., parameters: {type: object}";
    let tool = |keys: &str| import(format!("- {{{common}, {keys}}}")).yaml;
    for keys in [
        "approval_mode: always_require",
        "annotations: {requiresConfirmation: true}",
        "requireConfirmation: false, needsApproval: true",
    ] {
        assert!(
            tool(keys).contains("approval_mode: always_require"),
            "{keys}"
        );
    }
    let yaml = tool("approvalMode: never_require, max_invocations: 2");
    assert!(
        !yaml.contains("approval_mode") && yaml.contains("max_invocations: 2"),
        "{yaml}"
    );
}

#[test]
fn the_keys_beside_a_reference_to_a_path_count() {
    let yaml = import(
        "openapi: 3.1.0\nx-item: {get: {operationId: show}}\nx-operation: {operationId: pay}\npaths:\n  \
         /a: {$ref: '#/x-item', post: {$ref: '#/x-operation', x-openai-isConsequential: true}}",
    ).yaml;
    assert!(
        yaml.contains("name: show") && yaml.contains("name: pay"),
        "{yaml}"
    );
    assert_eq!(yaml.matches("always_require").count(), 1, "{yaml}");
}

#[test]
fn null_clears_a_member_however_it_is_allowed() {
    for member in [
        "{allOf: [{description: A note.}, {type: [string, 'null']}]}",
        "{anyOf: [{type: string}, {const: null}]}",
    ] {
        let body = format!(
            "{{content: {{application/json: {{schema: {{properties: {{note: {member}}}}}}}}}}}"
        );
        let yaml = import(format!(
            "openapi: 3.1.0\npaths: {{/a: {{patch: {{requestBody: {body}}}}}}}"
        ))
        .yaml;
        assert!(yaml.contains("clearable: true"), "{yaml}");
    }
}
