//! Compares the examples of a tool, and the prompts that should get no call.

use indexmap::IndexSet;
use toolpact_contract::{Contract, Tool};
use toolpact_schema::Json;

use super::{Change, Grade};

/// An example reduced to the parts that are compared.
#[derive(PartialEq, Eq, Hash)]
struct Example<'a> {
    prompt: Option<&'a str>,
    arguments: Option<&'a Json>,
}

impl Example<'_> {
    fn line(&self) -> String {
        let prompt = self
            .prompt
            .map(|text| format!("prompt: {}", Json::from(text)));
        let arguments = self.arguments.map(|value| format!("arguments: {value}"));
        Vec::from_iter(prompt.into_iter().chain(arguments)).join(" ")
    }
}

pub(super) fn of_tool(old: &Tool, new: &Tool) -> Vec<Change> {
    let examples = [old, new].map(|tool| {
        IndexSet::from_iter(tool.examples.iter().map(|example| Example {
            prompt: example.prompt.as_deref().map(str::trim),
            arguments: Some(&example.arguments),
        }))
    });
    changes(&old.name, "/examples", examples)
}

pub(super) fn without_tool(old: &Contract, new: &Contract) -> Vec<Change> {
    let examples = [old, new].map(|contract| {
        IndexSet::from_iter(contract.no_tool_prompts.iter().map(|prompt| Example {
            prompt: Some(prompt.trim()),
            arguments: None,
        }))
    });
    changes("", "/no_tool_examples", examples)
}

fn changes(tool: &str, path: &str, [old, new]: [IndexSet<Example<'_>>; 2]) -> Vec<Change> {
    let change = |message, wording| Change {
        wording: Some(wording),
        ..Change::new(tool, path, Grade::Behavioural, message)
    };
    let (mut changes, mut added) = (Vec::new(), Vec::from_iter(new.difference(&old)));
    for removed in old.difference(&new) {
        let same_prompt = added.iter().position(|one| one.prompt == removed.prompt);
        let same_arguments = || {
            added
                .iter()
                .position(|one| one.arguments == removed.arguments)
        };
        let successor = same_prompt.or_else(same_arguments);
        changes.push(match successor {
            Some(at) => change("example changed", (removed.line(), added.remove(at).line())),
            None => change("example removed", (removed.line(), String::new())),
        });
    }
    let added = added
        .into_iter()
        .map(|example| (String::new(), example.line()));
    changes.extend(added.map(|wording| change("example added", wording)));
    changes
}
