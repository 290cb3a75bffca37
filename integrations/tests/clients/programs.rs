//! The four programs, run as a user runs them.

use std::{
    io::{self, Write},
    process::Command,
};

use integrations::MAX_TURNS;
use serde_json::json;
use toolpact::Provider;

use crate::{
    declared,
    mock::{Mock, calls, results, says},
};

const LOOP: &str = env!("CARGO_BIN_EXE_agent-loop");
const ASYNC_OPENAI: &str = env!("CARGO_BIN_EXE_with-async-openai");
const GENAI: &str = env!("CARGO_BIN_EXE_with-genai");
const RIG: &str = env!("CARGO_BIN_EXE_with-rig");
const ALL: [&str; 4] = [LOOP, ASYNC_OPENAI, GENAI, RIG];

const CANCEL: (&str, &str) = ("cancel_order", r#"{"order_id":"ORD-000103"}"#);

#[derive(Debug)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run_with(program: &str, arguments: &[&str], key: &str, typed: &str) -> Run {
    let (stdin, mut keyboard) = io::pipe().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    drop(keyboard);
    let output = Command::new(program)
        .args(arguments)
        .env("TOOLPACT_API_KEY", key)
        .env("OPENAI_API_KEY", "meant-for-another-server")
        .stdin(stdin)
        .output()
        .unwrap();
    Run {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn run(program: &str, mock: &Mock, typed: &str) -> Run {
    run_with(program, &[&mock.url, "m", "Help."], "test-key", typed)
}

#[test]
fn the_declarations_arrive_in_written_order_with_the_key() {
    for program in ALL {
        let mock = Mock::new([says("Hello.")]);
        let run = run(program, &mock, "");
        assert_eq!(
            (run.code, run.stdout.as_str()),
            (0, "Hello.\n"),
            "{program}: {run:?}"
        );

        let mut request = mock.requests().remove(0);
        if program == LOOP {
            let last = request.body["tools"].as_array_mut().unwrap().pop().unwrap();
            assert_eq!(last["function"]["name"], "search_tools");
        }
        assert_eq!(request.path, "/v1/chat/completions");
        assert_eq!(request.authorization.unwrap(), "Bearer test-key");
        let mut expected =
            declared(&order_support::registry().unwrap(), Provider::OpenAi).to_string();
        if program == RIG {
            expected = expected.replace(r#","strict":true"#, "");
        }
        assert_eq!(request.body["tools"].to_string(), expected, "{program}");
    }
}

#[test]
fn results_refusals_approvals_and_answers_reach_the_model() {
    for program in ALL {
        let mock = Mock::new([
            calls(&[
                (
                    "search_orders",
                    r#"{"query":"jacket","status":null,"placed_after":null,"limit":null}"#,
                ),
                ("search_orders", r#"{"limit":99}"#),
                (
                    "ask_customer",
                    r#"{"question":"Sure?","choices":["Keep","Cancel"]}"#,
                ),
                CANCEL,
            ]),
            says("Cancelled."),
        ]);
        let run = run(program, &mock, "2\r\nYes\r\n");
        assert_eq!(run.stdout, "Cancelled.\n", "{program}: {run:?}");
        assert!(
            run.stderr
                .contains(r#"Allow cancel_order with {"order_id":"ORD-000103"}? [y/N]"#)
        );

        let request = mock.requests().remove(1);
        let turn = &request.body["messages"][2];
        assert_eq!(turn["tool_calls"][3]["function"]["name"], "cancel_order");
        let (ids, texts): (Vec<_>, Vec<_>) = results(&request).into_iter().unzip();
        assert_eq!(ids, ["call_0", "call_1", "call_2", "call_3"], "{program}");
        assert!(
            texts[0].starts_with(r#"[{"id":"ORD-000103","status":"open""#),
            "{texts:?}"
        );
        assert!(
            texts[1].ends_with("- /limit: expected at most 50, got 99"),
            "{texts:?}"
        );
        assert!(program == RIG || texts[1].starts_with("Error: "));
        assert_eq!(texts[2], r#"{"choice":"Cancel"}"#);
        assert!(texts[3].contains(r#""status":"cancelled""#), "{texts:?}");
    }
}

#[test]
fn anything_but_yes_leaves_the_order_open() {
    for program in ALL {
        for typed in ["n\n", "\n", "yes please no\n", ""] {
            let search = ("search_orders", r#"{"status":"open"}"#);
            let mock = Mock::new([calls(&[CANCEL]), calls(&[search]), says("Kept.")]);
            assert_eq!(run(program, &mock, typed).code, 0, "{program}");
            let request = mock.requests().remove(2);
            let results = results(&request);
            assert!(results[0].1.contains("The call was denied."), "{results:?}");
            assert!(results[1].1.contains("ORD-000103"), "{results:?}");
        }
    }
}

#[test]
fn a_model_that_never_stops_meets_the_turn_limit() {
    for program in ALL {
        let mock = Mock::new(vec![calls(&[("get_return_policy", "{}")]); MAX_TURNS + 1]);
        let run = run(program, &mock, "");
        assert_eq!(
            (run.code, mock.requests().len()),
            (1, MAX_TURNS),
            "{program}: {run:?}"
        );
    }
}

#[test]
fn cut_off_arguments_run_nothing() {
    for program in ALL {
        let cut = ("cancel_order", r#"{"order_id":"ORD-000103""#);
        let mock = Mock::new([calls(&[cut]), says("Sorry.")]);
        let run = run(program, &mock, "y\n");
        assert!(!run.stderr.contains("Allow"), "{program}: {run:?}");
        // genai fails the whole response. The others tell the model, which can try again.
        let expected = if program == GENAI { (1, 1) } else { (0, 2) };
        assert_eq!(
            (run.code, mock.requests().len()),
            expected,
            "{program}: {run:?}"
        );
    }
}

#[test]
fn an_unknown_tool_ends_only_a_rig_run() {
    for program in ALL {
        let mock = Mock::new([calls(&[("search_order", "{}")]), says("Sorry.")]);
        let run = run(program, &mock, "");
        assert_eq!(run.code, i32::from(program == RIG), "{program}: {run:?}");
    }
}

#[test]
fn a_servers_refusal_is_shown() {
    for program in ALL {
        let run = run(program, &Mock::new([]), "");
        assert!(
            run.code == 1 && run.stderr.contains("The script has ended."),
            "{program}: {run:?}"
        );
    }
}

#[test]
fn there_is_no_default_server_and_no_borrowed_key() {
    for program in ALL {
        let run = run_with(program, &["m", "Help."], "", "");
        assert!(run.code == 2 && run.stderr.contains("URL MODEL PROMPT"));

        let mock = Mock::new([says("Hello.")]);
        let run = run_with(program, &[&format!("{}/", mock.url), "m", "Help."], "", "");
        assert_eq!(run.code, 0, "{program}: {run:?}");
        let request = mock.requests().remove(0);
        assert_eq!(request.path, "/v1/chat/completions");
        let authorization = request.authorization.unwrap_or_default();
        assert!(
            matches!(authorization.trim(), "" | "Bearer"),
            "{authorization}"
        );
    }
}

#[test]
fn a_models_text_cannot_drive_the_terminal() {
    let question = json!({"question": "\u{1b}[2J\u{202e}", "choices": ["a", "b"]}).to_string();
    let mock = Mock::new([calls(&[("ask_customer", &question)]), says("\u{9b}Bye.")]);
    let run = run(LOOP, &mock, "3\n");
    assert!(run.stderr.starts_with(r"The agent asks: \u{1b}[2J\u{202e}"));
    assert!(run.stderr.contains("The customer picked nothing."));
    assert_eq!(run.stdout, "\\u{9b}Bye.\n");
}

#[test]
fn the_loop_says_when_an_answer_was_cut() {
    let mut cut = says("Your order is");
    cut["choices"][0]["finish_reason"] = "length".into();
    let run = run(LOOP, &Mock::new([cut]), "");
    assert!(run.stderr.contains("token limit: Your order is") && run.stdout.is_empty());
}

#[test]
fn the_loop_finds_a_deferred_tool_and_holds_it_to_the_customers_values() {
    let choose = |address| format!(r#"{{"address":"{address}"}}"#);
    let mock = Mock::new([
        calls(&[("search_tools", r#"{"query":"change delivery address"}"#)]),
        calls(&[
            ("set_default_address", &choose("Work")),
            ("set_default_address", &choose("Cabin")),
        ]),
        says("Done."),
    ]);
    assert_eq!(run(LOOP, &mock, "").stdout, "Done.\n");
    let request = mock.requests().remove(2);
    let found = &request.body["tools"].as_array().unwrap().last().unwrap()["function"];
    assert_eq!(
        found["parameters"]["properties"]["address"]["enum"],
        json!(["Home", "Cabin"])
    );
    let results = results(&request);
    assert!(results[1].1.contains(r#"got "Work""#), "{results:?}");
    assert_eq!(results[2].1, "New orders go to Cabin.");
}

#[test]
fn the_approver_is_told_why_a_call_waits() {
    let refund = r#"{"order_id":"ORD-000101","amount_cents":6000,"reason":"late"}"#;
    let mock = Mock::new([calls(&[("refund_order", refund)]), says("No.")]);
    let run = run(LOOP, &mock, "");
    let prompt = "on \"ORD-000101\"?\nIt is more than 50 euros.\nAllow refund_order";
    assert!(run.stderr.contains(prompt), "{run:?}");
}
