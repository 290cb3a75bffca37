//! A description that says something else than its schema does.

use toolpact_schema::{Field, Json, Kind, Limit, Schema, Types, shortened};

use super::prose::{self, Token};
use crate::enum_descriptions::value_name;

const UPPER_CUES: &[&str] = &[
    "at most",
    "up to",
    "no more than",
    "max",
    "maximum",
    "cannot exceed",
    "capped at",
];
const LOWER_CUES: &[&str] = &["at least", "no less than", "min", "minimum"];

/// A number before one of these may be in another unit than the field is, or may count something else.
const UNITS: &[&str] = &[
    "ms", "s", "sec", "second", "min", "minute", "h", "hour", "day", "week", "month", "year",
    "byte", "kb", "mb", "gb", "kib", "mib", "gib", "k", "m", "million", "%", "percent", "euro",
    "dollar", "eur", "usd", "digit", "decimal", "word", "line", "sentence", "token", "time", "x",
    "-", "/", "*", "^", "if", "when", "for", "of", "in", "with", "per", "each",
];

/// What the description says, and what holds instead.
pub(super) fn find(
    schema: &Schema,
    field: &Field,
    tokens: &[Token<'_>],
) -> Option<(String, String)> {
    let shape = schema.shape(schema.non_null(field.shape_ref.shape));
    let types = schema.shape(field.shape_ref.shape).types;
    let takes_null = types.overlaps(Types::NULL);
    if field.required && !takes_null && says_optional(tokens) {
        return Some(("that the field is optional".into(), "it is required".into()));
    }
    if let Some(default) = &field.default
        && let Some((said, rest)) = prose::stated_default(tokens, &shape.kind)
        && !rest.first().is_some_and(is_unit)
        && said != *default
        && !tokens
            .iter()
            .any(|token| token.text().eq_ignore_ascii_case(&value_name(default)))
        && is_a_value(&said, default, &shape.kind)
    {
        let claim = format!("that the default is {}", shortened(said));
        return Some((claim, format!("it is {}", shortened(default))));
    }
    shape.limits.iter().find_map(|limit| {
        let (cues, words) = match limit {
            Limit::Maximum(_) | Limit::MaxLength(_) | Limit::MaxItems(_) => (UPPER_CUES, "at most"),
            Limit::Minimum(_) | Limit::MinLength(_) | Limit::MinItems(_) => {
                (LOWER_CUES, "at least")
            }
            _ => return None,
        };
        let mut claims = bounds(tokens, cues, &shape.kind);
        if matches!(shape.kind, Kind::Integer | Kind::Number) {
            let side = |(least, most)| if cues == UPPER_CUES { most } else { least };
            claims.extend(ranges(tokens).map(side));
            claims.dedup();
        }
        // Several bounds are for several cases.
        let [said] = claims[..] else { return None };
        (Some(said) != limit.value().as_f64()).then(|| {
            let actual = format!("`{}` is {}", limit.keyword().name(), limit.value());
            (format!("{words} {said}"), actual)
        })
    })
}

fn says_optional(tokens: &[Token<'_>]) -> bool {
    let is_sentence = |at: usize| {
        let starts = at == 0 || tokens[at - 1].is_any(&[".", "(", "[", "\n"]);
        let ends = |next: &Token<'_>| next.is_any(&[".", ":", ")", "]", "\n"]);
        starts && tokens[at].is("optional") && tokens.get(at + 1).is_none_or(ends)
    };
    (0..tokens.len()).any(is_sentence)
}

fn is_unit(token: &Token<'_>) -> bool {
    let word = token.text().to_lowercase();
    let singular = word.strip_suffix('s');
    UNITS.contains(&word.as_str()) || singular.is_some_and(|one| UNITS.contains(&one))
}

/// "Defaults to the newest" names no value, though `the` could be read as one.
fn is_a_value(said: &Json, default: &Json, kind: &Kind) -> bool {
    match kind {
        Kind::Enum(values) => said.as_str().is_some_and(|said| values.contains(said)),
        _ => said.as_f64().is_some() == default.as_f64().is_some(),
    }
}

/// Each range that is written as "between 1 and 100", "from 1 to 100" or "(1-100)", with no unit.
fn ranges<'t>(tokens: &'t [Token<'_>]) -> impl Iterator<Item = (f64, f64)> + 't {
    (0..tokens.len()).filter_map(|at| {
        let (least, most, rest) = match &tokens[at..] {
            [start, least, link, most, rest @ ..]
                if start.is_any(&["between", "from"]) && link.is_any(&["and", "to"]) =>
            {
                (least.text(), most.text(), rest)
            }
            [open, range, close, rest @ ..] if open.is("(") && close.is(")") => {
                let (least, most) = range.text().split_once('-')?;
                (least, most, rest)
            }
            _ => return None,
        };
        let range = (least.parse().ok()?, most.parse().ok()?);
        (!rest.first().is_some_and(is_unit)).then_some(range)
    })
}

/// The numbers that follow one of `cues`, and that measure a value of this kind.
fn bounds(tokens: &[Token<'_>], cues: &[&str], kind: &Kind) -> Vec<f64> {
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let Some([number, rest @ ..]) =
            cues.iter().find_map(|cue| prose::after(&tokens[at..], cue))
        else {
            continue;
        };
        let counts_characters = rest
            .first()
            .is_some_and(|next| next.is_any(&["character", "characters", "chars"]));
        let measures_it = match kind {
            Kind::String => counts_characters,
            _ => {
                let mut next_words = rest.iter().take(2);
                let is_per_item = next_words.any(|word| word.is_any(&["each", "per"]));
                !counts_characters && !is_per_item && !rest.first().is_some_and(is_unit)
            }
        };
        let number = number.text().replace(',', "").parse::<f64>().ok();
        found.extend(number.filter(|number| measures_it && number.is_finite()));
    }
    found.dedup();
    found
}
