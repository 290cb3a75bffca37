//! Applies rules exactly as JSON Schema does: no repairs, no defaults, no closed objects.

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
};

use super::{Faults, Members, NoSecrets, Node, NodeId, Problem, Rule, one_of};
use crate::{
    json::{Json, Map},
    text::{all_quoted, listed, quoted, shortened},
    types::Types,
};

/// A key for caches that compares values by address, without walking them. It holds the value, so
/// the address cannot be reused.
pub(crate) struct ByAddress(pub(crate) Json);

impl PartialEq for ByAddress {
    fn eq(&self, other: &Self) -> bool {
        match (self.0.address(), other.0.address()) {
            (None, None) => {
                std::mem::discriminant(&self.0) == std::mem::discriminant(&other.0)
                    && self.0 == other.0
            }
            (own, other) => own == other,
        }
    }
}

impl Eq for ByAddress {}

impl Hash for ByAddress {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0.address() {
            Some(address) => address.hash(state),
            None => self.0.hash(state),
        }
    }
}

type Validation<'s> = Result<(), Faults<'s>>;

/// Checks values against the nodes of one schema.
pub(crate) struct Validator<'s> {
    nodes: &'s [Node],
    /// The results for nodes that a `$ref` points to. Without them, references that meet again
    /// would take exponential time.
    verdicts: HashMap<(NodeId, ByAddress), Validation<'s>>,
    visits: usize,
}

impl<'s> Validator<'s> {
    pub(crate) fn new(nodes: &'s [Node]) -> Self {
        Self {
            nodes,
            verdicts: HashMap::new(),
            visits: 0,
        }
    }

    /// How many subschemas it has applied.
    pub(crate) fn visits(&self) -> usize {
        self.visits
    }

    pub(crate) fn node(&mut self, id: NodeId, value: &Json) -> Validation<'s> {
        self.visits += 1;
        let node = &self.nodes[id];
        if !node.is_referenced {
            return self.rules(&node.rules, value);
        }
        let key = (id, ByAddress(value.clone()));
        if let Some(verdict) = self.verdicts.get(&key) {
            return verdict.clone();
        }
        let verdict = self.rules(&node.rules, value);
        self.verdicts.insert(key, verdict.clone());
        verdict
    }

    pub(crate) fn rules(
        &mut self,
        rules: impl IntoIterator<Item = &'s Rule>,
        value: &Json,
    ) -> Validation<'s> {
        let mut faults = Faults::default();
        for rule in rules {
            self.rule(rule, value, &mut faults);
        }
        faults.or(())
    }

    fn apply(&mut self, nodes: &[NodeId], value: &Json, faults: &mut Faults<'s>) {
        for id in nodes {
            if let Err(found) = self.node(*id, value) {
                faults.add(found);
            }
        }
    }

    pub(crate) fn rule(&mut self, rule: &'s Rule, value: &Json, faults: &mut Faults<'s>) {
        let problem = match rule {
            Rule::Types(types) => {
                (!types.overlaps(Types::of(value))).then(|| Problem::wrong_type(*types))
            }
            Rule::Values(values) => (!values.contains(value))
                .then(|| Problem::expected(|| one_of(values.iter().map(shortened)))),
            Rule::Limit(limit) => (!limit.allows(value)).then(|| Problem::broken_limit(limit)),
            Rule::IntegerFormat(format) => format.broken_by(value).map(Problem::broken_limit),
            Rule::All(nodes) => return self.apply(nodes, value, faults),
            Rule::Union {
                branches,
                exclusive,
            } => self.union(branches, *exclusive, value),
            Rule::Not(node) => self
                .node(*node, value)
                .is_ok()
                .then(|| forbidden(&self.nodes[*node], value)),
            Rule::If {
                condition,
                then,
                otherwise,
            } => {
                let holds = self.node(*condition, value).is_ok();
                let branch = if holds { then } else { otherwise };
                return self.apply(branch.as_slice(), value, faults);
            }
            Rule::DependentSchema { key, node } if value.get(key).is_some() => {
                return self.apply(&[*node], value, faults);
            }
            Rule::DependentSchema { .. } => None,
            Rule::Items { .. } | Rule::UniqueItems | Rule::Contains { .. } => value
                .as_array()
                .and_then(|items| self.array_rule(rule, items, faults)),
            Rule::Members(_)
            | Rule::Required(_)
            | Rule::PropertyNames(_)
            | Rule::DependentRequired { .. } => {
                if let Some(members) = value.as_object() {
                    self.object_rule(rule, members, faults);
                }
                None
            }
        };
        if let Some(problem) = problem {
            faults.add(Faults::one(problem, value));
        }
    }

    fn union(&mut self, branches: &[NodeId], exclusive: bool, value: &Json) -> Option<Problem<'s>> {
        let mut matching = Vec::new();
        let mut attempts = Vec::new();
        for (index, branch) in branches.iter().enumerate() {
            match self.node(*branch, value) {
                Ok(()) if !exclusive => return None,
                Ok(()) => matching.push(index),
                Err(faults) => attempts.push(faults),
            }
        }
        if matching.len() == 1 {
            return None;
        }
        let nodes = self.nodes;
        let keys = branches.iter().map(|id| match &nodes[*id].rules[..] {
            [Rule::Required(keys)] if !keys.is_empty() => Some(&keys[..]),
            _ => None,
        });
        Some(match keys.collect() {
            Some(groups) if value.as_object().is_some() => Problem::key_choice(groups, exclusive),
            _ if matching.is_empty() => Problem::no_alternative(&attempts),
            _ => Problem::several_alternatives(matching),
        })
    }

    fn array_rule(
        &mut self,
        rule: &'s Rule,
        items: &[Json],
        faults: &mut Faults<'s>,
    ) -> Option<Problem<'s>> {
        match rule {
            Rule::Items { prefix, rest } => {
                let nodes = prefix.iter().chain(rest.iter().cycle());
                for (index, (item, node)) in items.iter().zip(nodes).enumerate() {
                    if let Err(found) = self.node(*node, item) {
                        faults.add_under(&index, found);
                    }
                }
                None
            }
            Rule::UniqueItems => {
                let mut seen = HashMap::new();
                let mut numbered = items.iter().enumerate();
                let (first, second) =
                    numbered.find_map(|(index, item)| Some((seen.insert(item, index)?, index)))?;
                Some(Problem::new(move |_| {
                    format!("expected unique items, but items {first} and {second} are equal")
                }))
            }
            Rule::Contains { node, min, max } => {
                let fits = |item: &&Json| self.node(*node, item).is_ok();
                let count = items.iter().filter(fits).count();
                let (side, bound) = match max {
                    Some(max) if count > *max => ("most", max),
                    _ if count < *min => ("least", min),
                    _ => return None,
                };
                let node = &self.nodes[*node];
                Some(Problem::new(move |_| {
                    let schema = shortened(node.shown());
                    format!("expected at {side} {bound} of the items to fit {schema}, got {count}")
                }))
            }
            _ => None,
        }
    }

    fn object_rule(&mut self, rule: &'s Rule, members: &Map, faults: &mut Faults<'s>) {
        let mut require = |names: &'s [String], because: Option<&'s str>| {
            for name in names.iter().filter(|name| !members.contains_key(*name)) {
                let problem = Problem::new(move |_| match because {
                    Some(key) => format!("missing, and required when {} is given", quoted(key)),
                    None => "missing, and required".into(),
                });
                faults.add_under(name, Faults::one(problem, &Json::Null));
            }
        };
        match rule {
            Rule::Required(names) => require(names, None),
            Rule::DependentRequired { key, needs } if members.contains_key(key) => {
                require(needs, Some(key));
            }
            Rule::Members(rule) => self.members(rule, members, faults),
            Rule::PropertyNames(node) => {
                for key in members.keys() {
                    if let Err(found) = self.node(*node, &key.as_str().into()) {
                        let problem = Problem::new(move |_| {
                            let reasons = found.messages(&NoSecrets);
                            let reasons = listed(reasons.map(|(_, message)| message));
                            format!("this key is not allowed: {reasons}")
                        });
                        faults.add_under(key, Faults::one(problem, &key.as_str().into()));
                    }
                }
            }
            _ => {}
        }
    }

    fn members(&mut self, rule: &'s Members, members: &Map, faults: &mut Faults<'s>) {
        for (key, value) in members {
            for node in rule.nodes_for(key) {
                if rule.rest == Some(node) && self.nodes[node].is_false() {
                    let patterns = || rule.patterns.iter().map(|(pattern, _)| pattern.as_str());
                    let keys = || rule.properties.keys().map(String::as_str);
                    let problem = Problem::unknown_key(move || keys().chain(patterns()).collect());
                    faults.add_under(key, Faults::one(problem, &key.as_str().into()));
                } else if let Err(found) = self.node(node, value) {
                    faults.add_under(key, found);
                }
            }
        }
    }
}

/// The problem of a value that fits `node`, which is the schema of a `not`.
fn forbidden<'s>(node: &'s Node, value: &Json) -> Problem<'s> {
    match &node.rules[..] {
        [Rule::Required(keys)] if value.as_object().is_some() => Problem::new(move |_| {
            let together = if keys.len() > 1 { " together" } else { "" };
            format!("{} must not be given{together}", all_quoted(keys))
        }),
        _ => Problem::expected(|| format!("a value that does not fit {}", shortened(node.shown()))),
    }
}
