//! Compares a model's arguments with those that a contract has written.

use std::{collections::HashSet, iter::zip};

use toolpact_contract::Tool;
use toolpact_schema::Json;

/// What the handler gets for these arguments, if the tool accepts them.
pub fn normalized(tool: &Tool, arguments: &Json) -> Option<Json> {
    let accepted = tool.arguments.compiled.read_value(arguments, true).ok()?;
    let unclearable = unclearable_fields(tool);
    Some(without_nulls(&accepted.arguments, &unclearable))
}

/// Whether `sent`, which is normalized, has every argument that `listed` has. Null lists one as left out.
pub fn has_listed(tool: &Tool, sent: &Json, listed: &Json) -> bool {
    let Ok(read) = tool.arguments.compiled.read_partial(listed) else {
        return false;
    };
    let is_left_out = |key: &String| {
        let variants = tool.arguments.compiled.root_variants();
        let mut fields = variants
            .iter()
            .filter_map(|(_, object)| object.fields.get(key));
        sent.get(key) == fields.find_map(|field| field.default.as_ref())
    };
    let unclearable = unclearable_fields(tool);
    let members = listed.as_object().into_iter().flatten();
    let mut nulls = members.filter(|(key, value)| value.is_null() && unclearable.contains(key));
    nulls.all(|(key, _)| is_left_out(key)) && contains(sent, &without_nulls(&read, &unclearable))
}

fn contains(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (Json::Object(_), Json::Object(members)) => members
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|whole| contains(whole, part))),
        (Json::Array(items), Json::Array(parts)) => {
            items.len() == parts.len()
                && zip(items.iter(), parts.iter()).all(|(whole, part)| contains(whole, part))
        }
        _ => whole == part,
    }
}

/// Only a `clearable` field tells null from left out, and a strict model must send null for both.
fn unclearable_fields(tool: &Tool) -> HashSet<&String> {
    let nodes = tool.arguments.compiled.nodes().iter();
    let fields = nodes.filter_map(|node| node.source.get("properties")?.as_object());
    let mut clearable = HashSet::new();
    let mut names = HashSet::new();
    for (name, field) in fields.flatten() {
        names.insert(name);
        clearable.extend(field.is_set("clearable").then_some(name));
    }
    &names - &clearable
}

fn without_nulls(value: &Json, keys: &HashSet<&String>) -> Json {
    match value {
        Json::Array(items) => Json::array(items.iter().map(|item| without_nulls(item, keys))),
        Json::Object(members) => {
            let kept = members
                .iter()
                .filter(|(key, member)| !(member.is_null() && keys.contains(key)));
            Json::object(kept.map(|(key, member)| (key, without_nulls(member, keys))))
        }
        other => other.clone(),
    }
}
