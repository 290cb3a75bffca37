//! Compares pairs of shapes up to a fixed point, since recursive types rule out a simple walk.

use std::collections::{BTreeSet, HashMap, HashSet};

use toolpact_contract::view::SchemaView;
use toolpact_schema::{ShapeId, ShapeRef};

use super::{
    finding::{Effect, Finding, ReadChange, Step},
    prover::Prover,
};

const MAX_COMPARISONS: usize = 500_000;

/// A shape of the old schema and the shape of the new one that it is compared with.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ShapePair {
    pub(super) old: ShapeId,
    pub(super) new: ShapeId,
    /// Whether these are two single variants, and not two shapes with all their variants.
    pub(super) is_variant: bool,
}

impl ShapePair {
    pub(super) fn of(old: &ShapeRef, new: &ShapeRef) -> Self {
        Self {
            old: old.shape,
            new: new.shape,
            is_variant: false,
        }
    }
}

/// Leads from a pair to a pair nested in it.
pub(super) struct ChildLink {
    pub(super) step: Step,
    pub(super) pair: ShapePair,
    /// Names the variant, where there are several.
    pub(super) label: Option<String>,
}

/// The findings of one pair, and links to the pairs nested in it.
#[derive(Default)]
pub(super) struct PairDiff {
    pub(super) findings: Vec<Finding>,
    pub(super) links: Vec<ChildLink>,
    /// Includes the effects of the links.
    pub(super) effect: Effect,
}

/// Whether arguments or results are compared, and whether repairs apply.
#[derive(Clone, Copy)]
pub(super) struct CompareMode {
    pub(super) is_result: bool,
    /// Neither tool is strict.
    pub(super) repairs: bool,
}

/// The differences of every pair that was compared.
pub(super) type DiffGraph = HashMap<ShapePair, PairDiff>;

/// Compares one pair once, and records the pairs on which the outcome depends.
pub(super) struct Comparer<'a, 'g> {
    pub(super) old: SchemaView<'a>,
    pub(super) new: SchemaView<'a>,
    pub(super) mode: CompareMode,
    pub(super) pair: ShapePair,
    pub(super) prover: &'g mut Prover<'a>,
    pub(super) read_changes: Vec<ReadChange>,
    graph: &'g DiffGraph,
    dependencies: Vec<ShapePair>,
    found: PairDiff,
}

impl Comparer<'_, '_> {
    /// The effect of `pair` as known so far. This comparison is repeated if that grows.
    pub(super) fn effect_of(&mut self, pair: ShapePair) -> Effect {
        self.dependencies.push(pair);
        self.graph
            .get(&pair)
            .map_or(Effect::NONE, |compared| compared.effect)
    }

    pub(super) fn link(&mut self, step: Step, pair: ShapePair, label: Option<String>) -> Effect {
        let effect = self.effect_of(pair);
        self.found.links.push(ChildLink { step, pair, label });
        self.add_effect(effect);
        effect
    }

    pub(super) fn add_effect(&mut self, effect: Effect) {
        self.found.effect = self.found.effect | effect;
    }

    pub(super) fn add(&mut self, finding: Finding) {
        self.add_effect(finding.effect | Effect::REPORTED);
        self.found.findings.push(finding);
    }
}

/// Every pair that `root` needs, or `None` if there are too many.
pub(super) fn compare(
    old: SchemaView<'_>,
    new: SchemaView<'_>,
    mode: CompareMode,
    root: ShapePair,
) -> Option<DiffGraph> {
    let mut prover = Prover::new(old, new);
    let mut graph = DiffGraph::new();
    let mut dependents: HashMap<ShapePair, BTreeSet<ShapePair>> = HashMap::new();
    let mut pending = vec![root];
    let mut up_to_date = HashSet::new();
    for _ in 0..MAX_COMPARISONS {
        let Some(pair) = pending.pop() else {
            return Some(graph);
        };
        if up_to_date.contains(&pair) {
            continue;
        }
        let before = graph.entry(pair).or_default().effect;
        let mut comparer = Comparer {
            old,
            new,
            mode,
            pair,
            prover: &mut prover,
            read_changes: Vec::new(),
            graph: &graph,
            dependencies: Vec::new(),
            found: PairDiff::default(),
        };
        if pair.is_variant {
            comparer.compare_variants()
        } else {
            comparer.compare_shapes()
        }
        let dependencies = comparer.dependencies;
        let mut found = comparer.found;
        let unknown = Vec::from_iter(dependencies.iter().filter(|part| !graph.contains_key(part)));
        if !unknown.is_empty() {
            pending.push(pair);
            pending.extend(unknown);
            continue;
        }
        for part in dependencies {
            dependents.entry(part).or_default().insert(pair);
        }
        up_to_date.insert(pair);
        found.effect = found.effect | before;
        if found.effect != before {
            let stale = dependents.get(&pair).into_iter().flatten();
            pending.extend(stale.filter(|dependent| up_to_date.remove(dependent)));
        }
        graph.insert(pair, found);
    }
    None
}
