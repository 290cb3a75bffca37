//! The exact JSON that shorthand stands for.

use toolpact_contract::{DEFAULT_PROVIDERS, Document};
use toolpact_schema::{Json, Schema};

use crate::{clean, codes};

fn arguments(types: &str, schema: &str) -> Document {
    let head = "providers: [mcp]\nlints: {missing-description: allow, unused-type: allow}";
    let text =
        format!("{head}\ntypes: {{{types}}}\ntools: [{{name: t, description: T., {schema}}}]");
    let document = clean(&text).tools.remove(0).arguments;
    assert!(
        Schema::compile(&document.shown).is_ok(),
        "{}",
        document.shown
    );
    document
}

/// Compares key order too.
#[track_caller]
fn assert_json(found: &Json, expected: &str) {
    assert_eq!(
        found.to_string(),
        Json::parse(expected).unwrap().to_string()
    );
}

#[track_caller]
fn assert_field(types: &str, field: &str, expected: &str) {
    let document = arguments(types, &format!("args: {{a: {field}}}"));
    assert_json(document.shown.pointer("/properties/a").unwrap(), expected);
}

#[test]
fn top_level_keys_have_defaults() {
    let contract = clean(
        "strict: true\ntools: [{name: a, description: A.}, {name: b, description: B., strict: false, sync: true, x-rust-name: c, tags: [d]}]",
    );
    assert_eq!(
        (&*contract.name, &*contract.providers, contract.portable),
        ("tools", DEFAULT_PROVIDERS, true)
    );
    let [a, b] = &contract.tools[..] else {
        panic!("two tools")
    };
    assert_eq!(
        (a.strict, a.sync, b.strict, b.sync),
        (true, false, false, true)
    );
    assert_eq!((&*b.rust_name.as_ref().unwrap().0, &*b.tags[0]), ("c", "d"));
    assert_json(
        &a.arguments.shown,
        r#"{"type":"object","properties":{},"additionalProperties":false}"#,
    );
    clean(
        "portable: false\nproviders: [mcp]\ntools: [{name: files.list, description: Names each file.}]",
    );
}

#[test]
fn fields_are_required_unless_they_say_otherwise() {
    let document = arguments(
        "Size: {type: integer, default: 1}",
        "args: {a: {}, b: {optional: true}, c: {default: 1}, d: {nullable: true}, e: {clearable: true},
            f: {type: Size}, g: {nullable: true, optional: false}}",
    );
    assert_json(document.shown.get("required").unwrap(), r#"["a","g"]"#);
}

#[test]
fn named_types_are_linked_and_inlined() {
    let document = arguments(
        "Status: {description: Where., enum: {open: Paid., shipped: }, x-rust-name: S}, Unused: {}",
        "args: {a: {type: Status}, b: {type: Status, description: Own., nullable: true}}",
    );
    assert_json(
        &document.linked,
        r##"{"type":"object","properties":{
        "a":{"$ref":"#/$types/Status"},"b":{"$ref":"#/$types/Status","description":"Own.","nullable":true}},
        "required":["a"],"additionalProperties":false,"$types":{"Status":
        {"description":"Where.","enum":["open","shipped"],"$enumDescriptions":{"open":"Paid."},"x-rust-name":"S"}}}"##,
    );
    assert_json(
        document.shown.get("properties").unwrap(),
        r#"{
        "a":{"description":"Where.\n- open: Paid.","type":"string","enum":["open","shipped"]},
        "b":{"description":"Own.\n- open: Paid.","type":["string","null"],"enum":["open","shipped",null]}}"#,
    );
}

#[test]
fn plain_parameters_stay_as_written() {
    let written = r##"{"$schema":"x","properties":{"type":{"enum":["a","b"],"nullable":true,"default":null,"optional":true},
        "fields":{"$ref":"#/$defs/F","example":{"type":"Nope"}},"any":{"not":false}},"type":"object","required":[],
        "$defs":{"F":{"type":"number","default":1.0}}}"##;
    let document = arguments("F: {type: string}", &format!("parameters: {written}"));
    assert_json(&document.shown, written);
    assert_json(&document.linked, written);
}

#[test]
fn shorthand_works_inside_parameters() {
    let document = arguments(
        "Id: {type: string}",
        "parameters: {type: object, properties: {a: {type: Id, x-rust-name: b}, c: {type: integer, clearable: true}}}",
    );
    assert_json(
        &document.shown,
        r#"{"type":"object","properties":{"a":{"type":"string"},"c":{"type":["integer","null"]}}}"#,
    );
}

#[test]
fn null_is_spelt_in_plain_json_schema() {
    assert_field(
        "",
        "{type: [string, null]}",
        r#"{"type":["string","null"]}"#,
    );
    assert_field(
        "Id: {type: string}",
        "{type: [Id, null]}",
        r#"{"type":["string","null"]}"#,
    );
    assert_field("", "{type: string, default: null}", r#"{"type":"string"}"#);
    assert_field(
        "",
        "{anyOf: [{type: string}], nullable: true}",
        r#"{"anyOf":[{"type":"string"},{"type":"null"}]}"#,
    );
    assert_field(
        "",
        "{title: T, const: 1, nullable: true}",
        r#"{"anyOf":[{"const":1},{"type":"null"}],"title":"T"}"#,
    );
}

#[test]
fn enums_keep_their_values() {
    assert_field(
        "",
        "{enum: [SE, NO, on, 010]}",
        r#"{"type":"string","enum":["SE","NO","on","010"]}"#,
    );
    assert_field(
        "",
        "{enum: [1, 2.5, null]}",
        r#"{"type":["number","null"],"enum":[1,2.5,null]}"#,
    );
    assert_field("", "{enum: [1, a]}", r#"{"enum":[1,"a"]}"#);
    assert_field(
        "",
        "{enum: {1: One., 2: }}",
        r#"{"type":"integer","enum":[1,2],"description":"- 1: One."}"#,
    );
    assert_field(
        "",
        "{enum: {+1: , 1.10: }}",
        r#"{"type":"string","enum":["+1","1.10"]}"#,
    );
    assert_field(
        "",
        "{type: string, enum: {1: }}",
        r#"{"type":"string","enum":["1"]}"#,
    );
}

#[test]
fn keys_beside_a_named_type_add_to_it() {
    let types = "Id: {description: Id., type: string, maxLength: 4}";
    assert_field(
        types,
        "{type: Id, minLength: 1}",
        r#"{"description":"Id.","type":"string","maxLength":4,"minLength":1}"#,
    );
    assert_field(
        types,
        "{type: Id, maxLength: 9}",
        r#"{"type":"string","description":"Id.","maxLength":9,"allOf":[{"type":"string","maxLength":4}]}"#,
    );
    assert_field(
        "Note: {type: string, nullable: true}",
        "{type: Note, enum: [a]}",
        r#"{"type":["string","null"],"enum":["a"],"allOf":[{"type":["string","null"]}]}"#,
    );
}

#[test]
fn recursive_types_stand_in_defs() {
    let document = arguments(
        "Tree: {fields: {next: {type: Tree, nullable: true}}}",
        "parameters: {type: object, properties: {a: {type: Tree}}, $defs: {Tree: {}}}",
    );
    assert_json(
        &document.shown,
        r##"{"type":"object","properties":{"a":{"$ref":"#/$defs/Tree_"}},"$defs":{"Tree":{},
        "Tree_":{"type":"object","properties":{"next":{"anyOf":[{"$ref":"#/$defs/Tree_"},{"type":"null"}]}},"additionalProperties":false}}}"##,
    );
    let root = arguments(
        "Tree: {fields: {next: {$ref: '#', optional: true}}}",
        "parameters: {type: Tree}",
    )
    .shown;
    assert_json(
        root.pointer("/properties/next").unwrap(),
        r##"{"$ref":"#/$defs/Tree"}"##,
    );
}

#[test]
fn references_follow_what_they_point_at() {
    let types = "Pair: {properties: {x: {$anchor: x, type: integer}, y: {$ref: '#x'}, z: {$ref: '#/$defs/Id'}}}, Id: {type: string}";
    let shown = arguments(types, "args: {a: {type: Pair}}").shown;
    assert_json(
        shown.get("$defs").unwrap(),
        r##"{"Pair":{"properties":{"x":{"type":"integer"},
        "y":{"$ref":"#/$defs/Pair/properties/x"},"z":{"type":"string"}}}}"##,
    );
    let shown = arguments(
        "",
        "args: {a: {oneOf: [{type: string}], nullable: true}, b: {$ref: '#/properties/a/oneOf/0'}}",
    )
    .shown;
    assert_json(
        shown.pointer("/properties/b").unwrap(),
        r##"{"$ref":"#/properties/a/anyOf/0/oneOf/0"}"##,
    );
    let shown = arguments(
        "Box: {fields: {x: {type: string}}}",
        "args: {a: {$ref: '#/$defs/Box/properties/x'}}",
    )
    .shown;
    assert_json(
        shown.pointer("/properties/a").unwrap(),
        r##"{"$ref":"#/$defs/Box/properties/x"}"##,
    );
}

#[test]
fn merge_keys_chain_and_own_keys_win() {
    let types = "A: &a {type: string, maxLength: 9}, B: &b {<<: *a, minLength: 1}, C: &c {minLength: 2, title: C}";
    assert_field(
        types,
        "{maxLength: 4, <<: [*b, *c]}",
        r#"{"maxLength":4,"type":"string","minLength":1,"title":"C"}"#,
    );
}

#[test]
fn a_default_may_have_extra_properties() {
    let field = r#"{"type":"object","properties":{"x":{"type":"integer"}},"additionalProperties":{"type":"string"},"default":{"x":1,"k":"v"}}"#;
    assert_field("", field, field);
}

#[test]
fn a_description_counts_behind_a_reference_and_in_a_branch() {
    let tool = |schema: &str| {
        format!(
            "providers: [mcp]\ntools: [{{name: t, description: T., parameters: {{type: object, {schema}}}}}]"
        )
    };
    clean(&tool(
        "properties: {a: {$ref: '#/$defs/A'}}, $defs: {A: {description: A.}}",
    ));
    clean(&tool(
        "properties: {a: {anyOf: [{description: A.}, {type: 'null'}]}}",
    ));
    clean(&tool(
        "properties: {a: {description: A.}}, oneOf: [{properties: {a: {const: 1}}}]",
    ));
    assert_eq!(
        codes(&tool("properties: {a: {description: ' '}}")),
        ["missing-description"]
    );
    assert_eq!(
        codes(&tool("allOf: [{properties: {a: true}}]")),
        ["missing-description"]
    );
}
