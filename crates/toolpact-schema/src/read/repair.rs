//! Puts right the slips that models make in a value, and names the cause where it cannot.

use super::{
    expectation::expectation,
    syntax::{is_blank, is_quoted_null, syntax_fault, without_code_fence},
    tree::{Checked, Mode, Outcome, RepairLevel, TreeReader},
};
use crate::{
    json::{Json, MAX_DEPTH, is_exact, rounded_integer},
    rules::{ByAddress, Faults, Problem},
    shape::{Kind, ShapeId},
    text::shortened,
    types::Types,
};

fn separates_items(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|' | '，' | '；' | '、')
}

/// The digits of `text`, if its point may group thousands, as in `1.000`.
fn grouped_digits(text: &str) -> Option<String> {
    let (first, rest) = text.trim().split_once('.')?;
    let is_group = |digits: &str| digits.len() == 3 && digits.bytes().all(|b| b.is_ascii_digit());
    let starts_number = first
        .parse::<i16>()
        .is_ok_and(|n| (1..1000).contains(&n.unsigned_abs()));
    (starts_number && rest.split('.').all(is_group)).then(|| text.trim().replace('.', ""))
}

fn starts_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{'])
}

impl<'s> TreeReader<'s> {
    /// Reads a value that does not fit as it was sent. `faults` gives the reasons.
    pub(super) fn repair(
        &mut self,
        id: ShapeId,
        value: &Json,
        faults: impl FnOnce(&mut Self) -> Faults<'s>,
    ) -> Outcome<'s> {
        let may_repair = self.mode == Mode::Repairing;
        if self.schema.takes(id, Types::NULL) && self.stands_for_null(id, value) {
            return Ok(Checked::new(Json::Null, RepairLevel::Unquoted));
        }
        let faults = match self.as_unquoted(id, value) {
            Some(Ok(reading)) => return Ok(reading),
            Some(Err(inner_faults)) => inner_faults,
            None => {
                let faults = faults(self);
                self.with_cause(id, value, faults)
            }
        };
        let reading = may_repair.then(|| self.as_only_item(id, value));
        reading.flatten().ok_or(faults)
    }

    /// Whether `value` may be repaired to null. Where text is taken, `"None"` may be meant as text.
    pub(super) fn stands_for_null(&self, id: ShapeId, value: &Json) -> bool {
        self.mode == Mode::Repairing && is_quoted_null(value) && !self.takes_text(id)
    }

    /// Whether the shape takes a string, by itself or as the one item of a list.
    fn takes_text(&self, id: ShapeId) -> bool {
        let id = self.schema.non_null(id);
        match &self.schema.shape(id).kind {
            Kind::List(item) => self.schema.takes(item.shape, Types::STRING),
            _ => self.schema.takes(id, Types::STRING),
        }
    }

    /// `None` unless `value` is a string that holds JSON of a type that the shape takes.
    fn as_unquoted(&mut self, id: ShapeId, value: &Json) -> Option<Outcome<'s>> {
        let schema = self.schema;
        if schema.takes_free_text(id) {
            return None;
        }
        let types = schema.shape(id).types;
        let refuse = |advice: String| {
            let problem = Problem::expected(move || expectation(schema, id));
            let faults = Faults::one(problem, value);
            Some(Err(faults.with_advice(move |_| Some(advice.clone()))))
        };
        if types & Types::NUMBER == Types::INTEGER
            && let Some(digits) = grouped_digits(value.as_str()?)
        {
            return refuse(format!("did you mean {digits}? Send plain digits"));
        }
        let inner = self.unquote(value)?;
        if !types.overlaps(Types::of(&inner)) {
            return None;
        }
        if self.mode != Mode::Repairing {
            return refuse("send it without the quotes".into());
        }
        let reading = self.read_keeping_type(id, &inner);
        Some(reading.map(|reading| Checked::new(reading.value, RepairLevel::Unquoted)))
    }

    fn unquote(&mut self, value: &Json) -> Option<Json> {
        let text = value.as_str()?;
        let text = without_code_fence(text).unwrap_or(text).trim();
        for (word, flag) in [("true", true), ("false", false)] {
            if text.eq_ignore_ascii_case(word) {
                return Some(flag.into());
            }
        }
        let mut parse = || {
            let inner = Json::parse_within(text, self.levels).ok()?;
            if self.schema.has_own_types() {
                self.rounded.add_from(text);
            }
            rounded_integer(text).is_none().then_some(inner)
        };
        let parsed = if starts_like_json(text) {
            let cached = self.unquoted.entry(ByAddress(value.clone()));
            cached.or_insert_with(parse).clone()
        } else {
            parse()
        };
        parsed.filter(|inner| !matches!(inner, Json::Null | Json::String(_)))
    }

    /// A string, number or boolean as a list of that one item.
    fn as_only_item(&mut self, id: ShapeId, value: &Json) -> Option<Checked> {
        let is_one_item = match value {
            Json::Null | Json::Array(_) | Json::Object(_) => false,
            Json::String(text) => {
                let is_json =
                    starts_like_json(text) || text.starts_with('"') || is_quoted_null(value);
                let could_be_several = text.contains(separates_items) && !self.lists_item(id, text);
                !(could_be_several || is_json || is_blank(value))
            }
            Json::Bool(_) | Json::Integer(_) | Json::Float(_) => true,
        };
        // Where a single value is allowed too, a list may mean something else.
        let types = self.schema.shape(id).types;
        let takes_list = types.overlaps(Types::ARRAY) && !types.overlaps(Types::of(value));
        // `[1, 2]` for a list of lists is more likely one row than two.
        if !is_one_item || !takes_list || self.levels == 0 || self.is_reading_item {
            return None;
        }
        let reading = self.read_keeping_type(id, &Json::array([value.clone()]));
        Some(Checked::new(reading.ok()?.value, RepairLevel::PutInList))
    }

    /// Whether the shape is a list of an enum that has the value `text`.
    fn lists_item(&self, id: ShapeId, text: &str) -> bool {
        let kind = |id| &self.schema.shape(self.schema.non_null(id)).kind;
        let Kind::List(item) = kind(id) else {
            return false;
        };
        matches!(kind(item.shape), Kind::Enum(values) if values.contains(text))
    }

    /// Says why, where the faults alone would leave the model guessing.
    fn with_cause(&mut self, id: ShapeId, value: &Json, faults: Faults<'s>) -> Faults<'s> {
        let shape = self.schema.shape(id);
        let holds_parts = shape.types.overlaps(Types::ARRAY | Types::OBJECT);
        match value {
            Json::String(text) if holds_parts && starts_like_json(text) => {
                faults.with_advice(|value| {
                    let text = value.as_str()?;
                    let error = Json::parse_within(text, MAX_DEPTH).err()?;
                    let fault = syntax_fault(text, &error);
                    Some(format!("the JSON in this string is broken: {fault}"))
                })
            }
            Json::String(_) if is_quoted_null(value) && shape.types.overlaps(Types::NULL) => {
                faults.with_advice(|_| Some("did you mean null, without quotes?".into()))
            }
            Json::String(text)
                if text.trim().contains(separates_items)
                    && !shape.types.overlaps(Types::STRING)
                    && self.takes_text(id) =>
            {
                faults.with_advice(|value| {
                    let items = value.as_str()?.split(separates_items);
                    let several = shortened(Json::array(items.filter(|item| !item.is_empty())));
                    let one = shortened(Json::array([value.clone()]));
                    Some(format!("did you mean {several} or {one}?"))
                })
            }
            Json::Integer(_) | Json::Float(_)
                if !is_exact(value)
                    && !matches!(shape.kind, Kind::Any)
                    && self
                        .read_keeping_type(id, &value.to_string().into())
                        .is_ok() =>
            {
                let message = "this has too many digits for a number; put it in quotes";
                Faults::one(Problem::new(|_| message.into()), value)
            }
            _ => faults,
        }
    }
}
