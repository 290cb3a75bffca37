use order_support::Customer;
use rmcp::{ErrorData, ServiceError, model::ErrorCode};
use serde_json::{Value, json};
use toolpact::{Output, Registry};
use toolpact_rmcp::Server;

use crate::support::*;

#[tokio::test]
async fn an_object_is_structured_content_too() {
    for era in ERAS {
        let client = connect(shop(), era).await;
        let refund = json!({"order_id": "ORD-000101", "amount_cents": 900, "reason": "late"});
        let result = client
            .call_tool(params("refund_order", refund))
            .await
            .unwrap();
        let expected = json!({"refund_id": "REF-0001", "refundable_cents": 12000});
        assert_eq!(result.structured_content.as_ref(), Some(&expected));
        assert_eq!(text(result).unwrap().parse::<Value>().unwrap(), expected);
        assert!(client.service().seen.lines().is_empty());
    }
}

#[tokio::test]
async fn media_arrives_as_its_own_kind_of_content() {
    for (mime_type, kind) in [
        ("image/png", "image"),
        ("audio/wav", "audio"),
        ("application/pdf", "resource"),
    ] {
        let tool =
            tool("file").handler(move |_, _| async move { Ok(Output::media(mime_type, b"abc")) });
        let client = connect(server_of(Registry::new().with(tool).unwrap()), Era::Session).await;
        let result = json!(client.call_tool(params("file", json!({}))).await.unwrap());
        assert_eq!(result["content"][0]["type"], kind);
        assert!(result.to_string().contains("YWJj"));
    }
}

#[tokio::test]
async fn bad_arguments_are_an_error_result_with_every_fault() {
    for era in ERAS {
        let client = connect(shop(), era).await;
        let error = call(
            &client,
            "search_orders",
            json!({"qery": "shoes", "limit": 500}),
        )
        .await
        .unwrap_err();
        assert!(
            error.contains(r#"did you mean "query""#) && error.contains("/limit"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn unknown_and_declaration_only_tools_are_protocol_errors() {
    for era in ERAS {
        let client = connect(shop(), era).await;
        for (tool, hint) in [
            ("search_order", "search_orders"),
            ("ask_customer", "ask_customer"),
        ] {
            let Err(ServiceError::McpError(error)) =
                client.call_tool(params(tool, json!({}))).await
            else {
                panic!("{tool} was answered");
            };
            assert_eq!(error.code, ErrorCode::INVALID_PARAMS);
            assert!(error.message.contains(hint), "{error}");
        }
    }
}

#[tokio::test]
async fn an_internal_error_stays_on_the_server() {
    let tool = tool("broken").handler(|_, _| async { Err(std::io::Error::other("secret").into()) });
    let client = connect(
        server_of(Registry::new().with(tool).unwrap()),
        Era::Stateless,
    )
    .await;
    let error = call(&client, "broken", json!({})).await.unwrap_err();
    assert_eq!(error, "The tool failed with an internal error.");
}

#[tokio::test]
async fn each_request_builds_its_context_or_is_refused() {
    let server = Server::new(order_support::registry().unwrap(), |request| async move {
        let id = request.meta.get("customer").and_then(Value::as_u64);
        let id = id.ok_or_else(|| ErrorData::invalid_request("Sign in.", None))?;
        Ok(Customer { id: id as u32 })
    });
    for era in ERAS {
        let client = connect(server.as_ref().unwrap().clone(), era).await;
        for (customer, has_order) in [(1, true), (2, false)] {
            let search = json!({"name": "search_orders", "_meta": {"customer": customer}});
            let result = client
                .call_tool(serde_json::from_value(search).unwrap())
                .await
                .unwrap();
            assert_eq!(text(result).unwrap().contains("ORD-000101"), has_order);
        }
        let error = client
            .call_tool(params("search_orders", json!({})))
            .await
            .unwrap_err();
        assert!(error.to_string().contains("Sign in."));
    }
}

#[tokio::test]
async fn cancelling_drops_the_handler() {
    for era in ERAS {
        let log = Log::default();
        let client = connect(server_of(endless(&log)), era).await;
        cancel_after(&client, "endless", &log, "started").await;
        log.wait_for("dropped").await;
    }
}

#[tokio::test]
async fn each_session_has_its_limits_and_stateless_requests_share_theirs() {
    let server = shop();
    for (era, left) in [
        (Era::Session, 2),
        (Era::Stateless, 2),
        (Era::Session, 2),
        (Era::Stateless, 0),
    ] {
        assert_eq!(
            refunds_left(&connect(server.clone(), era).await).await,
            left
        );
    }
}

#[tokio::test]
async fn shared_limits_span_sessions() {
    let registry = order_support::registry().unwrap().share_limits();
    let server = Server::new(registry, |_| async { Ok(Customer { id: 1 }) }).unwrap();
    for left in [2, 0] {
        assert_eq!(
            refunds_left(&connect(server.clone(), Era::Session).await).await,
            left
        );
    }
}

#[tokio::test]
async fn progress_reaches_the_client_in_rising_order() {
    for era in ERAS {
        let user = User::replying(None);
        let client = connect_as(shop(), era, user.clone()).await;
        let items = json!([{"sku": "SHOE-42"}, {"sku": "HAT"}]);
        let refusal = call(
            &client,
            "start_return",
            json!({"order_id": "ORD-000101", "items": items}),
        )
        .await;
        assert_eq!(refusal.unwrap_err(), "The order does not hold 1 of HAT.");
        user.seen.wait_for("1 of").await;
        assert_eq!(
            user.seen.lines(),
            ["0 of 2: SHOE-42", "1 of 2: HAT"],
            "{era:?}"
        );
    }
}

#[tokio::test]
async fn a_list_is_structured_content_for_the_clients_that_take_one() {
    for (era, is_structured) in [(Era::Session, false), (Era::Stateless, true)] {
        let client = connect(shop(), era).await;
        let result = client
            .call_tool(params("search_orders", json!({})))
            .await
            .unwrap();
        assert_eq!(
            result
                .structured_content
                .is_some_and(|value| value.is_array()),
            is_structured
        );
    }
}
