//! The key goes to the given URL and nowhere else.

use serde_json::json;

use crate::{
    ONE_CASE, Project, Run,
    mock::{Mock, response},
    right,
};

const KEY: &str = "sk-Zq81/vTm4Lx07pWe55RbNc92KdYh63JfUa18GsEo40XiQt77MnBv29HlCr36DyPk";

#[track_caller]
fn assert_no_part_of_the_key(project: &Project, run: &Run) {
    let files = project.files().into_iter().map(|name| project.read(&name));
    for text in files.chain([run.out.clone(), run.err.clone()]) {
        for start in 0..=KEY.len() - 8 {
            assert!(!text.contains(&KEY[start..start + 8]), "{text}");
        }
    }
}

fn ask_with_key(project: &Project, mock: &Mock, options: &str) -> Run {
    let mut command = project.asking(mock, &format!("--repeats 1 --retries 0 {options}"));
    let run = Run::of(command.env("TOOLPACT_API_KEY", format!("{KEY}\n")));
    assert_no_part_of_the_key(project, &run);
    run
}

#[test]
fn each_protocol_gets_the_key_in_its_own_header() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    ask_with_key(&project, &mock, "").exits(0);
    ask_with_key(&project, &mock, "--provider anthropic").exits(0);
    let requests = mock.requests();
    let bearer = format!("Bearer {KEY}");
    assert_eq!(requests[0].headers["authorization"], bearer);
    assert_eq!(requests[1].headers["x-api-key"], KEY);
}

#[test]
fn a_providers_key_is_sent_only_when_named() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    for options in ["--repeats 1", "--repeats 1 --key-env OPENAI_API_KEY"] {
        Run::of(project.asking(&mock, options).env("OPENAI_API_KEY", KEY)).exits(0);
    }
    let has_key = |index: usize| mock.requests()[index].headers.contains_key("authorization");
    assert_eq!((has_key(0), has_key(1)), (false, true));
    let run = project.ask(&mock, &format!("--key-env {KEY}"));
    assert_no_part_of_the_key(&project, &run.exits(2).says("is not set"));
}

#[test]
fn an_echoed_key_is_hidden_even_when_escaped_or_shortened() {
    let escaped: String = KEY.bytes().map(|byte| format!("\\u{byte:04x}")).collect();
    for (status, body) in [
        (401, format!("Bad key {KEY}.")),
        (401, format!("Bad key {}***", &KEY[..12])),
        (500, format!(r#"{{"error": "Bad key {escaped}"}}"#)),
        (200, format!(r#"{{"error": "Bad key {KEY}"}}"#)),
        (200, format!("Bad key {KEY}")),
    ] {
        let mock = Mock::new(move |_| response(status, "", &body));
        let run = ask_with_key(&Project::new(ONE_CASE), &mock, "");
        run.exits(2).says("Bad key [hidden]");
    }
    let mock = Mock::new(|request| request.calls(&[(KEY, json!({})), ("ping", json!({KEY: KEY}))]));
    let run = ask_with_key(&Project::new(ONE_CASE), &mock, "");
    run.exits(1).says("[hidden]");
}

#[test]
fn a_stand_in_key_does_not_change_the_grades() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    Run::of(project.asking(&mock, "").env("TOOLPACT_API_KEY", "ping")).exits(0);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Mock::new(right);
    for status in [302, 307] {
        let location = format!("Location: {}/v1/messages\r\n", elsewhere.url);
        let mock = Mock::new(move |_| response(status, &location, ""));
        let run = ask_with_key(&Project::new(ONE_CASE), &mock, "--provider anthropic");
        run.exits(2).says("redirects are not followed");
    }
    assert_eq!(elsewhere.requests().len(), 0);
}

#[test]
fn a_loopback_url_does_not_go_through_a_proxy() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    let proxy = Mock::new(right);
    let mut command = project.asking(&mock, "--repeats 1 --retries 0");
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    Run::of(command.env("ALL_PROXY", &proxy.url)).exits(0);
    assert_eq!(proxy.requests().len(), 0);
}

#[test]
fn credentials_in_the_url_are_neither_printed_nor_stored() {
    let mock = Mock::new(|request| match request.number {
        0 => right(request),
        _ => response(404, "", format!("No route {}", request.target)),
    });
    let project = Project::new(ONE_CASE);
    let with_query = format!("{}/v1?key={KEY}", mock.url);
    let with_user = mock.url.replace("//", &format!("//me:{}@", &KEY[8..]));
    for (url, message) in [
        (&with_query, "1/1"),
        (&with_query, "?key=[hidden]"),
        (&with_user, "no user name or password"),
    ] {
        let run = project.run(&format!("--url {url} --model m --repeats 1"));
        assert_no_part_of_the_key(&project, &run.says(message));
    }
}
