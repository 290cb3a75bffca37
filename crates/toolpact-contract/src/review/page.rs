//! Lines of text in which no change can hide.

use std::fmt::Display;

use toolpact_schema::is_unprintable;

#[derive(Default)]
pub(super) struct Page(pub(super) String);

impl Page {
    pub(super) fn heading(&mut self, title: &str) {
        self.0.push('\n');
        self.line(0, &format!("{title}:"));
    }

    pub(super) fn setting(&mut self, name: &str, value: impl Display) {
        self.line(0, &format!("{name}: {value}"));
    }

    /// Characters that a reader could miss are written by number, spaces at the end too.
    pub(super) fn line(&mut self, depth: usize, text: &str) {
        self.0 += &"  ".repeat(depth);
        let end = text.trim_end().len();
        for (at, character) in text.char_indices() {
            if at >= end || is_invisible(character) || character == '⟨' {
                self.0 += &numbered(character);
            } else {
                self.0.push(character);
            }
        }
        self.0.push('\n');
    }

    pub(super) fn text(&mut self, depth: usize, text: &str) {
        for line in text.split('\n') {
            if line.is_empty() {
                self.line(depth, "|");
            }
            for (at, sentence) in sentences(line).into_iter().enumerate() {
                let margin = if at == 0 { '|' } else { ' ' };
                self.line(depth, &format!("{margin} {sentence}"));
            }
        }
    }
}

/// `text` with the characters that a reader could miss written by number. Line breaks and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) && !matches!(character, '\n' | '\t') {
            shown += &numbered(character)
        } else {
            shown.push(character)
        }
    }
    shown
}

fn numbered(character: char) -> String {
    format!("⟨U+{:04X}⟩", u32::from(character))
}

fn is_invisible(character: char) -> bool {
    is_unprintable(character)
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{200C}' | '\u{200D}')
}

/// Cuts after each sentence. The one space that follows a Western one is all that is dropped.
fn sentences(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, mark) in line.match_indices(['.', '!', '?', '。', '！', '？']) {
        let end = at + mark.len();
        let rest = match line[end..].strip_prefix(' ') {
            _ if !mark.is_ascii() => &line[end..],
            Some(rest) if !rest.starts_with(char::is_lowercase) => rest,
            _ => continue,
        };
        if !rest.trim_start().is_empty() {
            found.push(&line[start..end]);
            start = line.len() - rest.len();
        }
    }
    found.extend(Some(&line[start..]).filter(|rest| !rest.is_empty()));
    found
}
