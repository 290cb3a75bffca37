//! One HTTP request to the model's server.

use std::{
    env, io,
    net::IpAddr,
    sync::Arc,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use ureq::{
    Agent, Error, Proxy,
    http::{HeaderMap, Uri},
    tls::{RootCerts, TlsConfig},
};

use super::{digest, judge::is_rejected_call, request::Protocol, secrets::Secrets};
use crate::{exit::Failure, terminal};

/// Our own name, so that a provider's key goes to a URL only when the user says so.
const KEY_VARIABLE: &str = "TOOLPACT_API_KEY";

const MAX_RESPONSE_BYTES: u64 = 16 << 20;

/// Why a request brought no answer. The text holds no secret.
pub struct RequestError {
    pub cause: String,
    pub recovery: Recovery,
}

/// What the runner should do after a request has failed.
pub enum Recovery {
    /// With the time to wait, if the server has named one.
    Retry(Option<Duration>),
    /// This request will not work, but others may.
    Skip,
    /// No request will work.
    Stop,
}

/// An HTTP client for one model server.
pub struct Endpoint {
    agent: Agent,
    url: String,
    headers: Vec<(&'static str, String)>,
    has_key: bool,
    /// A digest of the host and path.
    pub identity: String,
    pub secrets: Secrets,
}

impl Endpoint {
    pub fn new(
        url: &str,
        protocol: Protocol,
        key_variable: Option<&str>,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        let (uri, address) = route(url, protocol)?;
        let key = key(key_variable)?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        if key.is_some() && !is_local && uri.scheme_str() == Some("http") {
            terminal::note("warning: with an http:// URL, the key travels unencrypted");
        }
        let mut headers = vec![("content-type", "application/json".to_owned())];
        if protocol == Protocol::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".to_owned()));
        }
        headers.extend(key.as_ref().map(|key| match protocol {
            Protocol::OpenAi => ("authorization", format!("Bearer {key}")),
            Protocol::Anthropic => ("x-api-key", key.clone()),
        }));
        #[allow(
            deprecated,
            reason = "aws-lc-rs, with post-quantum key exchange, is a far larger build"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(Proxy::try_from_env().filter(|_| !is_local))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(timeout))
            .user_agent(concat!("toolpact/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().new_agent(),
            identity: digest(&address),
            url: match uri.query() {
                Some(query) => format!("{address}?{query}"),
                None => address,
            },
            headers,
            has_key: key.is_some(),
            secrets: Secrets::new(key.as_deref(), uri.query()),
        })
    }

    /// The body of a response that says what the model did, even if that was an invalid call.
    pub fn post(&self, body: &str) -> Result<String, RequestError> {
        let mut request = self.agent.post(&self.url);
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let mut response = request.send(body).map_err(|error| self.failed(&error))?;
        let reader = response.body_mut().with_config();
        let bytes = reader.limit(MAX_RESPONSE_BYTES).read_to_vec();
        let text = bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let status = response.status().as_u16();
        if response.status().is_success() {
            return text.map_err(|error| self.failed(&error));
        }
        let text = text.unwrap_or_default();
        if is_rejected_call(&text) {
            return Ok(text);
        }
        let (recovery, hint) = self.recovery(status, response.headers(), &text);
        let said = self.secrets.excerpt(&text);
        let colon = if said.is_empty() { "" } else { ": " };
        let cause = format!("HTTP {status}{hint}{colon}{said}");
        Err(RequestError { cause, recovery })
    }

    /// What to do about an error status, and a hint for the user.
    fn recovery(&self, status: u16, headers: &HeaderMap, body: &str) -> (Recovery, &'static str) {
        let should_retry = match header(headers, "x-should-retry") {
            Some(word) if word.eq_ignore_ascii_case("true") => true,
            Some(word) if word.eq_ignore_ascii_case("false") => false,
            _ => matches!(status, 408 | 409 | 429 | 500..),
        };
        let hint = match status {
            300..=399 => " (redirects are not followed; give the final URL)",
            _ if is_out_of_credit(body) => " (the account has no credit left)",
            _ if should_retry => return (Recovery::Retry(retry_after(headers)), ""),
            401 | 403 if !self.has_key => {
                " (no key was sent; set TOOLPACT_API_KEY, or use --key-env)"
            }
            404 | 405 => " (check --url, --provider and --model)",
            401..=403 | 407 => "",
            _ => return (Recovery::Skip, ""),
        };
        (Recovery::Stop, hint)
    }

    fn failed(&self, error: &Error) -> RequestError {
        let cause = match error {
            Error::Timeout(_) => "no response within --timeout".to_owned(),
            other => self.secrets.excerpt(&other.to_string()),
        };
        let recovery = match error {
            Error::Rustls(_) | Error::Tls(_) | Error::BadUri(_) | Error::Http(_) => Recovery::Stop,
            // A refused certificate comes wrapped like this.
            Error::Io(io) if is_from_tls(io) => Recovery::Stop,
            Error::BodyExceedsLimit(_) => Recovery::Skip,
            _ => Recovery::Retry(None),
        };
        RequestError { cause, recovery }
    }
}

fn is_from_tls(error: &io::Error) -> bool {
    let inner = error.get_ref();
    inner.is_some_and(|inner| inner.is::<rustls::Error>())
}

/// The URL as given, and the address of the API's route without the query. No message quotes the
/// URL, which may hold credentials.
fn route(url: &str, protocol: Protocol) -> Result<(Uri, String), Failure> {
    let malformed = || Failure::new("--url must be a whole http:// or https:// URL");
    let uri: Uri = url.trim().parse().map_err(|_| malformed())?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority())
    else {
        return Err(malformed());
    };
    if authority.as_str().contains('@') {
        return Err(Failure::new(format!(
            "--url must hold no user name or password; put the key in {KEY_VARIABLE}"
        )));
    }
    // `Uri` reads a port that is no number as none.
    let has_port = authority.as_str() != authority.host();
    if authority.host().is_empty() || has_port != authority.port().is_some() {
        return Err(malformed());
    }
    let ending = match protocol {
        Protocol::OpenAi => "/chat/completions",
        Protocol::Anthropic => "/messages",
    };
    let path = uri.path().trim_end_matches('/');
    let base = match path.strip_suffix(ending) {
        Some(base) => base,
        None if path.is_empty() => "/v1",
        None => path,
    };
    let address = format!("{scheme}://{authority}{base}{ending}");
    Ok((uri, address))
}

/// No message quotes `--key-env`, in case the key itself was given there.
fn key(variable: Option<&str>) -> Result<Option<String>, Failure> {
    let value = env::var_os(variable.unwrap_or(KEY_VARIABLE)).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" if variable.is_some() => Err(Failure::new(
            "the environment variable that --key-env names is not set, or is empty",
        )),
        "" => Ok(None),
        key if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(key.to_owned())),
        _ => Err(Failure::new(
            "the key holds a space, a line break or a character outside ASCII",
        )),
    }
}

/// OpenAI gives this the status of a rate limit, but no wait ends it.
fn is_out_of_credit(body: &str) -> bool {
    let body: Value = serde_json::from_str(body).unwrap_or_default();
    body["error"]["code"] == "insufficient_quota" || body["error"]["type"] == "insufficient_quota"
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let wait = |name, per_second: f64| {
        let count: f64 = header(headers, name)?.parse().ok()?;
        Duration::try_from_secs_f64(count / per_second).ok()
    };
    if let Some(wait) = wait("retry-after-ms", 1000.0).or(wait("retry-after", 1.0)) {
        return Some(wait);
    }
    let date = |name| httpdate::parse_http_date(header(headers, name)?).ok();
    // The server's own clock, since ours may differ.
    let now = date("date").unwrap_or_else(SystemTime::now);
    date("retry-after")?.duration_since(now).ok()
}
