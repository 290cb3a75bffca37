use rmcp::{
    ServerHandler, handler::server::router::tool::ToolRouter, tool, tool_handler, tool_router,
};
use serde_json::json;

use crate::support::{ERAS, call, connect, refunds_left, shop};

#[derive(Clone)]
struct Existing {
    router: ToolRouter<Self>,
}

#[tool_router]
impl Existing {
    #[tool(description = "Says when the shop is open.")]
    fn opening_hours(&self) -> String {
        "9 to 5".into()
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Existing {}

#[tokio::test]
async fn generated_tools_keep_their_policies_beside_macro_tools() {
    for era in ERAS {
        let server = shop();
        let existing = Existing {
            router: Existing::tool_router() + server.tool_router(),
        };
        let client = connect(existing, era).await;

        assert_eq!(client.list_all_tools().await.unwrap().len(), 7);
        assert_eq!(
            call(&client, "opening_hours", json!({})).await.unwrap(),
            "9 to 5"
        );
        assert!(
            call(&client, "search_orders", json!({"limit": 500}))
                .await
                .is_err()
        );
        assert!(
            call(&client, "cancel_order", json!({"order_id": "ORD-000103"}))
                .await
                .is_ok()
        );
        assert_eq!(client.service().seen.lines().len(), 1);
        assert_eq!(refunds_left(&client).await, 2);
    }
}
