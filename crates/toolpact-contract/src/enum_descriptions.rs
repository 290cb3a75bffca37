//! The descriptions of an enum's values, which a model reads as lines of the field's description.

use toolpact_schema::Json;

/// Beside `enum`: an object from each value, as text, to its description.
pub const ENUM_DESCRIPTIONS: &str = "x-enum-descriptions";

/// `description`, followed by a line for each value that `schema` describes.
pub fn described(description: Option<&str>, schema: &Json) -> Option<String> {
    let values = schema.get(ENUM_DESCRIPTIONS).and_then(Json::as_object);
    let lines: Vec<_> = values
        .into_iter()
        .flatten()
        .filter_map(|(value, text)| Some(format!("- {value}: {}", text.as_str()?.trim_end())))
        .collect();
    match description {
        _ if lines.is_empty() => description.map(str::to_owned),
        Some(text) => Some(format!("{}\n{}", text.trim_end(), lines.join("\n"))),
        None => Some(lines.join("\n")),
    }
}
