//! Prose that no longer agrees with the contract, and prose that breaks YAML.

use toolpact_contract::{Diagnostic, Source, load};

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    load(&Source::new("tools.yaml", text)).diagnostics
}

#[test]
fn a_text_that_names_a_missing_tool_is_marked_at_the_name() {
    let named = |text: &str| {
        let contract = format!(
            "tools:
  - {{name: get_order, aliases: [find_order], description: Shows one purchase.}}
  - name: list_customers
    args: {{update_mode: {{enum: [add_to_cart], description: What happens.}}}}
    description: >
      Gives the people.
      {text}"
        );
        let found = diagnostics(&contract)
            .into_iter()
            .filter(|found| found.code == "unknown-tool");
        Vec::from_iter(found.map(|found| found.span.text().to_owned())).join(" ")
    };
    for (text, name) in [
        ("To change one, use the 'issue_edit' tool.", "issue_edit"),
        ("Call `cancel_order` next.", "cancel_order"),
        ("The id comes from list_orders.", "list_orders"),
        ("See find_order.", "find_order"),
        ("Pass the result to get_ordr.", "get_ordr"),
        ("Use get_order first, and any get_* tool later.", ""),
        (
            "Use update_mode with add_to_cart, and sort by create_time.",
            "",
        ),
        (
            "Use snake_case, as in https://example.com/get_users or use `page_size`.",
            "",
        ),
    ] {
        assert_eq!(named(text), name, "{text}");
    }
}

#[test]
fn prose_that_contradicts_its_schema_is_found() {
    for (keys, text, is_wrong) in [
        ("type: integer, maximum: 50", "Results (at most 100).", true),
        (
            "type: integer, minimum: 1, maximum: 50",
            "Results (min 0, max 50).",
            true,
        ),
        ("type: string, maxLength: 20", "Up to 30 characters.", true),
        ("type: integer, default: 10", "Defaults to 20.", true),
        ("enum: [a, b], default: a", "Defaults to b.", true),
        (
            "type: integer, maximum: 50",
            "Orders to return (1-100).",
            true,
        ),
        (
            "type: integer, minimum: 1, maximum: 50",
            "Between 1 and 50.",
            false,
        ),
        (
            "type: integer, maximum: 50",
            "Pages to fetch, up to 100 orders each.",
            false,
        ),
        ("type: string", "Optional. The city.", true),
        ("type: integer, maximum: 1000", "At most 1,000.", false),
        (
            "type: integer, maximum: 300, default: 60",
            "Seconds, at most 5 minutes. Defaults to 1 minute.",
            false,
        ),
        ("type: string, maxLength: 200", "Up to 5 tags.", false),
        (
            "type: integer, default: 0",
            "0 for the default of 100.",
            false,
        ),
        ("enum: [a, b], default: a", "Defaults to the first.", false),
        ("type: string", "Optional parts stand in brackets.", false),
        ("type: string, optional: true", "Optional. The city.", false),
    ] {
        let found = diagnostics(&format!(
            "tools: [{{name: t, description: Acts., args: {{n: {{{keys}, description: '{text}'}}}}}}]"
        ));
        assert_eq!(
            found
                .iter()
                .any(|found| found.code == "contradicting-prose"),
            is_wrong,
            "{text}"
        );
    }
}

#[test]
fn a_long_description_is_marked_where_it_is_cut() {
    let lines = "      Seven b\n".repeat(256);
    let found = diagnostics(&format!(
        "tools:\n  - name: t\n    description: |\n{lines}      Lost words."
    ));
    assert_eq!(
        (
            found[0].code,
            found[0].span.text(),
            found[0].span.line_column().0
        ),
        ("cut-description", "Lost", 260)
    );
}

#[test]
fn prose_that_breaks_yaml_gets_its_cause_its_line_and_the_fixed_text() {
    for (lines, line, cause, fixed) in [
        (
            "description: Finds. Note: only open ones.",
            3,
            "colon",
            "description: |\n      Finds. Note: only open ones.",
        ),
        (
            "description: | Finds orders.",
            3,
            "lines below",
            "|\n      Finds orders.",
        ),
        (
            "args:\n      a: {type: string, description: Order #1 or later.}\n    description: Finds.",
            4,
            "comment",
            "\"Order #1 or later.\"}",
        ),
        (
            "description: Finds.\n      Note: only open ones.",
            4,
            "colon",
            "Finds.\n      Note: only",
        ),
        (
            "description: \"Open\" orders only.",
            3,
            "starts with a quote",
            "|\n      \"Open\" orders only.",
        ),
        (
            "description: \"Open orders only.",
            3,
            "starts with a quote",
            "description: |",
        ),
        (
            "description: `status` picks.",
            3,
            "backtick",
            "|\n      `status` picks.",
        ),
        (
            "description: 'The customer's orders.'",
            3,
            "apostrophe",
            "|\n      The customer's orders.",
        ),
        (
            "description: Finds.\n    Use it first.",
            4,
            "indented",
            "Finds.\n      Use it first.",
        ),
        (
            "description: |\n      Finds.\nUse it first.",
            5,
            "indented",
            "Finds.\n      Use it first.",
        ),
        (
            "description: Finds.\n    - open ones",
            4,
            "list",
            "Finds.\n      - open ones",
        ),
        (
            "description:\n      - open ones",
            3,
            "must be text",
            "description: |",
        ),
        (
            "description: Finds.\n    timeout:50",
            4,
            "space",
            "timeout: 50",
        ),
        (
            "description: Finds.\n    args: {n: {type: integer, maximum:50, description: Many.}}",
            4,
            "space",
            "maximum: 50",
        ),
        (
            "description: Finds.\n    args: {n: {type: string, description: Note: one., minLength: 1}}",
            4,
            "colon",
            "\"Note: one.\", min",
        ),
        (
            "description: Finds.\n    // slow\n    timeout: 50",
            4,
            "`//`",
            "# slow",
        ),
        (
            "description: Finds.\n    timeout: 50 // slow",
            4,
            "`//`",
            "timeout: 50  # slow",
        ),
        (
            "description: Finds.\n<<<<<<< HEAD\n    timeout: 1\n=======\n>>>>>>> main",
            4,
            "merge conflict",
            "delete the lines",
        ),
        (
            "description: Finds.\n    name: c\n    description: Other.",
            4,
            "no `- `",
            "- name: c",
        ),
        (
            "description: Finds.\n  name: c\n    description: Other.",
            4,
            "no `- `",
            "- name: c",
        ),
        (
            "description: Finds.\n    args: {n: {type: whole number, description: Many.}}",
            4,
            "unknown type",
            "`integer`",
        ),
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = format!(
                "tools:\n  - name: a\n    {lines}\n  - name: b\n    description: It is the \"tool\" that's last.\n"
            );
            let found = diagnostics(&text.replace('\n', line_end));
            let [only] = &found[..] else {
                panic!("{lines}: {found:#?}")
            };
            let says = only.message.contains(cause) && only.help.as_ref().unwrap().contains(fixed);
            assert!(
                says && only.span.line_column().0 == line,
                "{lines}\n{}",
                only.render(false)
            );
        }
    }
}

#[test]
fn a_value_without_a_description_does_not_shift_the_places_of_the_others() {
    let text = "tools:
  - name: ship
    description: Sends a parcel.
    args:
      speed:
        description: How soon it arrives.
        enum:
          fast:
          slow: Takes a week.
";
    let contract = load(&Source::new("tools.yaml", text)).contract.unwrap();
    let texts = contract.texts();
    let described = texts.iter().find(|text| text.text == "Takes a week.");
    assert_eq!(described.unwrap().span.text(), "slow");
}
