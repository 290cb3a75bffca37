//! Says "or null" in plain JSON Schema, which has no `nullable`.

use toolpact_schema::{Json, Map};

/// Keywords that can refuse null, and have no list to add it to.
const REFUSING_NULL: [&str; 6] = ["const", "$ref", "oneOf", "allOf", "not", "if"];

pub(crate) fn null_schema() -> Json {
    Json::object([("type", "null".into())])
}

/// Whether [`allow_null`] is enough. Otherwise the schema must move into an `anyOf` with null.
pub(crate) fn can_allow_null(schema: &Map) -> bool {
    REFUSING_NULL.iter().all(|key| !schema.contains_key(*key))
}

/// Adds null to those of `type`, `enum` and `anyOf` that the schema has.
pub(crate) fn allow_null(schema: &mut Map) {
    for (key, null) in [
        ("type", "null".into()),
        ("enum", Json::Null),
        ("anyOf", null_schema()),
    ] {
        if let Some(value) = schema.get_mut(key) {
            let members = value.one_or_many();
            if !members.contains(&null) {
                *value = [members, &[null]].concat().into();
            }
        }
    }
}
