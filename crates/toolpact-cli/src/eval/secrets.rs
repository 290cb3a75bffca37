//! Keeps the key, and credentials in the URL, out of all that is printed or stored.

use serde_json::Value;

/// Servers and our own messages shorten what they quote, so any part this long is hidden too.
const MIN_SECRET_LENGTH: usize = 8;

/// The most characters of a server's text that are kept.
const EXCERPT_LENGTH: usize = 1000;

/// The fragments of the key and of the URL's query that must be redacted.
pub struct Secrets {
    parts: Vec<String>,
}

impl Secrets {
    /// A short value of the query, such as the `1` of `v=1`, is taken for no secret.
    pub fn new(key: Option<&str>, query: Option<&str>) -> Self {
        let values = query
            .unwrap_or_default()
            .split('&')
            .map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value))
            .filter(|value| value.len() >= MIN_SECRET_LENGTH);
        let mut parts = Vec::new();
        for secret in key.into_iter().chain(values) {
            let characters: Vec<_> = secret.chars().collect();
            let windows = characters.windows(characters.len().clamp(1, MIN_SECRET_LENGTH));
            parts.extend(windows.map(String::from_iter));
        }
        Self { parts }
    }

    /// The start of a server's text, without secrets. JSON is written anew, with sorted keys, so
    /// that its escapes disguise none.
    pub fn excerpt(&self, text: &str) -> String {
        let rewritten = serde_json::from_str(text).map(|mut json: Value| {
            json.sort_all_objects();
            json.to_string()
        });
        let text = rewritten.as_deref().unwrap_or(text).trim();
        let mut hidden = vec![false; text.len()];
        for part in &self.parts {
            for (start, _) in text.match_indices(part) {
                hidden[start..start + part.len()].fill(true);
            }
        }
        let mut excerpt = String::new();
        for (count, (at, character)) in text.char_indices().enumerate() {
            if count == EXCERPT_LENGTH {
                return excerpt + "…";
            } else if !hidden[at] {
                excerpt.push(character);
            } else if at == 0 || !hidden[at - 1] {
                excerpt.push_str("[hidden]");
            }
        }
        excerpt
    }
}
