//! Files as people save them, and YAML as we write it.

use toolpact_contract::{Source, decode, load, yaml::to_yaml};
use toolpact_schema::Json;

use crate::clean;

#[test]
fn encodings_and_line_endings_read_alike() {
    let text = "name: 雨\ntools:\n  - name: a\n    description: |\n      One.\n      Two.\n    args: {é: {description: É., type: array}}\nproviders: [mcp]\n";
    let marked = format!("\u{feff}{text}");
    let files = [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in files {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let source = Source::read(file.path()).unwrap();
        let checked = load(&source);
        assert_eq!(checked.diagnostics[0].span.line_column(), (7, 39));
        let contract = checked.contract.unwrap();
        assert_eq!(
            (&*contract.name, &*contract.tools[0].description),
            ("雨", "One.\nTwo.\n")
        );
    }
    clean(&marked.replace("array", "string"));
}

#[test]
fn bytes_that_are_not_text_are_refused() {
    assert!(
        decode(b"name: caf\xe9")
            .unwrap_err()
            .to_string()
            .contains("UTF-8")
    );
    let unmarked: Vec<_> = "tools: []"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let found = load(&Source::new("tools.yaml", decode(&unmarked).unwrap())).diagnostics;
    assert!(
        found[0].help.as_ref().unwrap().contains("UTF-8"),
        "{found:?}"
    );
}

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
        let text: String = (0..random.usize(..5))
            .map(|_| *random.choice(PARTS).unwrap())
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
        let yaml = to_yaml(&Json::object([
            ("providers", Json::array(["mcp"])),
            ("tools", Json::array([tool])),
        ]));
        assert_eq!(
            clean(&yaml).tools[0].arguments.shown.to_string(),
            schema.to_string(),
            "{yaml}"
        );
    }
}

#[test]
fn several_lines_are_written_as_a_block() {
    let value = Json::object([("text", "One.\nTwo.".into()), ("<<", "+1".into())]);
    assert_eq!(to_yaml(&value), "text: |-\n  One.\n  Two.\n\"<<\": '+1'\n");
}
