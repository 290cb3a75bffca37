//! Finds things inside an OpenAPI document. No other file or address is ever read.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use toolpact_schema::{Json, MAX_DEPTH, quoted};

use crate::import::lookup::listed_at;

pub(super) fn reference_of(schema: &Json) -> Option<&str> {
    schema.str_at("$ref")
}

/// The reference of `schema` and what it points to, if that is in this document.
pub(super) fn referred<'a, 's>(
    document: &'a Json,
    schema: &'s Json,
) -> Option<(&'s str, &'a Json)> {
    let reference = reference_of(schema)?;
    Some((reference, target(document, reference)?))
}

/// `schema`, and each schema that it takes in through `$ref` and `allOf`, nearest first.
pub(super) fn parts<'a>(document: &'a Json, schema: &'a Json) -> Vec<&'a Json> {
    let mut parts = vec![schema];
    let mut followed = HashSet::new();
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        let reference = reference_of(part).filter(|reference| followed.insert(*reference));
        parts.extend(reference.and_then(|reference| target(document, reference)));
        parts.extend(listed_at(part, "allOf"));
        next += 1;
    }
    parts
}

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
        let Some(reference) = reference_of(value) else {
            return Ok(value);
        };
        value = target(document, reference).ok_or_else(|| {
            let mut reason = format!("{} is not in this document", quoted(reference));
            if !reference.starts_with('#') {
                reason += "; bundle the document into one file first";
            }
            reason
        })?;
    }
    Err("its references go round in a circle".into())
}

/// A media type, and its schema if it has one.
type Content<'a> = (&'a str, Option<&'a Json>);

/// The first media type in the `content` of `holder` that `is_wanted`, with its schema.
pub(super) fn content<'a>(
    document: &'a Json,
    holder: &'a Json,
    is_wanted: fn(&str) -> bool,
) -> Option<Content<'a>> {
    let (media_type, media) = holder.members_at("content").find(|(media_type, _)| {
        let essence = media_type.split(';').next().unwrap_or_default();
        is_wanted(&essence.trim().to_lowercase())
    })?;
    let media = resolve(document, media).unwrap_or(media);
    Some((media_type, media.get("schema")))
}

pub(super) fn json_schema<'a>(document: &'a Json, holder: &'a Json) -> Option<Content<'a>> {
    let is_exact = |media_type: &str| media_type == "application/json";
    let is_near = |media_type: &str| media_type.ends_with("json") || media_type == "*/*";
    content(document, holder, is_exact).or_else(|| content(document, holder, is_near))
}
