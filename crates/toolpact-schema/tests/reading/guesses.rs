//! A repair that would be a guess is refused, with the likely value as a hint.

use test_support::recorder::Recorder;
use toolpact_schema::Schema;

use crate::support::json;

/// What a handler gets for the argument `x`, or the refusal.
fn read(field: &str, value: &str) -> Result<String, String> {
    let document = json(&format!(r#"{{"properties": {{"x": {field}}}}}"#));
    let schema = Schema::compile_arguments(&document).unwrap();
    let mut recorder = Recorder::new(&schema, schema.root());
    let filled = schema.fill(&format!(r#"{{"x": {value}}}"#), false, &mut recorder, None);
    filled.map_err(|refusal| refusal.to_string())?;
    Ok(recorder.record().unwrap().value.to_string())
}

const TEXTS: &str = r#"{"type": "array", "items": {"type": "string"}}"#;

#[test]
fn a_guess_is_refused_with_a_hint() {
    for (field, value, hint) in [
        (
            r#"{"enum": ["mW", "W", "kW"]}"#,
            r#""MW""#,
            r#"did you mean "mW"?"#,
        ),
        (
            r#"{"enum": ["MB", "GB"]}"#,
            r#""Mb""#,
            r#"did you mean "MB"?"#,
        ),
        (r#"{"enum": ["m", "h"]}"#, r#""M""#, r#"did you mean "m"?"#),
        (
            r#"{"enum": ["Mbps"]}"#,
            r#""MBps""#,
            r#"did you mean "Mbps"?"#,
        ),
        (r#"{"type": "integer"}"#, r#""1.000""#, "did you mean 1000?"),
        (
            r#"{"type": "integer"}"#,
            r#""-12.000.000""#,
            "did you mean -12000000?",
        ),
        (
            r#"{"type": "array", "items": {"type": "integer"}}"#,
            r#""1.000""#,
            "expected an array",
        ),
        (
            TEXTS,
            r#""alice bob""#,
            r#"did you mean ["alice","bob"] or ["alice bob"]?"#,
        ),
        (TEXTS, r#""None""#, "leave it out"),
        (
            r#"{"type": "integer", "clearable": true}"#,
            r#""None""#,
            "send null without quotes",
        ),
        (
            r#"{"enum": ["low", "high"], "default": "low"}"#,
            r#""None""#,
            "leave it out",
        ),
        (
            r#"{"type": ["string", "null"], "format": "date"}"#,
            r#""null""#,
            "did you mean null",
        ),
    ] {
        let refusal = read(field, value).expect_err(value);
        assert!(refusal.contains(hint), "{refusal}");
    }
}

#[test]
fn a_slip_with_one_meaning_is_still_repaired() {
    for (field, value, expected) in [
        (
            r#"{"enum": ["in_progress"]}"#,
            r#""In_Progress""#,
            r#"{"x":"in_progress"}"#,
        ),
        (r#"{"enum": ["EUR"]}"#, r#""eur""#, r#"{"x":"EUR"}"#),
        (r#"{"type": "integer"}"#, r#""40.0""#, r#"{"x":40}"#),
        (r#"{"type": "integer"}"#, r#""None""#, "{}"),
        (TEXTS, r#""alice""#, r#"{"x":["alice"]}"#),
        (
            r#"{"type": "array", "items": {"enum": ["New York"]}}"#,
            r#""New York""#,
            r#"{"x":["New York"]}"#,
        ),
    ] {
        assert_eq!(read(field, value).as_deref(), Ok(expected));
    }
}
