//! Each kind of schema gives the type that a person would write.

use std::collections::BTreeMap;

use generator_tests::shapes::*;
use toolpact::types::{NaiveDate, Uuid};

use crate::support::{assert_json, faults, parsed};

#[test]
fn recursive_types_and_tagged_unions() {
    let sum = r#"{"op":"add","terms":[1.5,{"op":"negate","of":2.0}]}"#;
    let text = format!(r#"{{"tree":{{"label":"a","children":[{{"label":"b"}}]}},"sum":{sum}}}"#);
    let args = parsed!(Call::Recursive, "recursive", &text);
    assert_eq!(
        args.tree.children,
        [Tree {
            label: "b".into(),
            children: vec![]
        }]
    );
    let Expression::Add(add) = &args.sum else {
        panic!("{args:?}")
    };
    assert_eq!(serde_json::to_string(&add.terms.0).unwrap(), "1.5");
    assert_json!(args.sum, sum);
}

#[test]
fn unions_without_a_tag() {
    use unions_args::{By, Id, Single, To, by};
    let text = r#"{"id":7,"to":["a"],"by":{"phone":"1"},"single":[4]}"#;
    let expected = UnionsArgs {
        id: Id::Integer(7),
        to: Some(To::StringList(vec!["a".into()])),
        by: By::Phone(by::Phone { phone: "1".into() }),
        single: Single::Tuple((4,)),
    };
    assert_eq!(parsed!(Call::Unions, "unions", text), expected);
    assert_json!(expected, text);

    let text = r#"{"id":"7","to":null,"by":{"email":"e"},"single":true}"#;
    let args = parsed!(Call::Unions, "unions", text);
    assert_eq!((&args.id, &args.to), (&Id::String("7".into()), &None));
    assert_json!(args, text);
}

#[test]
fn maps_tuples_and_lists() {
    let text = r#"{"counts":{"a":1},"point":[0.5,"n"],"grid":[[1,null],[]]}"#;
    let expected = ContainersArgs {
        counts: BTreeMap::from([("a".into(), 1)]),
        point: (0.5, "n".into()),
        grid: vec![vec![Some(1), None], vec![]],
        tags: None,
    };
    assert_eq!(parsed!(Call::Containers, "containers", text), expected);
    assert_json!(expected, text);
    let empty = text.replace("[]]", r#"[]],"tags":[]"#);
    assert_eq!(
        parsed!(Call::Containers, "containers", &empty).tags,
        Some(vec![])
    );
    assert_eq!(
        faults(Call::parse("containers", &text.replace(r#","n""#, ""))),
        ["/point"]
    );
}

#[test]
fn clearable_keeps_absent_and_null_apart() {
    for (text, note) in [
        ("{}", None),
        (r#"{"note":null}"#, Some(None)),
        (r#"{"note":"n"}"#, Some(Some("n".to_owned()))),
    ] {
        let args = parsed!(Call::Update, "update", text);
        assert_eq!(args.note, note);
        assert_json!(args, text);
    }
}

#[test]
fn formats_have_types_and_offsets_are_kept() {
    let text = r#"{"day":"2024-02-29","at":"2024-02-29T10:00:00+05:30","id":"00000000-0000-0000-0000-00000000002a"}"#;
    let args = parsed!(Call::Formats, "formats", text);
    assert_eq!(Some(args.day), NaiveDate::from_ymd_opt(2024, 2, 29));
    assert_eq!(args.at.offset().local_minus_utc(), 19_800);
    assert_eq!(args.id, Uuid::from_u128(42));
    assert_json!(args, text);
    assert_eq!(
        faults(Call::parse("formats", &text.replace("2024", "2023"))),
        ["/day", "/at"]
    );
}

#[test]
fn deserializing_a_type_follows_the_contract() {
    let tree: Tree = serde_json::from_str(r#"{"label":"a"}"#).unwrap();
    assert_eq!(
        tree,
        Tree {
            label: "a".into(),
            children: vec![]
        }
    );
    let error = serde_json::from_str::<Tree>(r#"{"label":"a","childs":[]}"#).unwrap_err();
    assert!(error.to_string().contains("children"), "{error}");
}

#[test]
fn the_deepest_types_that_the_build_allows_can_be_used() {
    let lists = format!(r#"{}"a"{}"#, "[".repeat(35), "]".repeat(35));
    let maps = format!(r#"{}"a"{}"#, r#"{"k":"#.repeat(10), "}".repeat(10));
    let text = format!(r#"{{"lists":{lists},"maps":{maps}}}"#);
    let generator_tests::deep::Call::Deep(args) =
        generator_tests::deep::Call::parse("deep", &text).unwrap();
    assert_json!(args, text);
}
