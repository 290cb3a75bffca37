//! What a change to a contract does to calls and results.
//!
//! Compiled shapes are compared, so the way a schema is written does not count. A difference is
//! harmless only where that is proved. Witnesses illustrate a grade, and never lower one.

mod annotations;
mod change;
mod children;
mod errors_and_outputs;
mod examples;
mod finding;
mod graph;
mod limits;
mod lost_safeguard;
mod named_types;
mod order;
mod overlap;
mod prover;
mod renames;
mod rules;
mod safeguards;
mod schema;
mod stale_texts;
mod tool;
mod unshaped;
mod values;
mod variants;
mod witness;

use std::collections::HashSet;

pub use change::{Aspect, Change, Grade, Witness, code};
pub use order::reordered;
pub use stale_texts::{StaleText, stale_texts};

use toolpact_contract::{Contract, Tool};

/// Every difference in meaning, tool by tool. `breaks_rust` is left for the generator to set.
pub fn compare(old: &Contract, new: &Contract) -> Vec<Change> {
    let mut new_tools = new.tools_by_name();
    new_tools.retain(|_, tool| !tool.is_search);
    let successor = |tool: &Tool| Some(&new_tools.get(&*tool.name)?.name);
    let kept: HashSet<_> = old.tools.iter().filter_map(successor).collect();
    let mut added = Vec::from_iter(&new.tools);
    added.retain(|tool| !kept.contains(&tool.name));

    let mut changes = tool::toolset(old, new);
    for before in &old.tools {
        match new_tools.get(&*before.name) {
            Some(after) => {
                changes.extend(renames::of_tool(before, after, &new_tools));
                changes.extend(tool::changed(before, after));
            }
            None => changes.extend(renames::of_removed(before, &added)),
        }
    }
    changes.extend(added.into_iter().map(tool::added));
    changes.extend(errors_and_outputs::errors(old, new));
    changes.extend(errors_and_outputs::outputs(old, new));
    named_types::attribute(old, new, &mut changes);
    changes
}
