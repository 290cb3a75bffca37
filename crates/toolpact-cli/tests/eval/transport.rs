//! Slow, busy and broken servers.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread::sleep,
    time::Duration,
};

use crate::{
    ONE_CASE, ORDERS, Project,
    mock::{Mock, response},
    right,
};

/// A server that answers its first request with `first`.
fn stumbling(first: Vec<u8>) -> Mock {
    Mock::new(move |request| match request.number {
        0 => first.clone(),
        _ => right(request),
    })
}

/// The first wait without the header is at most half a second.
fn waits_a_second(headers: &str, provider: &str) {
    let mock = stumbling(response(429, headers, "Slow down."));
    let options = format!("--repeats 1 --provider {provider}");
    Project::new(ONE_CASE).ask(&mock, &options).exits(0);
    let requests = mock.requests();
    assert_eq!(requests.len(), 2);
    assert!(requests[1].arrived - requests[0].arrived >= Duration::from_secs(1));
}

#[test]
fn retry_after_is_honoured_in_seconds() {
    waits_a_second("Retry-After: 1\r\n", "openai");
}

#[test]
fn retry_after_is_honoured_as_a_date_on_the_servers_clock() {
    waits_a_second(
        "Date: Sun, 06 Nov 1994 08:49:37 GMT\r\nRetry-After: Sun, 06 Nov 1994 08:49:38 GMT\r\n",
        "anthropic",
    );
}

#[test]
fn retry_after_holds_back_the_other_requests_too() {
    let mock = Mock::new(|request| match request.number {
        0 => response(429, "Retry-After: 2\r\n", ""),
        1 => {
            sleep(Duration::from_secs(1));
            right(request)
        }
        _ => right(request),
    });
    let run = Project::new(ONE_CASE).ask(&mock, "--repeats 3 --concurrency 2");
    run.exits(0);
    let requests = mock.requests();
    assert!(requests[2].arrived - requests[0].arrived >= Duration::from_secs(2));
}

#[test]
fn a_wait_of_hours_ends_the_run_instead() {
    for wait in ["7200", "Fri, 31 Dec 9999 23:59:59 GMT"] {
        let mock = stumbling(response(429, &format!("Retry-After: {wait}\r\n"), ""));
        let run = Project::new(ONE_CASE).ask(&mock, "--concurrency 1");
        run.exits(2).says("the server asks to wait");
        assert_eq!(mock.requests().len(), 1);
    }
}

#[test]
fn retries_are_counted() {
    let mock = Mock::new(|_| response(503, "Retry-After: 0\r\n", ""));
    let run = Project::new(ONE_CASE).ask(&mock, "--repeats 1 --retries 3");
    run.exits(2).says("1 request failed: HTTP 503");
    assert_eq!(mock.requests().len(), 4);
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(|request| {
        sleep(Duration::from_secs(20));
        right(request)
    });
    let run = Project::new(ONE_CASE).ask(&mock, "--repeats 1 --retries 1 --timeout 0.2");
    run.exits(2).says("no response within --timeout");
}

#[test]
fn garbage_is_retried_and_is_never_a_wrong_answer() {
    let ok = |body: &[u8]| response(200, "", body);
    for (garbage, message) in [
        (ok(b"<html>\xff\x1b[2J"), "is not JSON"),
        (ok(b""), "is not JSON"),
        (ok(br#"{"choices": []}"#), "expected a whole response"),
        (ok(br#"{"error": {"message": "Busy."}}"#), "Busy."),
        (ok(br#"{"role":"assistant","content":[]}"#), "`anthropic`"),
        (ok(b"0123456789")[..62].to_vec(), "1 request failed"),
        (b"SSH-2.0\r\n".to_vec(), "1 request failed"),
        (Vec::new(), "1 request failed"),
    ] {
        let project = Project::new(ONE_CASE);
        let run = project.ask(&stumbling(garbage.clone()), "--repeats 1 --retries 0");
        let run = run.exits(2).says(message);
        assert!(run.out.is_empty() && !run.err.contains('\u{1b}'), "{run:?}");
        assert_eq!(project.files(), ["tools.yaml"]);
        project.ask(&stumbling(garbage), "--repeats 1").exits(0);
    }
}

#[test]
fn a_server_that_refuses_everything_is_soon_left_alone() {
    for (status, requests, hint) in [(401, 1, "no key"), (404, 1, "--url"), (400, 5, "No.")] {
        let mock = Mock::new(move |_| response(status, "", "No."));
        let run = Project::new(ORDERS).ask(&mock, "--concurrency 1");
        run.exits(2).says(hint).says("lacks 30 answers");
        assert_eq!(mock.requests().len(), requests);
    }
}

#[test]
fn concurrency_is_used_and_bounded() {
    let under_way = AtomicUsize::new(0);
    let most = Arc::new(AtomicUsize::new(0));
    let seen = most.clone();
    let mock = Mock::new(move |request| {
        seen.fetch_max(under_way.fetch_add(1, SeqCst) + 1, SeqCst);
        for _ in (0..100).take_while(|_| seen.load(SeqCst) < 3) {
            sleep(Duration::from_millis(20));
        }
        sleep(Duration::from_millis(50));
        under_way.fetch_sub(1, SeqCst);
        right(request)
    });
    let run = Project::new(ORDERS).ask(&mock, "--repeats 4 --concurrency 3");
    run.exits(0);
    assert_eq!(most.load(SeqCst), 3);
}

#[test]
fn the_url_may_be_a_host_a_base_or_the_route() {
    let project = Project::new(ONE_CASE);
    let mock = Mock::new(right);
    for (path, target) in [
        ("/", "/v1/chat/completions"),
        ("/api/v2/", "/api/v2/chat/completions"),
        ("/chat/completions", "/chat/completions"),
        ("/v1?version=2", "/v1/chat/completions?version=2"),
    ] {
        let options = format!("--url {}{path} --model m --repeats 1", mock.url);
        project.run(&options).exits(0);
        assert_eq!(mock.requests().pop().unwrap().target, target);
    }
    for url in ["/v1", &mock.url.replace("http://", "")] {
        let run = project.run(&format!("--url {url} --model m"));
        run.exits(2).says("a whole http");
    }
}

#[test]
fn retry_after_is_honoured_in_milliseconds_first() {
    waits_a_second("retry-after-ms: 1000\r\nRetry-After: 0\r\n", "openai");
}

#[test]
fn the_server_has_the_last_word_on_retries() {
    let no_credit = r#"{"error": {"code": "insufficient_quota", "message": "Add credit."}}"#;
    for (first, status, requests) in [
        (response(429, "", no_credit), 2, 1),
        (response(500, "x-should-retry: false\r\n", ""), 2, 1),
        (
            response(400, "x-should-retry: true\r\nretry-after-ms: 1\r\n", ""),
            0,
            2,
        ),
    ] {
        let mock = stumbling(first);
        Project::new(ONE_CASE)
            .ask(&mock, "--repeats 1")
            .exits(status);
        assert_eq!(mock.requests().len(), requests);
    }
}
