//! The stored form of a turn.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use toolpact_manifest::Provider;

use super::{calls::CallItem, stop::Stop, turn::Turn, usage::TokenUsage};
use crate::call::{CallKind, ToolCall};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    version: u32,
    provider: Provider,
    messages: Cow<'a, [Value]>,
    calls: Cow<'a, [ToolCall]>,
    #[serde(default, skip_serializing_if = "Stop::is_complete")]
    stop: Stop,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tools_with_output_schema: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    usage: Option<TokenUsage>,
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            version: FORMAT_VERSION,
            provider: self.provider,
            messages: Cow::Borrowed(&self.messages),
            calls: Cow::Borrowed(&self.calls),
            stop: self.stop.clone(),
            usage: self.usage,
            tools_with_output_schema: self.tools_with_output_schema.clone(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Turn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        if stored.version != FORMAT_VERSION {
            return Err(de::Error::custom(format_args!(
                "the turn was stored in format {}, and this release reads format {FORMAT_VERSION}",
                stored.version
            )));
        }
        let mut turn = Self::new(
            stored.provider,
            stored.messages.into_owned(),
            stored.calls.into_owned(),
            stored.stop,
        );
        turn.tools_with_output_schema = stored.tools_with_output_schema;
        turn.usage = stored.usage;
        let items = turn.items_of_calls();
        let mut pairs = items.iter().zip(&turn.calls);
        if items.len() != turn.calls.len() || !pairs.all(|(item, call)| is_item_of(*item, call)) {
            return Err(de::Error::custom(
                "the stored turn's calls are not those of its messages",
            ));
        }
        Ok(turn)
    }
}

/// Version 0.1 stored a name without its namespace, and a search under the search tool's name.
fn is_item_of(item: CallItem<'_>, call: &ToolCall) -> bool {
    item.qualified_name().as_deref() == Some(call.tool())
        || item.name() == Some(call.tool())
        || item.layout.kind == CallKind::ToolSearch
}
