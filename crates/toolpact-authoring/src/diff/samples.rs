//! Generates small values that the old arguments schema accepts.

use std::collections::HashMap;

use indexmap::IndexSet;
use toolpact_contract::{Tool, patterns};
use toolpact_schema::{Json, Kind, Limit, MAX_DEPTH, Map, Rule, ShapeId, Types};

use super::{
    formats,
    view::{ANYTHING, SchemaView},
};

/// How many values may be tried for one witness.
const MAX_TRIES: usize = 20_000;
/// And for all of one tool's witnesses, of which there can be as many as it has fields.
const MAX_TRIES_FOR_A_TOOL: usize = 50 * MAX_TRIES;
/// Reading an object looks at all its fields, even those left out.
const FIELDS_PER_TRY: usize = 32;
const MAX_HINTS: usize = 60;
const MAX_CHILD_VALUES: usize = 16;
/// Texts and lists are made no longer than this.
pub(super) const MAX_LENGTH: usize = 100_000;
/// Caps a sample's expanded size. Samples share parts, so a huge one is cheap to build.
const MAX_WEIGHT: usize = 2 * MAX_LENGTH;
/// What a value weighs beside its text.
const NODE_WEIGHT: usize = 64;
/// Above this weight, every two nodes count as one try.
const ORDINARY_WEIGHT: usize = 64 * NODE_WEIGHT;

/// Generates and caches sample values for one tool, within a budget of tries.
pub(super) struct Samples<'a> {
    pub(super) old: &'a Tool,
    pub(super) new: &'a Tool,
    /// Values that the two schemas and the examples mention.
    hints: Vec<Json>,
    simplest: HashMap<ShapeId, Json>,
    in_progress: Vec<ShapeId>,
    tries: usize,
    earlier_tries: usize,
}

pub(super) fn view(tool: &Tool) -> SchemaView<'_> {
    SchemaView {
        schema: &tool.arguments.compiled,
    }
}

impl<'a> Samples<'a> {
    pub(super) fn new(old: &'a Tool, new: &'a Tool) -> Self {
        let mut hints = IndexSet::new();
        for example in &old.examples {
            hints.insert(example.arguments.clone());
            let members = example.arguments.as_object().into_iter();
            hints.extend(members.flat_map(Map::values).cloned());
        }
        let nodes = [new, old].map(|tool| view(tool).schema.nodes());
        for node in nodes.into_iter().flatten() {
            for rule in &node.rules {
                match rule {
                    Rule::Values(values) => hints.extend(values.iter().take(4).cloned()),
                    Rule::Limit(limit) if limit.applies_to() == Types::NUMBER => {
                        hints.extend(boundary_values(limit))
                    }
                    _ => {}
                }
            }
        }
        let hints = hints.into_iter().take(MAX_HINTS).collect();
        Self {
            old,
            new,
            hints,
            simplest: HashMap::new(),
            in_progress: Vec::new(),
            tries: 0,
            earlier_tries: 0,
        }
    }

    /// Gives the next search its own tries, unless the tool has used up all.
    pub(super) fn start_search(&mut self) -> Option<()> {
        self.earlier_tries += std::mem::take(&mut self.tries);
        (self.earlier_tries < MAX_TRIES_FOR_A_TOOL).then_some(())
    }

    pub(super) fn fits(&mut self, id: ShapeId, value: &Json) -> bool {
        self.tries += 1;
        self.within_budget(value) && view(self.old).read(id, value, self.old.strict).is_some()
    }

    /// Whether `value` is light enough to work with. A heavy one counts as many tries.
    fn within_budget(&mut self, value: &Json) -> bool {
        let weight = weight(value);
        let excess = weight.unwrap_or(MAX_WEIGHT).saturating_sub(ORDINARY_WEIGHT);
        self.tries += excess / (2 * NODE_WEIGHT);
        weight.is_some() && self.tries < MAX_TRIES
    }

    /// The simplest value found.
    pub(super) fn simplest(&mut self, id: ShapeId) -> Option<Json> {
        if self.in_progress.contains(&id)
            || self.in_progress.len() >= MAX_DEPTH
            || self.simplest.contains_key(&id)
        {
            return self.simplest.get(&id).cloned();
        }
        self.in_progress.push(id);
        let found = (0..3).find_map(|effort| {
            let mut candidates = self.candidates(id, effort).into_iter();
            candidates.find(|value| view(self.old).fits(id, value))
        });
        self.in_progress.pop();
        self.simplest.extend(found.clone().map(|value| (id, value)));
        found
    }

    /// Values of many sorts, simple ones first. More `effort` varies parts that lie deeper.
    pub(super) fn varied(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let mut values = self.candidates(id, effort);
        values.retain(|value| self.fits(id, value));
        values
    }

    fn candidates(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        self.tries += 1;
        let old = view(self.old);
        let mut values = IndexSet::new();
        let mut variants = old.variants(id);
        variants.retain(|_| self.tries < MAX_TRIES);
        for variant in variants {
            let id = variant.shape();
            let made = match &old.shape(id).kind {
                Kind::Object(_) => self.objects(id, effort),
                Kind::List(_) | Kind::Tuple(_) => self.lists(id, effort),
                _ => scalars(old, id),
            };
            values.extend(made.into_iter().filter(|value| self.within_budget(value)));
        }
        let has_type = |hint: &&Json| old.takes(id, Types::of(hint));
        values.extend(self.hints.iter().filter(has_type).cloned());
        if effort > 0 {
            let malformed = values.iter().take(2).map(|value| match value.as_str() {
                Some(text) => text.to_uppercase().into(),
                None => value.to_string().into(),
            });
            let malformed: Vec<Json> = malformed.collect();
            values.extend(malformed);
        }
        values.insert(Json::Null);
        values.into_iter().collect()
    }

    fn child_values(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let mut values = self.varied(id, effort);
        // Keep the last three: the malformed values and null.
        if values.len() > MAX_CHILD_VALUES {
            values.drain(MAX_CHILD_VALUES - 3..values.len() - 3);
        }
        values
    }

    fn objects(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let object = view(self.old).object(id);
        let (mut base, mut optional) = (Map::new(), Vec::new());
        let fields = object.fields.iter();
        for (key, field) in fields.filter(|(_, field)| field.required || effort > 0) {
            match (self.simplest(field.shape_ref.shape), field.required) {
                (Some(value), true) => drop(base.insert(key.clone(), value)),
                (None, true) => return Vec::new(),
                (value, false) => optional.extend(value.map(|value| (key.clone(), value))),
            }
        }
        let mut values = vec![Json::from(base.clone())];
        for limit in &view(self.old).shape(id).limits {
            if let Limit::MinProperties(count) = limit {
                values.push(self.filled(id, base.clone(), *count));
            }
        }
        if effort == 0 {
            return values;
        }
        let extra = object.extra.as_ref();
        let other = extra.and_then(|extra| self.simplest(extra.shape));
        for key in self.other_keys(id) {
            optional.extend(other.clone().map(|value| (key, value)));
        }
        let mut additions = Vec::from_iter(optional.chunks(1).map(<[_]>::to_vec));
        for (at, first) in optional.iter().enumerate().take(24) {
            let pair = |second: &(String, Json)| vec![second.clone(), first.clone()];
            additions.extend(optional[..at].iter().map(pair));
        }
        additions.extend((3..=optional.len().min(64)).map(|count| optional[..count].to_vec()));
        for (key, field) in object.fields.iter().filter(|_| effort > 1) {
            let parts = self
                .child_values(field.shape_ref.shape, effort - 1)
                .into_iter();
            let parts = parts.chain([Json::Null]);
            additions.extend(parts.map(|part| vec![(key.clone(), part)]));
        }
        // Each addition copies the whole object, so it is charged in advance. Half of the remaining
        // tries are kept for testing the results.
        let cost = object.fields.len() / FIELDS_PER_TRY;
        let left = MAX_TRIES.saturating_sub(self.tries) / 2;
        additions.truncate(left.checked_div(cost).unwrap_or(usize::MAX));
        self.tries += cost * additions.len();
        let with = |members| Json::object(base.clone().into_iter().chain(members));
        values.extend(additions.into_iter().map(with));
        values
    }

    fn lists(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let old = view(self.old);
        let least = old.shape(id).limits.iter().filter_map(|limit| match limit {
            Limit::MinItems(count) => Some(*count),
            _ => None,
        });
        let least = least.max().unwrap_or(0);
        let counts = least..least.saturating_add(if effort == 0 { 1 } else { 3 });
        let mut values: Vec<_> = counts.flat_map(|count| self.lists_of(id, count)).collect();
        if effort > 1 {
            let items = self.child_values(old.item(id, 0).shape, effort - 1);
            let repeated = |item| Json::from(vec![item; least.clamp(1, 64)]);
            values.extend(items.into_iter().map(repeated));
        }
        values
    }

    /// A list of equal items, and one of items that differ where they can.
    pub(super) fn lists_of(&mut self, id: ShapeId, count: usize) -> Vec<Json> {
        let old = view(self.old);
        let item = |index| old.item(id, index).shape;
        let equal: Option<Vec<_>> = (0..count.min(MAX_LENGTH))
            .map(|index| self.simplest(item(index)))
            .collect();
        let Some(equal) = equal else {
            return Vec::new();
        };
        let mut distinct =
            match count > 1 && !self.in_progress.contains(&item(0)) && self.in_progress.len() < 8 {
                true => self.varied(item(0), 0),
                false => Vec::new(),
            };
        distinct.truncate(count);
        let lists = [equal, distinct].map(Json::from);
        let lists = lists.into_iter();
        lists.filter(|list| self.within_budget(list)).collect()
    }
}

/// `None` past the limit.
fn weight(value: &Json) -> Option<usize> {
    fn left_after(budget: usize, value: &Json) -> Option<usize> {
        let budget = budget.checked_sub(NODE_WEIGHT + value.as_str().map_or(0, str::len))?;
        let members = value.as_object().into_iter().flat_map(Map::values);
        let items = value.as_array().into_iter().flatten();
        members.chain(items).try_fold(budget, left_after)
    }
    Some(MAX_WEIGHT - left_after(MAX_WEIGHT, value)?)
}

fn scalars(side: SchemaView<'_>, id: ShapeId) -> Vec<Json> {
    if let Some(values) = side.values(id, Types::ALL) {
        return values;
    }
    let limits = &Vec::from_iter(side.shape(id).all_limits().cloned());
    let mut values: Vec<Json> = vec!["a".into(), 1.into(), Json::Float(0.5), true.into()];
    let is_pattern = |limit: &Limit| matches!(limit, Limit::Pattern(_));
    if limits.iter().any(is_pattern) {
        values.extend(patterns::example(&Vec::from_iter(limits), None).map(Json::from));
    }
    values.extend(limits.iter().flat_map(boundary_values));
    values.extend(formats::texts(&Vec::from_iter(limits)));
    values.extend([Vec::new().into(), Map::new().into(), false.into()]);
    values.extend([0, -1].map(Json::Integer));
    values.extend(["b", "", "some text"].map(Json::from));
    values.extend([2.into(), Json::array([1_usize])]);
    values.retain(|value| id == ANYTHING.shape || side.takes(id, Types::of(value)));
    values
}

/// Numbers and texts at a limit, and on both sides of it.
pub(super) fn boundary_values(limit: &Limit) -> Vec<Json> {
    let bound = limit.value();
    match limit {
        Limit::Format(format) => vec![format.example().into()],
        Limit::EnumFrom(list) => list
            .values
            .iter()
            .flatten()
            .map(|value| value.as_str().into())
            .collect(),
        Limit::MinLength(count @ ..MAX_LENGTH) | Limit::MaxLength(count @ ..MAX_LENGTH) => {
            [*count, count.saturating_sub(1), count + 1]
                .map(|count| "a".repeat(count).into())
                .into()
        }
        _ if limit.applies_to() == Types::NUMBER => {
            let near = |step: f64| match (&bound, bound.as_f64().unwrap_or(0.0) + step) {
                (Json::Integer(bound), _) if step.fract() == 0.0 => {
                    Json::Integer(bound.saturating_add(step as i128))
                }
                (_, near) => Json::Float(near),
            };
            [0.0, 1.0, -1.0, 0.5, -0.5, 0.001, -0.001].map(near).into()
        }
        _ => Vec::new(),
    }
}
