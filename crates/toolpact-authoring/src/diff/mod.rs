//! What a change to a contract does to calls and results.
//!
//! Compiled shapes are compared, so the way a schema is written does not count. A difference is
//! harmless only where that is proved. Witnesses illustrate a grade, and never lower one.

mod aliases;
mod annotations;
mod change;
mod children;
mod examples;
mod finding;
mod formats;
mod graph;
mod keys;
mod limits;
mod named_types;
mod overlap;
mod prover;
mod renames;
mod rules;
mod samples;
mod schema;
mod tool;
mod values;
mod variants;
mod view;
mod witness;

use std::collections::HashSet;

pub use change::{Aspect, Change, Grade, Witness, code};

use toolpact_contract::Contract;

/// Every difference in meaning, tool by tool. `breaks_rust` is left for the generator to set.
pub fn compare(old: &Contract, new: &Contract) -> Vec<Change> {
    let mut new_tools = new.tools_by_name();
    new_tools.retain(|_, tool| !tool.is_search);
    let successors = old
        .tools
        .iter()
        .filter_map(|tool| new_tools.get(&*tool.name));
    let kept: HashSet<_> = successors.map(|tool| &tool.name).collect();
    let added: Vec<_> = new
        .tools
        .iter()
        .filter(|tool| !kept.contains(&tool.name))
        .collect();

    let mut changes = tool::toolset(old, new);
    for before in &old.tools {
        match new_tools.get(&*before.name) {
            Some(after) => {
                changes.extend(renames::of_tool(before, after));
                changes.extend(tool::changed(before, after));
            }
            None => changes.push(renames::with_suggestion(
                tool::removed(before),
                before,
                &added,
            )),
        }
    }
    changes.extend(added.into_iter().map(tool::added));
    named_types::attribute(old, new, &mut changes);
    changes
}
