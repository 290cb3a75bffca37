//! From the text of a call's arguments to a value, or to a refusal that shows where the text is wrong.

use super::{ArgumentError, Repair};
use crate::{
    json::{Json, MAX_DEPTH, Map, ParseError, unescape_step},
    rules::step_pointer,
    text::shortened,
};

/// How many bytes are quoted on each side of a mistake.
const EXCERPT_REACH: usize = 24;

/// Arguments that are JSON.
pub(super) struct Parsed<'t> {
    /// What was parsed.
    pub(super) text: &'t str,
    pub(super) value: Json,
    pub(super) repair: Option<Repair>,
}

pub(super) fn parse(
    sent: &str,
    strict: bool,
    has_secrets: bool,
) -> Result<Parsed<'_>, ArgumentError> {
    let unfenced = without_code_fence(sent);
    if strict && unfenced.is_some() {
        let message = "the arguments are inside a code fence; send the JSON alone";
        return Err(ArgumentError::new(message));
    }
    let text = unfenced.unwrap_or(sent);
    let value = match text.trim() {
        "" | "null" => Map::new().into(),
        _ => Json::parse_within(text, MAX_DEPTH)
            .map_err(|error| refusal(text, &error, has_secrets))?,
    };
    let repair = unfenced.map(|_| Repair::new(String::new(), "removed a code fence".into()));
    Ok(Parsed {
        text,
        value,
        repair,
    })
}

/// What a Markdown code block or code span holds, if `text` is one with something in it.
pub(super) fn without_code_fence(text: &str) -> Option<&str> {
    let text = text.trim();
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let inside = text.trim_start_matches(mark).strip_suffix(mark)?;
    let code = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ' ');
    Some(code.trim_end_matches(mark).trim()).filter(|code| !code.is_empty())
}

fn refusal(text: &str, error: &ParseError, has_secrets: bool) -> ArgumentError {
    let message = match error {
        ParseError::RepeatedKey { pointer } => {
            let steps = pointer.split('/').skip(1);
            let path = steps.map(|step| step_pointer(&unescape_step(step)));
            return ArgumentError::at(path.collect(), "this key is given twice".into());
        }
        ParseError::Syntax(error) if error.is_eof() => {
            format!("the arguments are cut off: {error}")
        }
        ParseError::Syntax(error) if has_secrets => {
            format!("the arguments are not usable JSON: {error}")
        }
        ParseError::Syntax(_) => {
            let fault = syntax_fault(text, error);
            format!("the arguments are not usable JSON: {fault}")
        }
    };
    ArgumentError::new(message)
}

/// The error, and the text around its place: a model cannot count columns.
pub(super) fn syntax_fault(text: &str, error: &ParseError) -> String {
    let ParseError::Syntax(error) = error else {
        return shortened(error);
    };
    let lines = text.split_inclusive('\n');
    let earlier_lines = lines.take(error.line().saturating_sub(1));
    let offset = earlier_lines.map(str::len).sum::<usize>() + error.column();
    let start = crate::start_of(text, offset.saturating_sub(EXCERPT_REACH)).len();
    let end = crate::start_of(text, offset + EXCERPT_REACH).len();
    let before = if start > 0 { "…" } else { "" };
    let after = if end < text.len() { "…" } else { "" };
    let advice = match text.as_bytes().get(offset.saturating_sub(1)) {
        Some(b'\'') => "; JSON takes only double quotes",
        _ => "",
    };
    let excerpt = shortened(&text[start..end]);
    format!("{error}, in `{before}{excerpt}{after}`{advice}")
}

/// Whether `value` is null as JSON or Python writes it, in quotes.
pub(super) fn is_quoted_null(value: &Json) -> bool {
    let text = value.as_str().unwrap_or_default().trim();
    text.eq_ignore_ascii_case("null") || text == "None"
}

pub(super) fn is_blank(value: &Json) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}
