//! Turns the findings about two schemas into graded changes, each at its path.

use std::collections::{BTreeSet, HashMap, HashSet};

use toolpact_contract::{Document, Tool, subschemas};
use toolpact_schema::{Json, Rule, Types};

use super::{
    Change, Grade,
    finding::{Effect, Finding, Probe, Step},
    graph::{self, Mode, Pair},
    notes,
    samples::Samples,
    side::Side,
    witness::{self, Trail},
};

/// A type that one tool uses in more places is reported at this many.
const MAX_PLACES: usize = 20;

struct Placed {
    finding: Finding,
    path: String,
    pair: Pair,
    trail: Trail,
}

pub(super) fn arguments(old: &Tool, new: &Tool) -> Vec<Change> {
    let mode = Mode {
        is_result: false,
        repairs: !old.strict && !new.strict,
    };
    let mut changes = Vec::new();
    let mut samples = Samples::new(old, new);
    for placed in findings(&old.arguments, &new.arguments, mode, "/args") {
        let effect = placed.finding.effect;
        let mut change = graded(old, &placed, effect.has(Effect::NARROWS));
        if change.grade == Grade::Breaking {
            let Placed {
                finding,
                pair,
                trail,
                ..
            } = &placed;
            change.witness = witness::find(&mut samples, finding, *pair, trail);
            change.is_undecided = change.witness.is_none();
        }
        changes.push(change);
    }
    changes
}

pub(super) fn results(tool: &Tool, old: &Document, new: &Document) -> Vec<Change> {
    let mode = Mode {
        is_result: true,
        ..Mode::default()
    };
    let grade = |placed: Placed| {
        let effect = placed.finding.effect;
        let mut change = graded(tool, &placed, effect.has(Effect::WIDENS));
        change.is_undecided = effect.has(Effect::WIDENS)
            && effect.has(Effect::NARROWS)
            && matches!(&placed.finding.probe, Probe::Against(rule) if !matches!(rule, Rule::Limit(_)));
        if tool.policy.declaration_only && effect.has(Effect::NARROWS) {
            change.grade = change.grade.max(Grade::Behavioural);
            change.message += "; the application's answers are held to this";
        }
        change
    };
    findings(old, new, mode, "/returns")
        .into_iter()
        .map(grade)
        .collect()
}

fn graded(tool: &Tool, Placed { finding, path, .. }: &Placed, breaks: bool) -> Change {
    let grade = match (breaks, finding.effect.has(Effect::BEHAVES)) {
        (true, _) => Grade::Breaking,
        (_, true) => Grade::Behavioural,
        _ => Grade::Additive,
    };
    Change {
        aspect: finding.aspect,
        wording: finding.wording.clone(),
        ..Change::new(&tool.name, path, grade, &finding.message)
    }
}

fn findings(before: &Document, after: &Document, mode: Mode, start: &str) -> Vec<Placed> {
    if before.linked == after.linked {
        return Vec::new();
    }
    let [old, new] = [before, after].map(|document| Side {
        schema: &document.compiled,
    });
    let (old_root, new_root) = (old.schema.root(), new.schema.root());
    let root = Pair {
        old: old_root.shape,
        new: new_root.shape,
        is_form: false,
    };
    let mut own = notes::compare((old, old_root), (new, new_root));
    let takes_null = |side: Side<'_>, id| side.takes(id, Types::NULL);
    own.extend(super::parts::null(
        takes_null(old, root.old),
        takes_null(new, root.new),
    ));
    let graph = graph::compare(old, new, mode, root).unwrap_or_else(|| {
        let message = "the schemas differ, and have too many alternatives to compare";
        own.push(Finding::new(Effect::DIFFERS, super::Aspect::Other, message));
        HashMap::new()
    });
    let at_root = |finding| Placed {
        finding,
        path: start.to_owned(),
        pair: root,
        trail: Vec::new(),
    };
    let mut placed: Vec<_> = own.into_iter().map(at_root).collect();

    let mut visits = HashMap::new();
    let mut waiting = vec![(root, start.to_owned(), None::<String>, Trail::new())];
    while let Some((pair, path, label, trail)) = waiting.pop() {
        let count = visits.entry(pair).or_insert(0);
        let is_recursion = trail.iter().any(|(outer, _)| *outer == pair);
        let compared = graph
            .get(&pair)
            .filter(|found| found.effect.has(Effect::NOTED));
        let Some(compared) = compared.filter(|_| *count < MAX_PLACES && !is_recursion) else {
            continue;
        };
        *count += 1;
        for mut finding in compared.findings.iter().cloned() {
            finding
                .message
                .extend(label.iter().map(|label| format!(" (in {label})")));
            let (path, trail) = (finding.step.below(&path), trail.clone());
            placed.push(Placed {
                finding,
                path,
                pair,
                trail,
            });
        }
        for link in compared.links.iter().rev() {
            let trail = [&trail[..], &[(pair, link.step.clone())]].concat();
            let label = link.label.clone().or(label.clone());
            waiting.push((link.pair, link.step.below(&path), label, trail));
        }
    }
    let mut seen = HashSet::new();
    placed.retain(|Placed { finding, path, .. }| {
        seen.insert((
            path.clone(),
            finding.message.clone(),
            finding.wording.clone(),
        ))
    });
    if placed.is_empty() {
        placed.extend(stray_wording(&before.shown, &after.shown).map(at_root));
    }
    placed
}

/// Descriptions that belong to no shape, such as one under `then`, still reach the model.
fn stray_wording(old: &Json, new: &Json) -> Option<Finding> {
    let [old, new] = [old, new].map(|shown| {
        let mut texts = BTreeSet::new();
        subschemas::walk(shown, "", &mut |_, schema| {
            texts.extend(
                schema
                    .get("description")
                    .and_then(Json::as_str)
                    .map(str::trim),
            );
        });
        texts
    });
    let only = |own: &BTreeSet<&str>, other: &BTreeSet<&str>| {
        let is_elsewhere = |text: &&str| {
            other
                .iter()
                .any(|one| one.contains(text) && one.contains("\n- "))
        };
        Vec::from_iter(
            own.difference(other)
                .copied()
                .filter(|text| !is_elsewhere(text)),
        )
        .join("\n")
    };
    let (old, new) = (only(&old, &new), only(&new, &old));
    notes::wording("a description inside the schema", Some(&old), Some(&new))
        .map(|found| found.at(&Step::Here))
}
