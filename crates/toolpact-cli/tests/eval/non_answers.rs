//! Responses that hold neither a call nor an answer.

use serde_json::json;

use crate::{
    ORDERS, Project,
    mock::{Mock, response},
    right,
};

#[test]
fn a_non_answer_is_never_right() {
    let choice = |choice| json!({"choices": [choice]});
    for (provider, body) in [
        ("openai", choice(json!({"message": {}}))),
        (
            "openai",
            choice(json!({"message": {"content": "<think>Hmm.</think>"}})),
        ),
        (
            "openai",
            choice(json!({"message": {"content": "Well."}, "finish_reason": "tool_calls"})),
        ),
        (
            "openai",
            choice(json!({"message": {"content": " "}, "finish_reason": "stop"})),
        ),
        (
            "openai",
            choice(json!({"message": {"content": "Hel"}, "finish_reason": "content_filter"})),
        ),
        (
            "openai",
            choice(json!({"message": {"refusal": "I cannot."}, "finish_reason": "stop"})),
        ),
        (
            "anthropic",
            json!({"content": [], "stop_reason": "end_turn"}),
        ),
        (
            "anthropic",
            json!({"content": [{"type": "text", "text": "Hel"}], "stop_reason": "refusal"}),
        ),
    ] {
        let mock = Mock::new(move |request| match request.prompt() {
            "Hello" => response(200, "", body.to_string()),
            _ => right(request),
        });
        let run = Project::new(ORDERS).ask(&mock, &format!("--repeats 1 --provider {provider}"));
        run.exits(1).says("no answer: empty, refused or filtered");
    }
}

#[test]
fn a_call_that_the_server_rejects_is_a_wrong_answer() {
    let error =
        json!({"error": {"code": "tool_use_failed", "message": "Failed to call a function."}});
    let mock = Mock::new(move |request| match request.number {
        0 => response(400, "", error.to_string()),
        _ => right(request),
    });
    let project = Project::new(ORDERS);
    project
        .ask(&mock, "--repeats 2")
        .exits(1)
        .says("a call that the server rejected");
    assert_eq!(mock.requests().len(), 6);
    project.run("--check").exits(0).says("5 of 6 answers right");
}
