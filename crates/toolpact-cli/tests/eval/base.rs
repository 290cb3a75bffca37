//! `--base`

use std::process::Command;

use serde_json::json;

use crate::{
    ORDERS, Project, Run,
    mock::{Mock, Request},
    right,
};

/// A repository whose last commit has `before`, and whose working file has `after`.
fn edited(before: &str, after: &str) -> Project {
    let project = Project::new(before);
    let commit = "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -m t";
    for line in ["init", "add .", commit] {
        let mut git = Command::new("git");
        Run::of(git.args(line.split(' ')).current_dir(project.0.path())).exits(0);
    }
    project.write("tools.yaml", after);
    project
}

fn vague() -> String {
    ORDERS.replace("Refunds an order.", "Handles money.")
}

fn is_vague_refund(request: &Request) -> bool {
    request.prompt() == "Pay me back" && request.body.to_string().contains("Handles money.")
}

fn misled(request: &Request) -> Vec<u8> {
    if is_vague_refund(request) {
        request.calls(&[("search", json!({"query": "money"}))])
    } else {
        right(request)
    }
}

#[test]
fn a_description_that_misleads_is_a_regression() {
    let project = edited(ORDERS, &vague());
    let mock = Mock::new(misled);
    let run = project.ask(&mock, "--base HEAD").exits(1);
    insta::assert_snapshot!("regression", run.out);
    assert_eq!(mock.requests().len(), 60);
    project.run("--check").exits(0).says("20 of 30");
}

#[test]
fn mending_it_is_better() {
    let run = edited(&vague(), ORDERS).ask(&Mock::new(misled), "--base HEAD");
    let run = run.exits(0);
    run.says("better: \"Pay me back\": right tool 0 -> 10 of 10");
}

#[test]
fn a_few_more_misses_are_noise() {
    let mock = Mock::new(|request| match request.number {
        ..18 => misled(request),
        _ => right(request),
    });
    let project = edited(ORDERS, &vague());
    let run = project.ask(&mock, "--base HEAD --concurrency 1 --format json");
    let report = run.exits(0).json();
    let change = &report["base"]["changes"][1];
    assert_eq!(change["prompt"], "Pay me back");
    assert_eq!([&change["before"], &change["after"]], [10, 7]);
    assert_eq!(change["verdict"], "within_noise");

    let run = project.ask(&Mock::new(misled), "--base HEAD --repeats 2");
    run.exits(0).says("With fewer than 5 repeats");
}

#[test]
fn worse_arguments_are_a_regression_too() {
    let mock = Mock::new(|request| {
        if is_vague_refund(request) {
            request.calls(&[("refund", json!({"cents": 5}))])
        } else {
            right(request)
        }
    });
    let run = edited(ORDERS, &vague()).ask(&mock, "--base HEAD").exits(1);
    run.says("worse: \"Pay me back\": right arguments 10 -> 0 of 10");
}

#[test]
fn what_both_contracts_show_alike_is_asked_once() {
    let mock = Mock::new(right);
    let project = edited(ORDERS, &format!("{ORDERS}  - prompt: Thanks\n"));
    let run = project.ask(&mock, "--base HEAD --repeats 2").exits(0);
    run.says("right tool 8 -> 8");
    assert_eq!(mock.requests().len(), 8);
}

#[test]
fn a_renamed_tool_is_compared_and_a_new_one_is_not() {
    let ping = "  - {name: ping, description: Answers., examples: [{prompt: Ping}]}\nno_tool";
    let after = ORDERS.replace("name: refund", "name: repay");
    let mock = Mock::new(|request| match request.prompt() {
        "Pay me back" => {
            let name = request.body["tools"][1]["function"]["name"].as_str();
            request.calls(&[(name.unwrap(), json!({"cents": 500}))])
        }
        _ => right(request),
    });
    let project = edited(ORDERS, &after.replace("no_tool", ping));
    let run = project.ask(&mock, "--base HEAD --repeats 1").exits(0);
    run.says("right arguments 3 -> 3, of 3 answers")
        .says("not compared: \"Ping\"");
}

#[test]
fn an_unknown_revision_costs_no_request() {
    let mock = Mock::new(right);
    let run = edited(ORDERS, ORDERS).ask(&mock, "--base absent");
    run.exits(2).says("absent");
    assert_eq!(mock.requests().len(), 0);
}
