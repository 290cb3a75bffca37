//! What is wrong with a value, kept cheap until a refusal is worded for the model.

use std::{fmt::Display, rc::Rc};

use super::{Limit, Types};
use crate::{
    json::{Json, child_pointer},
    text::{listed, nearest, quoted, shortened},
};

/// The most faults that a refusal shows.
const MAX_FAULTS: usize = 20;

/// A longer key is shortened in a path.
const MAX_STEP_BYTES: usize = 256;

/// One step of a path that a message shows.
pub(crate) fn step_pointer(step: &str) -> String {
    if step.len() > MAX_STEP_BYTES {
        return child_pointer("", &shortened(step));
    }
    child_pointer("", step)
}

/// Words a problem, given the value that has it.
#[derive(Clone)]
pub(crate) struct Problem<'s>(Rc<dyn Fn(&Json) -> String + 's>);

impl<'s> Problem<'s> {
    pub(crate) fn new(message: impl Fn(&Json) -> String + 's) -> Self {
        Self(Rc::new(message))
    }

    pub(crate) fn expected(what: impl Fn() -> String + 's) -> Self {
        Self::new(move |value| format!("expected {}, got {}", what(), shown(value)))
    }

    pub(crate) fn wrong_type(types: Types) -> Self {
        Self::expected(move || types.describe())
    }

    pub(crate) fn past(limit: &'s Limit) -> Self {
        Self::new(move |value| {
            let got = match (limit, value) {
                (_, Json::Array(items)) => items.len().to_string(),
                (_, Json::Object(members)) => members.len().to_string(),
                (Limit::MinLength(_) | Limit::MaxLength(_), Json::String(text)) => {
                    format!("{} in {}", text.chars().count(), quoted(text))
                }
                _ => shown(value),
            };
            format!("expected {}, got {got}", limit.describe())
        })
    }

    /// The value is the unknown key itself.
    pub(crate) fn unknown_key<I>(fields: impl Fn() -> I + 's) -> Self
    where
        I: Iterator<Item = &'s str>,
    {
        Self::new(
            move |key| match nearest(key.as_str().unwrap_or_default(), fields()) {
                Some(field) => format!("unknown key; did you mean {}?", quoted(field)),
                None if fields().next().is_none() => "unknown key; leave it out".into(),
                None => format!(
                    "unknown key; expected one of {}",
                    listed(fields().map(quoted))
                ),
            },
        )
    }

    /// Names the first fault of each alternative.
    pub(crate) fn no_alternative(attempts: Vec<Faults<'s>>) -> Self {
        Self::new(move |_| {
            let firsts = attempts.iter().filter_map(|faults| faults.worded().next());
            let reasons = firsts.take(5).enumerate().map(|(index, (path, message))| {
                let message: String = message.chars().take(160).collect();
                let place = if path.is_empty() {
                    path
                } else {
                    format!("{}: ", &path[1..])
                };
                format!("({}) {place}{message}", index + 1)
            });
            format!(
                "fits none of the alternatives: {}",
                reasons.collect::<Vec<_>>().join("; ")
            )
        })
    }

    pub(crate) fn several_alternatives(matching: Vec<usize>) -> Self {
        Self::new(move |_| {
            let numbers = listed(matching.iter().map(|index| (index + 1).to_string()));
            format!("must fit exactly one alternative, but fits these: {numbers}")
        })
    }
}

fn shown(value: &Json) -> String {
    value.as_str().map_or_else(|| shortened(value), quoted)
}

#[derive(Clone)]
struct Found<'s> {
    path: String,
    problem: Problem<'s>,
    value: Json,
}

/// The first faults below one value, and how many there are in all.
#[derive(Clone, Default)]
pub(crate) struct Faults<'s> {
    found: Vec<Found<'s>>,
    total: usize,
}

impl<'s> Faults<'s> {
    pub(crate) fn one(problem: Problem<'s>, value: &Json) -> Self {
        Self {
            found: vec![Found {
                path: String::new(),
                problem,
                value: value.clone(),
            }],
            total: 1,
        }
    }

    pub(crate) fn total(&self) -> usize {
        self.total
    }

    pub(crate) fn omitted(&self) -> usize {
        self.total - self.found.len()
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.total = self.total.saturating_add(other.total);
        let room = MAX_FAULTS - self.found.len();
        self.found.extend(other.found.into_iter().take(room));
    }

    /// Adds the faults of the member or item at `step`.
    pub(crate) fn add_under(&mut self, step: impl Display, other: Self) {
        let earlier = self.found.len();
        self.add(other);
        for fault in &mut self.found[earlier..] {
            fault.path.insert_str(0, &step_pointer(&step.to_string()));
        }
    }

    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.total == 0 {
            Ok(value)
        } else {
            Err(self)
        }
    }

    /// Each fault's path and message.
    pub(crate) fn worded(&self) -> impl Iterator<Item = (String, String)> {
        self.found
            .iter()
            .map(|fault| (fault.path.clone(), fault.problem.0(&fault.value)))
    }
}
