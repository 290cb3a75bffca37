//! The tools of another MCP server, beside ours.

use std::{collections::HashSet, sync::Arc};

use serde::Serialize;
use serde_json::{Map, Value};
use toolpact_manifest::{DeclarationParts, LazySchema, Provider, Spec, tool_name_rule};
use toolpact_schema::{Json, subschemas::walk};

use super::{
    errors::{RegistryError, invalid_declaration},
    futures::Running,
    tool::{Tool, as_declared},
    toolset::Toolset,
};
use crate::{invocation::Invocation, wire::legal_name};

impl<C: 'static> Toolset<C> {
    /// The tools of an MCP `tools/list` result. `call` gets the server's name for a tool and the arguments as
    /// the model sent them, since that server is their judge. See also [`Output::from_mcp`](crate::Output::from_mcp).
    ///
    /// A character of a name that providers refuse, such as a dot, is declared as `_`.
    pub fn from_mcp(
        name: impl Into<String>,
        list: &impl Serialize,
        call: impl for<'a> Fn(Invocation<'a, C>, String, Map<String, Value>) -> Running<'a>
        + Send
        + Sync
        + 'static,
    ) -> Result<Self, RegistryError> {
        let name = name.into();
        let invalid = |reason: &str| {
            let reason = format!("this is no result of `tools/list`: {reason}");
            invalid_declaration(&name, reason)
        };
        let text = serde_json::to_string(list).map_err(|error| invalid(&error.to_string()))?;
        let list = Json::parse(&text).map_err(|error| invalid(&error.to_string()))?;
        if list.str_at("nextCursor").is_some() {
            return Err(invalid(
                "it is one page of several; give the tools of all pages as one list",
            ));
        }
        let tools = list.get("tools").unwrap_or(&list).as_array();
        let tools = tools.ok_or_else(|| invalid("it has no `tools`"))?;

        let call = Arc::new(call);
        let mut toolset = Self::new(&name);
        for tool in tools {
            let own_name = tool.str_at("name").map(str::to_owned);
            let (own_name, spec) = own_name.zip(spec(tool)).ok_or_else(|| {
                invalid("a tool has no `name`, or its `inputSchema` is no object")
            })?;
            let call = call.clone();
            let tool = Tool::of_spec(spec).borrowing_handler(move |cx, mut arguments| {
                let arguments = arguments.as_object_mut().map(std::mem::take);
                call(cx, own_name.clone(), arguments.unwrap_or_default())
            });
            toolset = toolset.with(tool);
        }
        Ok(toolset)
    }
}

fn spec(tool: &Json) -> Option<Spec> {
    let text = |key| tool.str_at(key);
    let name = &legal_name(Provider::OpenAi, text("name")?);

    let mut parameters = as_declared(tool.get("inputSchema")?);
    let keywords = parameters.as_object_mut()?;
    keywords.entry("type".to_owned()).or_insert("object".into());
    keywords
        .entry("properties".to_owned())
        .or_insert(toolpact_schema::Map::new().into());
    let arguments = any_object(&parameters);
    let annotations = tool.get("annotations").filter(|hints| !hints.is_null());
    let parts = DeclarationParts {
        name,
        title: text("title"),
        description: text("description").or(text("title")).unwrap_or(name),
        annotations: annotations.cloned(),
        parameters,
        ..DeclarationParts::default()
    };
    let mut spec = Spec::at_run_time(&parts, LazySchema::new(&arguments, true));
    spec.portable = false;
    spec.declarations
        .retain(|provider, _| tool_name_rule(*provider).allows(name));
    Some(spec)
}

/// A schema that changes and refuses nothing. It keeps only what a search and a mask need of the fields.
fn any_object(parameters: &Json) -> Json {
    let mut fields = Vec::new();
    for (name, field) in parameters.members_at("properties") {
        let is_secret = holds_secret(field, parameters);
        let kept = [
            (
                "description",
                field.str_at("description").unwrap_or_default().into(),
            ),
            ("secret", is_secret.into()),
        ];
        fields.push((name, Json::object(kept)));
    }
    Json::object([
        ("type", "object".into()),
        ("properties", Json::object(fields)),
        ("additionalProperties", true.into()),
    ])
}

/// Whether any part of `schema` is secret, also behind a reference into `root`.
fn holds_secret(schema: &Json, root: &Json) -> bool {
    let mut followed = HashSet::new();
    let mut pending = vec![schema];
    let mut is_found = false;
    while let Some(next) = pending.pop() {
        walk(next, "", &mut |_, part| {
            is_found |= part.is_set("writeOnly") || part.str_at("format") == Some("password");
            let reference = part.str_at("$ref").filter(|text| followed.insert(*text));
            pending.extend(reference.and_then(|text| root.pointer(text.strip_prefix('#')?)));
        });
    }
    is_found
}
