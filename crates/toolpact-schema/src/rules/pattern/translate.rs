//! Rewrites an ECMA-262 pattern, the dialect of JSON Schema, in regex-syntax's dialect.

use std::{iter::Peekable, str::Chars};

/// regex-syntax has no look-around, so each one becomes a group whose name starts with one of these.
pub(super) const LOOK_AROUNDS: [(&str, &str); 4] = [
    ("?=", "ahead"),
    ("?!", "not_ahead"),
    ("?<=", "behind"),
    ("?<!", "not_behind"),
];

const SPACE: &str = r"\t-\r\x{FEFF}\x{2028}\x{2029}\p{Zs}";
const EVERYTHING: &str = r"\x00-\x{10FFFF}";

/// What an escape or a member of a class stands for.
enum Term {
    Character(u32),
    /// Already in the target dialect.
    Verbatim(String),
}

impl Term {
    fn text(self) -> String {
        match self {
            // Half of a surrogate pair is in no Rust string.
            Self::Character(0xD800..=0xDFFF) => format!("[^{EVERYTHING}]"),
            Self::Character(code) => format!(r"\x{{{code:X}}}"),
            Self::Verbatim(text) => text,
        }
    }
}

pub(super) fn translate(pattern: &str) -> Result<String, String> {
    let mut rest = pattern.chars().peekable();
    let mut out = String::new();
    let mut dot_takes_newline = false;
    while let Some(character) = rest.next() {
        match character {
            '\\' => out += &escape(&mut rest, false)?.text(),
            '[' => out += &class(&mut rest)?,
            '.' if !dot_takes_newline => out += r"[^\n\r\x{2028}\x{2029}]",
            '{' if !starts_count(rest.clone()) => out += r"\{",
            '(' => {
                let mut look_arounds = LOOK_AROUNDS.iter();
                if let Some((_, name)) = look_arounds.find(|(text, _)| skip(&mut rest, text)) {
                    out += &format!("(?P<{name}.{}>", out.len());
                } else if skip(&mut rest, "?<") || skip(&mut rest, "?P<") {
                    rest.find(|&character| character == '>');
                    out += "(?:";
                } else if rest.peek() == Some(&'?') {
                    let mut flags = rest.clone().skip(1).take_while(char::is_ascii_alphabetic);
                    dot_takes_newline |= flags.any(|flag| flag == 's');
                    out.push('(');
                } else {
                    out += "(?:";
                }
            }
            _ => out.push(character),
        }
    }
    Ok(out)
}

fn skip(rest: &mut Peekable<Chars<'_>>, text: &str) -> bool {
    let mut ahead = rest.clone();
    let found = text.chars().all(|expected| ahead.next() == Some(expected));
    if found {
        *rest = ahead;
    }
    found
}

/// Whether `2}` or `2,5}` follows. Any other brace is a literal.
fn starts_count(mut rest: Peekable<Chars<'_>>) -> bool {
    rest.next().is_some_and(|first| first.is_ascii_digit())
        && rest.find(|next| !next.is_ascii_digit() && *next != ',') == Some('}')
}

fn class(rest: &mut Peekable<Chars<'_>>) -> Result<String, String> {
    let negation = if skip(rest, "^") { "^" } else { "" };
    // Starting with the empty class lets `[]` and `[^]` through.
    let mut out = format!("[{negation}[^{EVERYTHING}]");
    while !skip(rest, "]") {
        let first = class_member(rest)?;
        if rest.clone().nth(1) == Some(']') || !skip(rest, "-") {
            out += &first.text();
            continue;
        }
        match (first, class_member(rest)?) {
            (Term::Character(0xD800..=0xDFFF), Term::Character(0xD800..=0xDFFF)) => {}
            (Term::Character(low), Term::Character(high)) => {
                let outside_surrogates = |code, edge| match code {
                    0xD800..=0xDFFF => Term::Character(edge).text(),
                    _ => Term::Character(code).text(),
                };
                out += &(outside_surrogates(low, 0xE000) + "-" + &outside_surrogates(high, 0xD7FF));
            }
            (first, second) => out += &(first.text() + r"\-" + &second.text()),
        }
    }
    Ok(out + "]")
}

fn class_member(rest: &mut Peekable<Chars<'_>>) -> Result<Term, String> {
    match rest.next().ok_or("a `[` is never closed")? {
        '\\' => escape(rest, true),
        character => Ok(Term::Character(character.into())),
    }
}

fn escape(rest: &mut Peekable<Chars<'_>>, in_class: bool) -> Result<Term, String> {
    let letter = rest.next().ok_or("it ends in a lone `\\`")?;
    let negation = if letter.is_uppercase() { "^" } else { "" };
    let code = |code: u32| Ok(Term::Character(code));
    let text = match letter {
        'd' | 'D' => format!("[{negation}0-9]"),
        'w' | 'W' => format!("[{negation}0-9A-Za-z_]"),
        's' | 'S' => format!("[{negation}{SPACE}]"),
        'b' if in_class => return code(8),
        'b' | 'B' => format!(r"(?-u:\{letter})"),
        // Not ECMA-262, but schemas made from Python and Go types have them.
        'A' if !in_class => r"\A".to_owned(),
        'z' | 'Z' if !in_class => r"\z".to_owned(),
        'p' | 'P' if skip(rest, "{") => {
            let name: String = rest.take_while(|&next| next != '}').collect();
            format!(r"\{letter}{{{name}}}")
        }
        'p' | 'P' => format!(r"\{letter}{}", rest.next().unwrap_or('?')),
        '1'..='9' | 'k' => return Err("a back-reference cannot be checked in linear time".into()),
        '0' => return code(0),
        't' => return code(9),
        'n' => return code(10),
        'v' => return code(11),
        'f' => return code(12),
        'r' => return code(13),
        'c' => {
            let control = rest.next_if(char::is_ascii_alphabetic);
            return code(u32::from(control.ok_or("`\\c` needs a letter")?) % 32);
        }
        'x' => return code(hexadecimal(rest, 2)?),
        'u' => return code(utf16_escape(rest)?),
        _ if letter.is_ascii_alphanumeric() => return Err(format!("`\\{letter}` is no escape")),
        _ => return code(letter.into()),
    };
    Ok(Term::Verbatim(text))
}

fn utf16_escape(rest: &mut Peekable<Chars<'_>>) -> Result<u32, String> {
    let high = hexadecimal(rest, 4)?;
    let mut ahead = rest.clone();
    if (0xD800..0xDC00).contains(&high)
        && skip(&mut ahead, r"\u")
        && let Ok(low @ 0xDC00..0xE000) = hexadecimal(&mut ahead, 4)
    {
        *rest = ahead;
        return Ok(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00));
    }
    Ok(high)
}

fn hexadecimal(rest: &mut Peekable<Chars<'_>>, width: usize) -> Result<u32, String> {
    let digits: String = if skip(rest, "{") {
        rest.take_while(|&next| next != '}').collect()
    } else {
        rest.take(width).collect()
    };
    u32::from_str_radix(&digits, 16).map_err(|_| "an escape needs hexadecimal digits".into())
}
