//! The lints on wording: what they catch, and the look-alikes that they leave.

use serde_json::json;
use toolpact_contract::{Diagnostic, Source, load};

fn findings(tools: impl serde::Serialize) -> Vec<Diagnostic> {
    let contract = json!({"providers": [], "tools": tools});
    load(&Source::new("tools.yaml", contract.to_string())).diagnostics
}

/// What the help for an argument with this description says to add.
fn suggestion(schema: &str, description: &str) -> String {
    let mut field: serde_json::Value = serde_json::from_str(schema).unwrap();
    field["description"] = description.into();
    let args = json!({"it": field, "repo": {"description": "Where."}});
    let found = findings([json!({"name": "act", "description": "Does a thing.", "args": args})]);
    let helps = found.into_iter().map(|found| found.help.unwrap());
    helps
        .map(|help| help.split('`').nth(1).unwrap().to_owned())
        .collect()
}

const TEXT: &str = r#"{"type": "string"}"#;
const COUNT: &str = r#"{"type": "integer", "optional": true, "maximum": 99}"#;

#[test]
fn a_closed_list_in_prose_becomes_an_enum() {
    for text in [
        "One of asc, desc.",
        "Must be one of: asc | desc",
        "Allowed values are `asc` and `desc`.",
        "Direction ('asc' or 'desc').",
        "Either \"asc\" or \"desc\". Ties keep the user's order.",
        "Options: [asc, desc]",
    ] {
        assert_eq!(suggestion(TEXT, text), r#"enum: ["asc", "desc"]"#, "{text}");
    }
    for text in [
        "Options: 'red', 'blue', etc.",
        "One of red, blue, ...",
        "A path, either relative or absolute.",
        "Can be a branch or tag name.",
        "One of the user's orders.",
        "Comma-separated values: id, name.",
        "Must not be 'main' or 'master'.",
        "Can be 'latest' or a version number.",
        "Ends in an open quote: 'é",
    ] {
        assert_eq!(suggestion(TEXT, text), "", "{text}");
    }
    assert_eq!(
        suggestion(
            r#"{"type": "string", "pattern": "sc$"}"#,
            "One of asc, desc."
        ),
        ""
    );
    assert_eq!(
        suggestion(r#"{"enum": ["asc", "desc"]}"#, "One of asc, desc."),
        ""
    );
}

#[test]
fn a_default_in_prose_counts_when_it_is_a_plain_value_that_fits() {
    for (schema, text, expected) in [
        (COUNT, "Most rows (default: 20, at most 99).", "default: 20"),
        (COUNT, "Defaults to -1 if omitted.", "default: -1"),
        (
            r#"{"type": "number"}"#,
            "The default value is 0.5.",
            "default: 0.5",
        ),
        (
            r#"{"type": "boolean"}"#,
            "Default is False.",
            "default: false",
        ),
        (
            r#"{"enum": ["km", "mi"]}"#,
            "Defaults to km.",
            r#"default: "km""#,
        ),
        (TEXT, "Default 'main'", r#"default: "main""#),
        (COUNT, "Defaults to 500.", ""),
        (COUNT, "Defaults to 1,000.", ""),
        (COUNT, "Defaults to 5 for guests and 9 for members.", ""),
        (COUNT, "Defaults to the current year.", ""),
        (TEXT, "Defaults to 'repo' when omitted.", ""),
        (TEXT, "The repository's default branch.", ""),
        (
            r#"{"type": "integer", "default": 20}"#,
            "Defaults to 20.",
            "",
        ),
    ] {
        assert_eq!(suggestion(schema, text), expected, "{text}");
    }
}

#[test]
fn a_name_is_repeated_in_any_spelling() {
    for (name, description, count) in [
        ("listQueries", "Lists a query.", 1),
        ("get_weather", "This tool fetches the weather", 1),
        ("sign_in", "Signin", 1),
        ("get_weather", "Gets tomorrow's weather.", 0),
        ("get_weather", "天気を返します。", 0),
    ] {
        let found = findings([json!({"name": name, "description": description})]);
        assert_eq!(found.len(), count, "{description}");
    }
}

#[test]
fn descriptions_that_differ_as_the_names_do_are_not_alike() {
    let count = |tools: [(&str, &str); 2]| {
        findings(tools.map(|(name, text)| json!({"name": name, "description": text}))).len()
    };
    let there = ("miles_to_km", "Converts a distance in miles to km.");
    assert_eq!(
        count([
            there,
            ("km_to_miles", "Converts a distance in km to miles.")
        ]),
        0
    );
    assert_eq!(count([there, ("km_to_miles", there.1)]), 1);

    let text = "Gives the open orders of one signed-in customer, with their totals and dates.";
    let more = |end| {
        count([
            ("get_orders", text),
            ("get_orders_fast", &format!("{text} {end}")),
        ])
    };
    assert_eq!((more("Really."), more("Beats get_orders.")), (1, 0));
}

/// Each is like many others but for its name's words, which is the most work.
fn family(count: usize) -> Vec<serde_json::Value> {
    let tool = |at: usize| {
        let (verb, noun) = (at % 40, at / 40);
        let text = format!(
            "Does v{verb}x to one n{noun}x of the signed-in customer, and gives its new state as text."
        );
        json!({"name": format!("v{verb}x_n{noun}x"), "description": text})
    };
    (0..count).map(tool).collect()
}

#[test]
fn one_twin_is_found_among_a_thousand_tools() {
    let mut tools = family(1000);
    let text = tools[777]["description"]
        .as_str()
        .unwrap()
        .replace("new", "fresh");
    tools.push(json!({"name": "twin", "description": text}));
    let found: Vec<_> = findings(tools)
        .into_iter()
        .map(|found| found.message)
        .collect();
    assert_eq!(found, ["`twin` is described almost like `v17x_n19x`"]);
}
