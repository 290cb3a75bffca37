//! Builds a call that shows a finding, and tries it on both contracts.

use indexmap::IndexSet;
use toolpact_contract::{
    Tool, patterns,
    samples::{Samples, Variety, boundary_values, formatted_texts},
    view::SchemaView,
};
use toolpact_schema::{Json, Limit, Map, NodeId, Rule, ShapeId, Types};

use super::{
    change::Witness,
    finding::{Finding, Probe, Step},
    graph::ShapePair,
};

const MAX_CANDIDATES: usize = 40;

const MAX_HINTS: usize = 60;

/// The pairs from the root down, each with the step that leaves it.
pub(super) type Ancestors = Vec<(ShapePair, Step)>;

/// The two versions of a tool, and values of the old one's arguments.
pub(super) struct Search<'a> {
    old: &'a Tool,
    new: &'a Tool,
    pub(super) samples: Samples<'a>,
}

fn view(tool: &Tool) -> SchemaView<'_> {
    SchemaView {
        schema: &tool.arguments.compiled,
    }
}

impl<'a> Search<'a> {
    /// The values that the two schemas and the examples mention are tried too.
    pub(super) fn new(old: &'a Tool, new: &'a Tool) -> Self {
        let mut hints = IndexSet::new();
        for example in &old.examples {
            hints.insert(example.arguments.clone());
            let members = example.arguments.as_object().into_iter();
            hints.extend(members.flat_map(Map::values).cloned());
        }
        let nodes = [new, old].map(|tool| view(tool).schema.nodes());
        for rule in nodes.into_iter().flatten().flat_map(|node| &node.rules) {
            match rule {
                Rule::Values(values) => hints.extend(values.iter().take(4).cloned()),
                Rule::Limit(limit) if limit.applies_to() == Types::NUMBER => {
                    hints.extend(boundary_values(limit))
                }
                _ => {}
            }
        }
        let variety = Variety::Wide {
            is_strict: old.strict,
            hints: hints.into_iter().take(MAX_HINTS).collect(),
        };
        Self {
            old,
            new,
            samples: Samples::new(&old.arguments.compiled, variety),
        }
    }

    pub(super) fn find(
        &mut self,
        finding: &Finding,
        pair: ShapePair,
        ancestors: &Ancestors,
    ) -> Option<Witness> {
        let Self { old, new, .. } = *self;
        (1..=3).find_map(|effort| {
            self.samples.start_search()?;
            let mut values = self.candidates(finding, pair.old, effort);
            values.retain(|value| view(new).read(pair.new, value, new.strict).is_none());
            self.samples.start_search()?;
            values.into_iter().take(MAX_CANDIDATES).find_map(|value| {
                let mut outwards = ancestors.iter().rev();
                let arguments = outwards.try_fold(value, |value, (outer, step)| {
                    self.embed(outer.old, step, &value)
                })?;
                view(old).schema.read_value(&arguments, old.strict).ok()?;
                let error = view(new).schema.read_value(&arguments, new.strict).err()?;
                // Other changes may refuse the call too. The fault nearest to this one is its reason.
                let steps = ancestors.iter().map(|(_, step)| step);
                let steps = steps.chain([&finding.step]);
                let path = steps.fold(String::new(), |path, step| step.below(&path));
                let faults = error.faults().iter();
                let fault = faults.min_by_key(|fault| distance(&path, fault.path()))?;
                let refusal = match fault.path() {
                    "" => fault.message().to_owned(),
                    path => format!("{path}: {}", fault.message()),
                };
                arguments.as_object()?;
                Some(Witness { arguments, refusal })
            })
        })
    }

    fn candidates(&mut self, finding: &Finding, id: ShapeId, effort: usize) -> Vec<Json> {
        let old = view(self.old);
        let new = view(self.new);

        let key = match &finding.step {
            Step::Key(key) => key.as_str(),
            _ => "other",
        };
        let mut values = match &finding.probe {
            Probe::Values(values) => return values.clone(),
            Probe::Variant(variant) | Probe::OnlyItem(variant) => {
                return self.samples.varied(*variant, effort);
            }
            Probe::Null => return Vec::from_iter(self.embed(id, &finding.step, &Json::Null)),
            Probe::Given => return self.with_member(id, &finding.step, key, effort),
            Probe::GivenAs(alias) => {
                let mut objects = self.with_member(id, &finding.step, key, effort);
                for members in objects.iter_mut().filter_map(Json::as_object_mut) {
                    let value = members.shift_remove(key);
                    members.extend(value.map(|value| (alias.clone(), value)));
                }
                return objects;
            }
            _ => self.samples.varied(id, effort),
        };
        match &finding.probe {
            Probe::OfType(types) => values.retain(|value| types.overlaps(Types::of(value))),
            Probe::Missing => values.retain(|value| value.get(key).is_none()),
            Probe::Quoted => values = values.iter().map(|one| one.to_string().into()).collect(),
            Probe::Against(rule) => {
                let aimed = match rule {
                    Rule::Limit(limit) => self.violating(id, limit),
                    Rule::PropertyNames(node) => self.with_refused_key(id, *node),
                    _ => Vec::new(),
                };
                values.splice(..0, aimed);
                values.retain(|value| {
                    let read = old.read(id, value, self.old.strict);
                    read.is_some_and(|read| !new.schema.meets(rule, &read))
                });
            }
            _ => {}
        }
        values
    }

    /// Objects of the old shape `id` that have `key`, which `step` leads to.
    fn with_member(&mut self, id: ShapeId, step: &Step, key: &str, effort: usize) -> Vec<Json> {
        let member = view(self.old).member(id, key);
        let parts = member.map(|shape_ref| self.samples.varied(shape_ref.shape, effort - 1));
        let parts = parts.into_iter().flatten().take(MAX_CANDIDATES);
        Vec::from_iter(parts.filter_map(|part| self.embed(id, step, &part)))
    }

    fn violating(&mut self, id: ShapeId, limit: &Limit) -> Vec<Json> {
        let facts = Vec::from_iter(&view(self.old).shape(id).limits);
        match limit {
            Limit::MaxItems(count) => self.samples.lists_of(id, count.saturating_add(1)),
            Limit::MaxProperties(count) => {
                let simplest = self.samples.simplest(id);
                let members = simplest.as_ref().and_then(Json::as_object).cloned();
                let members = members.unwrap_or_default();
                vec![self.samples.filled(id, members, count.saturating_add(1))]
            }
            _ if limit.applies_to() == Types::STRING => {
                let text = patterns::example(&facts, Some(limit)).map(Json::from);
                let formatted = formatted_texts(&[&facts[..], &[limit]].concat());
                let values = boundary_values(limit).into_iter();
                values.chain(text).chain(formatted).collect()
            }
            _ => boundary_values(limit),
        }
    }

    /// Objects with a key that the new schema's `node` refuses.
    fn with_refused_key(&mut self, id: ShapeId, node: NodeId) -> Vec<Json> {
        let extra = view(self.old).object(id).extra.as_ref();
        let Some(part) = extra.and_then(|shape_ref| self.samples.simplest(shape_ref.shape)) else {
            return Vec::new();
        };
        let keys = self.samples.refused_keys(id, view(self.new), node);
        keys.into_iter()
            .take(MAX_CANDIDATES)
            .filter_map(|key| self.embed(id, &Step::Key(key), &part))
            .collect()
    }

    /// A value of the old shape `id` that has `part` at `step`.
    fn embed(&mut self, id: ShapeId, step: &Step, part: &Json) -> Option<Json> {
        let (keys, index) = match step {
            Step::Here => return Some(part.clone()),
            Step::Key(key) => (vec![key.clone()], 0),
            Step::OtherKey => (self.samples.other_keys(id), 0),
            Step::Index(index) => (Vec::new(), *index),
            Step::Item => (Vec::new(), 0),
        };
        let put = |container: Json| match (container.as_object(), container.as_array()) {
            (Some(members), _) => {
                let with = |key: &String| {
                    let added = (key.clone(), part.clone());
                    Json::object(members.clone().into_iter().chain([added]))
                };
                keys.iter().map(with).collect()
            }
            (_, Some(items)) if keys.is_empty() => {
                let mut items = items.to_vec();
                items.resize(items.len().max(index + 1), part.clone());
                items[index] = part.clone();
                vec![items.into()]
            }
            _ => Vec::new(),
        };
        (0..3).find_map(|effort| {
            let containers = self.samples.varied(id, effort);
            let mut values = containers.into_iter().flat_map(put);
            values.find(|value| self.samples.fits(id, value))
        })
    }
}

fn distance(wanted: &str, path: &str) -> usize {
    let steps = wanted.split('/').zip(path.split('/'));
    let shared = steps
        .take_while(|(own, other)| *own == "*" || own == other)
        .count();
    wanted.split('/').count() + path.split('/').count() - 2 * shared
}
