//! How each tool fares in a log of calls.

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde_json::{Value, json};
use toolpact_contract::Contract;
use toolpact_schema::shortened;

use crate::terminal::{self, counted};

/// A log of any length takes no more memory than this many tools, each with this many kinds of fault.
const MAX_KINDS: usize = 2_000;
const OTHER_TOOLS: &str = "(other names)";
const NO_CALL: &str = "(not a call)";

/// A fault or a repair.
pub struct Remark {
    pub path: String,
    pub message: String,
}

#[derive(Default)]
pub struct Summary(IndexMap<String, Counts>);

#[derive(Default)]
struct Counts {
    calls: usize,
    refused: usize,
    repaired: usize,
    /// By their kind: how many calls had it, and the first one's words. Those of refusals are marked `true`.
    faults: IndexMap<(bool, String), (usize, String)>,
}

/// A fault without its value and the indexes in its path, which differ from call to call.
fn kind_of(Remark { path, message }: &Remark) -> String {
    let is_name = |step: &&str| step.parse::<usize>().is_err();
    let steps = Vec::from_iter(path.split('/').filter(is_name));
    let rule = if message.starts_with("read ") {
        ""
    } else {
        message.split([',', ';']).next().unwrap_or_default()
    };
    format!("{} {rule}", steps.join("/"))
}

impl Counts {
    /// A cause of refusals comes before any repair.
    fn commonest_fault(&self) -> Option<&(usize, String)> {
        let faults = self.faults.iter().rev();
        faults
            .max_by_key(|((is_refusal, _), (count, _))| (*is_refusal, *count))
            .map(|(_, fault)| fault)
    }
}

impl Summary {
    /// A line that is no call has no tool.
    pub fn add(&mut self, tool: Option<&str>, is_refused: bool, remarks: &[Remark]) {
        let tool = tool.unwrap_or(NO_CALL);
        let has_room = !is_refused || self.0.len() < MAX_KINDS || self.0.contains_key(tool);
        let name = if has_room { tool } else { OTHER_TOOLS };
        let counts = self.0.entry(name.to_owned()).or_default();
        let kinds = IndexMap::<_, _>::from_iter(remarks.iter().map(|one| (kind_of(one), one)));
        counts.calls += 1;
        counts.refused += usize::from(is_refused);
        counts.repaired += usize::from(!is_refused && !kinds.is_empty());
        for (kind, Remark { path, message }) in kinds {
            let words = if path.is_empty() {
                message.to_owned()
            } else {
                format!("{path}: {message}")
            };
            let key = (is_refused, kind);
            counts.faults.entry(key).or_insert((0, words)).0 += 1;
            counts.faults.truncate(MAX_KINDS);
        }
    }

    fn total(&self, count: fn(&Counts) -> usize) -> usize {
        self.0.values().map(count).sum()
    }

    pub fn has_refusals(&self) -> bool {
        self.total(|counts| counts.refused) > 0
    }

    pub fn totals(&self) -> String {
        let calls = self.total(|counts| counts.calls);
        let refused = self.total(|counts| counts.refused);
        let repaired = self.total(|counts| counts.repaired);
        format!(
            "{}: {} accepted ({repaired} repaired), {refused} refused\n",
            counted(calls, "call"),
            calls - refused
        )
    }

    /// One more good call is assumed of each tool, so that a single bad call does not outrank seven in ten.
    fn worst_first(&self) -> Vec<(&String, &Counts)> {
        let rank = |counts: &Counts| {
            [counts.refused, counts.repaired].map(|count| count * 1_000_000 / (counts.calls + 1))
        };
        let mut tools = Vec::from_iter(&self.0);
        tools.sort_by_key(|(name, counts)| (Reverse((rank(counts), counts.calls)), *name));
        tools
    }

    fn never_called<'a>(&self, contract: &'a Contract) -> Vec<&'a str> {
        let names = contract.tools.iter().map(|tool| tool.name.as_str());
        names.filter(|name| !self.0.contains_key(*name)).collect()
    }

    pub fn to_text(&self, contract: &Contract) -> String {
        let widths = self.0.keys().map(|name| shortened(name).chars().count());
        let width = widths.fold("tool".len(), usize::max);
        let mut lines = vec![format!(
            "{:width$}  {:>6}  {:>11}  {:>11}  commonest fault",
            "tool", "calls", "refused", "repaired"
        )];
        for (name, counts) in self.worst_first() {
            let percent = |count| 100.0 * (count as f64 / counts.calls as f64);
            let share = |count: usize| format!("{count} ({:.0}%)", percent(count));
            let [refused, repaired] = [counts.refused, counts.repaired].map(share);
            let fault = counts.commonest_fault();
            let fault = fault.map_or(String::new(), |(count, words)| format!("{count}x {words}"));
            lines.push(format!(
                "{:width$}  {:>6}  {refused:>11}  {repaired:>11}  {fault}",
                shortened(name),
                counts.calls
            ));
        }
        let never_called = self.never_called(contract);
        if !never_called.is_empty() {
            lines.push(format!("\nNever called: {}", never_called.join(", ")));
        }
        terminal::lines(lines.join("\n").lines().map(str::trim_end))
    }

    pub fn to_json(&self, contract: &Contract) -> Value {
        let tools = self.worst_first().into_iter().map(|(name, counts)| {
            let fault = counts.commonest_fault().map(|(count, words)| json!({"count": count, "message": words}));
            json!({"tool": name, "calls": counts.calls, "refused": counts.refused, "repaired": counts.repaired, "commonest_fault": fault})
        });
        json!({"tools": Value::from_iter(tools), "never_called": self.never_called(contract)})
    }
}
