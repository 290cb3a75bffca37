//! Finds the places where prose names a tool, a field or a value.

use std::ops::Range;

const QUOTES: [char; 7] = ['`', '\'', '"', '‘', '’', '“', '”'];

/// A word of a text that could be a name.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    /// The word.
    pub name: &'a str,
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// The text before it, without a quote that opens it.
    pub before: &'a str,
    /// The text after it, without a quote that closes it.
    pub after: &'a str,
    /// Whether it stands in quotes or backticks by itself.
    pub is_quoted: bool,
}

impl Mention<'_> {
    /// Whether it is written as code is, like `get_order` or `getOrder`, and so is no word of a language.
    pub fn is_identifier(&self) -> bool {
        let mut pairs = self.name.as_bytes().windows(2);
        self.name.contains('_')
            || pairs.any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    }

    /// As in "the `search` tool".
    pub fn is_called_a_tool(&self) -> bool {
        let rest = self.after.strip_prefix(" tool");
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    }

    /// Whether it stands for a name, where it is one, and is not just an ordinary word.
    pub fn is_marked(&self) -> bool {
        self.is_quoted || self.is_identifier() || self.after.starts_with("()")
    }
}

/// The words of `text`, apart from the parts of a path, an address or a placeholder.
pub fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let words = text.split(|c| !is_in_word(c));
    words.filter_map(|word| mention(text, word.trim_matches(['-', '.'])))
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}

/// `name` is a slice of `text`.
fn mention<'a>(text: &'a str, name: &'a str) -> Option<Mention<'a>> {
    if name.is_empty() {
        return None;
    }
    let start = name.as_ptr().addr() - text.as_ptr().addr();
    let range = start..start + name.len();
    let before = &text[..start];
    let after = &text[range.end..];
    // One slash between two words offers a choice.
    let is_in_path = before.strip_suffix('/').is_some_and(|rest| {
        let rest = rest.trim_end_matches(is_in_word);
        rest.len() + 1 == before.len() && !rest.ends_with(QUOTES) || rest.ends_with('/')
    });
    if is_in_path || before.ends_with(['{', '$', '@', '#', '.']) {
        return None;
    }
    let quoted = before.strip_suffix(QUOTES).zip(after.strip_prefix(QUOTES));
    let (before, after) = quoted.unwrap_or((before, after));
    Some(Mention {
        name,
        range,
        before: before.trim_end_matches('*'),
        after: after.trim_start_matches('*'),
        is_quoted: quoted.is_some(),
    })
}
