//! Compares pairs of shapes until nothing more is learnt. Recursive types are why it is no walk.

use std::collections::{BTreeSet, HashMap, HashSet};

use toolpact_schema::ShapeId;

use super::{
    finding::{Effect, Finding, Step},
    logic::Logic,
    side::Side,
};

const MAX_LOOKS: usize = 500_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pair {
    pub(super) old: ShapeId,
    pub(super) new: ShapeId,
    /// Two alternatives, rather than two places with all of theirs.
    pub(super) is_form: bool,
}

pub(super) struct Link {
    pub(super) step: Step,
    pub(super) pair: Pair,
    /// Names the form, where there are several.
    pub(super) label: Option<String>,
}

/// What one pair has to say itself, and the pairs inside it.
#[derive(Default)]
pub(super) struct Compared {
    pub(super) findings: Vec<Finding>,
    pub(super) links: Vec<Link>,
    /// Includes the effects of the links.
    pub(super) effect: Effect,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mode {
    pub(super) is_result: bool,
    /// Neither tool is strict.
    pub(super) repairs: bool,
}

pub(super) type Graph = HashMap<Pair, Compared>;

/// One look at one pair.
pub(super) struct Look<'a, 'g> {
    pub(super) old: Side<'a>,
    pub(super) new: Side<'a>,
    pub(super) mode: Mode,
    pub(super) pair: Pair,
    pub(super) logic: &'g mut Logic<'a>,
    graph: &'g Graph,
    asked: Vec<Pair>,
    found: Compared,
}

impl Look<'_, '_> {
    /// What is known so far. The look is repeated when that grows.
    pub(super) fn effect_of(&mut self, pair: Pair) -> Effect {
        self.asked.push(pair);
        (self.graph.get(&pair)).map_or(Effect::NONE, |compared| compared.effect)
    }

    pub(super) fn link(&mut self, step: Step, pair: Pair, label: Option<String>) -> Effect {
        let effect = self.effect_of(pair);
        self.found.links.push(Link { step, pair, label });
        self.affect(effect);
        effect
    }

    pub(super) fn affect(&mut self, effect: Effect) {
        self.found.effect = self.found.effect | effect;
    }

    pub(super) fn add(&mut self, finding: Finding) {
        self.affect(finding.effect | Effect::NOTED);
        self.found.findings.push(finding);
    }
}

/// Every pair that `root` needs, or `None` if there are too many.
pub(super) fn compare(old: Side<'_>, new: Side<'_>, mode: Mode, root: Pair) -> Option<Graph> {
    let mut logic = Logic::new(old, new);
    let mut graph = Graph::new();
    let mut askers: HashMap<Pair, BTreeSet<Pair>> = HashMap::new();
    let (mut waiting, mut settled) = (vec![root], HashSet::new());
    for _ in 0..MAX_LOOKS {
        let Some(pair) = waiting.pop() else {
            return Some(graph);
        };
        if settled.contains(&pair) {
            continue;
        }
        let before = graph.entry(pair).or_default().effect;
        let mut look = Look {
            old,
            new,
            mode,
            pair,
            logic: &mut logic,
            graph: &graph,
            asked: Vec::new(),
            found: Compared::default(),
        };
        match pair.is_form {
            true => look.form(),
            false => look.place(),
        }
        let Look {
            asked, mut found, ..
        } = look;
        let unknown = Vec::from_iter(asked.iter().filter(|part| !graph.contains_key(part)));
        if !unknown.is_empty() {
            waiting.push(pair);
            waiting.extend(unknown);
            continue;
        }
        for part in asked {
            askers.entry(part).or_default().insert(pair);
        }
        settled.insert(pair);
        found.effect = found.effect | before;
        if found.effect != before {
            let stale = askers.get(&pair).into_iter().flatten();
            waiting.extend(stale.filter(|asker| settled.remove(asker)));
        }
        graph.insert(pair, found);
    }
    None
}
