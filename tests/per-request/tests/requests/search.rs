use per_request_tests::{search_response, searchable};
use pollster::block_on;
use serde_json::{Value, json};
use toolpact::{Conversation, Provider, Reply, Tool};

use crate::{call, stored, text};

fn names(conversation: &Conversation<()>) -> Vec<String> {
    let tools = conversation
        .declarations(Provider::Gemini)
        .unwrap()
        .to_value();
    tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap().to_owned())
        .collect()
}

fn search(conversation: &Conversation<()>, query: &str) -> String {
    text(&call(
        conversation,
        "search_tools",
        &json!({"query": query}).to_string(),
    ))
}

fn messages(reply: Reply) -> Vec<Value> {
    match reply {
        Reply::Ready(exchange) => exchange.messages().to_vec(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn found_tools_are_appended_and_survive_a_restore() {
    let conversation = searchable().conversation(());
    assert_eq!(names(&conversation), ["help", "search_tools"]);
    assert_eq!(
        search(&conversation, "zebra"),
        "No tool matches. Try other words."
    );
    assert_eq!(
        search(&conversation, "reserving rooms"),
        "You can now call these tools: reserve_room."
    );
    search(&conversation, "renew a room");
    let expected = ["help", "search_tools", "reserve_room", "renew_loan"];
    assert_eq!(names(&conversation), expected);
    assert_eq!(
        names(&searchable().restore((), stored(&conversation)).0),
        expected
    );
    assert_eq!(
        conversation
            .declarations(Provider::Mcp)
            .unwrap()
            .iter()
            .len(),
        4
    );
}

#[test]
fn nothing_outside_a_subset_is_shown() {
    let all = searchable().conversation(());
    search(&all, "fine");
    let (public, _) = searchable()
        .tagged("public")
        .unwrap()
        .restore((), stored(&all));
    assert_eq!(
        search(&public, "borrowed book fine"),
        "You can now call these tools: renew_loan."
    );
    assert_eq!(names(&public), ["help", "search_tools", "renew_loan"]);
    assert_eq!(
        names(&searchable().only(["help"]).unwrap().conversation(())),
        ["help"]
    );
}

#[test]
fn an_applications_search_is_held_to_the_subset_and_the_limit() {
    let every_name = [
        "waive_fine",
        "help",
        "nothing",
        "reserve_room",
        "renew_loan",
    ];
    let registry = searchable()
        .search_with(move |_, _| async move { Ok(every_name.map(String::from).into()) });
    assert_eq!(
        search(&registry.conversation(()), "a"),
        "You can now call these tools: waive_fine, reserve_room."
    );
    assert!(
        !search(&registry.tagged("public").unwrap().conversation(()), "a").contains("waive_fine")
    );
}

#[test]
fn the_search_tools_name_is_taken() {
    let tool = Tool::new("search_tools", "Mine.", r#"{"type": "object"}"#).unwrap();
    assert!(searchable().with(tool).is_err());
}

#[test]
fn anthropic_gets_references_and_a_list_that_never_changes() {
    let conversation = searchable().conversation(());
    let declared = || {
        conversation
            .declarations(Provider::Anthropic)
            .unwrap()
            .with_cache_mark()
            .to_value()
    };
    let before = declared();
    assert_eq!(
        (&before[1]["cache_control"], &before[2]["defer_loading"]),
        (&json!({"type": "ephemeral"}), &json!(true))
    );

    let response = search_response(Provider::Anthropic, "renew").to_string();
    let messages =
        messages(block_on(conversation.respond(Provider::Anthropic, &response)).unwrap());
    assert_eq!(
        messages[1]["content"][0]["content"],
        json!([{"type": "tool_reference", "tool_name": "renew_loan"}])
    );
    assert_eq!(declared(), before);
}

#[test]
fn a_responses_search_is_answered_in_its_own_form_also_after_a_pause() {
    let provider = Provider::OpenAiResponses;
    let conversation = searchable().native_search().conversation(());
    let declared = conversation.declarations(provider).unwrap().to_value();
    assert_eq!(
        (&declared[1]["type"], &declared[1]["execution"]),
        (&json!("tool_search"), &json!("client"))
    );

    let mut response = search_response(provider, "renew");
    let waits = json!({"type": "function_call", "call_id": "r", "name": "reserve_room", "namespace": "reserve_room", "arguments": "{}"});
    response["output"].as_array_mut().unwrap().push(waits);
    assert!(matches!(
        block_on(conversation.respond(provider, &response.to_string())),
        Ok(Reply::Paused(_))
    ));
    let (conversation, _) = searchable().restore((), stored(&conversation));
    assert_eq!(
        text(&block_on(conversation.approve("r")).unwrap()),
        "reserved"
    );

    let messages = messages(block_on(conversation.resume()).unwrap());
    let output = json!({"type": "tool_search_output", "execution": "client", "call_id": "s1", "status": "completed", "tools": [declared[2]]});
    assert_eq!(
        (&messages[2], &messages[3]["output"]),
        (&output, &json!("reserved"))
    );
    assert_eq!(messages[2]["tools"][0].to_string(), declared[2].to_string());

    let mut history = messages;
    let without = searchable().native_search().only(["reserve_room"]).unwrap();
    without
        .conversation(())
        .prepare_request(provider, &mut history)
        .unwrap();
    assert_eq!(history[2]["tools"], json!([]));
}

#[test]
fn by_default_the_responses_api_gets_a_search_that_every_model_takes() {
    let conversation = searchable().conversation(());
    search(&conversation, "renew");
    let declared = conversation
        .declarations(Provider::OpenAiResponses)
        .unwrap();
    assert!(
        !declared.as_str().contains("defer_loading") && !declared.as_str().contains("tool_search")
    );
    assert_eq!(declared.to_value()[2]["name"], "renew_loan");
}

#[test]
fn a_tool_is_found_by_its_tags() {
    let found = search(&searchable().conversation(()), "public");
    assert_eq!(
        found,
        "You can now call these tools: renew_loan, reserve_room."
    );
}

#[test]
fn the_oldest_found_tools_make_room() {
    let padded = (0..124).fold(searchable(), |registry, number| {
        let tool = Tool::new(format!("t{number}"), "Pads.", r#"{"type": "object"}"#);
        registry.with(tool.unwrap()).unwrap()
    });
    let conversation = padded.conversation(());
    for query in ["renew", "room", "fee"] {
        search(&conversation, query);
    }
    assert_eq!(names(&conversation)[126..], ["reserve_room", "waive_fine"]);
}

#[test]
fn a_cache_mark_has_the_lifetime_that_is_asked_for() {
    for provider in [Provider::Anthropic, Provider::Bedrock] {
        let declarations = searchable()
            .conversation(())
            .declarations(provider)
            .unwrap();
        let marked = declarations
            .with_cache_mark()
            .with_cache_mark_for(toolpact::CacheLifetime::OneHour);
        assert_eq!(marked.as_str().matches(r#","ttl":"1h"}"#).count(), 1);
        assert_eq!(marked.as_str().matches("cache").count(), 1);
    }
}

#[test]
fn hosted_search_replaces_ours_where_there_is_one() {
    let conversation = searchable().hosted_search().conversation(());
    let second = |provider| conversation.declarations(provider).unwrap().to_value()[1].take();
    assert_eq!(
        second(Provider::OpenAiResponses),
        json!({"type": "tool_search"})
    );
    assert_eq!(second(Provider::Anthropic)["name"], "tool_search_tool_bm25");
    assert_eq!(second(Provider::Gemini)["name"], "search_tools");
}

#[test]
fn bedrock_gets_one_cache_point_at_the_end() {
    let declarations = searchable()
        .conversation(())
        .declarations(Provider::Bedrock)
        .unwrap();
    let marked = declarations.with_cache_mark().with_cache_mark();
    assert_eq!(
        Vec::from_iter(marked.iter().skip(2)),
        [r#"{"cachePoint":{"type":"default"}}"#]
    );
}
