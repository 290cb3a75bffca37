//! Patterns against `regress`, an ECMA-262 engine.

use fastrand::Rng;
use test_support::{random_schemas::pick, seeds};
use toolpact_schema::Pattern;

const ATOMS: [&str; 28] = [
    "a",
    "a",
    "b",
    "B",
    "1",
    "-",
    "é",
    "😀",
    ".",
    r"\.",
    r"\d",
    r"\D",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    r"\n",
    r"\x61",
    r"\u00e9",
    r"\uD83D\uDE00",
    r"\p{Lu}",
    "[ab]",
    "[^a]",
    "[a-c1]",
    r"[\w-]",
    r"[^\W\d]",
    "[^]",
    "[]",
];
const LETTERS: [char; 14] = [
    'a', 'a', 'a', 'b', 'b', 'B', '1', '-', '_', ' ', '\n', '\u{a0}', 'é', '😀',
];

fn pattern(rng: &mut Rng, depth: u8, in_loop: bool) -> String {
    let branches = (0..pick(rng, &[1, 1, 2])).map(|_| {
        (0..rng.u8(1..4))
            .map(|_| term(rng, depth, in_loop))
            .collect()
    });
    Vec::<String>::from_iter(branches).join("|")
}

fn term(rng: &mut Rng, depth: u8, in_loop: bool) -> String {
    let count = pick(
        rng,
        &[
            "", "", "", "", "", "*", "+", "?", "+?", "{2}", "{0,2}", "{1,}",
        ],
    );
    match rng.u8(..if depth == 0 { 8 } else { 11 }) {
        0 | 1 => pick(rng, &["^", "$", "^", "$", r"\b", r"\B"]).to_owned(),
        8 => format!(
            "({}{})",
            pick(rng, &["?=", "?!", "?<=", "?<!"]),
            pattern(rng, depth - 1, in_loop)
        ),
        9 | 10 => {
            // regress misses matches of a repeated group inside a repeated group.
            let count = if in_loop { "" } else { count };
            let body = pattern(rng, depth - 1, in_loop || !count.is_empty());
            format!("({}{body}){count}", pick(rng, &["", "?:"]))
        }
        _ => pick(rng, &ATOMS).to_owned() + count,
    }
}

#[test]
fn patterns_match_as_in_javascript() {
    let mut cases = 0;
    let mut matches = 0;
    let mut with_look_around = 0;
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let source = pattern(rng, 2, false);
        let oracle = regress::Regex::with_flags(&source, "u").unwrap();
        let own = Pattern::new(&source).unwrap_or_else(|error| panic!("{source}: {error}"));
        // A look-ahead that always holds keeps the same pattern away from the DFA.
        let without_dfa = Pattern::new(&format!("(?!$a)(?:{source})")).unwrap();
        assert!(without_dfa.has_look_around());
        with_look_around += usize::from(own.has_look_around());
        for _ in 0..30 {
            let text: String = (0..rng.u8(..7)).map(|_| pick(rng, &LETTERS)).collect();
            let expected = oracle.find(&text).is_some();
            let verdicts = (own.is_match(&text), without_dfa.is_match(&text));
            assert_eq!(verdicts, (expected, expected), "{source} on {text:?}");
            cases += 1;
            matches += usize::from(expected);
        }
    }
    println!("{cases} cases, {matches} match, {with_look_around} patterns look around");
    assert!((30..70).contains(&(100 * matches / cases)) && with_look_around > 100);
}

#[test]
fn spellings_of_published_schemas_are_understood() {
    for (source, matching, other) in [
        (r"^{name}$", "{name}", "name"),
        (r"^[\w-.]+$", "a-b.c", "a/b"),
        (r"^[[a]+$", "[a", "b"),
        (r"^[a&&b~~]+$", "a&b~", "c"),
        (r"^(?<year>\d{4})\/\_$", "2026/_", "٢٠٢٦/_"),
        (r"\Aab\Z", "ab", "abc"),
        (r"(?i)^red$", "RED", "reed"),
        (r"^a$", "a", "a\n"),
        (r"^(?:(?:a+b)+c){2}$", "ababcaabc", "ababc"),
    ] {
        let pattern = Pattern::new(source).unwrap();
        assert!(
            pattern.is_match(matching) && !pattern.is_match(other),
            "{source}"
        );
    }
}

#[test]
fn an_unusable_pattern_says_why() {
    for (source, reason) in [
        (
            r"(a)\1",
            "a back-reference cannot be checked in linear time",
        ),
        ("[a", "a `[` is never closed"),
        ("(a", "unclosed group"),
        ("a\\", "it ends in a lone `\\`"),
        (
            r"\u{FFFFFFFF}",
            "hexadecimal literal is not a Unicode scalar value",
        ),
        (
            "(a{1000}){1000}",
            "its repetitions expand past the limit of 100,000 states",
        ),
    ] {
        assert_eq!(Pattern::new(source).unwrap_err(), reason);
    }
}

#[test]
fn no_text_makes_the_compiler_panic() {
    let pieces: Vec<_> = r"( ) [ ] { } \ ^ $ | ? * + - , < > = ! : 1 9 a p u x c i P é \uD800 (?"
        .split(' ')
        .collect();
    let mut compiled = 0;
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let source: String = (0..rng.u8(1..8)).map(|_| pick(rng, &pieces)).collect();
        compiled += usize::from(Pattern::new(&source).is_ok());
    }
    assert!(compiled > 500);
}
