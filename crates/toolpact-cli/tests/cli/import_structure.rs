//! Schemas that `import` finds in the wrong place, or outside the tool.

use crate::{Project, compact, import, import_fixes::fixes_argument};

#[test]
fn schemas_and_type_names_may_stand_for_each_other() {
    let union = r#"{"anyOf": [{"type": "string"}, {"type": "null"}]}"#;
    fixes_argument(r#"{"anyOf": ["string", "null"]}"#, union, &["/anyOf"]);
    let draft_3 = r#"{"type": [{"type": "string"}, "null"]}"#;
    fixes_argument(draft_3, union, &["/type", "/anyOf"]);
}

#[test]
fn listed_parameters_keep_their_types() {
    fixes_argument(
        r#"{"properties": [{"name": "page", "required": true, "schema": {"type": "integer"}}]}"#,
        r#"{"properties": {"page": {"allOf": [{"type": "integer"}]}}, "required": ["page"]}"#,
        &[
            "/properties",
            "/required",
            "/properties/page/schema",
            "/properties/page/required",
        ],
    );
}

#[test]
fn what_is_set_aside_does_not_close_an_object() {
    for rest in [
        r#""unevaluatedProperties": {"type": "integer"}"#,
        r#""unevaluatedProperties": true, "allOf": [{"properties": {"c": {}}}]"#,
        r#""$ref": "base.json""#,
        r#""allOf": [{"$ref": "base.json"}]"#,
    ] {
        let schema = format!(r#"{{"type": "object", "properties": {{"a": {{}}}}, {rest}}}"#);
        let imported = import(format!(r#"{{"name": "t", "parameters": {schema}}}"#));
        let call = r#"{"tool": "t", "arguments": {"a": 1, "b": 2}}"#;
        let project = Project::with("tools.yaml", imported.yaml).and("log", call);
        let run = project.run("validate --calls log");
        assert_eq!(run.status, 0, "{rest}: {}", run.out);
    }
}

#[test]
fn definitions_beside_the_tools_are_copied_in() {
    let imported = import(
        r##"{"tools": [{"name": "t",
                "parameters": {"type": "object", "properties": {"a": {"$ref": "#/$defs/Ids"}}},
                "$defs": {"Ids": {"items": {"$ref": "#/components/schemas/Id"}}}}],
            "components": {"schemas": {"Id": {"type": "integer"}, "Unused": {}}}}"##,
    );
    let expected = r##"{"type": "object", "properties": {"a": {"$ref": "#/$defs/Ids"}},
        "$defs": {"Ids": {"items": {"$ref": "#/$defs/Id"}}, "Id": {"type": "integer"}}}"##;
    let shown = imported.mcp.pointer("/0/inputSchema").unwrap();
    assert_eq!(shown.to_string(), compact(expected));
}

#[test]
fn fields_under_items_get_an_object() {
    fixes_argument(
        r#"{"items": {"sku": {"type": "str"}}}"#,
        r#"{"items": {"type": "object", "properties": {"sku": {"type": "string"}}}}"#,
        &["/items", "/items/properties/sku/type"],
    );
}

#[test]
fn required_beside_the_parameters_is_moved_in() {
    let imported = import(
        r#"{"name": "t", "parameters": {"type": "object", "properties": {"a": {}}}, "required": ["a"]}"#,
    );
    let required = imported.mcp.pointer("/0/inputSchema/required").unwrap();
    assert_eq!(required.to_string(), r#"["a"]"#);
    assert!(
        imported
            .changes
            .iter()
            .any(|note| note.starts_with("t: /parameters/required: moved in"))
    );
}

#[test]
fn what_only_a_lint_objects_to_stays_as_published() {
    let list = r#"{"name": "t", "description": "T.", "parameters": {
        "type": "object", "required": ["citty"], "properties": {
            "a": {"type": "string", "maximum": 1, "format": "datetime", "pattern": "/^a$/"},
            "b": {"type": "integer", "minimum": 2, "maximum": 1},
            "c": {"enum": [{"open": "Paid"}]}}}}"#;
    let published = toolpact_schema::Json::parse(list).unwrap();
    let shown = crate::import(list).mcp;
    assert_eq!(shown.pointer("/0/inputSchema"), published.get("parameters"));
}
