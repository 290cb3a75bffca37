//! The slower way of reading: walks a parsed value, repairs what it may and explains the rest.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{exact_float, exact_integer, expectation::expectation};
use crate::{
    json::{Json, MAX_DEPTH, Map, rounded_integer},
    rules::{Faults, Identity, Problem, Types, Validator},
    schema::Schema,
    shape::{Edge, Kind, Object, ShapeId},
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

pub(super) type Outcome<'s, T = Reading> = Result<T, Faults<'s>>;

pub(super) struct Reader<'s> {
    pub(super) schema: &'s Schema,
    strict: bool,
    levels: usize,
    validator: Validator<'s>,
    /// Without these two, nested unions take exponential time.
    pub(super) choices: HashMap<(ShapeId, Identity), Outcome<'s, (usize, Reading)>>,
    unquoted: HashMap<Identity, Option<Json>>,
    /// Without this, each item of a long list is compared with every value of its enum.
    spellings: HashMap<ShapeId, Spellings<'s>>,
    /// Asks whether a repair made a value fit two alternatives of a `oneOf`.
    pub(super) referee: Option<Box<Self>>,
    pub(super) is_referee: bool,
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
            spellings: HashMap::new(),
            referee: None,
            is_referee: false,
        }
    }

    pub(super) fn read(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let as_sent = self.as_sent(id, value);
        if as_sent.is_ok() || self.schema.takes_free_text(id) {
            return as_sent;
        }
        self.as_unquoted(id, value).unwrap_or(as_sent)
    }

    /// `None` unless `value` is a string that holds JSON of a type that the shape takes.
    fn as_unquoted(&mut self, id: ShapeId, value: &Json) -> Option<Outcome<'s>> {
        let schema = self.schema;
        let inner = self.unquote(value)?;
        schema
            .shape(id)
            .types
            .overlaps(Types::of(&inner))
            .then_some(())?;
        if self.strict {
            let problem = Problem::expected(move || expectation(schema, id));
            return Some(Err(Faults::one(problem.unquote(), value)));
        }
        Some(self.as_sent(id, &inner).map(|reading| Reading {
            effort: Effort::Unquoted,
            ..reading
        }))
    }

    fn unquote(&mut self, value: &Json) -> Option<Json> {
        let text = value.as_str()?;
        let parse = || {
            (Json::parse_within(text, self.levels).ok()).filter(|_| rounded_integer(text).is_none())
        };
        let parsed = self
            .unquoted
            .entry(Identity(value.clone()))
            .or_insert_with(parse);
        parsed
            .clone()
            .filter(|inner| !matches!(inner, Json::Null | Json::String(_)))
    }

    pub(super) fn as_sent(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let schema = self.schema;
        let shape = schema.shape(id);
        match &shape.kind {
            Kind::Any => self.plain(id, value),
            _ if !shape.types.overlaps(Types::of(value)) => Err(unexpected(schema, id, value)),
            Kind::Nullable(inner) if !value.is_null() => self.as_sent(*inner, value),
            Kind::Union(union) => self.choose(id, union, value).map(|(_, reading)| reading),
            _ => self.plain(id, value),
        }
    }

    /// Reads any kind but a union. Apart from `as_sent`, so that nested unions take little stack.
    fn plain(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let schema = self.schema;
        let shape = schema.shape(id);
        let refuse = |problem| Err(Faults::one(problem, value));
        let mut parts = Parts {
            faults: Faults::default(),
            effort: Effort::Exact,
        };
        let read = match (&shape.kind, value) {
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
                let known = (self.spellings.entry(id)).or_insert_with(|| spellings(values));
                let Some(&Some(intended)) = known.get(&String::from_iter(lowered(text))) else {
                    return Err(unexpected(schema, id, value));
                };
                intended.into()
            }
            (Kind::List(item), Json::Array(items)) => {
                self.items(std::iter::repeat(item), items, &mut parts)
            }
            (Kind::Tuple(edges), Json::Array(items)) if edges.len() == items.len() => {
                self.items(edges.iter(), items, &mut parts)
            }
            (Kind::Tuple(_), _) => return Err(unexpected(schema, id, value)),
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
        // Shaping has judged null already, with the `nullable` that these rules do not know.
        let is_taken_null = value.is_null() && shape.types.overlaps(Types::NULL);
        for rule in shape.rules.iter().filter(|_| !is_taken_null) {
            self.validator.rule(rule, &value, &mut faults);
        }
        if faults.total() == 0 && !shape.types.overlaps(Types::of(&value)) {
            return Err(unexpected(schema, id, &value));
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

    /// Providers are shown a root union as one object, where null leaves out another variant's key.
    fn is_of_another_variant(&self, object: &Object, key: &str) -> bool {
        let schema = self.schema;
        let takes_null = |edge: &Edge| schema.shape(edge.shape).types.overlaps(Types::NULL);
        if self.levels != MAX_DEPTH || object.extra.as_ref().is_some_and(takes_null) {
            return false;
        }
        let variants = schema.root_variants();
        variants.iter().any(|(_, own)| std::ptr::eq(*own, object))
            && (variants.iter()).any(|(_, other)| other.fields.contains_key(key))
    }

    fn members(&mut self, object: &'s Object, members: &Map, parts: &mut Parts<'s>) -> Json {
        let schema = self.schema;
        let mut values = Vec::with_capacity(members.len());
        for (key, value) in members {
            let field = object.fields.get(key);
            if value.is_null() && field.is_none() && self.is_of_another_variant(object, key) {
                parts.effort = parts.effort.max(Effort::DroppedNull);
                continue;
            }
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
}

fn unexpected<'s>(schema: &'s Schema, id: ShapeId, value: &Json) -> Faults<'s> {
    let problem = match schema.shape(id).types {
        Types::NONE => Problem::wrong_type(Types::NONE),
        _ => Problem::expected(move || expectation(schema, id)),
    };
    Faults::one(problem, value)
}

fn lowered(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

pub(super) fn same_letters(left: &str, right: &str) -> bool {
    lowered(left).eq(lowered(right))
}

/// An enum's values by their lower case. `None` where several share it.
type Spellings<'s> = HashMap<String, Option<&'s str>>;

fn spellings(values: &IndexSet<String>) -> Spellings<'_> {
    let mut spellings = Spellings::new();
    for value in values {
        let entry = spellings.entry(lowered(value).collect());
        entry.and_modify(|one| *one = None).or_insert(Some(value));
    }
    spellings
}
