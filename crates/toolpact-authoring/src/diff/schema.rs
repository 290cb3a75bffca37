//! Turns the findings about two schemas into graded changes, each at its path.

use std::collections::{BTreeSet, HashMap, HashSet};

use toolpact_contract::{Document, Tool, subschemas};
use toolpact_schema::{Json, Rule, Types};

use super::{
    Change, Grade, annotations,
    finding::{Effect, Finding, Probe},
    graph::{self, CompareMode, ShapePair},
    samples::Samples,
    view::SchemaView,
    witness::{self, Ancestors},
};

/// A type that one tool uses many times is reported at no more than this many paths.
const MAX_PATHS: usize = 20;

/// A finding with its path from the root of the schema.
struct LocatedFinding {
    finding: Finding,
    path: String,
    pair: ShapePair,
    ancestors: Ancestors,
}

pub(super) fn arguments(old: &Tool, new: &Tool) -> Vec<Change> {
    let mode = CompareMode {
        is_result: false,
        repairs: !old.strict && !new.strict,
    };
    let mut changes = Vec::new();
    let mut samples = Samples::new(old, new);
    for located in findings(&old.arguments, &new.arguments, mode, "/args") {
        let effect = located.finding.effect;
        let mut change = graded(old, &located, effect.has(Effect::NARROWS));
        if change.grade == Grade::Breaking {
            let (finding, ancestors) = (&located.finding, &located.ancestors);
            change.witness = witness::find(&mut samples, finding, located.pair, ancestors);
            change.is_undecided = change.witness.is_none();
        }
        changes.push(change);
    }
    changes
}

pub(super) fn results(tool: &Tool, old: &Document, new: &Document) -> Vec<Change> {
    let mode = CompareMode {
        is_result: true,
        ..CompareMode::default()
    };
    let grade = |located: LocatedFinding| {
        let effect = located.finding.effect;
        let mut change = graded(tool, &located, effect.has(Effect::WIDENS));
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

/// What differs in a named type by itself, with the paths inside it.
pub(super) fn of_type(old: &Document, new: &Document, is_result: bool) -> Vec<(String, Finding)> {
    let mode = CompareMode {
        is_result,
        repairs: !is_result,
    };
    let located = findings(old, new, mode, "").into_iter();
    located
        .map(|located| (located.path, located.finding))
        .collect()
}

fn graded(tool: &Tool, located: &LocatedFinding, breaks: bool) -> Change {
    let LocatedFinding { finding, path, .. } = located;
    let grade = match (breaks, finding.effect.has(Effect::BEHAVIOURAL)) {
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

fn findings(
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
    let (old_root, new_root) = (old.schema.root(), new.schema.root());
    let root = ShapePair {
        old: old_root.shape,
        new: new_root.shape,
        is_variant: false,
    };
    let mut own = annotations::compare((old, old_root), (new, new_root));
    let takes_null = |side: SchemaView<'_>, id| side.takes(id, Types::NULL);
    let (was_nullable, is_nullable) = (takes_null(old, root.old), takes_null(new, root.new));
    own.extend(super::children::nullability(was_nullable, is_nullable));
    let graph = graph::compare(old, new, mode, root).unwrap_or_else(|| {
        let message = "the schemas differ, and have too many alternatives to compare";
        own.push(Finding::new(Effect::DIFFERS, super::Aspect::Other, message));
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
            let (path, ancestors) = (finding.step.below(&path), ancestors.clone());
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
        let (message, wording) = (finding.message.clone(), finding.wording.clone());
        seen.insert((path.clone(), message, wording))
    });
    if located.is_empty() {
        located.extend(unattached_descriptions(&before.shown, &after.shown).map(at_root));
    }
    located
}

/// Descriptions that belong to no shape, such as one under `then`, still reach the model.
fn unattached_descriptions(old: &Json, new: &Json) -> Option<Finding> {
    let [old, new] = [old, new].map(|shown| {
        let mut texts = BTreeSet::new();
        subschemas::walk(shown, "", &mut |_, schema| {
            let description = schema.get("description").and_then(Json::as_str);
            texts.extend(description.map(str::trim));
        });
        texts
    });
    let only = |own: &BTreeSet<&str>, other: &BTreeSet<&str>| {
        let lists = || other.iter().filter(|one| one.contains("\n- "));
        let mut texts = Vec::from_iter(own.difference(other).copied());
        texts.retain(|text| !lists().any(|list| list.contains(text)));
        texts.join("\n")
    };
    let (old, new) = (only(&old, &new), only(&new, &old));
    annotations::wording("a description inside the schema", Some(&old), Some(&new))
}
