//! A server whose tools depend on the client.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use rmcp::model::{CallToolRequestParams, ServerNotification, SubscriptionFilter};
use toolpact::Registry;
use toolpact_rmcp::Server;

use crate::support::{Client, ERAS, Era, User, connect, connect_as, tool};

/// `read` is for everyone, and can run once. `erase` is for admins.
fn server() -> (Server<bool>, Arc<AtomicBool>) {
    let handled = |name| tool(name).handler(|_, _| async { Ok("Done.".into()) });
    let registry = Registry::new()
        .with(handled("read").tag("public").max_invocations(1))
        .unwrap()
        .with(handled("erase"))
        .unwrap();
    let is_admin = Arc::new(AtomicBool::new(false));
    let seen = is_admin.clone();
    let context = move |_| std::future::ready(Ok(seen.load(Ordering::SeqCst)));
    let choose = |all: &Registry<bool>, is_admin: &bool| {
        if *is_admin {
            Ok(all.clone())
        } else {
            all.tagged("public")
        }
    };
    (Server::per_client(registry, context, choose), is_admin)
}

async fn names(client: &Client) -> Vec<String> {
    client
        .list_all_tools()
        .await
        .unwrap()
        .iter()
        .map(|tool| tool.name.to_string())
        .collect()
}

#[tokio::test]
async fn a_client_calls_only_what_it_lists_and_limits_count_across_lists() {
    for era in ERAS {
        let (server, is_admin) = server();
        let client = connect(server, era).await;
        let call = |name| client.call_tool(CallToolRequestParams::new(name));
        assert_eq!(names(&client).await, ["read"]);
        assert!(call("erase").await.is_err());
        assert!(
            !call("erasee")
                .await
                .unwrap_err()
                .to_string()
                .contains("\"erase\"")
        );
        assert_eq!(call("read").await.unwrap().is_error, Some(false));

        is_admin.store(true, Ordering::SeqCst);
        assert_eq!(names(&client).await, ["read", "erase"]);
        assert_eq!(call("erase").await.unwrap().is_error, Some(false));
        assert_eq!(call("read").await.unwrap().is_error, Some(true));
    }
}

#[tokio::test]
async fn a_session_hears_that_the_list_changed() {
    let ((server, _), user) = (server(), User::replying(None));
    let client = connect_as(server.clone(), Era::Session, user.clone()).await;
    names(&client).await;
    server.notify_tools_changed();
    user.seen.wait_for("list changed").await;
}

#[tokio::test]
async fn so_does_a_subscriber() {
    let (server, _) = server();
    let client = connect(server.clone(), Era::Stateless).await;
    let mut subscription = client
        .listen(SubscriptionFilter::builder().tools_list_changed().build())
        .await
        .unwrap();
    server.notify_tools_changed();
    let notification = subscription.next().await.unwrap();
    assert!(matches!(
        notification,
        Some(ServerNotification::ToolListChangedNotification(_))
    ));
}

#[tokio::test]
async fn a_client_learns_nothing_of_tools_that_it_cannot_list() {
    let group = |name: &'static str| {
        let handled = tool(name)
            .tag(name)
            .handler(|_, _| async { Ok("Done.".into()) });
        toolpact::Toolset::new(name)
            .description(format!("For {name}."))
            .with(handled)
    };
    let registry = Registry::new()
        .with(group("staff"))
        .unwrap()
        .with(group("guests"))
        .unwrap();
    for era in ERAS {
        for (tag, instructions) in [
            (Some("guests"), Some("For guests.")),
            (Some("staf"), None),
            (None, None),
        ] {
            let context = move |_| async move {
                tag.ok_or(rmcp::ErrorData::invalid_request("Sign in.", None))
            };
            let server = Server::per_client(registry.clone(), context, |all, tag| all.tagged(tag));
            let client = connect(server, era).await;
            let info = client.peer_info().unwrap();
            assert_eq!(info.instructions.as_deref(), instructions);
            let all_it_reads = format!("{info:?} {:?}", client.list_all_tools().await);
            assert!(!all_it_reads.contains("staff"), "{all_it_reads}");
        }
    }
}

#[test]
#[should_panic(expected = "has no `tool_router`")]
fn it_has_no_router() {
    server().0.tool_router::<()>();
}
