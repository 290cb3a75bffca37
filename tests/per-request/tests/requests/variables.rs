use per_request_tests::{
    tenant::{Call, Variables},
    unbound, variables,
};
use pollster::block_on;
use serde_json::json;
use toolpact::{ConversationError, Provider, RegistryError};

use crate::{call, stored, text};

#[test]
fn every_provider_is_told_the_bound_values_and_no_example() {
    let registry = unbound().bind(variables(&["OPS", "DOC", "OPS"])).unwrap();
    for provider in Provider::ALL {
        let declared = registry.declarations(*provider).unwrap().to_string();
        assert!(
            declared.contains(r#""enum":["OPS","DOC""#)
                && declared.contains("Today is 2027-03-01, and {{this}}"),
            "{declared}"
        );
        assert!(
            ["WEB", "enum_from", "projects }}"]
                .iter()
                .all(|word| !declared.contains(word)),
            "{declared}"
        );
    }
    let strict = registry.declarations(Provider::OpenAi).unwrap().to_value();
    assert_eq!(
        strict[1]["function"]["parameters"]["properties"]["project"]["enum"],
        json!(["OPS", "DOC", null])
    );
}

#[test]
fn another_tenants_value_is_refused_with_the_nearest() {
    let conversation = unbound()
        .bind(variables(&["MOBILE", "DOC"]))
        .unwrap()
        .conversation(());
    assert!(
        !call(
            &conversation,
            "search",
            r#"{"query": "a", "also": ["DOC"]}"#
        )
        .result()
        .unwrap()
        .is_error()
    );
    let refusal = text(&call(
        &conversation,
        "search",
        r#"{"query": "a", "project": "MOBIL", "also": ["WEB"]}"#,
    ));
    assert!(
        refusal.contains(
            r#"/project: expected one of "MOBILE", "DOC", got "MOBIL"; did you mean "MOBILE"?"#
        ),
        "{refusal}"
    );
    assert!(refusal.contains("/also/0: expected one of"), "{refusal}");
}

#[test]
fn nothing_that_needs_a_variable_is_declared_or_run_without_it() {
    let error = unbound().declarations(Provider::Mcp).unwrap_err();
    assert!(
        error
            .to_string()
            .contains(r#""create_issue" needs values for "today", "projects""#),
        "{error}"
    );
    let conversation = unbound().conversation(());
    let outcome = call(&conversation, "search", r#"{"query": "a"}"#);
    assert!(
        outcome
            .result()
            .unwrap()
            .failure()
            .unwrap()
            .to_string()
            .contains("projects")
    );
    assert_eq!(text(&call(&conversation, "ping", "{}")), "pong");
    assert!(
        Call::parse("search", r#"{"query": "a"}"#)
            .unwrap_err()
            .to_string()
            .contains("projects")
    );
    assert!(Call::declarations(Provider::Mcp).is_err());
}

#[test]
fn a_waiting_call_is_held_to_the_values_of_the_registry_that_restores_it() {
    let conversation = unbound()
        .bind(variables(&["OPS"]))
        .unwrap()
        .conversation(());
    assert!(
        call(&conversation, "create_issue", r#"{"project": "OPS"}"#)
            .pending()
            .is_some()
    );
    let (_, refused) = unbound()
        .bind(variables(&["DOC"]))
        .unwrap()
        .restore((), stored(&conversation));
    assert!(refused[0].output().to_string().contains(r#"got "OPS""#));
    let (without_values, _) = unbound().restore((), stored(&conversation));
    assert!(matches!(
        block_on(without_values.approve("1")),
        Err(ConversationError::Unbound(_))
    ));
    assert_eq!(without_values.pending().len(), 1);
}

#[test]
fn an_empty_list_withdraws_the_tool_or_the_argument_until_it_is_bound_again() {
    let registry = unbound().bind(variables(&[])).unwrap();
    for provider in Provider::ALL {
        let declared = registry.declarations(*provider).unwrap().to_string();
        assert!(
            declared.contains("\"query\"")
                && ["create_issue", "\"project\"", "\"also\""]
                    .iter()
                    .all(|word| !declared.contains(word)),
            "{declared}"
        );
    }
    let conversation = registry.conversation(());
    assert!(text(&call(&conversation, "create_issue", "{}")).starts_with("Unknown tool"));
    assert!(
        text(&call(
            &conversation,
            "search",
            r#"{"query": "a", "project": "WEB"}"#
        ))
        .contains("none to choose from")
    );
    assert_eq!(registry.bind(variables(&["OPS"])).unwrap().tools().len(), 3);
}

#[test]
fn values_stay_text() {
    let awkward = "a \"b\"\n{{today}}";
    let registry = unbound()
        .bind(Variables {
            today: "{{projects}}\\".into(),
            projects: vec![awkward.into()],
        })
        .unwrap();
    let declared = |provider| registry.declarations(provider).unwrap().to_value();
    assert!(
        declared(Provider::Mcp)[0]["description"]
            .as_str()
            .unwrap()
            .contains("Today is {{projects}}\\,")
    );
    assert_eq!(
        declared(Provider::Mcp)[0]["inputSchema"]["properties"]["project"]["enum"],
        json!([awkward])
    );
    // OpenAI's strict mode takes no quote or line break in an enum.
    let project = &declared(Provider::OpenAiResponses)[0]["parameters"]["properties"]["project"];
    assert_eq!(
        *project,
        json!({"type": "string", "description": format!("A project's key. (one of {})", json!(awkward))})
    );
}

#[test]
fn a_providers_limit_is_our_error() {
    let projects = (0..1001).map(|number| format!("P{number}")).collect();
    let registry = unbound()
        .bind(Variables {
            projects,
            ..variables(&[])
        })
        .unwrap();
    assert!(matches!(
        registry.declarations(Provider::OpenAi),
        Err(RegistryError::TooLarge { limit: 1000, .. })
    ));
    assert!(registry.declarations(Provider::Anthropic).is_ok());
    let long = unbound().bind(Variables {
        today: "x".repeat(5000),
        ..variables(&["A"])
    });
    assert!(matches!(
        long,
        Err(RegistryError::TooLarge { limit: 4096, .. })
    ));
}

#[test]
fn each_prefixed_copy_has_its_own_values() {
    let copy = |prefix| per_request_tests::tenant_toolset().prefixed(prefix);
    let accepts = |registry: &toolpact::Registry<()>, tool: &str, project: &str| {
        let arguments = format!(r#"{{"project":"{project}"}}"#);
        call(&registry.conversation(()), tool, &arguments)
            .pending()
            .is_some()
    };
    let live = toolpact::Registry::new()
        .with(copy("prod_"))
        .unwrap()
        .bind(variables(&["LIVE"]))
        .unwrap();
    let both = live
        .with(copy("test_"))
        .unwrap()
        .bind(variables(&["SANDBOX"]))
        .unwrap();
    assert!(
        accepts(&both, "prod_create_issue", "LIVE")
            && !accepts(&both, "prod_create_issue", "SANDBOX")
    );
    assert!(accepts(&both, "test_create_issue", "SANDBOX"));

    let error = both.bind(variables(&["OTHER"])).unwrap_err().to_string();
    assert!(
        error.contains(r#""prod_", "test_""#) && error.contains("bind_prefixed"),
        "{error}"
    );
    assert!(both.bind_prefixed("tset_", variables(&["OTHER"])).is_err());
    let again = both.bind_prefixed("test_", variables(&["OTHER"])).unwrap();
    assert!(
        accepts(&again, "test_create_issue", "OTHER")
            && !accepts(&again, "prod_create_issue", "OTHER")
    );
}

#[test]
fn wrong_values_against_a_long_list_are_refused_quickly() {
    let keys: Vec<_> = (0..100_000)
        .map(|number| format!("PROJECT-{number:06}-NORTH"))
        .collect();
    let keys: Vec<_> = keys.iter().map(String::as_str).collect();
    let conversation = unbound().bind(variables(&keys)).unwrap().conversation(());
    let wrong: Vec<_> = (0..20)
        .map(|number| format!("PROJCT-0777{number:02}-NORTH"))
        .collect();
    let start = std::time::Instant::now();
    let arguments = serde_json::json!({"query": "a", "also": wrong}).to_string();
    let refusal = text(&call(&conversation, "search", &arguments));
    assert!(
        refusal.contains(r#"did you mean "PROJECT-077700-NORTH"?"#),
        "{refusal}"
    );
    assert!(start.elapsed().as_secs() < 30, "{:?}", start.elapsed());
}
