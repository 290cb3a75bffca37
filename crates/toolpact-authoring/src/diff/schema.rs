//! Turns the findings about two schemas into graded changes, each at its path.

use std::collections::{HashMap, HashSet};

use toolpact_contract::{Document, Tool, view::SchemaView};
use toolpact_schema::{Rule, Types};

use super::{
    annotations,
    change::{Aspect, Change, Grade},
    children::nullability,
    finding::{Effect, Finding, Probe},
    graph::{self, CompareMode, ShapePair},
    unshaped,
    witness::{self, Ancestors},
};

/// A type that one tool uses many times is reported at no more than this many paths.
const MAX_PATHS: usize = 20;

/// A finding with its path from the root of the schema.
pub(super) struct LocatedFinding {
    pub(super) finding: Finding,
    pub(super) path: String,
    pair: ShapePair,
    ancestors: Ancestors,
}

/// The changes stand under the name `owner`, at paths that begin with `start`.
pub(super) fn arguments(old: &Tool, new: &Tool, owner: &str, start: &str) -> Vec<Change> {
    let mode = CompareMode {
        is_result: false,
        repairs: !old.strict && !new.strict,
    };
    let mut changes = Vec::new();
    let mut search = None;
    for located in findings(&old.arguments, &new.arguments, mode, start) {
        let narrows = located.finding.effect.has(Effect::NARROWS);
        let mut change = graded(owner, &located, narrows);
        if narrows {
            let search = search.get_or_insert_with(|| witness::Search::new(old, new));
            change.witness = search.find(&located.finding, located.pair, &located.ancestors);
            change.is_undecided = change.witness.is_none();
        }
        changes.push(change);
    }
    changes
}

pub(super) fn results(tool: &Tool, old: &Document, new: &Document) -> Vec<Change> {
    let mode = CompareMode {
        is_result: true,
        repairs: false,
    };
    let grade = |located: LocatedFinding| {
        let effect = located.finding.effect;
        let mut change = graded(&tool.name, &located, effect.has(Effect::WIDENS));
        change.is_undecided = effect.has(Effect::WIDENS)
            && effect.has(Effect::NARROWS)
            && matches!(&located.finding.probe, Probe::Against(rule) if !matches!(rule, Rule::Limit(_)));
        if tool.policy.declaration_only && effect.has(Effect::NARROWS) {
            change.grade = change.grade.max(Grade::Behavioural);
            change.message += "; the application's answers are held to this";
        }
        change
    };
    let located = findings(old, new, mode, "/returns");
    located.into_iter().map(grade).collect()
}

fn graded(owner: &str, located: &LocatedFinding, breaks: bool) -> Change {
    let LocatedFinding { finding, path, .. } = located;
    let grade = if breaks || finding.weakens_safeguard {
        Grade::Breaking
    } else if finding.effect.has(Effect::BEHAVIOURAL) {
        Grade::Behavioural
    } else {
        Grade::Additive
    };
    Change {
        aspect: finding.aspect,
        wording: finding.wording.clone(),
        weakens_safeguard: finding.weakens_safeguard,
        ..Change::new(owner, path, grade, &finding.message)
    }
}

/// What differs between two schemas, at paths that begin with `start`.
pub(super) fn findings(
    before: &Document,
    after: &Document,
    mode: CompareMode,
    start: &str,
) -> Vec<LocatedFinding> {
    if before.linked == after.linked {
        return Vec::new();
    }
    let [old, new] = [before, after].map(|document| SchemaView {
        schema: &document.compiled,
    });
    let old_root = old.schema.root();
    let new_root = new.schema.root();
    let root = ShapePair::of(old_root, new_root);
    let mut own = annotations::compare((old, old_root), (new, new_root));
    let was_nullable = old.takes(root.old, Types::NULL);
    own.extend(nullability(was_nullable, new.takes(root.new, Types::NULL)));
    let graph = graph::compare(old, new, mode, root).unwrap_or_else(|| {
        let message = "the schemas differ, and have too many alternatives to compare";
        own.push(Finding::new(Effect::DIFFERS, Aspect::Other, message));
        HashMap::new()
    });
    let at_root = |finding| LocatedFinding {
        finding,
        path: start.to_owned(),
        pair: root,
        ancestors: Vec::new(),
    };
    let mut located: Vec<_> = own.into_iter().map(at_root).collect();

    let mut visits = HashMap::new();
    let mut pending = vec![(root, start.to_owned(), None::<String>, Ancestors::new())];
    while let Some((pair, path, label, ancestors)) = pending.pop() {
        let count = visits.entry(pair).or_insert(0);
        let is_recursion = ancestors.iter().any(|(outer, _)| *outer == pair);
        let compared = graph
            .get(&pair)
            .filter(|found| found.effect.has(Effect::REPORTED));
        let Some(compared) = compared.filter(|_| *count < MAX_PATHS && !is_recursion) else {
            continue;
        };
        *count += 1;
        for mut finding in compared.findings.iter().cloned() {
            finding
                .message
                .extend(label.iter().map(|label| format!(" (in {label})")));
            let path = finding.step.below(&path);
            let ancestors = ancestors.clone();
            located.push(LocatedFinding {
                finding,
                path,
                pair,
                ancestors,
            });
        }
        for link in compared.links.iter().rev() {
            let ancestors = [&ancestors[..], &[(pair, link.step.clone())]].concat();
            let label = link.label.clone().or(label.clone());
            pending.push((link.pair, link.step.below(&path), label, ancestors));
        }
    }
    let mut seen = HashSet::new();
    located.retain(|LocatedFinding { finding, path, .. }| {
        let text = (finding.message.clone(), finding.wording.clone());
        seen.insert((path.clone(), text))
    });
    let known = Vec::from_iter(located.iter().map(|one| &one.finding));
    let missed = unshaped::findings(before, after, &known);
    located.extend(missed.into_iter().map(at_root));
    located
}
