//! Every wire name gets a readable identifier, which depends on its own place alone.

use std::collections::BTreeSet;

use generator_tests::{names::*, non_portable, shadows};

use crate::support::{assert_json, generated, parsed};

#[test]
fn awkward_fields_keep_their_wire_names() {
    let text = r#"{"type":1,"self":2,"gen":3,"userId":4,"user_id":5,"-A":6,"雨":7,"ids[]":8,"2fa":9,"":10,"token":11,"map":12}"#;
    let expected = FieldsArgs {
        type_: 1,
        self_: 2,
        gen_: 3,
        user_id_camel: 4,
        user_id: 5,
        minus_a: 6,
        yu: 7,
        ids: 8,
        v2fa: 9,
        empty: 10,
        token: 11,
        map: 12,
    };
    assert_eq!(parsed!(Call::Fields, "fields", text), expected);
    assert_json!(expected, text);
}

#[test]
fn awkward_values_keep_their_wire_text() {
    let listed = Operator::ALL
        .iter()
        .map(|value| format!("{value:?}={value}"));
    assert_eq!(
        Vec::from_iter(listed).join(" "),
        "Less=< Greater=> LessEqual=<= Plus1=+1 Minus1=-1 AB=a_b ABDash=a-b Self_=self Empty= Yu=雨 Err=err ALL_=a_l_l Asc=asc AscUpper=ASC"
    );
    for &op in Operator::ALL {
        let text = format!(r#"{{"op":"{op}"}}"#);
        assert_eq!(parsed!(Call::Compare, "compare", &text), CompareArgs { op });
        assert_eq!(op.as_str().parse::<Operator>().unwrap(), op);
        assert_json!(CompareArgs { op }, text);
    }
    assert!("=".parse::<Operator>().is_err());
}

#[test]
fn chosen_names_stay_out_of_the_wire() {
    let at = Place {
        latitude: 1.5,
        grid: place::Datum::Wgs84,
    };
    let call = Call::Locate(LocateArgs { at });
    let arguments = r#"{"at":{"lat":1.5,"grid":"wgs84"}}"#;
    assert_eq!(Call::parse("geoLookup", arguments).unwrap(), call);
    assert_json!(
        call,
        format!(r#"{{"tool":"geoLookup","arguments":{arguments}}}"#)
    );
}

#[test]
fn tools_that_differ_in_spelling_alone_stay_apart() {
    for (tool, variant) in [
        ("files.list", "FilesListDot"),
        ("files-list", "FilesListDash"),
        ("files_list", "FilesList"),
        ("filesList", "FilesListCamel"),
        ("3d.render", "V3dRender"),
    ] {
        let call = non_portable::Call::parse(tool, "").unwrap();
        assert_eq!(format!("{call:?}"), format!("{variant}({variant}Args)"));
        assert_eq!(call.tool(), tool);
    }
}

#[test]
fn types_may_shadow_the_prelude() {
    let text = r#"{"option":{},"result":"Err","box":{"inner":{}},"vec":[[]],"string":"s","call":{"number":"1"}}"#;
    let shadows::Call::Shadow(args) = shadows::Call::parse("shadow", text).unwrap();
    assert_eq!(args.result, shadows::Result::Err);
    assert_eq!(args.vec, shadows::Vec(vec![shadows::Vec(vec![])]));
    assert_eq!(args.call, shadows::CallType { number: "1".into() });
    assert_json!(args, text);
}

/// Each type's path, and each of its wire names beside its identifier.
fn bindings(contract: &str) -> BTreeSet<String> {
    let contract = format!("providers: [mcp]\nlints: {{missing-description: allow}}\n{contract}");
    let text = generated(&contract, "tools.impls.rs");
    let text: String = text.split_whitespace().collect();
    let mut found = BTreeSet::new();
    let uses = ["record!(", "choice!("].map(|name| text.split(name).skip(1));
    for rest in uses.into_iter().flatten() {
        let (path, rest) = rest.split_once(",[],").unwrap();
        let members = rest.split_once(",[").unwrap().1.split_once("])").unwrap().0;
        found.extend(members.split(',').map(|member| format!("{path} {member}")));
    }
    found
}

#[test]
fn adding_a_tool_renames_nothing() {
    let old = "  - {name: get, description: G., args: {user_mode: {enum: [a]}, user: {fields: {mode: {enum: [a]}}}}}\n";
    let new = "  - {name: get_user, description: U., args: {mode: {enum: [a]}}}\n  - {name: get_args, description: A., args: {user: {enum: [b]}}}\n";
    let before = bindings(&format!("tools:\n{old}"));
    assert!(
        before.contains(r#"get_args::user::Mode "a"A"#),
        "{before:?}"
    );
    for tools in [format!("{new}{old}"), format!("{old}{new}")] {
        assert!(bindings(&format!("tools:\n{tools}")).is_superset(&before));
    }
}

#[test]
fn reordering_renames_nothing() {
    let lists = [
        ("types: {T: {enum: [@]}}", "a-b|a_b|aB|A_B|a b|'+'|'-'|''"),
        (
            "types: {T: {fields: {@}}}",
            "userId: {enum: [a]}|user_id: {enum: [b]}|UserID: {enum: [c]}",
        ),
        (
            "types: {T: {oneOf: [@]}}",
            "{fields: {k: {const: a-b}, x: {}}}|{fields: {k: {const: a_b}, y: {}}}",
        ),
        (
            "types: {T: {$defs: {Address: {enum: [a]}}, fields: {@}}}",
            "address: {enum: [b]}|other: {$ref: '#/$defs/Address'}",
        ),
    ];
    for (frame, list) in lists {
        let names = |list: Vec<&str>| {
            bindings(&format!(
                "tools: []\n{}",
                frame.replace('@', &list.join(", "))
            ))
        };
        let forwards = names(list.split('|').collect());
        assert!(forwards.len() >= list.split('|').count());
        assert_eq!(forwards, names(list.rsplit('|').collect()));
    }
}
