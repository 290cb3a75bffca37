//! Puts right the slips that models make in a value, and names the cause where it cannot.

use super::{
    expectation::expectation,
    syntax::{is_exact, syntax_fault, without_code_fence},
    tree::{Checked, Mode, Outcome, RepairLevel, TreeReader},
};
use crate::{
    json::{Json, MAX_DEPTH, rounded_integer},
    rules::{ByAddress, Faults, Problem, Types},
    shape::{Kind, ShapeId},
};

/// Whether `value` is null as JSON or Python writes it, in quotes.
pub(super) fn is_quoted_null(value: &Json) -> bool {
    let text = value.as_str().unwrap_or_default().trim();
    text.eq_ignore_ascii_case("null") || text == "None"
}

pub(super) fn is_blank(value: &Json) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Whether `text` may be a list, such as `a, b` or `*.rs *.py`. `New York` is not.
fn could_be_several(text: &str) -> bool {
    let words: Vec<_> = text.split(' ').collect();
    let is_name =
        |word: &&str| word.chars().all(char::is_alphabetic) && !matches!(*word, "and" | "or");
    text.contains([',', ';', '|', '\n', '\t', '，', '；', '、'])
        || (words.len() > 1 && !words.iter().all(is_name))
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
        if may_repair && is_quoted_null(value) && self.schema.shape(id).types.overlaps(Types::NULL)
        {
            return Ok(Checked {
                value: Json::Null,
                repair_level: RepairLevel::Unquoted,
            });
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

    /// `None` unless `value` is a string that holds JSON of a type that the shape takes.
    fn as_unquoted(&mut self, id: ShapeId, value: &Json) -> Option<Outcome<'s>> {
        let schema = self.schema;
        if schema.takes_free_text(id) {
            return None;
        }
        let inner = self.unquote(value)?;
        if !schema.shape(id).types.overlaps(Types::of(&inner)) {
            return None;
        }
        if self.mode != Mode::Repairing {
            let problem = Problem::expected(move || expectation(schema, id))
                .with_advice(|_| Some("send it without the quotes".into()));
            return Some(Err(Faults::one(problem, value)));
        }
        Some(self.read_keeping_type(id, &inner).map(|reading| Checked {
            repair_level: RepairLevel::Unquoted,
            ..reading
        }))
    }

    fn unquote(&mut self, value: &Json) -> Option<Json> {
        let text = value.as_str()?;
        let text = without_code_fence(text).unwrap_or(text).trim();
        for flag in [true, false] {
            if text.eq_ignore_ascii_case(if flag { "true" } else { "false" }) {
                return Some(flag.into());
            }
        }
        let parse = || {
            (Json::parse_within(text, self.levels).ok()).filter(|_| rounded_integer(text).is_none())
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
                !(could_be_several(text) || is_json || is_blank(value))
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
        Some(Checked {
            value: reading.ok()?.value,
            repair_level: RepairLevel::PutInList,
        })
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
                    Some(format!(
                        "the JSON in this string is broken: {}",
                        syntax_fault(text, &error)
                    ))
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
