//! The same tools as an MCP server.

use std::error::Error;

use order_support::Customer;
use toolpact::RegistryError;
use toolpact_rmcp::Server;

/// A real product would find the customer from the request's credentials.
fn server() -> Result<Server<Customer>, RegistryError> {
    Server::new(order_support::registry()?, |_request| async {
        Ok(Customer { id: 1 })
    })
}

pub async fn serve_stdio() -> Result<(), Box<dyn Error>> {
    Ok(server()?.serve_stdio().await?)
}

#[cfg(feature = "http")]
pub async fn serve_http(port: u16) -> Result<(), Box<dyn Error>> {
    let server = server()?.conversation_key(|customer| customer.id.to_string());
    let listener = toolpact_rmcp::Http::port(port).bind(server).await?;
    eprintln!("http://{}/mcp", listener.address());
    Ok(listener.serve().await?)
}
