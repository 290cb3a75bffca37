//! What is sent to a model besides the tools and the prompt.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact::Provider;
use toolpact_schema::Json;

use super::suite::Case;

/// The fields of a request that come from the contract and the options.
const OWN_FIELDS: [&str; 5] = ["model", "messages", "system", "tools", "stream"];

/// Anthropic's API requires a limit.
const ANTHROPIC_MAX_TOKENS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Chat Completions, and the servers that follow it
    #[value(name = "openai")]
    OpenAi,
    /// The Messages API
    Anthropic,
}

impl Protocol {
    pub fn provider(self) -> Provider {
        match self {
            Self::OpenAi => Provider::OpenAi,
            Self::Anthropic => Provider::Anthropic,
        }
    }
}

/// The parts of a request that are the same for every case.
pub struct RequestSetup {
    pub protocol: Protocol,
    pub model: String,
    pub system: Option<String>,
    /// More fields of the request.
    pub settings: BTreeMap<String, Value>,
}

impl RequestSetup {
    pub fn body(&self, case: &Case) -> Json {
        let message = |role: &str, text: &str| {
            Json::object([("role", role.into()), ("content", text.into())])
        };
        let mut fields = vec![("model", self.model.as_str().into())];
        let mut messages = Vec::new();
        let system = self.system.as_deref();
        match self.protocol {
            Protocol::OpenAi => messages.extend(system.map(|text| message("system", text))),
            Protocol::Anthropic => {
                fields.push(("max_tokens", ANTHROPIC_MAX_TOKENS.into()));
                fields.extend(system.map(|text| ("system", text.into())));
            }
        }
        messages.extend_from_slice(&case.messages);
        messages.push(message("user", &case.prompt));
        fields.push(("messages", messages.into()));
        fields.push(("tools", case.tools.clone()));
        for (key, value) in &self.settings {
            let value = Json::parse(&value.to_string()).expect("`setting` has read it");
            fields.push((key, value));
        }
        Json::object(fields)
    }
}

/// Reads `KEY=VALUE`, where the value is JSON or else text.
pub fn setting(written: &str) -> Result<(String, Value), String> {
    let (key, value) = written
        .split_once('=')
        .filter(|(key, _)| !key.is_empty())
        .ok_or("write KEY=VALUE, such as temperature=0")?;
    if OWN_FIELDS.contains(&key) {
        return Err(format!("toolpact decides `{key}` itself"));
    }
    let value = match Json::parse(value) {
        Ok(json) => json.to_value(),
        Err(cause) if value.starts_with(['{', '[', '"']) => return Err(cause.to_string()),
        Err(_) => value.into(),
    };
    Ok((key.to_owned(), value))
}
