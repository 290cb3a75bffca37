//! Descriptions and values stay text. The library's doctests fail if one becomes code.

use generator_tests::prose::*;
use serde_json::json;
use toolpact::Provider;

use crate::support::{contract, generated, parsed, rust};

const CONTRACT: &str = include_str!("../../contracts/prose.yaml");

#[test]
fn values_keep_every_character() {
    let wires = [
        "\"",
        "\"#",
        "*/",
        "\\",
        "{}",
        "a\nb",
        "\u{202e}ab",
        "\u{200b}",
        "\0",
    ];
    assert_eq!(Vec::from_iter(Mark::ALL.iter().map(Mark::to_string)), wires);
    for (wire, mark) in wires.into_iter().zip(Mark::ALL) {
        let args = parsed!(Call::Search, "search", &json!({"mark": wire}).to_string());
        assert_eq!(args.mark, *mark);
        assert_eq!(args.query, "`\n```\ncompile_error!(\"default\");\n```");
    }
}

#[test]
fn the_model_gets_the_description_unchanged() {
    let declared = serde_json::to_value(Call::declarations(Provider::Mcp).unwrap()).unwrap();
    let written = &contract(CONTRACT).tools[0].description;
    assert!(written.contains("\n\n    compile_error!(\"indented\");\n"));
    assert_eq!(declared[0]["description"], **written);
}

#[test]
fn the_source_holds_no_control_or_direction_character() {
    let is_plain = |character: char| character == '\n' || (' '..='~').contains(&character);
    // Joiners and soft hyphens belong to ordinary writing, and stay in comments.
    let rest = rust(CONTRACT).replace(['\u{200b}', '\u{ad}'], "");
    assert_eq!(rest.replace(is_plain, ""), "");
}

/// rustc keeps its work on code that has not moved.
#[test]
fn a_longer_description_of_a_tool_moves_no_other_code() {
    let [short, long] = [r#""Pings.""#, r#""Pings a host.\nWaits for it.""#].map(|text| {
        format!("tools: [{{name: ping, description: {text}, args: {{host: {{type: string, description: Its name.}}}}}}]")
    });
    for file in ["tools.rs", "tools.impls.rs"] {
        assert_eq!(generated(&short, file), generated(&long, file));
    }
    let (short, long) = (rust(&short), rust(&long));
    let (before, handler) = short.split_once("pub trait Handler").unwrap();
    assert!(long.starts_with(before) && long.contains("Waits for it."));
    assert!(!handler.contains("!(") && !handler.contains("#[derive"));
}
