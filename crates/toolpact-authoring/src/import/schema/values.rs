//! Defaults and examples that do not meet their own schema.

use toolpact_contract::subschemas::rewrite;
use toolpact_schema::{Json, Schema};

use super::Place;
use crate::import::{
    changes::Log,
    edit::{as_text, unquoted},
};

/// A schema that does not compile is left as it is.
pub(in crate::import) fn mend(schema: Json, log: &mut Log<'_>) -> Json {
    let Ok(compiled) = Schema::compile(&schema) else {
        return schema;
    };
    rewrite(&schema, "", &mut |pointer, schema| {
        if let Some(keywords) = schema.as_object_mut() {
            let mut place = Place {
                keywords,
                pointer,
                log,
            };
            mend_default(&mut place, &compiled);
            mend_examples(&mut place, &compiled);
        }
    })
}

/// What the author meant by a value that does not fit: the same thing, in the schema's own type.
fn meant(place: &Place<'_, '_>, compiled: &Schema, value: &Json) -> Option<Json> {
    let listed = place.get("enum").unwrap_or_default();
    let is_same_word = |other: &&Json| {
        let words = other.as_str().zip(value.as_str());
        words.is_some_and(|(left, right)| left.eq_ignore_ascii_case(right))
    };
    let mut same_words = listed.as_array().into_iter().flatten().filter(is_same_word);
    let only_word = same_words.next().filter(|_| same_words.next().is_none());
    // An empty text, or a word such as "None", stands for no value and not for a list of one.
    let is_item = (place.keywords.get("items")).is_some_and(|items| items.get("enum").is_some());
    let forms = [
        unquoted(value).filter(|value| !value.is_null()),
        as_text(value),
        [false, true]
            .into_iter()
            .find(|flag| *value == Json::Integer((*flag).into()))
            .map(Json::from),
        only_word.cloned(),
        is_item.then(|| Json::array([value.clone()])),
    ];
    (forms.into_iter().flatten()).find(|form| compiled.check_at(place.pointer, form).is_ok())
}

fn mend_default(place: &mut Place<'_, '_>, compiled: &Schema) {
    let Some(default) = place.get("default").filter(|value| !value.is_null()) else {
        return;
    };
    let Err(fault) = compiled.check_at(place.pointer, &default) else {
        return;
    };
    let reason = format!("it did not meet its schema: {fault}");
    match meant(place, compiled, &default) {
        Some(value) => place.set("default", value, &reason),
        None => place.remove("default", &reason),
    }
}

fn mend_examples(place: &mut Place<'_, '_>, compiled: &Schema) {
    let Some(Json::Array(published)) = place.get("examples") else {
        return;
    };
    let sound = |example: &Json| match compiled.check_at(place.pointer, example) {
        Ok(()) => Some(example.clone()),
        Err(_) => meant(place, compiled, example),
    };
    let kept: Vec<_> = published.iter().filter_map(sound).collect();
    if kept == *published {
        return;
    }
    // OpenAPI's one `example` of a list often becomes `examples` without a list around it.
    let whole = Json::Array(published);
    match kept.is_empty() {
        true if compiled.check_at(place.pointer, &whole).is_ok() => {
            place.set(
                "examples",
                Json::array([whole]),
                "they are one example's items",
            );
        }
        true => place.remove("examples", "none met the schema"),
        false => place.set("examples", kept.into(), "some did not meet the schema"),
    }
}
