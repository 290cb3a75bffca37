//! A policy key that is written inside a tool, and so guards nothing, stops the build.

use toolpact_contract::{Source, load};

fn errors(tool: &str) -> Vec<(&'static str, usize)> {
    let text = format!("tools:\n  - name: refund\n{tool}");
    let found = load(&Source::new("tools.yaml", text)).diagnostics;
    let errors = found.iter().filter(|found| found.is_error());
    errors
        .map(|found| (found.code, found.span.line_column().0))
        .collect()
}

const PLACES: &[&str] = &[
    "    description: |\n      Pays.\n      LINE\n",
    "    description: >\n      Pays.\n      LINE\n",
    "    description: &text |\n      Pays.\n      LINE\n",
    "    description: |\n      ```pay(5)```\n      LINE\n",
    "    description: |\n      ```\n      LINE\n",
    "    description: Pays.\n    args:\n      cents:\n        type: integer\n        description: |\n          How much.\n          LINE\n",
    "    description: Pays.\n    examples:\n      - prompt: |\n          Pay me.\n          LINE\n",
    "    description: Pays.\n    x-owner:\n      team: payments\n      LINE\n",
    "    description: Pays.\n    provider_options:\n      anthropic:\n        cost: 1\n        LINE\n",
    "    description: Pays.\n    args:\n      why:\n        description: The reason.\n        enum:\n          late: It was late.\n          LINE\n",
];

#[test]
fn a_policy_is_found_wherever_it_stands() {
    let lines = [
        "approval_mode: always_require",
        "max_invocations: 2",
        "timeout: 5s",
        "declaration_only: true",
    ];
    for place in PLACES {
        for line in lines {
            let tool = place.replace("LINE", line);
            let expected = ("key-in-text", tool.lines().count() + 2);
            assert!(errors(&tool).contains(&expected), "{tool}");
            let crlf = tool.replace('\n', "\r\n");
            assert!(errors(&crlf).contains(&expected), "{tool}");
        }
    }
}

#[test]
fn a_policy_needs_no_space_after_its_colon_to_be_found() {
    for text in ["|\n      Pays.", "Pays."] {
        let tool = format!("    description: {text}\n      approval_mode:always_require\n");
        assert_eq!(errors(&tool).len(), 1, "{tool}");
        assert_eq!(errors(&tool)[0].0, "key-in-text");
    }
}

#[test]
fn a_policy_in_an_aliased_text_is_found() {
    let text = "x-text: &text |\n  Pays.\n  approval_mode: always_require\ntools: [{name: refund, description: *text}]";
    assert_eq!(crate::codes(text), ["key-in-text"]);
}

#[test]
fn what_is_meant_passes() {
    for tool in [
        "    approval_mode: always_require\n    description: |\n      Pays.\n      approval_mode: always_require\n",
        "    description: |\n      Pays. For example:\n      ```yaml\n      timeout: 30\n      ```\n",
        "    description: |\n      Pays.\n      timeout: how long the bank may take.\n",
        "    description: Pays.\n    args:\n      timeout: {type: integer, description: Seconds to wait.}\n    examples:\n      - arguments:\n          timeout: 30\n",
        "    description: Pays.\n    args:\n      why:\n        description: The reason.\n        enum:\n          timeout: The bank was slow.\n",
        "    description: Pays.\n    lints: {key-in-text: allow}\n    x-retry:\n      timeout: 30\n",
    ] {
        assert_eq!(errors(tool), [], "{tool}");
    }
}

#[test]
fn other_keys_that_are_indented_too_far_stop_the_build() {
    for (tool, line) in [
        (
            "    description: |\n      Pays.\n      $comment: The real cap is 500.\n",
            5,
        ),
        (
            "    description: |\n      Pays.\n      x-owner: billing\n  - name: b\n    description: Waits.\n    x-owner: search\n",
            5,
        ),
        (
            "    description: |\n      Pays.\n      - name: cancel\n        description: Stops an order.\n",
            5,
        ),
        (
            "    description: Pays.\n    args:\n      to:\n        type: string\n        description: |\n          Who.\n          cents: {type: integer, description: How much.}\n",
            9,
        ),
        (
            "    description: Pays.\n    args:\n      cents:\n        type: integer\n        description: How much.\n        $comment: |\n          Agreed.\n          maximum: 100\n",
            10,
        ),
        (
            "    description: Pays.\n    args:\n      sort:\n        enum:\n          asc: Oldest first.\n          default: asc\n        description: The order.\n",
            8,
        ),
    ] {
        assert_eq!(errors(tool), [("key-in-text", line)], "{tool}");
    }
}

#[test]
fn a_clearable_field_cannot_take_the_default_of_its_type() {
    let tool = "    description: Pays.\n    args:\n      size: {type: Size, clearable: true}\ntypes:\n  Size: {enum: [small, large], default: small, description: How big.}\n";
    assert_eq!(errors(tool)[0].0, "conflicting-keys");
}

#[test]
fn other_forms_of_a_swallowed_safeguard_are_found() {
    let anchors = "x-a: &two 2\nx-b: &risky {approval_mode: conditional}\nx-c: &text >\n  Pays.\n  approval_mode: always_require\n";
    let swallowed = |line: &str| format!("    description: |\n      Pays.\n      {line}\n");
    let argument = |lines: &str| {
        format!(
            "    description: Pays.\n    args:\n      pin:\n        {}\n",
            lines.replace('\n', "\n        ")
        )
    };
    for tool in [
        swallowed("timeout: 1m 30s"),
        swallowed("max_invocations: *two"),
        swallowed("<<: *risky"),
        format!(
            "    <<: *risky\n{}",
            swallowed("approval_mode: always_require")
        ),
        format!("    <<: *risky\n{}", swallowed("approval_message: Pay it?")),
        "    description: *text\n".to_owned(),
        "    description: >\r      Pays.\r      approval_mode: always_require\r".to_owned(),
        argument("type: string\ndescription: |\n  The code.\n  format: password"),
        argument("type: string\ndescription: The code.\nx-owner:\n  team: a\n  secret: true"),
        argument("description: The code.\nenum:\n  a: |\n    First.\n    secret: true"),
        argument("description: The code.\nenum:\n  a: First.\n  $comment: Private."),
    ] {
        let text = format!("{anchors}tools:\n  - name: refund\n{tool}");
        assert_eq!(crate::codes(&text), ["key-in-text"], "{tool}");
    }
}

#[test]
fn a_key_between_braces_is_no_slip() {
    assert_eq!(
        errors("    description: Pays.\n    examples: [{result: {timeout: 30}}]\n"),
        []
    );
}
