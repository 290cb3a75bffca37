//! Writes JSON as YAML that reads back the same, laid out as a person would write it.

use toolpact_contract::yaml::scalar;
use toolpact_schema::{Json, Map};

/// A map or a list takes one line if that is no longer than this, not counting its description.
const LONGEST_LINE: usize = 160;
/// A longer text is written as a block.
const LONGEST_TEXT: usize = 200;
/// Where a block of text is folded.
const TEXT_WIDTH: usize = 140;
/// YAML allows 1,024 characters before a key's colon.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Keys whose members each get a line of their own.
const BLOCK_KEYS: [&str; 6] = ["tools", "types", "args", "fields", "properties", "include"];

/// A contract's file. Key order is kept.
pub fn to_yaml(members: &Map) -> String {
    let mut yaml = String::new();
    for (key, value) in members {
        if matches!(key.as_str(), "tools" | "types") && !yaml.is_empty() {
            yaml.push('\n');
        }
        write_member(&mut yaml, key, value, 0);
    }
    yaml
}

/// Writes from the key on. The line already has its `indent` spaces.
fn write_member(yaml: &mut String, key: &str, value: &Json, indent: usize) {
    let written = scalar(key, false);
    if written.len() > LONGEST_SIMPLE_KEY {
        *yaml += &format!("? {written}\n{:indent$}:", "");
    } else {
        *yaml += &format!("{written}:");
    }
    let description = value.str_at("description").unwrap_or_default();
    let room = LONGEST_LINE.saturating_sub(indent + written.len() + 2) + description.len();
    if let Json::String(text) = value {
        write_text(yaml, text, indent + 2);
    } else if let Some(line) = one_line(value, room).filter(|_| !is_block(key, value)) {
        *yaml += &format!(" {line}\n");
    } else if key == "enum"
        && let Some(line) = list_of_words(value)
    {
        yaml.push('\n');
        for part in folded(&line, TEXT_WIDTH.saturating_sub(indent + 2)) {
            *yaml += &format!("{:indent$}  {part}\n", "");
        }
    } else {
        *yaml += &format!("\n{:indent$}  ", "");
        write_block(yaml, value, indent + 2, indent == 0 && key == "tools");
    }
}

/// Writes a map or a list that is not empty. Its first line already has its `indent` spaces.
fn write_block(yaml: &mut String, value: &Json, indent: usize, is_tools: bool) {
    for (index, (key, member)) in value.as_object().into_iter().flatten().enumerate() {
        if index > 0 {
            *yaml += &" ".repeat(indent);
        }
        write_member(yaml, key, member, indent);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        if index > 0 {
            *yaml += if is_tools { "\n" } else { "" };
            *yaml += &" ".repeat(indent);
        }
        *yaml += "- ";
        let room = LONGEST_LINE.saturating_sub(indent + 2);
        match (item, one_line(item, room).filter(|_| !is_tools)) {
            (Json::String(text), _) => *yaml += &format!("{}\n", scalar(text, false)),
            (_, Some(line)) => *yaml += &format!("{line}\n"),
            (_, None) => write_block(yaml, item, indent + 2, false),
        }
    }
}

/// A list of texts without white space as one line, which can be folded between any two.
fn list_of_words(value: &Json) -> Option<String> {
    let mut words = Vec::new();
    for item in value.as_array()? {
        let word = item
            .as_str()
            .filter(|text| !text.contains(char::is_whitespace))?;
        words.push(scalar(word, true));
    }
    Some(format!("[{}]", words.join(", ")))
}

fn has_members(value: &Json) -> bool {
    value.as_object().is_some_and(|members| !members.is_empty())
        || value.as_array().is_some_and(|items| !items.is_empty())
}

fn is_block(key: &str, value: &Json) -> bool {
    // A field that happens to have such a name has a `type`.
    BLOCK_KEYS.contains(&key) && has_members(value) && value.str_at("type").is_none()
}

/// `None` for a map or a list that needs several lines.
fn one_line(value: &Json, room: usize) -> Option<String> {
    let mut line = String::new();
    let room = if has_members(value) { room } else { usize::MAX };
    write_flow(&mut line, value, room)?;
    Some(line)
}

fn write_flow(line: &mut String, value: &Json, room: usize) -> Option<()> {
    match value {
        Json::String(text) if text.contains('\n') || text.len() > LONGEST_TEXT => return None,
        Json::String(text) => *line += &scalar(text, true),
        Json::Array(items) => {
            line.push('[');
            for (index, item) in items.iter().enumerate() {
                *line += if index > 0 { ", " } else { "" };
                write_flow(line, item, room)?;
            }
            line.push(']');
        }
        Json::Object(members) => {
            line.push('{');
            for (index, (key, member)) in members.iter().enumerate() {
                if is_block(key, member) {
                    return None;
                }
                *line += if index > 0 { ", " } else { "" };
                *line += &format!("{}: ", scalar(key, true));
                write_flow(line, member, room)?;
            }
            line.push('}');
        }
        _ => *line += &value.to_string(),
    }
    (line.len() <= room).then_some(())
}

/// Writes from after a key's colon: as a literal block, as a folded one, or on the same line.
fn write_text(yaml: &mut String, text: &str, indent: usize) {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let fits_a_block = !body.is_empty()
        && body.trim() == body
        && !body.contains(|c| c != '\n' && is_unprintable(c));
    let (header, lines) = if fits_a_block && text.contains('\n') {
        let header = if body == text { "|-" } else { "|" };
        (header, body.split('\n').collect())
    } else if fits_a_block && text.len() > LONGEST_TEXT && text.contains(' ') {
        (">-", folded(text, TEXT_WIDTH.saturating_sub(indent)))
    } else {
        *yaml += &format!(" {}\n", scalar(text, false));
        return;
    };
    *yaml += &format!(" {header}\n");
    for line in lines {
        let indent = if line.is_empty() { 0 } else { indent };
        *yaml += &format!("{:indent$}{line}\n", "");
    }
}

/// Breaks only at a lone space, which is what a reader puts back.
fn folded(text: &str, width: usize) -> Vec<&str> {
    let is_lone = |at: &usize| !text[..*at].ends_with(' ') && !text[at + 1..].starts_with(' ');
    let breaks = text.match_indices(' ').map(|(at, _)| at).filter(is_lone);
    let mut lines = Vec::new();
    let mut start = 0;
    let mut last_break = None;
    for at in breaks.chain([text.len()]) {
        if let Some(end) = last_break.filter(|_| at - start > width) {
            lines.push(&text[start..end]);
            start = end + 1;
        }
        last_break = Some(at);
    }
    lines.push(&text[start..]);
    lines
}

/// What YAML allows only as an escape.
fn is_unprintable(character: char) -> bool {
    toolpact_schema::is_unprintable(character) || matches!(character, '\u{fffe}' | '\u{ffff}')
}
