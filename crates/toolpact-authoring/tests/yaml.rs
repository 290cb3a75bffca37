//! The YAML that `import` writes.

use toolpact_authoring::import::to_yaml;
use toolpact_contract::{Source, codes::Lint, load};
use toolpact_schema::Json;

#[test]
fn written_yaml_reads_back_exactly() {
    const PARTS: &[&str] = &[
        "", " ", "\n", "\r", "\t", "\0", "\\0", "~", "#", " #1", ": ", ",", "-", "?", "<<", "&a",
        "*a", "!", "|", ">", "'", "\"", "{", "]", "%", "@", "---", "...", "word", "雨", "😀",
        "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "\u{fffe}", "\u{7f}", "null", "true", "NO",
        "\u{202e}", "+1", "1.10", "010", "0x1F", "1e3", ".inf",
    ];
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..2000 {
        // Most mixtures have a character that forces quotes, so some leave those out.
        let parts = if random.bool() {
            PARTS
        } else {
            &["word", " ", " ", "#", ": ", "- ", "'", "雨", "\n"][..random.usize(8..=9)]
        };
        let text: String = (0..random.usize(..5) * random.choice([1, 1, 40]).unwrap())
            .map(|_| *random.choice(parts).unwrap())
            .collect();
        let float = Some(f64::from_bits(random.u64(..))).filter(|float| float.is_finite());
        let numbers = [
            Json::Float(float.unwrap_or(1.0)),
            Json::Float(random.f64() / 1e4),
            Json::Integer(random.i128(..) >> random.u32(..128)),
        ];
        let values = Json::array(numbers.into_iter().chain([text.as_str().into()]));
        let field = Json::object([
            ("description", format!("{text}.").into()),
            ("enum", values),
            ("default", text.as_str().into()),
        ]);
        let schema = Json::object([
            ("type", "object".into()),
            ("properties", Json::object([(&text, field)])),
        ]);
        let tool = Json::object([
            ("name", "t".into()),
            ("description", "T.".into()),
            ("parameters", schema.clone()),
        ]);
        let lints = Json::object(Lint::ALL.iter().map(|lint| (lint.code(), "allow".into())));
        let contract = Json::object([
            ("providers", Json::array(["mcp"])),
            ("lints", lints),
            ("tools", Json::array([tool])),
        ]);
        let yaml = to_yaml(contract.as_object().unwrap());
        let checked = load(&Source::new("tools.yaml", &yaml));
        let contract = checked
            .contract
            .unwrap_or_else(|| panic!("{yaml}{:?}", checked.diagnostics));
        assert_eq!(
            contract.tools[0].arguments.shown.to_string(),
            schema.to_string(),
            "{yaml}"
        );
    }
}

#[test]
fn a_short_schema_takes_one_line_and_a_long_text_is_a_block() {
    let field = Json::object([("type", "string".into()), ("description", "A, b.".into())]);
    let value = Json::object([
        ("field", field),
        ("lines", "One.\nTwo.".into()),
        ("long", ("word ".repeat(49) + "end").into()),
    ]);
    let yaml = to_yaml(value.as_object().unwrap());
    assert!(yaml.starts_with("field: {type: string, description: \"A, b.\"}\nlines: |-\n  One.\n  Two.\nlong: >-\n  word word"), "{yaml}");
    assert_eq!(yaml.lines().count(), 7);
}
