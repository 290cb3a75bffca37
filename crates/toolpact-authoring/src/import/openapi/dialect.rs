//! Says in plain JSON Schema what OpenAPI's own keywords mean.

use toolpact_contract::subschemas::rewrite;
use toolpact_schema::{Json, Map, Schema};

use super::{
    html::plain_text,
    references::{parts, reference_of, resolve},
};
use crate::import::{
    edit::{append, picked, rename, rewrite_keywords},
    lookup::listed_at,
};

/// `schema` without HTML, without discriminators, and without definitions of its own, which become named types.
pub(super) fn as_json_schema(document: &Json, schema: &Json) -> Json {
    rewrite(schema, "", &mut |_, inner| {
        // MCP takes only a result that says it is an object.
        let is_object = |part: &Json| {
            resolve(document, part).is_ok_and(|part| part.str_at("type") == Some("object"))
        };
        let all_of = listed_at(inner, "allOf");
        let is_merged_object = all_of.len() > 1 && all_of.iter().any(is_object);
        let Some(keywords) = inner.as_object_mut() else {
            return;
        };
        keywords.retain(|key, _| !matches!(key.as_str(), "$defs" | "definitions"));
        if let Some(Json::String(text)) = keywords.get_mut("description") {
            *text = plain_text(text).into();
        }
        if let Some(discriminator) = keywords.shift_remove("discriminator") {
            add_tags(document, keywords, &discriminator);
        }
        let lists_members = matches!(keywords.get("properties"), Some(Json::Object(_)));
        if !keywords.contains_key("type") && (is_merged_object || lists_members) {
            keywords.shift_insert(0, "type".into(), "object".into());
        }
    })
}

/// Makes each branch of a union require the value by which `discriminator` chooses it.
fn add_tags(document: &Json, keywords: &mut Map, discriminator: &Json) -> Option<()> {
    let key = ["oneOf", "anyOf"]
        .into_iter()
        .find(|key| keywords.contains_key(*key))?;
    let mut may_overlap = false;
    let branches = keywords[key].as_array()?.iter().map(|branch| {
        let tagged = tagged(document, branch, discriminator);
        may_overlap |= tagged.is_none();
        tagged.unwrap_or_else(|| branch.clone())
    });
    keywords[key] = Json::array(branches);
    // The API tells such branches apart in a way that the document does not give.
    if may_overlap && !keywords.contains_key("anyOf") {
        rename(keywords, key, "anyOf");
    }
    Some(())
}

/// `None` if no value is known to choose `branch`.
fn tagged<'a>(document: &'a Json, branch: &'a Json, discriminator: &Json) -> Option<Json> {
    let tag = discriminator.get("propertyName")?.as_str()?;
    let branch_parts = parts(document, branch);
    let own_tag = |part: &&'a Json| part.get("properties")?.get(tag);
    let own_tags = branch_parts.iter().filter_map(own_tag);
    let rules: Vec<_> = own_tags.flat_map(|own| parts(document, own)).collect();
    let is_fixed = |rule: &&Json| rule.get("const").is_some() || listed_at(rule, "enum").len() == 1;
    let mut keywords = branch.as_object()?.clone();
    if rules.iter().any(is_fixed) {
        let is_required = |part: &&Json| listed_at(part, "required").contains(&tag.into());
        if !branch_parts.iter().any(is_required) {
            append(&mut keywords, "required", tag.into());
        }
        return Some(keywords.into());
    }
    let reference = reference_of(branch).filter(|_| branch.get("properties").is_none())?;
    let name = reference.rsplit('/').next()?;
    let mapped = discriminator
        .members_at("mapping")
        .filter(|(_, target)| [Some(reference), Some(name)].contains(&target.as_str()));
    let mut values = Vec::from_iter(mapped.map(|(value, _)| Json::from(value.as_str())));
    if values.is_empty() {
        values.push(name.into());
    }
    values.retain(|value| rules.iter().all(|rule| allows(rule, value)));
    values.first()?;

    let rule = Json::object([("enum", values.into())]);
    keywords.insert("properties".into(), Json::object([(tag, rule)]));
    keywords.insert("required".into(), Json::array([tag]));
    Some(keywords.into())
}

/// By the keywords of `rule` itself.
fn allows(rule: &Json, value: &Json) -> bool {
    let own = picked(rule, &["type", "enum", "pattern", "minLength", "maxLength"]);
    let schema = Schema::compile(&own.into()).ok();
    schema.is_none_or(|schema| schema.check_at("", value).is_ok())
}

/// `schema` as a result has it, which stays open to members that the API adds later.
pub(super) fn opened(schema: &Json) -> Json {
    rewrite_keywords(schema, |_, keywords| {
        let rest = keywords.get("additionalProperties");
        if keywords.contains_key("properties") && rest.is_none() || rest == Some(&false.into()) {
            keywords.insert("additionalProperties".into(), true.into());
        }
        // Open objects can meet several branches.
        if !keywords.contains_key("anyOf") {
            rename(keywords, "oneOf", "anyOf");
        }
    })
}
