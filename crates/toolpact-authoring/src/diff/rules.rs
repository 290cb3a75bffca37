//! Compares the validation keywords of two variants.

use std::collections::HashSet;

use indexmap::IndexSet;
use toolpact_contract::view::SchemaView;
use toolpact_schema::{Json, Kind, Limit, Rule, ShapeId, Types};

use super::{
    change::{Aspect, code, setting},
    finding::{Effect, Finding, Probe, ReadChange, Step},
    graph::Comparer,
    prover::{Direction, Facts},
};

impl Comparer<'_, '_> {
    pub(super) fn compare_rules(&mut self, types: Types) {
        let Self { old, new, pair, .. } = *self;
        let before = rules(old, pair.old, types);
        let after = rules(new, pair.new, types);
        let names: IndexSet<_> = before.iter().chain(&after).map(keyword_of).collect();
        let old_facts = Facts::of_variant(old, pair.old, types, &before);
        let new_facts = Facts::of_variant(new, pair.new, types, &after);
        for keyword in names {
            let named = |rules: &[Rule]| {
                let rules = rules.iter().filter(|rule| keyword_of(rule) == keyword);
                Vec::from_iter(rules.cloned())
            };
            let olds = named(&before);
            let news = named(&after);
            let unmet = news
                .iter()
                .find(|rule| !self.prover.follows(Direction::Forward, &old_facts, rule));
            let widens = olds
                .iter()
                .any(|rule| !self.prover.follows(Direction::Backward, &new_facts, rule));
            let effect = Effect::NARROWS.when(unmet.is_some()) | Effect::WIDENS.when(widens);
            if effect != Effect::NONE {
                let aspect = match keyword {
                    "format" | "prefixItems" | "minItems" | "maxItems" => Aspect::Type,
                    _ => Aspect::Other,
                };
                let mut finding =
                    Finding::new(effect, aspect, message(keyword, &olds, &news, effect));
                finding.weakens_safeguard = keyword == "enum_from" && widens;
                self.add(finding.shown_by(unmet.cloned().map_or(Probe::Anywhere, Probe::Against)));
            }
            let affected = |rule: &Rule| {
                let mut changes = self.read_changes.iter();
                changes.any(|change| is_affected(new, rule, change))
            };
            if unmet.is_none() && !self.mode.is_result && news.iter().any(affected) {
                let keyword = code(keyword);
                let message = format!("{keyword} judges a value that is now read differently");
                let effect = Effect::NARROWS | Effect::WIDENS;
                self.add(Finding::new(effect, Aspect::Other, message));
            }
        }
    }
}

fn rules(side: SchemaView<'_>, id: ShapeId, types: Types) -> Vec<Rule> {
    let shape = side.shape(id);
    let mut limits = Vec::from_iter(shape.all_limits().cloned());
    if let Kind::Tuple(items) = &shape.kind {
        limits.retain(|limit| !matches!(limit, Limit::MinItems(_) | Limit::MaxItems(_)));
        limits.extend([Limit::MinItems(items.len()), Limit::MaxItems(items.len())]);
    }
    let limits = limits.into_iter().map(Rule::Limit);
    let all = limits.chain(shape.rules.iter().cloned());
    all.filter(|rule| rule.applies_to().overlaps(types))
        .collect()
}

fn keyword_of(rule: &Rule) -> &'static str {
    match rule {
        Rule::Limit(limit) => limit.keyword().name(),
        Rule::IntegerFormat(_) => "format",
        Rule::Types(_) => "type",
        Rule::Values(_) => "enum",
        Rule::UniqueItems => "uniqueItems",
        Rule::Items { prefix, .. } if prefix.is_empty() => "items",
        Rule::Items { .. } => "prefixItems",
        Rule::Contains { .. } => "contains",
        Rule::Members(members) if members.patterns.is_empty() => "additionalProperties",
        Rule::Members(_) => "patternProperties",
        Rule::Required(_) => "required",
        Rule::PropertyNames(_) => "propertyNames",
        Rule::DependentRequired { .. } => "dependentRequired",
        Rule::DependentSchema { .. } => "dependentSchemas",
        Rule::All(_) => "allOf",
        Rule::Union { exclusive, .. } if *exclusive => "oneOf",
        Rule::Union { .. } => "anyOf",
        Rule::Not(_) => "not",
        Rule::If { .. } => "if",
    }
}

fn message(keyword: &str, olds: &[Rule], news: &[Rule], effect: Effect) -> String {
    let value = |rules: &[Rule]| {
        let values = rules.iter().filter_map(|rule| match rule {
            Rule::Limit(limit) => Some(limit.value()),
            _ => None,
        });
        values.reduce(|left, right| Json::array([left, right]))
    };
    let word = match effect {
        _ if olds.is_empty() => "added",
        _ if news.is_empty() => "removed",
        Effect::NARROWS => "tightened",
        Effect::WIDENS => "loosened",
        _ => "changed",
    };
    setting(keyword, value(olds).as_ref(), value(news).as_ref())
        .unwrap_or_else(|| format!("{} {word}", code(keyword)))
}

/// Whether `rule` depends on the member or item that is read differently.
fn is_affected(side: SchemaView<'_>, rule: &Rule, change: &ReadChange) -> bool {
    let is_named = |name: &String| {
        change.is_presence && !matches!(&change.step, Step::Key(key) if key != name)
    };
    let mut pending = vec![rule];
    let mut seen = HashSet::new();
    while let Some(inner) = pending.pop() {
        let is_affected = match inner {
            Rule::Values(_) | Rule::Items { .. } | Rule::Contains { .. } => true,
            Rule::UniqueItems => change.alters || !std::ptr::eq(inner, rule),
            Rule::Members(members) => {
                !matches!(&change.step, Step::Key(key) if members.nodes_for(key).is_empty())
            }
            Rule::Required(names) => names.iter().any(is_named),
            Rule::DependentRequired { key, needs } => is_named(key) || needs.iter().any(is_named),
            Rule::DependentSchema { key, .. } => is_named(key),
            Rule::PropertyNames(_) => change.is_presence,
            Rule::Limit(limit) => change.is_presence && limit.applies_to() == Types::OBJECT,
            _ => false,
        };
        if is_affected {
            return true;
        }
        for node in inner.in_place_nodes() {
            if seen.insert(node) {
                pending.extend(&side.schema.nodes()[node].rules);
            }
        }
    }
    false
}
