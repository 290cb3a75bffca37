//! Formats and patterns that are spelt as another language would have them.

use toolpact_schema::{Format, child_pointer, quoted, shortened};

use super::Subschema;
use crate::{codes::Lint, report::Report};

/// One letter off a shorter name is often a real format: `cuid` and `ulid`, `iri` and `urn`.
const MIN_LETTERS_FOR_A_SLIP: usize = 5;

/// The enforced format that `word` is, or is a misspelling of.
pub(crate) fn format_like(word: &str) -> Option<Format> {
    let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let word = letters(word);
    if word == "url" {
        return Some(Format::Uri);
    }
    Format::all().find(|format| {
        let name = letters(format.name());
        let is_slip = || {
            let is_swap = letters_sorted(&word) == letters_sorted(&name);
            (is_swap || name.len() >= MIN_LETTERS_FOR_A_SLIP)
                && strsim::osa_distance(&word, &name) == 1
        };
        word == name || (word.len().abs_diff(name.len()) <= 1 && is_slip())
    })
}

fn letters_sorted(text: &str) -> Vec<char> {
    let mut letters: Vec<_> = text.chars().collect();
    letters.sort_unstable();
    letters
}

pub(super) fn format(subschema: &Subschema<'_>, report: &mut Report) {
    if let Some(word) = subschema.schema.str_at("format")
        && Format::named(word).is_none()
        && let Some(meant) = format_like(word)
    {
        let word = shortened(word);
        let message = format!("the format `{word}` is not known, so it is not enforced");
        let fault = Lint::MisspeltFormat.at(subschema.span("format"), message);
        report.add(fault.help(format!("did you mean `{}`?", meant.name())));
    }
}

pub(super) fn patterns(subschema: &Subschema<'_>, report: &mut Report) {
    if let Some(pattern) = subschema.schema.str_at("pattern") {
        let pointer = child_pointer(&subschema.pointer, "pattern");
        slashes(pattern, subschema, &pointer, report);
    }
    for (pattern, _) in subschema.schema.members_at("patternProperties") {
        let parent = child_pointer(&subschema.pointer, "patternProperties");
        slashes(pattern, subschema, &child_pointer(&parent, pattern), report);
    }
}

/// Finds JavaScript's `/.../flags`.
fn slashes(pattern: &str, subschema: &Subschema<'_>, pointer: &str, report: &mut Report) {
    let rest = pattern.strip_prefix('/');
    let Some((inner, flags)) = rest.and_then(|rest| rest.rsplit_once('/')) else {
        return;
    };
    if !flags.chars().all(|flag| "gimsuy".contains(flag)) {
        return;
    }
    let span = subschema.document.span(pointer);
    let fault = if inner.starts_with('^') || (inner.ends_with('$') && !inner.ends_with("\\$")) {
        let message = "the slashes around this pattern keep it from matching";
        Lint::SlashedPattern.at(span, message)
    } else if inner.contains(['[', '\\', '+', '*', '|']) && !inner.contains('/') {
        // It could also be a part of a path.
        Lint::SlashedPattern.unsure_at(span, "this pattern matches only text with both slashes")
    } else {
        return;
    };
    let note = match flags {
        "" => "",
        _ => "; a pattern has no flags, so write `[a-zA-Z]` for either case",
    };
    report.add(fault.help(format!("remove the slashes: {}{note}", quoted(inner))));
}
