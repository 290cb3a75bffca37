//! Each file in `tests/diagnostics` is a contract with mistakes, beside the text that it gives.

use std::{collections::BTreeSet, fs, path::Path};

use toolpact_contract::{Diagnostic, Severity, Source, load};

fn cases() -> Vec<Source> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/diagnostics");
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "yaml")
    });
    paths.sort();
    let source = |path: &Path| {
        Source::new(
            path.file_name().unwrap().to_str().unwrap(),
            fs::read_to_string(path).unwrap(),
        )
    };
    paths.iter().map(|path| source(path)).collect()
}

#[test]
fn each_case_renders_as_reviewed() {
    for source in cases() {
        let name = source.path().trim_end_matches(".yaml");
        let checked = load(&source);
        let found = &checked.diagnostics;
        assert_eq!(
            checked.contract.is_none(),
            found.iter().any(Diagnostic::is_error),
            "{name}"
        );
        assert!(
            found.iter().all(|found| found.help.is_some()),
            "{name} lacks help"
        );
        let rendered: Vec<_> = found.iter().map(|found| found.render(false)).collect();
        insta::with_settings!({snapshot_path => "../diagnostics", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, rendered.join("\n\n"));
        });
    }
}

#[test]
fn every_code_has_a_case_and_every_case_a_listed_code() {
    let found = cases()
        .into_iter()
        .flat_map(|source| load(&source).diagnostics);
    let found: BTreeSet<_> = found.map(|found| found.code).collect();
    assert_eq!(found, crate::all_codes().collect());
}

#[test]
fn a_malformed_keyword_does_not_hide_a_wrong_default() {
    let text =
        "tools: []\ntypes: {T: {fields: {a: {minLength: -1}, b: {type: integer, default: x}}}}";
    assert_eq!(crate::codes(text), ["invalid-schema", "invalid-default"]);
}

#[test]
fn lint_levels_apply() {
    let severities = |lints: &str| {
        let text = format!(
            "lints: {{{lints}}}\ntools: [{{name: a, description: A., args: {{b: {{fields: {{c: {{}}}}}}}}}}]"
        );
        let checked = load(&Source::new("tools.yaml", text));
        let severities: Vec<_> = checked
            .diagnostics
            .iter()
            .map(|found| found.severity)
            .collect();
        (severities, checked.contract.is_some())
    };
    assert_eq!(
        severities(""),
        (vec![Severity::Error, Severity::Warning], false)
    );
    assert_eq!(
        severities("missing-description: deny"),
        (vec![Severity::Error; 2], false)
    );
    assert_eq!(
        severities("missing-description: warn"),
        (vec![Severity::Warning; 2], true)
    );
    assert_eq!(severities("missing-description: allow"), (vec![], true));
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let text = "tools: []\n\"\\e[2J\\n\u{202e}x\": 1 # \u{2066}\n";
    let source = Source::new("a\u{1b}[31m.yaml", text);
    let rendered = load(&source).diagnostics[0].render(false);
    assert!(rendered.contains(r"a\u{1b}[31m.yaml:2:"), "{rendered}");
    assert!(
        !rendered.contains(['\u{1b}', '\u{202e}', '\u{2066}']),
        "{rendered}"
    );
    assert!(
        rendered.contains(r"unknown key `\u001b[2J\n\u202ex`"),
        "{rendered}"
    );
}

#[test]
fn a_huge_line_is_cut_and_keeps_its_column() {
    let source = Source::new(
        "tools.yaml",
        format!("{{x-a: {}, tools: [], oops: 1}}", "é".repeat(100_000)),
    );
    let rendered = load(&source).diagnostics[0].render(false);
    assert!(
        rendered.contains("tools.yaml:1:100020") && rendered.len() < 1000,
        "{rendered}"
    );
}

#[test]
fn no_mutation_of_a_case_panics() {
    const INSERTS: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        ",",
        ": ",
        "\n",
        "\r",
        "  ",
        "- ",
        "#",
        "\"",
        "'",
        "&a ",
        "*a",
        "<<: ",
        "!",
        "|",
        "? ",
        "雨",
        "\u{feff}",
        "\u{85}",
        "\0",
        "null",
        "true",
        "1.10",
        "type",
        "fields",
        "enum",
        "$ref",
        "\"#\"",
        "nullable: true, ",
    ];
    let mut seeds: Vec<_> = cases()
        .into_iter()
        .map(|source| source.text().to_owned())
        .collect();
    seeds.extend(crate::manual::contracts());
    let mut random = fastrand::Rng::with_seed(7);
    let mut accepted = 0;
    for _ in 0..4000 {
        let mut text = random.choice(&seeds).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let start = toolpact_schema::start_of(&text, random.usize(..=text.len())).len();
            let end =
                toolpact_schema::start_of(&text, start + random.usize(..3) * random.usize(..5))
                    .len();
            text.replace_range(start..end, random.choice(INSERTS).unwrap());
        }
        let source = Source::new("tools.yaml", text);
        let checked = load(&source);
        assert!(checked.contract.is_some() || checked.diagnostics.iter().any(Diagnostic::is_error));
        accepted += usize::from(checked.contract.is_some());
        for found in checked.diagnostics {
            assert!(
                source
                    .text()
                    .get(found.span.start..found.span.end)
                    .is_some(),
                "{found:?} in {source:?}"
            );
            assert!(found.render(false).contains(found.code));
        }
    }
    assert!(
        accepted > 20,
        "the mutations should also reach the later checks"
    );
}
