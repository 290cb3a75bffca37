//! No argument is dropped or rounded on its way into an own type.

use own_types_tests::drifted::{
    Colour,
    tools::{Call, PayArgs, Rate},
};
use serde_json::json;

/// The fault of a call, which both readers must find.
fn fault(tool: &str, arguments: &str) -> String {
    let refusal = Call::parse(tool, arguments).unwrap_err();
    let fenced = Call::parse(tool, &format!("```\n{arguments}\n```"));
    assert_eq!(fenced.unwrap_err(), refusal);
    refusal.faults()[0].to_string()
}

fn pay(arguments: &str) -> PayArgs {
    match Call::parse("pay", arguments).unwrap() {
        Call::Pay(args) => args,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_call_does_not_run_without_a_field_that_it_carries() {
    for value in [true, false] {
        assert_eq!(
            fault(
                "purge",
                &json!({"table": "a", "dry_run": value}).to_string()
            ),
            "/dry_run: the tool's code would ignore this field"
        );
    }
    assert_eq!(
        fault("purge", r#"{"table": "a", "note": null}"#),
        "/note: the tool's code would read null here as left out"
    );
    assert!(Call::parse("purge", r#"{"table": "a", "note": "b"}"#).is_ok());
}

#[test]
fn that_holds_for_a_type_that_serde_reads_from_a_buffer() {
    for _ in 0..2 {
        assert!(
            Call::parse(
                "ship",
                r#"{"to": {"kind": "home", "street": "a", "floor": 1}}"#
            )
            .is_ok()
        );
        assert_eq!(
            fault(
                "ship",
                r#"{"to": {"kind": "home", "street": "a", "express": true}}"#
            ),
            "/to/express: the tool's code would ignore this field"
        );
    }
}

#[test]
fn a_type_that_reads_every_field_is_not_refused() {
    let arguments =
        r#"{"colour": {"name": "red", "shade": 2}, "coats": {"1": 5}, "raw": {"a": [1]}}"#;
    let Call::Paint(args) = Call::parse("paint", arguments).unwrap() else {
        panic!("it is a call of paint");
    };
    assert!(matches!(args.colour, Colour::Shaded { shade: 2, .. }));
    assert_eq!(args.coats, Some([(1, 5)].into()));
    assert_eq!(args.raw.unwrap().get(), r#"{"a":[1]}"#);
}

#[test]
fn a_decimal_gets_the_digits_as_sent_or_nothing() {
    for digits in ["19.9", "0.1", "9999999999999.99", "-7", "0.000001"] {
        assert_eq!(
            pay(&format!(r#"{{"amount": {digits}}}"#))
                .amount
                .unwrap()
                .to_string(),
            digits
        );
    }
    for digits in [
        "99999999999999.99",
        "0.10000000000000000001",
        "5.00000000000000000001",
        "1e-400",
    ] {
        for arguments in [
            format!(r#"{{"amount": {digits}}}"#),
            format!(r#"{{"amount": "{digits}"}}"#),
            format!(r#"{{"amounts": [1, {digits}]}}"#),
        ] {
            assert!(
                fault("pay", &arguments).ends_with("would be rounded"),
                "{arguments}"
            );
        }
    }
}

#[test]
fn bounds_hold_for_a_narrowed_float() {
    assert!(
        fault("pay", r#"{"share": 0.99999999}"#)
            .ends_with("rounded to 1, which is not less than 1")
    );
    assert!(fault("pay", r#"{"share": -1e39}"#).ends_with("too large for a 32-bit float"));
    assert_eq!(
        pay(r#"{"share": 0.123456789012345678}"#).share,
        Some(0.123_456_79)
    );
    assert_eq!(pay(r#"{"rate": 0.1}"#).rate, Rate::try_from(0.1).ok());
    assert_eq!(Rate::try_from(0.1).unwrap().into_inner(), 0.1);
    assert!(Rate::try_from(0.100_001).is_err());
}

#[test]
fn a_nullable_field_that_was_left_out_is_not_written() {
    assert_eq!(json!(pay("{}")), json!({}));
}

#[test]
fn one_variant_does_not_vouch_for_another() {
    let [archive, delete] =
        ["archive", "delete"].map(|action| json!({"action": action, "dry_run": true}));
    assert!(Call::parse("tidy", &json!({"steps": [archive]}).to_string()).is_ok());
    for steps in [json!([delete]), json!([archive, delete])] {
        let fault = fault("tidy", &json!({"steps": steps}).to_string());
        assert!(
            fault.ends_with("/dry_run: the tool's code would ignore this field"),
            "{fault}"
        );
    }
}

#[test]
fn a_number_inside_an_own_type_keeps_its_meaning_too() {
    // The last is what a library that parses the call first makes of the others.
    for amount in [
        "99999999999999.99",
        r#""99999999999999.99""#,
        "99999999999999.98",
    ] {
        let fault = fault("bill", &format!(r#"{{"amount": {amount}}}"#));
        assert!(fault.contains("would be rounded"), "{amount}: {fault}");
    }
    assert!(Call::parse("bill", r#"{"amount": "19.9"}"#).is_ok());

    let steps = |share: f64| json!({"steps": [{"action": "archive", "share": share}]}).to_string();
    assert!(fault("tidy", &steps(0.99999999)).contains("it would be rounded to 1"));
    assert!(Call::parse("tidy", &steps(0.1 + 0.2)).is_ok());
}
