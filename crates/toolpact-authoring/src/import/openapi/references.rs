//! Finds things inside an OpenAPI document. No other file or address is ever read.

use percent_encoding::percent_decode_str;
use toolpact_schema::{Json, MAX_DEPTH, quoted};

/// What `reference` points to, if that is in this document.
pub(super) fn target<'a>(document: &'a Json, reference: &str) -> Option<&'a Json> {
    let pointer = reference
        .strip_prefix('#')
        .filter(|pointer| pointer.starts_with('/'))?;
    document
        .pointer(pointer)
        .or_else(|| document.pointer(&percent_decode_str(pointer).decode_utf8().ok()?))
}

/// `value`, or else what its `$ref` leads to.
pub(super) fn resolve<'a>(document: &'a Json, mut value: &'a Json) -> Result<&'a Json, String> {
    for _ in 0..MAX_DEPTH {
        let Some(reference) = value.get("$ref").and_then(Json::as_str) else {
            return Ok(value);
        };
        value = target(document, reference)
            .ok_or_else(|| format!("{} is not in this document", quoted(reference)))?;
    }
    Err("its references go round in a circle".into())
}

/// The first media type in the `content` of `holder` that `is_wanted`, with its schema.
pub(super) fn content(holder: &Json, is_wanted: fn(&str) -> bool) -> Option<(&str, Option<&Json>)> {
    holder
        .get("content")?
        .as_object()?
        .iter()
        .find_map(|(media_type, media)| {
            let essence = media_type.split(';').next()?.trim().to_lowercase();
            is_wanted(&essence).then(|| (media_type.as_str(), media.get("schema")))
        })
}

pub(super) fn json_schema(holder: &Json) -> Option<(&str, Option<&Json>)> {
    let exact = content(holder, |media_type| media_type == "application/json");
    exact.or_else(|| {
        content(holder, |media_type| {
            media_type.ends_with("json") || media_type == "*/*"
        })
    })
}
