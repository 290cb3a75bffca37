//! Compares the examples of a tool, and the prompts that should get no call.

use indexmap::IndexSet;
use toolpact_contract::{
    Contract, Tool,
    review::{answer_line, case_lines},
};
use toolpact_schema::Json;

use super::change::{Change, Grade, reworded};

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
    let answers = [old, new].map(|tool| {
        let lines = tool.examples.iter().filter_map(|example| {
            let answer = answer_line(example.answer.as_ref()?);
            Some(format!("{} {answer}", example.arguments))
        });
        lines.collect()
    });
    let name = &old.name;
    let mut all = changes(name, "/examples", examples);
    all.extend(for_trials(name, "/examples", "example's answer", answers));
    all
}

pub(super) fn cases(old: &Contract, new: &Contract) -> Vec<Change> {
    let text = |case| case_lines(case).join("\n");
    let cases = [old, new].map(|contract| contract.cases.iter().map(text).collect());
    for_trials("", "/cases", "case", cases)
}

/// Compares texts that only `serve` and `eval` use. Those that go are paired, in order, with those that come.
fn for_trials(tool: &str, path: &str, what: &str, texts: [IndexSet<String>; 2]) -> Vec<Change> {
    let [old, new] = texts;
    let removed = Vec::from_iter(old.difference(&new).map(String::as_str));
    let added = Vec::from_iter(new.difference(&old).map(String::as_str));
    let changes = (0..removed.len().max(added.len())).map(|index| {
        let before = removed.get(index).copied();
        let after = added.get(index).copied();
        let verb = match (before, after) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        };
        Change::new(tool, path, Grade::Additive, format!("{what} {verb}"))
            .worded(reworded(before, after))
    });
    changes.collect()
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
    let change = |message, wording| {
        Change::new(tool, path, Grade::Behavioural, message).worded(Some(wording))
    };
    let mut changes = Vec::new();
    let mut added = Vec::from_iter(new.difference(&old));
    for removed in old.difference(&new) {
        let same_prompt = added.iter().position(|one| one.prompt == removed.prompt);
        let same_arguments = added
            .iter()
            .position(|one| one.arguments == removed.arguments);
        changes.push(match same_prompt.or(same_arguments) {
            Some(at) => change("example changed", (removed.line(), added.remove(at).line())),
            None => change("example removed", (removed.line(), String::new())),
        });
    }
    for example in added {
        changes.push(change("example added", (String::new(), example.line())));
    }
    changes
}
