//! serde_json reads an integer beyond 64 bits as the nearest float. Only the text shows the loss.

/// Every shorter integer fits 64 bits. A minus sign counts as a digit.
const FEWEST_ROUNDED_DIGITS: usize = 20;

/// The first integer in this valid JSON that parsing turns into another one.
pub(crate) fn rounded_integer(text: &str) -> Option<&str> {
    if text.len() < FEWEST_ROUNDED_DIGITS {
        return None;
    }
    let (mut is_in_string, mut is_escaped) = (false, false);
    let mut numbers = text.split(|character| {
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_in_string || !matches!(character, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')
    });
    numbers.find(|number| is_rounded(number))
}

fn is_rounded(number: &str) -> bool {
    // JavaScript writes a large float as its shortest digits and zeros, and Python with all digits.
    let is_a_float = |float: f64| float.to_string() == number || format!("{float:.0}") == number;
    number.len() >= FEWEST_ROUNDED_DIGITS
        && !number.contains(['.', 'e', 'E'])
        && number.parse::<u64>().is_err()
        && number.parse::<i64>().is_err()
        && !number.parse().is_ok_and(is_a_float)
}
