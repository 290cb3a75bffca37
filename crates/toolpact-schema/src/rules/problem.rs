//! What is wrong with a value, kept cheap until a refusal is worded for the model.

use std::{fmt::Display, rc::Rc};

use indexmap::IndexSet;

use super::Limit;
use crate::{
    json::{Json, child_pointer},
    text::{escape_as_json, listed, nearest, quoted, shortened},
    types::Types,
};

/// The most faults that a refusal shows.
pub(crate) const MAX_FAULTS: usize = 20;

/// A longer key is shortened in a path.
const MAX_STEP_BYTES: usize = 256;

/// One step of a path that a message shows.
pub(crate) fn step_pointer(step: &str) -> String {
    if step.len() > MAX_STEP_BYTES {
        return child_pointer("", &shortened(step));
    }
    child_pointer("", step)
}

/// The most alternatives whose faults a message gives.
const MAX_REASONS: usize = 5;

/// One thing that is wrong with a value. Its message is only written if a refusal needs it, since
/// most problems belong to union branches that are tried and dropped.
#[derive(Clone)]
pub(crate) struct Problem<'s> {
    words: Rc<dyn Fn(&Json) -> String + 's>,
    /// For a union that nothing fits: the first fault of each alternative. `words` then adds only advice.
    reasons: Option<Rc<[LocatedProblem<'s>]>>,
}

impl<'s> Problem<'s> {
    pub(crate) fn new(message: impl Fn(&Json) -> String + 's) -> Self {
        Self {
            words: Rc::new(message),
            reasons: None,
        }
    }

    pub(crate) fn expected(what: impl Fn() -> String + 's) -> Self {
        Self::new(move |value| format!("expected {}, got {}", what(), shown(value)))
    }

    pub(crate) fn missing(what: impl Fn() -> String + 's) -> Self {
        Self::new(move |_| format!("missing; expected {}", what()))
    }

    pub(crate) fn wrong_type(types: Types) -> Self {
        if types == Types::NONE {
            return Self::new(|_| "not allowed here; leave it out".into());
        }
        Self::expected(move || types.describe())
    }

    /// Adds what `advice` has to say about the value.
    pub(crate) fn with_advice(self, advice: impl Fn(&Json) -> Option<String> + 's) -> Self {
        let words = self.words.clone();
        Self {
            words: Rc::new(move |value| match advice(value) {
                Some(advice) => format!("{}; {advice}", words(value)),
                None => words(value),
            }),
            ..self
        }
    }

    pub(crate) fn broken_limit(limit: &'s Limit) -> Self {
        Self::new(move |value| {
            let got = match (limit, value) {
                (_, Json::Array(items)) => items.len().to_string(),
                (_, Json::Object(members)) => members.len().to_string(),
                (Limit::MinLength(_) | Limit::MaxLength(_), Json::String(text)) => {
                    format!("{} in {}", text.chars().count(), quoted(text))
                }
                _ => shown(value),
            };
            format!("expected {}, got {got}", limit.requirement())
        })
        .with_advice(move |value| match limit {
            Limit::Format(format) => format.correction(value.as_str()?),
            Limit::EnumFrom(list) => {
                let values = list.values.as_ref()?.iter().map(String::as_str);
                let meant = nearest(value.as_str()?, values)?;
                Some(format!("did you mean {}?", quoted(meant)))
            }
            _ => None,
        })
    }

    /// The value is the unknown key itself.
    pub(crate) fn unknown_key(fields: impl Fn() -> Vec<&'s str> + 's) -> Self {
        Self::new(move |key| {
            let fields = fields();
            match nearest(key.as_str().unwrap_or_default(), fields.iter().copied()) {
                Some(field) => format!("unknown key; did you mean {}?", quoted(field)),
                None if fields.is_empty() => "unknown key; leave it out".into(),
                None => format!(
                    "unknown key; expected {}",
                    one_of(fields.into_iter().map(quoted))
                ),
            }
        })
    }

    /// Names the first fault of each alternative. Those of a nested union take its place, since
    /// wording one union inside another would take exponential time.
    pub(crate) fn no_alternative(attempts: &[Faults<'s>]) -> Self {
        let mut reasons: Vec<LocatedProblem<'s>> = Vec::new();
        for first in attempts.iter().filter_map(|faults| faults.found.first()) {
            let inner = first.problem.reasons.iter().flat_map(|inner| &**inner);
            let inner = inner.map(|reason| LocatedProblem {
                path: first.path.clone() + &reason.path,
                ..reason.clone()
            });
            let own = first.problem.reasons.is_none().then(|| first.clone());
            for reason in own.into_iter().chain(inner) {
                if reasons.len() < MAX_REASONS && !reasons.iter().any(|known| known.is(&reason)) {
                    reasons.push(reason);
                }
            }
        }
        Self {
            reasons: Some(reasons.into()),
            ..Self::new(|_| String::new())
        }
    }

    pub(crate) fn several_alternatives(matching: Vec<usize>) -> Self {
        Self::new(move |_| {
            let numbers = listed(matching.iter().map(|index| (index + 1).to_string()));
            format!("must fit exactly one alternative, but fits alternatives {numbers}")
        })
    }

    /// For a union whose alternatives only ask for keys, as in "`id` or `url`".
    pub(crate) fn key_choice(groups: Vec<&'s [String]>, exclusive: bool) -> Self {
        Self::new(move |value| {
            let messages = |keys: &&[String]| {
                Vec::from_iter(keys.iter().map(|key| quoted(key))).join(" with ")
            };
            let is_given = |keys: &&&[String]| keys.iter().all(|key| value.get(key).is_some());
            let given = listed(groups.iter().filter(is_given).map(messages));
            format!(
                "expected {} one of the keys {}; got {}",
                if exclusive { "exactly" } else { "at least" },
                listed(groups.iter().map(messages)),
                if given.is_empty() { "none" } else { &given },
            )
        })
    }
}

pub(crate) fn one_of(values: impl ExactSizeIterator<Item = String>) -> String {
    let lead = if values.len() == 1 { "" } else { "one of " };
    format!("{lead}{}", listed(values))
}

fn shown(value: &Json) -> String {
    value.as_str().map_or_else(|| shortened(value), quoted)
}

/// How much of the value at some path a message may quote.
pub(crate) enum Quotable {
    All,
    /// It has secret parts, and this is the rest.
    Masked(Json),
    Nothing,
}

/// What a message must leave out of the value that has the faults.
pub(crate) trait Secrets {
    fn quotable(&self, path: &str) -> Quotable;

    /// `path` with a mask for each step that is part of a secret.
    fn masked_path(&self, path: &str) -> String;
}

pub(crate) struct NoSecrets;

impl Secrets for NoSecrets {
    fn quotable(&self, _: &str) -> Quotable {
        Quotable::All
    }

    fn masked_path(&self, path: &str) -> String {
        path.to_owned()
    }
}

/// The wording of a problem without all that it says of the value. Most kinds say too much.
fn without_value(message: &str) -> String {
    match message.split_once(", got ") {
        Some((expected, _)) if expected.starts_with("expected ") => {
            format!("{expected}, got another secret value")
        }
        _ if message.starts_with("unknown key") => message.to_owned(),
        _ if message.starts_with("this key is not allowed") => "this key is not allowed".to_owned(),
        _ => "this secret value is not accepted".to_owned(),
    }
}

/// A problem, with the path to the value that has it.
#[derive(Clone)]
struct LocatedProblem<'s> {
    path: String,
    problem: Problem<'s>,
    value: Json,
}

impl LocatedProblem<'_> {
    /// Whether both are the same problem, reached through two references.
    fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.problem.words, &other.problem.words) && self.path == other.path
    }

    /// `outer` is the path that this one starts from.
    fn message(&self, outer: &str, secrets: &dyn Secrets) -> String {
        let path = format!("{outer}{}", self.path);
        let words = match secrets.quotable(&path) {
            Quotable::Masked(value) => (self.problem.words)(&value),
            Quotable::Nothing if self.problem.reasons.is_some() => String::new(),
            Quotable::Nothing if !self.value.is_null() => {
                without_value(&(self.problem.words)(&self.value))
            }
            Quotable::Nothing | Quotable::All => (self.problem.words)(&self.value),
        };
        let Some(reasons) = &self.problem.reasons else {
            return words;
        };
        let mut distinct = IndexSet::new();
        for reason in reasons.iter() {
            distinct.insert(reason.as_reason(&path, secrets));
        }
        let numbered = (1..).zip(distinct).map(|(n, text)| format!("({n}) {text}"));
        let numbered = Vec::from_iter(numbered).join(" ");
        format!("fits none of the alternatives; fix one: {numbered}{words}")
    }

    fn as_reason(&self, outer: &str, secrets: &dyn Secrets) -> String {
        const LONGEST: usize = 400;
        let message = self.message(outer, secrets);
        let path = secrets.masked_path(&format!("{outer}{}", self.path));
        // Only the steps after those of `outer` are shown.
        let outer_steps = outer.split('/').count();
        let mut reason = match path.splitn(outer_steps + 1, '/').nth(outer_steps) {
            Some(path) => format!("{}: {message}", escape_as_json(path)),
            None => message,
        };
        if let Some((end, _)) = reason.char_indices().nth(LONGEST) {
            reason.replace_range(end.., "…");
        }
        reason
    }
}

/// The problems of a value and of all that it holds. Only the first few are kept, and the rest are
/// counted.
#[derive(Clone, Default)]
pub(crate) struct Faults<'s> {
    found: Vec<LocatedProblem<'s>>,
    total: usize,
    /// The number of members and items with a fault, plus the value's own faults.
    pub(crate) faulty_parts: usize,
}

impl<'s> Faults<'s> {
    pub(crate) fn one(problem: Problem<'s>, value: &Json) -> Self {
        Self {
            found: vec![LocatedProblem {
                path: String::new(),
                problem,
                value: value.clone(),
            }],
            total: 1,
            faulty_parts: 1,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub(crate) fn omitted(&self) -> usize {
        self.total - self.found.len()
    }

    pub(crate) fn add(&mut self, mut other: Self) {
        let count = other.found.len();
        let is_new = |fault: &LocatedProblem<'s>| !self.found.iter().any(|known| known.is(fault));
        other.found.retain(is_new);
        if !other.found.is_empty() {
            other.total -= count - other.found.len();
            self.append(other);
        }
    }

    fn append(&mut self, other: Self) {
        self.total = self.total.saturating_add(other.total);
        self.faulty_parts = self.faulty_parts.saturating_add(other.faulty_parts);
        let room = MAX_FAULTS - self.found.len();
        self.found.extend(other.found.into_iter().take(room));
    }

    /// Adds the faults of the member or item at `step`.
    pub(crate) fn add_under(&mut self, step: &dyn Display, other: Self) {
        let earlier = self.found.len();
        self.append(Self {
            faulty_parts: 1,
            ..other
        });
        for fault in &mut self.found[earlier..] {
            fault.path.insert_str(0, &step_pointer(&step.to_string()));
        }
    }

    /// These faults, as those of the member or item at `step`.
    pub(crate) fn under(self, step: &dyn Display) -> Self {
        let mut outer = Self::default();
        outer.add_under(step, self);
        outer
    }

    /// Adds advice to the first fault.
    pub(crate) fn with_advice(mut self, advice: impl Fn(&Json) -> Option<String> + 's) -> Self {
        if let Some(first) = self.found.first_mut() {
            first.problem = first.problem.clone().with_advice(advice);
        }
        self
    }

    /// `value`, if there are no faults.
    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }

    /// Each fault's path and message.
    pub(crate) fn messages(&self, secrets: &dyn Secrets) -> impl Iterator<Item = (String, String)> {
        self.found
            .iter()
            .map(|fault| (secrets.masked_path(&fault.path), fault.message("", secrets)))
    }
}
