//! One text as a YAML scalar that reads back the same.

use toolpact_schema::is_unprintable;

/// `text` on one line. Between `{}` or `[]`, which is YAML's flow style, more texts need quotes.
pub fn scalar(text: &str, is_in_flow: bool) -> String {
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    let needs_escapes = text.contains(is_unprintable)
        || text.starts_with(is_odd_space)
        || text.ends_with(is_odd_space);
    let needs_quotes = text == "<<"
        || text.contains('#')
        || (is_in_flow && text.contains([',', ':', '?', '[', ']', '{', '}']));
    // serde_yaml cannot be told to quote. It gives double quotes to a text that starts with a NUL, and single ones after a star.
    let (mark, written_mark) = if needs_quotes && !needs_escapes && text.contains(['"', '\\']) {
        ("*", "*")
    } else if needs_quotes || needs_escapes {
        ("\0", "\\0")
    } else {
        ("", "")
    };
    let yaml = serde_yaml::to_string(&format!("{mark}{text}")).expect("every text has a YAML form");
    // Only double quotes still hold unprintable characters, and there an escape means the same.
    yaml.trim_end_matches('\n')
        .replacen(written_mark, "", 1)
        .chars()
        .map(escaped)
        .collect()
}

/// YAML has no surrogate pairs, so JSON's escapes will not do.
fn escaped(character: char) -> String {
    match u32::from(character) {
        _ if !is_unprintable(character) => character.into(),
        code @ ..=0xFFFF => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}
