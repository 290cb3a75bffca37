//! Builds values that a schema accepts: for the witnesses of `diff`, for the test of own types, and for
//! the answers of a tool that has no handler yet.

mod formats;
mod keys;
mod own_types;
mod scalars;

pub use self::{
    formats::texts as formatted_texts, own_types::own_type_samples, scalars::boundary_values,
};

use std::collections::HashMap;

use indexmap::IndexSet;
use toolpact_schema::{Json, Kind, Limit, MAX_DEPTH, Map, Schema, ShapeId, ShapeRef, Types};

use super::view::SchemaView;
use crate::providers::prose;

/// How many values may be tried for one search.
const MAX_TRIES: usize = 20_000;
/// And for all searches in one schema, of which there can be as many as it has fields.
const MAX_TRIES_FOR_A_TOOL: usize = 50 * MAX_TRIES;
/// Reading an object looks at all its fields, even those left out.
const FIELDS_PER_TRY: usize = 32;
/// The most variations of one object, where values are plain.
const MAX_PLAIN_OBJECTS: usize = 500;
const MAX_CHILD_VALUES: usize = 16;
/// Texts and lists are made no longer than this.
pub const MAX_LENGTH: usize = 100_000;
/// Caps a sample's expanded size. Samples share parts, so a huge one is cheap to build.
const MAX_WEIGHT: usize = 2 * MAX_LENGTH;
/// What a value weighs beside its text.
const NODE_WEIGHT: usize = 64;
/// Above this weight, every two nodes count as one try.
const ORDINARY_WEIGHT: usize = 64 * NODE_WEIGHT;

/// Builds and caches the values of one schema, within a budget of tries.
pub struct Samples<'a> {
    view: SchemaView<'a>,
    variety: Variety,
    simplest: HashMap<ShapeId, Json>,
    in_progress: Vec<ShapeId>,
    tries: usize,
    earlier_tries: usize,
}

/// Which values are wanted.
pub enum Variety {
    /// Those that a person would write. Where the schema has `examples` of a text, no other is made up.
    Plain,
    /// Also odd ones, those that only a repair lets pass, and `hints` wherever they fit.
    Wide { is_strict: bool, hints: Vec<Json> },
}

impl<'a> Samples<'a> {
    pub fn new(schema: &'a Schema, variety: Variety) -> Self {
        Self {
            view: SchemaView { schema },
            variety,
            simplest: HashMap::new(),
            in_progress: Vec::new(),
            tries: 0,
            earlier_tries: 0,
        }
    }

    fn is_plain(&self) -> bool {
        matches!(self.variety, Variety::Plain)
    }

    /// Gives the next search its own tries, unless the tool has used up all.
    pub fn start_search(&mut self) -> Option<()> {
        self.earlier_tries += std::mem::take(&mut self.tries);
        (self.earlier_tries < MAX_TRIES_FOR_A_TOOL).then_some(())
    }

    pub fn fits(&mut self, id: ShapeId, value: &Json) -> bool {
        self.tries += 1;
        self.within_budget(value)
            && match self.variety {
                Variety::Plain => self.view.schema.check_serialized(id, value, true).is_ok(),
                Variety::Wide { is_strict, .. } => self.view.read(id, value, is_strict).is_some(),
            }
    }

    /// Whether `value` is light enough to work with. A heavy one counts as many tries.
    fn within_budget(&mut self, value: &Json) -> bool {
        let weight = weight(value);
        let excess = weight.unwrap_or(MAX_WEIGHT).saturating_sub(ORDINARY_WEIGHT);
        self.tries += excess / (2 * NODE_WEIGHT);
        weight.is_some() && self.tries < MAX_TRIES
    }

    /// The simplest value found.
    pub fn simplest(&mut self, id: ShapeId) -> Option<Json> {
        if self.in_progress.contains(&id)
            || self.in_progress.len() >= MAX_DEPTH
            || self.simplest.contains_key(&id)
        {
            return self.simplest.get(&id).cloned();
        }
        self.in_progress.push(id);
        let found = (0..3).find_map(|effort| {
            let mut candidates = self.candidates(id, effort).into_iter();
            candidates.find(|value| self.view.fits(id, value))
        });
        self.in_progress.pop();
        self.simplest.extend(found.clone().map(|value| (id, value)));
        found
    }

    /// A value that shows its schema: with every field down to `depth` levels, and an item in each list.
    pub fn filled_in(&mut self, place: &ShapeRef, depth: usize) -> Option<Json> {
        let schema = self.view.schema;
        let id = schema.non_null(place.shape);
        let full = match &schema.shape(id).kind {
            _ if depth == 0 || !self.written(place).is_empty() => None,
            Kind::Union(union) => self.filled_in(&union.variants[0], depth - 1),
            Kind::List(item) => self
                .filled_in(item, depth - 1)
                .map(|item| Json::array([item])),
            Kind::Object(object) => {
                let fields = object.fields.iter();
                Some(Json::object(fields.filter_map(|(key, field)| {
                    Some((key, self.filled_in(&field.shape_ref, depth - 1)?))
                })))
            }
            _ => None,
        };
        full.filter(|value| self.fits(id, value))
            .or_else(|| self.simplest_at(place))
    }

    /// The valid examples and the default that the contract gives for a place.
    fn written(&self, place: &ShapeRef) -> Vec<Json> {
        let annotation = |key| self.view.schema.annotation(place, key);
        let examples = annotation("examples").and_then(Json::as_array);
        let all = examples.into_iter().flatten().chain(annotation("default"));
        let fits = |value: &&Json| !value.is_null() && self.view.fits(place.shape, value);
        all.filter(|value| self.is_plain() && fits(value))
            .cloned()
            .collect()
    }

    fn simplest_at(&mut self, place: &ShapeRef) -> Option<Json> {
        let written = self.written(place).into_iter().next();
        written.or_else(|| self.simplest(place.shape))
    }

    /// As [`varied`](Self::varied), with what the contract says of this place.
    fn varied_at(&mut self, place: &ShapeRef, effort: usize) -> Vec<Json> {
        let mut values = self.written(place);
        // An own type may ask more of a text than a schema can say.
        let has_examples =
            self.is_plain() && self.view.schema.annotation(place, "examples").is_some();
        if has_examples && !self.view.takes(place.shape, Types::OBJECT) {
            let shape = self.view.shape(self.view.schema.non_null(place.shape));
            values.extend(prose::values(shape).into_iter().flatten());
        } else {
            values.extend(self.varied(place.shape, effort));
        }
        // Keep the last three: the malformed values and null.
        if !self.is_plain() && values.len() > MAX_CHILD_VALUES {
            values.drain(MAX_CHILD_VALUES - 3..values.len() - 3);
        }
        values
    }

    /// Values of many sorts, simple ones first. More `effort` varies parts that lie deeper.
    pub fn varied(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let mut values = self.candidates(id, effort);
        values.retain(|value| self.fits(id, value));
        values
    }

    fn candidates(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        self.tries += 1;
        let view = self.view;
        let mut values = IndexSet::new();
        let mut variants = view.variants(id);
        variants.retain(|_| self.tries < MAX_TRIES);
        for variant in variants {
            let id = variant.shape();
            let made = match &view.shape(id).kind {
                Kind::Object(_) => self.objects(id, effort),
                Kind::List(_) | Kind::Tuple(_) => self.lists(id, effort),
                _ if self.is_plain() => match self.written(&variant.shape_ref) {
                    written if written.is_empty() => scalars::plain(view, id),
                    written => written,
                },
                _ => scalars::varied(view, id),
            };
            values.extend(made.into_iter().filter(|value| self.within_budget(value)));
        }
        if let Variety::Wide { hints, .. } = &self.variety {
            let fitting = hints.iter().filter(|hint| view.takes(id, Types::of(hint)));
            values.extend(fitting.cloned());
            if effort > 0 {
                let malformed = values.iter().take(2).map(|value| match value.as_str() {
                    Some(text) => Json::from(text.to_uppercase()),
                    None => value.to_string().into(),
                });
                values.extend(Vec::from_iter(malformed));
            }
        }
        values.insert(Json::Null);
        values.into_iter().collect()
    }

    fn objects(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let object = self.view.object(id);
        let mut base = Map::new();
        let mut optional = Vec::new();
        let fields = object.fields.iter();
        for (key, field) in fields.filter(|(_, field)| field.required || effort > 0) {
            match (self.simplest_at(&field.shape_ref), field.required) {
                (Some(value), true) => drop(base.insert(key.clone(), value)),
                (None, true) => return Vec::new(),
                (value, false) => optional.extend(value.map(|value| (key.clone(), value))),
            }
        }
        let mut values = vec![Json::from(base.clone())];
        for limit in &self.view.shape(id).limits {
            if let Limit::MinProperties(count) = limit {
                values.push(self.filled(id, base.clone(), *count));
            }
        }
        if effort == 0 {
            return values;
        }
        let mut additions = Vec::from_iter(optional.chunks(1).map(<[_]>::to_vec));
        if !self.is_plain() {
            additions.extend(self.combinations(id, optional));
        }
        let mut changes = Vec::new();
        for (key, field) in object.fields.iter().filter(|_| effort > 1) {
            let parts = self.varied_at(&field.shape_ref, effort - 1);
            changes.push((0, key, Json::Null));
            changes.extend((0..).zip(parts).map(|(rank, part)| (rank, key, part)));
        }
        // Each field's first value comes before any second one, so that a cut list misses no field.
        changes.sort_by_key(|(rank, ..)| *rank);
        if self.is_plain() {
            changes.truncate(MAX_PLAIN_OBJECTS);
        }
        for (_, key, part) in changes {
            additions.push(vec![(key.clone(), part)]);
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

    /// Members to add to an object: a key that it does not list, pairs of `optional`, and longer runs of them.
    fn combinations(
        &mut self,
        id: ShapeId,
        mut optional: Vec<(String, Json)>,
    ) -> Vec<Vec<(String, Json)>> {
        let extra = self.view.object(id).extra.as_ref();
        let mut additions = Vec::new();
        if let Some(value) = extra.and_then(|extra| self.simplest(extra.shape)) {
            for key in self.other_keys(id) {
                additions.push(vec![(key.clone(), value.clone())]);
                optional.push((key, value.clone()));
            }
        }
        for (at, first) in optional.iter().enumerate().take(24) {
            let pair = |second: &(String, Json)| vec![second.clone(), first.clone()];
            additions.extend(optional[..at].iter().map(pair));
        }
        additions.extend((3..=optional.len().min(64)).map(|count| optional[..count].to_vec()));
        additions
    }

    fn lists(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let view = self.view;
        let limits = view.shape(id).limits.iter();
        let least = limits.filter_map(|limit| match limit {
            Limit::MinItems(count) => Some(*count),
            _ => None,
        });
        let least = least.max().unwrap_or(0);
        let counts =
            least..least.saturating_add(if effort == 0 || self.is_plain() { 1 } else { 3 });
        let mut values: Vec<_> = counts.flat_map(|count| self.lists_of(id, count)).collect();
        if effort > 1 {
            let items = self.varied_at(view.item(id, 0), effort - 1);
            let repeated = |item| Json::from(vec![item; least.clamp(1, 64)]);
            values.extend(items.into_iter().map(repeated));
        }
        values
    }

    /// A list of equal items, and one of items that differ where they can.
    pub fn lists_of(&mut self, id: ShapeId, count: usize) -> Vec<Json> {
        let view = self.view;
        let item = |index| view.item(id, index).shape;
        let equal: Option<Vec<_>> = (0..count.min(MAX_LENGTH))
            .map(|index| self.simplest_at(view.item(id, index)))
            .collect();
        let Some(equal) = equal else {
            return Vec::new();
        };
        let may_differ =
            count > 1 && !self.in_progress.contains(&item(0)) && self.in_progress.len() < 8;
        let mut distinct = if may_differ {
            self.varied_at(view.item(id, 0), 0)
        } else {
            Vec::new()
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
