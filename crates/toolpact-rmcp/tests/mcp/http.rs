use std::net::{Ipv4Addr, SocketAddr};

use order_support::Customer;
use rmcp::{
    ServerHandler,
    service::ClientServiceExt,
    transport::{
        StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};
use toolpact::Provider;
use toolpact_rmcp::{Http, Server, signed_in};

use crate::support::*;

async fn serve(http: Http, server: impl ServerHandler + Clone) -> SocketAddr {
    let listener = http.bind(server).await.unwrap();
    let address = listener.address();
    tokio::spawn(listener.serve());
    address
}

async fn client(address: SocketAddr, era: Era, token: &str) -> Client {
    let config = StreamableHttpClientTransportConfig::with_uri(format!("http://{address}/mcp"));
    let transport = StreamableHttpClientTransport::from_config(config.auth_header(token));
    User::replying(yes())
        .serve_with_lifecycle(transport, era.lifecycle())
        .await
        .unwrap()
}

/// The whole response to a stateless `tools/list` with these headers.
async fn list_with(address: SocketAddr, headers: &str) -> String {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }}})
    .to_string();
    let request = format!(
        "POST /mcp HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\n\
         Mcp-Method: tools/list\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut socket = BufReader::new(TcpStream::connect(address).await.unwrap());
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    while socket.read_line(&mut response).await.unwrap() > 0 {}
    response
}

#[tokio::test]
async fn without_a_key_only_a_tool_with_a_limit_is_refused_and_the_log_says_why() {
    for era in ERAS {
        let log = Log::default();
        let heard = log.clone();
        let registry = order_support::registry()
            .unwrap()
            .on_failure(move |_, failure| heard.push(failure));
        let server =
            |registry| Server::new(registry, |_| async { Ok(Customer { id: 1 }) }).unwrap();
        let address = serve(Http::port(0), server(registry.clone())).await;
        assert_eq!(address.ip(), Ipv4Addr::LOCALHOST);
        let first = client(address, era, "a").await;
        let order = call(&first, "cancel_order", json!({"order_id": "ORD-000103"})).await;
        assert!(order.unwrap().contains("cancelled"));
        let refund = json!({"order_id": "ORD-000101", "amount_cents": 1, "reason": "late"});
        assert!(
            call(&first, "refund_order", refund)
                .await
                .unwrap_err()
                .starts_with("The tool did not run.")
        );
        assert!(log.lines()[0].contains("`Server::conversation_key`"));

        let shared = serve(Http::port(0), server(registry.share_limits())).await;
        assert_eq!(refunds_left(&client(shared, era, "a").await).await, 2);
        assert_eq!(refunds_left(&client(shared, era, "b").await).await, 0);
    }
}

async fn sign_in(authorization: &[u8]) -> Option<Customer> {
    [&b"Bearer one"[..], b"Bearer two"]
        .into_iter()
        .zip(1..)
        .find(|(known, _)| *known == authorization)
        .map(|(_, id)| Customer { id })
}

#[tokio::test]
async fn a_key_from_the_headers_names_the_conversation() -> Result<(), Box<dyn std::error::Error>> {
    let server = Server::new(order_support::registry()?, signed_in::<Customer>)?
        .conversation_key(|customer| customer.id.to_string());
    let http = Http::port(0)
        .sign_in(|headers| async move { sign_in(headers.get("authorization")?.as_bytes()).await });

    let address = serve(http, server).await;
    assert_eq!(
        refunds_left(&client(address, Era::Stateless, "one").await).await,
        2
    );
    assert_eq!(
        refunds_left(&client(address, Era::Session, "one").await).await,
        0
    );
    let refund = json!({"order_id": "ORD-000101", "amount_cents": 1, "reason": "late"});
    let other = client(address, Era::Stateless, "two").await;
    assert_eq!(
        call(&other, "refund_order", refund).await.unwrap_err(),
        "This customer has no order ORD-000101."
    );
    for credentials in ["", "\r\nAuthorization: Bearer three"] {
        let response = list_with(address, &format!("Host: localhost{credentials}")).await;
        assert!(
            response.starts_with("HTTP/1.1 401") && response.contains("www-authenticate: Bearer"),
            "{response}"
        );
    }
    Ok(())
}

#[tokio::test]
async fn other_hosts_and_origins_are_refused_until_allowed() {
    let closed = serve(Http::port(0), shop()).await;
    let open = Http::port(0)
        .allow_host("shop.example")
        .allow_origin("https://app.example:443");
    let open = serve(open, shop()).await;
    for (headers, statuses) in [
        ("Host: localhost", ["200", "200"]),
        ("Host: shop.example", ["403", "200"]),
        ("Host: other.example", ["403", "403"]),
        (
            "Host: localhost\r\nOrigin: https://app.example",
            ["403", "200"],
        ),
        (
            "Host: localhost\r\nOrigin: https://other.example",
            ["403", "403"],
        ),
        ("Host: localhost\r\nOrigin: null", ["403", "403"]),
    ] {
        let responses = [
            list_with(closed, headers).await,
            list_with(open, headers).await,
        ];
        assert_eq!(
            responses.each_ref().map(|response| &response[9..12]),
            statuses,
            "{headers}"
        );
    }
}

#[tokio::test]
async fn an_allowed_origin_means_one_port_unless_it_says_any() {
    for (allowed, sent, status) in [
        ("https://app.example", "https://app.example", "200"),
        ("HTTPS://App.example/", "https://app.example", "200"),
        ("https://app.example", "https://app.example:8443", "403"),
        ("http://app.example", "http://app.example:8080", "403"),
        ("http://localhost:*", "http://localhost:8080", "200"),
        ("http://[::1]:8080", "http://[::1]:8080", "200"),
        ("chrome-extension://abc", "chrome-extension://abc", "200"),
    ] {
        let address = serve(Http::port(0).allow_origin(allowed), shop()).await;
        let response = list_with(address, &format!("Host: localhost\r\nOrigin: {sent}")).await;
        assert_eq!(&response[9..12], status, "{allowed}, {sent}");
    }
}

#[tokio::test]
async fn allowing_what_is_no_host_or_origin_is_an_error() {
    let hosts = [
        "",
        "*",
        "*.example",
        "https://shop.example",
        "shop.example:x",
    ];
    let origins = [
        "*",
        "app.example",
        "https://*.example",
        "https://app.example/chat",
        "https://app.example:x",
    ];
    let hosts = hosts.map(|host| (host, Http::port(0).allow_host(host)));
    let origins = origins.map(|origin| (origin, Http::port(0).allow_origin(origin)));
    for (value, http) in hosts.into_iter().chain(origins) {
        let error = http.bind(shop()).await.unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("cannot allow {value:?}")),
            "{error}"
        );
    }
}

#[tokio::test]
async fn declarations_arrive_byte_for_byte() {
    let response = list_with(serve(Http::port(0), shop()).await, "Host: localhost").await;
    let declarations = order_support::registry()
        .unwrap()
        .declarations(Provider::Mcp)
        .unwrap();
    assert_eq!(
        declarations
            .iter()
            .filter(|tool| response.contains(tool))
            .count(),
        6
    );
}

#[tokio::test]
async fn cancelling_drops_the_handler() {
    for era in ERAS {
        let log = Log::default();
        let client = client(
            serve(Http::port(0), server_of(endless(&log))).await,
            era,
            "a",
        )
        .await;
        cancel_after(&client, "endless", &log, "started").await;
        log.wait_for("dropped").await;
    }
}

/// Other systems have only one loopback address.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn it_listens_where_it_is_told() {
    let ip = Ipv4Addr::new(127, 0, 0, 2);
    assert_eq!(serve(Http::port(0).ip(ip), shop()).await.ip(), ip);
}

/// The response's head, to a request in the session `id`, or to one that starts a session.
async fn in_session(address: SocketAddr, id: Option<&str>) -> String {
    let handshake = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let (header, body) = match id {
        Some(id) => (
            format!("Mcp-Session-Id: {id}\r\n"),
            json!({"jsonrpc": "2.0", "id": 2, "method": "ping"}),
        ),
        None => (
            String::new(),
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": handshake}),
        ),
    };
    let body = body.to_string();
    let request = format!(
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\n{header}Content-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut socket = BufReader::new(TcpStream::connect(address).await.unwrap());
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut head = String::new();
    while socket.read_line(&mut head).await.unwrap() > "\r\n".len() {}
    head
}

#[tokio::test]
async fn one_session_too_many_ends_the_one_that_was_idle_longest() {
    let address = serve(Http::port(0).max_sessions(2), shop()).await;
    let start = async || {
        let head = in_session(address, None).await;
        let id = head
            .lines()
            .find_map(|line| line.strip_prefix("mcp-session-id: "));
        id.unwrap().to_owned()
    };
    let is_open = async |id: &str| {
        in_session(address, Some(id))
            .await
            .starts_with("HTTP/1.1 200")
    };
    let first = start().await;
    let second = start().await;
    assert!(is_open(&first).await);
    let third = start().await;
    let open = [
        is_open(&first).await,
        is_open(&second).await,
        is_open(&third).await,
    ];
    assert_eq!(open, [true, false, true]);
}
