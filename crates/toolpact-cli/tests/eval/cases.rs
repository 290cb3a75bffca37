//! Cases with a history, and the look-ups that come before a write.

use serde_json::{Value, json};

use crate::{
    Project,
    mock::{Mock, Request},
};

const SHOP: &str = r#"
lints: {missing-description: allow}
errors: {gone: "No order {{id}}."}
tools:
  - name: search
    description: Finds orders.
    annotations: {readOnlyHint: true}
    args: {query: {type: string}}
    examples:
      - {arguments: {query: hats}, error: {gone: {id: for hats}}}
      - {arguments: {query: shoes}, result: [{id: 7}]}
  - name: cancel
    description: Stops an order.
    args: {id: {type: integer}, why: {type: string}, note: {type: string, optional: true}}
  - {name: erase, description: Deletes all.}
cases:
  - history:
      - user: I live at 1 Elm Road.
      - {call: search, arguments: {query: hats}}
      - assistant: None found.
    prompt: Cancel the shoes
    expect: [{tool: cancel, arguments: {id: 7, note: null}}, {tool: cancel, arguments: {id: 8}}]
"#;

fn message_count(request: &Request) -> usize {
    request.body["messages"].as_array().unwrap().len()
}

/// A model that searches, and then makes these calls.
fn after_a_search(calls: Vec<(&'static str, Value)>) -> Mock {
    Mock::new(move |request| match message_count(request) {
        5 => request.calls(&[("search", json!({"query": "boots"}))]),
        _ => request.calls(&calls),
    })
}

#[test]
fn a_history_is_sent_and_a_look_up_is_answered() {
    for provider in ["openai", "anthropic"] {
        let mock = after_a_search(vec![("cancel", json!({"id": 7, "why": "Any words."}))]);
        let project = Project::new(SHOP);
        project
            .ask(&mock, &format!("--provider {provider} --repeats 1"))
            .exits(0)
            .says("1/1    1.0");
        let last = mock.requests().pop().unwrap().body;
        insta::assert_snapshot!(
            format!("history-{provider}"),
            format!("{:#}", last["messages"])
        );
        assert!(!last["tools"].to_string().contains("Elm"));

        project.run("--check").exits(0);
        project.write("tools.yaml", &SHOP.replace("Elm", "Oak"));
        project.run("--check").exits(1).says("is new");
        for changed in [
            SHOP.replace("[{id: 7}]", "[]"),
            format!("max_result: {{bytes: 500}}\n{SHOP}"),
        ] {
            project.write("tools.yaml", &changed);
            project
                .run("--check")
                .exits(1)
                .says("a look-up or a search answers has changed");
        }
    }
}

#[test]
fn all_else_after_a_look_up_is_wrong() {
    for (calls, words) in [
        (vec![], r#"search, then no call, and said "Well.""#),
        (vec![("erase", json!({}))], "search, then erase {}"),
        (
            vec![("cancel", json!({"id": 9, "why": ""}))],
            r#"cancel {"id":9"#,
        ),
        (
            vec![("cancel", json!({"id": 7, "why": "", "note": "Hi."}))],
            r#""note":"Hi.""#,
        ),
        (
            [7, 8]
                .map(|id| ("cancel", json!({"id": id, "why": ""})))
                .to_vec(),
            r#"cancel {"id":8"#,
        ),
        (vec![("search", json!({"query": "more"}))], "0/1    5.0"),
    ] {
        Project::new(SHOP)
            .ask(&after_a_search(calls), "--repeats 1")
            .exits(1)
            .says(words);
    }
}

#[test]
fn the_root_example_passes_with_a_model_that_obeys_it() {
    let mock = Mock::new(|request| {
        let said = request.body["messages"].to_string();
        let refund = |cents: u32| {
            (
                "refund_order",
                json!({"order_id": "ORD-000102", "amount_cents": cents, "reason": "late"}),
            )
        };
        let has_searched = said.contains("refundable_cents");
        request.calls(&[match said {
            _ if said.contains("10 euros") => refund(1000),
            _ if said.contains("5 euros") && has_searched => refund(500),
            _ if said.contains("How long") => ("get_return_policy", json!({})),
            _ if said.contains("Cancel") => ("cancel_order", json!({"order_id": "ORD-000103"})),
            _ => ("search_orders", json!({"query": "running shoes"})),
        }])
    });
    let root =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools.yaml")).unwrap();
    Project::new(&root)
        .ask(&mock, "--repeats 1")
        .exits(0)
        .says("5/5");
}

#[test]
fn a_dry_run_and_a_run_of_one_tool_store_nothing() {
    let project = Project::new(crate::ORDERS);
    let mock = Mock::new(crate::right);
    project.run("--dry-run").exits(0).says("30 requests");
    let estimate = project
        .ask(&mock, "--dry-run --only refund --format json")
        .exits(0)
        .json();
    assert!(
        estimate["requests"] == 10 && (1000..2500).contains(&estimate["tokens"].as_u64().unwrap())
    );
    project.ask(&mock, "--only refnd").exits(2).says("refund");
    project
        .ask(&mock, "--only refund --repeats 2")
        .exits(0)
        .says("2/2");
    assert_eq!(
        (mock.requests().len(), project.files()),
        (2, vec!["tools.yaml".to_owned()])
    );
}

#[test]
fn null_is_graded_as_the_handler_would_get_it() {
    for (expected, sent, status) in [
        ("{count: null}", json!({"count": null}), 0),
        ("{count: null}", json!({}), 1),
        ("{to: {name: null}}", json!({"to": {"name": "Al"}}), 1),
        ("{to: {name: null}}", json!({"to": {"name": null}}), 0),
        ("{name: null}", json!({"name": null}), 0),
        ("{name: null}", json!({}), 1),
    ] {
        let contract = format!(
            "lints: {{missing-description: allow}}\ncases: [{{prompt: Go, expect: {{tool: send, arguments: {expected}}}}}]\n\
             tools: [{{name: send, description: Posts it., args: {{count: {{type: integer, nullable: true, default: 5}}, \
             name: {{type: string, clearable: true}}, to: {{optional: true, fields: {{name: {{type: string, nullable: true}}}}}}}}}}]"
        );
        let mock = Mock::new(move |request| request.calls(&[("send", sent.clone())]));
        Project::new(&contract)
            .ask(&mock, "--repeats 1")
            .exits(status);
    }
}

#[test]
fn a_wrong_answers_secret_is_not_printed_and_a_search_beside_a_call_is_no_fault() {
    let contract = "defer_loading: true\ncases: [{prompt: Go, expect: {tool: open, arguments: {door: 1}}}]\n\
        lints: {missing-description: allow}\n\
        tools: [{name: open, description: Unlocks it., args: {door: {type: integer}, pin: {type: string, secret: true}}}]";
    let answer = |door| {
        let calls = [
            ("search_tools", json!({"query": "unlock"})),
            ("open", json!({"door": door, "pin": "7391"})),
        ];
        Mock::new(move |request| request.calls(&calls))
    };
    Project::new(contract)
        .ask(&answer(1), "--repeats 1")
        .exits(0);
    Project::new(contract)
        .ask(&answer(2), "--repeats 1")
        .exits(1)
        .says(r#""pin":"[secret]""#);
}

#[test]
fn a_result_in_a_history_is_cut_as_it_would_have_been() {
    let long = format!("result: {}", "hat ".repeat(500));
    let shop = SHOP.replace("error: {gone: {id: for hats}}", &long);
    let contract = format!("max_result: {{bytes: 200, hint: Search for less.}}\n{shop}");
    let mock = Mock::new(|request| request.calls(&[("cancel", json!({"id": 7, "why": ""}))]));
    Project::new(&contract).ask(&mock, "--repeats 1").exits(0);
    let sent = mock.requests().pop().unwrap().body["messages"].to_string();
    assert!(sent.contains("Search for less."), "{sent}");
    assert!(sent.matches("hat ").count() <= 50, "{sent}");
}
