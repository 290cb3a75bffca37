//! Reads `cases`, and checks each against the tools.

use std::collections::HashMap;

use toolpact_schema::{Json, shortened};

use super::examples::{self, Signature};
use crate::{
    model::{Case, Contract, Expectation, Message, Tool},
    report::Report,
    yaml::Node,
};

pub(super) const CASE_KEYS: &[&str] = &["history", "prompt", "expect"];
pub(super) const MESSAGE_KEYS: &[&str] =
    &["user", "assistant", "call", "arguments", "result", "error"];
pub(super) const EXPECT_KEYS: &[&str] = &["tool", "arguments"];

/// `has_all_tools` is false if one was left out for its errors, and a case may name that one.
pub(super) fn read(
    nodes: &[Node],
    contract: &Contract,
    has_all_tools: bool,
    report: &mut Report,
) -> Vec<Case> {
    let mut tools = contract.tools_by_name();
    tools.retain(|_, tool| !tool.is_search);
    let mut reader = CaseReader {
        contract,
        tools,
        has_all_tools,
        report,
    };
    nodes.iter().filter_map(|node| reader.case(node)).collect()
}

struct CaseReader<'a> {
    contract: &'a Contract,
    tools: HashMap<&'a str, &'a Tool>,
    has_all_tools: bool,
    report: &'a mut Report,
}

impl<'a> CaseReader<'a> {
    fn case(&mut self, node: &Node) -> Option<Case> {
        self.check_keys(node, "a case", CASE_KEYS)?;
        let steps = self.report.list_at(node, "history");
        if let Some(first) = steps.first().filter(|first| first.get("user").is_none()) {
            let help = "put `- user: ...` before this";
            self.missing(first, "a history starts with the user's words", help);
        }
        let history = steps.iter().filter_map(|step| self.message(step)).collect();
        let prompt = self.words(node, "prompt");
        let alternatives = node.get("expect").map_or(&[][..], Node::one_or_many);
        if alternatives.is_empty() {
            let help = "add `expect: {tool: ...}`, or `expect: {tool: null}` for no call";
            self.missing(node, "this case expects nothing", help);
        }
        let expected = alternatives.iter().filter_map(|one| self.expectation(one));
        let expected = expected.collect();
        Some(Case {
            history,
            prompt: prompt?,
            expected,
        })
    }

    fn check_keys(&mut self, node: &Node, place: &str, known: &[&str]) -> Option<()> {
        self.report.unknown_keys(node, place, known).then_some(())
    }

    fn missing(&mut self, node: &Node, message: &str, help: &str) {
        self.report.error("missing-key", &node.span, message, help);
    }

    /// The text under `key`, which no provider takes blank.
    fn words(&mut self, holder: &Node, key: &str) -> Option<String> {
        let text = holder
            .get(key)
            .map_or(Some(""), |node| self.report.text(key, node))?;
        if text.trim().is_empty() {
            let help = format!("write `{key}: ...`, with what is said");
            self.missing(holder, &format!("this has no `{key}`"), &help);
        }
        Some(text.to_owned())
    }

    fn message(&mut self, node: &Node) -> Option<Message> {
        self.check_keys(node, "a step of a history", MESSAGE_KEYS)?;
        let entries = node.entries()?;
        if let Some(speaker) = node.entry("user").or(node.entry("assistant")) {
            if let Some(other) = entries.iter().find(|entry| entry.key != speaker.key) {
                self.report
                    .conflict(other, speaker, "start each step with a `- ` of its own");
            }
            let words = self.words(node, &speaker.key)?;
            return Some(if speaker.key == "user" {
                Message::User(words)
            } else {
                Message::Assistant(words)
            });
        }
        let Some(name) = node.get("call") else {
            let message = "this step has no `user`, `assistant` or `call`";
            self.missing(node, message, "add one of the three");
            return None;
        };
        let tool = self.tool("call", name)?;
        let signature = Signature {
            arguments: &tool.arguments,
            returns: tool.returns.as_ref(),
            errors: &self.contract.errors,
        };
        let (arguments, answer) = examples::call(node, signature, self.report)?;
        Some(Message::Call {
            tool: tool.name.clone(),
            arguments,
            answer,
        })
    }

    fn expectation(&mut self, node: &Node) -> Option<Expectation> {
        self.check_keys(node, "`expect`", EXPECT_KEYS)?;
        let Some(name) = node.entry("tool") else {
            let help = "add `tool: ...`, or `tool: null` for no call";
            self.missing(node, "this expects no `tool`", help);
            return None;
        };
        if name.value.is_null() && name.value.written().is_none_or(str::is_empty) {
            let help = "name a tool, or write `tool: null` for no call";
            self.missing(node, "this `tool` is blank", help);
            return None;
        }
        if name.value.is_null() {
            if let Some(arguments) = node.entry("arguments") {
                let help = "name a tool, or remove the arguments";
                self.report.conflict(arguments, name, help);
            }
            return Some(Expectation {
                tool: None,
                arguments: Json::Null,
            });
        }
        let tool = self.tool("tool", &name.value)?;
        let arguments = examples::arguments(node, self.report)?;
        let refusal = tool.arguments.compiled.read_partial(&arguments).err();
        examples::report_refusal(refusal, node, "arguments", self.report);
        Some(Expectation {
            tool: Some(tool.name.clone()),
            arguments,
        })
    }

    fn tool(&mut self, key: &str, node: &Node) -> Option<&'a Tool> {
        let name = self.report.text(key, node)?;
        let tool = self.tools.get(name).copied();
        if tool.is_none() && self.has_all_tools {
            let names = self.contract.tools.iter().map(|tool| &*tool.name);
            let report = &mut *self.report;
            let help = report.did_you_mean(name, names, "name one of the contract's tools");
            let message = format!("unknown tool `{}`", shortened(name));
            report.error("unknown-value", &node.span, &message, &help);
        }
        tool
    }
}
