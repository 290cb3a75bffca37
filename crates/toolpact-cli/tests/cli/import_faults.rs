//! Published documents that are easy to misread.

use std::fs;

use crate::{Project, import};

fn case(name: &str) -> String {
    fs::read_to_string(format!(
        "{}/tests/cli/import_cases/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn accepts(contract: &str, tool: &str, arguments: &str) -> bool {
    let call = format!(r#"{{"tool": "{tool}", "arguments": {arguments}}}"#);
    Project::with("tools.yaml", contract)
        .and("log", call)
        .run("validate --calls log")
        .status
        == 0
}

/// A document with one operation, `act`.
fn api(operation: &str, schemas: &str) -> String {
    format!(
        "openapi: 3.2.0\npaths:\n  /things/{{id}}:\n    post: {{operationId: act, {operation}}}\ncomponents: {{schemas: {{{schemas}}}}}"
    )
}

fn body(schema: &str) -> String {
    format!("requestBody: {{content: {{application/json: {{schema: {schema}}}}}}}")
}

#[test]
fn the_right_calls_pass_and_no_others() {
    for (file, tool, right, wrong) in [
        (
            "discriminator-without-mapping.yaml",
            "addJob",
            r#"{"job": {"kind": "cron", "every": "1h"}}"#,
            r#"{"job": {"kind": "CronJob", "every": "1h"}}"#,
        ),
        (
            "parent-and-children.yaml",
            "draw",
            r#"{"shape": {"kind": "disc", "radius": 1}}"#,
            r#"{"shape": 7}"#,
        ),
        (
            "parent-and-children.yaml",
            "draw",
            r#"{"shape": {"kind": "box", "side": 1}}"#,
            r#"{"shape": {"kind": "disc", "side": 1}}"#,
        ),
        (
            "read-only-through-all-of.yaml",
            "addTag",
            r#"{"tag": {"label": "red"}}"#,
            r#"{"tag": {"id": "1", "label": "red"}}"#,
        ),
        (
            "parameter-names.yaml",
            "listVisits",
            r#"{"Day_lt": "a", "Day_gt": "b", "ids": []}"#,
            r#"{"Day<": "a"}"#,
        ),
        ("kind.yaml", "Brew", r#"{"cups": 2}"#, r#"{"cups": "many"}"#),
    ] {
        let contract = import(case(file)).shorthand;
        assert!(
            accepts(&contract, tool, right) && !accepts(&contract, tool, wrong),
            "{contract}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (file, cause) in [
        ("operation-in-another-file.yaml", "bundle"),
        ("another-format.yaml", "needs a `name`"),
    ] {
        let run = Project::with("api.yaml", case(file))
            .run("import api.yaml")
            .exits(2);
        assert!(run.out.is_empty() && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn names_are_distinct_and_every_provider_takes_them() {
    let imported = import(case("long-ids.yaml"));
    assert_eq!(imported.mcp.as_array().unwrap().len(), 2);
    assert!(!imported.yaml.contains("providers:") && !imported.yaml.contains("portable:"));
    assert!(
        import(case("parameter-names.yaml"))
            .yaml
            .contains(r#"ids: {in: query, name: "ids[]"}"#)
    );
}

#[test]
fn the_word_null_is_no_default_unless_it_is_a_listed_value() {
    assert!(!import(case("default-null.yaml")).yaml.contains("\"null\""));
    let list = |field| {
        format!(
            "[{{\"name\": \"say\", \"parameters\": {{\"properties\": {{\"voice\": {field}}}}}}}]"
        )
    };
    assert!(
        !import(list(r#"{"type": "string", "default": "null"}"#))
            .yaml
            .contains("default")
    );
    assert!(
        import(list(r#"{"enum": ["null", "alto"], "default": "null"}"#))
            .yaml
            .contains("default")
    );
}

#[test]
fn a_result_is_open_and_has_no_write_only_member() {
    let imported = import(case("write-only.yaml"));
    let result = imported.mcp.pointer("/0/outputSchema").unwrap();
    assert!(!result.to_string().contains("password"));
    assert_eq!(result.get("additionalProperties"), Some(&true.into()));
    assert!(
        imported
            .mcp
            .pointer("/0/inputSchema/properties/password")
            .is_some()
    );
}

#[test]
fn a_deep_result_is_cut_and_that_is_said() {
    let imported = import(case("deep-response.json"));
    assert!(imported.changes[0].contains("cut") && imported.changes[0].contains("1000 schemas"));
    assert!(
        imported
            .mcp
            .pointer("/0/outputSchema/properties/a/properties/b/properties")
            .is_some()
    );
    assert!(imported.mcp.to_string().len() < 100_000);
}

#[test]
fn a_member_that_a_child_makes_read_only_is_not_asked_for() {
    let schemas = "Base: {type: object, required: [id, label], properties: {id: {type: string}, label: {type: string}}},
        Tag: {allOf: [$ref: '#/components/schemas/Base', properties: {id: {readOnly: true}}]}";
    let contract = import(api(
        &body("{properties: {tag: {$ref: '#/components/schemas/Tag'}}}"),
        schemas,
    ))
    .shorthand;
    assert!(
        accepts(&contract, "act", r#"{"id": "7", "tag": {"label": "red"}}"#),
        "{contract}"
    );
}

#[test]
fn a_parent_with_a_discriminator_stands_for_its_children() {
    let schemas = "Pet: {type: object, required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}},
        Cat: {allOf: [$ref: '#/components/schemas/Pet', properties: {lives: {type: integer}}]},
        Kitten: {allOf: [$ref: '#/components/schemas/Cat', properties: {weeks: {type: integer}}]}";
    let contract = import(api(
        &body("{properties: {pet: {$ref: '#/components/schemas/Pet'}}}"),
        schemas,
    ))
    .shorthand;
    for (pet, is_right) in [
        (r#"{"kind": "Cat", "lives": 9}"#, true),
        (r#"{"kind": "Kitten", "weeks": 3}"#, true),
        (r#"{"kind": "Pet"}"#, true),
        (r#"{"kind": "Pet", "lives": 9}"#, false),
    ] {
        assert_eq!(
            accepts(&contract, "act", &format!(r#"{{"id": "7", "pet": {pet}}}"#)),
            is_right,
            "{pet}"
        );
    }
}

#[test]
fn a_documented_resource_name_has_slashes_and_stays_in_its_place() {
    let parameter = "parameters: [{name: id, in: path, description: 'Such as `shops/{shop}`.', schema: {type: string}}]";
    let contract = import(api(parameter, "")).shorthand;
    for (id, is_right) in [
        ("shops/7", true),
        ("shops/../admin", false),
        ("/admin", false),
        ("shops/7?all", false),
    ] {
        assert_eq!(
            accepts(&contract, "act", &format!(r#"{{"id": "{id}"}}"#)),
            is_right,
            "{id}"
        );
    }
}

#[test]
fn a_package_or_a_playbook_is_no_tool() {
    for text in [
        r#"{"name": "pad", "description": "Pads.", "version": "1", "main": "a.js"}"#,
        "- {name: Install, hosts: all, tasks: []}",
    ] {
        assert!(
            Project::with("file", text)
                .run("import file")
                .exits(2)
                .err
                .contains("does not read")
        );
    }
}

#[test]
fn an_empty_body_gives_no_argument_and_an_undeclared_parameter_does() {
    let imported = import(api(
        &body("{type: object, properties: {}, additionalProperties: false}"),
        "",
    ));
    let arguments = imported.mcp.pointer("/0/inputSchema/properties").unwrap();
    assert!(arguments.as_object().unwrap().keys().eq(["id"]));
    assert!(
        imported
            .changes
            .iter()
            .any(|note| note.contains("not declared"))
    );
}

#[test]
fn html_becomes_text_and_what_only_looks_like_it_stays() {
    for (published, plain) in [
        (
            "<p>Pays <b>all</b> &amp; more.</p><p>See <a href='/x'>this</a>.</p>",
            "Pays all & more.\n\nSee this.",
        ),
        (
            "Send <id> as `<b>`.<br>Then:\n- wait",
            "Send <id> as `<b>`.\nThen:\n- wait",
        ),
        (
            "Reads a List<String> from <table>.",
            "Reads a List<String> from <table>.",
        ),
    ] {
        let imported = import(api(&format!("description: {published:?}"), ""));
        assert_eq!(imported.mcp.pointer("/0/description"), Some(&plain.into()));
    }
}

#[test]
fn operations_are_picked_by_path_or_id_and_hidden_ones_only_by_id() {
    let api = "
openapi: 3.1.0
paths:
  /a: {get: {operationId: one}, put: {operationId: old, deprecated: true}, post: {operationId: secret, x-internal: true}}
  /a/b: {get: {$ref: '#/x-shared/two'}}
  /ab: {get: {operationId: three}}
x-shared: {two: {operationId: two}}";
    let project = Project::with("api.yaml", api);
    for (flags, picked) in [
        ("", &["one", "two", "three"][..]),
        ("--path /a", &["one", "two"]),
        ("--operation old --path /ab", &["old", "three"]),
    ] {
        let out = project
            .run(format!("import api.yaml {flags}").trim())
            .exits(0)
            .out;
        let names: Vec<_> = out
            .lines()
            .filter_map(|line| line.strip_prefix("  - name: "))
            .collect();
        assert_eq!(names, picked);
    }
    assert!(
        project
            .run("import api.yaml")
            .err
            .starts_with("Not imported: 2\n")
    );
    assert!(
        project
            .run("import api.yaml --operation four")
            .exits(2)
            .err
            .contains("\"three\"")
    );
}

#[test]
fn an_optional_body_is_left_out_or_has_its_required_members() {
    let operation = "requestBody: {required: false, content: {application/json: {schema: {
        required: [made, title, text],
        properties: {made: {readOnly: true}, title: {type: string}, text: {type: string}, id: {type: integer}}}}}}";
    let contract = import(api(&operation.replace('\n', ""), "")).shorthand;
    for (members, is_accepted) in [
        ("", true),
        (r#", "title": "a", "text": "b""#, true),
        (r#", "title": "a", "text": "b", "body_id": 1"#, true),
        (r#", "title": "a""#, false),
        (r#", "text": "b""#, false),
        (r#", "body_id": 1"#, false),
    ] {
        let arguments = format!(r#"{{"id": "7"{members}}}"#);
        let verdict = accepts(&contract, "act", &arguments);
        assert_eq!(verdict, is_accepted, "{arguments}\n{contract}");
    }
}

#[test]
fn no_member_demands_a_read_only_one() {
    let schema = "{properties: {made: {readOnly: true}, card: {type: string}, code: {type: string}}, \
        dependentRequired: {card: [made, code], made: [code]}}";
    let contract = import(api(&body(schema), "")).shorthand;
    assert!(!contract.contains("made"), "{contract}");
    let call = |body: &str| format!(r#"{{"id": "7", "body": {body}}}"#);
    assert!(accepts(
        &contract,
        "act",
        &call(r#"{"card": "a", "code": "b"}"#)
    ));
    assert!(!accepts(&contract, "act", &call(r#"{"card": "a"}"#)));
}

#[test]
fn null_is_kept_for_a_member_that_an_optional_body_requires() {
    let operation = "requestBody: {required: false, content: {application/json: {schema: \
        {required: [owner], properties: {owner: {type: [string, 'null']}, note: {type: [string, 'null']}}}}}}";
    let contract = import(api(operation, "")).shorthand;
    let clearable = contract.lines().filter(|line| line.contains("clearable"));
    let names = clearable.map(|line| line.trim().split(':').next().unwrap());
    assert_eq!(Vec::from_iter(names), ["owner"], "{contract}");
}

#[test]
fn a_path_argument_is_never_empty() {
    for (schema, right, wrong) in [
        ("{type: array, items: {type: integer}}", "[1]", "[]"),
        (
            "{type: array, minItems: 2, items: {type: integer}}",
            "[1, 2]",
            "[1]",
        ),
        ("{type: object}", r#"{"a": "b"}"#, "{}"),
        ("{type: [string, 'null']}", r#""a""#, "null"),
        ("{type: integer, nullable: true}", "1", "null"),
        ("{anyOf: [type: integer, type: 'null']}", "1", "null"),
        ("{$ref: '#/components/schemas/Id'}", r#""a""#, "null"),
    ] {
        let operation = format!("parameters: [{{name: id, in: path, schema: {schema}}}]");
        let contract = import(api(&operation, "Id: {type: string, nullable: true}")).shorthand;
        let takes = |id: &str| accepts(&contract, "act", &format!(r#"{{"id": {id}}}"#));
        assert!(takes(right) && !takes(wrong), "{contract}");
    }
}
