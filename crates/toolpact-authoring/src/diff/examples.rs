//! Compares the examples of a tool, and the prompts that should get no call.

use indexmap::IndexSet;
use toolpact_contract::{Contract, Tool};
use toolpact_schema::Json;

use super::{Change, Grade};

#[derive(PartialEq, Eq, Hash)]
struct Case<'a> {
    prompt: Option<&'a str>,
    arguments: Option<&'a Json>,
}

impl Case<'_> {
    fn line(&self) -> String {
        let prompt = self
            .prompt
            .map(|text| format!("prompt: {}", Json::from(text)));
        let arguments = self.arguments.map(|value| format!("arguments: {value}"));
        Vec::from_iter(prompt.into_iter().chain(arguments)).join(" ")
    }
}

pub(super) fn of_tool(old: &Tool, new: &Tool) -> Vec<Change> {
    let cases = [old, new].map(|tool| {
        IndexSet::from_iter(tool.examples.iter().map(|example| Case {
            prompt: example.prompt.as_deref().map(str::trim),
            arguments: Some(&example.arguments),
        }))
    });
    changes(&old.name, "/examples", cases)
}

pub(super) fn without_tool(old: &Contract, new: &Contract) -> Vec<Change> {
    let cases = [old, new].map(|contract| {
        IndexSet::from_iter(contract.no_tool_prompts.iter().map(|prompt| Case {
            prompt: Some(prompt.trim()),
            arguments: None,
        }))
    });
    changes("", "/no_tool_examples", cases)
}

fn changes(tool: &str, path: &str, [old, new]: [IndexSet<Case<'_>>; 2]) -> Vec<Change> {
    let change = |message, wording| Change {
        wording: Some(wording),
        ..Change::new(tool, path, Grade::Behavioural, message)
    };
    let (mut changes, mut added) = (Vec::new(), Vec::from_iter(new.difference(&old)));
    for gone in old.difference(&new) {
        let heir = (added.iter().position(|case| case.prompt == gone.prompt))
            .or_else(|| (added.iter()).position(|case| case.arguments == gone.arguments));
        changes.push(match heir {
            Some(at) => change("example changed", (gone.line(), added.remove(at).line())),
            None => change("example removed", (gone.line(), String::new())),
        });
    }
    let added = added.into_iter().map(|case| (String::new(), case.line()));
    changes.extend(added.map(|wording| change("example added", wording)));
    changes
}
