//! Says in plain JSON Schema what OpenAPI's own keywords mean.

use toolpact_contract::subschemas::rewrite;
use toolpact_schema::{Json, Map};

use super::references::resolve;

/// `schema` without definitions of its own, which become named types, and without discriminators.
pub(super) fn as_json_schema(document: &Json, schema: &Json) -> Json {
    rewrite(schema, "", &mut |_, inner| {
        let Some(keywords) = inner.as_object_mut() else {
            return;
        };
        keywords.retain(|key, _| !matches!(key.as_str(), "$defs" | "definitions"));
        if let Some(discriminator) = keywords.shift_remove("discriminator") {
            add_tags(document, keywords, &discriminator);
        }
        // MCP takes only a result that says it is an object.
        let is_object = |part: &Json| {
            resolve(document, part).is_ok_and(|part| part.get("type") == Some(&"object".into()))
        };
        if !keywords.contains_key("type")
            && keywords
                .get("allOf")
                .and_then(Json::as_array)
                .is_some_and(|parts| parts.len() > 1 && parts.iter().any(is_object))
        {
            keywords.shift_insert(0, "type".into(), "object".into());
        }
    })
}

/// Makes each branch of a union require the value by which `discriminator` chooses it.
fn add_tags(document: &Json, keywords: &mut Map, discriminator: &Json) -> Option<()> {
    let tag = discriminator.get("propertyName")?.as_str()?;
    let mapping = || {
        discriminator
            .get("mapping")
            .and_then(Json::as_object)
            .into_iter()
            .flatten()
    };
    let tagged = |branch: &Json| {
        let reference = branch
            .get("$ref")?
            .as_str()
            .filter(|_| branch.get("properties").is_none())?;
        let own_tag = resolve(document, branch)
            .ok()?
            .get("properties")
            .and_then(|fields| fields.get(tag));
        let is_fixed = |own: &Json| {
            own.get("const").is_some()
                || matches!(own.get("enum").and_then(Json::as_array), Some([_]))
        };
        if own_tag.is_some_and(is_fixed) {
            return None;
        }
        let name = reference.rsplit('/').next()?;
        let mapped = mapping().filter(|(_, target)| {
            target
                .as_str()
                .is_some_and(|target| target == reference || target == name)
        });
        let values = Some(Vec::from_iter(mapped.map(|(value, _)| value.as_str())))
            .filter(|values| !values.is_empty());
        let field = Json::object([("enum", Json::array(values.unwrap_or(vec![name])))]);
        let mut branch = branch.as_object()?.clone();
        branch.extend([
            ("properties".to_owned(), Json::object([(tag, field)])),
            ("required".to_owned(), Json::array([tag])),
        ]);
        Some(Json::from(branch))
    };
    let (_, branches) = keywords
        .iter_mut()
        .find(|(key, _)| matches!(key.as_str(), "oneOf" | "anyOf"))?;
    *branches = Json::array(
        branches
            .as_array()?
            .iter()
            .map(|branch| tagged(branch).unwrap_or(branch.clone())),
    );
    Some(())
}

/// `schema` as a request has it, where a read-only member is not required.
pub(super) fn for_requests(document: &Json, schema: &Json) -> Json {
    rewrite(schema, "", &mut |_, inner| {
        let Some(required) = inner.get("required").and_then(Json::as_array) else {
            return;
        };
        let field = |name: &Json| inner.get("properties")?.get(name.as_str()?);
        let kept = required
            .iter()
            .filter(|name| !field(name).is_some_and(|field| is_read_only(document, field)));
        let kept = Json::array(kept.cloned());
        inner
            .as_object_mut()
            .map(|keywords| keywords.insert("required".into(), kept));
    })
}

pub(super) fn is_read_only(document: &Json, field: &Json) -> bool {
    let says_so = |schema: &Json| schema.get("readOnly") == Some(&true.into());
    says_so(field) || resolve(document, field).is_ok_and(says_so)
}
