//! A call's whole way through a registry, to handlers that do nothing.

use std::{
    hint::black_box,
    pin::pin,
    task::{Context, Poll, Waker},
    thread,
    time::{Duration, Instant},
};

use toolpact::{Conversation, Invocation, Outcome, Output, Registry, ToolCall, ToolError};

use crate::{
    samples::{self, Sample},
    timing::{Batch, race, ratio, repeat, shown},
    tools,
};

struct Shop;

macro_rules! handlers {
    ($($tool:ident $arguments:ident,)*) => {$(
        async fn $tool(&self, _: Invocation<'_, ()>, args: tools::$arguments) -> Result<Output, ToolError> {
            black_box(args);
            Ok("done".into())
        }
    )*};
}

impl tools::Handler for Shop {
    type Context = ();

    handlers! {
        search_orders SearchOrdersArgs,
        book_shipment BookShipmentArgs,
        update_stock UpdateStockArgs,
        write_article WriteArticleArgs,
    }
}

pub fn registry() -> Registry<()> {
    (Registry::new().with(tools::Tools(Shop))).expect("the names are unique")
}

/// No handler waits, so one poll stands in for an executor.
fn call(conversation: &Conversation<()>, sample: &Sample) {
    let call = ToolCall::new("call-1", sample.tool, sample.arguments.as_str());
    let outcome = pin!(conversation.call(call)).poll(&mut Context::from_waker(Waker::noop()));
    assert!(matches!(outcome, Poll::Ready(Outcome::Done(_))));
}

/// Each thread makes the calls in a conversation of its own, on the one registry.
pub fn on_threads<'a>(threads: u32, registry: &'a Registry<()>, sample: &'a Sample) -> Batch<'a> {
    Box::new(move |calls| {
        let start = Instant::now();
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    let conversation = registry.conversation(());
                    repeat(calls, || call(&conversation, sample));
                });
            }
        });
        start.elapsed() / threads
    })
}

/// `Call::parse` gives no list of repairs, so only a dispatch shows what writing that list costs.
pub fn print_repair_table(is_timed: bool) {
    let (registry, clean) = (registry(), samples::search());
    let repaired = Sample {
        arguments: clean.arguments.replace('5', "\"5\""),
        ..samples::search()
    };
    let conversation = &registry.conversation(());
    let mut batches = [&clean, &repaired].map(|sample| -> Batch<'_> {
        call(conversation, sample);
        Box::new(move |calls| repeat(calls, || call(conversation, sample)))
    });
    if is_timed {
        let times = race(&mut batches, 501, Duration::from_micros(300));
        println!("\n| Full dispatch of a clean call | With one repair |\n|--:|--:|");
        println!(
            "| {} | {} ({:.2}x) |",
            shown(&times[0]),
            shown(&times[1]),
            ratio(&times[1], &times[0])
        );
    }
}
