//! Turns wire names into Rust identifiers. A name depends on its own spelling alone, unless a
//! sibling would get the same one.

use std::collections::{BTreeSet, HashMap, HashSet};

use heck::ToSnakeCase;

/// Rust's two conventions.
#[derive(Clone, Copy)]
pub(crate) enum Case {
    Snake,
    Pascal,
}

/// Symbols that change a name's meaning wherever they stand, as in `C++` or `>10`.
const MEANINGFUL: &[(char, &str)] = &[
    ('+', "plus"),
    ('<', "less"),
    ('>', "greater"),
    ('=', "equal"),
    ('!', "not"),
    ('#', "sharp"),
    ('*', "star"),
    ('%', "percent"),
    ('&', "and"),
];

/// Symbols that only separate words, and are spelt out when there are no words.
const SEPARATORS: &[(char, &str)] = &[
    ('-', "minus"),
    ('_', "underscore"),
    ('.', "dot"),
    (',', "comma"),
    (':', "colon"),
    (';', "semicolon"),
    ('/', "slash"),
    ('\\', "backslash"),
    ('|', "pipe"),
    ('~', "tilde"),
    ('^', "caret"),
    ('?', "question"),
    ('@', "at"),
    ('$', "dollar"),
    ('"', "quote"),
    ('\'', "apostrophe"),
    (' ', "space"),
    ('\t', "tab"),
    ('\n', "newline"),
];

/// Those of every edition, sorted. To have syn parse each name would slow the build script.
const KEYWORDS: &[&str] = &[
    "Self", "_", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

fn spelling(table: &[(char, &'static str)], symbol: char) -> Option<&'static str> {
    table
        .iter()
        .find(|(known, _)| *known == symbol)
        .map(|(_, word)| *word)
}

/// Lower-case ASCII words. Other scripts are transliterated, because rustc's lints on
/// non-ASCII identifiers can only be allowed for a whole crate.
fn words(wire: &str) -> Vec<String> {
    const MOST_CHARACTERS: usize = 100;
    let is_word =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase());
    if wire.len() <= MOST_CHARACTERS && wire.split('_').all(is_word) {
        return wire.split('_').map(str::to_owned).collect();
    }
    let ascii = if wire.is_ascii() {
        wire.to_owned()
    } else {
        deunicode::deunicode(wire)
    };
    let characters: Vec<char> = ascii.chars().take(MOST_CHARACTERS).collect();
    let has_words = characters.iter().any(char::is_ascii_alphanumeric);
    let mut spelt = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| characters[index]);
        let digit_follows = characters.get(index + 1).is_some_and(char::is_ascii_digit);
        let word = match (before, character) {
            (None, '-') if characters.get(1) != Some(&'-') => Some("minus"),
            (Some(before), '-') if digit_follows && !before.is_alphanumeric() => Some("minus"),
            _ if has_words => spelling(MEANINGFUL, character),
            _ => spelling(MEANINGFUL, character).or(spelling(SEPARATORS, character)),
        };
        match word {
            Some(word) => spelt += &format!(" {word} "),
            None => spelt.push(character),
        }
    }
    let snake = spelt.to_snake_case();
    match (snake.as_str(), wire) {
        ("", "") => vec!["empty".into()],
        ("", _) => vec!["symbol".into(), fingerprint(wire)],
        _ => snake.split('_').map(str::to_owned).collect(),
    }
}

fn join(words: &[String], case: Case) -> String {
    let starts_with_digit = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let mut name = String::new();
    for word in words {
        let digits_meet =
            name.ends_with(|last: char| last.is_ascii_digit()) && starts_with_digit(word);
        match case {
            Case::Snake if name.is_empty() => name += word,
            Case::Snake => name = name + "_" + word,
            Case::Pascal if digits_meet => name = name + "_" + word,
            Case::Pascal => name = name + &word[..1].to_ascii_uppercase() + &word[1..],
        }
    }
    match case {
        Case::Snake if starts_with_digit(&name) => format!("v{name}"),
        Case::Pascal if starts_with_digit(&name) => format!("V{name}"),
        _ if is_identifier(&name) => name,
        _ => name + "_",
    }
}

/// Whether `name` is an ASCII identifier and no keyword of any edition.
pub(crate) fn is_identifier(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(is_allowed)
        && KEYWORDS.binary_search(&name).is_err()
}

/// The identifier of a name that has no siblings.
pub(crate) fn identifier(wire: &str, case: Case) -> String {
    join(&words(wire), case)
}

/// What sets a spelling apart from plain `snake_case`.
fn style(wire: &str) -> Option<&'static str> {
    let has = |test: fn(&char) -> bool| wire.chars().any(|character| test(&character));
    if let Some(word) = wire
        .chars()
        .filter(|c| *c != '_')
        .find_map(|c| spelling(SEPARATORS, c))
    {
        return Some(if word == "minus" { "dash" } else { word });
    }
    match wire.chars().next()? {
        _ if !wire.is_ascii() => Some("unicode"),
        '_' => Some("underscore"),
        _ if !has(char::is_ascii_uppercase) => None,
        _ if !has(char::is_ascii_lowercase) => Some("upper"),
        first if first.is_ascii_uppercase() => Some("capital"),
        _ => Some("camel"),
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every release of Rust.
fn fingerprint(wire: &str) -> String {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("x{:04x}", wire.bytes().fold(0x811c_9dc5, step) & 0xffff)
}

/// Distinct identifiers for `wires`, none of them `reserved`, whatever their order. Where two
/// would be the same, `snake_case` keeps the plain one, and the other says how it is spelt.
pub(crate) fn siblings(wires: &[&str], case: Case, reserved: &[&str]) -> Vec<String> {
    let mut words: Vec<_> = wires.iter().map(|wire| words(wire)).collect();
    let mut names: Vec<_> = words.iter().map(|words| join(words, case)).collect();
    let mut taken: BTreeSet<_> = reserved.iter().copied().collect();
    if names.iter().all(|name| taken.insert(name)) {
        return names;
    }
    let marks: [fn(&str) -> Option<String>; 2] = [
        |wire| style(wire).map(str::to_owned),
        |wire| Some(fingerprint(wire)),
    ];
    for mark in marks {
        let mut uses: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            uses.entry(name.clone()).or_default().push(index);
        }
        for (name, mut clashing) in uses {
            if !reserved.contains(&name.as_str()) {
                let is_plain = |index: &usize| words[*index].join("_") == wires[*index];
                let keeps = clashing
                    .iter()
                    .position(is_plain)
                    .or((clashing.len() == 1).then_some(0));
                if let Some(keeps) = keeps {
                    clashing.swap_remove(keeps);
                }
            }
            for index in clashing {
                words[index].extend(mark(wires[index]));
                names[index] = join(&words[index], case);
            }
        }
    }
    let mut scope = Scope::default();
    scope
        .0
        .extend(reserved.iter().map(|name| (*name).to_owned()));
    names.iter().map(|name| scope.claim(name)).collect()
}

/// The names in use in one namespace.
#[derive(Default)]
pub(crate) struct Scope(HashSet<String>);

impl Scope {
    /// `name`, numbered as a last resort.
    pub(crate) fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        for number in 2.. {
            if self.0.insert(candidate.clone()) {
                break;
            }
            candidate = format!("{name}{number}");
        }
        candidate
    }
}

#[cfg(test)]
mod tests {
    use super::{Case, KEYWORDS, siblings};

    #[test]
    fn the_keywords_are_sorted_and_syn_refuses_them() {
        assert!(KEYWORDS.is_sorted());
        for word in KEYWORDS.iter().filter(|word| **word != "gen") {
            assert!(syn::parse_str::<syn::Ident>(word).is_err(), "{word}");
        }
    }

    #[test]
    fn every_spelling_gets_a_readable_name() {
        let values = [
            "<",
            ">",
            "<=",
            "+1",
            "-1",
            "a_b",
            "a-b",
            "self",
            "",
            "雨",
            "C++",
            "1.5",
            "15",
            "asc",
            "ASC",
            "reactions--1",
        ];
        let expected = "Less Greater LessEqual Plus1 Minus1 AB ABDash Self_ Empty Yu CPlusPlus V1_5 V15 Asc AscUpper ReactionsMinus1";
        assert_eq!(siblings(&values, Case::Pascal, &[]).join(" "), expected);

        let fields = [
            "userId", "user_id", "type", "gen", "-A", "--all", "año", "2fa", "$filter", "ids[]",
        ];
        let expected = "user_id_camel user_id type_ gen_ minus_a all ano v2fa filter ids";
        assert_eq!(siblings(&fields, Case::Snake, &[]).join(" "), expected);
    }

    #[test]
    fn order_renames_nothing() {
        let mut values = ["a b", "a  b", "A B", "aB", "a_b", "a__b", "\u{1}", "\u{2}"];
        let forwards = siblings(&values, Case::Pascal, &[]);
        values.reverse();
        let mut backwards = siblings(&values, Case::Pascal, &[]);
        backwards.reverse();
        assert_eq!(forwards, backwards);
    }
}
