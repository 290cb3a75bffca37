//! What can go wrong between a provider's JSON and ours.

use std::fmt;

use serde_json::Value;
use toolpact_schema::{escape_as_json, quoted};

/// The most bytes of a provider's own message that are repeated.
const MESSAGE_LIMIT: usize = 1000;

/// In the kind or the message of an error that passes: a rate limit, an overload or a server's fault.
/// They are compared in lower case, without spaces and punctuation.
const PASSING_FAULTS: [&str; 18] = [
    "ratelimit",
    "toomanyrequests",
    "toomanytokensplease",
    "throttl",
    "resourceexhausted",
    "slowdown",
    "overload",
    "unavailable",
    "serverbusy",
    "notready",
    "timeout",
    "deadlineexceeded",
    "internal",
    "servererror",
    "apierror",
    "streamerror",
    "modelerror",
    "finishreasoniserror",
];

const STREAM_ENDED: &str = "the stream ended before";

/// Why a turn could not be read or answered. Each variant holds an explanation for people, whose
/// wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WireError {
    /// The provider sent an error in place of a turn.
    Provider(String),
    /// The model or the stream stopped early, so no call of the turn may run.
    ///
    /// A stream is complete after a `finish_reason` (openai), `response.completed` (openai-responses), a `stop_reason` and
    /// `message_stop` (anthropic), a `finishReason` (gemini), `messageStop` (bedrock) or `done` (ollama).
    CutShort(String),
    /// The JSON is not what this provider sends.
    Malformed(String),
    /// The turn is larger than a limit allows.
    ///
    /// JSON may nest 100 levels, and a stream may have 1,000,000 chunks, 10,000 blocks, 16 MiB of arguments and 64 MiB of
    /// other content.
    Limit(String),
    /// The results are not one for each call, in call order.
    Results(String),
    /// The provider has no way to say what was asked for.
    Unsupported(String),
}

impl WireError {
    /// Whether the same request may succeed later: after a rate limit, an overload, a fault of the
    /// server or a stream that broke off. A refused request, a bad key and a used-up quota do not pass.
    pub fn is_retryable(&self) -> bool {
        match self {
            Self::Provider(report) => is_passing(report),
            Self::CutShort(why) => why.starts_with(STREAM_ENDED),
            _ => false,
        }
    }

    pub(super) fn stopped(reason: &str) -> Self {
        Self::CutShort(format!("the model stopped with {}", quoted(reason)))
    }

    /// Fails if `body` is an error, in any provider's form: gateways mix them.
    pub(super) fn check_body(body: &Value) -> Result<(), Self> {
        // Gemini's streaming route wraps its error in a list.
        let body = body.get(0).unwrap_or(body);
        let mut members = body.as_object().into_iter().flatten();
        let report = if !body["error"].is_null() {
            describe(None, &body["error"])
        } else if let Some((kind, error)) = members.find(|(key, _)| key.ends_with("Exception")) {
            describe(Some(kind), error)
        } else if body["type"] == "error" || message_of(body).is_some() {
            describe(None, body)
        } else {
            return Ok(());
        };
        Err(Self::Provider(report))
    }
}

/// Fails with [`WireError::Malformed`].
pub(super) fn malformed<T>(what: impl Into<String>) -> Result<T, WireError> {
    Err(WireError::Malformed(what.into()))
}

/// Fails because a stream broke off, which a retry may get past.
pub(super) fn ended_before<T>(end: &str) -> Result<T, WireError> {
    Err(WireError::CutShort(format!("{STREAM_ENDED} {end}")))
}

/// Judges a report by its kind. The message may quote the request, so it counts only without one.
fn is_passing(report: &str) -> bool {
    let kind = report.split_once(": ").map(|(kind, _)| kind);
    let judged = kind.filter(|kind| !kind.contains(' ')).unwrap_or(report);
    if let Ok(status) = judged.parse::<u16>() {
        return matches!(status, 408 | 429 | 500..=599);
    }
    let letters = judged
        .to_ascii_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "");
    PASSING_FAULTS.iter().any(|fault| letters.contains(fault))
}

fn message_of(error: &Value) -> Option<&str> {
    let keys = ["message", "Message", "detail"];
    keys.iter().find_map(|key| error[key].as_str())
}

fn describe(kind: Option<&str>, error: &Value) -> String {
    let keys = ["code", "status", "__type", "type"];
    let kind = kind.or_else(|| keys.iter().find_map(|key| error[key].as_str()));
    let status = error["code"].as_u64().map(|status| status.to_string());
    let message = error.as_str().or_else(|| message_of(error));
    let text = match (kind.or(status.as_deref()), message) {
        (Some(kind), Some(message)) => format!("{kind}: {message}"),
        (None, Some(message)) => message.to_owned(),
        (_, None) => super::exact::normal_text(error),
    };
    escape_as_json(toolpact_schema::start_of(&text, MESSAGE_LIMIT))
}

impl fmt::Display for WireError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Provider(why) => write!(f, "the provider reported an error: {why}"),
            Self::CutShort(why) => write!(f, "the turn was cut short, so no call may run: {why}"),
            Self::Malformed(why) => write!(f, "cannot read the turn: {why}"),
            Self::Limit(why) | Self::Results(why) | Self::Unsupported(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for WireError {}
