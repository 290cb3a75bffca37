//! Characters that a word processor, a web page or an escape has put into a value.

use toolpact_schema::{is_unprintable, quoted};

use crate::{codes::Lint, diagnostic::Diagnostic, report::Report, source::Span, yaml::Entry};

const OPENING_QUOTES: [char; 4] = ['“', '‘', '„', '”'];
const CLOSING_QUOTES: [char; 3] = ['”', '’', '“'];

pub(super) fn check(entry: &Entry, report: &mut Report) {
    if !matches!(
        entry.key.as_str(),
        "enum" | "const" | "default" | "pattern" | "format" | "required" | "aliases"
    ) {
        return;
    }
    let values = entry.value.one_or_many().iter().filter(|value| value.plain);
    let members = entry.value.entries().unwrap_or_default().iter();
    let keys = members.filter_map(|member| member.plain_key.then_some(&member.key_span));
    for span in values.map(|value| &value.span).chain(keys) {
        if let Some(fault) = curly_quotes(span).or_else(|| invisible_space(span)) {
            report.add(fault);
        }
    }
    if entry.key == "pattern" && entry.value.as_str().is_some_and(has_backspace) {
        let message = r"in double quotes, `\b` is a backspace character and not a word boundary";
        let help = r"put the pattern in single quotes, or write `\\b`";
        report.lint(Lint::StrayCharacter, &entry.value.span, message, help);
    }
}

fn curly_quotes(span: &Span) -> Option<Diagnostic> {
    let rest = span.text().strip_prefix(OPENING_QUOTES)?;
    let inner = rest.strip_suffix(CLOSING_QUOTES)?.replace('\'', "''");
    let fault = Lint::StrayCharacter.at(span.clone(), "these curly quotes are part of the value");
    Some(fault.help(format!("write straight quotes: '{inner}'")))
}

/// YAML takes only plain spaces and tabs off the ends of a value.
fn invisible_space(span: &Span) -> Option<Diagnostic> {
    let is_invisible = |character: char| character.is_whitespace() || is_unprintable(character);
    let text = span.text();
    let mut ends = text.chars().take(1).chain(text.chars().next_back());
    let code = u32::from(ends.find(|character| is_invisible(*character))?);
    let message = format!(
        "an invisible character, U+{code:04X}, is part of this value, such as a no-break space"
    );
    let trimmed = quoted(text.trim_matches(is_invisible));
    let help = format!("type it again with plain spaces: {trimmed}");
    Some(Lint::StrayCharacter.at(span.clone(), message).help(help))
}

/// In a character class, a backspace is what `\b` means anyway.
fn has_backspace(pattern: &str) -> bool {
    let mut is_in_class = false;
    let mut is_escaped = false;
    pattern.chars().any(|character| {
        if !is_escaped && matches!(character, '[' | ']') {
            is_in_class = character == '[';
        }
        is_escaped = character == '\\' && !is_escaped;
        character == '\u{8}' && !is_in_class
    })
}
