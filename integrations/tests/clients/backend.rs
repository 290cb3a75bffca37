//! The chat backend, used as a browser uses it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{self, Child, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use integrations::{
    account,
    backend::{App, Model, Store, router},
};
use order_support::Customer;
use rusqlite::Connection;
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::Barrier, time::timeout};
use toolpact::{Middleware, Outcome, Request};

use crate::mock::{Mock, calls, results, says};

const SHOES: (&str, &str) = (
    "refund_order",
    r#"{"order_id":"ORD-000101","amount_cents":6000,"reason":"late"}"#,
);
const JACKET: (&str, &str) = (
    "refund_order",
    r#"{"order_id":"ORD-000103","amount_cents":7000,"reason":"late"}"#,
);
const SOLVED: &str = r#"{"outcome":"solved","summary":"Done."}"#;

fn resolved() -> Value {
    json!({"resolution": {"outcome": "solved", "summary": "Done."}})
}

struct Database(PathBuf);

impl Database {
    fn new(name: &str) -> Self {
        let file = format!("backend-{}-{name}.sqlite", process::id());
        Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(file))
    }

    fn sign_in(&self, url: &str, customer: u32) -> Browser {
        let sql = "SELECT token FROM customers WHERE id = ?";
        let token = Connection::open(&self.0)
            .unwrap()
            .query_row(sql, [customer], |row| row.get(0));
        Browser {
            url: url.into(),
            token: token.unwrap(),
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

struct Program {
    child: Child,
    url: String,
}

impl Program {
    fn start(mock: &Mock, database: &Database) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_backend"))
            .args([&mock.url, "m", database.0.to_str().unwrap(), "0"])
            .env("TOOLPACT_API_KEY", "test-key")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { child, url }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Browser {
    url: String,
    token: String,
}

impl Browser {
    /// Without a body, it is a GET.
    async fn send(&self, path: &str, body: Option<Value>) -> reqwest::Response {
        let (client, url) = (reqwest::Client::new(), format!("{}{path}", self.url));
        let request = match body {
            Some(body) => client.post(url).json(&body),
            None => client.get(url),
        };
        let request = request
            .bearer_auth(&self.token)
            .timeout(Duration::from_secs(60));
        request.send().await.unwrap()
    }

    async fn new_chat(&self) -> String {
        let response = self.send("/chats", Some(json!({}))).await;
        format!("/chats/{}", response.json::<Value>().await.unwrap()["id"])
    }

    async fn events(&self, chat: &str, action: Value) -> Vec<Value> {
        let response = self.send(chat, Some(action)).await;
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        let text = response.text().await.unwrap();
        let data = text.lines().filter_map(|line| line.strip_prefix("data: "));
        data.map(|json| serde_json::from_str(json).unwrap())
            .collect()
    }

    async fn say(&self, chat: &str) -> Vec<Value> {
        self.events(chat, json!({"text": "Help."})).await
    }

    async fn decide(&self, chat: &str, call: &str, decision: Value) -> Vec<Value> {
        self.events(chat, json!({"call": call, "decision": decision}))
            .await
    }

    async fn approve(&self, chat: &str, call: &str) -> Vec<Value> {
        self.decide(chat, call, json!("approve")).await
    }
}

#[tokio::test]
async fn an_approval_outlives_the_process_and_the_answer_is_streamed_and_typed() {
    let mock = Mock::new([calls(&[SHOES]), says("Paid back."), says(SOLVED)]);
    let database = Database::new("restart");
    let program = Program::start(&mock, &database);
    let browser = database.sign_in(&program.url, 1);
    let chat = browser.new_chat().await;
    let waiting = json!({"waiting": [{
        "id": "call_0", "tool": "refund_order", "arguments": SHOES.1, "needs_approval": true,
        "message": "Pay back 6000 cents on \"ORD-000101\"?", "reason": "It is more than 50 euros.",
    }]});
    assert_eq!(
        browser.say(&chat).await,
        [json!({"calling": "refund_order"}), waiting.clone()]
    );
    drop(program);

    let program = Program::start(&mock, &database);
    let browser = database.sign_in(&program.url, 1);
    let shown: Value = browser.send(&chat, None).await.json().await.unwrap();
    assert_eq!(shown, waiting);
    assert_eq!(
        browser.approve(&chat, "call_0").await,
        [
            json!({"text": "Paid "}),
            json!({"text": "back."}),
            resolved()
        ]
    );
    let requests = mock.requests();
    assert_eq!(
        requests[0].authorization.as_deref(),
        Some("Bearer test-key")
    );
    assert!(
        results(&requests[1])[0]
            .1
            .contains(r#""refundable_cents":6900"#)
    );
    assert_eq!(
        requests[2].body["response_format"]["json_schema"]["name"],
        "Resolution"
    );
}

/// Counts approved calls, and holds each until another has been granted too.
struct Overlap(Arc<(AtomicUsize, Barrier)>);

impl Middleware<Customer> for Overlap {
    async fn handle(&self, request: Request<'_, Customer>) -> Outcome {
        if request.is_approved() {
            let (runs, barrier) = &*self.0;
            runs.fetch_add(1, Ordering::SeqCst);
            timeout(Duration::from_secs(30), barrier.wait())
                .await
                .unwrap();
        }
        request.run().await
    }
}

#[tokio::test]
async fn two_approvals_each_clicked_twice_at_once_run_once_and_both_reach_the_model() {
    let mock = Mock::new([calls(&[SHOES, JACKET]), says("Paid."), says(SOLVED)]);
    let database = Database::new("overlap");
    let overlap = Arc::new((AtomicUsize::new(0), Barrier::new(2)));
    let registry = order_support::registry().unwrap();
    let registry = registry
        .with(account::Tools(account::Account))
        .unwrap()
        .middleware(Overlap(overlap.clone()));
    // Two replicas, each with a thread and a connection of its own.
    let [left, right] = [(); 2].map(|()| {
        let store = Store::new(Connection::open(&database.0).unwrap(), registry.clone()).unwrap();
        let model = Model {
            client: reqwest::Client::new(),
            url: mock.url.clone(),
            name: "m".into(),
            key: None,
        };
        database.sign_in(&serve(App { store, model }), 1)
    });
    let chat = left.new_chat().await;
    left.say(&chat).await;

    let clicks = [
        (&left, "call_0"),
        (&right, "call_1"),
        (&right, "call_0"),
        (&left, "call_1"),
    ];
    let streams = clicks.map(|(browser, call)| browser.approve(&chat, call));
    let streams = futures::future::join_all(streams).await;
    let ending = |last: Value| {
        streams
            .iter()
            .filter(|events| events.last() == Some(&last))
            .count()
    };
    assert_eq!(ending(json!({"error": 409})), 2, "{streams:?}");
    assert_eq!(ending(json!({"waiting": []})), 1, "{streams:?}");
    assert_eq!(ending(resolved()), 1, "{streams:?}");
    assert_eq!(overlap.0.load(Ordering::SeqCst), 2);

    let requests = mock.requests();
    assert_eq!(requests.len(), 3);
    let [("call_0", shoes), ("call_1", jacket)] = results(&requests[1])[..] else {
        panic!("{}", requests[1].body);
    };
    assert!(shoes.contains(r#""refundable_cents":6900"#), "{shoes}");
    assert!(jacket.contains(r#""refundable_cents":1900"#), "{jacket}");
}

fn serve(app: App) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let server = async { axum::serve(TcpListener::from_std(listener)?, router(app)).await };
    thread::spawn(move || runtime.block_on(server));
    url
}

#[tokio::test]
async fn a_customer_cannot_read_or_approve_anothers_chat() {
    let (mock, database) = (Mock::new([calls(&[SHOES])]), Database::new("owner"));
    let program = Program::start(&mock, &database);
    let [owner, other] = [1, 2].map(|customer| database.sign_in(&program.url, customer));
    let stranger = Browser {
        url: program.url.clone(),
        token: "unknown".into(),
    };
    let chat = owner.new_chat().await;
    let waiting = owner.say(&chat).await.pop().unwrap();

    let approval = json!({"call": "call_0", "decision": "approve"});
    for body in [None, Some(approval), Some(json!({"text": "Hello."}))] {
        assert_eq!(other.send(&chat, body.clone()).await.status(), 404);
        assert_eq!(stranger.send(&chat, body).await.status(), 401);
    }
    let shown: Value = owner.send(&chat, None).await.json().await.unwrap();
    assert_eq!(shown, waiting);
    assert_eq!(mock.requests().len(), 1);
}

#[tokio::test]
async fn each_customer_is_held_to_their_own_variables() {
    let script = [
        calls(&[("search_tools", r#"{"query":"default address"}"#)]),
        calls(&[("set_default_address", r#"{"address":"Cabin"}"#)]),
        says("Done."),
        says(SOLVED),
    ];
    let mock = Mock::new([script.clone(), script].concat());
    let database = Database::new("variables");
    let program = Program::start(&mock, &database);
    for (customer, addresses, result) in [
        (1, json!(["Home", "Cabin"]), "New orders go to Cabin."),
        (2, json!(["Office"]), r#"got "Cabin""#),
    ] {
        let browser = database.sign_in(&program.url, customer);
        browser.say(&browser.new_chat().await).await;
        let request = mock.requests().remove(2);
        let found = &request.body["tools"].as_array().unwrap().last().unwrap()["function"];
        assert_eq!(
            found["parameters"]["properties"]["address"]["enum"],
            addresses
        );
        assert!(results(&request)[1].1.contains(result), "{}", request.body);
    }
}

#[tokio::test]
async fn a_denial_an_answer_and_a_new_message_settle_calls_and_an_error_frees_the_chat() {
    let ask = (
        "ask_customer",
        r#"{"question":"Sure?","choices":["Yes","No"]}"#,
    );
    let mock = Mock::new([calls(&[SHOES, ask, JACKET])]);
    let database = Database::new("settle");
    let program = Program::start(&mock, &database);
    let browser = database.sign_in(&program.url, 1);
    let chat = browser.new_chat().await;
    browser.say(&chat).await;

    browser.decide(&chat, "call_0", json!("deny")).await;
    assert_eq!(
        browser.approve(&chat, "call_0").await,
        [json!({"error": 409})]
    );
    let invalid = browser.decide(&chat, "call_1", json!({"answer": 7})).await;
    assert_eq!(invalid, [json!({"error": 422})]);
    browser
        .decide(&chat, "call_1", json!({"answer": {"choice": "No"}}))
        .await;
    // The script has ended, so the model's server refuses these.
    for _ in 0..2 {
        assert_eq!(browser.say(&chat).await, [json!({"error": 500})]);
    }
    let request = mock.requests().remove(2);
    let results = results(&request);
    for (index, text) in ["said no", r#"{"choice":"No"}"#, "moved on"]
        .iter()
        .enumerate()
    {
        assert!(results[index].1.contains(text), "{results:?}");
    }
}
