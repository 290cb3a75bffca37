//! A handler in several traits, and arguments that several tools share.

use std::{
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use generator_tests::traits::{self, Call};
use toolpact::{Approval, Invocation, Output, Registry, ToolCall, ToolError};

use crate::support::{faults, parsed, rust};

struct Store;

impl traits::Handler for Store {
    type Context = ();

    async fn list_items(
        &self,
        _: Invocation<'_, ()>,
        args: traits::ListItemsArgs,
    ) -> Result<Output, ToolError> {
        Ok(format!("{} on {}", args.limit, args.shelf).into())
    }
}

impl traits::Counting for Store {
    fn count_items(
        &self,
        _: Invocation<'_, ()>,
        _: traits::CountItemsArgs,
    ) -> Result<Output, ToolError> {
        Ok("7".into())
    }

    fn count_items_needs_approval(
        &self,
        _: Invocation<'_, ()>,
        _: &traits::CountItemsArgs,
    ) -> Result<Approval, ToolError> {
        Ok(false.into())
    }
}

impl traits::Disposal for Store {
    async fn scrap_item(
        &self,
        _: Invocation<'_, ()>,
        _: traits::ScrapItemArgs,
    ) -> Result<Output, ToolError> {
        Ok("gone".into())
    }

    async fn scrap_item_needs_approval(
        &self,
        _: Invocation<'_, ()>,
        _: &traits::ScrapItemArgs,
    ) -> Result<Approval, ToolError> {
        Ok(Approval::NotRequired)
    }
}

#[test]
fn every_trait_of_a_shared_handler_is_called() {
    let registry = Registry::new()
        .with(traits::Tools(Arc::new(Store)))
        .unwrap();
    let conversation = registry.conversation(());
    for (tool, arguments, said) in [
        ("list_items", r#"{"shelf":"A"}"#, "10 on A"),
        ("count_items", "{}", "7"),
        ("scrap_item", "{}", "gone"),
    ] {
        let call = pin!(conversation.call(ToolCall::new("a", tool, arguments)));
        let Poll::Ready(outcome) = call.poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("{tool} waits");
        };
        assert_eq!(outcome.result().unwrap().output().to_string(), said);
    }
}

#[test]
fn an_extended_type_gives_flat_fields_with_their_rules() {
    let args = parsed!(Call::ListItems, "list_items", r#"{"shelf":"A","limit":3}"#);
    assert_eq!(args.limit, 3);
    assert_eq!(
        faults(Call::parse("list_items", r#"{"shelf":"A","limit":51}"#)),
        ["/limit"]
    );
}

#[test]
fn docs_say_where_an_item_was_written_and_give_its_bounds() {
    let code = rust(
        "providers: [mcp]\ntools:\n  - name: a\n    description: Does it.\n    args: {n: {type: integer, maximum: 9, description: A count.}}",
    );
    assert!(
        code.contains("Written at `tools.yaml:3`") && code.contains("Bounds: "),
        "{code}"
    );
}
