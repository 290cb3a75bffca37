//! Proves that rules of one schema follow from rules of the other, as plain JSON Schema.
//! `false` means only that no proof was found.

use std::collections::HashSet;

use indexmap::IndexSet;
use toolpact_schema::{Members, NodeId, Object, Rule, ShapeId, Types};

use super::{limits, side::Side};

const MAX_WORK: usize = 2_000_000;
const MAX_DEPTH: usize = 200;

/// Which schema gives the facts. The other gives the goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Forward,
    Back,
}

/// What is known of a value.
pub(super) struct Facts<'f> {
    rules: Vec<&'f Rule>,
    types: Types,
    object: Option<&'f Object>,
}

type Claim = (Way, Vec<NodeId>, NodeId);

pub(super) struct Logic<'a> {
    sides: [Side<'a>; 2],
    /// Proved or being proved. A schema meets itself again only on a smaller value.
    assumed: IndexSet<Claim>,
    unproved: HashSet<Claim>,
    work: usize,
    depth: usize,
}

impl Way {
    fn reversed(self) -> Self {
        [Self::Back, Self::Forward][self as usize]
    }
}

impl<'f> Facts<'f> {
    pub(super) fn of_form(side: Side<'f>, id: ShapeId, types: Types, rules: &'f [Rule]) -> Self {
        let object = (types == Types::OBJECT).then(|| side.object(id));
        Self {
            rules: rules.iter().collect(),
            types,
            object,
        }
    }

    fn of_nodes(side: Side<'f>, nodes: &[NodeId]) -> Self {
        let mut facts = Self {
            rules: Vec::new(),
            types: Types::ALL,
            object: None,
        };
        let (mut waiting, mut seen) = (nodes.to_vec(), HashSet::new());
        while let Some(node) = waiting.pop() {
            let is_new = seen.insert(node);
            for rule in side.schema.nodes()[node].rules.iter().filter(|_| is_new) {
                match rule {
                    Rule::All(parts) => waiting.extend(parts),
                    Rule::Types(types) => facts.types = facts.types & *types,
                    _ => facts.rules.push(rule),
                }
            }
        }
        facts
    }

    fn has(&self, key: &str) -> bool {
        let field = self.object.and_then(|object| object.fields.get(key));
        field.is_some_and(|field| field.required)
            || (self.rules.iter()).any(
                |rule| matches!(rule, Rule::Required(keys) if keys.iter().any(|one| one == key)),
            )
    }

    fn lacks(&self, key: &str) -> bool {
        (self.object)
            .is_some_and(|object| object.extra.is_none() && !object.fields.contains_key(key))
    }
}

/// The rules of a node and of all that it includes, its types aside.
pub(super) fn rules_of(side: Side<'_>, node: NodeId) -> Vec<&Rule> {
    Facts::of_nodes(side, &[node]).rules
}

impl<'a> Logic<'a> {
    pub(super) fn new(old: Side<'a>, new: Side<'a>) -> Self {
        Self {
            sides: [old, new],
            assumed: IndexSet::new(),
            unproved: HashSet::new(),
            work: 0,
            depth: 0,
        }
    }

    /// The schema of the facts, and that of the goal.
    fn sides(&self, way: Way) -> (Side<'a>, Side<'a>) {
        (
            self.sides[way as usize],
            self.sides[way.reversed() as usize],
        )
    }

    pub(super) fn follows(&mut self, way: Way, facts: &Facts<'_>, goal: &Rule) -> bool {
        self.work += 1;
        if self.work > MAX_WORK || self.depth > MAX_DEPTH {
            return false;
        }
        self.depth += 1;
        let follows = !goal.applies_to().overlaps(facts.types)
            || facts.rules.iter().any(|fact| self.is_like(way, fact, goal))
            || self.by_parts(way, facts, goal)
            || facts
                .rules
                .iter()
                .any(|fact| self.by_cases(way, facts, fact, goal));
        self.depth -= 1;
        follows
    }

    fn meets(&mut self, way: Way, facts: &Facts<'_>, goal: NodeId) -> bool {
        let rules = &self.sides(way).1.schema.nodes()[goal].rules;
        rules.iter().all(|rule| self.follows(way, facts, rule))
    }

    /// Whether a value that meets all of `facts` meets `goal`. An absent goal asks nothing.
    fn implies(
        &mut self,
        way: Way,
        facts: impl IntoIterator<Item = NodeId>,
        goal: Option<NodeId>,
    ) -> bool {
        let Some(goal) = goal else { return true };
        let claim = (way, Vec::from_iter(facts), goal);
        let known = self.assumed.len();
        if self.unproved.contains(&claim) || !self.assumed.insert(claim.clone()) {
            return !self.unproved.contains(&claim);
        }
        let holds = self.meets(way, &Facts::of_nodes(self.sides(way).0, &claim.1), goal);
        if !holds {
            // What was proved since may rest on this claim.
            self.assumed.truncate(known);
            self.unproved.insert(claim);
        }
        holds
    }

    fn are_equal(&mut self, way: Way, fact: NodeId, goal: NodeId) -> bool {
        self.implies(way, [fact], Some(goal)) && self.implies(way.reversed(), [goal], Some(fact))
    }

    /// One fact of the goal's own keyword is enough.
    fn is_like(&mut self, way: Way, fact: &Rule, goal: &Rule) -> bool {
        use Rule::*;

        match (fact, goal) {
            (UniqueItems, UniqueItems) => true,
            (
                Items { prefix, rest },
                Items {
                    prefix: wanted,
                    rest: wanted_rest,
                },
            ) => {
                let at = |list: &[NodeId], rest: &Option<NodeId>, index| {
                    list.get::<usize>(index).copied().or(*rest)
                };
                (0..=prefix.len().max(wanted.len())).all(|index| {
                    self.implies(way, at(prefix, rest, index), at(wanted, wanted_rest, index))
                })
            }
            (
                Contains { node, min, max },
                Contains {
                    node: wanted,
                    min: least,
                    max: most,
                },
            ) => {
                min >= least
                    && self.implies(way, [*node], Some(*wanted))
                    && most.is_none_or(|most| {
                        max.is_some_and(|max| max <= most) && self.are_equal(way, *node, *wanted)
                    })
            }
            (Members(own), Members(wanted)) => self.members(way, own, wanted),
            (PropertyNames(own), PropertyNames(wanted)) => self.implies(way, [*own], Some(*wanted)),
            (
                DependentRequired { key, needs },
                DependentRequired {
                    key: other,
                    needs: wanted,
                },
            ) => key == other && wanted.iter().all(|name| needs.contains(name)),
            (
                DependentSchema { key, node },
                DependentSchema {
                    key: other,
                    node: wanted,
                },
            ) => key == other && self.implies(way, [*node], Some(*wanted)),
            (Not(own), Not(wanted)) => self.implies(way.reversed(), [*wanted], Some(*own)),
            (
                Union { branches, .. },
                Union {
                    branches: wanted,
                    exclusive: false,
                },
            ) => (branches.iter()).all(|own| {
                wanted
                    .iter()
                    .any(|other| self.implies(way, [*own], Some(*other)))
            }),
            (
                Union {
                    branches,
                    exclusive: true,
                },
                Union {
                    branches: wanted, ..
                },
            ) => {
                let mut left = wanted.clone();
                branches.len() == wanted.len()
                    && branches.iter().all(|own| {
                        let twin = left
                            .iter()
                            .position(|other| self.are_equal(way, *own, *other));
                        twin.map(|at| left.remove(at)).is_some()
                    })
            }
            (
                If {
                    condition,
                    then,
                    otherwise,
                },
                If {
                    condition: test,
                    then: yes,
                    otherwise: no,
                },
            ) => {
                self.are_equal(way, *condition, *test)
                    && self.implies(way, *then, *yes)
                    && self.implies(way, *otherwise, *no)
            }
            _ => false,
        }
    }

    fn members(&mut self, way: Way, own: &Members, wanted: &Members) -> bool {
        let twin = |members: &Members, text: &str| {
            let mut patterns = members.patterns.iter();
            patterns.find_map(|(pattern, node)| (pattern.as_str() == text).then_some(*node))
        };
        let own_nodes = || {
            own.patterns
                .iter()
                .map(|(_, node)| Some(*node))
                .chain([own.rest])
        };
        own.properties
            .keys()
            .chain(wanted.properties.keys())
            .all(|key| {
                (wanted.nodes_for(key).into_iter())
                    .all(|node| self.implies(way, own.nodes_for(key), Some(node)))
            })
            && wanted
                .patterns
                .iter()
                .all(|(pattern, node)| match twin(own, pattern.as_str()) {
                    Some(twin) => self.implies(way, [twin], Some(*node)),
                    None => own_nodes().all(|fact| self.implies(way, fact, Some(*node))),
                })
            && own.patterns.iter().all(|(pattern, node)| {
                twin(wanted, pattern.as_str()).is_some() || self.implies(way, [*node], wanted.rest)
            })
            && self.implies(way, own.rest, wanted.rest)
    }

    /// Takes the goal apart.
    fn by_parts(&mut self, way: Way, facts: &Facts<'_>, goal: &Rule) -> bool {
        match goal {
            Rule::Types(types) => facts.types.without(*types) == Types::NONE,
            Rule::Limit(limit) => {
                let known = facts.rules.iter().filter_map(|rule| match rule {
                    Rule::Limit(known) => Some(std::slice::from_ref(known)),
                    Rule::IntegerFormat(format) => Some(&format.bounds[..]),
                    _ => None,
                });
                let known = known
                    .flatten()
                    .filter(|known| known.applies_to() == limit.applies_to());
                limits::follows(&Vec::from_iter(known), facts.types, limit)
            }
            Rule::IntegerFormat(format) => {
                let mut bounds = format.bounds.iter().cloned();
                bounds.all(|bound| self.by_parts(way, facts, &Rule::Limit(bound)))
            }
            Rule::Required(keys) => keys.iter().all(|key| facts.has(key)),
            Rule::PropertyNames(node) => {
                let any_key = Facts {
                    rules: Vec::new(),
                    types: Types::STRING,
                    object: None,
                };
                self.meets(way, &any_key, *node)
            }
            Rule::DependentRequired { key, needs } => {
                facts.lacks(key) || needs.iter().all(|name| facts.has(name))
            }
            Rule::DependentSchema { key, node } => {
                facts.lacks(key) || self.meets(way, facts, *node)
            }
            Rule::All(nodes) => nodes.iter().all(|node| self.meets(way, facts, *node)),
            Rule::Union {
                branches,
                exclusive,
            } => {
                let mut open = branches.clone();
                open.retain(|node| !self.excludes(way, facts, *node));
                (!exclusive || open.len() == 1)
                    && open.iter().any(|node| self.meets(way, facts, *node))
            }
            Rule::Not(node) => self.excludes(way, facts, *node),
            Rule::If {
                condition,
                then,
                otherwise,
            } => {
                (self.excludes(way, facts, *condition)
                    || then.is_none_or(|node| self.meets(way, facts, node)))
                    && otherwise.is_none_or(|node| self.meets(way, facts, node))
            }
            _ => false,
        }
    }

    /// Takes a fact apart.
    fn by_cases(&mut self, way: Way, facts: &Facts<'_>, fact: &Rule, goal: &Rule) -> bool {
        let (own, other) = self.sides(way);
        match fact {
            Rule::Values(values) => (values.iter()).all(|value| {
                !facts.types.overlaps(Types::of(value)) || other.schema.meets(goal, value)
            }),
            Rule::Union { branches, .. } => branches.iter().all(|branch| {
                let mut case = Facts::of_nodes(own, &[*branch]);
                (case.types, case.object) = (case.types & facts.types, facts.object);
                self.follows(way, &case, goal)
            }),
            _ => false,
        }
    }

    /// Whether no value with these facts meets `node`.
    fn excludes(&self, way: Way, facts: &Facts<'_>, node: NodeId) -> bool {
        let (own, other) = self.sides(way);
        let test = Facts::of_nodes(other, &[node]);
        let never_meets = |key: &String, node: NodeId| {
            let field = facts.object.and_then(|object| object.fields.get(key));
            let values = field.and_then(|field| own.values(field.edge.shape, Types::ALL));
            (facts.has(key) || test.has(key))
                && values.is_some_and(|values| {
                    !values
                        .iter()
                        .any(|value| other.schema.conforms(node, value))
                })
        };
        !facts.types.overlaps(test.types)
            || test.rules.iter().any(|rule| match rule {
                Rule::Required(keys) => keys.iter().any(|key| facts.lacks(key)),
                Rule::Members(members) => {
                    (members.properties.iter()).any(|(key, node)| never_meets(key, *node))
                }
                _ => false,
            })
    }
}
