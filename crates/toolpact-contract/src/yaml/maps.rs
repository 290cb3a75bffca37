//! Settles each map's keys: merges, repeats, and text that a comma cut into keys.

use std::{
    collections::{HashMap, HashSet},
    mem,
};

use toolpact_schema::{Holds, Keyword, quoted, shortened};

use super::node::{Entry, Node, Value};
use crate::diagnostic::Diagnostic;

pub(super) fn resolve_keys(node: &mut Node, diagnostics: &mut Vec<Diagnostic>) {
    match &mut node.value {
        Value::Scalar(_) => {}
        Value::List(items) => {
            for item in items {
                if let Value::Map(entries) = &mut item.value {
                    drop_next_tool(entries, diagnostics);
                }
                resolve_keys(item, diagnostics);
            }
        }
        Value::Map(entries) => {
            for entry in entries.iter_mut() {
                resolve_keys(&mut entry.value, diagnostics);
                drop_slashed_comment(entry, diagnostics);
            }
            drop_split_text(entries, diagnostics);
            drop_repeats(entries, diagnostics);
            if entries.iter().any(is_merge) {
                *entries = merged(mem::take(entries), diagnostics);
            }
        }
    }
}

fn is_merge(entry: &Entry) -> bool {
    entry.plain_key && entry.key == "<<"
}

/// In `{description: City, e.g. Paris}` the words after the comma become a key without a colon.
fn drop_split_text(entries: &mut Vec<Entry>, diagnostics: &mut Vec<Diagnostic>) {
    let is_stray = |entry: &Entry| {
        let after = || entry.key_span.text_after().trim_start();
        entry.value.is_null() && !entry.value.plain && after().starts_with([',', '}'])
    };
    let mut rest = mem::take(entries).into_iter().peekable();
    while let Some(entry) = rest.next() {
        if is_stray(&entry)
            && let Some(fault) = missing_space(&entry)
        {
            diagnostics.push(fault);
            continue;
        }
        let mut whole = entry.value.span.clone();
        while entry.value.plain
            && let Some(stray) = rest.next_if(|next| {
                is_stray(next) && next.key_span.end > whole.end && missing_space(next).is_none()
            })
        {
            whole.end = stray.key_span.end;
        }
        if whole != entry.value.span {
            let key = shortened(&entry.key);
            let digits = whole.text().replace(',', "");
            let help = match Keyword::named(&entry.key).map(Keyword::holds) {
                Some(Holds::Number | Holds::Data) if digits.parse::<f64>().is_ok() => {
                    format!("write the number without commas: {key}: {digits}")
                }
                _ => format!("put quotes around it: {key}: {}", quoted(whole.text())),
            };
            let message = format!("a comma splits the value of `{key}`");
            let label = "inside `{ }`, a comma starts the next key";
            let fault = Diagnostic::error("split-text", message, whole);
            diagnostics.push(fault.label(label).help(help));
        }
        entries.push(entry);
    }
}

/// `maximum: 50 // why` is valid YAML, and its value is a text.
fn drop_slashed_comment(entry: &mut Entry, diagnostics: &mut Vec<Diagnostic>) {
    let text = entry.value.as_str().filter(|_| entry.value.plain);
    let parts = text.and_then(|text| text.split_once(" //"));
    let is_setting =
        |value: &str| entry.key == "type" || super::plain_scalar(value).as_str().is_none();
    if let Some((value, comment)) = parts.filter(|(value, _)| is_setting(value.trim_end())) {
        let value = value.trim_end();
        let message = "a comment starts with `#`, and not with `//`";
        let fault = Diagnostic::error("yaml-syntax", message, entry.value.span.clone());
        let key = shortened(&entry.key);
        let fixed = format!("{key}: {}  #{}", shortened(value), shortened(comment));
        diagnostics.push(fault.help(format!("write `{fixed}`, or put quotes around the text")));
        entry.value.value = Value::Scalar(super::plain_scalar(value));
    }
}

/// In `{maximum:50}`, the keyword and its value are one key.
fn missing_space(entry: &Entry) -> Option<Diagnostic> {
    let (key, value) = entry.key.split_once(':')?;
    Keyword::named(key)?;
    let message = format!("`{}` needs a space after its colon", shortened(key));
    let fault = Diagnostic::error("yaml-syntax", message, entry.key_span.clone());
    Some(fault.help(format!("write `{}: {}`", shortened(key), shortened(value))))
}

/// A second `name` in a tool is the next tool, without its dash.
fn drop_next_tool(entries: &mut Vec<Entry>, diagnostics: &mut Vec<Diagnostic>) {
    let is_name = |entry: &Entry| entry.key == "name" && entry.value.as_str().is_some();
    let mut names = (0..entries.len()).filter(|at| is_name(&entries[*at]));
    if let Some(position) = names.nth(1) {
        let second = &entries[position];
        let name = shortened(second.value.as_str().unwrap_or_default());
        let message = "this `name` has no `- ` before it, so it is part of the tool above";
        let fault = Diagnostic::error("duplicate-key", message, second.key_span.clone());
        diagnostics.push(fault.help(format!(
            "start each tool with a dash, in the column of the others: `- name: {name}`"
        )));
        entries.truncate(position);
    }
}

fn drop_repeats(entries: &mut Vec<Entry>, diagnostics: &mut Vec<Diagnostic>) {
    let mut firsts = HashMap::new();
    entries.retain(|entry| {
        let Some(first) = firsts.insert(entry.key.clone(), entry.key_span.clone()) else {
            return true;
        };
        let help = if is_merge(entry) {
            "merge several maps with one key: `<<: [*first, *second]`"
        } else {
            "remove or rename one of the two"
        };
        let message = format!("the key `{}` is written twice", shortened(&entry.key));
        let fault = Diagnostic::error("duplicate-key", message, entry.key_span.clone());
        diagnostics.push(fault.also(first, "also written here").help(help));
        false
    });
}

/// Merged keys take the place of `<<`. The map's own keys win, then the earlier merged map's.
fn merged(entries: Vec<Entry>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let mut taken: HashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
    let mut all = Vec::new();
    for entry in entries {
        if !is_merge(&entry) {
            all.push(entry);
            continue;
        }
        let sources = match entry.value.value {
            Value::List(items) => items,
            _ => vec![entry.value],
        };
        for source in sources {
            if let Value::Map(mut members) = source.value {
                members.retain(|member| taken.insert(member.key.clone()));
                all.extend(members);
            } else {
                let message = format!("`<<` merges maps, but was given {}", source.kind());
                let fault = Diagnostic::error("invalid-merge", message, entry.key_span.clone());
                let help = "write `<<: *anchor` for a map; for a key of this name, write \"<<\"";
                diagnostics.push(fault.help(help));
            }
        }
    }
    all
}
