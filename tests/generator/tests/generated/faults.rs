//! Faults that other generators and dispatchers have had, each with the right value.

use std::collections::BTreeMap;

use generator_tests::faults::*;
use serde_json::json;

use crate::support::{assert_json, faults, parsed};

#[test]
fn defaults_apply_to_absent_and_null_arguments() {
    let expected = DefaultsArgs {
        limit: 20,
        dry_run: false,
        ratio: 1.0,
        order: defaults_args::Order::Top,
        open: defaults_args::Open {
            x: Some(1),
            extra: BTreeMap::from([("k".into(), "v".into())]),
        },
    };
    for arguments in ["", " ", "{}", r#"{"limit":null,"order":null,"open":null}"#] {
        assert_eq!(parsed!(Call::Defaults, "defaults", arguments), expected);
    }
    assert_json!(
        Call::Defaults(expected),
        r#"{"tool":"defaults","arguments":{"limit":20,"dry_run":false,"ratio":1.0,"order":"top","open":{"x":1,"k":"v"}}}"#
    );
    assert_eq!(faults(Call::parse("defaults", "{")), [""]);
}

#[test]
fn a_misspelt_argument_or_tool_is_refused_with_the_nearest_name() {
    let error = Call::parse("defaults", r#"{"dryRun":true}"#).unwrap_err();
    assert!(error.to_string().contains("dry_run"), "{error}");
    let error = Call::parse("default", "{}").unwrap_err();
    assert!(
        error.is_unknown_tool() && error.to_string().contains("defaults"),
        "{error}"
    );
}

#[test]
fn an_integer_may_end_in_point_zero() {
    assert_eq!(
        parsed!(Call::Defaults, "defaults", r#"{"limit":40.0}"#).limit,
        40
    );
    for arguments in [r#"{"limit":40.5}"#, r#"{"limit":51}"#, r#"{"limit":1e30}"#] {
        assert_eq!(faults(Call::parse("defaults", arguments))[0], "/limit");
    }
}

#[test]
fn a_deliberate_null_is_kept() {
    let args = parsed!(Call::DeliberateNull, "deliberate_null", r#"{"owner":null}"#);
    assert_eq!(args.owner, None);
    assert_json!(args, r#"{"owner":null}"#);
}

#[test]
fn boolean_and_empty_subschemas_hold_any_value() {
    let text = r#"{"payload":[1,null],"extra":{"a":{"b":true}}}"#;
    let args = parsed!(Call::Anything, "anything", text);
    assert_eq!(args.payload, Some(json!([1, null])));
    assert_eq!(args.extra.as_ref().unwrap()["a"], json!({"b": true}));
    assert_json!(args, text);
    assert_eq!(
        faults(Call::parse("anything", r#"{"never":1}"#)),
        ["/never"]
    );
}

#[test]
fn properties_named_like_keywords_survive() {
    let args = parsed!(Call::Keywords, "keywords", r#"{"pattern":"p","title":"t"}"#);
    assert_eq!(args.type_, ["object"]);
    assert_json!(args, r#"{"title":"t","pattern":"p","type":["object"]}"#);
}

#[test]
fn json_inside_a_string_is_repaired_where_no_string_fits() {
    let args = parsed!(
        Call::Quoted,
        "quoted",
        r#"{"tags":"[\"a\"]","n":"3","note":"[1]"}"#
    );
    assert_eq!(
        args,
        QuotedArgs {
            tags: vec!["a".into()],
            n: 3,
            note: "[1]".into()
        }
    );
}

#[test]
fn rules_that_no_type_holds_are_enforced() {
    let text = r#"{"days":7,"slug":"a-b","land":"NO","link":"https://example.com/","count":3}"#;
    let args = parsed!(Call::Rules, "rules", text);
    assert_eq!(
        (args.days, args.land),
        (Some(7), Some(rules_args::Land::No))
    );
    assert_json!(args, text);
    let wrong = r#"{"days":8,"slug":"-a","land":false,"link":"no link"}"#;
    assert_eq!(
        faults(Call::parse("rules", wrong)),
        ["/days", "/slug", "/land", "/link"]
    );
}

#[test]
fn a_choice_of_keys_at_the_root_is_one_struct() {
    let args = parsed!(Call::Either, "either", r#"{"id":"1"}"#);
    assert_eq!(
        args,
        EitherArgs {
            id: Some("1".into()),
            url: None
        }
    );
    for arguments in ["{}", r#"{"id":"1","url":"u"}"#] {
        assert_eq!(faults(Call::parse("either", arguments)), [""]);
    }
}

#[test]
fn a_cycle_is_boxed_and_a_reference_may_have_siblings() {
    use references_args::{Id, Node};
    let text = r#"{"root":{"next":{}},"to":5}"#;
    let args = parsed!(Call::References, "references", text);
    assert_eq!(
        args.root,
        Some(Node {
            next: Some(Box::new(Node { next: None }))
        })
    );
    assert_eq!(args.to, Some(Id::Integer(5)));
    assert_json!(args, text);
}
