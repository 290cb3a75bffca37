//! A page as one HTML file, with no script and nothing to fetch.

use toolpact_contract::review::visible;

use super::page::{Block, Page, Piece, anchor};

const STYLE: &str = include_str!("style.css");

pub fn render(page: &Page) -> String {
    let title = escaped(&page.title);
    let links = each(&page.sections, |section| link(&section.name) + "\n");
    let opening = each(&page.opening, block);
    let sections = each(&page.sections, |section| {
        let id = anchor(&section.name);
        let name = escaped(&section.name);
        let blocks = each(&section.blocks, block);
        format!("<section id=\"{id}\">\n<h2>{name}</h2>\n{blocks}</section>\n")
    });
    format!(
        r##"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<nav aria-label="Tools">
<a href="#top" class="home">{title}</a>
{links}</nav>
<main>
<header>
<h1>{title}</h1>
{opening}</header>
{sections}</main>
</body>
</html>
"##
    )
}

fn each<T>(items: &[T], render: impl Fn(&T) -> String) -> String {
    items.iter().map(render).collect()
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h3>{}</h3>\n", escaped(text)),
        Block::Paragraph(pieces) => format!("<p>{}</p>\n", each(pieces, piece)),
        Block::Facts(facts) => {
            let items = each(facts, |fact| format!("<li>{}</li>", escaped(fact)));
            format!("<ul class=\"facts\">{items}</ul>\n")
        }
        Block::Table(head, rows) => {
            let class = head[0].to_lowercase();
            let head = each(head, |name| format!("<th>{name}</th>"));
            let rows = each(rows, |row| {
                let cells = each(row, |cell| format!("<td>{}</td>", each(cell, piece)));
                format!("<tr>{cells}</tr>\n")
            });
            format!(
                "<div class=\"table by-{class}\"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table></div>\n"
            )
        }
        Block::Folded(texts) => each(texts, |(caption, json)| {
            let caption = escaped(caption);
            let json = escaped(json);
            format!("<details><summary>{caption}</summary><pre>{json}</pre></details>\n")
        }),
    }
}

fn piece(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => escaped(text),
        Piece::Aside(text) => format!("<span class=\"aside\">{}</span>", escaped(text)),
        Piece::Code(text) => format!("<code>{}</code>", escaped(text)),
        Piece::Link(name) => link(name),
        Piece::Indent(levels) => "<span class=\"indent\"></span>".repeat(*levels),
        Piece::Break => "<br>".into(),
    }
}

fn link(name: &str) -> String {
    let text = escaped(name).replace('_', "_<wbr>");
    format!("<a href=\"#{}\">{text}</a>", anchor(name))
}

/// For the text of an element. No user's text stands in an attribute.
fn escaped(text: &str) -> String {
    (visible(text).replace('&', "&amp;"))
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
