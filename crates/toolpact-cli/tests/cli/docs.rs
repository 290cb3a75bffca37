use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::{ORDERS, Project};

const SHAPES: &str = "
description: A shop.
providers: [mcp]
types:
  Category:
    description: A category and those below it.
    fields:
      children: {type: array, items: {type: Category}, default: [], description: Those below.}
tools:
  - name: file_product
    title: File a product
    description: Puts a product in a category. It moves if it has one.
    args:
      sku: {type: string, minLength: 1, description: Product code.}
      into: {type: Category}
      note: {type: string, optional: true, clearable: true, description: Shown to staff.}
      state: {enum: {live: On sale., draft: Hidden.}, default: live, description: Who sees it.}
      size:
        description: A name or a measure.
        anyOf: [{enum: [S, L]}, {fields: {cm: {type: number, description: Length.}}}]
    returns: {type: array, items: {type: string}}
    approval_mode: always_require
    timeout: 5s
    annotations: {destructiveHint: false}
    tags: [admin]
    examples: [{prompt: File A1., arguments: {sku: A1, into: {}, size: S}}]
  - {name: ping, description: Answers.}
";

/// Each would be markup, or would reorder or hide text, if it were not escaped.
const AWKWARD: &[&str] = &[
    "</pre></details><script>alert(1)</script><img src=x> &amp;",
    "a | b \\| `c` ``` *d* _e_ ~~f~~ [g](h) ![i](j) $k$ <l@example.invalid>",
    "1. one\n\n# two\n```\n- three\n---",
    "- one #",
    "    indented",
    "left\u{202e}right\u{1b}[31m\u{200b}\r",
];

fn docs(text: &str, format: &str) -> String {
    let field = json!({"description": text, "enum": {text: text}, "default": text});
    let contract = json!({"name": text, "description": text, "providers": ["mcp"], "tools": [{
        "name": "act", "title": text, "description": text, "tags": [text], "args": {text: field},
        "examples": [{"prompt": text, "arguments": {text: text}}],
    }]});
    let run =
        Project::with("tools.yaml", contract.to_string()).run(&format!("docs --format {format}"));
    assert_eq!(run.status, 0, "{}", run.err);
    assert!(!run.out.contains(['\u{202e}', '\u{1b}', '\u{200b}', '\r']));
    run.out
}

#[test]
fn the_markdown_reads_as_reviewed() {
    let run = Project::with("tools.yaml", SHAPES).run("docs");
    assert_eq!((run.status, &*run.err), (0, ""));
    insta::assert_snapshot!(run.out);
}

#[test]
fn users_text_stays_text_in_markdown() {
    // The elements other than code and line breaks, and the text.
    let read = |markdown: &str| {
        let mut elements = Vec::new();
        let mut text = String::new();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::InlineHtml(tag) if &*tag == "<br>" => text += "\n",
                Event::InlineHtml(tag) if tag.ends_with("code>") => {}
                Event::Html(line) if line.starts_with("<details>") => {}
                Event::Start(Tag::Link { dest_url, .. }) => elements.push(dest_url.to_string()),
                other => elements.push(format!("{other:?}")),
            }
        }
        (elements, text)
    };
    let (plain, _) = read(&docs("Plain words.", "markdown"));
    for awkward in AWKWARD {
        let (elements, text) = read(&docs(awkward, "markdown"));
        assert_eq!(elements, plain, "{awkward}");
        let shown = toolpact_contract::review::visible(awkward.trim());
        assert!(text.matches(&shown).count() >= 8, "{text}");
    }
}

#[test]
fn users_text_stays_text_in_html() {
    let tags = |html: &str| -> Vec<String> {
        let starts = html.split('<').skip(1);
        starts
            .map(|tag| tag.split('>').next().unwrap().to_owned())
            .collect()
    };
    let plain = tags(&docs("Plain words.", "html"));
    let pages: Vec<_> = AWKWARD.iter().map(|text| docs(text, "html")).collect();
    pages.iter().for_each(|page| assert_eq!(tags(page), plain));
    assert!(pages[0].contains("&lt;img src=x&gt; &amp;amp;"));
    assert!(pages[5].contains("left⟨U+202E⟩right⟨U+001B⟩"));
}

#[test]
fn the_page_holds_every_providers_json_and_links_only_to_itself() {
    let project = Project::with("tools.yaml", ORDERS);
    let page = project.run("docs --format html").out;
    for provider in ["openai", "anthropic", "mcp"] {
        let folded = page
            .split("<summary>")
            .filter(|part| part.starts_with(provider));
        let texts = folded.map(|part| {
            part.split("<pre>")
                .nth(1)
                .unwrap()
                .split('<')
                .next()
                .unwrap()
        });
        let shown = format!("[{}]", texts.collect::<Vec<_>>().join(","));
        let sent = project.run(&format!("schema --provider {provider}")).out;
        assert_eq!(crate::compact(&shown), crate::compact(&sent));
    }
    for link in page.split("href=\"").skip(2) {
        let target = link.strip_prefix('#').unwrap().split('"').next().unwrap();
        assert!(page.contains(&format!("id=\"{target}\"")));
    }
    assert!(!page.contains("src=") && !page.contains("url("));
}

#[test]
fn a_contract_with_errors_gives_no_page() {
    let run = Project::with("tools.yaml", "tools: 3").run("docs");
    assert_eq!((run.status, &*run.out), (1, ""));
}
