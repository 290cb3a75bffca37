//! Names the mistake behind a syntax error, which the parser often reports lines later and in its own terms.
//!
//! Each guess comes with the edit that would fix it, and counts only if the parser then gets further.

use std::ops::Range;

use serde::de::IgnoredAny;
use toolpact_schema::{Keyword, shortened};

use crate::{diagnostic::Diagnostic, source::Source};

/// Each guess costs a parse of the whole file.
const MAX_GUESSES: usize = 6;
/// The most lines of a fixed text that are shown.
const MAX_SHOWN_LINES: usize = 8;

/// A likely mistake.
struct Guess {
    cause: String,
    /// The bytes to mark.
    marked: Range<usize>,
    /// The bytes to replace, and their replacement.
    replaced: Range<usize>,
    fixed: String,
}

/// A line of the file, without its line break.
#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn indent(self) -> usize {
        self.text.len() - self.text.trim_start_matches(' ').len()
    }

    /// The bytes after the indentation.
    fn content(self) -> Range<usize> {
        self.start + self.indent()..self.start + self.text.len()
    }

    /// The column of its key, that key, and all that follows the colon.
    fn entry(self) -> Option<(usize, &'a str, &'a str)> {
        let content = self.text.trim_start_matches([' ', '-']);
        let (key, rest) = content.split_once(':')?;
        let is_key_character = |c: char| c.is_alphanumeric() || "_-.$\"'".contains(c);
        let is_key = !key.is_empty() && key.chars().all(is_key_character);
        is_key.then_some((self.text.len() - content.len(), key, rest))
    }

    fn has_key(self) -> bool {
        self.entry().is_some_and(|(_, key, rest)| {
            let lacks_only_a_space = key.starts_with(char::is_lowercase) && !rest.starts_with('/');
            rest.is_empty() || rest.starts_with(' ') || lacks_only_a_space
        })
    }
}

/// `error_at` is where the parser gave up.
pub(super) fn explain(source: &Source, error_at: usize) -> Option<Diagnostic> {
    let text = source.text();
    let lines = text.split('\n').map(|line| Line {
        start: line.as_ptr().addr() - text.as_ptr().addr(),
        text: line.trim_end(),
    });
    let lines: Vec<_> = lines.collect();
    let fault = |cause: &str, marked| Diagnostic::error("yaml-syntax", cause, source.span(marked));
    let is_marker = |text: &str| {
        text == "=======" || text.starts_with("<<<<<<< ") || text.starts_with(">>>>>>> ")
    };
    if let Some(marker) = lines.iter().find(|line| is_marker(line.text)) {
        let cause = "git has left the markers of a merge conflict here";
        let help = "keep the right lines of the two versions, and delete the lines with `<<<<<<<`, `=======` and `>>>>>>>`";
        return Some(fault(cause, marker.content()).help(help));
    }

    let mut guesses = guesses(&lines, error_at).into_iter().take(MAX_GUESSES);
    let guess = guesses.find(|guess| {
        let mut edited = text.to_owned();
        edited.replace_range(guess.replaced.clone(), &guess.fixed);
        let end = guess.replaced.start + guess.fixed.len();
        let same_place = (error_at + edited.len()).saturating_sub(text.len());
        error_in(&edited).is_none_or(|at| at > end && at != same_place)
    })?;
    let shown = guess.fixed.lines().take(MAX_SHOWN_LINES).map(shown_line);
    let help = format!("write it like this:\n{}", Vec::from_iter(shown).join("\n"));
    Some(fault(&guess.cause, guess.marked).help(help))
}

/// A CI runner would take a line that starts with `::` for a command.
fn shown_line(line: &str) -> String {
    let cut: String = line.chars().take(200).collect();
    let ending = if cut.len() < line.len() { "…" } else { "" };
    if cut.trim_start().starts_with("::") {
        "  …".to_owned()
    } else {
        cut + ending
    }
}

fn error_in(text: &str) -> Option<usize> {
    let error = serde_yaml::from_str::<IgnoredAny>(text).err()?;
    Some(error.location().map_or(0, |place| place.index()))
}

/// From the top of the file down to the error.
fn guesses(lines: &[Line<'_>], error_at: usize) -> Vec<Guess> {
    let mut guesses = Vec::new();
    let mut index = 0;
    while let Some(&line) = lines.get(index).filter(|line| line.start <= error_at) {
        let length = text_length(&lines[index..]);
        if length > 0 {
            guesses.extend(broken_text(&lines[index..index + length]));
        }
        // A `#` makes a comment of the closing brace, which the parser misses only later.
        if line.text.contains(" #") && line.text.ends_with('}') && error_at > line.content().end {
            guesses.extend(text_in_braces(line).filter(|_| error_in(line.text).is_some()));
        }
        if (line.start..=line.content().end).contains(&error_at) {
            guesses.extend(text_in_braces(line));
            guesses.extend(missing_dash(line));
        }
        guesses.extend(slashed_comment(line).or_else(|| missing_space(line)));
        index += length.max(1);
    }
    guesses
}

fn one_line(line: Line<'_>, cause: String, fixed: String) -> Guess {
    Guess {
        cause,
        marked: line.content(),
        replaced: line.content(),
        fixed,
    }
}

fn slashed_comment(line: Line<'_>) -> Option<Guess> {
    let content = line.text.trim_start();
    let (code, comment) = match content.strip_prefix("//") {
        Some(comment) => ("", comment),
        None => content
            .split_once(" //")
            .filter(|(code, _)| code.trim_end().ends_with(['}', ']', '"', '\'']))?,
    };
    let fixed = format!("{code}  #{comment}").trim_start().to_owned();
    let cause = "a comment starts with `#`, and not with `//`";
    Some(one_line(line, cause.into(), fixed))
}

fn missing_space(line: Line<'_>) -> Option<Guess> {
    let (column, key, rest) = line
        .entry()
        .filter(|(_, _, rest)| !rest.is_empty() && !rest.starts_with([' ', '/']))?;
    let fixed = format!("{}{key}: {rest}", &line.text[line.indent()..column]);
    let cause = format!("`{}` needs a space after its colon", shortened(key));
    Some(one_line(line, cause, fixed))
}

fn missing_dash(line: Line<'_>) -> Option<Guess> {
    let rest = line.text.trim_start().strip_prefix("name: ")?;
    let cause = "this tool has no `- ` before its `name`";
    Some(one_line(line, cause.into(), format!("- name: {rest}")))
}

/// How many of `lines` hold the text of the first one's key. It is 0 if that key has no text.
fn text_length(lines: &[Line<'_>]) -> usize {
    let Some((column, key, rest)) = lines[0]
        .entry()
        .filter(|(_, _, rest)| rest.is_empty() || rest.starts_with(' '))
    else {
        return 0;
    };
    let value = rest.trim_start();
    let is_prose = matches!(key, "description" | "title" | "prompt") && !value.starts_with('{');
    if !is_prose && (!value.contains(' ') || value.starts_with(['{', '[', '&', '#'])) {
        return 0;
    }
    let goes_on = |line: &&Line<'_>| {
        let content = line.text.trim_start();
        line.indent() > column
            || !(line.has_key()
                || content.starts_with(['#', '}', ']'])
                || content.starts_with("//")
                || content.starts_with("- {"))
    };
    let below = lines[1..].iter().take_while(goes_on).count();
    let last = lines[..=below]
        .iter()
        .rposition(|line| !line.text.is_empty());
    last.unwrap_or(0) + 1
}

/// A text that is no YAML by itself, as a block.
fn broken_text(lines: &[Line<'_>]) -> Option<Guess> {
    let (first, below) = lines.split_first()?;
    let (column, key, rest) = first.entry()?;
    let value = rest.trim_start();
    let alone: Vec<_> = below.iter().map(|line| line.text).collect();
    let indent = " ".repeat(column);
    let alone = format!("{indent}{key}:{rest}\n{}\n", alone.join("\n"));
    error_in(&alone).filter(|_| !value.ends_with(','))?;

    let is_block = value.starts_with(['|', '>']) && value.len() <= 2;
    let own = unquoted(value.trim_start_matches(['|', ' ']), below.is_empty());
    let own = (!is_block && !own.is_empty()).then_some(own);
    let texts = below.iter().map(|line| line.text.trim_start());
    let mut block = String::new();
    for text in own.into_iter().chain(texts) {
        block += format!("\n{indent}  {text}").trim_end_matches(' ');
    }

    let mut filled = below.iter().filter(|line| !line.text.is_empty());
    let block_start = filled.clone().next().filter(|_| is_block);
    let least_indent = block_start.map_or(0, |line| line.indent()).max(column + 1);
    let with_colon =
        |line: &&Line<'_>| has_colon(line.text) && !has_colon(value) && starts_plainly(value);
    let (cause, line) = match filled.find(|line| line.indent() < least_indent) {
        Some(line) if line.text.trim_start().starts_with(['-', '*']) => (
            "a list inside a text needs `|`, and must be indented below its key".into(),
            line,
        ),
        Some(line) => (
            "this line goes on with the text above, so it must be indented like that text".into(),
            line,
        ),
        None => (
            cause_in(value),
            below.iter().find(with_colon).unwrap_or(first),
        ),
    };
    Some(Guess {
        cause,
        marked: line.content(),
        replaced: first.start..lines.last()?.content().end,
        fixed: format!("{}{key}: |{block}", &first.text[..column]),
    })
}

/// A description inside `{ }`, in quotes.
fn text_in_braces(line: Line<'_>) -> Option<Guess> {
    const KEY: &str = "description: ";
    let is_in_braces = |at: &usize| line.text[..*at].contains('{');
    let start = line.text.find(KEY).filter(is_in_braces)? + KEY.len();
    let rest = line.text[start..].trim_end_matches(['}', ']', ' ']);
    let starts_keyword = |at: &usize| {
        rest[at + 2..]
            .split_once(": ")
            .is_some_and(|(key, _)| Keyword::named(key).is_some())
    };
    let mut commas = rest.match_indices(", ").map(|(at, _)| at);
    let end = commas.find(starts_keyword).unwrap_or(rest.len());
    let value = &rest[..end];
    let quoted = serde_json::Value::from(unquoted(value, true));
    let before = &line.text[line.indent()..start];
    let fixed = format!("{before}{quoted}{}", &line.text[start + end..]);
    Some(Guess {
        marked: line.start + start..line.start + start + end,
        ..one_line(line, cause_in(value), fixed)
    })
}

fn has_colon(text: &str) -> bool {
    text.contains(": ") || text.ends_with(':')
}

fn starts_plainly(value: &str) -> bool {
    value.chars().next().is_none_or(char::is_alphanumeric)
}

/// Without the quotes that were meant to hold all of it.
fn unquoted(value: &str, is_whole: bool) -> &str {
    let inside = ['\'', '"']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    inside.filter(|_| is_whole).unwrap_or(value)
}

fn cause_in(value: &str) -> String {
    let is_in_quotes = unquoted(value, true) != value;
    match value.chars().next() {
        Some('"') if is_in_quotes && value.contains('\\') => {
            "a backslash starts an escape in double quotes".into()
        }
        Some('|' | '>') => "the text belongs on the lines below this mark".into(),
        Some('\'') if is_in_quotes => "an apostrophe ends a text in single quotes".into(),
        Some('"') if is_in_quotes => "a quote ends a text in double quotes".into(),
        Some('\'' | '"') => "a text that starts with a quote ends at the next one".into(),
        Some('`') => "a text cannot start with a backtick".into(),
        Some(first) if first.is_ascii_punctuation() => {
            format!("a text cannot start with `{first}`")
        }
        _ if value.contains(" #") && !has_colon(value) => {
            "a `#` after a space starts a comment".into()
        }
        _ if has_colon(value) || !value.contains(['[', ']', '{', '}']) => {
            "a colon and a space inside a text are read as a new key".into()
        }
        _ => "a bracket inside `{ }` is not read as text".into(),
    }
}
