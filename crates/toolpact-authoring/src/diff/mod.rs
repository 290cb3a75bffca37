//! What a change to a contract does to calls and results.
//!
//! Compiled shapes are compared, so the way a schema is written does not count. A difference is
//! harmless only where that is proved. Witnesses illustrate a grade, and never lower one.

mod annotations;
mod change;
mod children;
mod examples;
mod finding;
mod formats;
mod graph;
mod keys;
mod limits;
mod overlap;
mod prover;
mod rules;
mod samples;
mod schema;
mod tool;
mod values;
mod variants;
mod view;
mod witness;

use std::collections::HashMap;

pub use change::{Aspect, Change, Grade, Witness, code};

use toolpact_contract::{Contract, Tool};

/// Every difference in meaning, tool by tool. `breaks_rust` is left for the generator to set.
pub fn compare(old: &Contract, new: &Contract) -> Vec<Change> {
    fn by_name(contract: &Contract) -> HashMap<&str, &Tool> {
        let tools = contract.tools.iter();
        tools.map(|tool| (&*tool.name, tool)).collect()
    }

    let (old_tools, new_tools) = (by_name(old), by_name(new));
    let mut changes = tool::toolset(old, new);
    for before in &old.tools {
        changes.extend(match new_tools.get(&*before.name) {
            Some(after) => tool::changed(before, after),
            None => vec![tool::removed(before)],
        });
    }
    let is_new = |tool: &&Tool| !old_tools.contains_key(&*tool.name);
    let added = new.tools.iter().filter(is_new);
    changes.extend(added.map(tool::added));
    changes
}
