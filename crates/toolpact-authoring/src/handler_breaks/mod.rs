//! Which changes to a contract stop a handler from compiling.
//!
//! The handler in mind reads arguments field by field, matches enums in full and builds results.

mod walk;

use std::collections::{BTreeMap, HashMap, HashSet};

use toolpact_build::__private::layout::{Layout, lay_out};
use toolpact_contract::{Contract, Diagnostic};

use crate::diff::{Aspect, Change};
use walk::{Break, Walk};

/// A difference in generated code that no change in meaning accounts for.
pub struct RustChange {
    /// The tool's name.
    pub tool: String,
    /// As in a [`Change`].
    pub path: String,
    /// What differs.
    pub message: String,
    /// As in a [`Change`].
    pub breaks_rust: bool,
}

/// Changes by their tool and path.
type Places<'a> = BTreeMap<(String, String), Vec<&'a mut Change>>;

/// Sets `breaks_rust` on the changes between two contracts, and gives what else differs in Rust.
pub fn mark_breaks(
    old: &Contract,
    new: &Contract,
    changes: &mut [Change],
) -> Result<Vec<RustChange>, Vec<Diagnostic>> {
    let (before, after) = (lay_out(old)?, lay_out(new)?);
    let positions = |contract: &Contract| -> HashMap<String, usize> {
        contract
            .tools
            .iter()
            .map(|tool| tool.name.clone())
            .zip(0..)
            .collect()
    };
    let (old_tools, new_tools) = (positions(old), positions(new));
    // A renamed tool whose `x-rust-name` keeps its method is the same tool to a handler.
    let added_by_method: HashMap<_, _> = (new.tools.iter().zip(&after.tools).enumerate())
        .filter(|(_, (tool, _))| !old_tools.contains_key(&tool.name))
        .map(|(index, (_, names))| (&names.method, index))
        .collect();
    let counterparts: Vec<Option<usize>> = (old.tools.iter().zip(&before.tools))
        .map(|(tool, names)| {
            new_tools
                .get(&tool.name)
                .or(added_by_method.get(&names.method))
                .copied()
        })
        .collect();
    let kept: HashSet<_> = counterparts.iter().flatten().collect();

    let mut at = Places::new();
    for change in changes {
        let has_method = |contract: &Contract, names: &Layout, index: Option<&usize>| {
            index.is_some_and(|at| {
                !contract.tools[*at].policy.declaration_only || names.tools[*at].predicate.is_some()
            })
        };
        let removed = old_tools
            .get(&change.tool)
            .filter(|at| counterparts[**at].is_none());
        let added = new_tools.get(&change.tool).filter(|at| !kept.contains(at));
        change.breaks_rust = change.path.is_empty()
            && (has_method(old, &before, removed) || has_method(new, &after, added));
        at.entry((change.tool.clone(), change.path.clone()))
            .or_default()
            .push(change);
    }

    let mut others = Vec::new();
    for ((tool, names), counterpart) in old.tools.iter().zip(&before.tools).zip(&counterparts) {
        let Some(index) = *counterpart else {
            continue;
        };
        let (new_tool, new_names) = (&new.tools[index], &after.tools[index]);
        let is_handled = !new_tool.policy.declaration_only;
        let mut walk = Walk::new([&before, &after]);
        for (path, aspect, differs) in [
            (
                "/sync",
                Aspect::Other,
                is_handled && tool.sync != new_tool.sync,
            ),
            (
                "/declaration_only",
                Aspect::Other,
                is_handled == tool.policy.declaration_only,
            ),
            (
                "/approval_mode",
                Aspect::Other,
                names.predicate.is_some() != new_names.predicate.is_some(),
            ),
            (
                "/x-rust-name",
                Aspect::Other,
                names.method != new_names.method,
            ),
            (
                "/returns",
                Aspect::Existence,
                is_handled && names.returns.is_some() != new_names.returns.is_some(),
            ),
        ] {
            if differs {
                walk.add(path, aspect, "the method changed".into());
            }
        }
        walk.types("/args", &names.arguments, &new_names.arguments);
        if let Some((from, to)) = names.returns.as_ref().zip(new_names.returns.as_ref()) {
            walk.results(from, to);
        }
        for found in walk.breaks {
            if !blame(&mut at, &tool.name, &found) {
                others.push(RustChange {
                    tool: tool.name.clone(),
                    path: found.path,
                    message: found.message,
                    breaks_rust: found.is_felt,
                });
            }
        }
    }
    Ok(others)
}

/// Marks the changes that cause a break, and says whether there are any.
fn blame(at: &mut Places<'_>, tool: &str, Break { path, aspect, .. }: &Break) -> bool {
    let key = |ending: &str| (tool.to_owned(), format!("{path}{ending}"));
    let here = at.get_mut(&key("")).into_iter().flatten();
    let causes = here.filter(|change| Some(change.aspect) == *aspect);
    let is_explained = causes.map(|change| change.breaks_rust = true).count() > 0;
    if is_explained || *aspect != Some(Aspect::Type) {
        return is_explained;
    }
    // A map becomes a struct, or a tuple a list, through changes to its parts. `0` follows `/`.
    let below = at.range_mut(key("/")..key("0")).flat_map(|(_, all)| all);
    let causes = below.filter(|change| {
        matches!(change.aspect, Aspect::Existence | Aspect::Type)
            && !change.path[path.len() + 1..].contains('/')
    });
    causes.map(|change| change.breaks_rust = true).count() > 0
}
