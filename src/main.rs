//! Runs the agent's demonstration, which needs no key and no network, or serves its tools over MCP.

mod demo;
#[cfg(feature = "mcp")]
mod mcp;

use std::{env, process::ExitCode};

const USAGE: &str = "usage:
  cargo run                                     the demonstration
  cargo run -- mcp                              an MCP server on standard input and output
  cargo run --features http -- mcp --http PORT  an MCP server at http://127.0.0.1:PORT/mcp";

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().skip(1).collect();
    let words: Vec<_> = words.iter().map(|word| word.to_str()).collect();
    let ended = match words[..] {
        [] => demo::run().await,
        #[cfg(feature = "mcp")]
        [Some("mcp")] => mcp::serve_stdio().await,
        #[cfg(feature = "http")]
        [Some("mcp"), Some("--http"), Some(port)] => match port.parse() {
            Ok(port) => mcp::serve_http(port).await,
            Err(_) => return usage(),
        },
        _ => return usage(),
    };
    if let Err(error) = ended {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn usage() -> ExitCode {
    eprintln!("{USAGE}");
    ExitCode::from(2)
}
