//! The results file, and `--check`.

use std::{process::Stdio, sync::mpsc, thread, time::Duration};

use serde_json::Value;

use crate::{
    ONE_CASE, ORDERS, Project,
    mock::{Mock, response},
    right,
};

const RESULTS: &str = "tools.eval.json";

#[test]
fn equal_answers_give_equal_bytes_and_other_models_stay() {
    let first = Project::new(ORDERS);
    let second = Project::new(ORDERS);
    for (project, models) in [(&first, ["a", "b", "a"]), (&second, ["b", "b", "a"])] {
        let url = Mock::new(right).url;
        for model in models {
            let options = format!("--url {url} --model {model} --repeats 2");
            project.run(&options).exits(0);
        }
    }
    assert_eq!(first.read(RESULTS), second.read(RESULTS));
    let stored: Value = serde_json::from_str(&first.read(RESULTS)).unwrap();
    assert_eq!(stored["runs"].as_array().unwrap().len(), 2);
    assert_eq!(first.files(), [RESULTS, "tools.yaml"]);
}

#[test]
fn check_fails_exactly_when_the_model_would_be_shown_or_asked_something_else() {
    let project = Project::new(ORDERS);
    let mock = Mock::new(right);
    project.run("--check").exits(1).says("no results");
    project.ask(&mock, "--repeats 1").exits(0);
    let saved = format!("\u{feff}{}", project.read(RESULTS).replace('\n', "\r\n"));
    project.write(RESULTS, &saved);
    let check = |contract: String| {
        project.write("tools.yaml", &contract);
        project.run("--check")
    };
    let unseen = ORDERS.replace(
        "strict: true",
        "strict: true\n    max_invocations: 2 # Few.",
    );
    check(unseen.replace('\n', "\r\n")).exits(0).says("3 of 3");
    for (old, new, message) in [
        ("Finds orders", "Finds things", "tool search has changed"),
        ("maximum: 50", "maximum: 40", "tool search has changed"),
        ("name: refund", "name: repay", "tool repay is new"),
        ("name: refund", "name: repay", "tool refund is gone"),
        ("Hello", "Hi", "case \"Hi\" is new"),
        ("Hello", "Hi", "case \"Hello\" is gone"),
        ("cents: 500", "cents: 5", "expects another answer"),
    ] {
        check(ORDERS.replace(old, new)).exits(1).says(message);
    }
    let at = |text| ORDERS.find(text).unwrap();
    let search = at("  - name: s");
    let refund = at("  - name: r");
    let rest = at("no_tool");
    let parts = [0..search, refund..rest, search..refund, rest..ORDERS.len()];
    let swapped = parts.map(|part| &ORDERS[part]).concat();
    check(swapped).exits(1).says("another order");
    assert_eq!(mock.requests().len(), 3);
    assert_eq!(project.read(RESULTS), saved);
}

#[test]
fn check_covers_the_system_prompt() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    project.write("system.txt", "Be brief.");
    project.ask(&mock, "--system system.txt").exits(0);
    project.run("--check --system system.txt").exits(0);
    project.run("--check").exits(1).says("--system");
    project.write("system.txt", "Be thorough.");
    let run = project.run("--check --system system.txt");
    run.exits(1).says("system prompt has changed");
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    for (text, message) in [
        ("{\"version\": 2}", "it has version 2"),
        ("<<<<<<< HEAD\n", "merge conflict"),
        ("{\"runs\": []}", "missing field `version`"),
    ] {
        project.write(RESULTS, text);
        project.ask(&mock, "").exits(2).says(message);
        project.run("--check").exits(2).says(message);
        assert_eq!(project.read(RESULTS), text);
    }
    assert_eq!(mock.requests().len(), 0);
}

#[test]
fn a_failed_run_keeps_the_old_results_and_the_next_asks_only_what_is_missing() {
    let mock = Mock::new(|request| match request.number {
        4 => response(500, "", "Down."),
        _ => right(request),
    });
    let project = Project::new(ORDERS);
    project.ask(&mock, "--repeats 1").exits(0);
    let before = project.read(RESULTS);
    let run = project.ask(&mock, "--repeats 2 --retries 0 --format json");
    let report = run.exits(2).says("HTTP 500: Down.").json();
    assert_eq!(report["unanswered"], 1);
    assert_eq!(report["total"]["answers"], 5);
    assert_eq!(report["total"]["right_arguments"], 5);
    assert_eq!(project.read(RESULTS), before);

    // A run of some cases in between takes none of the kept answers.
    project.ask(&mock, "--repeats 1 --only search").exits(0);
    let asked = mock.requests().len();
    assert_eq!(asked, 3 + 6 + 1);
    project.ask(&mock, "--repeats 2").exits(0).says("6/6");
    assert_eq!(mock.requests().len(), asked + 1);
    assert_eq!(project.files(), [RESULTS, "tools.yaml"]);
}

#[test]
fn kept_answers_are_not_used_for_another_contract() {
    let mock = Mock::new(|request| match request.number {
        1 => response(401, "", ""),
        _ => right(request),
    });
    let project = Project::new(ONE_CASE);
    project.ask(&mock, "--repeats 2 --concurrency 1").exits(2);
    project.write("tools.yaml", &ONE_CASE.replace("Answers", "Replies"));
    project.ask(&mock, "--repeats 2").exits(0);
    assert_eq!(mock.requests().len(), 4);
}

#[test]
fn a_killed_run_loses_neither_the_old_results_nor_its_answers() {
    let (sender, reached) = mpsc::channel();
    let mock = Mock::new(move |request| {
        if request.number == 3 {
            sender.send(()).unwrap();
            thread::sleep(Duration::from_secs(60));
        }
        right(request)
    });
    let project = Project::new(ONE_CASE);
    project.ask(&mock, "--repeats 1").exits(0);
    let before = project.read(RESULTS);
    let mut command = project.asking(&mock, "--repeats 5 --concurrency 1");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    reached.recv_timeout(Duration::from_secs(60)).unwrap();
    let partial = &project.files()[1];
    let has_both = |_| {
        thread::sleep(Duration::from_millis(10));
        project.read(partial).matches("question").count() == 2
    };
    let written = (0..1000).any(has_both);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(written);
    assert_eq!(project.read(RESULTS), before);

    project.write(partial, &(project.read(partial) + "\n{\"version\":1,\"que"));
    let run = project.ask(&mock, "--repeats 5").exits(0);
    run.says("going on from 2 answers").says("5/5");
    assert_eq!(mock.requests().len(), 4 + 3);
}

#[test]
fn what_a_model_wrote_cannot_reorder_the_file() {
    let mock = Mock::new(|request| request.calls(&[("ping", serde_json::json!({"\u{202e}": 1}))]));
    let project = Project::new(ONE_CASE);
    project.ask(&mock, "--repeats 1").exits(1);
    let stored = project.read(RESULTS);
    assert!(stored.is_ascii() && stored.contains("u202e"), "{stored}");
}
