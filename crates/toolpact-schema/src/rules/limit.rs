//! Keywords that check a number, a string or a count. Both readers use these.

use std::{cmp::Ordering, sync::Arc};

use indexmap::IndexSet;

use super::{Format, Pattern};
use crate::{
    json::{Json, compare_numbers},
    keyword::Keyword,
    text::all_quoted,
    types::Types,
};

/// A keyword that needs no subschema, with its value.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Limit {
    Minimum(Json),
    Maximum(Json),
    ExclusiveMinimum(Json),
    ExclusiveMaximum(Json),
    MultipleOf(Json),
    MinLength(usize),
    MaxLength(usize),
    Pattern(Arc<Pattern>),
    Format(Format),
    EnumFrom(Arc<ListVariable>),
    MinItems(usize),
    MaxItems(usize),
    MinProperties(usize),
    MaxProperties(usize),
}

/// The variable that an `enum_from` names.
#[derive(Debug)]
pub struct ListVariable {
    /// Its name in the contract.
    pub name: String,
    /// `None` until it is bound. Any string passes then, so a registry runs no unbound tool.
    pub values: Option<IndexSet<String>>,
}

/// As much of a value as a limit looks at. The streaming reader never has a whole list or object.
#[derive(Clone, Copy)]
pub(crate) enum Measured<'a> {
    Number(&'a Json),
    Text(&'a str),
    Items(usize),
    Properties(usize),
}

impl Limit {
    /// The types that it constrains; values of any other type pass.
    pub fn applies_to(&self) -> Types {
        self.keyword().applies_to()
    }

    /// The keyword that states it.
    pub fn keyword(&self) -> Keyword {
        match self {
            Self::Minimum(_) => Keyword::Minimum,
            Self::Maximum(_) => Keyword::Maximum,
            Self::ExclusiveMinimum(_) => Keyword::ExclusiveMinimum,
            Self::ExclusiveMaximum(_) => Keyword::ExclusiveMaximum,
            Self::MultipleOf(_) => Keyword::MultipleOf,
            Self::MinLength(_) => Keyword::MinLength,
            Self::MaxLength(_) => Keyword::MaxLength,
            Self::Pattern(_) => Keyword::Pattern,
            Self::Format(_) => Keyword::Format,
            Self::EnumFrom(_) => Keyword::EnumFrom,
            Self::MinItems(_) => Keyword::MinItems,
            Self::MaxItems(_) => Keyword::MaxItems,
            Self::MinProperties(_) => Keyword::MinProperties,
            Self::MaxProperties(_) => Keyword::MaxProperties,
        }
    }

    /// That keyword's value.
    pub fn value(&self) -> Json {
        match self {
            Self::Pattern(pattern) => pattern.as_str().into(),
            Self::Format(format) => format.name().into(),
            Self::EnumFrom(list) => list.name.as_str().into(),
            Self::Minimum(number)
            | Self::Maximum(number)
            | Self::ExclusiveMinimum(number)
            | Self::ExclusiveMaximum(number)
            | Self::MultipleOf(number) => number.clone(),
            Self::MinLength(count)
            | Self::MaxLength(count)
            | Self::MinItems(count)
            | Self::MaxItems(count)
            | Self::MinProperties(count)
            | Self::MaxProperties(count) => (*count).into(),
        }
    }

    /// Whether `value` passes.
    pub fn allows(&self, value: &Json) -> bool {
        let measured = match value {
            Json::String(text) => Measured::Text(text),
            Json::Array(items) => Measured::Items(items.len()),
            Json::Object(members) => Measured::Properties(members.len()),
            Json::Integer(_) | Json::Float(_) => Measured::Number(value),
            Json::Null | Json::Bool(_) => return true,
        };
        !self.is_broken_by(measured)
    }

    /// Inlined, so that a caller who knows the kind of value pays only for its arms.
    #[inline(always)]
    pub(crate) fn is_broken_by(&self, value: Measured<'_>) -> bool {
        use Measured::*;

        let order = |bound| match value {
            Number(number) => compare_numbers(number, bound),
            Text(_) | Items(_) | Properties(_) => None,
        };
        // A character has one to four bytes, which mostly settles a length without counting.
        let is_shorter =
            |text: &str, min| text.len().div_ceil(4) < min && text.chars().count() < min;
        let is_longer = |text: &str, max| text.len() > max && text.chars().count() > max;
        match self {
            Self::Minimum(bound) => order(bound).is_some_and(Ordering::is_lt),
            Self::Maximum(bound) => order(bound).is_some_and(Ordering::is_gt),
            Self::ExclusiveMinimum(bound) => order(bound).is_some_and(Ordering::is_le),
            Self::ExclusiveMaximum(bound) => order(bound).is_some_and(Ordering::is_ge),
            Self::MultipleOf(step) => {
                matches!(value, Number(n) if is_multiple(n, step) != Some(true))
            }
            Self::MinLength(min) => matches!(value, Text(text) if is_shorter(text, *min)),
            Self::MaxLength(max) => matches!(value, Text(text) if is_longer(text, *max)),
            Self::Pattern(pattern) => matches!(value, Text(text) if !pattern.is_match(text)),
            Self::Format(format) => matches!(value, Text(text) if !format.accepts(text)),
            Self::EnumFrom(list) => {
                matches!((value, &list.values), (Text(text), Some(values)) if !values.contains(text))
            }
            Self::MinItems(min) => matches!(value, Items(count) if count < *min),
            Self::MaxItems(max) => matches!(value, Items(count) if count > *max),
            Self::MinProperties(min) => matches!(value, Properties(count) if count < *min),
            Self::MaxProperties(max) => matches!(value, Properties(count) if count > *max),
        }
    }

    /// What it asks of a call. Unlike [`describe`](Self::describe), it lists a variable's values.
    pub(crate) fn requirement(&self) -> String {
        if let Self::EnumFrom(list) = self
            && let Some(values) = &list.values
        {
            if values.is_empty() {
                return "no value, as there is none to choose from".to_owned();
            }
            return format!("one of {}", all_quoted(values));
        }
        self.describe()
    }

    /// What it asks for, as in "at most 50".
    pub fn describe(&self) -> String {
        let counted = |side: &str, count: &usize, noun: &str| {
            let ending = if *count == 1 { "" } else { "s" };
            format!("at {side} {count} {noun}{ending}")
        };
        match self {
            Self::Minimum(bound) => format!("at least {bound}"),
            Self::Maximum(bound) => format!("at most {bound}"),
            Self::ExclusiveMinimum(bound) => format!("more than {bound}"),
            Self::ExclusiveMaximum(bound) => format!("less than {bound}"),
            Self::MultipleOf(step) => format!("a multiple of {step}"),
            Self::MinLength(count) => counted("least", count, "character"),
            Self::MaxLength(count) => counted("most", count, "character"),
            Self::Pattern(pattern) => format!("text matching {}", pattern.as_str()),
            Self::Format(format) => {
                format!("{} format, such as {}", format.name(), format.example())
            }
            Self::EnumFrom(list) => format!("one of {{{{{}}}}}", list.name),
            Self::MinItems(count) => counted("least", count, "item"),
            Self::MaxItems(count) => counted("most", count, "item"),
            Self::MinProperties(count) => counted("least", count, "key"),
            Self::MaxProperties(count) => counted("most", count, "key"),
        }
    }
}

/// Works on decimal digits, since in binary 19.99 is no multiple of 0.01.
fn is_multiple(number: &Json, step: &Json) -> Option<bool> {
    let (digits, exponent) = decimal(number)?;
    let (step_digits, step_exponent) = decimal(step)?;
    if digits == 0 {
        return Some(true);
    }
    if exponent < step_exponent {
        let scale = 10u128.checked_pow(exponent.abs_diff(step_exponent))?;
        return Some(digits.checked_rem(step_digits.checked_mul(scale)?)? == 0);
    }
    let mut remainder = digits.checked_rem(step_digits)?;
    for _ in step_exponent..exponent {
        remainder = remainder.checked_mul(10)? % step_digits;
    }
    Some(remainder == 0)
}

/// The magnitude as digits and a power of ten.
fn decimal(number: &Json) -> Option<(u128, i32)> {
    if let Json::Integer(integer) = number {
        return Some((integer.unsigned_abs(), 0));
    }
    let text = format!("{:e}", number.as_f64()?.abs());
    let (mantissa, exponent) = text.split_once('e')?;
    let digits = mantissa.replace('.', "");
    let exponent = exponent.parse::<i32>().ok()? + 1 - digits.len() as i32;
    Some((digits.parse().ok()?, exponent))
}
