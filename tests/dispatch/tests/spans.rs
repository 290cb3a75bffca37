//! Spans. This is a binary of its own because `tracing` remembers, for the whole process, that a
//! thread without a subscriber had no interest in them.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, Mutex},
};

use toolpact::{Registry, Tool, ToolCall};
use tracing::{
    Subscriber,
    field::Field,
    span::{Attributes, Id, Record},
};
use tracing_subscriber::{
    Layer,
    layer::{Context, SubscriberExt},
    registry::LookupSpan,
};

type Fields = BTreeMap<&'static str, String>;

/// The fields of the spans that have closed.
#[derive(Clone, Default)]
struct Closed(Arc<Mutex<Vec<Fields>>>);

fn visitor(fields: &mut Fields) -> impl FnMut(&Field, &dyn fmt::Debug) {
    |field, value| {
        drop(fields.insert(
            field.name(),
            format!("{value:?}").trim_matches('"').to_owned(),
        ))
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Closed {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, cx: Context<'_, S>) {
        let span = cx.span(id).unwrap();
        let mut fields = Fields::new();
        attributes.record(&mut visitor(&mut fields));
        fields.extend(
            span.parent()
                .map(|parent| ("parent", parent.name().to_owned())),
        );
        span.extensions_mut().insert(fields);
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, cx: Context<'_, S>) {
        values.record(&mut visitor(
            cx.span(id).unwrap().extensions_mut().get_mut().unwrap(),
        ));
    }

    fn on_close(&self, id: Id, cx: Context<'_, S>) {
        self.0
            .lock()
            .unwrap()
            .extend(cx.span(&id).unwrap().extensions_mut().remove::<Fields>());
    }
}

fn spans(work: impl Future) -> Vec<Fields> {
    let closed = Closed::default();
    let subscriber = tracing_subscriber::registry().with(closed.clone());
    tracing::subscriber::with_default(subscriber, || pollster::block_on(work));
    closed.0.lock().unwrap().clone()
}

fn registry() -> Registry<()> {
    let pay = Tool::new("pay", "Pays.", r#"{"type":"object"}"#).unwrap();
    let pay = pay
        .needs_approval(|cx, _| cx.call_id() == "waits")
        .handler(|cx, _| {
            let fails = cx.call_id() == "fails";
            async move {
                let _query = tracing::info_span!("query");
                if fails {
                    Err("secret".into())
                } else {
                    Ok("paid".into())
                }
            }
        });
    Registry::new().with(pay).unwrap()
}

#[test]
fn a_span_has_the_genai_names_and_no_content() {
    let spans = spans(
        registry()
            .conversation(())
            .call(ToolCall::new("a", "pay", "{}")),
    );
    assert_eq!(spans[0]["parent"], "execute_tool");
    let expected = [
        ("otel.name", "execute_tool pay"),
        ("gen_ai.operation.name", "execute_tool"),
        ("gen_ai.tool.name", "pay"),
        ("gen_ai.tool.type", "function"),
        ("gen_ai.tool.description", "Pays."),
        ("gen_ai.tool.call.id", "a"),
        ("toolpact.outcome", "done"),
    ];
    assert_eq!(
        spans[1],
        expected
            .map(|(name, value)| (name, value.to_owned()))
            .into()
    );
}

#[test]
fn content_is_recorded_when_switched_on() {
    let conversation = registry().trace_content(true).conversation(());
    let spans = spans(conversation.call(ToolCall::new("a", "pay", "{}")));
    assert_eq!(spans[1]["gen_ai.tool.call.arguments"], "{}");
    assert_eq!(spans[1]["gen_ai.tool.call.result"], "paid");
}

#[test]
fn every_ending_has_a_span_and_none_has_internal_text() {
    let conversation = registry().trace_content(true).conversation(());
    let calls = [
        ("fails", "pay", "{}"),
        ("a", "pay", "["),
        ("b", "play", "{}"),
        ("waits", "pay", "{}"),
    ];
    let spans = spans(async {
        conversation
            .call_in_order(calls.map(|(id, tool, arguments)| ToolCall::new(id, tool, arguments)))
            .await;
        conversation.deny("waits", "No.").unwrap()
    });
    let endings: Vec<_> = spans[1..]
        .iter()
        .map(|span| span.get("error.type").unwrap_or(&span["toolpact.outcome"]))
        .collect();
    assert_eq!(
        endings,
        [
            "tool_error",
            "invalid_arguments",
            "unknown_tool",
            "needs_approval",
            "denied"
        ]
    );
    assert_eq!(spans[1]["otel.status_code"], "ERROR");
    assert!(!format!("{spans:?}").contains("secret"));
}
