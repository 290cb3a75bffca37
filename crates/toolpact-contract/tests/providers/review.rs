//! The text that people review.

use toolpact_contract::review;

use crate::support::contract;

const TOOLS: &str = include_str!("tools.yaml");

/// Each `Text N.` is something that a model reads.
const EVERY_PLACE: &str = r##"
types:
  Tree:
    description: Text 1.
    fields:
      below: {type: array, description: Text 2., items: {type: Tree, description: Text 3.}}
  Size: {description: Text 4., enum: {small: Text 5., large: Text 6.}}
tools:
  - name: t
    title: Text 7.
    description: |
      Text 8. Text 9.

      Text 10.
    parameters:
      type: object
      description: Text 11.
      properties:
        tree: {type: Tree, description: Text 12.}
        size: {type: Size}
        id: {$ref: "#/$defs/Id", title: Text 13., description: Text 14.}
        note: {description: Text 15., anyOf: [{type: string, description: Text 16.}, {type: "null", description: Text 17.}]}
        mode: {oneOf: [{const: a, description: Text 18.}, {const: b, title: Text 19.}]}
        code: {anyOf: [{type: string, maxLength: 2, description: Text 20.}, {type: string, minLength: 5}]}
        map: {type: object, description: Text 21., additionalProperties: {type: string, description: Text 22.}}
      if: {description: Text 23., properties: {mode: {const: a}}}
      then: {required: [id]}
      $defs:
        Id: {type: string, title: Text 24., description: Text 25.}
        Unused: {type: string, description: Text 26.}
    returns: {type: string, description: Text 27.}
    examples: [{prompt: Text 28., arguments: {id: Text 29.}}]
"##;

fn page(text: &str) -> String {
    let contract = contract(text);
    let pages = review::pages(&contract).pages.into_iter().skip(1);
    Vec::from_iter(pages.map(|(_, page)| page)).join("\n--------\n")
}

#[test]
fn the_pages_are_as_reviewed() {
    let pages = [
        review::toolset(&contract(TOOLS)),
        page(TOOLS),
        page(EVERY_PLACE),
    ];
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("review", pages.join("\n========\n"));
    });
}

#[test]
fn rewording_any_sentence_changes_one_line() {
    let before = page(EVERY_PLACE);
    for number in 1..=29 {
        let after = page(&EVERY_PLACE.replace(&format!("Text {number}."), "Other words."));
        assert_eq!(before.lines().count(), after.lines().count());
        let changed = before
            .lines()
            .zip(after.lines())
            .filter(|(old, new)| old != new);
        assert_eq!(changed.count(), 1, "sentence {number} in\n{before}");
    }
}

#[test]
fn changing_any_constraint_changes_the_page() {
    let before = page(TOOLS);
    let edits = [
        ("minLength: 1", "minLength: 2"),
        ("maximum: 50", "exclusiveMaximum: 50"),
        ("default: 10", "default: 9"),
        ("optional: true", "nullable: true"),
        ("minLength: 1", "minLength: 1, optional: true"),
        ("shipped:", "sent:"),
        ("readOnlyHint: true", "readOnlyHint: false"),
        ("count: {type: integer", "count: {type: number"),
    ];
    for (old, new) in edits {
        assert_ne!(page(&TOOLS.replace(old, new)), before, "{old}");
    }
}

#[test]
fn text_that_is_hard_to_see_is_written_by_number() {
    let page =
        page(r#"tools: [{name: t, description: "Safe.\u200b\u202e\U000E0041 \nNext\tline"}]"#);
    assert!(
        page.contains("  | Safe.⟨U+200B⟩⟨U+202E⟩⟨U+E0041⟩⟨U+0020⟩\n  | Next⟨U+0009⟩line\n"),
        "{page}"
    );
}

#[test]
fn a_one_line_edit_changes_one_page() {
    let text = "strict: false
types:
  Owner: {type: string, maxLength: 39, description: Who has it.}
  Repo: {fields: {owner: {type: Owner}}, description: A repository.}
tools:
  - {name: a, description: Reads., args: {owner: {type: Owner}, repo: {type: Repo, optional: true}}}
  - {name: b, description: Writes., args: {owner: {type: Owner, optional: true}}, returns: {type: Repo}}";
    let before = review::pages(&contract(text)).pages;
    for (old, new, page) in [
        ("Who has it.", "Whose it is.", "type.Owner"),
        ("maxLength: 39", "maxLength: 39, default: me", "type.Owner"),
        ("strict: false", "strict: true", "contract"),
        (
            "Reads.",
            "Reads., provider_options: {anthropic: {eager_input_streaming: true}}",
            "tool.a",
        ),
    ] {
        let after = review::pages(&contract(&text.replace(old, new))).pages;
        let changed = after.iter().filter(|page| !before.contains(page));
        assert_eq!(Vec::from_iter(changed.map(|(name, _)| name)), [page]);
    }
}
