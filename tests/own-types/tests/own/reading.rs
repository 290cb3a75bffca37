//! From a call's text to own types.

use own_types_tests::{
    Money, Priority, Written, plain,
    tools::{Call, NestArgs, nest_args},
};
use serde_json::{Value, json};
use toolpact::{Invocation, Outcome, Provider, Registry, ToolCall, ToolError};

use crate::{INTERNAL, mock::Mock, registry, said};

const BAD_LINK: &str = "https://example.com:99999/";

fn faults(tool: &str, arguments: Value) -> Vec<String> {
    let refusal = Call::parse(tool, &arguments.to_string()).unwrap_err();
    refusal.faults().iter().map(ToString::to_string).collect()
}

/// Reads a call with the streaming reader, and with the tree reader, which a code fence calls for.
fn parsed(tool: &str, arguments: &str) -> Call {
    let streamed = Call::parse(tool, arguments).unwrap();
    assert_eq!(
        Call::parse(tool, &format!("```\n{arguments}\n```")).unwrap(),
        streamed
    );
    streamed
}

fn nest(arguments: Value) -> NestArgs {
    let Call::Nest(args) = parsed("nest", &arguments.to_string()) else {
        panic!()
    };
    args
}

fn euros(cents: u32) -> Money {
    Money {
        cents,
        currency: "EUR".into(),
    }
}

#[test]
fn repairs_and_defaults_come_before_the_own_type() {
    let Call::LogTime(args) = parsed(
        "log_time",
        r#"{"minutes": "90", "link": "https://example.com/a"}"#,
    ) else {
        panic!()
    };
    assert_eq!(
        (args.minutes, args.link.path(), args.priority),
        (90_u32, "/a", Priority::Low)
    );
    assert_eq!(parsed("pay", r#"{"cents": 5}"#), Call::Pay(euros(5)));
    assert_eq!(
        parsed("pay", r#"{"currency": null, "cents": 5.0}"#),
        Call::Pay(euros(5))
    );
    assert_eq!(
        parsed("pay", r#"{"cents": "5", "currency": "eur"}"#),
        Call::Pay(euros(5))
    );
}

#[test]
fn the_contract_holds_inside_an_own_type() {
    assert_eq!(
        faults("pay", json!({"cents": 1_000_001})),
        ["/cents: expected at most 1000000, got 1000001"]
    );
    assert!(
        faults("pay", json!({"cents": 1, "currency": "GBP"}))[0]
            .starts_with("/currency: expected one of")
    );
    assert!(Call::parse("pay", r#"{"cents": 1, "cents": 2}"#).is_err());
    assert!(Call::parse("pay", r#"{"cents": 1} x"#).is_err());
}

#[test]
fn own_types_stand_at_every_kind_of_place() {
    let sent = json!({
        "links": ["https://example.com/"],
        "prices": {"tea": {"cents": 3, "currency": "EUR"}},
        "file": "a/b",
        "cleared": null,
        "whole": ["a", "b"],
        "either": "high",
        "owner": "U-001",
        "tree": {"branch": ["low", {"branch": ["high", {}]}]},
        "order": "ORD-000101",
        "rest": {"name": "n", "home": "https://example.com/home"},
    });
    let args = nest(sent.clone());
    assert_eq!(serde_json::to_value(&args).unwrap(), sent);
    assert_eq!(serde_json::from_value::<NestArgs>(sent).unwrap(), args);
    assert_eq!(args.prices.unwrap()["tea"], euros(3));
    assert_eq!(args.file.unwrap().file_name().unwrap(), "b");
    assert_eq!(args.cleared, Some(None));
    assert_eq!(
        args.either,
        Some(nest_args::Either::Priority(Priority::High))
    );
    assert!(matches!(args.owner, Some(nest_args::Owner::UserId(_))));
    assert_eq!(args.rest.unwrap().extra["home"].path(), "/home");

    let args = nest(json!({"file": null, "either": {"cents": 2}}));
    assert_eq!((args.file, args.cleared), (None, None));
    assert_eq!(args.either, Some(nest_args::Either::Money(euros(2))));
}

#[test]
fn each_refusal_of_an_own_type_is_a_fault_at_its_path() {
    let sent = json!({"links": ["https://example.com/", BAD_LINK], "rest": {"name": "n", "a/b": BAD_LINK}});
    let found = faults("nest", sent);
    let [first, second] = &found[..] else {
        panic!("{found:?}")
    };
    assert!(
        first.starts_with("/links/1: ") && first.contains("invalid port number"),
        "{first}"
    );
    assert!(second.starts_with("/rest/a~1b: "), "{second}");
}

#[test]
fn such_a_refusal_asks_nobody_and_uses_up_no_limit() {
    let conversation = registry(Mock::new()).conversation(());
    let call = |link: &str| {
        let arguments = json!({"minutes": 1, "link": link}).to_string();
        pollster::block_on(conversation.call(ToolCall::new("1", "log_time", arguments)))
    };
    assert!(matches!(call(BAD_LINK), Outcome::Failed(_)));
    assert!(conversation.pending().is_empty());
    assert_eq!(conversation.usage("log_time").unwrap().invocations(), 0);
    assert!(matches!(
        call("https://example.com/"),
        Outcome::NeedsApproval(_)
    ));
}

#[test]
fn a_number_type_takes_its_whole_range_and_no_more() {
    let Call::Count(args) = parsed(
        "count",
        r#"{"wide": 18446744073709551615, "size": 7, "single": 0.5}"#,
    ) else {
        panic!()
    };
    assert_eq!(
        (args.small, args.wide, args.size, args.single),
        (-3_i8, Some(u64::MAX), Some(7_usize), Some(0.5_f32))
    );
    assert_eq!(
        faults("count", json!({"small": 128})),
        ["/small: expected at most 127, got 128"]
    );
    assert_eq!(
        faults("count", json!({"wide": -1})),
        ["/wide: expected at least 0, got -1"]
    );
    assert!(Call::parse("count", r#"{"wide": 18446744073709551616}"#).is_err());
    let too_long = json!({"minutes": 5_000_000_000_u64, "link": "https://example.com/"});
    assert_eq!(
        faults("log_time", too_long),
        ["/minutes: expected at most 4294967295, got 5000000000"]
    );
}

#[test]
fn a_model_sees_the_range_and_no_rust_key() {
    for provider in [Provider::OpenAi, Provider::Mcp] {
        let declared = Call::declarations(provider).unwrap().to_string();
        for hidden in ["x-rust", "18446744073709551615", "e+38", "e38"] {
            assert!(!declared.contains(hidden), "{declared}");
        }
        assert!(
            declared.contains(r#""minutes":{"type":"integer","minimum":1,"maximum":4294967295}"#),
            "{declared}"
        );
    }
}

#[test]
fn a_mock_takes_and_gives_own_types() {
    let mock = Mock::new().on_pay(|_, money| Ok(euros(money.cents * 2)));
    assert_eq!(
        said(&registry(mock.clone()), "pay", r#"{"cents": 4}"#),
        r#"{"cents":8,"currency":"EUR"}"#
    );
    assert_eq!(mock.calls(), [Call::Pay(euros(4))]);
}

struct Converter;

impl plain::Handler for Converter {
    type Context = ();

    async fn convert(
        &self,
        _: Invocation<'_, ()>,
        args: plain::ConvertArgs,
    ) -> Result<plain::ConvertResult, ToolError> {
        Ok(plain::ConvertResult {
            output: Written(args.input.0),
        })
    }
}

#[test]
fn an_own_type_needs_only_the_trait_of_its_direction_and_may_panic() {
    let registry = Registry::new().with(plain::Tools(Converter)).unwrap();
    assert_eq!(
        said(&registry, "convert", r#"{"input": "a"}"#),
        r#"{"output":"a"}"#
    );
    assert_eq!(
        said(&registry, "convert", r#"{"input": "panic"}"#),
        INTERNAL
    );
}

#[test]
fn a_mock_records_an_own_type_that_is_not_clone() {
    use own_types_tests::{Written, plain};

    let mock = crate::plain_mock::Mock::new().on_convert(|_, args| {
        Ok(plain::ConvertResult {
            output: Written(args.input.0),
        })
    });
    let registry = toolpact::Registry::new()
        .with(plain::Tools(mock.clone()))
        .unwrap();
    assert_eq!(
        said(&registry, "convert", r#"{"input": "a"}"#),
        r#"{"output":"a"}"#
    );
    assert!(matches!(&mock.calls()[..], [plain::Call::Convert(args)] if args.input.0 == "a"));
}

#[test]
#[should_panic(expected = "cannot list a call")]
fn a_mock_does_not_hide_a_call_that_it_could_not_copy() {
    use own_types_tests::{Input, plain, plain::Handler};

    let mock = crate::plain_mock::Mock::new();
    let input = Input("a".into());
    let called = mock.convert(
        toolpact::Invocation::new(&(), "1"),
        plain::ConvertArgs { input },
    );
    let _ = pollster::block_on(called);
    mock.calls();
}
