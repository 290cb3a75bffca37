//! The size limits of a turn. All that a stream keeps is counted here.

use std::collections::{BTreeMap, btree_map::Entry};

use serde_json::{Map, Value};
use toolpact_schema::shortened;

use super::{
    error::{WireError, malformed},
    events::MAX_LIVE_BLOCKS,
    exact::normal_text,
};

const MAX_CHUNKS: usize = 1_000_000;
const MAX_BLOCKS: usize = 10_000;
const MAX_KEPT_MIB: usize = 64;
/// Lower, because arguments take several times their length once they are parsed.
const MAX_ARGUMENT_MIB: usize = 16;
pub(super) const MAX_ARGUMENT_BYTES: usize = MAX_ARGUMENT_MIB << 20;

/// Above what arguments may use, and far enough below serde_json's 128 that a stored turn loads.
const MAX_LEVELS: usize = 100;

/// Roughly what a value and an object's table take in memory, beside their text.
const VALUE_BYTES: usize = 32;
const TABLE_BYTES: usize = 512;

/// How much of each limit a stream has used.
#[derive(Debug, Default)]
pub(super) struct Budget {
    chunks: usize,
    blocks: usize,
    bytes: usize,
    argument_bytes: usize,
}

fn spend(used: &mut usize, more: usize, limit: usize, unit: &str) -> Result<(), WireError> {
    *used += more;
    let scale = if unit.starts_with("MiB") { 1 << 20 } else { 1 };
    if *used > limit * scale {
        let message = format!("the stream is over the limit of {limit} {unit}");
        return Err(WireError::Limit(message));
    }
    Ok(())
}

impl Budget {
    /// Checks the depth too, so that no later step has to before it recurses.
    pub(super) fn chunk(&mut self, chunk: &Value) -> Result<(), WireError> {
        estimated_size(chunk)?;
        spend(&mut self.chunks, 1, MAX_CHUNKS, "chunks")
    }

    pub(super) fn block(&mut self) -> Result<(), WireError> {
        spend(&mut self.blocks, 1, MAX_BLOCKS, "calls and other blocks")
    }

    pub(super) fn bytes(&mut self, bytes: usize) -> Result<(), WireError> {
        spend(&mut self.bytes, bytes, MAX_KEPT_MIB, "MiB of content")
    }

    pub(super) fn arguments(&mut self, kept: &mut String, more: &str) -> Result<(), WireError> {
        let used = &mut self.argument_bytes;
        spend(used, more.len(), MAX_ARGUMENT_MIB, "MiB of arguments")?;
        kept.push_str(more);
        Ok(())
    }

    pub(super) fn keep(&mut self, value: &Value) -> Result<Value, WireError> {
        self.bytes(estimated_size(value)?)?;
        Ok(value.clone())
    }

    pub(super) fn keep_object(&mut self, value: &Value) -> Result<Map<String, Value>, WireError> {
        match self.keep(value)? {
            Value::Object(members) => Ok(members),
            _ => malformed("a block is not an object"),
        }
    }

    /// Adds a fragment to a text, which it starts if there is none.
    pub(super) fn append(&mut self, kept: &mut Value, more: &Value) -> Result<(), WireError> {
        match (kept, more) {
            (_, Value::Null) => {}
            (Value::String(kept), Value::String(more)) => {
                self.bytes(more.len())?;
                kept.push_str(more);
            }
            (kept @ Value::Null, Value::String(_)) => *kept = self.keep(more)?,
            _ => return malformed("a fragment of text is not a string"),
        }
        Ok(())
    }

    /// Adds an item to a list, which it starts if there is none.
    pub(super) fn push(&mut self, kept: &mut Value, item: &Value) -> Result<(), WireError> {
        let item = self.keep(item)?;
        match kept {
            Value::Array(items) => items.push(item),
            _ => *kept = Value::Array(vec![item]),
        }
        Ok(())
    }

    /// The member `key`, which starts as null.
    pub(super) fn member<'a>(
        &mut self,
        members: &'a mut Map<String, Value>,
        key: &str,
    ) -> Result<&'a mut Value, WireError> {
        if !members.contains_key(key) {
            self.bytes(key.len() + 2 * VALUE_BYTES)?;
        }
        Ok(members.entry(key).or_insert(Value::Null))
    }
}

pub(super) fn too_deep() -> WireError {
    WireError::Limit(format!(
        "the turn nests deeper than the limit of {MAX_LEVELS} levels"
    ))
}

/// The index that a chunk gives a call or a block, if any. Some gateways write -1 for none.
///
/// Any other value that is no index is refused: taken for none, it would join the wrong call.
pub(super) fn index_in(holder: &Value, key: &str) -> Result<Option<u64>, WireError> {
    let index = &holder[key];
    if index.as_f64() >= Some(MAX_BLOCKS as f64) {
        return Err(WireError::Limit(format!(
            "`{key}` is over the limit of {MAX_BLOCKS} calls and other blocks"
        )));
    }
    if !(index.is_u64() || index.is_null() || *index == -1) {
        let found = shortened(normal_text(index));
        return malformed(format!(
            "expected a whole number from 0 for `{key}`, got {found}"
        ));
    }
    Ok(index.as_u64())
}

/// About how much memory `value` takes. Refuses what could not be stored and loaded again.
pub(super) fn estimated_size(value: &Value) -> Result<usize, WireError> {
    fn within(value: &Value, levels: usize) -> Result<usize, WireError> {
        let levels = levels.checked_sub(1).ok_or_else(too_deep)?;
        let inner = match value {
            Value::String(text) => text.len(),
            Value::Array(items) => {
                let weights = items.iter().map(|item| within(item, levels));
                weights.sum::<Result<_, _>>()?
            }
            Value::Object(members) => {
                members.iter().try_fold(TABLE_BYTES, |sum, (key, item)| {
                    Ok(sum + VALUE_BYTES + key.len() + within(item, levels)?)
                })?
            }
            // Only `arbitrary_precision` lets such a number into a value.
            Value::Number(number) if number.as_f64().is_none() => {
                return malformed("number out of range");
            }
            _ => 0,
        };
        Ok(VALUE_BYTES + inner)
    }

    within(value, MAX_LEVELS)
}

/// A stream's blocks by their index, which may be sparse. An event without an index means the
/// latest block.
#[derive(Default)]
pub(super) struct Blocks<T> {
    by_index: BTreeMap<u64, T>,
    latest: Option<u64>,
}

impl<T> Blocks<T> {
    pub(super) fn start(
        &mut self,
        index: Option<u64>,
        block: T,
        budget: &mut Budget,
    ) -> Result<&mut T, WireError> {
        budget.block()?;
        let last = self.by_index.keys().next_back();
        let index = index.unwrap_or_else(|| last.map_or(0, |last| last.saturating_add(1)));
        self.latest = Some(index);
        match self.by_index.entry(index) {
            Entry::Vacant(place) => Ok(place.insert(block)),
            Entry::Occupied(_) => malformed(format!("block {index} starts twice")),
        }
    }

    pub(super) fn find(&mut self, index: Option<u64>) -> Option<&mut T> {
        self.by_index.get_mut(&index.or(self.latest)?)
    }

    pub(super) fn started(&mut self, index: Option<u64>) -> Result<&mut T, WireError> {
        match self.find(index) {
            Some(block) => Ok(block),
            None => malformed("an event continues a block that never started"),
        }
    }

    /// The first ones, which events are told of as they grow. A block after a gap has no certain place yet.
    pub(super) fn live(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        let first = self.by_index.keys().next().copied().unwrap_or_default();
        let indexes = self.by_index.keys().zip(first..).take(MAX_LIVE_BLOCKS);
        let unbroken = indexes.take_while(|(index, expected)| *index == expected);
        self.in_order().take(unbroken.count())
    }

    pub(super) fn in_order(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.by_index.values()
    }
}
