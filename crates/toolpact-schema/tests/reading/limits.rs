//! Hostile values and schemas. Were any of these quadratic or worse, it would pass its deadline.

use std::{sync::mpsc, thread, time::Duration};

use serde_json::{Map, Value, json};
use test_support::recorder::{Recorder, directly};
use toolpact_schema::{MAX_ARGUMENT_BYTES, Pattern, Schema, check_size};

use crate::support::{from_value, json, outcome, tool, tool_with};

/// Runs `work` on a stack as small as an async runtime's, and gives up on it after a while.
fn bounded(work: impl FnOnce() + Send + 'static) {
    let (done, wait) = mpsc::channel();
    let thread = thread::Builder::new().stack_size(2 << 20);
    let _detached = thread.spawn(move || {
        work();
        done.send(())
    });
    wait.recv_timeout(Duration::from_secs(60)).unwrap();
}

fn reference(index: usize) -> Value {
    json!({"$ref": format!("#/$defs/d{index}")})
}

/// The argument `x`, a chain of `length` definitions that ends in `last`.
fn chain(length: usize, link: impl Fn(Value) -> Value, last: Value) -> Value {
    let links = (1..=length).map(|next| link(reference(next))).chain([last]);
    let definitions: Map<_, _> = (0..)
        .zip(links)
        .map(|(index, link)| (format!("d{index}"), link))
        .collect();
    json!({"properties": {"x": reference(0)}, "$defs": definitions})
}

/// A call whose `x` holds `core` inside `levels` arrays.
fn nested(levels: usize, core: &str) -> String {
    format!(
        r#"{{"x":{}{core}{}}}"#,
        "[".repeat(levels),
        "]".repeat(levels)
    )
}

fn compile_error(document: &Value) -> String {
    Schema::compile(&from_value(document))
        .map(drop)
        .unwrap_err()
        .remove(0)
        .message
}

#[test]
fn size_is_limited() {
    let text = " ".repeat(MAX_ARGUMENT_BYTES + 1);
    assert!(check_size(&text[1..], MAX_ARGUMENT_BYTES).is_ok());
    let error = check_size(&text, MAX_ARGUMENT_BYTES).unwrap_err();
    assert_eq!(
        error.faults()[0].message(),
        "the arguments have 4194305 bytes, past the limit of 4194304"
    );
}

#[test]
fn values_nest_64_levels() {
    let list = json!({"type": "array", "items": reference(0)});
    for schema in [
        tool_with(json!({})),
        tool(chain(0, |next| next, list.clone())),
    ] {
        assert!(
            schema.read(&nested(63, ""), true).is_ok()
                && directly(&schema, &nested(63, "")).is_some()
        );
        for call in [nested(64, ""), nested(100_000, "")] {
            assert!(outcome(&schema, &call, true).contains("deeper than the limit of 64 levels"));
            assert_eq!(directly(&schema, &call), None);
        }
        let error = schema.read_value(&json(&nested(64, "")), true).unwrap_err();
        assert_eq!(
            error.faults()[0].message(),
            "the arguments nest deeper than the limit of 64 levels"
        );
    }
    let schema = tool(chain(0, |next| next, list));
    assert!(schema.read(&nested(62, r#""[]""#), false).is_ok());
    assert!(schema.read(&nested(62, r#""[[]]""#), false).is_err());
}

#[test]
fn a_refusal_shows_20_faults_and_shortens_what_it_quotes() {
    bounded(|| {
        let schema = tool_with(json!({"type": "array", "items": {"type": "integer"}}));
        let error = schema
            .read(&nested(1, &["true"; 50_000].join(",")), false)
            .unwrap_err();
        assert_eq!(error.faults().len(), 20);
        assert!(
            error
                .to_string()
                .ends_with("- /x/19: expected an integer, got true\n- and 49980 more")
        );

        let huge = "k".repeat(1 << 20);
        let cut = "k".repeat(60) + "…";
        let refusal = outcome(
            &schema,
            &format!(r#"{{"{huge}": 1, "x": "{huge}"}}"#),
            false,
        );
        assert_eq!(
            refusal,
            format!(
                "/{cut}: unknown key; expected \"x\"\n/x: expected an array like [integer, ...], got \"{cut}\""
            )
        );

        let keys: Map<_, _> = (0..30_000)
            .map(|index| (format!("key{index}"), json!(1)))
            .collect();
        assert!(
            schema
                .read(&Value::from(keys).to_string(), false)
                .unwrap_err()
                .to_string()
                .ends_with("and 29980 more")
        );
    });
}

#[test]
fn a_long_list_is_checked_for_repeats() {
    bounded(|| {
        let schema = tool_with(json!({"type": "array", "uniqueItems": true}));
        let items: String = (0..40_000)
            .map(|index| format!(r#"{{"a":{index},"b":0}},"#))
            .collect();
        let refusal = outcome(&schema, &nested(1, &(items + r#"{"b":0,"a":7.0}"#)), true);
        assert_eq!(
            refusal,
            "/x: expected unique items, but items 7 and 40000 are equal"
        );
    });
}

#[test]
fn unions_that_overlap_at_every_level_are_read_and_explained() {
    bounded(|| {
        for keyword in ["anyOf", "oneOf"] {
            let list = |most| json!({"type": "array", "items": reference(0), "maxItems": most});
            let mut long = list(9);
            long["minItems"] = json!(if keyword == "oneOf" { 2 } else { 0 });
            let union = json!({keyword: [list(1), long, {"type": "integer"}]});
            let schema = tool(chain(0, |next| next, union));
            assert_eq!(
                outcome(&schema, &nested(62, r#""5""#), false),
                nested(62, "5")
            );
            assert!(directly(&schema, &nested(62, "5")).is_some());
            assert!(!schema.conforms(0, &json(&nested(62, "true"))));
            let refusal = outcome(&schema, &nested(62, "true"), false);
            assert!(
                refusal.contains("expected an integer or an array like [")
                    && refusal.ends_with(", got true")
                    && refusal.len() < 400,
                "{refusal}"
            );
        }
    });
}

#[test]
fn doubling_references_are_checked_once() {
    bounded(|| {
        let text = json!({"type": "string", "minLength": 2});
        let fault = r#"expected at least 2 characters, got 1 in "a""#;
        for keyword in ["allOf", "anyOf"] {
            let mut document = chain(30, |next| json!({keyword: [next, next]}), text.clone());
            // Under `then` the chain is checked as written; otherwise it is merged first.
            for x in [reference(0), json!({"if": true, "then": reference(0)})] {
                document["properties"]["x"] = x;
                let schema = tool(document.clone());
                assert_eq!(outcome(&schema, r#"{"x":"ab"}"#, true), r#"{"x":"ab"}"#);
                let refusal = schema.read(r#"{"x":"a"}"#, true).unwrap_err().to_string();
                assert!(refusal.ends_with(fault) && refusal.len() < 200, "{refusal}");
            }
        }
    });
}

#[test]
fn the_deepest_schemas_fit_the_stack() {
    type Link = fn(Value) -> Value;
    let links: [Link; 5] = [
        |inner| json!({"anyOf": [{"type": "boolean"}, inner]}),
        |inner| json!({"oneOf": [{"type": "array", "maxItems": 0}, inner]}),
        |inner| json!({"if": true, "then": inner}),
        |inner| json!({"allOf": [inner]}),
        |inner| json!({"not": {"not": inner}}),
    ];
    for link in links {
        bounded(move || {
            let mut level = json!({"type": ["array", "integer"], "items": reference(0)});
            let document = |level: &Value| chain(0, |next| next, level.clone());
            while Schema::compile(&from_value(&document(&link(level.clone())))).is_ok() {
                level = link(level);
            }
            assert!(compile_error(&document(&link(level.clone()))).contains("limit of 640"));
            let schema = tool(document(&level));
            let call = nested(63, "1");
            assert_eq!(outcome(&schema, &call, false), call);
            assert!(schema.read(&nested(63, "1.5"), false).is_err());
            assert!(directly(&schema, &call).is_some());
            let mut recorder = Recorder::new(&schema, schema.root());
            assert!(
                schema
                    .fill_from_tree(schema.root().shape, &json(&call), true, &mut recorder)
                    .is_ok()
            );
        });
    }
}

#[test]
fn patterns_that_would_backtrack_take_linear_time() {
    bounded(|| {
        let text = "a".repeat(50_000) + "!";
        for source in [
            "^(a+)+$",
            "(a|aa)*b",
            "^(?=(a+)+$)",
            "(?<=(a*)*b)!",
            "(.*a){12}b",
        ] {
            assert!(!Pattern::new(source).unwrap().is_match(&text), "{source}");
        }
        assert!(
            !Pattern::new(r"\B")
                .unwrap()
                .is_match(&("a ".repeat(100_000) + "aéa"))
        );
    });
}

#[test]
fn a_default_that_holds_itself_is_refused() {
    let message = "this default holds itself, or grows past the limit of 1,000,000 nodes";
    let together = json!({"type": "object", "properties": {"next": {"$ref": "#", "default": {}}}});
    let apart = json!({"type": "object", "allOf": [
        {"properties": {"next": {"default": {}}}},
        {"properties": {"next": {"$ref": "#"}}},
    ]});
    assert_eq!(
        [compile_error(&together), compile_error(&apart)],
        [message; 2]
    );
    bounded(move || {
        let doubled = |mut next: Value| {
            next["default"] = json!({});
            json!({"type": "object", "properties": {"a": next, "b": next}})
        };
        assert_eq!(compile_error(&chain(40, doubled, json!({}))), message);
    });
}

#[test]
fn a_schema_past_a_limit_names_it() {
    bounded(|| {
        let fields = |count, field: &dyn Fn(usize) -> Value| -> Map<_, _> {
            (0..count)
                .map(|index| (format!("f{index}"), field(index)))
                .collect()
        };
        let shared = |count, definition: Value| {
            let field = |_| json!({"$ref": "#/$defs/d0", "minLength": 1});
            json!({"properties": fields(count, &field), "$defs": {"d0": definition}})
        };
        let single = |index| json!({"properties": {format!("f{index}"): {}}});
        for (document, words) in [
            (
                json!({"anyOf": [{"$ref": "#"}]}),
                "refers to itself without end",
            ),
            (chain(5000, |next| next, json!({})), "limit of 64 levels"),
            (
                json!({"properties": {"k".repeat(1 << 20): {"properties": fields(5000, &|_| json!({}))}}}),
                "limit of 8 KiB",
            ),
            (
                json!({"properties": fields(5000, &|index| json!({"pattern": format!("{index}(?:a|b?){{9000}}")}))}),
                "1,000,000 states",
            ),
            (
                json!({"allOf": Vec::from_iter((0..10_000).map(single))}),
                "1,000,000 nodes",
            ),
            (
                shared(10_000, json!({"enum": Vec::from_iter(0..20_000)})),
                "1,000,000 nodes",
            ),
            (
                shared(10_000, json!({"allOf": vec![true; 20_000]})),
                "1,000,000 nodes",
            ),
        ] {
            let message = compile_error(&document);
            assert!(message.contains(words), "{message}");
        }
    });
}
