//! The slower way of reading: walks a parsed value, repairs what it may and explains the rest.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{exact_float, exact_integer, expectation::expectation};
use crate::{
    json::{Json, MAX_DEPTH, Map},
    rules::{Faults, Identity, Problem, Types, Validator},
    schema::Schema,
    shape::{Edge, Kind, Object, ShapeId, Union},
};

/// How far a value was from fitting. Of a union's variants, the nearest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    Exact,
    DroppedNull,
    ChangedCase,
    Unquoted,
}

/// A value that fits its shape. Defaults are not in it yet, since rules judge what was sent.
#[derive(Clone)]
pub(super) struct Reading {
    pub(super) value: Json,
    pub(super) effort: Effort,
}

type Outcome<'s, T = Reading> = Result<T, Faults<'s>>;

pub(super) struct Reader<'s> {
    pub(super) schema: &'s Schema,
    strict: bool,
    levels: usize,
    validator: Validator<'s>,
    /// Without these two, nested unions take exponential time.
    choices: HashMap<(ShapeId, Identity), Outcome<'s, (usize, Reading)>>,
    unquoted: HashMap<Identity, Option<Json>>,
}

/// The readings of a list's items or an object's members.
struct Parts<'s> {
    faults: Faults<'s>,
    effort: Effort,
}

impl<'s> Reader<'s> {
    pub(super) fn new(schema: &'s Schema, strict: bool) -> Self {
        Self {
            schema,
            strict,
            levels: MAX_DEPTH,
            validator: Validator::new(schema.nodes()),
            choices: HashMap::new(),
            unquoted: HashMap::new(),
        }
    }

    pub(super) fn read(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let as_sent = self.as_sent(id, value);
        if as_sent.is_ok() || self.strict || self.schema.takes_free_text(id) {
            return as_sent;
        }
        match self.unquote(value) {
            Some(inner) if self.schema.shape(id).types.overlaps(Types::of(&inner)) => Ok(Reading {
                effort: Effort::Unquoted,
                ..self.as_sent(id, &inner)?
            }),
            _ => as_sent,
        }
    }

    fn unquote(&mut self, value: &Json) -> Option<Json> {
        let text = value.as_str()?;
        let parse = || Json::parse_within(text, self.levels).ok();
        let parsed = self
            .unquoted
            .entry(Identity(value.clone()))
            .or_insert_with(parse);
        parsed
            .clone()
            .filter(|inner| !matches!(inner, Json::Null | Json::String(_)))
    }

    fn as_sent(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let schema = self.schema;
        let shape = schema.shape(id);
        let refuse = |problem| Err(Faults::one(problem, value));
        let unexpected = || Problem::expected(move || expectation(schema, id));
        if !shape.types.overlaps(Types::of(value)) && !matches!(shape.kind, Kind::Any) {
            return refuse(unexpected());
        }
        let mut parts = Parts {
            faults: Faults::default(),
            effort: Effort::Exact,
        };
        let read = match (&shape.kind, value) {
            (Kind::Nullable(_), Json::Null) => value.clone(),
            (Kind::Nullable(inner), _) => return self.as_sent(*inner, value),
            (Kind::Union(union), _) => return Ok(self.choose(id, union, value)?.1),
            (Kind::Integer, _) if exact_integer(value).is_none() => {
                let what = "an integer that fits 64 bits, in plain digits";
                return refuse(Problem::expected(|| what.into()));
            }
            (Kind::Number, _) if exact_float(value).is_none() => {
                let what = "a number that a 64-bit float holds exactly";
                return refuse(Problem::expected(|| what.into()));
            }
            (Kind::Choice(values), Json::String(text)) if !values.contains(&**text) => {
                parts.effort = Effort::ChangedCase;
                let Some(intended) = in_other_case(values, text) else {
                    return refuse(unexpected());
                };
                intended.into()
            }
            (Kind::List(item), Json::Array(items)) => {
                self.items(std::iter::repeat(item), items, &mut parts)
            }
            (Kind::Tuple(edges), Json::Array(items)) if edges.len() == items.len() => {
                self.items(edges.iter(), items, &mut parts)
            }
            (Kind::Tuple(_), _) => return refuse(unexpected()),
            (Kind::Object(object), Json::Object(members)) => {
                self.members(object, members, &mut parts)
            }
            _ => value.clone(),
        };
        let Parts { mut faults, effort } = parts;
        // An unchanged value keeps its address, which is what the memos know it by.
        let value = if effort == Effort::Exact {
            value.clone()
        } else {
            read
        };
        for limit in shape.limits.iter().filter(|limit| !limit.allows(&value)) {
            faults.add(Faults::one(Problem::past(limit), &value));
        }
        for rule in &shape.rules {
            self.validator.rule(rule, &value, &mut faults);
        }
        if faults.total() == 0 && !shape.types.overlaps(Types::of(&value)) {
            return refuse(unexpected());
        }
        faults.or(Reading { value, effort })
    }

    /// Reads an item or member. One with faults stays as sent, so that its parent is still judged.
    fn part(
        &mut self,
        step: &dyn std::fmt::Display,
        edge: &Edge,
        value: &Json,
        parts: &mut Parts<'s>,
    ) -> Json {
        let levels = self.levels;
        self.levels = levels.saturating_sub(1);
        let outcome = self.read(edge.shape, value);
        self.levels = levels;
        match outcome {
            Ok(reading) => {
                parts.effort = parts.effort.max(reading.effort);
                reading.value
            }
            Err(faults) => {
                parts.faults.add_under(step, faults);
                value.clone()
            }
        }
    }

    fn items(
        &mut self,
        edges: impl Iterator<Item = &'s Edge>,
        items: &[Json],
        parts: &mut Parts<'s>,
    ) -> Json {
        let numbered = items.iter().zip(edges).enumerate();
        Json::array(numbered.map(|(index, (item, edge))| self.part(&index, edge, item, parts)))
    }

    fn members(&mut self, object: &'s Object, members: &Map, parts: &mut Parts<'s>) -> Json {
        let schema = self.schema;
        let mut values = Vec::with_capacity(members.len());
        for (key, value) in members {
            let field = object.fields.get(key);
            let value = match field.map(|field| &field.edge).or(object.extra.as_ref()) {
                Some(_)
                    if value.is_null() && field.is_some_and(|field| schema.drops_null(field)) =>
                {
                    parts.effort = parts.effort.max(Effort::DroppedNull);
                    continue;
                }
                Some(edge) => self.part(key, edge, value, parts),
                None => {
                    let problem = Problem::unknown_key(|| object.fields.keys().map(String::as_str));
                    parts
                        .faults
                        .add_under(key, Faults::one(problem, &key.as_str().into()));
                    value.clone()
                }
            };
            values.push((key, value));
        }
        for (key, field) in &object.fields {
            if field.required && !members.contains_key(key) {
                let expected = move || expectation(schema, field.edge.shape);
                let problem = Problem::new(move |_| format!("missing; expected {}", expected()));
                parts
                    .faults
                    .add_under(key, Faults::one(problem, &Json::Null));
            }
        }
        if parts.effort == Effort::Exact {
            Json::Null
        } else {
            Json::object(values)
        }
    }

    /// The variant that `value` belongs to, and its reading.
    pub(super) fn choose(
        &mut self,
        id: ShapeId,
        union: &'s Union,
        value: &Json,
    ) -> Outcome<'s, (usize, Reading)> {
        if let Some(index) = self.schema.only_variant_for(union, Types::of(value)) {
            return Ok((index, self.as_sent(union.variants[index].shape, value)?));
        }
        let key = (id, Identity(value.clone()));
        if let Some(outcome) = self.choices.get(&key) {
            return outcome.clone();
        }
        let outcome = self.try_variants(union, value);
        // The repaired value is asked about again when it is decoded.
        if let Ok((index, Reading { value, effort })) = &outcome
            && *effort != Effort::Exact
        {
            let exact = Reading {
                value: value.clone(),
                effort: Effort::Exact,
            };
            self.choices
                .insert((id, Identity(value.clone())), Ok((*index, exact)));
        }
        self.choices.insert(key, outcome.clone());
        outcome
    }

    /// The variant of a value that has been read.
    pub(super) fn variant_of(
        &mut self,
        id: ShapeId,
        union: &'s Union,
        value: &Json,
    ) -> Option<usize> {
        let only = self.schema.only_variant_for(union, Types::of(value));
        only.or_else(|| Some(self.choose(id, union, value).ok()?.0))
    }

    fn try_variants(&mut self, union: &'s Union, value: &Json) -> Outcome<'s, (usize, Reading)> {
        let tag = union
            .tag
            .as_ref()
            .and_then(|tag| Some((tag, value.get(&tag.key)?)));
        let mut candidates: Vec<usize> = match tag.filter(|(_, sent)| !sent.is_null()) {
            Some((tag, sent)) => {
                let text = sent.as_str();
                let exact = text.and_then(|text| tag.variants.get(text));
                let alike = tag
                    .variants
                    .iter()
                    .filter(|(name, _)| text.is_some_and(|text| same_letters(name, text)));
                let found: Vec<_> = match exact {
                    Some(index) => vec![*index],
                    None => alike.map(|(_, index)| *index).collect(),
                };
                if found.is_empty() {
                    let problem =
                        Problem::expected(|| super::expectation::one_of(tag.variants.keys()));
                    let mut faults = Faults::default();
                    faults.add_under(&tag.key, Faults::one(problem, sent));
                    return Err(faults);
                }
                found
            }
            None => self.schema.variants_for(union, Types::of(value)).collect(),
        };
        candidates.dedup();

        let (mut fitting, mut attempts) = (Vec::new(), Vec::new());
        for index in candidates {
            match self.as_sent(union.variants[index].shape, value) {
                Ok(reading) if reading.effort == Effort::Exact && !union.exclusive => {
                    return Ok((index, reading));
                }
                Ok(reading) => fitting.push((index, reading)),
                Err(faults) => attempts.push(faults),
            }
        }
        let least = fitting.iter().map(|(_, reading)| reading.effort).min();
        fitting.retain(|(_, reading)| Some(reading.effort) == least);
        if union.exclusive && fitting.len() > 1 {
            let matching = fitting.iter().map(|(index, _)| *index).collect();
            return Err(Faults::one(Problem::several_alternatives(matching), value));
        }
        fitting
            .into_iter()
            .next()
            .ok_or_else(|| likeliest(attempts, value))
    }
}

/// The faults of the variant that came nearest, or of all if none stands out.
fn likeliest<'s>(mut attempts: Vec<Faults<'s>>, value: &Json) -> Faults<'s> {
    let fewest = attempts.iter().map(Faults::total).min();
    attempts.retain(|faults| Some(faults.total()) == fewest);
    match <[_; 1]>::try_from(attempts) {
        Ok([only]) => only,
        Err(several) => Faults::one(Problem::no_alternative(several), value),
    }
}

fn same_letters(left: &str, right: &str) -> bool {
    left.chars()
        .flat_map(char::to_lowercase)
        .eq(right.chars().flat_map(char::to_lowercase))
}

/// The one value that `text` spells in another letter case.
fn in_other_case<'a>(values: &'a IndexSet<String>, text: &str) -> Option<&'a str> {
    let mut alike = values.iter().filter(|value| same_letters(value, text));
    alike
        .next()
        .filter(|_| alike.next().is_none())
        .map(String::as_str)
}
