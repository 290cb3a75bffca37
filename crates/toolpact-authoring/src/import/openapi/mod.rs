//! Makes a tool of each operation of an OpenAPI 3 document.

mod access;
mod arguments;
mod bodies;
mod cuts;
mod dialect;
mod html;
mod inheritance;
mod operation;
mod parameters;
mod references;
mod selection;
mod types;

use toolpact_schema::{Json, Map, child_pointer, shortened};

pub use self::selection::Selection;
use self::{operation::Operation, references::resolve, types::NamedTypes};
use super::{
    changes::{ChangeKind, ImportChange, record, skip},
    edit::{append, members_at},
    entries::Entries,
    lookup::spelling,
    tool,
};

const METHODS: [&str; 8] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace",
];

pub(super) fn is_api_description(document: &Json) -> bool {
    document.has_any(&["openapi", "swagger"])
}

/// An error is the reason why nothing can be imported.
pub(super) fn entries(
    document: &Json,
    selection: &Selection,
    changes: &mut Vec<ImportChange>,
) -> Result<Entries, String> {
    check_version(document)?;
    let document = &with_whole_paths(&inheritance::with_unions(document));
    let operations = selection.pick(operations(document, changes))?;
    let names: Vec<_> = operations.iter().map(Operation::name).collect();
    let results = operations
        .iter()
        .filter_map(|operation| operation.success_schema(document).ok()?);
    let mut types = NamedTypes::new(document, &names, results);
    let mut declarations = Vec::new();
    for operation in operations {
        let mut notes = Vec::new();
        let declaration = match operation.reason_to_hide() {
            Some(reason) if !selection.names(&operation) => {
                Err(format!("{reason}; `--operation` imports it anyway"))
            }
            _ => operation.declaration(document, &mut types, &mut notes),
        };
        match declaration {
            Ok(declaration) => declarations.push(declaration),
            Err(reason) => {
                notes = vec![(ChangeKind::Skipped, format!("skipped, because {reason}"))]
            }
        }
        let pointer = child_pointer(&child_pointer("/paths", operation.path), operation.method);
        let name = format!("{} {}", operation.method.to_uppercase(), operation.path);
        for (kind, note) in notes {
            record(changes, kind, &pointer, &format!("{name}: {note}"));
        }
    }
    if declarations.is_empty() {
        let reasons = changes.iter().map(|change| format!("; {change}"));
        return Err(format!(
            "it has no operation that can be a tool{}",
            String::from_iter(reasons.take(3))
        ));
    }
    let mut entries = tool::entries(&declarations, &Json::Null, changes);
    types.add_to(&mut entries, changes);
    Ok(entries)
}

/// `document` with each path item and operation written out, so that the keys beside a `$ref` count.
fn with_whole_paths(document: &Json) -> Json {
    let mut whole = document.clone();
    for item in members_at(&mut whole, "/paths")
        .into_iter()
        .flat_map(Map::values_mut)
    {
        *item = written_out(document, item);
        for (key, value) in item.as_object_mut().into_iter().flatten() {
            if METHODS.contains(&key.to_lowercase().as_str()) {
                *value = written_out(document, value);
            }
        }
    }
    whole
}

fn written_out(document: &Json, value: &Json) -> Json {
    let target = value.get("$ref").and(resolve(document, value).ok());
    let Some(mut keys) = target.and_then(Json::as_object).cloned() else {
        return value.clone();
    };
    for (key, own) in value.as_object().into_iter().flatten() {
        match key.as_str() {
            "$ref" => {}
            "parameters" => own
                .one_or_many()
                .iter()
                .for_each(|one| append(&mut keys, key, one.clone())),
            _ => _ = keys.insert(key.clone(), own.clone()),
        }
    }
    keys.into()
}

fn check_version(document: &Json) -> Result<(), String> {
    let Some(version) = document.get("openapi") else {
        return Err("it is Swagger 2.0; convert it to OpenAPI 3 first".into());
    };
    let version = spelling(version);
    match version.split('.').collect::<Vec<_>>()[..] {
        ["3"] | ["3", "0" | "1" | "2", ..] => Ok(()),
        _ => Err(format!(
            "it is OpenAPI {}, and only 3.0 to 3.2 are read",
            shortened(version)
        )),
    }
}

fn operations<'a>(document: &'a Json, changes: &mut Vec<ImportChange>) -> Vec<Operation<'a>> {
    let mut skip = |pointer: &str, reason: &str| skip(changes, pointer, reason);
    let mut operations = Vec::new();
    for (path, item) in document
        .members_at("paths")
        .filter(|(path, _)| !path.starts_with("x-"))
    {
        let pointer = child_pointer("/paths", path);
        let Ok(path_item) = resolve(document, item).inspect_err(|why| skip(&pointer, why)) else {
            continue;
        };
        for (method, fields) in path_item.as_object().into_iter().flatten() {
            let pointer = child_pointer(&pointer, method);
            if matches!(method.as_str(), "query" | "additionalOperations") {
                skip(&pointer, "only the methods of OpenAPI 3.1 are read");
            } else if METHODS.contains(&method.to_lowercase().as_str()) {
                match resolve(document, fields) {
                    Ok(fields) => operations.push(Operation {
                        path,
                        method,
                        path_item,
                        fields,
                    }),
                    Err(reason) => skip(&pointer, &reason),
                }
            }
        }
    }
    for (name, _) in document.members_at("webhooks") {
        let pointer = child_pointer("/webhooks", name);
        skip(&pointer, "a webhook is a request that the API sends");
    }
    operations
}
