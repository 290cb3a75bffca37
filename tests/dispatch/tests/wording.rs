//! The contract's errors, cut results and final answers.

use dispatch_tests::bank::{self, Verdict, errors};
use serde_json::{Value, json};
use toolpact::{
    Middleware, Outcome, OutputError, Provider, Registry, Request, Tool, ToolCall, ToolResult,
    Toolset, Turn,
};

use crate::support::bank_mock::Mock;

fn registry(mock: Mock) -> Registry<()> {
    Registry::new().with(bank::Tools(mock)).unwrap()
}

async fn result_of(registry: Registry<()>, tool: &str) -> ToolResult {
    let outcome = registry
        .conversation(())
        .call(ToolCall::new("1", tool, "{}"))
        .await;
    outcome.result().unwrap().clone()
}

fn over_mcp(result: ToolResult) -> Value {
    let request = json!({"method": "tools/call", "id": "1", "params": {"name": result.tool()}});
    let turn = Turn::from_value(Provider::Mcp, &request).unwrap();
    turn.messages(&[result]).unwrap().remove(0)
}

fn listing(payments: usize, currencies: &str, note: String) -> Mock {
    let result = bank::ListPaymentsResult {
        payments: (0..payments)
            .map(|number| format!("payment {number}"))
            .collect(),
        currencies: vec![currencies.to_owned(); 2],
        note,
    };
    Mock::new().on_list_payments(move |_, _| Ok(result.clone()))
}

#[tokio::test]
async fn an_error_has_the_contracts_words_and_a_prefixed_tools_name() {
    assert_eq!(
        errors::closed().model_message(),
        Some("The bank is closed.")
    );
    let mock = Mock::new().on_list_payments(|_, _| Err(errors::no_account("{{id}}", 7)));
    let registry = Registry::new()
        .with(Toolset::from(bank::Tools(mock)).prefixed("b_"))
        .unwrap();
    let result = result_of(registry, "b_list_payments").await;
    assert_eq!(
        result.output().to_string(),
        "No account {{id}}-7. Look for 7 with b_list_payments."
    );
}

#[tokio::test]
async fn a_list_loses_whole_items_also_in_structured_content() {
    let whole = listing(100_000, "EUR", "More follow.".into());
    for (registry, limit, kept) in [
        (registry(whole.clone()), 300, 19),
        (registry(whole).max_result_bytes(100), 100, 3),
    ] {
        let result = result_of(registry, "list_payments").await;
        assert!(result.returned().to_string().len() > 1_000_000);
        let message = over_mcp(result);
        let payments = Vec::from_iter((0..kept).map(|number| format!("payment {number}")));
        let expected =
            json!({"payments": payments, "currencies": ["EUR", "EUR"], "note": "More follow."});
        assert_eq!(
            (&message["structuredContent"], &message["isError"]),
            (&expected, &json!(false))
        );
        assert!(expected.to_string().len() <= limit);
        let note = message["content"][1]["text"].as_str().unwrap();
        let end = format!(
            "The list at /payments lacks the last {} of its 100000 items. Ask list_payments for less.]",
            100_000 - kept
        );
        assert!(note.ends_with(&end), "{note}");
    }
}

#[tokio::test]
async fn strings_are_cut_only_where_no_list_can_be() {
    let note = format!("start{}end", "é\n".repeat(9_000));
    let message = over_mcp(
        result_of(
            registry(listing(2, &"x".repeat(400), note)),
            "list_payments",
        )
        .await,
    );
    let value = &message["structuredContent"];
    let note = value["note"].as_str().unwrap();
    assert!(
        note.starts_with("start") && note.ends_with("end"),
        "{message}"
    );
    assert_eq!(value["currencies"].as_array().unwrap().len(), 2);
    assert!(value.to_string().len() <= 300);
}

#[tokio::test]
async fn a_map_loses_its_last_entries() {
    let map = Value::from_iter((100..600).map(|number| (number.to_string(), number)));
    let mock = Mock::new().on_read_statement(move |_, _| Ok(map.clone().into()));
    let message = over_mcp(result_of(registry(mock), "read_statement").await);
    assert_eq!(
        message["structuredContent"],
        json!({"100": 100, "101": 101, "102": 102})
    );
}

#[tokio::test]
async fn text_keeps_its_start_and_its_end() {
    let mock = Mock::new()
        .on_read_statement(|_, _| Ok(format!("Opening{}Closing", "é".repeat(100)).into()));
    assert_eq!(
        result_of(registry(mock), "read_statement")
            .await
            .output()
            .to_string(),
        "Openingééééé […] ééééClosing\n[The result was cut: 175 of 214 bytes are left out. Ask list_payments for less.]"
    );
}

#[tokio::test]
async fn a_middlewares_other_result_is_not_passed_off_as_the_promised_one() {
    struct Redact;

    impl Middleware<()> for Redact {
        async fn handle(&self, request: Request<'_, ()>) -> Outcome {
            request.answer(json!({"redacted": true}))
        }
    }

    let message =
        over_mcp(result_of(registry(Mock::new()).middleware(Redact), "list_payments").await);
    assert!(message["structuredContent"].is_null() && message["isError"] == true);
    assert!(
        message["content"]
            .to_string()
            .contains("ran without an error")
    );
}

#[test]
fn an_output_is_declared_and_read_with_its_variables() {
    let unbound = registry(Mock::new()).conversation(());
    assert!(unbound.output_format::<Verdict>(Provider::OpenAi).is_err());
    assert!(matches!(
        unbound.read_output::<Verdict>("{}"),
        Err(OutputError::Registry(_))
    ));

    let variables = bank::Variables {
        teams: vec!["fraud".into()],
    };
    let conversation = unbound
        .registry()
        .bind(variables)
        .unwrap()
        .only(["pay"])
        .unwrap()
        .conversation(());
    let format = conversation
        .output_format::<Verdict>(Provider::OpenAi)
        .unwrap();
    let schema = &format["json_schema"]["schema"];
    assert_eq!(schema["properties"]["team"]["enum"], json!(["fraud"]));
    assert_eq!(schema["required"], json!(["team", "urgency", "errors"]));
    let error = conversation
        .output_format::<Verdict>(Provider::Mcp)
        .unwrap_err();
    assert!(error.to_string().contains("no structured output"));

    let verdict: Verdict = conversation
        .read_output(r#"{"team":"fraud","urgency":null,"errors":null}"#)
        .unwrap();
    assert_eq!(
        (&*verdict.team, verdict.urgency, verdict.errors),
        ("fraud", 1, None::<bank::Errors>)
    );
    let retry = |text| {
        conversation
            .read_output::<Verdict>(text)
            .unwrap_err()
            .to_string()
    };
    assert!(
        retry(r#"{"team":"cards"}"#)
            .starts_with("Invalid answer. Answer again, with JSON alone.\n- /team: expected")
    );
    assert!(retry("Sorry.").contains("the answer is not usable JSON"));
    assert!(retry(" ").contains("expected an object"));
}

#[tokio::test]
async fn neither_a_long_float_nor_a_wide_record_is_cut_as_a_whole() {
    let cut = |value: Value| async move {
        let tool = Tool::new("read", "Reads.", r#"{"type": "object"}"#).unwrap();
        let tool = tool.handler(move |_, _| std::future::ready(Ok(value.clone().into())));
        let registry = Registry::new().with(tool).unwrap().max_result_bytes(1000);
        over_mcp(result_of(registry, "read").await)["structuredContent"].take()
    };
    // serde_json and Rust's own formatting end this number with different digits.
    let scores = vec![f64::from(0.500_007_6_f32); 200];
    assert_eq!(cut(json!({"scores": scores})).await["scores"][0], scores[0]);

    let mut record = Value::from_iter((0..40).map(|number| (format!("f{number}"), number)));
    record["f0"] = "x".repeat(3000).into();
    assert_eq!(cut(record).await["f39"], 39);
}
