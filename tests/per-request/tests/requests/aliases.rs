use per_request_tests::{tenant::Call, unbound, variables};
use pollster::block_on;
use toolpact::{Failure, Provider};

use crate::{call, stored, text};

#[test]
fn an_alias_shares_approval_and_limits_and_is_never_declared() {
    let registry = unbound().bind(variables(&["OPS"])).unwrap();
    let conversation = registry.conversation(());
    let outcome = call(&conversation, "new_issue", r#"{"key": "OPS"}"#);
    let pending = outcome.pending().unwrap();
    assert_eq!(
        (pending.tool(), pending.arguments()),
        ("create_issue", r#"{"project":"OPS"}"#)
    );

    let (conversation, _) = registry.restore((), stored(&conversation));
    let outcome = block_on(conversation.approve("1")).unwrap();
    assert_eq!(
        (outcome.result().unwrap().tool(), &*text(&outcome)),
        ("new_issue", r#"{"project":"OPS"}"#)
    );
    let second = call(&conversation, "create_issue", r#"{"project": "OPS"}"#);
    assert!(matches!(
        second.result().unwrap().failure(),
        Some(Failure::InvocationLimit(1))
    ));

    for provider in Provider::ALL {
        let declared = registry.declarations(*provider).unwrap().to_string();
        assert!(
            ["new_issue", "aliases", "planning"]
                .iter()
                .all(|word| !declared.contains(word)),
            "{declared}"
        );
    }
    assert_eq!(
        registry
            .tools()
            .next()
            .unwrap()
            .extension("x-owner")
            .unwrap(),
        "planning"
    );
}

#[test]
fn both_spellings_are_refused_and_a_subset_hides_the_alias() {
    let registry = unbound().bind(variables(&["OPS"])).unwrap();
    let both = call(
        &registry.conversation(()),
        "create_issue",
        r#"{"key": "OPS", "project": "OPS"}"#,
    );
    assert!(
        text(&both).contains("/key: this is another name for \"project\""),
        "{both:?}"
    );
    let hidden = call(
        &registry.tagged("reading").unwrap().conversation(()),
        "new_issue",
        "{}",
    );
    assert!(text(&hidden).starts_with("Unknown tool"), "{hidden:?}");
    assert!(
        !Call::parse("new_issue", "{}")
            .unwrap_err()
            .is_unknown_tool()
    );
}

#[test]
fn a_prefix_reaches_the_texts_that_name_a_sibling() {
    let schema = r#"{"type": "object", "properties": {"search": {"type": "string", "description": "From get_order, or `search`."}}}"#;
    let tool = |name, text, schema| toolpact::Tool::<()>::new(name, text, schema).unwrap();
    let toolset = toolpact::Toolset::new("shop")
        .description("Start with get_order.")
        .with(tool(
            "get_order",
            "Use the search tool to search first.",
            r#"{"type": "object"}"#,
        ))
        .with(tool(
            "search",
            "Feeds `get_order`, and not get_order_items.",
            schema,
        ));
    let registry = toolpact::Registry::new()
        .with(toolset.prefixed("b_").prefixed("a_"))
        .unwrap();
    let declared = registry
        .declarations(toolpact::Provider::OpenAi)
        .unwrap()
        .to_string();
    for text in [
        "Use the a_b_search tool to search first.",
        "Feeds `a_b_get_order`, and not get_order_items.",
        "From a_b_get_order, or `search`.",
    ] {
        assert!(declared.contains(text), "{declared}");
    }
    assert_eq!(
        registry.toolsets().next().unwrap().description(),
        Some("Start with a_b_get_order.")
    );
}
