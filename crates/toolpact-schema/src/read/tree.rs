//! The tree reader: it walks a parsed value, repairs what it may and explains the rest.

use std::{collections::HashMap, fmt::Display, mem};

use super::{
    expectation::{expectation, further_requirements},
    syntax::{is_blank, is_quoted_null},
};
use crate::{
    json::{Json, MAX_DEPTH, Map, RoundedFloats, exact_float},
    rules::{ByAddress, Faults, Limit, Problem, Validator},
    schema::Schema,
    secrets::MASK,
    shape::{Field, Kind, Object, ShapeId, ShapeRef},
    text::quoted,
    types::Types,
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

impl Checked {
    pub(super) fn new(value: Json, repair_level: RepairLevel) -> Self {
        Self {
            value,
            repair_level,
        }
    }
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
    pub(super) rounded: RoundedFloats,
    /// Whether the mask of a secret passes for any value.
    pub(super) takes_masks: bool,
    /// Whether an object may lack required fields.
    pub(super) takes_parts: bool,
}

/// What reading the items of a list or the members of an object has found so far.
struct Parts<'s> {
    faults: Faults<'s>,
    repair_level: RepairLevel,
}

/// What a member of an object turns out to be.
enum Member<'s> {
    Given(Outcome<'s>),
    /// It stands for no value, such as null for an optional field.
    LeftOut(RepairLevel),
}

impl<'s> Parts<'s> {
    fn note_repair(&mut self, repair_level: RepairLevel) {
        self.repair_level = self.repair_level.max(repair_level);
    }

    /// The list or object that holds the parts. The caches know a value by its address, so one in which
    /// nothing was repaired stays the one that was sent.
    fn whole(&self, sent: &Json, repaired: impl FnOnce() -> Json) -> Json {
        match self.repair_level {
            RepairLevel::Exact => sent.clone(),
            _ => repaired(),
        }
    }

    /// The part as it was read. One with faults stays as sent, so that its parent is still judged.
    fn add(&mut self, step: &dyn Display, sent: &Json, outcome: Outcome<'s>) -> Json {
        match outcome {
            Ok(reading) => {
                self.note_repair(reading.repair_level);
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
        Self {
            schema,
            mode,
            levels: MAX_DEPTH,
            is_reading_item: false,
            validator: Validator::new(schema.nodes()),
            choices: HashMap::new(),
            unquoted: HashMap::new(),
            second_reader: None,
            is_second_reader: false,
            refusals: Faults::default(),
            rounded: RoundedFloats::default(),
            takes_masks: false,
            takes_parts: false,
        }
    }

    pub(super) fn is_mask(&self, value: &Json) -> bool {
        self.takes_masks && value.as_str() == Some(MASK)
    }

    /// Reads `value` as the shape `id`, and repairs it if it does not fit as sent.
    pub(super) fn read(&mut self, id: ShapeId, value: &Json) -> Outcome<'s> {
        if self.is_mask(value) {
            return Ok(Checked::new(value.clone(), RepairLevel::Exact));
        }
        // A value of the wrong type is often repaired, so its faults are only made if that fails.
        if !self.schema.takes(id, Types::of(value)) {
            return self.repair(id, value, |reader| {
                let outcome = reader.read_keeping_type(id, value);
                outcome.err().unwrap_or_default()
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
        let value = match (&shape.kind, value) {
            (Kind::Integer, _) if shape.integer_of(value).is_none() => {
                let what = if shape.takes_wide_integers {
                    "an integer of at most 64 bits, in plain digits"
                } else {
                    "a signed 64-bit integer (at most 9223372036854775807), in plain digits"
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
                match intended.filter(|_| self.mode != Mode::Exact) {
                    Some(intended) if is_plain_word(text) && is_plain_word(intended) => {
                        intended.into()
                    }
                    likely => {
                        let hint =
                            move |_: &Json| Some(format!("did you mean {}?", quoted(likely?)));
                        return Err(unexpected(schema, id, value).with_advice(hint));
                    }
                }
            }
            (Kind::Tuple(places), _) if value.as_array().map(<[_]>::len) != Some(places.len()) => {
                return Err(unexpected(schema, id, value));
            }
            (kind @ (Kind::List(_) | Kind::Tuple(_)), Json::Array(items)) => {
                let read = self.items(kind.items(), items, &mut parts);
                parts.whole(value, || read.into())
            }
            (Kind::Object(object), Json::Object(members)) => {
                let read = self.members(object, members, &mut parts);
                parts.whole(value, || Json::object(read))
            }
            _ => value.clone(),
        };
        self.check_rules(id, &value, &mut parts.faults);
        parts.faults.or(Checked::new(value, parts.repair_level))
    }

    /// Adds what the shape's limits and rules find in a value whose parts have been read.
    fn check_rules(&mut self, id: ShapeId, value: &Json, faults: &mut Faults<'s>) {
        let schema = self.schema;
        let shape = schema.shape(id);
        let is_broken = |limit: &&Limit| !limit.allows(value);
        for limit in shape.limits.iter().filter(is_broken) {
            let problem = Problem::broken_limit(limit).with_advice(move |value| {
                let is_empty = value.as_array().is_some_and(<[_]>::is_empty);
                is_empty.then(|| format!("send {}", expectation(schema, id)))
            });
            faults.add(Faults::one(problem, value));
        }
        if faults.is_empty()
            && let Some(bound) = shape.format_bounds.iter().find(is_broken)
        {
            faults.add(Faults::one(Problem::broken_limit(bound), value));
        }
        // These rules do not know of `nullable`, so the shape's types alone decide on null.
        let is_taken_null = value.is_null() && shape.types.overlaps(Types::NULL);
        let holds_mask = || self.takes_masks && value.holds(&|part| part.as_str() == Some(MASK));
        let is_part = self.takes_parts && value.holds(&|part| part.as_object().is_some());
        if !shape.rules.is_empty() && !is_taken_null && !is_part && !holds_mask() {
            for rule in &shape.rules {
                self.validator.rule(rule, value, faults);
            }
        }
        if faults.is_empty() && !shape.types.overlaps(Types::of(value)) {
            faults.add(unexpected(schema, id, value));
        }
    }

    /// Reads an item or a member.
    fn part(&mut self, shape_ref: &ShapeRef, value: &Json, is_item: bool) -> Outcome<'s> {
        let levels = self.levels;
        let was_reading_item = mem::replace(&mut self.is_reading_item, is_item);
        self.levels = levels.saturating_sub(1);
        let outcome = self.read(shape_ref.shape, value);
        self.levels = levels;
        self.is_reading_item = was_reading_item;
        outcome
    }

    fn items(&mut self, places: &[ShapeRef], items: &[Json], parts: &mut Parts<'s>) -> Vec<Json> {
        let mut read = Vec::with_capacity(items.len());
        for (index, (item, place)) in items.iter().zip(places.iter().cycle()).enumerate() {
            read.push(parts.add(&index, item, self.part(place, item, true)));
        }
        read
    }

    /// Providers are shown a root union as one object, where null leaves out another variant's key.
    fn is_of_another_variant(&self, object: &Object, key: &str) -> bool {
        let schema = self.schema;
        let takes_null = |extra: &ShapeRef| schema.takes(extra.shape, Types::NULL);
        if self.levels != MAX_DEPTH || object.extra.as_ref().is_some_and(takes_null) {
            return false;
        }
        let variants = schema.root_variants();
        variants.iter().any(|(_, own)| std::ptr::eq(*own, object))
            && schema.root_keys().contains(key)
    }

    /// The field's name if `key` is an alias, and else `key`.
    fn current_name<'k>(&self, object: &'k Object, key: &'k String) -> &'k String {
        if self.mode == Mode::Exact || object.fields.contains_key(key) {
            return key;
        }
        object.name_for_alias(key).unwrap_or(key)
    }

    /// Reads the value of a field that the object lists.
    fn field(&mut self, field: &Field, value: &Json) -> Member<'s> {
        let shape = field.shape_ref.shape;
        let drops_null = self.schema.drops_null(field) && self.mode != Mode::Exact;
        if drops_null && value.is_null() {
            return Member::LeftOut(RepairLevel::DroppedNull);
        }
        let refuse = |faults: Faults<'s>, advice: &'static str| {
            Member::Given(Err(faults.with_advice(move |_| Some(advice.into()))))
        };
        match self.part(&field.shape_ref, value, false) {
            // Null erases a clearable field, so no repair may produce one.
            Ok(reading) if field.is_clearable && reading.value.is_null() && !value.is_null() => {
                let faults = unexpected(self.schema, shape, value);
                refuse(faults, "to clear it, send null without quotes")
            }
            Err(_) if drops_null && self.stands_for_null(shape, value) => {
                Member::LeftOut(RepairLevel::Unquoted)
            }
            // The model had no value to give, and wrote something in its place.
            Err(faults) if !field.required && (is_blank(value) || is_quoted_null(value)) => {
                if self.mode == Mode::Strict && drops_null {
                    refuse(faults, "if there is no value, leave it out or send null")
                } else {
                    refuse(faults, "if there is no value, leave it out")
                }
            }
            outcome => Member::Given(outcome),
        }
    }

    fn unlisted_member(&mut self, object: &'s Object, key: &str, value: &Json) -> Member<'s> {
        if value.is_null() && self.mode != Mode::Exact && self.is_of_another_variant(object, key) {
            return Member::LeftOut(RepairLevel::DroppedNull);
        }
        Member::Given(match &object.extra {
            Some(shape_ref) => self.part(shape_ref, value, false),
            None => {
                let fields = || object.fields.keys().map(String::as_str).collect();
                Err(Faults::one(Problem::unknown_key(fields), &key.into()))
            }
        })
    }

    /// Reads each member, and gives those that have a value, under their fields' names.
    fn members<'k>(
        &mut self,
        object: &'s Object,
        members: &'k Map,
        parts: &mut Parts<'s>,
    ) -> Vec<(&'k String, Json)>
    where
        's: 'k,
    {
        // The fields that the aliases so far stand for.
        let mut by_alias = Vec::new();
        let mut read = Vec::with_capacity(members.len());
        for (sent_key, value) in members {
            let key = self.current_name(object, sent_key);
            if key != sent_key {
                parts.note_repair(RepairLevel::Renamed);
                if members.contains_key(key) || by_alias.contains(&key) {
                    parts.faults.add_under(sent_key, given_twice(key));
                    continue;
                }
                by_alias.push(key);
            }
            let member = match object.fields.get(key) {
                Some(field) => self.field(field, value),
                None => self.unlisted_member(object, key, value),
            };
            match member {
                Member::Given(outcome) => read.push((key, parts.add(sent_key, value, outcome))),
                Member::LeftOut(repair_level) => parts.note_repair(repair_level),
            }
        }
        for (key, field) in &object.fields {
            let is_needed = field.required && !self.takes_parts;
            if is_needed && !members.contains_key(key) && !by_alias.contains(&key) {
                let fault = missing(self.schema, field.shape_ref.shape);
                parts.faults.add_under(key, fault);
            }
        }
        read
    }
}

fn missing(schema: &Schema, id: ShapeId) -> Faults<'_> {
    let problem = Problem::missing(move || expectation(schema, id))
        .with_advice(move |_| further_requirements(schema, id));
    Faults::one(problem, &Json::Null)
}

fn given_twice<'s>(name: &str) -> Faults<'s> {
    let name = Json::from(name);
    let words = move |_: &Json| {
        format!("this is another name for {name}, which is given too; send only that")
    };
    Faults::one(Problem::new(words), &Json::Null)
}

fn unexpected<'s>(schema: &'s Schema, id: ShapeId, value: &Json) -> Faults<'s> {
    let problem = match schema.shape(id).types {
        Types::NONE => Problem::wrong_type(Types::NONE),
        _ => Problem::expected(move || expectation(schema, id))
            .with_advice(move |_| further_requirements(schema, id)),
    };
    Faults::one(problem, value)
}

/// Whether letter case means nothing in `text`. It does in a symbol such as `mW`, `Mb` or `M`.
fn is_plain_word(text: &str) -> bool {
    const FEWEST_LETTERS: usize = 3;
    let has_plain_case = |word: &str| {
        !word.chars().any(char::is_lowercase) || !word.chars().skip(1).any(char::is_uppercase)
    };
    text.chars().filter(|c| c.is_alphabetic()).count() >= FEWEST_LETTERS
        && text.split(|c: char| !c.is_alphabetic()).all(has_plain_case)
}
