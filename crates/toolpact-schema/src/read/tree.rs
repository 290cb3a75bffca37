//! The tree reader: it walks a parsed value, repairs what it may and explains the rest.

use std::{collections::HashMap, fmt::Display};

use super::{
    exact_float,
    expectation::{expectation, further_requirements},
    integer_of,
    repair::{is_blank, is_quoted_null},
};
use crate::{
    json::{Json, MAX_DEPTH, Map},
    rules::{ByAddress, Faults, Problem, Types, Validator},
    schema::Schema,
    shape::{Kind, Object, ShapeId, ShapeRef},
};

/// How much a value had to be changed to fit, least first. A union takes the variant that needs
/// least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RepairLevel {
    Exact,
    /// A field was given under an alias.
    Renamed,
    DroppedNull,
    ChangedCase,
    Unquoted,
    PutInList,
}

/// What a reader lets pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Repairing,
    Strict,
    /// For a default or an example of the contract. It is strict, but skips the ranges of formats
    /// such as `int32`.
    ContractValue,
    /// For a result, which nothing repairs: not even letter case, or null for an absent field.
    Exact,
}

impl Mode {
    pub(super) fn of_tool(is_strict: bool) -> Self {
        if is_strict {
            Self::Strict
        } else {
            Self::Repairing
        }
    }
}

/// A value that fits its shape, after any repairs. Defaults are not in it yet, since rules apply to
/// what was sent.
#[derive(Clone)]
pub(super) struct Checked {
    pub(super) value: Json,
    pub(super) repair_level: RepairLevel,
}

/// What a reader makes of a value, or the faults for which it refuses it.
pub(super) type Outcome<'s, T = Checked> = Result<T, Faults<'s>>;

/// Reads one parsed value by the shapes of a schema.
pub(super) struct TreeReader<'s> {
    pub(super) schema: &'s Schema,
    pub(super) mode: Mode,
    /// How many more levels of lists and objects may nest.
    pub(super) levels: usize,
    pub(super) is_reading_item: bool,
    pub(super) validator: Validator<'s>,
    /// The variant that each value belongs to. Without it, nested unions take exponential time.
    pub(super) choices: HashMap<(ShapeId, ByAddress), Outcome<'s, (usize, Checked)>>,
    /// The list or object inside each string, which is parsed only once for the same reason.
    pub(super) unquoted: HashMap<ByAddress, Option<Json>>,
    /// Checks whether a repair made a value fit two alternatives of a `oneOf`.
    pub(super) second_reader: Option<Box<Self>>,
    pub(super) is_second_reader: bool,
    /// What types of the user's own have refused while the value was delivered.
    pub(super) refusals: Faults<'s>,
}

/// What reading the items of a list or the members of an object has found so far.
struct Parts<'s> {
    faults: Faults<'s>,
    repair_level: RepairLevel,
}

impl<'s> Parts<'s> {
    /// The part as it was read. One with faults stays as sent, so that its parent is still judged.
    fn add(&mut self, step: impl Display, sent: &Json, outcome: Outcome<'s>) -> Json {
        match outcome {
            Ok(reading) => {
                self.repair_level = self.repair_level.max(reading.repair_level);
                reading.value
            }
            Err(faults) => {
                self.faults.add_under(step, faults);
                sent.clone()
            }
        }
    }
}

impl<'s> TreeReader<'s> {
    pub(super) fn new(schema: &'s Schema, mode: Mode) -> Self {
        let mut validator = Validator::new(schema.nodes());
        validator.checks_integer_formats = mode != Mode::ContractValue;
        Self {
            schema,
            mode,
            levels: MAX_DEPTH,
            is_reading_item: false,
            validator,
            choices: HashMap::new(),
            unquoted: HashMap::new(),
            second_reader: None,
            is_second_reader: false,
            refusals: Faults::default(),
        }
    }

    /// Reads `value` as the shape `id`, and repairs it if it does not fit as sent.
    pub(super) fn read(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        // A value of the wrong type is often repaired, so its faults are only made if that fails.
        if !self.schema.shape(id).types.overlaps(Types::of(value)) {
            return self.repair(id, value, |reader| {
                reader
                    .read_keeping_type(id, value)
                    .err()
                    .unwrap_or_default()
            });
        }
        self.read_keeping_type(id, value)
            .or_else(|faults| self.repair(id, value, |_| faults))
    }

    /// Reads `value` without changing its type. Its items and members may still be repaired.
    pub(super) fn read_keeping_type(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let schema = self.schema;
        let shape = schema.shape(id);
        match &shape.kind {
            Kind::Any => self.plain(id, value),
            _ if !shape.types.overlaps(Types::of(value)) => Err(unexpected(schema, id, value)),
            Kind::Nullable(inner) if !value.is_null() => self.read_keeping_type(*inner, value),
            Kind::Union(union) => self.choose(id, union, value).map(|(_, reading)| reading),
            _ => self.plain(id, value),
        }
    }

    /// Reads any kind but a union. It is separate from `read_keeping_type`, so that nested unions take
    /// little stack.
    fn plain(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        let schema = self.schema;
        let shape = schema.shape(id);
        let refuse = |problem| Err(Faults::one(problem, value));
        let mut parts = Parts {
            faults: Faults::default(),
            repair_level: RepairLevel::Exact,
        };
        let read = match (&shape.kind, value) {
            (Kind::Integer, _) if integer_of(shape, value).is_none() => {
                let what = match shape.takes_wide_integers {
                    true => "an integer of at most 64 bits, in plain digits",
                    false => {
                        "a signed 64-bit integer (at most 9223372036854775807), in plain digits"
                    }
                };
                return refuse(Problem::expected(|| what.into()));
            }
            (Kind::Number, _) if exact_float(value).is_none() => {
                let what = "a number that a 64-bit float holds exactly";
                return refuse(Problem::expected(|| what.into()));
            }
            (Kind::Enum(values), Json::String(text)) if !values.contains(&**text) => {
                parts.repair_level = RepairLevel::ChangedCase;
                let intended = schema.value_in_other_case(id, text);
                let Some(intended) = intended.filter(|_| self.mode != Mode::Exact) else {
                    return Err(unexpected(schema, id, value));
                };
                intended.into()
            }
            (Kind::List(item), Json::Array(items)) => {
                self.items(std::iter::repeat(item), items, &mut parts)
            }
            (Kind::Tuple(shape_refs), Json::Array(items)) if shape_refs.len() == items.len() => {
                self.items(shape_refs.iter(), items, &mut parts)
            }
            (Kind::Tuple(_), _) => return Err(unexpected(schema, id, value)),
            (Kind::Object(object), Json::Object(members)) => {
                self.members(object, members, &mut parts)
            }
            _ => value.clone(),
        };
        let Parts {
            mut faults,
            repair_level,
        } = parts;
        // The caches know a value by its address, so an unchanged one must keep it.
        let value = if repair_level == RepairLevel::Exact {
            value.clone()
        } else {
            read
        };
        for limit in shape.limits.iter().filter(|limit| !limit.allows(&value)) {
            let problem = Problem::broken_limit(limit).with_advice(move |value| {
                let is_empty = value.as_array().is_some_and(<[_]>::is_empty);
                is_empty.then(|| format!("send {}", expectation(schema, id)))
            });
            faults.add(Faults::one(problem, &value));
        }
        if faults.total() == 0
            && self.mode != Mode::ContractValue
            && let Some(bound) = shape
                .format_bounds
                .iter()
                .find(|bound| !bound.allows(&value))
        {
            faults.add(Faults::one(Problem::broken_limit(bound), &value));
        }
        // These rules do not know of `nullable`, so the shape's types alone decide on null.
        let is_taken_null = value.is_null() && shape.types.overlaps(Types::NULL);
        for rule in shape.rules.iter().filter(|_| !is_taken_null) {
            self.validator.rule(rule, &value, &mut faults);
        }
        if faults.total() == 0 && !shape.types.overlaps(Types::of(&value)) {
            return Err(unexpected(schema, id, &value));
        }
        faults.or(Checked {
            value,
            repair_level,
        })
    }

    /// Reads an item or a member.
    fn part(&mut self, shape_ref: &ShapeRef, value: &Json, is_item: bool) -> Outcome<'s> {
        let outer = (self.levels, self.is_reading_item);
        (self.levels, self.is_reading_item) = (self.levels.saturating_sub(1), is_item);
        let outcome = self.read(shape_ref.shape, value);
        (self.levels, self.is_reading_item) = outer;
        outcome
    }

    fn items(
        &mut self,
        shape_refs: impl Iterator<Item = &'s ShapeRef>,
        items: &[Json],
        parts: &mut Parts<'s>,
    ) -> Json {
        let numbered = items.iter().zip(shape_refs).enumerate();
        Json::array(numbered.map(|(index, (item, shape_ref))| {
            parts.add(index, item, self.part(shape_ref, item, true))
        }))
    }

    /// Providers are shown a root union as one object, where null leaves out another variant's key.
    fn is_of_another_variant(&self, object: &Object, key: &str) -> bool {
        let schema = self.schema;
        let takes_null =
            |shape_ref: &ShapeRef| schema.shape(shape_ref.shape).types.overlaps(Types::NULL);
        if self.levels != MAX_DEPTH || object.extra.as_ref().is_some_and(takes_null) {
            return false;
        }
        let variants = schema.root_variants();
        variants.iter().any(|(_, own)| std::ptr::eq(*own, object))
            && variants
                .iter()
                .any(|(_, other)| other.fields.contains_key(key))
    }

    /// The field's name if `key` is an alias, and else `key`.
    fn current_name<'k>(&self, object: &'k Object, key: &'k String) -> &'k String {
        if self.mode == Mode::Exact || object.fields.contains_key(key) {
            return key;
        }
        object.name_for_alias(key).unwrap_or(key)
    }

    /// Gives the repaired object, or null if nothing changed, since the caller then keeps what was sent.
    fn members(&mut self, object: &'s Object, members: &Map, parts: &mut Parts<'s>) -> Json {
        let schema = self.schema;
        let mut values = Vec::with_capacity(members.len());
        let mut renamed = Vec::new();
        for (sent_key, value) in members {
            let key = self.current_name(object, sent_key);
            if key != sent_key {
                parts.repair_level = parts.repair_level.max(RepairLevel::Renamed);
                if members.contains_key(key) || renamed.contains(&key) {
                    let problem = Problem::new(|name| {
                        format!(
                            "this is another name for {name}, which is given too; send only that"
                        )
                    });
                    parts
                        .faults
                        .add_under(sent_key, Faults::one(problem, &key.as_str().into()));
                    continue;
                }
                renamed.push(key);
            }
            let field = object.fields.get(key);
            let drops_null = match field {
                Some(field) => schema.drops_null(field),
                None => value.is_null() && self.is_of_another_variant(object, key),
            };
            if drops_null && value.is_null() && self.mode != Mode::Exact {
                parts.repair_level = parts.repair_level.max(RepairLevel::DroppedNull);
                continue;
            }
            let outcome = match field
                .map(|field| &field.shape_ref)
                .or(object.extra.as_ref())
            {
                Some(shape_ref) => self.part(shape_ref, value, false),
                None => {
                    let problem = Problem::unknown_key(|| object.fields.keys().map(String::as_str));
                    Err(Faults::one(problem, &key.as_str().into()))
                }
            };
            let is_optional = field.is_some_and(|field| !field.required);
            let outcome = match outcome {
                Err(_) if drops_null && is_quoted_null(value) && self.mode == Mode::Repairing => {
                    parts.repair_level = parts.repair_level.max(RepairLevel::Unquoted);
                    continue;
                }
                Err(faults) if is_optional && (is_blank(value) || is_quoted_null(value)) => {
                    let advice = match self.mode == Mode::Strict && drops_null {
                        true => "if there is no value, leave it out or send null",
                        false => "if there is no value, leave it out",
                    };
                    Err(faults.with_advice(|_| Some(advice.into())))
                }
                outcome => outcome,
            };
            values.push((key, parts.add(sent_key, value, outcome)));
        }
        for (key, field) in &object.fields {
            if field.required && !members.contains_key(key) && !renamed.contains(&key) {
                let expected = move || expectation(schema, field.shape_ref.shape);
                let problem = Problem::new(move |_| format!("missing; expected {}", expected()))
                    .with_advice(move |_| further_requirements(schema, field.shape_ref.shape));
                parts
                    .faults
                    .add_under(key, Faults::one(problem, &Json::Null));
            }
        }
        if parts.repair_level == RepairLevel::Exact {
            Json::Null
        } else {
            Json::object(values)
        }
    }
}

fn unexpected<'s>(schema: &'s Schema, id: ShapeId, value: &Json) -> Faults<'s> {
    let problem = match schema.shape(id).types {
        Types::NONE => Problem::wrong_type(Types::NONE),
        _ => Problem::expected(move || expectation(schema, id))
            .with_advice(move |_| further_requirements(schema, id)),
    };
    Faults::one(problem, value)
}
