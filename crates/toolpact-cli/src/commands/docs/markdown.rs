//! A page as GitHub Flavored Markdown.

use toolpact_contract::review::visible;

use super::page::{Block, Page, Piece, anchor};

pub fn render(page: &Page) -> String {
    let mut parts = vec![format!("# {}", escaped(&page.title))];
    parts.extend(page.opening.iter().map(block));
    for section in &page.sections {
        parts.push(format!("<a id=\"{}\"></a>", anchor(&section.name)));
        parts.push(format!("## {}", code(&section.name)));
        parts.extend(section.blocks.iter().map(block));
    }
    parts.join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("### {}", escaped(text)),
        Block::Paragraph(all) => pieces(all).trim_start().to_owned(),
        Block::Facts(facts) => lines(facts, |fact| format!("- {}", escaped(fact))),
        Block::Table(head, rows) => {
            let mut table = vec![head.join(" | "), vec!["---"; head.len()].join(" | ")];
            for row in rows {
                table.push(Vec::from_iter(row.iter().map(|cell| pieces(cell))).join(" | "));
            }
            lines(&table, |cells| format!("| {cells} |"))
        }
        // No line of JSON starts with a backtick, so none can end the block.
        Block::Folded(texts) => lines(texts, |(caption, json)| {
            let json = visible(json);
            format!("<details><summary>{caption}</summary>\n\n```json\n{json}\n```\n\n</details>")
        }),
    }
}

fn lines<T>(items: &[T], render: impl Fn(&T) -> String) -> String {
    Vec::from_iter(items.iter().map(render)).join("\n")
}

fn pieces(pieces: &[Piece]) -> String {
    let pieces = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => escaped(text),
        Piece::Aside(text) => format!("<i>{}</i>", escaped(text)),
        Piece::Code(text) => code(text),
        Piece::Link(name) => format!("[{}](#{})", code(name), anchor(name)),
        Piece::Indent(levels) => "&emsp;".repeat(*levels),
        Piece::Break => "<br>".into(),
    });
    pieces.collect()
}

fn code(text: &str) -> String {
    let text = visible(text);
    if text.is_empty() || text.trim() != text || text.contains(['`', '|', '\n']) {
        format!("<code>{}</code>", escaped(&text))
    } else {
        format!("`{text}`")
    }
}

/// `text` on one line, with a backslash before each mark that could mean something there.
fn escaped(text: &str) -> String {
    let text = visible(text);
    let opening = text.find(|c: char| !c.is_ascii_digit() && !c.is_whitespace());
    let mut out = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + character.len_utf8()..];
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            // The start of a list, a rule or a bare link.
            '-' | '+' | '=' | ')' => Some(at) == opening,
            '.' => Some(at) == opening || before.ends_with("www"),
            ':' => after.starts_with("//"),
            _ => false,
        };
        match character {
            '\n' => out.push_str("<br>"),
            _ if is_markup => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}
