//! Compares the limits and rules that stand beside two forms.

use std::collections::HashSet;

use indexmap::IndexSet;
use toolpact_schema::{Json, Kind, Limit, Rule, ShapeId, Types};

use super::{
    Aspect,
    change::{code, setting},
    finding::{Effect, Finding, Probe, Step},
    graph::Look,
    logic::{Facts, Way},
    side::Side,
};

/// A part that the new form may read differently. Rules judge what was read, not what was sent.
pub(super) struct Reread {
    pub(super) step: Step,
    /// Null was dropped and is kept, or the reverse.
    pub(super) is_presence: bool,
    /// Two values that differed may now be read alike.
    pub(super) alters: bool,
}

impl Reread {
    pub(super) fn presence(step: Step) -> Self {
        Self {
            step,
            is_presence: true,
            alters: true,
        }
    }
}

impl Look<'_, '_> {
    pub(super) fn checks(&mut self, types: Types, rereads: &[Reread]) {
        let (old, new, pair) = (self.old, self.new, self.pair);
        let (before, after) = (rules(old, pair.old, types), rules(new, pair.new, types));
        let names: IndexSet<_> = before.iter().chain(&after).map(name).collect();
        let old_facts = Facts::of_form(old, pair.old, types, &before);
        let new_facts = Facts::of_form(new, pair.new, types, &after);
        for keyword in names {
            let named = |rules: &[Rule]| {
                Vec::from_iter(rules.iter().filter(|rule| name(rule) == keyword).cloned())
            };
            let (olds, news) = (named(&before), named(&after));
            let unmet = news
                .iter()
                .find(|rule| !self.logic.follows(Way::Forward, &old_facts, rule));
            let widens = olds
                .iter()
                .any(|rule| !self.logic.follows(Way::Back, &new_facts, rule));
            let effect = Effect::NARROWS.when(unmet.is_some()) | Effect::WIDENS.when(widens);
            if effect != Effect::NONE {
                let aspect = match keyword {
                    "format" | "prefixItems" | "minItems" | "maxItems" => Aspect::Type,
                    _ => Aspect::Other,
                };
                let finding = Finding::new(effect, aspect, message(keyword, &olds, &news, effect));
                self.add(finding.shown_by(unmet.cloned().map_or(Probe::Anywhere, Probe::Against)));
            }
            let sees = |rule: &Rule| rereads.iter().any(|reread| notices(new, rule, reread));
            if unmet.is_none() && !self.mode.is_result && news.iter().any(sees) {
                let message = format!(
                    "{} judges a value that is now read differently",
                    code(keyword)
                );
                self.add(Finding::new(
                    Effect::NARROWS | Effect::WIDENS,
                    Aspect::Other,
                    message,
                ));
            }
        }
    }
}

fn rules(side: Side<'_>, id: ShapeId, types: Types) -> Vec<Rule> {
    let shape = side.shape(id);
    let mut limits = Vec::from_iter(shape.all_limits().cloned());
    if let Kind::Tuple(items) = &shape.kind {
        limits.retain(|limit| !matches!(limit, Limit::MinItems(_) | Limit::MaxItems(_)));
        limits.extend([Limit::MinItems(items.len()), Limit::MaxItems(items.len())]);
    }
    let all = limits
        .into_iter()
        .map(Rule::Limit)
        .chain(shape.rules.iter().cloned());
    all.filter(|rule| rule.applies_to().overlaps(types))
        .collect()
}

fn name(rule: &Rule) -> &'static str {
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
        Rule::Union {
            exclusive: true, ..
        } => "oneOf",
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

/// Whether `rule` looks at the part that is read differently.
fn notices(side: Side<'_>, rule: &Rule, reread: &Reread) -> bool {
    let is_named = |name: &String| {
        reread.is_presence && !matches!(&reread.step, Step::Key(key) if key != name)
    };
    let (mut waiting, mut seen) = (vec![rule], HashSet::new());
    while let Some(inner) = waiting.pop() {
        let notices = match inner {
            Rule::Values(_) | Rule::Items { .. } | Rule::Contains { .. } => true,
            Rule::UniqueItems => reread.alters || !std::ptr::eq(inner, rule),
            Rule::Members(members) => {
                !matches!(&reread.step, Step::Key(key) if members.nodes_for(key).is_empty())
            }
            Rule::Required(names) => names.iter().any(is_named),
            Rule::DependentRequired { key, needs } => is_named(key) || needs.iter().any(is_named),
            Rule::DependentSchema { key, .. } => is_named(key),
            Rule::PropertyNames(_) => reread.is_presence,
            Rule::Limit(limit) => reread.is_presence && limit.applies_to() == Types::OBJECT,
            _ => false,
        };
        if notices {
            return true;
        }
        for node in inner
            .in_place_nodes()
            .into_iter()
            .filter(|node| seen.insert(*node))
        {
            waiting.extend(&side.schema.nodes()[node].rules);
        }
    }
    false
}
