//! `lints` on a tool or a named type holds for what is written there, and nowhere else.

use toolpact_contract::{Source, load};

fn lines(text: &str) -> Vec<(&'static str, usize, bool)> {
    let found = load(&Source::new("tools.yaml", text)).diagnostics;
    let lines = found
        .iter()
        .map(|found| (found.code, found.span.line_column().0, found.is_error()));
    lines.collect()
}

#[test]
fn a_level_on_a_tool_leaves_the_others_alone() {
    let text = "\
tools:
  - {name: a, description: Opens., args: {x: {type: string}}, lints: {missing-description: allow}}
  - {name: b, description: Shuts., args: {x: {type: string}}}
  - {name: c, description: Locks., args: {x: {type: string}}, lints: {missing-description: warn}}
";
    assert_eq!(
        lines(text),
        [
            ("missing-description", 3, true),
            ("missing-description", 4, false)
        ]
    );
}

#[test]
fn a_level_on_a_type_holds_in_every_tool_that_uses_it() {
    let text = "\
lints: {misspelt-format: warn}
types:
  Page: {type: string, format: url, description: A page., lints: {misspelt-format: allow}}
  Link: {type: string, format: url, description: A link.}
tools:
  - {name: a, description: Opens., args: {page: {type: Page}, link: {type: Link}}}
";
    assert_eq!(lines(text), [("misspelt-format", 4, false)]);
}

#[test]
fn an_anchor_is_allowed_only_if_every_user_allows_it() {
    let text = "\
x-page: &page {type: string, format: url, description: A page.}
tools:
  - {name: a, description: Opens., args: {page: *page}, lints: {misspelt-format: allow}}
";
    assert_eq!(lines(text), []);
    let both = format!("{text}  - {{name: b, description: Shuts., args: {{page: *page}}}}\n");
    assert_eq!(lines(&both), [("misspelt-format", 1, true)]);
}

#[test]
fn a_level_on_a_field_is_misplaced() {
    let text = "tools: [{name: a, description: Opens., args: {x: {description: It., lints: {}}}}]";
    assert_eq!(crate::codes(text), ["misplaced-key"]);
}
