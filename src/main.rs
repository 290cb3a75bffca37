//! Runs the agent's demonstration. It needs no key and no network.

mod demo;

use std::error::Error;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    demo::run().await
}
