//! The parser's errors, in words that say what to change.

use super::mistakes;
use crate::{
    diagnostic::Diagnostic,
    limits::Limit,
    source::{Source, Span},
};

pub(super) const KEY_EXPECTED: &str = "text as a key";
pub(super) const TWO_DOCUMENTS: &str = "more than one document";

/// `at` is where the parser gave up, and `last_key` the last key that it read.
pub(super) fn explain(
    source: &Source,
    error: &serde_yaml::Error,
    at: usize,
    last_key: &Span,
) -> Diagnostic {
    let text = source.text();
    let message = error.to_string();
    let fault = |message: &str, at: usize, help: &str| {
        let end = at + text[at..].chars().next().map_or(0, char::len_utf8);
        let message = format!("this is not valid YAML: {message}");
        Diagnostic::error("yaml-syntax", message, source.span(at..end)).help(help)
    };
    if message.starts_with("repetition limit") {
        return Diagnostic {
            message: "the contract passes the limit of 100 aliases followed per node written"
                .into(),
            ..Limit::Nodes.diagnostic(last_key.clone())
        };
    }
    if message.contains(TWO_DOCUMENTS) {
        let mut markers = text.match_indices("\n---").map(|(at, _)| at + 1);
        let at = markers.find(|at| *at > last_key.start);
        let at = at.unwrap_or(last_key.start);
        let help = "remove the `---` and join the two parts";
        return fault("a contract is one document", at, help);
    }
    if message.starts_with("control characters") {
        let is_refused = |c: char| {
            (c.is_control() && !"\t\n\r\u{85}".contains(c)) || "\u{fffe}\u{ffff}".contains(c)
        };
        let help = "remove it, or write it as an escape in double quotes; save the file as UTF-8";
        let at = text.find(is_refused).unwrap_or(0);
        return fault("it holds a control character", at, help);
    }
    if message.contains(KEY_EXPECTED) {
        let help = "put quotes around text that starts with `{` or `[`";
        return fault("a key must be text", at, help);
    }

    let help = known_help(text, at, &message);
    if help.is_none()
        && let Some(named) = mistakes::explain(source, at)
    {
        return named;
    }
    // The first position in the message is the one that is marked.
    let position = error
        .location()
        .map(|at| format!(" at line {} column {}", at.line(), at.column()));
    let help = help.unwrap_or("check the indentation and the brackets, and put quotes around text that holds `: ` or starts with a symbol");
    let message = message.replacen(&position.unwrap_or_default(), "", 1);
    fault(&message, at, help)
}

fn known_help(text: &str, at: usize, message: &str) -> Option<&'static str> {
    let no_break_gaps = [":\u{a0}", "-\u{a0}", "\n\u{a0}"];
    Some(if text[at..].starts_with('\t') {
        "indent with spaces, not tabs"
    } else if text[at..].starts_with("```") && (at == 0 || text[..at].ends_with('\n')) {
        "remove the Markdown code fence"
    } else if no_break_gaps.iter().any(|gap| text.contains(gap)) {
        "the file has no-break spaces, as text copied from a web page does; make them plain spaces"
    } else if message.starts_with("unknown anchor") {
        "set the anchor with `&name` further up, or put quotes around text that starts with `*`"
    } else if message.contains("invalid Unicode character escape") {
        r"YAML has no surrogate pairs, which JSON writes as `\ud83d\ude00`: write the character itself, or `\U0001F600`"
    } else if message.contains("escape") {
        "write a backslash twice, or use single quotes"
    } else {
        return None;
    })
}
