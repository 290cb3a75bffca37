//! Wording shared by every message: quoting, lists and suggestions.

use std::fmt::{self, Write as _};

/// The most candidates whose distance to a misspelt name is worked out.
const MOST_COMPARED: usize = 200;

/// The most characters of a value or key that a message quotes.
const QUOTE_LIMIT: usize = 60;

/// The most characters of a list of alternatives that a message gives.
const LIST_LIMIT: usize = 400;

/// At most 60 characters of `value`, printable.
pub fn shortened(value: impl fmt::Display) -> String {
    escape_as_json(&cut(&value))
}

fn cut(value: &dyn fmt::Display) -> String {
    struct Capped(String, usize);

    impl fmt::Write for Capped {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for character in text.chars() {
                self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
                self.0.push(character);
            }
            Ok(())
        }
    }

    let mut capped = Capped(String::new(), QUOTE_LIMIT);
    if write!(capped, "{value}").is_err() {
        capped.0.push('…');
    }
    capped.0
}

/// The whole characters within the first `bytes` of `text`.
pub fn start_of(text: &str, bytes: usize) -> &str {
    let mut ends = (0..=bytes.min(text.len())).rev();
    ends.find_map(|end| text.get(..end)).unwrap_or_default()
}

/// `text`, shortened, as a JSON string.
pub fn quoted(text: &str) -> String {
    escape_as_json(&serde_json::Value::from(cut(&text)).to_string())
}

/// Joins with commas, and counts what does not fit in a short message.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    joined(&mut items.into_iter())
}

/// The body of [`listed`], which is compiled once and not for each caller.
fn joined(items: &mut dyn Iterator<Item = String>) -> String {
    let mut text = items.next().unwrap_or_default();
    while let Some(item) = items.next() {
        if text.len() > LIST_LIMIT {
            // Counting would also word each item, and there may be 100,000.
            let rest = match items.size_hint() {
                (fewest, Some(most)) if fewest == most => most,
                _ => items.count(),
            };
            return format!("{text} and {} more", 1 + rest);
        }
        text = text + ", " + &item;
    }
    text
}

/// [`listed`], with each item in quotes.
pub fn all_quoted(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    listed(items.into_iter().map(|item| quoted(item.as_ref())))
}

/// The candidates that `name` could be a misspelling of, likeliest first.
pub fn similar<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    similar_among(name, &mut candidates.into_iter())
}

/// The body of [`similar`], which is compiled once and not for each caller.
fn similar_among<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Vec<&'a str> {
    // Comparing is quadratic, and no name this long is a slip of the pen.
    const LONGEST: usize = 256;
    let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' ', '.'], "");
    if name.len() > LONGEST {
        return Vec::new();
    }
    let mut candidates: Vec<_> = candidates.filter(|other| other.len() <= LONGEST).collect();
    if candidates.len() > MOST_COMPARED {
        candidates = best_first(&candidates, &|other| Some(shared_ends(name, other) as f64));
        candidates.truncate(MOST_COMPARED);
    }
    let name = letters(name);
    best_first(&candidates, &|candidate| {
        let other = letters(candidate);
        let score = strsim::normalized_damerau_levenshtein(&name, &other);
        let is_part =
            name.len().min(other.len()) >= 3 && (other.contains(&name) || name.contains(&other));
        (score >= 0.6 || is_part).then_some(score)
    })
}

/// The candidates that have a score. Those with the same score keep their order.
fn best_first<'a>(candidates: &[&'a str], score: &dyn Fn(&str) -> Option<f64>) -> Vec<&'a str> {
    let with_score = |candidate: &&'a str| Some((score(candidate)?, *candidate));
    let mut scored: Vec<_> = candidates.iter().filter_map(with_score).collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.into_iter().map(|(_, candidate)| candidate).collect()
}

/// How many bytes two names share at their start and at their end, which is quick to tell.
fn shared_ends(left: &str, right: &str) -> usize {
    let is_same = |(left, right): &(u8, u8)| left.eq_ignore_ascii_case(right);
    let from_start = left.bytes().zip(right.bytes());
    let from_end = left.bytes().rev().zip(right.bytes().rev());
    from_start.take_while(is_same).count() + from_end.take_while(is_same).count()
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    similar(name, candidates).first().copied()
}

/// A text that is none of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownValue(String);

impl UnknownValue {
    /// `text` is none of the `known` words.
    pub fn new<'a>(text: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known = all_quoted(known);
        Self(format!("expected one of {known}, got {}", quoted(text)))
    }
}

impl fmt::Display for UnknownValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownValue {}

/// Whether a character could move a terminal's cursor, reorder the text around it, or say something
/// to a model that a person cannot see. The joiners that scripts and emoji need are not counted.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{AD}' | '\u{200B}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}' | '\u{E0000}'..='\u{E01EF}')
}

/// `text` on one line, with unprintable characters as JSON escapes.
pub fn escape_as_json(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => out.push_str("\\n"),
            _ if is_unprintable(character) => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    out += &format!("\\u{unit:04x}");
                }
            }
            _ => out.push(character),
        }
    }
    out
}

/// `FromStr` for a generated enum.
pub fn parse_choice<T: Copy>(
    text: &str,
    all: &[T],
    wire: fn(T) -> &'static str,
) -> Result<T, UnknownValue> {
    let found = all.iter().copied().find(|value| wire(*value) == text);
    found.ok_or_else(|| UnknownValue::new(text, all.iter().copied().map(wire)))
}
