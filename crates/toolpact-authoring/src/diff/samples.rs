//! Makes up small values that the old arguments take.

use std::collections::HashMap;

use indexmap::IndexSet;
use toolpact_contract::{Tool, patterns};
use toolpact_schema::{Json, Kind, Limit, MAX_DEPTH, Map, Rule, ShapeId, Types};

use super::{
    formats,
    side::{ANYTHING, Side},
};

/// How many values may be tried for one witness.
const MAX_TRIES: usize = 20_000;
/// And for all of one tool's witnesses, of which there can be as many as it has fields.
const MAX_TRIES_FOR_A_TOOL: usize = 50 * MAX_TRIES;
/// Reading an object looks at all its fields, even those left out.
const FIELDS_PER_TRY: usize = 32;
const MAX_HINTS: usize = 60;
const MAX_VALUES_OF_A_PART: usize = 16;
/// Texts and lists are made no longer than this.
pub(super) const MAX_LENGTH: usize = 100_000;
/// Samples share their parts, so one can stand for far more than it took to make.
const MAX_WEIGHT: usize = 2 * MAX_LENGTH;
/// What a value weighs beside its text.
const NODE_WEIGHT: usize = 64;
/// Past an ordinary weight, every two nodes cost a try.
const ORDINARY_WEIGHT: usize = 64 * NODE_WEIGHT;

pub(super) struct Samples<'a> {
    pub(super) old: &'a Tool,
    pub(super) new: &'a Tool,
    /// Values that the two schemas and the examples mention.
    hints: Vec<Json>,
    plain: HashMap<ShapeId, Json>,
    open: Vec<ShapeId>,
    tries: usize,
    earlier_tries: usize,
}

pub(super) fn side(tool: &Tool) -> Side<'_> {
    Side {
        schema: &tool.arguments.compiled,
    }
}

impl<'a> Samples<'a> {
    pub(super) fn new(old: &'a Tool, new: &'a Tool) -> Self {
        let mut hints = IndexSet::new();
        for example in &old.examples {
            hints.insert(example.arguments.clone());
            hints.extend(
                example
                    .arguments
                    .as_object()
                    .into_iter()
                    .flat_map(Map::values)
                    .cloned(),
            );
        }
        for node in side(new)
            .schema
            .nodes()
            .iter()
            .chain(side(old).schema.nodes())
        {
            for rule in &node.rules {
                match rule {
                    Rule::Values(values) => hints.extend(values.iter().take(4).cloned()),
                    Rule::Limit(limit) if limit.applies_to() == Types::NUMBER => {
                        hints.extend(edges(limit))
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
            plain: HashMap::new(),
            open: Vec::new(),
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
        self.affords(value) && side(self.old).reading(id, value, self.old.strict).is_some()
    }

    /// Whether `value` is light enough to work with. A heavy one counts as many tries.
    fn affords(&mut self, value: &Json) -> bool {
        let weight = weight(value);
        let excess = weight.unwrap_or(MAX_WEIGHT).saturating_sub(ORDINARY_WEIGHT);
        self.tries += excess / (2 * NODE_WEIGHT);
        weight.is_some() && self.tries < MAX_TRIES
    }

    /// The simplest value found.
    pub(super) fn plain(&mut self, id: ShapeId) -> Option<Json> {
        if self.open.contains(&id) || self.open.len() >= MAX_DEPTH || self.plain.contains_key(&id) {
            return self.plain.get(&id).cloned();
        }
        self.open.push(id);
        let found = (0..3).find_map(|effort| {
            let mut candidates = self.candidates(id, effort).into_iter();
            candidates.find(|value| side(self.old).fits(id, value))
        });
        self.open.pop();
        self.plain.extend(found.clone().map(|value| (id, value)));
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
        let old = side(self.old);
        let mut values = IndexSet::new();
        for form in old
            .forms(id)
            .into_iter()
            .filter(|_| self.tries < MAX_TRIES)
            .collect::<Vec<_>>()
        {
            let id = form.edge.shape;
            let made = match &old.shape(id).kind {
                Kind::Object(_) => self.objects(id, effort),
                Kind::List(_) | Kind::Tuple(_) => self.lists(id, effort),
                _ => scalars(old, id),
            };
            values.extend(made.into_iter().filter(|value| self.affords(value)));
        }
        values.extend(
            self.hints
                .iter()
                .filter(|hint| old.takes(id, Types::of(hint)))
                .cloned(),
        );
        if effort > 0 {
            let slips = values.iter().take(2).map(|value| match value.as_str() {
                Some(text) => text.to_uppercase().into(),
                None => value.to_string().into(),
            });
            let slips: Vec<Json> = slips.collect();
            values.extend(slips);
        }
        values.insert(Json::Null);
        values.into_iter().collect()
    }

    fn of_part(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let mut values = self.varied(id, effort);
        // The last ones are the slips.
        if values.len() > MAX_VALUES_OF_A_PART {
            values.drain(MAX_VALUES_OF_A_PART - 3..values.len() - 3);
        }
        values
    }

    fn objects(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let object = side(self.old).object(id);
        let (mut base, mut optional) = (Map::new(), Vec::new());
        for (key, field) in object
            .fields
            .iter()
            .filter(|(_, field)| field.required || effort > 0)
        {
            match (self.plain(field.edge.shape), field.required) {
                (Some(value), true) => drop(base.insert(key.clone(), value)),
                (None, true) => return Vec::new(),
                (value, false) => optional.extend(value.map(|value| (key.clone(), value))),
            }
        }
        let mut values = vec![Json::from(base.clone())];
        for limit in &side(self.old).shape(id).limits {
            if let Limit::MinProperties(count) = limit {
                values.push(self.filled(id, base.clone(), *count));
            }
        }
        if effort == 0 {
            return values;
        }
        let other = object
            .extra
            .as_ref()
            .and_then(|edge| self.plain(edge.shape));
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
            let parts = self.of_part(field.edge.shape, effort - 1).into_iter();
            additions.extend(
                parts
                    .chain([Json::Null])
                    .map(|part| vec![(key.clone(), part)]),
            );
        }
        // Each is a copy of the whole object, so it is paid for before it is made. Half of the
        // tries stay for using them.
        let cost = object.fields.len() / FIELDS_PER_TRY;
        let left = MAX_TRIES.saturating_sub(self.tries) / 2;
        additions.truncate(left.checked_div(cost).unwrap_or(usize::MAX));
        self.tries += cost * additions.len();
        let with = |members| Json::object(base.clone().into_iter().chain(members));
        values.extend(additions.into_iter().map(with));
        values
    }

    fn lists(&mut self, id: ShapeId, effort: usize) -> Vec<Json> {
        let old = side(self.old);
        let least = old.shape(id).limits.iter().filter_map(|limit| match limit {
            Limit::MinItems(count) => Some(*count),
            _ => None,
        });
        let least = least.max().unwrap_or(0);
        let counts = least..least.saturating_add(if effort == 0 { 1 } else { 3 });
        let mut values: Vec<_> = counts.flat_map(|count| self.lists_of(id, count)).collect();
        if effort > 1 {
            let items = self.of_part(old.item(id, 0).shape, effort - 1);
            values.extend(
                items
                    .into_iter()
                    .map(|item| Json::from(vec![item; least.clamp(1, 64)])),
            );
        }
        values
    }

    /// A list of equal items, and one of items that differ where they can.
    pub(super) fn lists_of(&mut self, id: ShapeId, count: usize) -> Vec<Json> {
        let old = side(self.old);
        let item = |index| old.item(id, index).shape;
        let equal: Option<Vec<_>> = (0..count.min(MAX_LENGTH))
            .map(|index| self.plain(item(index)))
            .collect();
        let Some(equal) = equal else {
            return Vec::new();
        };
        let mut distinct = match count > 1 && !self.open.contains(&item(0)) && self.open.len() < 8 {
            true => self.varied(item(0), 0),
            false => Vec::new(),
        };
        distinct.truncate(count);
        let lists = [equal, distinct].map(Json::from);
        lists
            .into_iter()
            .filter(|list| self.affords(list))
            .collect()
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

fn scalars(side: Side<'_>, id: ShapeId) -> Vec<Json> {
    if let Some(values) = side.values(id, Types::ALL) {
        return values;
    }
    let limits = &Vec::from_iter(side.shape(id).all_limits().cloned());
    let mut values: Vec<Json> = vec!["a".into(), 1.into(), Json::Float(0.5), true.into()];
    if limits
        .iter()
        .any(|limit| matches!(limit, Limit::Pattern(_)))
    {
        values.extend(patterns::example(&Vec::from_iter(limits), None).map(Json::from));
    }
    values.extend(limits.iter().flat_map(edges));
    values.extend(formats::texts(&Vec::from_iter(limits)));
    values.extend([
        Vec::new().into(),
        Map::new().into(),
        false.into(),
        0.into(),
        Json::Integer(-1),
    ]);
    values.extend([
        "b".into(),
        "".into(),
        "some text".into(),
        2.into(),
        Json::array([1_usize]),
    ]);
    values.retain(|value| id == ANYTHING.shape || side.takes(id, Types::of(value)));
    values
}

/// Numbers and texts at a limit, and on both sides of it.
pub(super) fn edges(limit: &Limit) -> Vec<Json> {
    let bound = limit.value();
    match limit {
        Limit::Format(format) => vec![format.example().into()],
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
