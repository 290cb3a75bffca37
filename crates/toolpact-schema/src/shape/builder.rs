//! Works out shapes from nodes. The shape of a place follows from all the rules that hold there.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use indexmap::IndexSet;

use super::{Kind, Shape, ShapeId, ShapeRef, tags::find_tags};
use crate::{
    json::Json,
    rules::{Limit, Node, NodeId, Rule, SchemaError, Validator},
    types::Types,
};

/// Bounds the rules that shaping visits, since merging can multiply them.
const MAX_WORK: usize = 1_000_000;

/// Points to one rule of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RuleRef {
    pub(super) node: NodeId,
    pub(super) index: usize,
    /// Whether this is a union that is checked as a rule, and not turned into variants.
    pub(super) checked_only: bool,
}

impl RuleRef {
    fn new(node: NodeId, index: usize) -> Self {
        Self {
            node,
            index,
            checked_only: false,
        }
    }
}

/// Rules that must all hold, for values of these types. Each distinct conjunction becomes one
/// shape.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Conjunction {
    rule_refs: Vec<RuleRef>,
    types: Types,
}

/// A schema's shapes.
pub(crate) struct Shapes {
    pub(crate) shapes: Vec<Shape>,
    pub(crate) root: ShapeRef,
    /// The shapes of definitions, and of subschemas with a value to check, each taken alone.
    pub(crate) own_shapes: HashMap<NodeId, ShapeRef>,
}

pub(crate) fn shape(nodes: &mut Vec<Node>, root_types: Types) -> Result<Shapes, SchemaError> {
    let mut builder = ShapeBuilder {
        nodes,
        conjunctions: IndexSet::new(),
        shapes: Vec::new(),
        rust_types: IndexSet::new(),
        alternatives: HashMap::new(),
        work: Cell::new(0),
    };
    let root = builder.shape_ref_within(&[0], root_types);
    let mut own_shapes = HashMap::new();
    for id in 0..builder.nodes.len() {
        let node = &builder.nodes[id];
        let has = |key| node.source.get(key).is_some();
        if node.is_referenced || has("default") || has("examples") {
            own_shapes.insert(id, builder.shape_ref(&[id]));
        }
    }
    // The shapes of fields and items are built later in this loop, so a shape can refer to itself.
    let mut next = 0;
    while next < builder.shapes.len() {
        builder.build_now(next);
        next += 1;
    }
    if !builder.count_work(0) {
        return Err(SchemaError::new(
            "",
            "merging this schema's `allOf` and unions passes the limit of 1,000,000 nodes",
            "use fewer nested alternatives, or split the tool",
        ));
    }
    let mut shapes: Vec<_> = builder.shapes.into_iter().flatten().collect();
    find_tags(&mut shapes);
    Ok(Shapes {
        shapes,
        root,
        own_shapes,
    })
}

/// Gives each conjunction an id, and builds its shape on demand.
pub(super) struct ShapeBuilder<'a> {
    pub(super) nodes: &'a mut Vec<Node>,
    conjunctions: IndexSet<Conjunction>,
    shapes: Vec<Option<Shape>>,
    rust_types: IndexSet<Conjunction>,
    /// The `anyOf` nodes that were added for properties declared in several branches, by those branches.
    pub(super) alternatives: HashMap<Vec<NodeId>, NodeId>,
    work: Cell<usize>,
}

impl ShapeBuilder<'_> {
    /// Adds to the work done, and says whether it is still within the limit. Past it, the schema is
    /// refused and loops should end.
    pub(super) fn count_work(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() <= MAX_WORK
    }

    pub(super) fn rule(&self, rule_ref: RuleRef) -> &Rule {
        &self.nodes[rule_ref.node].rules[rule_ref.index]
    }

    pub(super) fn rules<'s>(&'s self, rule_refs: &'s [RuleRef]) -> impl Iterator<Item = &'s Rule> {
        rule_refs.iter().map(|rule_ref| self.rule(*rule_ref))
    }

    /// The one root, if it brings in no other node. Most places are such, and need no set of visited nodes.
    fn lone_node(&self, roots: &[NodeId]) -> Option<NodeId> {
        let [node] = *roots else { return None };
        let includes = |rule: &Rule| matches!(rule, Rule::All(_) | Rule::Union { .. });
        (!self.nodes[node].rules.iter().any(includes) && self.count_work(1)).then_some(node)
    }

    /// The rules of `roots` and of all that they include through `allOf` and `$ref`.
    pub(super) fn rule_refs(&self, roots: &[NodeId]) -> Vec<RuleRef> {
        if let Some(node) = self.lone_node(roots) {
            let indexes = 0..self.nodes[node].rules.len();
            return indexes.map(|index| RuleRef::new(node, index)).collect();
        }
        let mut seen = HashSet::new();
        let mut rule_refs = Vec::new();
        for root in roots {
            self.gather(*root, &mut seen, &mut rule_refs);
        }
        rule_refs
    }

    fn gather(&self, node: NodeId, seen: &mut HashSet<NodeId>, rule_refs: &mut Vec<RuleRef>) {
        if !seen.insert(node) || !self.count_work(1) {
            return;
        }
        for (index, rule) in self.nodes[node].rules.iter().enumerate() {
            match rule {
                Rule::All(parts) => parts
                    .iter()
                    .for_each(|part| self.gather(*part, seen, rule_refs)),
                _ => rule_refs.push(RuleRef::new(node, index)),
            }
        }
    }

    /// The nodes whose annotations describe the place of `roots`: the roots, what they include, and
    /// the other branch of a union with null.
    pub(super) fn annotation_sources(&self, roots: &[NodeId]) -> Vec<NodeId> {
        if let Some(node) = self.lone_node(roots) {
            return vec![node];
        }
        let mut found = IndexSet::new();
        let mut waiting: Vec<_> = roots.iter().rev().copied().collect();
        while let Some(node) = waiting.pop() {
            if !self.count_work(1) {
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

    pub(super) fn shape_ref(&mut self, roots: &[NodeId]) -> ShapeRef {
        self.shape_ref_within(roots, Types::ALL)
    }

    fn shape_ref_within(&mut self, roots: &[NodeId], types: Types) -> ShapeRef {
        let shape = self.intern(self.rule_refs(roots), types);
        self.use_of(shape, roots)
    }

    /// The use of `shape` at the place of `roots`.
    pub(super) fn use_of(&self, shape: ShapeId, roots: &[NodeId]) -> ShapeRef {
        let nodes = self.annotation_sources(roots);
        let mut owners = nodes
            .iter()
            .copied()
            .filter(|id| self.nodes[*id].own_type().is_some());
        // An object that adds fields to a type of the user's own is another type.
        let own_type = owners.next().filter(|owner| {
            nodes[0] == *owner
                || self
                    .property_names(roots)
                    .is_subset(&self.property_names(&[*owner]))
        });
        ShapeRef {
            shape,
            nodes,
            own_type,
        }
    }

    fn property_names(&self, roots: &[NodeId]) -> HashSet<String> {
        let parts = self.members(&self.rule_refs(roots));
        parts
            .iter()
            .flat_map(|part| part.properties.keys().cloned())
            .collect()
    }

    /// The id of the shape for a conjunction. The shape is built later.
    pub(super) fn intern(&mut self, rule_refs: Vec<RuleRef>, types: Types) -> ShapeId {
        self.count_work(rule_refs.len().max(1));
        let (id, is_new) = self
            .conjunctions
            .insert_full(Conjunction { rule_refs, types });
        if is_new {
            self.shapes.push(None);
        }
        id
    }

    /// Builds the shape if that has not happened. It recurses only along references and unions,
    /// whose depth the compiler has bounded.
    pub(super) fn build_now(&mut self, id: ShapeId) -> &Shape {
        let shape = match self.shapes[id].take() {
            Some(shape) => shape,
            None if !self.count_work(self.size(id)) => Shape::new(Kind::Never, Types::NONE),
            None => {
                let Conjunction { rule_refs, types } = self.conjunctions[id].clone();
                self.build(rule_refs, types)
            }
        };
        self.shapes[id].insert(shape)
    }

    /// The number of values and names that building the shape goes through.
    fn size(&self, id: ShapeId) -> usize {
        let sizes = self
            .rules(&self.conjunctions[id].rule_refs)
            .map(|rule| match rule {
                Rule::Values(values) => values.len(),
                Rule::Required(names) => names.len(),
                _ => 0,
            });
        sizes.sum()
    }

    fn build(&mut self, rule_refs: Vec<RuleRef>, types: Types) -> Shape {
        if !types.overlaps(Types::NULL) || !self.takes_null(&rule_refs) {
            return self.non_null(&rule_refs, types.without(Types::NULL));
        }
        let id = self.intern(rule_refs, types.without(Types::NULL));
        let inner = self.build_now(id);
        let types = inner.types | Types::NULL;
        match inner.kind {
            Kind::Any => Shape {
                types,
                ..inner.clone()
            },
            Kind::Never => Shape::new(Kind::Null, types),
            _ => Shape {
                rust_type_id: inner.rust_type_id,
                ..Shape::new(Kind::Nullable(id), types)
            },
        }
    }

    fn takes_null(&self, rule_refs: &[RuleRef]) -> bool {
        let declared = self.declared_types(rule_refs).unwrap_or(Types::ALL);
        if !declared.overlaps(Types::NULL) {
            return false;
        }
        let mut validator = Validator::new(self.nodes);
        let verdict = validator.rules(self.rules(rule_refs), &Json::Null);
        self.count_work(validator.visits());
        verdict.is_ok()
    }

    /// What `type`, `enum` and `const` allow together, if any is written.
    fn declared_types(&self, rule_refs: &[RuleRef]) -> Option<Types> {
        let sets = self.rules(rule_refs).filter_map(|rule| match rule {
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
    fn non_null(&mut self, rule_refs: &[RuleRef], types: Types) -> Shape {
        let declared = self.declared_types(rule_refs);
        let types = types & declared.unwrap_or(Types::ALL);
        let members: Vec<_> = types.members().map(|(_, member)| member).collect();

        let mut shape = if members.is_empty() {
            Shape::new(Kind::Never, Types::NONE)
        } else if let Some(shape) = self.union(rule_refs, types) {
            return shape;
        } else if members.len() == 1 {
            self.single(rule_refs, types)
        } else if declared.is_some() {
            self.by_type(rule_refs, &members)
        } else if types.overlaps(Types::OBJECT) && self.lists_properties(rule_refs) {
            self.by_type(rule_refs, &[Types::OBJECT, types.without(Types::OBJECT)])
        } else {
            self.shape_with_rules(Kind::Any, types, rule_refs, |_| true)
        };
        shape.rust_type_id = self.rust_type_id(rule_refs, types);
        shape
    }

    /// The id of the Rust type for a conjunction. Only the rules that affect a Rust type count. Ids
    /// start at 1, because 0 is for shapes that no value or only null fits.
    pub(super) fn rust_type_id(&mut self, rule_refs: &[RuleRef], types: Types) -> usize {
        let shaping = rule_refs
            .iter()
            .filter(|rule_ref| match self.rule(**rule_ref) {
                Rule::Limit(Limit::Format(format)) => format.has_own_type(),
                Rule::Limit(limit) => limit.applies_to() == Types::ARRAY,
                // A list of types is a union, and each union is named after its own place.
                Rule::Types(types) => types.without(Types::NULL).members().count() > 1,
                Rule::IntegerFormat(_) | Rule::UniqueItems => false,
                Rule::Contains { .. } | Rule::Not(_) => false,
                Rule::PropertyNames(_) | Rule::DependentRequired { .. } => false,
                Rule::Values(_) | Rule::Items { .. } | Rule::Members(_) | Rule::Required(_) => true,
                Rule::DependentSchema { .. }
                | Rule::All(_)
                | Rule::Union { .. }
                | Rule::If { .. } => true,
            });
        let key = Conjunction {
            rule_refs: shaping.copied().collect(),
            types,
        };
        self.rust_types.insert_full(key).0 + 1
    }

    /// A shape that keeps the rules which apply to its types and which `keep` picks.
    pub(super) fn shape_with_rules(
        &self,
        kind: Kind,
        types: Types,
        rule_refs: &[RuleRef],
        keep: impl Fn(&Rule) -> bool,
    ) -> Shape {
        let mut shape = Shape::new(kind, types);
        for rule in self.rules(rule_refs) {
            if !matches!(rule, Rule::Types(_)) && rule.applies_to().overlaps(types) && keep(rule) {
                shape.add_rule(rule.clone());
            }
        }
        shape
    }

    /// The shape of values of one JSON type.
    fn single(&mut self, rule_refs: &[RuleRef], types: Types) -> Shape {
        let kind = match types {
            Types::OBJECT => return self.object(rule_refs),
            Types::ARRAY => return self.array(rule_refs),
            Types::STRING => return self.string(rule_refs),
            Types::BOOLEAN => Kind::Boolean,
            Types::INTEGER => Kind::Integer,
            _ => Kind::Number,
        };
        let is_wide = |own_type: &str| !matches!(own_type.trim(), "i64" | "isize");
        let mut sources = rule_refs.iter().map(|rule_ref| &self.nodes[rule_ref.node]);
        Shape {
            takes_wide_integers: sources.any(|node| node.own_type().is_some_and(is_wide)),
            ..self.shape_with_rules(kind, types, rule_refs, |_| true)
        }
    }

    fn string(&self, rule_refs: &[RuleRef]) -> Shape {
        let enums = self.rules(rule_refs).filter_map(|rule| match rule {
            Rule::Values(values) => Some(values),
            _ => None,
        });
        let enums: Vec<_> = enums.collect();
        let kind = enums.split_first().map_or(Kind::String, |(first, others)| {
            let common = first
                .iter()
                .filter(|value| others.iter().all(|set| set.contains(*value)));
            Kind::Enum(common.filter_map(Json::as_str).map(str::to_owned).collect())
        });
        if matches!(&kind, Kind::Enum(values) if values.is_empty()) {
            return Shape::new(Kind::Never, Types::NONE);
        }
        self.shape_with_rules(kind, Types::STRING, rule_refs, |rule| {
            !matches!(rule, Rule::Values(_))
        })
    }
}
