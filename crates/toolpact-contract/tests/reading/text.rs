//! Files as people save them.

use toolpact_contract::{Source, decode, load};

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
