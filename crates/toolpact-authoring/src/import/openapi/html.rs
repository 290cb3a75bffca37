//! Turns the HTML in a description into plain text.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

const BLOCK_TAGS: &str =
    "p|div|ul|ol|li|dl|dt|dd|h[1-6]|pre|blockquote|table|thead|tbody|tr|td|th|details|summary|hr";
const INLINE_TAGS: &str = "a|b|i|u|em|strong|code|span|br|img|sup|sub|small|tt|font";

/// A Markdown code span, a tag of HTML, or else a `<`.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let tag = format!(r"</?(?:(?<block>{BLOCK_TAGS})|{INLINE_TAGS})(?:\s[^<>]*)?/?>");
    Regex::new(&format!(r"(?i)```[^`]*```|`[^`\n]*`|(?<tag>{tag})|<"))
        .expect("the pattern is valid")
});

/// Markdown and placeholders such as `<id>` stay as they are.
pub(super) fn plain_text(text: &str) -> String {
    if !text.contains('<') {
        return text.to_owned();
    }
    let tags: Vec<_> = MARKUP
        .captures_iter(text)
        .filter(|found| found.name("tag").is_some())
        .collect();
    // A lone `<code>` or `<table>` is more likely a placeholder.
    let is_markup = |tag: &str| {
        tag.starts_with("</")
            || tag.to_lowercase().starts_with("<br")
            || tag.contains('=')
            || tag == "<p>"
    };
    if !tags.iter().any(|found| is_markup(&found[0])) {
        return text.to_owned();
    }
    let mut html = MARKUP
        .replace_all(text, |found: &Captures<'_>| match found.name("tag") {
            Some(tag) => tag.as_str().replace('\n', " "),
            None => found[0].replace('<', "&lt;"),
        })
        .into_owned();
    if tags[0].name("block").is_none() || !text.trim_start().starts_with('<') {
        // It is Markdown with some tags, so its line breaks count.
        html = html.replace('\n', "<br>");
    }
    let converter = html2text::config::with_decorator(html2text::render::TrivialDecorator::new())
        .raw_mode(true);
    let Ok(plain) = converter.string_from_read(html.as_bytes(), html.len() + 100) else {
        return text.to_owned();
    };
    let mut lines: Vec<_> = plain.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n")
}
