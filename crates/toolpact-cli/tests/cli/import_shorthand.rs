//! `import` writes what a person would have written.

use serde_json::{Value, json};

use crate::{Project, import};

/// Three tools that repeat an argument and share a component.
fn list() -> Value {
    let tool = |name: &str, tag: &str| {
        let properties = json!({
            "shop": {"description": "The shop's code.", "type": "string"},
            "address": {"$ref": "#/components/schemas/Address", "description": "Where to look."},
            "limit": {"default": 10, "description": "Most results.", "type": "integer", "maximum": name.len() * 10},
        });
        json!({"name": name, "description": format!("Works on the {tag} at an address, {}.", name.len()), "tags": [tag],
            "parameters": {"type": "object", "properties": properties, "required": ["shop"]}})
    };
    let address = json!({"type": "object", "description": "Where it is.", "required": ["city"], "properties": {"city": {"type": "string"}}});
    json!({"tools": [tool("find", "orders"), tool("count", "stock"), tool("cancel", "orders")], "components": {"schemas": {"Address": address}}})
}

#[test]
fn shared_and_repeated_schemas_are_written_once() {
    insta::assert_snapshot!(import(list().to_string()).shorthand);
}

#[test]
fn definitions_of_one_name_are_shared_only_if_all_that_they_reach_is_the_same() {
    let tool = |name: &str, id_type: &str| {
        let definitions = json!({"Item": {"type": "array", "items": {"$ref": "#/$defs/Id"}}, "Id": {"type": id_type}});
        json!({"name": name, "parameters": {"type": "object", "properties": {"item": {"$ref": "#/$defs/Item"}}, "$defs": definitions}})
    };
    let contract = import(
        json!([
            tool("a", "string"),
            tool("b", "integer"),
            tool("c", "string")
        ])
        .to_string(),
    )
    .shorthand;
    assert_eq!(
        contract.matches("item: {type: Item,").count(),
        2,
        "{contract}"
    );
    assert!(
        contract.contains("Item2: {type: array, items: {type: Id2}}"),
        "{contract}"
    );
}

#[test]
fn a_lint_is_allowed_only_where_it_is_broken() {
    let contract = import(list().to_string()).shorthand
        + "  - {name: new, description: Does more., args: {a: {type: string}}}\n";
    let err = Project::with("tools.yaml", contract)
        .run("check")
        .exits(1)
        .err;
    assert_eq!(err.matches("[missing-description]").count(), 1, "{err}");
}

#[test]
fn a_folder_gets_a_file_for_each_tag_and_nothing_is_overwritten() {
    let project = Project::with("list.json", list().to_string());
    project.run("import list.json --out new").exits(0);
    assert!(
        project
            .read("new/tools.yaml")
            .ends_with("include:\n  - types.yaml\n  - tools/orders.yaml\n  - tools/stock.yaml\n")
    );
    assert!(
        project
            .run("check new/tools.yaml")
            .exits(0)
            .out
            .contains("3 tools")
    );

    let project = project.and("old/tools/stock.yaml", "mine");
    assert!(
        project
            .run("import list.json --out old")
            .exits(2)
            .err
            .contains("stock.yaml exists")
    );
    assert_eq!(project.read("old/tools/stock.yaml"), "mine");
    assert_eq!(project.run("check old/tools.yaml").status, 2);
}

#[test]
fn many_notes_are_grouped_with_the_worst_first() {
    let tools = (0..40)
        .map(|number| json!({"name": format!("tool_{number}"), "parameters": {"type": "dict"}}));
    let list: Value = tools.chain([json!({"type": "web_search"})]).collect();
    let project = Project::with("list.json", list.to_string());
    let err = project.run("import list.json").exits(0).err;
    assert!(
        err.starts_with("Not imported: 1\n")
            && err.contains("Faults that were corrected: 40\n")
            && err.lines().count() < 12,
        "{err}"
    );
    assert!(
        project
            .run("import list.json --all-notes")
            .err
            .lines()
            .count()
            > 80
    );
}

#[test]
fn hints_and_the_keys_of_providers_are_kept() {
    let tool = json!({"name": "look", "description": "Finds a thing.", "inputSchema": {"type": "object"}, "defer_loading": true,
        "hints": {"readonly": true, "open_world_hint": false}, "_meta": {"a/b": 1}, "icons": [{"src": "https://example.com/a.png"}]});
    let imported = import(json!([tool]).to_string());
    assert_eq!(imported.changes, [""; 0]);
    assert!(
        imported.shorthand.contains(
            "annotations: {readOnlyHint: true, openWorldHint: false}\n    defer_loading: true"
        ),
        "{}",
        imported.shorthand
    );
    assert!(
        imported
            .mcp
            .to_string()
            .contains(r#""_meta":{"a/b":1},"icons":"#),
        "{}",
        imported.mcp
    );
}
