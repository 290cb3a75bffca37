//! Names that an object requires and does not declare.

use toolpact_schema::{Json, child_pointer, shortened};

use super::{SAME_VALUE, Subschema};
use crate::{codes::Lint, report::Report};

/// An object that is made of more schemas than this is not looked into, to keep the time linear.
const MAX_PARTS: usize = 200;

/// How many names of one object get a suggestion, for the same reason.
const MAX_SUGGESTIONS: usize = 10;

pub(super) fn names(subschema: &Subschema<'_>, report: &mut Report) {
    let declares = |schema: &Json, name: &str| {
        let properties = schema.get("properties");
        properties.is_some_and(|properties| properties.get(name).is_some())
    };
    let mut missing = required_names(subschema);
    missing.retain(|(name, _)| !declares(subschema.schema, name));
    if missing.is_empty() {
        return;
    }
    let Some(parts) = parts(subschema) else {
        return;
    };
    let is_open = parts.iter().any(|part| {
        let others = part.get("additionalProperties");
        part.get("patternProperties").is_some()
            || others.is_some_and(|others| others.as_bool() != Some(false))
    });
    if is_open || parts.iter().all(|part| part.get("properties").is_none()) {
        return;
    }
    missing.retain(|(name, _)| !parts.iter().any(|part| declares(part, name)));
    for (at, (name, pointer)) in missing.into_iter().enumerate() {
        let known = parts.iter().flat_map(|part| part.members_at("properties"));
        let known = known.map(|(name, _)| name.as_str());
        let meant = (at < MAX_SUGGESTIONS).then(|| report.suggest(name, known));
        let help = match meant.flatten() {
            Some(meant) => format!("did you mean `{}`?", shortened(meant)),
            None => "add it to `properties`, or remove it here".to_owned(),
        };
        let message = format!("`{}` is not a property of this object", shortened(name));
        let span = subschema.document.span(&pointer);
        report.lint(Lint::UnknownRequired, &span, &message, &help);
    }
}

/// The names in `required` and `dependentRequired`, each with its pointer.
fn required_names<'a>(subschema: &Subschema<'a>) -> Vec<(&'a str, String)> {
    let mut names = Vec::new();
    let mut lists = Vec::new();
    let below = |key| child_pointer(&subschema.pointer, key);
    if let Some(list) = subschema.schema.get("required") {
        lists.push((list, below("required")));
    }
    for keyword in ["dependentRequired", "dependencies"] {
        for (name, list) in subschema.schema.members_at(keyword) {
            let pointer = child_pointer(&below(keyword), name);
            names.push((name.as_str(), pointer.clone()));
            lists.push((list, pointer));
        }
    }
    for (list, pointer) in lists {
        for (at, name) in list.as_array().into_iter().flatten().enumerate() {
            names.extend(name.as_str().map(|name| (name, format!("{pointer}/{at}"))));
        }
    }
    names
}

/// All the schemas that judge this object, if they can be found.
fn parts<'a>(subschema: &Subschema<'a>) -> Option<Vec<&'a Json>> {
    let mut parts = vec![subschema.whole];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        next += 1;
        if part.get("$ref").is_some() {
            parts.push(subschema.document.target(part)?.1);
        }
        for keyword in SAME_VALUE {
            match part.get(keyword) {
                Some(Json::Array(branches)) => parts.extend(branches.iter().take(MAX_PARTS)),
                Some(Json::Object(members)) if keyword.starts_with("depend") => {
                    parts.extend(members.values().take(MAX_PARTS));
                }
                other => parts.extend(other),
            }
        }
        if parts.len() > MAX_PARTS {
            return None;
        }
    }
    Some(parts)
}
