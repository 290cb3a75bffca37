//! Which changes to a contract stop a handler from compiling.
//!
//! A typical handler reads arguments field by field, matches enums in full and builds results.

mod walk;

use std::collections::{BTreeMap, HashMap, HashSet};

use toolpact_build::__private::layout::{Layout, ToolNames, lay_out};
use toolpact_contract::{Contract, Diagnostic, Tool};
use toolpact_schema::child_pointer;

use crate::diff::{Aspect, Change};
pub use walk::RustChange;
use walk::TypeWalker;

/// Changes by their tool and path.
type ChangesByPath<'a> = BTreeMap<(String, String), Vec<&'a mut Change>>;

/// Sets `breaks_rust` on the changes between two contracts, and gives what else differs in Rust.
pub fn mark_breaks(
    old: &Contract,
    new: &Contract,
    changes: &mut [Change],
) -> Result<Vec<RustChange>, Vec<Diagnostic>> {
    let old = Version::of(old)?;
    let new = Version::of(new)?;
    let mut differences = output_differences(&old, &new);
    // The tools whose methods come or go.
    let mut unmatched = Vec::new();
    let mut kept = HashSet::new();
    for (before, after) in old.tools().zip(successors(&old, &new)) {
        let Some(after) = after else {
            unmatched.push(before);
            continue;
        };
        kept.insert(&after.0.name);
        let walk = TypeWalker::new(&before.0.name, [&old.layout, &new.layout]);
        differences.extend(tool_differences(walk, before, after));
    }
    unmatched.extend(new.tools().filter(|(tool, _)| !kept.contains(&tool.name)));
    unmatched.retain(|(tool, names)| !tool.policy.declaration_only || names.predicate.is_some());
    let with_methods: HashSet<_> = unmatched.iter().map(|(tool, _)| &tool.name).collect();

    let mut by_path = ChangesByPath::new();
    for change in changes {
        let changes_methods = change.path.is_empty() && with_methods.contains(&change.tool);
        change.breaks_rust = change.aspect == Aspect::RustType || changes_methods;
        let key = (change.tool.clone(), change.path.clone());
        by_path.entry(key).or_default().push(change);
    }

    differences.retain(|found| !mark_causes(&mut by_path, found));
    Ok(differences)
}

/// A contract with its Rust.
struct Version<'a> {
    contract: &'a Contract,
    layout: Layout,
}

/// A tool with its names in Rust.
type NamedTool<'a> = (&'a Tool, &'a ToolNames);

impl<'a> Version<'a> {
    fn of(contract: &'a Contract) -> Result<Self, Vec<Diagnostic>> {
        let layout = lay_out(contract)?;
        Ok(Self { contract, layout })
    }

    fn tools(&self) -> impl Iterator<Item = NamedTool<'_>> {
        self.contract.tools.iter().zip(&self.layout.tools)
    }
}

/// For each old tool, the new one that has its name or has that as an alias. Failing that, a
/// new tool whose `x-rust-name` keeps the method is the same tool to a handler.
fn successors<'a>(old: &Version<'_>, new: &'a Version<'_>) -> Vec<Option<NamedTool<'a>>> {
    let old_names: HashSet<_> = old.tools().map(|(tool, _)| &tool.name).collect();
    let mut by_name = HashMap::new();
    let mut added_by_method = HashMap::new();
    for (tool, names) in new.tools() {
        for name in tool.aliases.iter().chain([&tool.name]) {
            by_name.insert(name, (tool, names));
        }
        if !old_names.contains(&tool.name) {
            added_by_method.insert(&names.method, (tool, names));
        }
    }
    let successor = |(tool, names): NamedTool<'_>| {
        let named = by_name.get(&tool.name);
        named.or(added_by_method.get(&names.method)).copied()
    };
    old.tools().map(successor).collect()
}

fn tool_differences(
    mut walk: TypeWalker<'_>,
    (old_tool, old_names): NamedTool<'_>,
    (new_tool, new_names): NamedTool<'_>,
) -> Vec<RustChange> {
    let was_handled = !old_tool.policy.declaration_only;
    let is_handled = !new_tool.policy.declaration_only;
    let is_renamed = old_tool.name != new_tool.name;
    let name_path = if is_renamed { "/name" } else { "/x-rust-name" };
    let had_predicate = old_names.predicate.is_some();
    let has_predicate = new_names.predicate.is_some();
    let has_other_trait = old_names.trait_name != new_names.trait_name;
    let is_in_a_trait = is_handled || had_predicate;
    let signature = [
        ("/sync", is_handled && old_tool.sync != new_tool.sync),
        ("/declaration_only", was_handled != is_handled),
        ("/approval_mode", had_predicate != has_predicate),
        ("/x-rust-trait", is_in_a_trait && has_other_trait),
        (name_path, old_names.method != new_names.method),
    ];
    for (path, _) in signature.into_iter().filter(|(_, differs)| *differs) {
        walk.add(path, Aspect::Other, "the method changed");
    }
    if is_handled && old_names.returns.is_some() != new_names.returns.is_some() {
        walk.add("/returns", Aspect::Existence, "the method changed");
    }
    walk.types("/args", &old_names.arguments, &new_names.arguments);
    if let Some((from, to)) = old_names.returns.as_ref().zip(new_names.returns.as_ref()) {
        walk.results(from, to);
    }
    walk.differences
}

fn output_differences(old: &Version<'_>, new: &Version<'_>) -> Vec<RustChange> {
    let mut walk = TypeWalker::new("", [&old.layout, &new.layout]);
    for (output, from) in old.contract.outputs.iter().zip(&old.layout.outputs) {
        let mut outputs = new.contract.outputs.iter().zip(&new.layout.outputs);
        if let Some((_, to)) = outputs.find(|(other, _)| other.name == output.name) {
            walk.types(&child_pointer("/outputs", &output.name), from, to);
        }
    }
    walk.differences
}

/// Marks the changes that cause a break, and says whether there are any.
fn mark_causes(by_path: &mut ChangesByPath<'_>, found: &RustChange) -> bool {
    let RustChange { tool, path, .. } = found;
    let key = |ending: &str| (tool.to_owned(), format!("{path}{ending}"));
    let here = by_path.get_mut(&key("")).into_iter().flatten();
    let causes = here
        .filter(|change| Some(change.aspect) == found.aspect || change.aspect == Aspect::RustType);
    let is_explained = causes.map(|change| change.breaks_rust = true).count() > 0;
    if is_explained || found.aspect != Some(Aspect::Type) {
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
