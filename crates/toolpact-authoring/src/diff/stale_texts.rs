//! The texts that still name what a change has removed or renamed. No snapshot shows them, since
//! they have not changed.

use std::collections::{HashMap, HashSet};

use toolpact_contract::{Contract, Span, Text, Tool};
use toolpact_manifest::{Mention, mentions};
use toolpact_schema::Kind;

use super::change::code;

/// A text of the new contract that names something of the old one.
pub struct StaleText {
    /// Where the name is written.
    pub span: Span,
    /// The tool or the named type that has the text. It is empty for the contract's own.
    pub owner: String,
    /// What the text names, such as "the tool `find`".
    pub what: String,
}

/// What a name stood for.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Tool,
    Argument,
    Value,
}

/// The names of a tool's arguments and of their enum values, at any depth.
fn names_in(tool: &Tool) -> HashMap<&str, Named> {
    let mut names = HashMap::new();
    for shape in tool.arguments.compiled.shapes() {
        match &shape.kind {
            Kind::Object(object) => {
                names.extend(object.fields.keys().map(|key| (&**key, Named::Argument)))
            }
            Kind::Enum(values) => names.extend(values.iter().map(|value| (&**value, Named::Value))),
            _ => {}
        }
    }
    names
}

/// For each name that is gone: what it stood for, and the tools that had it, by their new names.
type Gone<'a> = HashMap<&'a str, (Named, Vec<&'a Tool>)>;

fn gone_names<'a>(old: &'a Contract, new: &'a Contract) -> Gone<'a> {
    let new_tools = new.tools_by_name();
    let mut gone = Gone::new();
    for before in old.declared_tools() {
        let after = new_tools.get(&*before.name);
        if after.is_none_or(|after| after.name != before.name) {
            gone.insert(&before.name, (Named::Tool, Vec::new()));
        }
        let Some(after) = after.filter(|after| after.arguments.linked != before.arguments.linked)
        else {
            continue;
        };
        let kept = names_in(after);
        for (name, named) in names_in(before) {
            if !kept.contains_key(name) {
                let (_, tools) = gone.entry(name).or_insert((named, Vec::new()));
                tools.push(after);
            }
        }
    }
    gone
}

pub fn stale_texts(old: &Contract, new: &Contract) -> Vec<StaleText> {
    let gone = gone_names(old, new);
    if gone.is_empty() {
        return Vec::new();
    }
    let mut stale = Vec::new();
    for text in &new.texts() {
        let mut reported = HashSet::new();
        for mention in mentions(text.text) {
            let Some((named, tools)) = gone.get(mention.name) else {
                continue;
            };
            if is_meant(text, &mention, *named, tools) && reported.insert(mention.name) {
                let kind = match named {
                    Named::Tool => "tool",
                    Named::Argument => "argument",
                    Named::Value => "value",
                };
                let owner = text.tool.map(|tool| &*tool.name).or(text.named_type);
                stale.push(StaleText {
                    owner: owner.unwrap_or_default().to_owned(),
                    what: format!("the {kind} {}", code(mention.name)),
                    span: text.span_of(mention.range),
                });
            }
        }
    }
    stale
}

/// A tool's own texts speak of its arguments in plain words. Any other text must mark the name, and
/// name the tool too.
fn is_meant(text: &Text<'_>, mention: &Mention<'_>, named: Named, tools: &[&Tool]) -> bool {
    let means_its_own = || {
        text.tool
            .is_some_and(|own| names_in(own).contains_key(mention.name))
    };
    if named == Named::Tool {
        let last_bytes = |count| {
            mention
                .before
                .get(mention.before.len().saturating_sub(count)..)
        };
        let follows_use = ["use ", "call "]
            .iter()
            .any(|word| last_bytes(word.len()).is_some_and(|end| end.eq_ignore_ascii_case(word)));
        return (mention.is_marked() || mention.is_called_a_tool() || follows_use)
            && !means_its_own();
    }
    let is_own_text = |tool: &&Tool| match (text.tool, text.named_type) {
        (Some(own), _) => own.name == tool.name,
        (None, Some(name)) => tool.arguments.uses_type(name),
        (None, None) => false,
    };
    let names_tool = |tool: &&Tool| mentions(text.text).any(|other| other.name == tool.name);
    tools.iter().any(is_own_text)
        || mention.is_marked() && tools.iter().any(names_tool) && !means_its_own()
}
