//! Which changes to a contract stop a handler from compiling.
//!
//! A typical handler reads arguments field by field, matches enums in full and builds results.

mod walk;

use std::collections::{BTreeMap, HashMap, HashSet};

use toolpact_build::__private::layout::{Layout, lay_out};
use toolpact_contract::{Contract, Diagnostic};

use crate::diff::{Aspect, Change};
use walk::{TypeDifference, TypeWalker};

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
type ChangesByPath<'a> = BTreeMap<(String, String), Vec<&'a mut Change>>;

/// Sets `breaks_rust` on the changes between two contracts, and gives what else differs in Rust.
pub fn mark_breaks(
    old: &Contract,
    new: &Contract,
    changes: &mut [Change],
) -> Result<Vec<RustChange>, Vec<Diagnostic>> {
    let (before, after) = (lay_out(old)?, lay_out(new)?);
    let positions = |contract: &Contract| -> HashMap<String, usize> {
        let names = contract.tools.iter().map(|tool| tool.name.clone());
        names.zip(0..).collect()
    };
    let (old_tools, new_tools) = (positions(old), positions(new));
    // A renamed tool whose `x-rust-name` keeps its method is the same tool to a handler.
    let named_tools = new.tools.iter().zip(&after.tools).enumerate();
    let added = named_tools.filter(|(_, (tool, _))| !old_tools.contains_key(&tool.name));
    let added_by_method: HashMap<_, _> =
        added.map(|(at, (_, names))| (&names.method, at)).collect();
    let by_alias = new.tools_by_name();
    let mut counterparts = Vec::new();
    for (tool, names) in old.tools.iter().zip(&before.tools) {
        let renamed = added_by_method.get(&names.method);
        let successor = by_alias
            .get(&*tool.name)
            .and_then(|successor| new_tools.get(&successor.name));
        counterparts.push(successor.or(renamed).copied());
    }
    let kept: HashSet<_> = counterparts.iter().flatten().collect();

    let mut by_path = ChangesByPath::new();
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
        let changes_methods = has_method(old, &before, removed) || has_method(new, &after, added);
        change.breaks_rust =
            change.aspect == Aspect::RustType || (change.path.is_empty() && changes_methods);
        let key = (change.tool.clone(), change.path.clone());
        by_path.entry(key).or_default().push(change);
    }

    let mut others = Vec::new();
    for ((tool, names), counterpart) in old.tools.iter().zip(&before.tools).zip(&counterparts) {
        let Some(index) = *counterpart else {
            continue;
        };
        let (new_tool, new_names) = (&new.tools[index], &after.tools[index]);
        let is_handled = !new_tool.policy.declaration_only;
        let mut walk = TypeWalker::new([&before, &after]);
        let mut check = |path, aspect, differs: bool| {
            if differs {
                walk.add(path, aspect, "the method changed".into());
            }
        };
        let sync_differs = is_handled && tool.sync != new_tool.sync;
        check("/sync", Aspect::Other, sync_differs);
        let handling_differs = is_handled == tool.policy.declaration_only;
        check("/declaration_only", Aspect::Other, handling_differs);
        let predicate_differs = names.predicate.is_some() != new_names.predicate.is_some();
        check("/approval_mode", Aspect::Other, predicate_differs);
        let name_differs = names.method != new_names.method;
        let name_path = if tool.name == new_tool.name {
            "/x-rust-name"
        } else {
            "/name"
        };
        check(name_path, Aspect::Other, name_differs);
        let result_differs = is_handled && names.returns.is_some() != new_names.returns.is_some();
        check("/returns", Aspect::Existence, result_differs);
        walk.types("/args", &names.arguments, &new_names.arguments);
        if let Some((from, to)) = names.returns.as_ref().zip(new_names.returns.as_ref()) {
            walk.results(from, to);
        }
        for found in walk.differences {
            if !mark_causes(&mut by_path, &tool.name, &found) {
                others.push(RustChange {
                    tool: tool.name.clone(),
                    path: found.path,
                    message: found.message,
                    breaks_rust: found.breaks_rust,
                });
            }
        }
    }
    Ok(others)
}

/// Marks the changes that cause a break, and says whether there are any.
fn mark_causes(by_path: &mut ChangesByPath<'_>, tool: &str, found: &TypeDifference) -> bool {
    let TypeDifference { path, aspect, .. } = found;
    let key = |ending: &str| (tool.to_owned(), format!("{path}{ending}"));
    let here = by_path.get_mut(&key("")).into_iter().flatten();
    let causes =
        here.filter(|change| Some(change.aspect) == *aspect || change.aspect == Aspect::RustType);
    let is_explained = causes.map(|change| change.breaks_rust = true).count() > 0;
    if is_explained || *aspect != Some(Aspect::Type) {
        return is_explained;
    }
    // A map becomes a struct, or a tuple a list, through changes to its parts. `0` sorts after `/`.
    let below = by_path
        .range_mut(key("/")..key("0"))
        .flat_map(|(_, all)| all);
    let causes = below.filter(|change| {
        matches!(change.aspect, Aspect::Existence | Aspect::Type)
            && !change.path[path.len() + 1..].contains('/')
    });
    causes.map(|change| change.breaks_rust = true).count() > 0
}
