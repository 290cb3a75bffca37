//! Proves that rules of one schema follow from rules of the other, as plain JSON Schema.
//! `false` means only that no proof was found.
//!
//! `contains`, `if`, `not` and `dependentSchemas` follow only from their equals.

use std::{collections::HashSet, iter::zip};

use indexmap::IndexSet;
use toolpact_contract::view::SchemaView;
use toolpact_schema::{Json, Members, NodeId, Object, Rule, ShapeId, Types};

use super::limits;

const MAX_WORK: usize = 2_000_000;
const MAX_DEPTH: usize = 200;

/// Which schema gives the facts: the old one if `Forward`. The other gives the goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// What is known about a value: the premises of a proof.
pub(super) struct Facts<'f> {
    rules: Vec<&'f Rule>,
    types: Types,
    object: Option<&'f Object>,
}

/// The statement that a value valid under all the listed nodes is valid under the last.
type Claim = (Direction, Vec<NodeId>, NodeId);

/// Searches for proofs of implication within a budget, and caches the outcomes.
pub(super) struct Prover<'a> {
    sides: [SchemaView<'a>; 2],
    /// Proved or being proved. Assuming the latter is sound, as recursion is on a smaller value.
    assumed: IndexSet<Claim>,
    unproved: HashSet<Claim>,
    work: usize,
    depth: usize,
}

impl Direction {
    fn reversed(self) -> Self {
        [Self::Backward, Self::Forward][self as usize]
    }
}

impl<'f> Facts<'f> {
    pub(super) fn of_variant(
        side: SchemaView<'f>,
        id: ShapeId,
        types: Types,
        rules: &'f [Rule],
    ) -> Self {
        let object = (types == Types::OBJECT).then(|| side.object(id));
        Self {
            rules: rules.iter().collect(),
            types,
            object,
        }
    }

    fn of_types(types: Types) -> Self {
        Self {
            rules: Vec::new(),
            types,
            object: None,
        }
    }

    fn of_nodes(side: SchemaView<'f>, nodes: &[NodeId]) -> Self {
        let mut facts = Self::of_types(Types::ALL);
        for rule in side.rules_of(nodes) {
            match rule {
                Rule::Types(types) => facts.types = facts.types & *types,
                _ => facts.rules.push(rule),
            }
        }
        facts
    }

    fn has(&self, key: &str) -> bool {
        let field = self.object.and_then(|object| object.fields.get(key));
        field.is_some_and(|field| field.required)
            || self.rules.iter().any(
                |rule| matches!(rule, Rule::Required(keys) if keys.iter().any(|one| one == key)),
            )
    }

    fn lacks(&self, key: &str) -> bool {
        self.object
            .is_some_and(|object| object.extra.is_none() && !object.fields.contains_key(key))
    }
}

impl<'a> Prover<'a> {
    pub(super) fn new(old: SchemaView<'a>, new: SchemaView<'a>) -> Self {
        Self {
            sides: [old, new],
            assumed: IndexSet::new(),
            unproved: HashSet::new(),
            work: 0,
            depth: 0,
        }
    }

    /// The schema of the facts, and that of the goal.
    fn sides(&self, way: Direction) -> (SchemaView<'a>, SchemaView<'a>) {
        let side = |way: Direction| self.sides[way as usize];
        (side(way), side(way.reversed()))
    }

    pub(super) fn follows(&mut self, way: Direction, facts: &Facts<'_>, goal: &Rule) -> bool {
        self.work += 1;
        if self.work > MAX_WORK || self.depth > MAX_DEPTH {
            return false;
        }
        self.depth += 1;
        let rules = || facts.rules.iter();
        let follows = !goal.applies_to().overlaps(facts.types)
            || rules().any(|fact| self.by_same_keyword(way, fact, goal))
            || self.by_splitting_goal(way, facts, goal)
            || rules().any(|fact| self.by_splitting_fact(way, facts, fact, goal));
        self.depth -= 1;
        follows
    }

    fn meets(&mut self, way: Direction, facts: &Facts<'_>, goal: NodeId) -> bool {
        let rules = &self.sides(way).1.schema.nodes()[goal].rules;
        rules.iter().all(|rule| self.follows(way, facts, rule))
    }

    /// Whether a value that meets all of `facts` meets `goal`. An absent goal asks nothing.
    fn implies(
        &mut self,
        way: Direction,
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

    fn are_equal(&mut self, way: Direction, fact: NodeId, goal: NodeId) -> bool {
        self.implies(way, [fact], Some(goal)) && self.implies(way.reversed(), [goal], Some(fact))
    }

    fn are_equal_sets(&mut self, way: Direction, own: &[NodeId], wanted: &[NodeId]) -> bool {
        let mut left = wanted.to_vec();
        own.len() == wanted.len()
            && own.iter().all(|own| {
                let equal = left.iter().position(|one| self.are_equal(way, *own, *one));
                equal.map(|at| left.remove(at)).is_some()
            })
    }

    /// Whether `fact` alone implies a goal with the same keyword.
    fn by_same_keyword(&mut self, way: Direction, fact: &Rule, goal: &Rule) -> bool {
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
            (Members(own), Members(wanted)) => self.members(way, own, wanted),
            (PropertyNames(own), PropertyNames(wanted)) => self.implies(way, [*own], Some(*wanted)),
            (
                DependentRequired { key, needs },
                DependentRequired {
                    key: other,
                    needs: wanted,
                },
            ) => key == other && wanted.iter().all(|name| needs.contains(name)),
            (Union { branches, .. }, Union { exclusive, .. }) if !exclusive => {
                let wanted = goal.in_place_nodes();
                let mut implies = |own, other| self.implies(way, [own], Some(other));
                branches
                    .iter()
                    .all(|own| wanted.iter().any(|other| implies(*own, *other)))
            }
            (Union { exclusive, .. }, Union { branches, .. }) if *exclusive => {
                self.are_equal_sets(way, &fact.in_place_nodes(), branches)
            }
            _ => self.is_same_rule(way, fact, goal),
        }
    }

    /// For the keywords of which nothing more is proved.
    fn is_same_rule(&mut self, way: Direction, fact: &Rule, goal: &Rule) -> bool {
        use Rule::*;

        let has_same_settings = match (fact, goal) {
            (
                Contains { node, min, max },
                Contains {
                    node: other,
                    min: least,
                    max: most,
                },
            ) => {
                return (min, max) == (least, most) && self.are_equal(way, *node, *other);
            }
            (DependentSchema { key, .. }, DependentSchema { key: other, .. }) => key == other,
            (If { then, .. }, If { then: other, .. }) => then.is_some() == other.is_some(),
            (Not(_), Not(_)) => true,
            _ => false,
        };
        let own = fact.in_place_nodes();
        let wanted = goal.in_place_nodes();
        has_same_settings
            && own.len() == wanted.len()
            && zip(own, wanted).all(|(own, wanted)| self.are_equal(way, own, wanted))
    }

    fn members(&mut self, way: Direction, own: &Members, wanted: &Members) -> bool {
        let equivalent = |members: &Members, text: &str| {
            let mut patterns = members.patterns.iter();
            patterns.find_map(|(pattern, node)| (pattern.as_str() == text).then_some(*node))
        };
        let pattern_nodes = || own.patterns.iter().map(|(_, node)| Some(*node));
        let own_nodes = || pattern_nodes().chain([own.rest]);
        let mut keys = own.properties.keys().chain(wanted.properties.keys());
        keys.all(|key| {
            let mut goals = wanted.nodes_for(key).into_iter();
            goals.all(|node| self.implies(way, own.nodes_for(key), Some(node)))
        }) && wanted.patterns.iter().all(|(pattern, node)| {
            match equivalent(own, pattern.as_str()) {
                Some(equivalent) => self.implies(way, [equivalent], Some(*node)),
                None => own_nodes().all(|fact| self.implies(way, fact, Some(*node))),
            }
        }) && own.patterns.iter().all(|(pattern, node)| {
            equivalent(wanted, pattern.as_str()).is_some()
                || self.implies(way, [*node], wanted.rest)
        }) && self.implies(way, own.rest, wanted.rest)
    }

    /// Proves the goal from its parts.
    fn by_splitting_goal(&mut self, way: Direction, facts: &Facts<'_>, goal: &Rule) -> bool {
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
                bounds.all(|bound| self.by_splitting_goal(way, facts, &Rule::Limit(bound)))
            }
            Rule::Required(keys) => keys.iter().all(|key| facts.has(key)),
            Rule::PropertyNames(node) => self.meets(way, &Facts::of_types(Types::STRING), *node),
            Rule::DependentRequired { key, needs } => {
                facts.lacks(key) || needs.iter().all(|name| facts.has(name))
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
            _ => false,
        }
    }

    /// Proves the goal for each case that `fact` allows.
    fn by_splitting_fact(
        &mut self,
        way: Direction,
        facts: &Facts<'_>,
        fact: &Rule,
        goal: &Rule,
    ) -> bool {
        let (own, other) = self.sides(way);
        match fact {
            Rule::Values(values) => values.iter().all(|value| {
                !facts.types.overlaps(Types::of(value)) || other.schema.meets(goal, value)
            }),
            Rule::Union { branches, .. } => branches.iter().all(|branch| {
                let mut case = Facts::of_nodes(own, &[*branch]);
                case.types = case.types & facts.types;
                case.object = facts.object;
                self.follows(way, &case, goal)
            }),
            _ => false,
        }
    }

    /// Whether no value with these facts meets `node`.
    fn excludes(&self, way: Direction, facts: &Facts<'_>, node: NodeId) -> bool {
        let (own, other) = self.sides(way);
        let test = Facts::of_nodes(other, &[node]);
        let never_meets = |key: &String, node: NodeId| {
            let field = facts.object.and_then(|object| object.fields.get(key));
            let values = field.and_then(|field| own.values(field.shape_ref.shape, Types::ALL));
            let conforms = |value: &Json| other.schema.conforms(node, value);
            (facts.has(key) || test.has(key))
                && values.is_some_and(|values| !values.iter().any(conforms))
        };
        !facts.types.overlaps(test.types)
            || test.rules.iter().any(|rule| match rule {
                Rule::Required(keys) => keys.iter().any(|key| facts.lacks(key)),
                Rule::Members(members) => members
                    .properties
                    .iter()
                    .any(|(key, node)| never_meets(key, *node)),
                _ => false,
            })
    }
}
