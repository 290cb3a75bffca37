//! Merges everything said about one object into its fields.

use std::{collections::HashSet, sync::Arc};

use indexmap::{IndexMap, IndexSet};

use super::{
    Field, Kind, Object, Shape,
    builder::{RuleRef, ShapeBuilder},
};
use crate::{
    json::{Json, needs_escape},
    rules::{Members, Node, NodeId, Rule},
    types::Types,
};

impl ShapeBuilder<'_> {
    pub(super) fn members(&self, rule_refs: &[RuleRef]) -> Vec<Arc<Members>> {
        let members = self.rules(rule_refs).filter_map(|rule| match rule {
            Rule::Members(members) => Some(members.clone()),
            _ => None,
        });
        members.collect()
    }

    pub(super) fn lists_properties(&self, rule_refs: &[RuleRef]) -> bool {
        self.members(rule_refs)
            .iter()
            .any(|members| members.lists_properties)
    }

    pub(super) fn object(&mut self, rule_refs: &[RuleRef]) -> Shape {
        let parts = self.members(rule_refs);
        let mut required = IndexSet::new();
        for rule in self.rules(rule_refs) {
            if let Rule::Required(names) = rule {
                required.extend(names.iter().cloned());
            }
        }
        let has_patterns = parts.iter().any(|part| !part.patterns.is_empty());
        let closed_by_listing = self.lists_properties(rule_refs)
            && !has_patterns
            && parts.iter().all(|part| part.rest.is_none());

        let lookups = parts.iter().map(|part| 1 + part.patterns.len()).sum();
        let mut sources: IndexMap<String, Vec<NodeId>> = IndexMap::new();
        let nodes_for = |key: &str| parts.iter().flat_map(|part| part.nodes_for(key)).collect();
        for key in parts
            .iter()
            .flat_map(|part| part.properties.keys())
            .chain(&required)
            .take_while(|_| self.count_work(lookups))
        {
            sources.entry(key.clone()).or_insert_with(|| nodes_for(key));
        }
        if closed_by_listing {
            for (key, declarations) in self.conditional_properties(rule_refs) {
                let nodes = sources.entry(key).or_default();
                if nodes.is_empty() {
                    nodes.extend(self.any_of(declarations));
                }
            }
        }
        let mut fields = IndexMap::with_capacity(sources.len());
        for (key, nodes) in sources {
            let field = self.field(&nodes, required.contains(&key));
            fields.insert(key, field);
        }
        let has_plain_keys = !fields.keys().flat_map(|key| key.bytes()).any(needs_escape);

        let extra = self.extra_nodes(&parts).filter(|_| !closed_by_listing);
        let extra = extra.map(|nodes| self.shape_ref(&nodes));
        let kind = Kind::Object(Object {
            fields,
            extra,
            has_plain_keys,
        });
        self.shape_with_rules(kind, Types::OBJECT, rule_refs, |rule| match rule {
            Rule::Members(part) => !part.patterns.is_empty(),
            Rule::Required(_) => false,
            // zod writes this on every map, and every key meets it.
            Rule::PropertyNames(node) => !matches!(
                self.nodes[*node].rules[..],
                [] | [Rule::Types(Types::STRING)]
            ),
            _ => true,
        })
    }

    /// The field that these subschemas declare.
    fn field(&mut self, declarations: &[NodeId], required: bool) -> Field {
        let shape_ref = self.shape_ref(declarations);
        let sources = || shape_ref.nodes.iter().map(|id| &self.nodes[*id].source);
        let default = sources().find_map(|source| source.get("default"));
        Field {
            required,
            default: default
                .filter(|value| !required && !value.is_null())
                .cloned(),
            aliases: self.aliases(declarations),
            is_clearable: sources().any(|source| source.is_set("clearable")),
            shape_ref,
        }
    }

    fn aliases(&self, declarations: &[NodeId]) -> Vec<String> {
        let aliases = declarations
            .iter()
            .flat_map(|id| self.nodes[*id].source.items_at("aliases"));
        let distinct: IndexSet<_> = aliases.filter_map(Json::as_str).collect();
        distinct.into_iter().map(str::to_owned).collect()
    }

    /// What every unlisted key's value must meet, or `None` if there can be no such key.
    fn extra_nodes(&self, parts: &[Arc<Members>]) -> Option<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for part in parts {
            let forbids_rest = part.rest.is_some_and(|rest| self.nodes[rest].is_false());
            match part.patterns[..] {
                [] if forbids_rest => return None,
                [] => nodes.extend(part.rest),
                [(_, only)] if forbids_rest => nodes.push(only),
                _ => {}
            }
        }
        Some(nodes)
    }

    /// The properties that `if`, `dependentSchemas` or a checked union bring in, each with the
    /// nodes that declare it. A closed object must allow them too. A property that only a condition
    /// tests has no such node.
    fn conditional_properties(&self, rule_refs: &[RuleRef]) -> IndexMap<String, Vec<NodeId>> {
        let mut found: IndexMap<String, Vec<NodeId>> = IndexMap::new();
        let mut seen = HashSet::new();
        let mut waiting: Vec<_> = self.rules(rule_refs).map(|rule| (rule, true)).collect();
        waiting.retain(|(rule, _)| !matches!(rule, Rule::Members(_)));
        waiting.reverse();
        while let Some((rule, declares)) = waiting.pop().filter(|_| self.count_work(1)) {
            let tested = match rule {
                Rule::Members(members) => {
                    for (key, node) in &members.properties {
                        found
                            .entry(key.clone())
                            .or_default()
                            .extend(declares.then_some(node));
                    }
                    continue;
                }
                Rule::Not(_) => continue,
                Rule::If { condition, .. } => Some(*condition),
                _ => None,
            };
            for node in rule.in_place_nodes().into_iter().rev() {
                if seen.insert(node) {
                    let declares = declares && tested != Some(node);
                    let rules = self.nodes[node].rules.iter().rev();
                    waiting.extend(rules.map(|rule| (rule, declares)));
                }
            }
        }
        found
    }

    /// A node that takes what any of `branches` takes.
    fn any_of(&mut self, branches: Vec<NodeId>) -> Option<NodeId> {
        let (&first, others) = branches.split_first()?;
        if others.is_empty() {
            return Some(first);
        }
        if let Some(known) = self.alternatives.get(&branches) {
            return Some(*known);
        }
        let id = self.nodes.len();
        self.alternatives.insert(branches.clone(), id);
        let description = self.nodes[first].source.get("description").cloned();
        self.nodes.push(Node {
            pointer: self.nodes[first].pointer.clone(),
            source: Json::object(description.map(|text| ("description", text))),
            rules: vec![Rule::Union {
                branches,
                exclusive: false,
            }],
            is_referenced: false,
        });
        Some(id)
    }
}
