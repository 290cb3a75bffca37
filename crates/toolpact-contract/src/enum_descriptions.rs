//! The descriptions of an enum's values, which a model reads as lines of the field's description.

use toolpact_schema::{Json, Map};

/// Beside `enum`: an object from each value, as text, to its description. No author writes it.
pub const ENUM_DESCRIPTIONS: &str = "$enumDescriptions";

/// `description`, followed by a line for each of `values`, which stand under [`ENUM_DESCRIPTIONS`].
pub fn described(description: Option<&str>, values: Option<&Json>) -> Option<String> {
    let lines: Vec<_> = values
        .and_then(Json::as_object)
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

/// Moves the descriptions of a schema's values into its `description`.
pub(crate) fn add_value_lines(schema: &mut Map) {
    if let Some(values) = schema.shift_remove(ENUM_DESCRIPTIONS) {
        let text = described(
            schema.get("description").and_then(Json::as_str),
            Some(&values),
        );
        schema.extend(text.map(|text| ("description".to_owned(), text.into())));
    }
}

/// A value as a sentence names it: text without its quotes.
pub(crate) fn value_name(value: &Json) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
