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
