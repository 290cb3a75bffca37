//! A page, whatever its format. Every string is plain text, which each format escapes.

pub struct Page {
    pub title: String,
    pub opening: Vec<Block>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub name: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Paragraph(Vec<Piece>),
    /// Short statements.
    Facts(Vec<String>),
    Table(&'static [&'static str], Vec<Vec<Cell>>),
    /// JSON texts, each folded away behind a caption.
    Folded(Vec<(String, String)>),
}

pub type Cell = Vec<Piece>;

pub enum Piece {
    Text(String),
    /// Text that matters less.
    Aside(String),
    Code(String),
    /// To the section of this name.
    Link(String),
    Indent(usize),
    Break,
}

/// The fragment that leads to a section. It needs no escaping, and no two names share one.
pub fn anchor(name: &str) -> String {
    let spelt = name.chars().map(|character| match character {
        'a'..='z' | '0'..='9' | '_' => character.to_string(),
        _ => format!("-{:x}-", u32::from(character)),
    });
    format!("tool-{}", spelt.collect::<String>())
}
