use std::sync::{Arc, Mutex};

use order_support::Customer;
use rmcp::{
    ClientHandler, ErrorData, RoleClient, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResult, ClientConfig, ElicitRequestParams, ElicitResult,
        ProgressNotificationParam, ProtocolVersion,
    },
    service::{
        ClientLifecycleMode, ClientServiceExt, NotificationContext, RequestContext, RunningService,
    },
};
use serde_json::{Value, from_value, json};
use toolpact::{Registry, Tool};
use toolpact_rmcp::Server;

pub type Client = RunningService<RoleClient, User>;

#[derive(Clone, Copy, Debug)]
pub enum Era {
    Session,
    Stateless,
}

pub const ERAS: [Era; 2] = [Era::Session, Era::Stateless];

impl Era {
    pub fn lifecycle(self) -> ClientLifecycleMode {
        match self {
            Self::Session => ClientLifecycleMode::Initialize,
            Self::Stateless => ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            },
        }
    }
}

/// A client's capabilities, and its user's reply to every question. With none, a question stays open.
#[derive(Clone)]
pub struct User {
    pub capabilities: Value,
    pub reply: Option<Value>,
    pub seen: Log,
}

pub fn yes() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}

impl User {
    pub fn replying(reply: impl Into<Option<Value>>) -> Self {
        let capabilities = json!({"elicitation": {}});
        Self {
            capabilities,
            reply: reply.into(),
            seen: Log::default(),
        }
    }
}

impl ClientHandler for User {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.protocol_version = ProtocolVersion::V_2025_11_25;
        info.capabilities = from_value(self.capabilities.clone()).unwrap();
        info
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.seen.push("list changed");
    }

    async fn on_progress(
        &self,
        report: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.seen.push(format!(
            "{} of {}: {}",
            report.progress,
            report.total.unwrap(),
            report.message.unwrap()
        ));
    }

    async fn create_elicitation(
        &self,
        question: ElicitRequestParams,
        request: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.seen.push(json!(question)["message"].as_str().unwrap());
        if let Some(reply) = &self.reply {
            return Ok(from_value(reply.clone()).unwrap());
        }
        request.ct.cancelled().await;
        self.seen.push("withdrawn");
        Err(ErrorData::internal_error("withdrawn", None))
    }
}

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub fn push(&self, line: impl ToString) {
        self.0.lock().unwrap().push(line.to_string());
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    pub async fn wait_for(&self, start: &str) {
        for _ in 0..2000 {
            if self.lines().iter().any(|line| line.starts_with(start)) {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        panic!("no {start:?} in {:?}", self.lines());
    }
}

pub async fn connect_as(server: impl ServerHandler, era: Era, user: User) -> Client {
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(async move {
        if let Ok(running) = server.serve(far).await {
            running.waiting().await.unwrap();
        }
    });
    user.serve_with_lifecycle(near, era.lifecycle())
        .await
        .unwrap()
}

pub async fn connect(server: impl ServerHandler, era: Era) -> Client {
    connect_as(server, era, User::replying(yes())).await
}

pub fn shop() -> Server<Customer> {
    Server::new(order_support::registry().unwrap(), |_| async {
        Ok(Customer { id: 1 })
    })
    .unwrap()
}

pub fn server_of(registry: Registry<()>) -> Server<()> {
    Server::new(registry, |_| async { Ok(()) }).unwrap()
}

pub fn tool<C: 'static>(name: &str) -> Tool<C> {
    let schema = r#"{"type":"object","properties":{"to":{"type":"string"},"cents":{"type":"integer","default":5}}}"#;
    Tool::new(name, "A tool.", schema).unwrap()
}

/// `pay` and `give`, which need approval and log their runs.
pub fn guarded<C: 'static>() -> (Registry<C>, Log) {
    let runs = Log::default();
    let guarded = |name| {
        let runs = runs.clone();
        tool(name)
            .needs_approval(|_, _| true)
            .handler(move |_, arguments| {
                runs.push(&arguments["to"]);
                async { Ok("Paid.".into()) }
            })
    };
    let registry = Registry::new()
        .with(guarded("pay"))
        .unwrap()
        .with(guarded("give"))
        .unwrap();
    (registry, runs)
}

/// Its handler never ends, and logs when it starts and when it is dropped.
pub fn endless(log: &Log) -> Registry<()> {
    struct Running(Log);
    impl Drop for Running {
        fn drop(&mut self) {
            self.0.push("dropped");
        }
    }
    let log = log.clone();
    let tool = tool("endless").handler(move |_, _| {
        log.push("started");
        let running = Running(log.clone());
        async move {
            let _running = running;
            std::future::pending().await
        }
    });
    Registry::new().with(tool).unwrap()
}

pub fn params(tool: &'static str, arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new(tool).with_arguments(from_value(arguments).unwrap())
}

/// The result's text, as an `Err` if it has `isError`.
pub fn text(result: CallToolResult) -> Result<String, String> {
    let text = result.content[0].as_text().unwrap().text.clone();
    if result.is_error == Some(true) {
        Err(text)
    } else {
        Ok(text)
    }
}

pub async fn call(client: &Client, tool: &'static str, arguments: Value) -> Result<String, String> {
    text(client.call_tool(params(tool, arguments)).await.unwrap())
}

/// How many refunds run before the limit, which is 2.
pub async fn refunds_left(client: &Client) -> usize {
    let refund = json!({"order_id": "ORD-000101", "amount_cents": 1, "reason": "late"});
    for done in 0..3 {
        if let Err(error) = call(client, "refund_order", refund.clone()).await {
            assert!(error.contains("its limit of calls"), "{error}");
            return done;
        }
    }
    panic!("the limit is not held");
}

/// Starts a call, and cancels it once `log` has a line that starts so.
pub async fn cancel_after(client: &Client, tool: &'static str, log: &Log, start: &str) {
    let request = rmcp::model::CallToolRequest::new(params(tool, json!({})));
    let sent = client.send_cancellable_request(request.into(), Default::default());
    let sent = sent.await.unwrap();
    log.wait_for(start).await;
    sent.cancel(None).await.unwrap();
}
