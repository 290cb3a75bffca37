//! What the programs in `src/bin` share: their command line, and the person at the terminal.

pub mod account;
pub mod backend;
pub mod terminal;

use std::{env, process};

/// Most requests to the model for one prompt.
pub const MAX_TURNS: usize = 8;

/// The system prompt.
pub const INSTRUCTIONS: &str = "You are a shop's order support agent. Use the tools, and be brief.";

/// Any error, for a program that only prints it.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// What to ask, and whom.
pub struct Options {
    /// The API's base, such as `http://127.0.0.1:8080/v1`. There is no default.
    pub url: String,
    /// The model's name.
    pub model: String,
    /// The customer's message.
    pub prompt: String,
    /// From `TOOLPACT_API_KEY`. A local server may need none.
    pub key: Option<String>,
}

impl Options {
    /// Reads the command line and the environment, or exits with the usage.
    pub fn read() -> Self {
        let arguments = env::args_os().skip(1).map(|word| word.into_string());
        let arguments: Vec<_> = arguments.collect();
        let Ok([Ok(url), Ok(model), Ok(prompt)]) = <[_; 3]>::try_from(arguments) else {
            eprintln!("Arguments: URL MODEL PROMPT. The key, if any, goes in TOOLPACT_API_KEY.");
            process::exit(2);
        };
        Self {
            url: url.trim_end_matches('/').to_owned(),
            model,
            prompt,
            key: api_key(),
        }
    }
}

/// `TOOLPACT_API_KEY`, unless it is blank.
pub fn api_key() -> Option<String> {
    let key = env::var("TOOLPACT_API_KEY").map(|key| key.trim().to_owned());
    key.ok().filter(|key| !key.is_empty())
}
