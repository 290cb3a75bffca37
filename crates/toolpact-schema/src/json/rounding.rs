//! serde_json reads a long number as the nearest float. Only the text shows the loss.

use std::collections::BTreeSet;

/// Floats that were written with digits which they have lost.
#[derive(Default)]
pub(crate) struct RoundedFloats(BTreeSet<u64>);

impl RoundedFloats {
    pub(crate) const NONE: &'static Self = &Self(BTreeSet::new());

    pub(crate) fn add_from(&mut self, json: &str) {
        self.0.extend(rounded_floats(json).map(f64::to_bits));
    }

    pub(crate) fn contains(&self, float: f64) -> bool {
        self.0.contains(&float.to_bits())
    }
}

/// Every shorter integer fits 64 bits. A minus sign counts as a digit.
const FEWEST_ROUNDED_DIGITS: usize = 20;
/// A float keeps every shorter number that has no exponent.
const SHORTEST_ROUNDED_FRACTION: usize = 17;

/// The first integer in this valid JSON that parsing turns into another one.
pub fn rounded_integer(text: &str) -> Option<&str> {
    if text.len() < FEWEST_ROUNDED_DIGITS {
        return None;
    }
    numbers(text).find(|number| is_rounded_integer(number))
}

/// The floats that this valid JSON parses to, and that have other digits than their text.
pub fn rounded_floats(text: &str) -> impl Iterator<Item = f64> {
    let is_suspect = |number: &&str| {
        number.contains(['e', 'E'])
            || (number.contains('.') && number.len() >= SHORTEST_ROUNDED_FRACTION)
    };
    numbers(text).filter(is_suspect).filter_map(|number| {
        let float: f64 = number.parse().ok()?;
        (significant_digits(&format!("{float:e}")) != significant_digits(number)).then_some(float)
    })
}

/// The digits of a number before its exponent, without the zeros at either end.
pub(crate) fn significant_digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    let digits = mantissa.replace(['-', '+', '.'], "");
    digits.trim_matches('0').to_owned()
}

/// The runs of a number's characters outside strings.
fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_string = false;
    let mut is_escaped = false;
    text.split(move |character| {
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_in_string || !matches!(character, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')
    })
}

fn is_rounded_integer(number: &str) -> bool {
    // JavaScript writes a large float as its shortest digits and zeros, and Python with all digits.
    let is_a_float = |float: f64| float.to_string() == number || format!("{float:.0}") == number;
    number.len() >= FEWEST_ROUNDED_DIGITS
        && !number.contains(['.', 'e', 'E'])
        && number.parse::<u64>().is_err()
        && number.parse::<i64>().is_err()
        && !number.parse().is_ok_and(is_a_float)
}
