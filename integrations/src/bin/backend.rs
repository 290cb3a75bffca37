//! Serves the chat backend, to this machine only.

use std::{env, net::Ipv4Addr};

use integrations::{
    Error, account,
    backend::{App, Model, Store, router},
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let Ok([_, url, name, database, port]) = <[_; 5]>::try_from(Vec::from_iter(env::args())) else {
        return Err(
            "Arguments: URL MODEL DATABASE PORT. The key, if any, goes in TOOLPACT_API_KEY.".into(),
        );
    };
    let registry = order_support::registry()?
        .with(account::Tools(account::Account))?
        .on_failure(|call, failure| eprintln!("{:?}: {:?}", call.tool(), failure.to_string()));
    let store = Store::new(rusqlite::Connection::open(database)?, registry)?;
    let model = Model {
        client: reqwest::Client::new(),
        url: url.trim_end_matches('/').to_owned(),
        name,
        key: integrations::api_key(),
    };
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port.parse()?)).await?;
    println!("http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, router(App { store, model })).await?)
}
