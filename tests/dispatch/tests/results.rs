use dispatch_tests::tools;
use serde_json::json;
use toolpact::{Failure, Outcome, Output, Part, Registry, ToolError};

use crate::support::*;

fn registry(mock: Mock) -> Registry<()> {
    Registry::new().with(tools::Tools(mock)).unwrap()
}

/// What the model gets of `output` under a cap.
async fn capped(output: impl Into<Output>, limit: usize) -> Outcome {
    let output = output.into();
    let registry =
        registry(mock().on_rules(move |_, _| Ok(output.clone()))).max_result_bytes(limit);
    registry.conversation(()).call(call("a", "rules", "")).await
}

#[tokio::test]
async fn text_json_and_images_arrive_as_parts() {
    let output = Output::from("Label")
        .and(json!([1]))
        .and(Output::media("image/png", b"PNG"));
    let outcome = capped(output, 100).await;
    let [Part::Text(text), Part::Json(json), Part::Media(image)] =
        outcome.result().unwrap().output().parts()
    else {
        panic!("{outcome:?}");
    };
    assert_eq!(
        [text, json, image.mime_type(), image.base64()],
        ["Label", "[1]", "image/png", "UE5H"]
    );
}

#[tokio::test]
async fn a_typed_result_is_checked_without_any_hook() {
    let mock = mock().on_lookup(|_, args| {
        Ok(tools::LookupResult {
            total: 7 - args.order,
        })
    });
    let conversation = registry(mock).conversation(());
    assert_eq!(
        said(&conversation.call(call("a", "lookup", ORDER)).await),
        r#"{"total":0}"#
    );

    let Outcome::Done(result) = conversation
        .call(call("b", "lookup", r#"{"order":8}"#))
        .await
    else {
        panic!("the tool has run")
    };
    assert_eq!(result.output().to_string(), WITHHELD);
    assert_eq!(result.returned().as_json(), Some(r#"{"total":-1}"#));
    assert!(
        matches!(result.failure(), Some(Failure::InvalidResult(why)) if why.contains("/total"))
    );
    assert_eq!(conversation.usage("lookup").unwrap().exceptions(), 0);
}

#[tokio::test]
async fn the_cap_cuts_at_a_character_and_says_so() {
    assert_eq!(said(&capped("a雨雨", 7).await), "a雨雨");
    let cut = capped("a雨雨", 6).await;
    assert_eq!(
        said(&cut),
        "a雨\n[The result was cut: 3 of 7 bytes are left out.]"
    );
    assert_eq!(cut.result().unwrap().returned().to_string(), "a雨雨");
    assert_eq!(
        said(&capped("雨", 0).await),
        "[The result was cut: 3 of 3 bytes are left out.]"
    );

    let half = capped(json!([1, 2, 3]), 4).await;
    assert_eq!(
        half.result().unwrap().output().parts()[0],
        Part::Json("[1]".into())
    );
    let image = Output::media("image/png", [0; 30]).and("Label");
    assert_eq!(
        said(&capped(image, 10).await),
        "Label\n[The result was cut: 40 of 45 bytes are left out.]"
    );
}

#[tokio::test]
async fn a_hook_changes_what_the_model_reads_of_one_tool() {
    let registry = shop()
        .0
        .format_result("lookup", |output| format!("<{output}>").into())
        .unwrap();
    let calls = [call("a", "lookup", ORDER), call("b", "rules", "")];
    let outcomes = registry.conversation(()).call_all(calls).await;
    assert_eq!(
        [said(&outcomes[0]), said(&outcomes[1])],
        [r#"<{"total":700}>"#, "30 days"]
    );
    assert_eq!(
        outcomes[0].result().unwrap().returned().as_json(),
        Some(r#"{"total":700}"#)
    );
}

#[tokio::test]
async fn a_hook_that_panics_does_not_make_a_paid_refund_look_failed() {
    let registry = shop()
        .0
        .format_result("refund", |_| panic!("no template"))
        .unwrap();
    let Outcome::Done(result) = registry
        .conversation(())
        .call(call("a", "refund", SMALL))
        .await
    else {
        panic!("the refund was paid");
    };
    assert_eq!(result.output().to_string(), WITHHELD);
    assert_eq!(result.returned().to_string(), "paid 100 by card");
}

#[tokio::test]
async fn internal_errors_and_panics_reach_the_application_alone() {
    let mock = mock()
        .on_lookup(|_, _| Err(std::io::Error::other("secret table"))?)
        .on_rules(|_, _| panic!("secret sync"))
        .on_ship(|_, _| panic!("secret {}", "async"));
    let calls = [
        call("a", "lookup", ORDER),
        call("b", "rules", ""),
        call("c", "ship", ""),
        call("d", "refund", SMALL),
    ];
    let outcomes = registry(mock).conversation(()).call_all(calls).await;
    assert_eq!(
        outcomes.iter().map(said).collect::<Vec<_>>(),
        [INTERNAL, INTERNAL, INTERNAL, "paid 100 by card"]
    );
    for outcome in &outcomes[..3] {
        assert!(failure(outcome).to_string().contains("secret"));
        assert!(
            !serde_json::to_string(outcome.result().unwrap())
                .unwrap()
                .contains("secret")
        );
    }
    assert!(
        matches!(failure(&outcomes[0]), Failure::Error(error) if error.source().unwrap().is::<std::io::Error>())
    );
}

#[tokio::test]
async fn the_model_reads_what_was_written_for_it() {
    let conversation =
        registry(mock().on_lookup(|_, _| Err(ToolError::for_model("No such order."))))
            .conversation(());
    let outcome = conversation.call(call("a", "lookup", ORDER)).await;
    assert!(matches!(&outcome, Outcome::Failed(result) if result.is_error()));
    assert_eq!(said(&outcome), "No such order.");
    let refusal = said(
        &conversation
            .call(call("b", "refund", r#"{"cents":0,"method":"gold"}"#))
            .await,
    );
    assert!(
        refusal.contains("/cents") && refusal.contains("/method"),
        "{refusal}"
    );
}
