use rmcp::ServiceExt;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use toolpact::{Provider, Registry, RegistryError, Toolset};
use toolpact_rmcp::Server;

use crate::support::*;

#[tokio::test]
async fn the_wire_holds_each_declaration_byte_for_byte() {
    let handshake = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {
        "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"},
    }});
    let list =
        |params| json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": params});
    let stateless = json!({"_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }});
    let declarations = order_support::registry()
        .unwrap()
        .declarations(Provider::Mcp)
        .unwrap();
    let served: Vec<_> = declarations
        .iter()
        .filter(|tool| !tool.contains("ask_customer"))
        .collect();
    assert_eq!(served.len(), 6);

    for requests in [vec![handshake, list(json!({}))], vec![list(stateless)]] {
        let (near, far) = tokio::io::duplex(1 << 16);
        tokio::spawn(async { shop().serve(far).await.unwrap().waiting().await });
        let mut pipe = BufReader::new(near);
        let mut line = String::new();
        for request in requests {
            line.clear();
            pipe.write_all(format!("{request}\n").as_bytes())
                .await
                .unwrap();
            pipe.read_line(&mut line).await.unwrap();
        }
        assert!(
            line.contains(&format!(r#""tools":[{}]"#, served.join(","))),
            "{line}"
        );
        assert!(line.find(r#""query":"#).unwrap() < line.find(r#""limit":"#).unwrap());
    }
}

#[tokio::test]
async fn the_toolsets_name_and_describe_the_server() {
    let toolset = |name: &str| {
        let tool = tool(name).handler(|_, _| async { Ok("".into()) });
        Toolset::new(name)
            .description(format!("About {name}."))
            .with(tool)
    };
    let server = server_of(
        Registry::new()
            .with(toolset("a"))
            .unwrap()
            .with(toolset("b"))
            .unwrap(),
    );
    for era in ERAS {
        let info = json!(connect(server.clone(), era).await.peer_info());
        assert_eq!(info["instructions"], "About a.\n\nAbout b.");
        assert_eq!(info["serverInfo"]["name"], "a");
        let info = json!(
            connect(server.clone().named("shop", "2.0"), era)
                .await
                .peer_info()
        );
        assert_eq!(
            info["serverInfo"],
            json!({"name": "shop", "version": "2.0"})
        );
    }
}

#[test]
fn a_tool_that_is_not_declared_for_mcp_is_an_error() {
    let tool = tool("a")
        .providers(&[Provider::OpenAi])
        .handler(|_, _| async { Ok("".into()) });
    let server = Server::new(Registry::new().with(tool).unwrap(), |_| async { Ok(()) });
    assert!(matches!(
        server,
        Err(RegistryError::UnlistedProvider { .. })
    ));
}
