//! Finds a `secret` or an `enum_from` that is lost where the comparison of shapes does not look.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use toolpact_schema::{Node, NodeId, Rule, Schema};

use super::{
    change::Aspect,
    finding::{Effect, Finding},
};

type HasSafeguard = fn(&Node) -> bool;

pub(super) fn lost_safeguard(old: &Schema, new: &Schema) -> Option<Finding> {
    let is_lost = |has: HasSafeguard| {
        old.nodes().iter().any(has)
            && (is_deleted(old, new, has) || leaves_a_value_unguarded(old, new, has))
    };
    let message = if is_lost(Node::is_secret) {
        "a part is no longer secret, so logs and approvers get its value"
    } else if is_lost(|node| node.source.get("enum_from").is_some()) {
        "a part has lost its `enum_from`"
    } else {
        return None;
    };
    Some(Finding {
        weakens_safeguard: true,
        ..Finding::new(Effect::BEHAVIOURAL, Aspect::Other, message)
    })
}

/// Whether there are fewer, and one is gone from a subschema that is still there. That counts even if
/// another alternative for the same value keeps its own.
fn is_deleted(old: &Schema, new: &Schema, has: HasSafeguard) -> bool {
    let count = |schema: &Schema| schema.nodes().iter().filter(|node| has(node)).count();
    let mut guarded = old.nodes().iter().filter(|node| has(node));
    let lacks = |id: NodeId| !has(&new.nodes()[id]) && new.nodes()[id].source.get("$ref").is_none();
    count(new) < count(old) && guarded.any(|node| new.node_at(&node.pointer).is_some_and(lacks))
}

/// Follows both schemas from value to value, so that it does not matter which subschema has the keyword.
fn leaves_a_value_unguarded(old: &Schema, new: &Schema, has: HasSafeguard) -> bool {
    let mut seen = HashSet::new();
    let mut pending = vec![(vec![0], vec![0])];
    while let Some((before, after)) = pending.pop() {
        let before = old.with_nodes_in_place(before, Rule::in_place_nodes);
        let after = new.with_nodes_in_place(after, Rule::in_place_nodes);
        if after.iter().any(|id| has(&new.nodes()[*id])) {
            continue;
        }
        if before.iter().any(|id| has(&old.nodes()[*id])) {
            return true;
        }
        if seen.insert((before.clone(), after.clone())) {
            let mut new_children = children(new, &after);
            for (place, ids) in children(old, &before) {
                pending.extend(new_children.remove(place).map(|new_ids| (ids, new_ids)));
            }
        }
    }
    false
}

/// The subschemas for a value's items, members and keys, by their place, such as `/properties/pin`.
fn children<'s>(schema: &'s Schema, parents: &BTreeSet<NodeId>) -> BTreeMap<&'s str, Vec<NodeId>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for parent in parents.iter().map(|id| &schema.nodes()[*id]) {
        for id in parent.rules.iter().flat_map(|rule| rule.subschemas().1) {
            let pointer = schema.nodes()[id].pointer.as_str();
            let place = pointer.strip_prefix(&parent.pointer).unwrap_or(pointer);
            found.entry(place).or_default().push(id);
        }
    }
    found
}
