//! What a request body leaves out must stay left out, or a call would overwrite what it does not name.

use toolpact_schema::{Json, Map};

use crate::import::{
    edit::{add_to_description, at_mut, members_at, rewrite_keywords},
    entries::{Entries, TYPE_SCHEMA, name_of, named_type, reach},
    lookup::listed_at,
};

/// How many references and unions are followed to find a null, which also ends a cycle.
const MAX_LINKS: usize = 6;

/// In every body, a default becomes words. In that of a PATCH, null can clear a member. So it can
/// where an optional body requires the member.
pub(super) fn keep_left_out_members(entries: &mut Entries) {
    let types = entries.types_by_name();
    let mut bodies = Vec::new();
    let mut patches = Vec::new();
    for tool in &mut entries.tools {
        let is_patch = tool.str_at("x-method") == Some("PATCH");
        let Some(body) = body_of(tool) else { continue };
        let mut edited = edited(&body, is_patch, &types);
        if let Some(keywords) = edited.as_object_mut() {
            make_clearable(keywords, &types, |name| is_required_in_body(tool, name));
        }
        let members = edited.get("properties").and_then(Json::as_object);
        if let Some(arguments) = members_at(tool, "/parameters/properties") {
            arguments.extend(members.cloned().unwrap_or_default());
        }
        patches.extend(is_patch.then(|| body.clone()));
        bodies.push(body);
    }
    let in_bodies = reach(&bodies, &types);
    let in_patches = reach(&patches, &types);
    for entry in &mut entries.types {
        let name = &*name_of(entry).to_owned();
        if let Some(schema) = at_mut(entry, TYPE_SCHEMA).filter(|_| in_bodies.contains(name)) {
            *schema = edited(schema, in_patches.contains(name), &types);
        }
    }
}

/// A tool's parameters, without the arguments that go elsewhere than into the body.
fn body_of(tool: &Json) -> Option<Json> {
    let mut body = tool.get("parameters")?.clone();
    let places = tool.get("x-arguments")?;
    if let Some(arguments) = members_at(&mut body, "/properties") {
        arguments.retain(|name, _| {
            let location = places.get(name).and_then(|place| place.get("in")?.as_str());
            matches!(location, Some("body" | "whole_body"))
        });
    }
    Some(body)
}

fn is_required_in_body(tool: &Json, argument: &str) -> bool {
    let place = tool
        .get("x-arguments")
        .and_then(|places| places.get(argument));
    place.is_some_and(|place| place.is_set("required"))
}

fn edited(schema: &Json, is_patch: bool, types: &Map) -> Json {
    rewrite_keywords(schema, |_, keywords| {
        let default = keywords.shift_remove("default");
        if let Some(default) = default.filter(|value| !value.is_null()) {
            // A PATCH leaves alone what it is not sent.
            let sentence = if is_patch {
                format!("If it is left out, it stays as it is; unless set, it is {default}.")
            } else {
                format!("If it is left out, the server assumes {default}.")
            };
            add_to_description(keywords, &sentence);
        }
        if is_patch {
            make_clearable(keywords, types, |_| true);
        }
    })
}

fn make_clearable(object: &mut Map, types: &Map, is_meant: impl Fn(&str) -> bool) -> Option<()> {
    let required = object.get("required").cloned().unwrap_or_default();
    let required = required.as_array().unwrap_or_default();
    for (name, member) in object.get_mut("properties")?.as_object_mut()? {
        if is_meant(name)
            && !required.contains(&name.as_str().into())
            && allows_null(member, types, MAX_LINKS)
            && let Some(keywords) = member.as_object_mut()
        {
            keywords.shift_remove("nullable");
            keywords.insert("clearable".into(), true.into());
        }
    }
    Some(())
}

/// Whether `schema` says that null is one of its values.
fn allows_null(schema: &Json, types: &Map, levels: usize) -> bool {
    let items = |key| listed_at(schema, key);
    let inner = |part: &Json| levels > 0 && allows_null(part, types, levels - 1);
    let lets_null_pass = |part: &Json| !part.has_any(&["type", "$ref"]) || inner(part);
    schema.is_set("nullable")
        || items("type").contains(&"null".into())
        || (schema.get("type").is_none() && items("enum").contains(&Json::Null))
        || named_type(schema, types).is_some_and(|(_, named)| inner(named))
        || items("anyOf").iter().chain(items("oneOf")).any(inner)
        || schema.get("const") == Some(&Json::Null)
        || items("allOf").iter().any(inner) && items("allOf").iter().all(lets_null_pass)
}
