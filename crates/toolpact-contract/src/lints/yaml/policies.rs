//! A safeguard that is written inside a tool, and not on it, and so guards nothing.

use std::collections::HashSet;

use toolpact_manifest::ApprovalMode;
use toolpact_schema::Kind;

use super::{
    lines_below, outside_code_fences,
    prose::{is_one_word, without_comment},
    walk::{Keys, entries},
};
use crate::{
    codes::Lint,
    model::Document,
    report::Report,
    source::Span,
    yaml::{Entry, Node},
};

pub(super) const POLICY_KEYS: &[&str] = &[
    "approval_mode",
    "max_invocations",
    "max_invocation_exceptions",
    "timeout",
    "declaration_only",
];

/// It can bring in any policy.
const MERGE_KEY: &str = "<<";

/// Finds `secret: true` inside one of the team's own keys of a schema.
pub(super) fn swallowed_secret(entry: &Entry, report: &mut Report) {
    if let Some(secret) = entry.value.entry("secret")
        && entry.key.starts_with("x-")
        && secret.value.as_bool() == Some(true)
        && starts_its_line(secret)
    {
        let message = "`secret` is part of another key's value here, so it has no effect";
        let help = format!("indent it only as far as `{}`", entry.key);
        report.lint(Lint::KeyInText, &secret.key_span, message, &help);
    }
}

/// A key inside `{ }` is no slip of indentation.
fn starts_its_line(entry: &Entry) -> bool {
    entry
        .key_span
        .line_text()
        .trim_start()
        .starts_with(&entry.key)
}

/// Reports each policy key that `tool` lacks, and that stands somewhere inside it.
pub(crate) fn swallowed_policies(tool: &Node, schemas: &[&Document], report: &mut Report) {
    // A key that `<<` has merged in is written above the tool, and the tool may mean to replace it.
    let has_own = |key| {
        tool.entry(key)
            .is_some_and(|own| own.key_span.start >= tool.span.start)
    };
    let mut lacking: HashSet<_> = POLICY_KEYS.iter().filter(|key| !has_own(key)).collect();
    lacking.insert(&MERGE_KEY);
    let mut check = |key: &str, value: &str, span: &Span, holder: &str| {
        let mut all = POLICY_KEYS.iter().chain([&MERGE_KEY]);
        let known = all.find(|known| known.eq_ignore_ascii_case(key));
        if let Some(key) = known.filter(|key| is_value_of(key, value) && lacking.remove(key)) {
            let message =
                format!("`{key}` is part of {holder} here, so this tool does not have it");
            let help = "indent it only as far as the tool's `name`, with a space after the colon; \
                        if it is meant, add `lints: {key-in-text: allow}` to the tool";
            report.lint(Lint::KeyInText, span, &message, help);
        }
    };
    entries(tool, Keys::Keywords, &mut |entry, keys| {
        // Among keywords and names, a stray key has an error of its own.
        let may_hide_key = match keys {
            Keys::Keywords | Keys::Names => false,
            Keys::Members => !has_field(schemas, &entry.key) && starts_its_line(entry),
            Keys::EnumValues | Keys::Options | Keys::Private => true,
        };
        if let Some(value) = entry.value.scalar().filter(|_| may_hide_key) {
            let value = value.to_string();
            check(&entry.key, &value, &entry.key_span, "another key's value");
        }
        for (line, span) in text_lines(entry) {
            if let Some((key, value)) = line.trim_start_matches(['-', ' ']).split_once(':') {
                check(key.trim_end(), value, &span, "a text");
            }
        }
    });
}

/// The lines of a text, or of a list of texts, that runs over several lines.
fn text_lines(entry: &Entry) -> Vec<(String, Span)> {
    let values = entry.value.one_or_many();
    let texts = values.iter().filter_map(Node::as_str);
    if !texts.clone().any(|text| text.contains(':')) {
        return Vec::new();
    }
    // The file has the lines that YAML folds, and the value has those that come through an alias.
    let written = lines_below(entry)
        .into_iter()
        .filter(|_| values.iter().all(|value| value.scalar().is_some()));
    let written = written.map(|line| (line.span.text().to_owned(), line.span));
    let is_alias = entry.key_span.text_after().starts_with(": *");
    let aliased = texts.flat_map(|text| match text.trim_end() {
        lines if lines.contains('\n') => Vec::from_iter(lines.lines()),
        folded => Vec::from_iter(folded_policy(folded).filter(|_| is_alias)),
    });
    let aliased = aliased.map(|line| (line.trim().to_owned(), entry.key_span.clone()));
    let mut lines = outside_code_fences(written.collect(), |(line, _)| line);
    lines.extend(outside_code_fences(aliased.collect(), |(line, _)| line));
    lines
}

/// The end of a text whose lines YAML has joined, from a policy key on.
fn folded_policy(text: &str) -> Option<&str> {
    let starts = POLICY_KEYS
        .iter()
        .filter_map(|key| text.rfind(&format!("{key}:")));
    Some(&text[starts.max()?..])
}

fn has_field(schemas: &[&Document], name: &str) -> bool {
    let is_policy = POLICY_KEYS.iter().any(|key| key.eq_ignore_ascii_case(name));
    let mut shapes = schemas.iter().flat_map(|schema| schema.compiled.shapes());
    is_policy
        && shapes.any(
            |shape| matches!(&shape.kind, Kind::Object(object) if object.fields.contains_key(name)),
        )
}

/// Whether `value` is what the key takes, and not a sentence about it.
fn is_value_of(key: &str, value: &str) -> bool {
    let word = without_comment(value).trim_matches(['"', '\'']);
    let starts_word = |mode: &ApprovalMode| word.starts_with(mode.as_str());
    match key {
        _ if word.starts_with('*') => is_one_word(word) && !word.ends_with('*'),
        MERGE_KEY => false,
        "timeout" if humantime::parse_duration(word).is_ok() => true,
        "approval_mode" => is_one_word(word) || ApprovalMode::ALL.iter().any(starts_word),
        "declaration_only" => word.eq_ignore_ascii_case("true"),
        _ => is_one_word(word) && word.starts_with(|first: char| first.is_ascii_digit()),
    }
}
