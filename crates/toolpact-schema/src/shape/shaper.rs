//! Works out the shape of a set of rules that must all hold.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use indexmap::IndexSet;

use super::{Edge, Kind, Shape, ShapeId, union::find_tags};
use crate::{
    json::Json,
    rules::{Faults, Limit, Node, NodeId, Rule, SchemaError, Types, Validator},
};

/// Bounds the rules that shaping visits, since merging can multiply them.
const MAX_WORK: usize = 1_000_000;

/// One rule of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Atom {
    pub(super) node: NodeId,
    pub(super) index: usize,
    /// A union that is only checked, and gives no variants.
    pub(super) checked_only: bool,
}

/// Rules that must all hold, for values of these types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Demand {
    pub(super) atoms: Vec<Atom>,
    pub(super) types: Types,
}

/// A schema's shapes.
pub(crate) struct Shaped {
    pub(crate) shapes: Vec<Shape>,
    pub(crate) root: Edge,
    /// The shapes of definitions, and of subschemas with a value to check, each taken alone.
    pub(crate) own_shapes: HashMap<NodeId, Edge>,
}

pub(crate) fn shape(nodes: &mut Vec<Node>, root_types: Types) -> Result<Shaped, SchemaError> {
    let mut shaper = Shaper {
        nodes,
        demands: IndexSet::new(),
        shapes: Vec::new(),
        layouts: IndexSet::new(),
        alternatives: HashMap::new(),
        work: Cell::new(0),
    };
    let root = shaper.edge_within(&[0], root_types);
    let mut own_shapes = HashMap::new();
    for id in 0..shaper.nodes.len() {
        let Node {
            source,
            is_referenced,
            ..
        } = &shaper.nodes[id];
        if *is_referenced || source.get("default").or(source.get("examples")).is_some() {
            own_shapes.insert(id, shaper.edge(&[id]));
        }
    }
    // Fields and items wait their turn here, which is what lets a shape hold itself.
    let mut next = 0;
    while next < shaper.shapes.len() {
        shaper.force(next);
        next += 1;
    }
    if !shaper.spend(0) {
        return Err(SchemaError::new(
            "",
            "merging this schema's `allOf` and unions passes the limit of 1,000,000 nodes",
            "use fewer nested alternatives, or split the tool",
        ));
    }
    let mut shapes: Vec<_> = shaper.shapes.into_iter().flatten().collect();
    find_tags(&mut shapes);
    Ok(Shaped {
        shapes,
        root,
        own_shapes,
    })
}

pub(super) struct Shaper<'a> {
    pub(super) nodes: &'a mut Vec<Node>,
    demands: IndexSet<Demand>,
    shapes: Vec<Option<Shape>>,
    layouts: IndexSet<Demand>,
    /// Union nodes that shaping made up, by their branches.
    pub(super) alternatives: HashMap<Vec<NodeId>, NodeId>,
    work: Cell<usize>,
}

impl Shaper<'_> {
    /// `false` past the limit, where the shapes no longer matter and loops should end.
    pub(super) fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() <= MAX_WORK
    }

    pub(super) fn rule(&self, atom: Atom) -> &Rule {
        &self.nodes[atom.node].rules[atom.index]
    }

    pub(super) fn rules<'s>(&'s self, atoms: &'s [Atom]) -> impl Iterator<Item = &'s Rule> {
        atoms.iter().map(|atom| self.rule(*atom))
    }

    /// The rules of `roots` and of all that they include through `allOf` and `$ref`.
    pub(super) fn atoms(&self, roots: &[NodeId]) -> Vec<Atom> {
        let (mut seen, mut atoms) = (HashSet::new(), Vec::new());
        for root in roots {
            self.gather(*root, &mut seen, &mut atoms);
        }
        atoms
    }

    fn gather(&self, node: NodeId, seen: &mut HashSet<NodeId>, atoms: &mut Vec<Atom>) {
        if !seen.insert(node) || !self.spend(1) {
            return;
        }
        for (index, rule) in self.nodes[node].rules.iter().enumerate() {
            match rule {
                Rule::All(parts) => parts
                    .iter()
                    .for_each(|part| self.gather(*part, seen, atoms)),
                _ => atoms.push(Atom {
                    node,
                    index,
                    checked_only: false,
                }),
            }
        }
    }

    /// `roots`, what they include, and the one real branch of each "this or null".
    pub(super) fn annotating(&self, roots: &[NodeId]) -> Vec<NodeId> {
        let mut found = IndexSet::new();
        let mut waiting: Vec<_> = roots.iter().rev().copied().collect();
        while let Some(node) = waiting.pop() {
            if !self.spend(1) {
                break;
            }
            if !found.insert(node) {
                continue;
            }
            for rule in self.nodes[node].rules.iter().rev() {
                match rule {
                    Rule::All(parts) => waiting.extend(parts.iter().rev()),
                    Rule::Union { branches, .. } => {
                        let mut real = branches.iter().filter(|branch| {
                            !matches!(self.nodes[**branch].rules[..], [Rule::Types(Types::NULL)])
                        });
                        waiting.extend(real.next().filter(|_| real.next().is_none()));
                    }
                    _ => {}
                }
            }
        }
        found.into_iter().collect()
    }

    pub(super) fn edge(&mut self, roots: &[NodeId]) -> Edge {
        self.edge_within(roots, Types::ALL)
    }

    fn edge_within(&mut self, roots: &[NodeId], types: Types) -> Edge {
        let shape = self.intern(Demand {
            atoms: self.atoms(roots),
            types,
        });
        Edge {
            shape,
            nodes: self.annotating(roots),
        }
    }

    pub(super) fn intern(&mut self, demand: Demand) -> ShapeId {
        self.spend(demand.atoms.len().max(1));
        let (id, is_new) = self.demands.insert_full(demand);
        if is_new {
            self.shapes.push(None);
        }
        id
    }

    /// Builds the shape now. This recurses only in place, which compiling has bounded.
    pub(super) fn force(&mut self, id: ShapeId) -> &Shape {
        let shape = match self.shapes[id].take() {
            Some(shape) => shape,
            None if !self.spend(self.size(id)) => Shape::new(Kind::Never, Types::NONE),
            None => self.build(&self.demands[id].clone()),
        };
        self.shapes[id].insert(shape)
    }

    /// The values and names that building the shape goes through.
    fn size(&self, id: ShapeId) -> usize {
        let sizes = self.rules(&self.demands[id].atoms).map(|rule| match rule {
            Rule::Values(values) => values.len(),
            Rule::Required(names) => names.len(),
            _ => 0,
        });
        sizes.sum()
    }

    fn build(&mut self, demand: &Demand) -> Shape {
        let types = demand.types.without(Types::NULL);
        let solid = Demand {
            atoms: demand.atoms.clone(),
            types,
        };
        if !demand.types.overlaps(Types::NULL) || !self.takes_null(&demand.atoms) {
            return self.solid(&solid);
        }
        let id = self.intern(solid);
        let inner = self.force(id);
        let types = inner.types | Types::NULL;
        match inner.kind {
            Kind::Any => Shape {
                types,
                ..inner.clone()
            },
            Kind::Never => Shape::new(Kind::Null, types),
            _ => Shape {
                layout: inner.layout,
                ..Shape::new(Kind::Nullable(id), types)
            },
        }
    }

    fn takes_null(&self, atoms: &[Atom]) -> bool {
        if !self
            .declared_types(atoms)
            .unwrap_or(Types::ALL)
            .overlaps(Types::NULL)
        {
            return false;
        }
        let (mut validator, mut faults) = (Validator::new(self.nodes), Faults::default());
        for rule in self.rules(atoms) {
            validator.rule(rule, &Json::Null, &mut faults);
        }
        self.spend(validator.visits());
        faults.total() == 0
    }

    /// What `type`, `enum` and `const` allow together, if any is written.
    fn declared_types(&self, atoms: &[Atom]) -> Option<Types> {
        let sets = self.rules(atoms).filter_map(|rule| match rule {
            Rule::Types(types) => Some(*types),
            Rule::Values(values) => Some(values.iter().fold(Types::NONE, |all, value| {
                // An enum with any fraction in it is an enum of numbers.
                all | Some(Types::of(value))
                    .filter(|of| *of != Types::FRACTION)
                    .unwrap_or(Types::NUMBER)
            })),
            // zod writes `not: {}` for "never".
            Rule::Not(node) if self.nodes[*node].rules.is_empty() => Some(Types::NONE),
            _ => None,
        });
        sets.reduce(|all, types| all & types)
    }

    /// The shape of the values other than null.
    fn solid(&mut self, demand: &Demand) -> Shape {
        let atoms = &demand.atoms;
        let declared = self.declared_types(atoms);
        let types = demand.types & declared.unwrap_or(Types::ALL);
        let members: Vec<_> = types.members().map(|(_, member)| member).collect();
        let narrowed = Demand {
            atoms: atoms.clone(),
            types,
        };
        let mut shape = if members.is_empty() {
            Shape::new(Kind::Never, Types::NONE)
        } else if let Some(shape) = self.union(&narrowed) {
            return shape;
        } else if members.len() == 1 {
            self.single(atoms, types)
        } else if declared.is_some() {
            self.by_type(atoms, &members)
        } else if types.overlaps(Types::OBJECT) && self.lists_properties(atoms) {
            self.by_type(atoms, &[Types::OBJECT, types.without(Types::OBJECT)])
        } else {
            self.checked_by(Kind::Any, types, atoms, |_| true)
        };
        shape.layout = self.layout(&narrowed);
        shape
    }

    pub(super) fn layout(&mut self, demand: &Demand) -> usize {
        let shaping = demand.atoms.iter().filter(|atom| match self.rule(**atom) {
            Rule::Limit(Limit::Format(format)) => format.has_own_type(),
            Rule::Limit(limit) => limit.applies_to() == Types::ARRAY,
            // A list of types is a union, and each union is named after its own place.
            Rule::Types(types) => types.without(Types::NULL).members().count() > 1,
            Rule::IntegerFormat(_) | Rule::UniqueItems => false,
            Rule::Contains { .. } | Rule::Not(_) => false,
            Rule::PropertyNames(_) | Rule::DependentRequired { .. } => false,
            Rule::Values(_) | Rule::Items { .. } | Rule::Members(_) | Rule::Required(_) => true,
            Rule::DependentSchema { .. } | Rule::All(_) | Rule::Union { .. } | Rule::If { .. } => {
                true
            }
        });
        let layout = Demand {
            atoms: shaping.copied().collect(),
            types: demand.types,
        };
        self.layouts.insert_full(layout).0 + 1
    }

    /// A shape that keeps the rules which apply to its types and which `keep` picks.
    pub(super) fn checked_by(
        &self,
        kind: Kind,
        types: Types,
        atoms: &[Atom],
        keep: impl Fn(&Rule) -> bool,
    ) -> Shape {
        let mut shape = Shape::new(kind, types);
        for rule in self.rules(atoms) {
            if !matches!(rule, Rule::Types(_)) && rule.applies_to().overlaps(types) && keep(rule) {
                shape.add_rule(rule.clone());
            }
        }
        shape
    }

    fn single(&mut self, atoms: &[Atom], types: Types) -> Shape {
        let kind = match types {
            Types::OBJECT => return self.object(atoms),
            Types::ARRAY => return self.array(atoms),
            Types::STRING => return self.string(atoms),
            Types::BOOLEAN => Kind::Boolean,
            Types::INTEGER => Kind::Integer,
            _ => Kind::Number,
        };
        self.checked_by(kind, types, atoms, |_| true)
    }

    fn string(&self, atoms: &[Atom]) -> Shape {
        let enums = self.rules(atoms).filter_map(|rule| match rule {
            Rule::Values(values) => Some(values),
            _ => None,
        });
        let enums: Vec<_> = enums.collect();
        let kind = enums.split_first().map_or(Kind::String, |(first, others)| {
            let common = first
                .iter()
                .filter(|value| others.iter().all(|set| set.contains(*value)));
            Kind::Choice(common.filter_map(Json::as_str).map(str::to_owned).collect())
        });
        if matches!(&kind, Kind::Choice(values) if values.is_empty()) {
            return Shape::new(Kind::Never, Types::NONE);
        }
        self.checked_by(kind, Types::STRING, atoms, |rule| {
            !matches!(rule, Rule::Values(_))
        })
    }
}
