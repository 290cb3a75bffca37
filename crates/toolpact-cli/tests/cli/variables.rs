//! What providers are shown of a variable, away from a plain field.

use crate::Project;

const CONTRACT: &str = "
variables:
  team: {example: Acme}
  projects: {example: [WEB, API]}
  boards: {example: [Q1]}
tools:
  - name: open
    description: Opens a page.
    annotations: {title: 'A page of {{team}}'}
    args:
      page: {anyOf: [{enum_from: projects}, {enum_from: boards}], description: Which one.}
";

fn declared(provider: &str) -> String {
    Project::with("tools.yaml", CONTRACT)
        .run(&format!("schema --provider {provider}"))
        .exits(0)
        .out
}

#[test]
fn the_title_among_the_annotations_is_filled() {
    assert!(declared("mcp").contains("A page of Acme"));
}

#[test]
fn a_list_that_is_put_in_words_reads_as_several_values() {
    let declared = declared("gemini");
    assert!(
        declared.contains("one of WEB, API") && declared.contains("one of Q1"),
        "{declared}"
    );
}
