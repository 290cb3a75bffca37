//! Makes a tool of each operation of an OpenAPI 3.0 or 3.1 document.

mod arguments;
mod dialect;
mod references;
mod types;

use std::collections::BTreeSet;

use toolpact_contract::MAX_NAME_LENGTH;
use toolpact_schema::{Json, Map, child_pointer, listed, quoted, shortened};

use self::{
    arguments::Arguments,
    references::{json_schema, resolve},
    types::NamedTypes,
};
use super::{changes::ImportChange, entries::Entries, tool};

const METHODS: [&str; 8] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace",
];

/// One method of one path.
struct Operation<'a> {
    path: &'a str,
    method: &'a str,
    /// The Path Item Object, whose parameters apply to all its operations.
    path_item: &'a Json,
    fields: &'a Json,
}

pub(super) fn is_api_description(document: &Json) -> bool {
    document
        .get("openapi")
        .or(document.get("swagger"))
        .is_some()
}

/// An error is the reason why nothing can be imported.
pub(super) fn entries(
    document: &Json,
    tags: &[String],
    changes: &mut Vec<ImportChange>,
) -> Result<Entries, String> {
    check_version(document)?;
    let operations = with_tags(operations(document, changes), tags)?;
    let mut types = NamedTypes::new(document, operations.iter().map(Operation::name));
    let mut declarations = Vec::new();
    for operation in operations {
        let mut notes = Vec::new();
        match operation.declaration(document, &mut types, &mut notes) {
            Ok(declaration) => declarations.push(declaration),
            Err(reason) => notes = vec![format!("skipped, because {reason}")],
        }
        let pointer = child_pointer(&child_pointer("/paths", operation.path), operation.method);
        let name = format!("{} {}", operation.method.to_uppercase(), operation.path);
        changes.extend(
            notes
                .iter()
                .map(|note| ImportChange::general(&pointer, format!("{name}: {note}"))),
        );
    }
    if declarations.is_empty() {
        let reasons = changes.iter().map(|change| format!("; {change}"));
        return Err(format!(
            "it has no operation that can be a tool{}",
            String::from_iter(reasons.take(3))
        ));
    }
    let tools = tool::entries(&declarations, &Json::Null, changes);
    Ok(types.into_entries(tools, changes))
}

fn check_version(document: &Json) -> Result<(), String> {
    let Some(version) = document.get("openapi") else {
        return Err("it is Swagger 2.0; convert it to OpenAPI 3.0 or 3.1 first".into());
    };
    let version = version
        .as_str()
        .map_or_else(|| version.to_string(), str::to_owned);
    match version.split('.').collect::<Vec<_>>()[..] {
        ["3"] | ["3", "0" | "1", ..] => Ok(()),
        _ => Err(format!(
            "it is OpenAPI {}, and only 3.0 and 3.1 are read",
            shortened(version)
        )),
    }
}

/// The members of the object at `key`.
fn members<'a>(
    holder: &'a Json,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a Json)> + use<'a> {
    holder
        .get(key)
        .and_then(Json::as_object)
        .into_iter()
        .flatten()
}

fn operations<'a>(document: &'a Json, changes: &mut Vec<ImportChange>) -> Vec<Operation<'a>> {
    let mut skip = |parent, key, reason: &str| {
        changes.push(ImportChange::general(
            &child_pointer(parent, key),
            format!("skipped, because {reason}"),
        ));
    };
    let mut operations = Vec::new();
    for (path, path_item) in members(document, "paths").filter(|(path, _)| !path.starts_with("x-"))
    {
        match resolve(document, path_item) {
            Ok(path_item) => {
                let entries = path_item.as_object().into_iter().flatten();
                let methods =
                    entries.filter(|(key, _)| METHODS.contains(&key.to_lowercase().as_str()));
                operations.extend(methods.map(|(method, fields)| Operation {
                    path,
                    method,
                    path_item,
                    fields,
                }));
            }
            Err(reason) => skip("/paths", path, &reason),
        }
    }
    for (name, _) in members(document, "webhooks") {
        skip(
            "/webhooks",
            name,
            "a webhook is a request that the API sends",
        );
    }
    operations
}

fn with_tags<'a>(
    mut operations: Vec<Operation<'a>>,
    tags: &[String],
) -> Result<Vec<Operation<'a>>, String> {
    let known: BTreeSet<_> = operations.iter().flat_map(Operation::tags).collect();
    if let Some(tag) = tags
        .iter()
        .find(|tag| !known.iter().any(|known| known.eq_ignore_ascii_case(tag)))
    {
        let known = if known.is_empty() {
            "none".to_owned()
        } else {
            listed(known.iter().copied().map(quoted))
        };
        return Err(format!(
            "no operation has the tag {}; the document's tags are {known}",
            quoted(tag)
        ));
    }
    let is_picked = |own: &str| tags.iter().any(|tag| tag.eq_ignore_ascii_case(own));
    operations.retain(|operation| tags.is_empty() || operation.tags().any(is_picked));
    Ok(operations)
}

impl<'a> Operation<'a> {
    fn text(&self, key: &str) -> Option<&'a str> {
        self.fields
            .get(key)?
            .as_str()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.fields
            .get("tags")
            .and_then(Json::as_array)
            .unwrap_or_default()
            .iter()
            .filter_map(Json::as_str)
    }

    /// The `operationId`, or else the method and the path, as a name that every provider takes.
    fn name(&self) -> String {
        let id = self
            .text("operationId")
            .filter(|id| id.contains(|c: char| c.is_ascii_alphabetic()));
        let written = id.map_or_else(|| format!("{} {}", self.method, self.path), str::to_owned);
        let words = written
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let mut name = Vec::from_iter(words).join("_");
        name.truncate(MAX_NAME_LENGTH);
        name
    }

    /// An error is the reason why the operation cannot be a tool. `notes` get what is left out of it.
    fn declaration(
        &self,
        document: &'a Json,
        types: &mut NamedTypes<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Map, String> {
        let arguments = Arguments::read(document, [self.path_item, self.fields], notes)?;
        let returns = self.success_schema(document).unwrap_or_else(|reason| {
            notes.push(format!("it has no `returns`, because {reason}"));
            None
        });
        if let Some(id) = self.text("operationId").filter(|id| !id.is_ascii()) {
            notes.push(format!(
                "its name is not {}, because a name may have only ASCII letters and digits",
                quoted(id)
            ));
        }
        if self.fields.get("callbacks").is_some() {
            notes
                .push("skipped its callbacks, because they are requests that the API sends".into());
        }
        let description = match (self.text("summary"), self.text("description")) {
            (Some(summary), Some(text)) if !text.starts_with(summary) => {
                Some(format!("{summary}\n\n{text}"))
            }
            (summary, text) => text.or(summary).map(str::to_owned),
        };
        let tags: Vec<_> = self.tags().collect();
        let is_read_only = self.method.eq_ignore_ascii_case("get");
        let members = [
            ("name", Some(self.name().into())),
            ("description", description.map(Json::from)),
            (
                "parameters",
                Some(types.link_arguments(&arguments.schema())),
            ),
            ("returns", returns.map(|schema| types.link(schema))),
            (
                "annotations",
                is_read_only.then(|| Json::object([("readOnlyHint", true.into())])),
            ),
            ("tags", (!tags.is_empty()).then(|| Json::array(tags))),
            ("x-method", Some(self.method.to_uppercase().into())),
            ("x-path", Some(self.path.into())),
            ("x-content-type", arguments.content_type.map(Json::from)),
            (
                "x-arguments",
                (!arguments.places.is_empty()).then(|| arguments.places.into()),
            ),
        ];
        Ok(members
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .collect())
    }

    /// The schema of the lowest 2xx response that has a body.
    fn success_schema(&self, document: &'a Json) -> Result<Option<&'a Json>, String> {
        let mut successes: Vec<_> = members(self.fields, "responses")
            .filter(|(status, _)| status.starts_with('2'))
            .collect();
        successes.sort_by_key(|(status, _)| *status);
        let mut other_type = None;
        for (_, response) in successes {
            let response = resolve(document, response)?;
            if let Some((_, schema)) = json_schema(response) {
                return Ok(schema);
            }
            other_type = other_type.or(members(response, "content").next());
        }
        other_type.map_or(Ok(None), |(media_type, _)| {
            Err(format!(
                "its response is {}, and not JSON",
                quoted(media_type)
            ))
        })
    }
}
