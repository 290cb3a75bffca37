//! Own errors, and the hooks for failures and progress.

use std::{
    fmt, io,
    sync::{Arc, Mutex},
};

use anyhow::Context;
use own_types_tests::tools::MeasureResult;
use toolpact::{Failure, Middleware, Outcome, Registry, Request, ToolError};

use crate::{INTERNAL, call, mock::Mock, registry, said};

#[derive(Debug, thiserror::Error)]
enum TrackerError {
    #[error("no such ticket")]
    NotFound,
    #[error("password rejected")]
    Database,
}

#[derive(Debug, thiserror::Error)]
#[error("while loading")]
struct Wrapper<E: std::error::Error>(#[source] E);

fn failing(error: fn() -> ToolError) -> Registry<()> {
    registry(Mock::new().on_measure(move |_, _| Err(error()))).explain_error(
        |error: &TrackerError| {
            matches!(error, TrackerError::NotFound).then(|| "Search first.".into())
        },
    )
}

#[test]
fn an_error_is_explained_however_it_is_wrapped() {
    use TrackerError::NotFound;
    let wrapped: [fn() -> ToolError; 9] = [
        || NotFound.into(),
        || Box::new(NotFound).into(),
        || Wrapper(NotFound).into(),
        || Wrapper(Arc::new(NotFound)).into(),
        || io::Error::other(NotFound).into(),
        || anyhow::Error::from(NotFound).into(),
        || anyhow::Error::from(Wrapper(NotFound)).into(),
        || anyhow::Error::from(NotFound).context("loading").into(),
        || None::<()>.context(NotFound).unwrap_err().into(),
    ];
    for (index, error) in wrapped.into_iter().enumerate() {
        assert_eq!(
            said(&failing(error), "measure", "{}"),
            "Search first.",
            "case {index}"
        );
    }
}

#[test]
fn other_errors_stay_hidden() {
    let others: [fn() -> ToolError; 3] = [
        || TrackerError::Database.into(),
        || anyhow::anyhow!("no such ticket").into(),
        || String::from("borrowed").as_str().into(),
    ];
    for error in others {
        assert_eq!(said(&failing(error), "measure", "{}"), INTERNAL);
    }
    let panicking =
        failing(|| fmt::Error.into()).explain_error(|_: &fmt::Error| panic!("in the explainer"));
    assert_eq!(said(&panicking, "measure", "{}"), INTERNAL);
}

struct Shout;

impl Middleware<()> for Shout {
    async fn handle(&self, request: Request<'_, ()>) -> Outcome {
        let result = request.run().await.result().unwrap().clone();
        let text = result.output().to_string().to_uppercase();
        result.with_output(text).into()
    }
}

#[test]
fn middleware_sees_the_explanation_and_the_application_keeps_the_error() {
    let outcome = call(
        &failing(|| TrackerError::NotFound.into()).middleware(Shout),
        "measure",
        "{}",
    );
    let result = outcome.result().unwrap();
    assert_eq!(result.output().to_string(), "SEARCH FIRST.");
    assert_eq!(result.failure().unwrap().to_string(), "no such ticket");
}

type Log = Arc<Mutex<Vec<String>>>;

fn with_failure_log(registry: Registry<()>) -> (Registry<()>, Log) {
    let log = Log::default();
    let lines = log.clone();
    let record = move |call: &toolpact::ToolCall, failure: &Failure| {
        lines
            .lock()
            .unwrap()
            .push(format!("{}: {failure}", call.tool()))
    };
    (
        registry
            .on_failure(|_, _| panic!("in the first hook"))
            .on_failure(record),
        log,
    )
}

#[test]
fn the_hook_hears_of_each_failure_once() {
    let (registry, log) =
        with_failure_log(failing(|| TrackerError::Database.into()).middleware(Shout));
    assert_eq!(said(&registry, "measure", "{}"), INTERNAL.to_uppercase());
    assert_eq!(*log.lock().unwrap(), ["measure: password rejected"]);
}

#[test]
fn a_result_that_breaks_its_schema_is_withheld_and_reported() {
    let withheld = "The tool ran, but its result cannot be shown. Do not repeat the call.";
    for (score, sent, reason) in [
        (0.5, r#"{"score":0.5}"#, None),
        (2.0, withheld, Some("/score: expected at most 1")),
        (f64::NAN, withheld, Some("NaN")),
    ] {
        let mock = Mock::new().on_measure(move |_, _| {
            Ok(MeasureResult {
                score,
                ticket: None,
            })
        });
        let (registry, log) = with_failure_log(registry(mock));
        let Outcome::Done(result) = call(&registry, "measure", "{}") else {
            panic!()
        };
        assert_eq!(result.output().to_string(), sent);
        let log = log.lock().unwrap();
        assert_eq!(log.len(), usize::from(reason.is_some()));
        assert!(
            log.iter()
                .zip(reason)
                .all(|(line, reason)| line.contains(reason)),
            "{log:?}"
        );
    }
}

struct NeverShown;

impl fmt::Display for NeverShown {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("nobody listens")
    }
}

#[test]
fn progress_reaches_the_hook_and_costs_nothing_without_one() {
    let done = || {
        Ok(MeasureResult {
            score: 1.0,
            ticket: None,
        })
    };
    let silent = Mock::new().on_measure(move |cx, _| {
        cx.progress(1, 2, NeverShown);
        done()
    });
    assert!(matches!(
        call(&registry(silent), "measure", "{}"),
        Outcome::Done(_)
    ));

    let mock = Mock::new().on_measure(move |cx, _| {
        cx.progress(1_usize, Some(2), "half");
        cx.progress(1.5, None, "");
        done()
    });
    let log = Log::default();
    let lines = log.clone();
    let registry = registry(mock).on_progress(move |call, progress| {
        let line = format!(
            "{} {} {:?} {}",
            call.id(),
            progress.done(),
            progress.total(),
            progress.message()
        );
        lines.lock().unwrap().push(line);
    });
    assert!(matches!(call(&registry, "measure", "{}"), Outcome::Done(_)));
    assert_eq!(*log.lock().unwrap(), ["1 1 Some(2.0) half", "1 1.5 None "]);
}
