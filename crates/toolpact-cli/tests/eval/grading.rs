//! What the model is shown, and how its answers count.

use std::process::Command;

use serde_json::{Value, json};

use crate::{
    ONE_CASE, ORDERS, Project, Run,
    mock::{Mock, response},
    right,
};

#[test]
fn openai_gets_the_contracts_own_declarations() {
    let project = Project::new(ORDERS);
    let mock = Mock::new(right);
    project.write("system.txt", "\u{feff}Be brief.\r\nBe kind.\r\n");
    let options = "--repeats 2 --system system.txt --set temperature=0.5 --set effort=low";
    project.ask(&mock, options).exits(0).says("6/6");
    let mut schema = Command::new(env!("CARGO_BIN_EXE_toolpact"));
    schema.args(["schema", "--provider=openai"]);
    let tools = Run::of(schema.current_dir(project.0.path())).json();
    assert_eq!(mock.requests().len(), 6);
    for request in mock.requests() {
        let messages = json!([
            {"role": "system", "content": "Be brief.\nBe kind."},
            {"role": "user", "content": request.prompt()},
        ]);
        let body = json!({"model": "m", "messages": messages, "tools": tools, "temperature": 0.5, "effort": "low"});
        assert_eq!(request.body, body);
        assert_eq!(request.target, "/v1/chat/completions");
    }
}

#[test]
fn anthropic_gets_every_example_but_those_that_give_the_answer_away() {
    let more = "\
      - {prompt: Find shoes, arguments: {query: shoes}}
      - {prompt: Find shoes, arguments: {query: shoe}}
      - {arguments: {limit: 10, query: shoes}}
      - {arguments: {query: hats}}";
    let contract = ORDERS.replace("- {prompt: Find shoes, arguments: {query: shoes}}", more);
    let project = Project::new(&contract);
    let mock = Mock::new(right);
    project.write("system.txt", "Be brief.");
    let options = "--provider anthropic --repeats 1 --system system.txt --set max_tokens=9";
    project.ask(&mock, options).exits(0).says("3/3");
    for request in mock.requests() {
        let examples = |tool: usize| request.body["tools"][tool]["input_examples"].clone();
        match request.prompt() {
            "Find shoes" => assert_eq!(examples(0), json!([{"query": "hats"}])),
            _ => assert_eq!(examples(0).as_array().unwrap().len(), 4),
        }
        match request.prompt() {
            "Pay me back" => assert_eq!(examples(1), Value::Null),
            _ => assert_eq!(examples(1), json!([{"cents": 500}])),
        }
        assert_eq!(request.target, "/v1/messages");
        assert_eq!(request.headers["anthropic-version"], "2023-06-01");
        assert_eq!(request.body["system"], "Be brief.");
        assert_eq!(request.body["max_tokens"], 9);
    }
}

#[test]
fn answers_are_graded_as_the_handler_would_get_them() {
    let contract = "\
lints: {missing-description: allow}
tools:
  - name: edit
    description: Edits.
    args:
      n: {type: integer}
      size: {enum: [small, large], default: small}
      note: {type: string, nullable: true}
      floor: {type: string, optional: true, clearable: true}
    examples: [{prompt: Go, arguments: {n: 1}}, {prompt: Go, arguments: {n: 2}}]
  - {name: other, description: Does not.}
";
    let edit = |arguments| ("edit", arguments);
    let one = || edit(json!({"n": 1}));
    let cases = [
        (vec![one()], "right"),
        (vec![edit(json!({"n": "2", "size": "SMALL"}))], "right"),
        (vec![edit(json!({"note": null, "n": 1.0}))], "right"),
        (vec![one(), edit(json!({"n": 2}))], "right"),
        (vec![one(), one()], "other_arguments"),
        (vec![edit(json!({"n": 3}))], "other_arguments"),
        (
            vec![edit(json!({"n": 1, "floor": null}))],
            "other_arguments",
        ),
        (vec![edit(json!({"n": 1, "x": 1}))], "refused_arguments"),
        (vec![one(), ("other", json!({}))], "wrong_tool"),
        (vec![("invented", json!({}))], "wrong_tool"),
        (vec![], "wrong_tool"),
    ];
    let project = Project::new(contract);
    for (calls, grade) in cases {
        let shown = format!("{calls:?}");
        let mock = Mock::new(move |request| request.calls(&calls));
        for provider in ["openai", "anthropic"] {
            let options = format!("--provider {provider} --repeats 1 --format json");
            let run = project.ask(&mock, &options);
            let report = run.exits(i32::from(grade != "right")).json();
            let found = report["cases"][0]["wrong"][0]["grade"].as_str();
            assert_eq!(found.unwrap_or("right"), grade, "{provider}: {shown}");
        }
    }
}

#[test]
fn the_report_and_the_results_name_each_mistake() {
    let mock = Mock::new(|request| match (request.prompt(), request.number / 3) {
        ("Find shoes", 0) => request.calls(&[("search", json!({"query": "boots\u{1b}[2J"}))]),
        ("Find shoes", 1) => request.calls(&[]),
        ("Pay me back", 0 | 1) => request.calls(&[("search", json!({"query": "pay"}))]),
        ("Pay me back", 2) => request.calls(&[("refund", json!({"cents": "500"}))]),
        ("Hello", 0) => request.calls(&[("refund", json!({"cents": 1}))]),
        _ => right(request),
    });
    let project = Project::new(ORDERS);
    let run = project.ask(&mock, "--repeats 4 --concurrency 1").exits(1);
    insta::assert_snapshot!("report", run.out);
    insta::assert_snapshot!("results", project.read("tools.eval.json"));
    project.run("--check --fail-under 50").exits(0);
    let run = project.run("--check --fail-under 51");
    run.exits(1)
        .says("6 of 12 answers right, which is under 51%");
}

#[test]
fn a_turn_that_ran_out_of_tokens_is_not_a_choice_to_call_nothing() {
    let mock = Mock::new(|request| {
        let call = json!([{"function": {"name": "search", "arguments": "{\"que"}}]);
        let calls = (request.prompt() == "Find shoes").then_some(call);
        let message = json!({"content": "Let me", "tool_calls": calls});
        let body = json!({"choices": [{"message": message, "finish_reason": "length"}]});
        response(200, "", body.to_string())
    });
    let run = Project::new(ORDERS).ask(&mock, "--repeats 1").exits(1);
    assert_eq!(run.out.matches("1 of 1: cut short").count(), 3);
}

#[test]
fn mistakes_in_the_command_cost_no_request() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    project.run("--model m").exits(2).says("--url");
    for (options, message) in [
        ("--check", "cannot be used with"),
        ("--repeats 0", "--repeats"),
        ("--timeout NaN", "give seconds"),
        ("--set stream=true", "decides `stream` itself"),
        ("--set thinking={", "--set"),
        ("--system absent.txt", "absent.txt"),
        ("--results absent/r.json", "cannot write absent/r.json"),
        ("--results tools.yaml", "not a results file"),
    ] {
        project.ask(&mock, options).exits(2).says(message);
    }
    project.write("tools.yaml", "tools: [{name: ping, description: Answers.}]");
    project.ask(&mock, "").exits(2).says("nothing to try");
    assert_eq!(mock.requests().len(), 0);
    assert_eq!(project.files(), ["tools.yaml"]);
}

#[test]
fn a_search_is_answered_and_the_call_after_it_is_graded() {
    let mock = Mock::new(|request: &crate::Request| {
        let names = request.body["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| &tool["function"]["name"]);
        if names.clone().any(|name| name == "ping") {
            request.calls(&[("ping", json!({}))])
        } else {
            request.calls(&[("search_tools", json!({"query": "ping"}))])
        }
    });
    let project = Project::new(&format!("defer_loading: true\n{}", crate::ONE_CASE));
    project.ask(&mock, "--repeats 1").exits(0);
    assert_eq!(mock.requests().len(), 2);
}
