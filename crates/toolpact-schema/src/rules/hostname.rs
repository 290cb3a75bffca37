//! Host names (RFC 1123), with the rules for internationalised labels (RFC 5891 and 5892).

use std::sync::LazyLock;

use super::pattern::Pattern;

const VIRAMA: &str = r"[\u094D\u09CD\u0A4D\u0ACD\u0B4D\u0BCD\u0C4D\u0CCD\u0D4D\u0DCA]";

/// Matches a decoded label that breaks a rule. Full IDNA tables would add a dozen crates, so this
/// holds the contextual rules and the listed exceptions only.
static FORBIDDEN: LazyLock<Pattern> = LazyLock::new(|| {
    let rules = [
        r"^\p{M}|^-|-$|^..--",
        r"[\u0640\u07FA\u302E\u302F\u3031-\u3035\u303B\p{Cc}\p{Z}]",
        r"(?<!l)\u00B7|\u00B7(?!l)",
        r"\u0375(?!\p{Greek})",
        r"(?<!\p{Hebrew})[\u05F3\u05F4]",
        r"^(?!.*[\p{Hiragana}\p{Katakana}\p{Han}]).*\u30FB",
        r"^(?=.*[\u0660-\u0669]).*[\u06F0-\u06F9]",
        &format!(r"(?<!{VIRAMA})\u200D"),
        &format!(r"(?<!{VIRAMA})(?!(?<=\p{{Arabic}}).\p{{Arabic}})\u200C"),
    ];
    Pattern::built_in(&rules.join("|"))
});

pub(super) fn is_hostname(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_label)
}

fn is_label(label: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    let is_plain = (1..=63).contains(&label.len())
        && label.bytes().all(is_allowed)
        && !label.starts_with('-')
        && !label.ends_with('-');
    match label.split_at_checked(4) {
        Some((prefix, encoded)) if is_plain && prefix.eq_ignore_ascii_case("xn--") => {
            let decoded = decode_punycode(&encoded.to_ascii_lowercase());
            decoded.is_some_and(|text| !FORBIDDEN.is_match(&text))
        }
        _ => is_plain,
    }
}

/// RFC 3492, section 6.2.
fn decode_punycode(encoded: &str) -> Option<String> {
    let (basic, deltas) = encoded.rsplit_once('-').unwrap_or(("", encoded));
    let mut output: Vec<char> = basic.chars().collect();
    let mut digits = deltas.chars().peekable();
    let mut code = 128u32;
    let mut index = 0u32;
    let mut bias = 72u32;
    let mut damping = 700;
    while digits.peek().is_some() {
        let start = index;
        let mut weight = 1u32;
        for k in (36u32..).step_by(36) {
            let digit = (digits.next()?.to_digit(36)? + 26) % 36;
            index = index.checked_add(digit.checked_mul(weight)?)?;
            let threshold = k.saturating_sub(bias).clamp(1, 26);
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(36 - threshold)?;
        }
        let length = output.len() as u32 + 1;
        let mut delta = (index - start) / std::mem::replace(&mut damping, 2);
        delta += delta / length;
        bias = 0;
        while delta > 455 {
            delta /= 35;
            bias += 36;
        }
        bias += 36 * delta / (delta + 38);
        code = code.checked_add(index / length)?;
        index %= length;
        output.insert(index as usize, char::from_u32(code)?);
        index += 1;
    }
    Some(output.into_iter().collect())
}
