//! JSON to YAML that reads back the same.

use toolpact_schema::{Json, is_unprintable};

/// `value` as block-style YAML that the contract reader reads back exactly, key order included.
pub fn to_yaml(value: &Json) -> String {
    // serde_yaml cannot be told to quote a string, but does quote one that holds a NUL. The few
    // that it would write wrongly get a mark that starts with one, taken out again afterwards.
    let json = value.to_string();
    let longest_run = json.split(|c| c != '~').map(str::len).max().unwrap_or(0);
    let tildes = "~".repeat(longest_run + 1);
    let yaml = serde_yaml::to_string(&marked(value, &format!("\0{tildes}")))
        .expect("every JSON value has a YAML form");
    let yaml = yaml.replace(&format!("\\0{tildes}"), "");
    // Only double quotes still hold unprintable characters, and there an escape means the same.
    yaml.chars().map(escaped).collect()
}

/// YAML has no surrogate pairs, so JSON's escapes will not do.
fn escaped(character: char) -> String {
    match u32::from(character) {
        _ if character == '\n' || !is_unprintable(character) => character.into(),
        code @ ..=0xFFFF => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

fn marked(value: &Json, mark: &str) -> Json {
    let text = |text: &str| {
        // The merge key, an unusual space at either end, and characters that break a line or are unprintable.
        let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
        let looks_stray = text.starts_with(is_odd_space) || text.ends_with(is_odd_space);
        let needs_quotes =
            text == "<<" || looks_stray || text.contains(|c| c != '\n' && is_unprintable(c));
        format!("{}{text}", if needs_quotes { mark } else { "" })
    };
    match value {
        Json::String(string) => text(string).into(),
        Json::Array(items) => Json::array(items.iter().map(|item| marked(item, mark))),
        Json::Object(members) => Json::object(
            members
                .iter()
                .map(|(key, member)| (text(key), marked(member, mark))),
        ),
        _ => value.clone(),
    }
}
