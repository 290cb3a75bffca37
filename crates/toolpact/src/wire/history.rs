//! Keeps a conversation's history valid when its tools change.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact_manifest::Provider;

use super::{
    exact,
    format::{DeclaredTools, Format, list},
    formats::format_of,
};

/// What a conversation remembers of the tools of its last request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SentTools {
    digest: String,
    /// The digest of the last thinking that answered other tools. With it, the same thinking is
    /// taken out again of a history that is loaded anew for each request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_stale_thinking: Option<String>,
}

impl SentTools {
    pub(crate) fn is_unknown(&self) -> bool {
        self.digest.is_empty()
    }

    /// Makes `history` agree with `tools`, the list of declarations for the next request.
    pub(crate) fn update(&mut self, provider: Provider, tools: &Value, history: &mut Vec<Value>) {
        let format = format_of(provider);
        // The order of a schema's keys counts here, and that of a stored block's does not.
        let tools_digest = digest_of_text(&tools.to_string());
        if self.digest != tools_digest {
            self.digest = tools_digest;
            let last = thinking(format, history).last();
            self.last_stale_thinking = last.map(digest).or(self.last_stale_thinking.take());
        }
        if let Some(last) = &self.last_stale_thinking {
            let positions = thinking(format, history).enumerate();
            let position = positions.filter(|(_, block)| digest(block) == *last).last();
            let count = position.map_or(0, |(position, _)| position + 1);
            remove_thinking(format, history, count);
        }

        let named = list(tools)
            .iter()
            .filter_map(|tool| Some((tool["name"].as_str()?, tool)));
        let declared: DeclaredTools<'_> = named.collect();
        for message in history {
            (format.update_found_tools)(message, &declared);
        }
    }
}

fn digest(block: &Value) -> String {
    digest_of_text(&exact::normal_text(block))
}

/// Another version of Rust may hash differently, which costs the model its earlier thinking once.
fn digest_of_text(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn thinking<'a>(format: &'a Format, history: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    let blocks = history.iter().flat_map(|message| list(&message["content"]));
    blocks.filter(|block| (format.is_bound_to_tools)(block))
}

/// Takes out the first `count` blocks of thinking, and any message that held nothing else.
fn remove_thinking(format: &Format, history: &mut Vec<Value>, mut count: usize) {
    history.retain_mut(|message| {
        let Some(Value::Array(blocks)) = message.get_mut("content") else {
            return true;
        };
        let was_empty = blocks.is_empty();
        blocks.retain(|block| {
            let is_stale = count > 0 && (format.is_bound_to_tools)(block);
            count -= usize::from(is_stale);
            !is_stale
        });
        was_empty || !blocks.is_empty()
    });
}
