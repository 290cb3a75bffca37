//! Gathers a tool's hints, however they are spelt, as MCP's `annotations`.

use toolpact_schema::{Json, Map, child_pointer};

use super::{changes::ChangeLog, edit::flag, names::letters};

const HINTS: [&str; 4] = [
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];

/// MCP's name for a key such as `readonly`, `read_only_hint` or `isReadOnly`.
fn hint_named(key: &str) -> Option<&'static str> {
    let letters = letters(key);
    let stem = letters.trim_start_matches("is").trim_end_matches("hint");
    HINTS
        .into_iter()
        .find(|hint| hint.trim_end_matches("Hint").eq_ignore_ascii_case(stem))
}

/// Takes them out of `annotations`, `hints` and the tool's own keys. Of two that differ, the first counts.
pub(super) fn take_annotations(tool: &mut Map, log: &mut ChangeLog<'_>) -> Option<Json> {
    let mut published = Vec::new();
    for holder in ["annotations", "hints"] {
        if let Some(Json::Object(members)) = tool.get(holder).cloned() {
            tool.shift_remove(holder);
            published.extend(Map::clone(&members));
        }
    }
    published.extend(tool.extract_if(.., |key, _| hint_named(key).is_some()));

    let mut annotations = Map::new();
    for (key, value) in published.into_iter().filter(|(_, value)| !value.is_null()) {
        // The checker reports any other key, and it is then removed with a note.
        let Some(hint) = hint_named(&key) else {
            annotations.entry(key).or_insert(value);
            continue;
        };
        let value = flag(value, &child_pointer("/annotations", hint), log);
        annotations.entry(hint.to_owned()).or_insert(value);
    }
    (!annotations.is_empty()).then(|| annotations.into())
}
