//! Gives each value its place.
//!
//! serde_yaml shows where a number stands only when asked for it as text, and that can only be
//! asked once the shape of the document is known. So the text is read a second time.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::{
    node::{Node, Value},
    parse::Written,
};
use crate::source::{Source, Span};

pub(super) fn locate(source: &Source, root: &mut Node) {
    let seed = Locate {
        source,
        node: root,
        key: None,
        near: source.span(0..0),
    };
    // Only an empty document fails here, and it has nothing to locate.
    seed.deserialize(serde_yaml::Deserializer::from_str(source.text()))
        .ok();
}

struct Locate<'a> {
    source: &'a Source,
    node: &'a mut Node,
    /// The key that this is the value of.
    key: Option<Span>,
    /// The place to give a value that has none of its own.
    near: Span,
}

impl<'de> DeserializeSeed<'de> for Locate<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.node.span = self.near.clone();
        if self.node.scalar().is_none() {
            return deserializer.deserialize_any(self);
        }
        let (written, place) = Written(self.source).deserialize(deserializer)?;
        let folded = || Some((folded_span(&self.key?, &written)?, true));
        if let Some((span, plain)) = place.or_else(folded).filter(|(span, _)| !span.is_empty()) {
            (self.node.span, self.node.plain) = (span, plain);
        }
        Ok(())
    }
}

/// The place of text without quotes that runs over several lines after a key.
fn folded_span(key: &Span, value: &str) -> Option<Span> {
    let text = key.source.text();
    let mut rest = key.text_after().trim_start().strip_prefix(':')?;
    rest = rest.trim_start();
    let start = text.len() - rest.len();
    for word in value.split_whitespace() {
        rest = rest.trim_start().strip_prefix(word)?;
    }
    (!text[start..].starts_with(['"', '\'', '|', '>']))
        .then(|| key.source.span(start..text.len() - rest.len()))
}

impl<'de> Visitor<'de> for Locate<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the list or map that was read before")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        if let Value::List(items) = &mut self.node.value {
            for node in items.iter_mut() {
                let near = self.near.clone();
                access.next_element_seed(Locate {
                    source: self.source,
                    node,
                    key: None,
                    near,
                })?;
            }
            if let (None, Some(first)) = (self.key, items.first()) {
                self.node.span = first.span.clone();
            }
        }
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        if let Value::Map(entries) = &mut self.node.value {
            for entry in entries.iter_mut() {
                // A key with an escape in it has no place of its own, and takes its value's.
                let written = access.next_key_seed(Written(self.source))?;
                let key = written.and_then(|(_, place)| place);
                let has_place = key.is_some();
                access.next_value_seed(Locate {
                    source: self.source,
                    node: &mut entry.value,
                    key: key.map(|(span, _)| span),
                    near: entry.key_span.clone(),
                })?;
                if !has_place {
                    entry.key_span = entry.value.span.clone();
                }
            }
            if let (None, Some(first)) = (self.key, entries.first()) {
                self.node.span = first.key_span.clone();
            }
        }
        Ok(())
    }
}
