//! Steps through JSON text: punctuation, strings without escapes, and short integers.
//!
//! Every other value is left to serde_json. Driving the whole pass through its visitors would
//! cost a small call half as much again.

use std::{borrow::Cow, cell::RefCell};

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::{
    json::{Json, MAX_DEPTH, rounded_floats, rounded_integer},
    read::{Repair, tree::Mode},
};

/// How the arguments of a call may be repaired, and what has been put right.
pub(in crate::read) struct Repairs {
    pub(in crate::read) mode: Mode,
    /// `None` if nobody will read them, which saves writing their messages.
    pub(in crate::read) made: Option<RefCell<Vec<Repair>>>,
}

/// Gives up, with `?`, unless `condition` holds.
#[inline(always)]
pub(super) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// A position in JSON text.
#[derive(Clone)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    at: usize,
    /// How many arrays and objects may still open.
    levels: usize,
    /// Set if the arguments may be repaired in passing.
    pub(super) repairs: Option<&'t Repairs>,
    /// Whether it gives up on a number that loses digits, which an own type might have kept.
    keeps_digits: bool,
}

impl<'t> Cursor<'t> {
    #[inline]
    pub(super) fn new(text: &'t str, repairs: Option<&'t Repairs>, keeps_digits: bool) -> Self {
        Self {
            text,
            at: 0,
            levels: MAX_DEPTH,
            repairs,
            keeps_digits,
        }
    }

    #[inline]
    pub(super) fn position(&self) -> usize {
        self.at
    }

    /// Whether it is among the members of the outermost object.
    pub(super) fn is_in_root(&self) -> bool {
        self.levels == MAX_DEPTH - 1
    }

    /// Goes back to a value among the members of the outermost object.
    pub(super) fn return_to_argument(&mut self, position: usize) {
        self.at = position;
        self.levels = MAX_DEPTH - 1;
    }

    /// The next byte that is not white space. The methods that take a value start from it.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\t' | b'\r') {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline(always)]
    fn rest(&self) -> Option<&'t [u8]> {
        self.text.as_bytes().get(self.at..)
    }

    #[inline(always)]
    pub(super) fn word(&mut self, word: &str) -> Option<()> {
        (self.rest()?.starts_with(word.as_bytes())).then(|| self.at += word.len())
    }

    /// Steps into an array or an object.
    #[inline(always)]
    pub(super) fn open(&mut self) -> Option<()> {
        self.levels = self.levels.checked_sub(1)?;
        self.at += 1;
        Some(())
    }

    /// Whether another item or member follows. If none does, it steps out, past `close`.
    #[inline(always)]
    pub(super) fn has_next(&mut self, is_first: bool, close: u8) -> Option<bool> {
        let byte = self.peek()?;
        if byte == close {
            self.levels += 1;
            self.at += 1;
        } else if !is_first {
            (byte == b',').then(|| self.at += 1)?;
        }
        Some(byte != close)
    }

    /// A member's key, with its colon.
    #[inline(always)]
    pub(super) fn key(&mut self) -> Option<Cow<'t, str>> {
        require(self.peek()? == b'"')?;
        let key = self.string()?;
        (self.peek()? == b':').then(|| self.at += 1)?;
        Some(key)
    }

    /// Takes `"name":` if just that follows, which spares the search for a key's end.
    /// The name must need no escape.
    #[inline(always)]
    pub(super) fn plain_key(&mut self, name: &str) -> Option<()> {
        match self.rest()?.get(..name.len() + 3)? {
            [b'"', key @ .., b'"', b':'] if key == name.as_bytes() => self.at += name.len() + 3,
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn string(&mut self) -> Option<Cow<'t, str>> {
        let start = self.at + 1;
        let bytes = self.text.as_bytes();
        let end = end_of_plain_text(bytes, start).filter(|end| bytes.get(*end) == Some(&b'"'));
        let Some(end) = end else {
            return self.parsed().map(Cow::Owned);
        };
        self.at = end + 1;
        // Unlike `get`, these are inlined.
        let (text, _) = self.text.split_at_checked(end)?;
        Some(Cow::Borrowed(text.split_at_checked(start)?.1))
    }

    /// A number that is nothing but a few digits. It stays where it is for any other value.
    #[inline(always)]
    pub(super) fn digits(&mut self) -> Option<u32> {
        let rest = self.rest()?;
        let mut value = 0u32;
        let mut length = 0;
        loop {
            match *rest.get(length)? {
                b'0'..=b'9' if length == 9 || (length == 1 && value == 0) => return None,
                digit @ b'0'..=b'9' => value = value * 10 + u32::from(digit - b'0'),
                b'.' | b'e' | b'E' => return None,
                _ => break,
            }
            length += 1;
        }
        self.at += length;
        (length > 0).then_some(value)
    }

    /// A number, a boolean or null.
    #[inline(always)]
    pub(super) fn scalar(&mut self) -> Option<Json> {
        if let Some(value) = self.digits() {
            Some(Json::Integer(value.into()))
        } else if self.word("true").is_some() {
            Some(Json::Bool(true))
        } else if self.word("false").is_some() {
            Some(Json::Bool(false))
        } else if self.word("null").is_some() {
            Some(Json::Null)
        } else {
            self.tree()
        }
    }

    pub(super) fn skip_value(&mut self) -> Option<()> {
        match self.peek()? {
            b'"' => self.string().map(drop),
            b'[' | b'{' => self.parsed::<IgnoredAny>().map(drop),
            _ => self.scalar().map(drop),
        }
    }

    /// Any value, as a tree.
    #[inline]
    pub(super) fn tree(&mut self) -> Option<Json> {
        let start = self.at;
        let value: Json = self.parsed()?;
        let text = self.text.get(start..self.at)?;
        let is_exact = rounded_integer(text).is_none()
            && !(self.keeps_digits && rounded_floats(text).next().is_some());
        (is_exact && value.nests_within(self.levels)).then_some(value)
    }

    #[inline(never)]
    fn parsed<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut values = serde_json::Deserializer::from_str(self.text.get(self.at..)?).into_iter();
        let value = values.next()?.ok()?;
        self.at += values.byte_offset();
        Some(value)
    }
}

/// The first quote, backslash or control character from `start` on. It tries eight bytes at once,
/// and so finds nothing in a text that is shorter than that.
#[inline(always)]
fn end_of_plain_text(bytes: &[u8], start: usize) -> Option<usize> {
    const fn each(byte: u8) -> u64 {
        u64::from_le_bytes([byte; 8])
    }
    // A byte below `bound` borrows, which sets its top bit. Only later bytes can be set wrongly.
    let below = |word: u64, bound| word.wrapping_sub(each(bound)) & !word & each(0x80);
    let first_stop = |word: u64| {
        let stops = below(word, b' ') | below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1);
        (stops != 0).then(|| stops.trailing_zeros() as usize / 8)
    };
    let mut at = start;
    while let Some(word) = bytes.get(at..)?.first_chunk() {
        if let Some(offset) = first_stop(u64::from_le_bytes(*word)) {
            return Some(at + offset);
        }
        at += 8;
    }
    // Fewer than eight are left: take the last eight, and shift out those before `at`.
    let seen = 8 - (bytes.len() - at) as u32;
    let rest = u64::from_le_bytes(*bytes.last_chunk()?).checked_shr(8 * seen)?;
    Some(at + first_stop(rest)?)
}
