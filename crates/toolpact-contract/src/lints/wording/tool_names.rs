//! Texts that name a tool which the contract does not have.

use std::collections::{HashMap, HashSet};

use toolpact_manifest::{Mention, mentions};
use toolpact_schema::{Json, nearest};

use super::words;
use crate::{
    codes::Lint,
    diagnostic::Diagnostic,
    model::Contract,
    subschemas::{member_names, walk},
};

/// A tool's name starts or ends with one of these far more often than a field's or a value's does.
const VERBS: &[&str] = &[
    "add", "cancel", "check", "create", "delete", "deploy", "describe", "edit", "execute", "fetch",
    "find", "generate", "get", "list", "lookup", "merge", "modify", "query", "read", "remove",
    "retrieve", "run", "search", "send", "set", "submit", "update", "upload", "write",
];

/// A name that ends with one of these is a field's, as in `create_time`.
const FIELD_ENDINGS: &[&str] = &[
    "at", "by", "count", "date", "id", "ids", "key", "mode", "name", "only", "results", "status",
    "string", "term", "time", "token", "type", "url",
];

/// A word of these before a name asks for a call.
const CALL_WORDS: &[&str] = &[
    "call", "calling", "invoke", "prefer", "run", "tool", "use", "using", "via",
];

/// These stand before a tool's name and before a field's alike.
const SOURCE_WORDS: &[&str] = &["after", "before", "by", "from", "of", "see", "then", "with"];

pub(super) fn check(contract: &Contract) -> Vec<Diagnostic> {
    let names = Names::of(contract);
    let mut found = Vec::new();
    for text in contract.texts() {
        let mut reported = HashSet::new();
        for mention in mentions(text.text).filter(|mention| !names.known.contains(mention.name)) {
            let name = mention.name;
            let alias_of = names.aliases.get(name);
            let alias_of = alias_of.filter(|tool| text.tool.is_none_or(|own| own.name != **tool));
            let (message, help) = match alias_of {
                Some(tool) if mention.is_marked() => (
                    format!("`{name}` is only an alias, and no model is told of it"),
                    format!("write `{tool}`"),
                ),
                _ if !names.aliases.contains_key(name) && names.is_taken_for_a_tool(&mention) => {
                    let guess = nearest(name, contract.tools.iter().map(|tool| &*tool.name));
                    let guess = guess.map_or(String::new(), |tool| format!(", such as `{tool}`"));
                    (
                        format!(
                            "this text names the tool `{name}`, which the contract does not have"
                        ),
                        format!(
                            "name a tool that exists{guess}; if it is another contract's, add `lints: {{unknown-tool: allow}}`"
                        ),
                    )
                }
                _ => continue,
            };
            if reported.insert(name) {
                let span = text.span_of(mention.range);
                found.push(Lint::UnknownTool.at(span, message).help(help));
            }
        }
    }
    found
}

/// Whether one has a letter more than the other, and they are otherwise the same.
fn is_misspelling(name: &str, tool: &str) -> bool {
    let (short, long) = if name.len() < tool.len() {
        (name, tool)
    } else {
        (tool, name)
    };
    let pairs = short.bytes().zip(long.bytes());
    let same_start = pairs.take_while(|(left, right)| left == right).count();
    long.len() == short.len() + 1
        && short.as_bytes()[same_start..] == long.as_bytes()[same_start + 1..]
}

#[derive(Default)]
struct Names<'a> {
    /// Those of tools, fields, values, types and variables.
    known: HashSet<&'a str>,
    tools: Vec<&'a str>,
    /// The tool of each alias.
    aliases: HashMap<&'a str, &'a str>,
    /// The words in the names of the tools, without their endings.
    tool_words: HashSet<String>,
    has_hyphens: bool,
    has_camel_case: bool,
}

impl<'a> Names<'a> {
    fn of(contract: &'a Contract) -> Self {
        let mut names = Self::default();
        for tool in contract.declared_tools() {
            names.known.insert(&tool.name);
            names.tools.push(&tool.name);
            names
                .aliases
                .extend(tool.aliases.iter().map(|alias| (&**alias, &*tool.name)));
            names.tool_words.extend(words::of(&tool.name));
            names.has_hyphens |= tool.name.contains('-');
            names.has_camel_case |=
                !tool.name.contains('_') && tool.name.contains(char::is_uppercase);
        }
        let known = &mut names.known;
        known.extend(contract.variables.iter().map(|variable| &*variable.name));
        known.extend(contract.types.iter().map(|named| &*named.name));
        for written in contract.written_schemas() {
            walk(written.schema, "", &mut |_, schema| {
                known.extend(member_names(schema, "properties").map(String::as_str));
                for key in ["enum", "examples", "aliases"] {
                    known.extend(schema.items_at(key).iter().filter_map(Json::as_str));
                }
                known.extend(schema.str_at("const"));
                known.extend(schema.str_at("default"));
            });
        }
        names
    }

    fn is_taken_for_a_tool(&self, mention: &Mention<'_>) -> bool {
        let name = mention.name;
        let has_our_style = name.contains('_')
            || self.has_hyphens && name.contains('-') && mention.is_quoted
            || self.has_camel_case && mention.is_identifier();
        let is_whole_name = name.starts_with(|first: char| first.is_ascii_lowercase())
            && !name.ends_with('_')
            && !name.contains('.');
        if !has_our_style || !is_whole_name {
            return false;
        }
        if mention.is_called_a_tool() {
            return true;
        }
        let parts = words::parts(name);
        let is_verb = |part: &String| VERBS.contains(&part.as_str());
        let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
            return false;
        };
        // Such a word is followed by a value, or is one of a list of them.
        let is_data = mention.after.starts_with(['=', ']'])
            || mention.after.starts_with(':') && mention.is_quoted;
        if is_data {
            return false;
        }
        if self.tools.iter().any(|tool| is_misspelling(name, tool)) {
            return true;
        }
        if !(is_verb(first) || is_verb(last)) {
            return false;
        }
        let mut words_before = mention.before.split_whitespace();
        let word_before = words_before.rfind(|word| *word != "the").unwrap_or("");
        let word_before = word_before.trim_start_matches('(').to_lowercase();
        let is_ours = |word: &String| self.tool_words.contains(word);
        let is_like_ours = words::of(name).iter().all(is_ours);
        let ends_as_field = FIELD_ENDINGS.contains(&last.as_str());
        if CALL_WORDS.contains(&word_before.as_str()) {
            return is_like_ours || is_verb(first) && !ends_as_field;
        }
        let has_cue =
            SOURCE_WORDS.contains(&word_before.as_str()) || mention.after.starts_with(" first");
        has_cue && is_like_ours && !ends_as_field
    }
}
