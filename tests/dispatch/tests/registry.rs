use dispatch_tests::{revised, tools};
use toolpact::{Failure, Provider, Registry, RegistryError, Tool, ToolInfo, Toolset};

use crate::support::*;

fn names<C>(registry: &Registry<C>) -> Vec<&str> {
    registry.tools().map(ToolInfo::name).collect()
}

fn next_shop() -> Toolset<()> {
    revised::Tools(RevisedMock::new().on_refund(|_, _| Ok("next".into()))).into()
}

#[test]
fn a_duplicate_name_is_an_error_however_it_comes() {
    assert_eq!(
        shop().0.with(next_shop()).unwrap_err().to_string(),
        "the tool \"refund\" is in both \"shop\" and \"revised\"; rename one, or use `Toolset::prefixed`"
    );
    let clashes = [
        tool("lookup").into(),
        Toolset::from(tool("up")).prefixed("look"),
        Toolset::new("twins").with(tool("a")).with(tool("a")),
    ];
    for clash in clashes {
        assert!(matches!(
            shop().0.with(clash),
            Err(RegistryError::DuplicateName { .. })
        ));
    }
}

#[tokio::test]
async fn a_prefix_renames_the_declaration_and_the_call() {
    let registry = shop().0.with(next_shop().prefixed("next_")).unwrap();
    let toolsets: Vec<_> = registry
        .toolsets()
        .map(|set| (set.name(), set.description().unwrap()))
        .collect();
    assert_eq!(
        toolsets,
        [
            ("shop", "A shop's tools."),
            ("revised", "The shop's next tools.")
        ]
    );
    let declared = registry.declarations(Provider::OpenAi).unwrap().to_value();
    assert_eq!(declared[7]["function"]["name"], "next_refund");

    let conversation = registry.conversation(());
    assert_eq!(
        said(&conversation.call(call("a", "next_refund", SMALL)).await),
        "next"
    );
    assert_eq!(conversation.usage("refund").unwrap().invocations(), 0);
    assert!(matches!(
        registry.declarations(Provider::Mcp),
        Err(RegistryError::UnlistedProvider { .. })
    ));
}

#[test]
fn new_names_meet_the_name_rules() {
    let sets = [
        next_shop().prefixed("next."),
        next_shop().prefixed(&"x".repeat(60)),
        tool("a b").into(),
    ];
    for set in sets {
        assert!(matches!(
            Registry::new().with(set),
            Err(RegistryError::InvalidName { .. })
        ));
    }
    let dotted = Registry::new().with(tool("files.read").providers(&[Provider::Mcp]));
    assert_eq!(names(&dotted.unwrap()), ["files.read"]);
}

#[tokio::test]
async fn a_tool_outside_the_subset_is_not_declared_run_or_suggested() {
    let (registry, mock) = shop();
    for subset in [registry.tagged("read"), registry.only(["rules", "lookup"])] {
        let subset = subset.unwrap();
        assert_eq!(names(&subset), ["lookup", "rules"]);
        assert_eq!(subset.declarations(Provider::Mcp).unwrap().iter().len(), 2);
        let conversation = subset.conversation(());
        let outcome = conversation.call(call("a", "refund", SMALL)).await;
        assert!(matches!(failure(&outcome), Failure::Arguments(_)));
        assert!(!said(&conversation.call(call("b", "refnd", SMALL)).await).contains("refund"));
    }
    assert_eq!(mock.calls(), []);
}

#[tokio::test]
async fn an_unknown_name_gets_the_nearest() {
    let (registry, _) = shop();
    let text = said(
        &registry
            .conversation(())
            .call(call("a", "refnd", SMALL))
            .await,
    );
    assert!(text.contains("refund"), "{text}");
    assert_eq!(
        registry.only(["refnd"]).unwrap_err().to_string(),
        "no tool is called \"refnd\"; did you mean \"refund\"?"
    );
    assert_eq!(
        registry.tagged("reads").unwrap_err().to_string(),
        "no tool has the tag \"reads\"; did you mean \"read\"?"
    );
}

#[tokio::test]
async fn each_toolset_gets_its_own_context_and_the_call_id() {
    struct App {
        customer: String,
        allowance: i64,
    }
    let shop = Mock::<i64>::new()
        .on_refund_needs_approval(|cx, args| args.cents > *cx.context())
        .on_refund(|cx, _| {
            Ok(format!("{} {} {}", cx.context(), cx.call_id(), cx.repairs().len()).into())
        });
    let who = Tool::<String>::new("who", "Names the customer.", r#"{"type":"object"}"#).unwrap();
    let who = who.handler(|cx, _| std::future::ready(Ok(cx.context().as_str().into())));
    let registry = Registry::new()
        .with(Toolset::from(tools::Tools(shop)).map_context(|app: &App| &app.allowance))
        .and_then(|registry| {
            registry.with(Toolset::from(who).map_context(|app: &App| &app.customer))
        })
        .unwrap();

    let conversation = registry.conversation(App {
        customer: "customer 4".into(),
        allowance: 150,
    });
    assert_eq!(
        said(&conversation.call(call("a", "who", "")).await),
        "customer 4"
    );
    assert_eq!(
        said(
            &conversation
                .call(call("b", "refund", r#"{"cents":"150"}"#))
                .await
        ),
        "150 b 1"
    );
    assert!(
        conversation
            .call(call("c", "refund", r#"{"cents":151}"#))
            .await
            .pending()
            .is_some()
    );
    assert_eq!(
        registry
            .tagged("read")
            .unwrap()
            .declarations(Provider::Mcp)
            .unwrap()
            .as_str(),
        crate::support::shop()
            .0
            .tagged("read")
            .unwrap()
            .declarations(Provider::Mcp)
            .unwrap()
            .as_str(),
        "a context leaves no mark on a schema"
    );
}

#[tokio::test]
async fn a_run_time_schema_is_sent_as_written_and_enforced_at_every_depth() {
    let schema = r#"{"type":"object","properties":{"z":{"type":"array","items":{"type":"integer","maximum":5}},"a":{"type":"integer","default":3}}}"#;
    let echo = Tool::new("echo", "Repeats.", &format!("\u{feff}{schema}\r\n")).unwrap();
    let registry = shop().0.with(
        echo.tag("own")
            .handler(|_, arguments| async move { Ok(arguments["a"].clone().into()) }),
    );
    let registry = registry.unwrap().tagged("own").unwrap();
    for provider in [
        Provider::OpenAi,
        Provider::Anthropic,
        Provider::Gemini,
        Provider::Mcp,
    ] {
        assert!(
            registry
                .declarations(provider)
                .unwrap()
                .as_str()
                .contains(schema),
            "{provider}"
        );
    }
    let conversation = registry.conversation(());
    assert_eq!(
        said(&conversation.call(call("a", "echo", r#"{"z":[5]}"#)).await),
        "3"
    );
    let refusal = said(
        &conversation
            .call(call("b", "echo", r#"{"z":[6],"extra":1}"#))
            .await,
    );
    assert!(
        refusal.contains("/z/0") && refusal.contains("extra"),
        "{refusal}"
    );
}

#[test]
fn a_run_time_schema_that_cannot_be_enforced_is_an_error() {
    let schemas = [
        "{",
        r#"{"type":"array"}"#,
        r##"{"type":"object","properties":{"a":{"$ref":"#/nowhere"}}}"##,
        r#"{"type":"object","properties":{"a":{"type":"string","pattern":"("}}}"#,
    ];
    for schema in schemas {
        assert!(
            matches!(
                Tool::<()>::new("a", "A tool.", schema),
                Err(RegistryError::InvalidSchema { .. })
            ),
            "{schema}"
        );
    }
}
