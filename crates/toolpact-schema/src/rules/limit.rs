//! Keywords that judge a number, a string or a count by itself. Both ways of reading use these.

use std::{cmp::Ordering, sync::Arc};

use super::{Format, Pattern, Types};
use crate::json::{Json, compare_numbers};

/// One keyword and its value.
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
    MinItems(usize),
    MaxItems(usize),
    MinProperties(usize),
    MaxProperties(usize),
}

impl Limit {
    /// The types that it constrains; values of any other type pass.
    pub fn applies_to(&self) -> Types {
        match self {
            Self::MinLength(_) | Self::MaxLength(_) => Types::STRING,
            Self::Pattern(_) | Self::Format(_) => Types::STRING,
            Self::MinItems(_) | Self::MaxItems(_) => Types::ARRAY,
            Self::MinProperties(_) | Self::MaxProperties(_) => Types::OBJECT,
            _ => Types::NUMBER,
        }
    }

    /// The keyword and its value, as JSON Schema writes them.
    pub fn keyword(&self) -> (&'static str, Json) {
        match self {
            Self::Minimum(bound) => ("minimum", bound.clone()),
            Self::Maximum(bound) => ("maximum", bound.clone()),
            Self::ExclusiveMinimum(bound) => ("exclusiveMinimum", bound.clone()),
            Self::ExclusiveMaximum(bound) => ("exclusiveMaximum", bound.clone()),
            Self::MultipleOf(step) => ("multipleOf", step.clone()),
            Self::MinLength(count) => ("minLength", (*count).into()),
            Self::MaxLength(count) => ("maxLength", (*count).into()),
            Self::Pattern(pattern) => ("pattern", pattern.as_str().into()),
            Self::Format(format) => ("format", format.name().into()),
            Self::MinItems(count) => ("minItems", (*count).into()),
            Self::MaxItems(count) => ("maxItems", (*count).into()),
            Self::MinProperties(count) => ("minProperties", (*count).into()),
            Self::MaxProperties(count) => ("maxProperties", (*count).into()),
        }
    }

    /// Whether `value` passes.
    pub fn allows(&self, value: &Json) -> bool {
        !self.applies_to().overlaps(Types::of(value))
            || match value {
                Json::String(text) => self.allows_text(text),
                Json::Array(items) => self.allows_count(items.len()),
                Json::Object(members) => self.allows_count(members.len()),
                number => self.allows_number(number),
            }
    }

    #[inline(always)]
    pub(crate) fn allows_number(&self, number: &Json) -> bool {
        let order = |bound| compare_numbers(number, bound);
        match self {
            Self::Minimum(bound) => order(bound).is_some_and(Ordering::is_ge),
            Self::Maximum(bound) => order(bound).is_some_and(Ordering::is_le),
            Self::ExclusiveMinimum(bound) => order(bound).is_some_and(Ordering::is_gt),
            Self::ExclusiveMaximum(bound) => order(bound).is_some_and(Ordering::is_lt),
            Self::MultipleOf(step) => is_multiple(number, step).unwrap_or(false),
            _ => true,
        }
    }

    #[inline(always)]
    pub(crate) fn allows_text(&self, text: &str) -> bool {
        // A character has one to four bytes, which mostly settles it without counting.
        match self {
            Self::MinLength(min) => text.len().div_ceil(4) >= *min || text.chars().count() >= *min,
            Self::MaxLength(max) => text.len() <= *max || text.chars().count() <= *max,
            Self::Pattern(pattern) => pattern.is_match(text),
            Self::Format(format) => format.accepts(text),
            _ => true,
        }
    }

    #[inline]
    pub(crate) fn allows_count(&self, count: usize) -> bool {
        match self {
            Self::MinItems(min) | Self::MinProperties(min) => count >= *min,
            Self::MaxItems(max) | Self::MaxProperties(max) => count <= *max,
            _ => true,
        }
    }

    /// What it asks for, as in "at most 50".
    pub fn describe(&self) -> String {
        let counted = |side: &str, count: &usize, noun: &str| {
            format!(
                "at {side} {count} {noun}{}",
                if *count == 1 { "" } else { "s" }
            )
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
            Self::MinItems(count) => counted("least", count, "item"),
            Self::MaxItems(count) => counted("most", count, "item"),
            Self::MinProperties(count) => counted("least", count, "key"),
            Self::MaxProperties(count) => counted("most", count, "key"),
        }
    }
}

/// Works on decimal digits, since in binary 19.99 is no multiple of 0.01.
fn is_multiple(number: &Json, step: &Json) -> Option<bool> {
    let ((digits, exponent), (step_digits, step_exponent)) = (decimal(number)?, decimal(step)?);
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
    Some((
        digits.parse().ok()?,
        exponent.parse::<i32>().ok()? + 1 - digits.len() as i32,
    ))
}
