//! How large a schema may be in OpenAI's strict mode, by its "Structured Outputs" guide (November 2026).

use toolpact_schema::{
    Json,
    subschemas::{member_names, subschemas, walk},
};

/// An enum of more values than this has a limit on its own characters.
const LONG_ENUM: usize = 250;

/// A count that is past a provider's limit.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Excess {
    /// What is counted, in words.
    pub what: &'static str,
    pub found: usize,
    pub limit: usize,
}

/// Objects inside one another. Each definition is counted by itself.
fn levels(schema: &Json) -> usize {
    let own = usize::from(schema.get("properties").is_some());
    let mut most = own;
    for (keyword, _, inner) in subschemas(schema, "") {
        most = most.max(levels(inner) + if keyword == "$defs" { 0 } else { own });
    }
    most
}

/// The limits that `schema` passes.
pub fn openai_strict_excesses(schema: &Json) -> impl Iterator<Item = Excess> + use<> {
    let mut properties = 0;
    let mut enum_values = 0;
    let mut characters = 0;
    let mut long_enum = 0;
    walk(schema, "", &mut |_, inner| {
        let values = inner.items_at("enum");
        let texts = values.iter().filter_map(Json::as_str);
        let in_values: usize = texts.map(|text| text.chars().count()).sum();
        let names = member_names(inner, "properties").chain(member_names(inner, "$defs"));
        properties += member_names(inner, "properties").count();
        enum_values += values.len();
        characters += in_values + names.map(|name| name.chars().count()).sum::<usize>();
        if values.len() > LONG_ENUM {
            long_enum = long_enum.max(in_values);
        }
    });
    let measure = |what, found, limit| Excess { what, found, limit };
    let measures = [
        measure("properties", properties, 5_000),
        measure("levels of objects", levels(schema), 10),
        measure("enum values", enum_values, 1_000),
        measure("characters of names and enum values", characters, 120_000),
        measure(
            "characters in an enum of over 250 values",
            long_enum,
            15_000,
        ),
    ];
    measures.into_iter().filter(|own| own.found > own.limit)
}
