//! A call's whole way through a registry, to handlers that do nothing.

use std::{
    hint::black_box,
    pin::pin,
    task::{Context, Poll, Waker},
    thread,
    time::Instant,
};

use toolpact::{Conversation, Invocation, Outcome, Output, Registry, ToolCall, ToolError};

use crate::{
    samples::Sample,
    timing::{Batch, repeat},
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
