//! Reads a default, or a closed list of values, out of a description.

use toolpact_schema::{Json, Kind};

/// A longer stretch between quotes is no value.
const MAX_QUOTED: usize = 64;

/// These announce values, quoted or not.
const SURE_CUES: &[&str] = &["one of", "values", "options", "choices"];
/// Before two bare words these more often speak of kinds, as in "either relative or absolute".
const LIKELY_CUES: &[&str] = &["either", "must be"];
/// These count only before quoted values with an "or".
const WEAK_CUES: &[&str] = &["can be", "may be", ":", "("];
/// Anywhere in a description, these say that its list may not be whole.
const HEDGES: &[&str] = &[
    "etc",
    "e.g",
    "eg",
    "example",
    "examples",
    "such",
    "like",
    "include",
    "includes",
    "including",
    "other",
    "others",
    "any",
    "custom",
    "common",
    "typical",
    "typically",
    "usually",
    "format",
    "separated",
    "comma-separated",
    "space-separated",
    "not",
    "never",
    "…",
];
/// What stands between a cue and its value.
const LINKS: &[&str] = &[
    "is",
    "are",
    "to",
    "be",
    "value",
    "of",
    "the",
    "following",
    ":",
    "=",
    "(",
    "[",
];
/// After a default, these make it depend on something, or part of a longer value.
const CONDITIONS: &[&str] = &[
    "for",
    "on",
    "or",
    "unless",
    "otherwise",
    "else",
    "/",
    "%",
    "+",
    "*",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    /// A word, a number or one mark.
    Bare(&'a str),
    Quoted(&'a str),
}

impl<'a> Token<'a> {
    pub(super) fn is(self, word: &str) -> bool {
        matches!(self, Self::Bare(text) if text.eq_ignore_ascii_case(word))
    }

    pub(super) fn is_any(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub(super) fn text(self) -> &'a str {
        let (Self::Bare(text) | Self::Quoted(text)) = self;
        text
    }
}

pub(super) fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        let Some(first) = text.chars().next() else {
            return tokens;
        };
        let rest = &text[first.len_utf8()..];
        let reach = toolpact_schema::start_of(rest, MAX_QUOTED);
        if let Some(end) = reach.find(first).filter(|_| "'\"`".contains(first)) {
            tokens.push(Token::Quoted(rest[..end].trim_matches(['"', '\''])));
            text = &rest[end + 1..];
            continue;
        }
        let is_negative = first == '-' && rest.starts_with(|c: char| c.is_ascii_digit());
        let length = if first.is_alphanumeric() || is_negative {
            word_length(rest)
        } else {
            0
        };
        let (word, rest) = text.split_at(first.len_utf8() + length);
        tokens.push(Token::Bare(word));
        text = rest;
    }
}

/// A mark belongs to a word when a letter or digit follows it, as in `0.5` or `user's`.
fn word_length(text: &str) -> usize {
    let ends = |(at, character): &(usize, char)| match character {
        '.' | '-' | '_' | '\'' => !text[at + 1..].starts_with(char::is_alphanumeric),
        ',' => !text[at + 1..].starts_with(|c: char| c.is_ascii_digit()),
        _ => !character.is_alphanumeric(),
    };
    text.char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at)
}

/// What follows `phrase` and its links, if `tokens` start with it.
pub(super) fn after<'t, 'a>(tokens: &'t [Token<'a>], phrase: &str) -> Option<&'t [Token<'a>]> {
    let mut rest = tokens;
    for word in phrase.split(' ') {
        rest = rest.split_first().filter(|(first, _)| first.is(word))?.1;
    }
    let links = rest.iter().take(4).take_while(|token| token.is_any(LINKS));
    Some(&rest[links.count()..])
}

fn ends_sentence(rest: &[Token<'_>]) -> bool {
    let is_ellipsis = matches!(rest, [one, two, ..] if one.is(".") && two.is("."));
    rest.first()
        .is_none_or(|next| next.is_any(&[".", ";", ")", "]", "\n"]) && !is_ellipsis)
}

/// The default that a description states outright for a value of this kind, and what follows it.
pub(super) fn stated_default<'t, 'a>(
    tokens: &'t [Token<'a>],
    kind: &Kind,
) -> Option<(Json, &'t [Token<'a>])> {
    let mut claims = (0..tokens.len())
        .filter_map(|at| after(&tokens[at..], "default").or(after(&tokens[at..], "defaults")));
    // Several defaults are for several cases.
    let (claim, None) = (claims.next()?, claims.next()) else {
        return None;
    };
    let (value, rest) = claim.split_first()?;
    let mut sentence = rest
        .iter()
        .take_while(|token| !token.is_any(&[".", ";", ")"]));
    if sentence.any(|token| token.is_any(CONDITIONS)) {
        return None;
    }
    let text = value.text();
    let value = match (kind, value) {
        (Kind::Boolean | Kind::Integer | Kind::Number, _) => {
            Json::parse(&text.to_lowercase()).ok()?
        }
        (Kind::Enum(_), _) | (Kind::String, Token::Quoted(_)) => text.into(),
        _ => return None,
    };
    (!value.is_null()).then_some((value, rest))
}

/// The values that a description gives as the only ones.
pub(super) fn allowed_values<'a>(tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
    if tokens.iter().any(|token| token.is_any(HEDGES)) {
        return None;
    }
    let mut at = 0;
    while at < tokens.len() {
        let cued = |cues: &[&str]| cues.iter().find_map(|cue| after(&tokens[at..], cue));
        let sure = cued(SURE_CUES);
        let likely = cued(LIKELY_CUES);
        let Some(start) = sure.or(likely).or(cued(WEAK_CUES)) else {
            at += 1;
            continue;
        };
        let (values, rest) = list(start);
        let written = &start[..start.len() - rest.len()];
        let is_quoted = values.iter().all(|value| matches!(value, Token::Quoted(_)));
        let is_choice = written.iter().any(|token| token.is_any(&["or", "|"]));
        let is_meant =
            sure.is_some() || (is_choice && (is_quoted || (likely.is_some() && values.len() > 2)));
        let goes_to_default =
            matches!(rest, [mark, next, ..] if mark.is_any(&[",", "("]) && is_default(*next));
        if values.len() > 1 && is_meant && (ends_sentence(rest) || goes_to_default) {
            return Some(values.into_iter().map(Token::text).collect());
        }
        // One word is no list, and may start the next cue: "must be one of".
        at = match values.len() {
            0 | 1 => at + 1,
            _ => tokens.len() - rest.len(),
        };
    }
    None
}

fn is_default(token: Token<'_>) -> bool {
    token.is_any(&["default", "defaults"])
}

/// The single values that `tokens` start with, between commas and the like, and what follows.
fn list<'t, 'a>(tokens: &'t [Token<'a>]) -> (Vec<Token<'a>>, &'t [Token<'a>]) {
    let is_value = |token: &Token<'_>| match token {
        Token::Quoted(text) => !text.contains(['{', '<']),
        Token::Bare(text) => text.starts_with(char::is_alphanumeric) && !is_default(*token),
    };
    let mut values = Vec::new();
    let mut next = tokens;
    let mut rest = tokens;
    while let Some(value) = next.first().filter(|token| is_value(token)) {
        values.push(*value);
        rest = &next[1..];
        let is_separator = |token: &&Token<'_>| token.is_any(&[",", "|", "or", "and"]);
        match rest.iter().take(2).take_while(is_separator).count() {
            0 => break,
            count => next = &rest[count..],
        }
    }
    (values, rest)
}
