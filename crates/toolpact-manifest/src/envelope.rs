//! Where each provider wants the parts of a tool's declaration.

use toolpact_schema::{Json, Map};

use crate::provider::Provider;

/// What a declaration can hold. A provider gets the parts that it has a place for.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct DeclarationParts<'a> {
    pub name: &'a str,
    pub title: Option<&'a str>,
    pub description: &'a str,
    pub strict: bool,
    /// In the provider's form already.
    pub parameters: Json,
    pub output_schema: Option<Json>,
    /// MCP's hints.
    pub annotations: Option<Json>,
    /// Arguments that meet `parameters`.
    pub examples: Vec<Json>,
}

/// One entry of the provider's list of tools; for Gemini, of `functionDeclarations`.
pub fn envelope(provider: Provider, parts: DeclarationParts<'_>) -> Json {
    let name = ("name", Some(parts.name.into()));
    let description = ("description", Some(parts.description.into()));
    let function = ("type", Some("function".into()));
    let strict = ("strict", Some(parts.strict.into()));
    let only_if_strict = ("strict", parts.strict.then_some(true.into()));
    let schema = Some(parts.parameters);
    let output = parts.output_schema;
    match provider {
        Provider::OpenAi => {
            let inner = present(&[name, description, ("parameters", schema), only_if_strict]);
            present(&[function, ("function", Some(inner))])
        }
        // Without the flag, this API tries strict mode and makes optional fields mandatory.
        Provider::OpenAiResponses => present(&[
            function,
            name,
            description,
            ("parameters", schema),
            strict,
            ("output_schema", output),
        ]),
        Provider::Anthropic => {
            let examples = Some(parts.examples).filter(|examples| !examples.is_empty());
            present(&[
                name,
                description,
                ("input_schema", schema),
                only_if_strict,
                ("input_examples", examples.map(Json::from)),
            ])
        }
        Provider::Gemini => present(&[
            name,
            description,
            ("parametersJsonSchema", schema),
            ("responseJsonSchema", output),
        ]),
        // Some models refuse the flag even when it is false.
        Provider::Bedrock => {
            let schema = ("inputSchema", Some(present(&[("json", schema)])));
            let inner = present(&[name, description, schema, only_if_strict]);
            present(&[("toolSpec", Some(inner))])
        }
        Provider::Ollama => {
            let inner = present(&[name, description, ("parameters", schema)]);
            present(&[function, ("function", Some(inner))])
        }
        Provider::Mcp => {
            // Clients of revisions before 2026-07-28 refuse a list with any other output schema.
            let output = output.filter(|schema| schema.get("type") == Some(&"object".into()));
            present(&[
                name,
                ("title", parts.title.map(Json::from)),
                description,
                ("inputSchema", schema),
                ("outputSchema", output),
                ("annotations", parts.annotations),
            ])
        }
        Provider::Adaline => present(&[name, description, ("parameters", schema), strict]),
    }
}

/// The keys under which providers take the schema of a result.
pub(crate) const OUTPUT_SCHEMA_KEYS: [&str; 3] =
    ["output_schema", "responseJsonSchema", "outputSchema"];

/// The key of the object that holds the name and the schemas, unless they stand at the top.
pub fn wrapper_key(provider: Provider) -> Option<&'static str> {
    match provider {
        Provider::OpenAi | Provider::Ollama => Some("function"),
        Provider::Bedrock => Some("toolSpec"),
        Provider::OpenAiResponses
        | Provider::Anthropic
        | Provider::Gemini
        | Provider::Mcp
        | Provider::Adaline => None,
    }
}

/// The object of a declaration that holds its name and its schemas.
pub(crate) fn parts_mut(provider: Provider, declaration: &mut Json) -> Option<&mut Map> {
    let outer = declaration.as_object_mut()?;
    match wrapper_key(provider) {
        Some(key) => outer.get_mut(key)?.as_object_mut(),
        None => Some(outer),
    }
}

pub(crate) fn parameters_mut(provider: Provider, parts: &mut Map) -> Option<&mut Json> {
    match provider {
        Provider::OpenAi | Provider::OpenAiResponses | Provider::Ollama | Provider::Adaline => {
            parts.get_mut("parameters")
        }
        Provider::Anthropic => parts.get_mut("input_schema"),
        Provider::Gemini => parts.get_mut("parametersJsonSchema"),
        Provider::Bedrock => parts
            .get_mut("inputSchema")?
            .as_object_mut()?
            .get_mut("json"),
        Provider::Mcp => parts.get_mut("inputSchema"),
    }
}

/// A declaration that [`envelope`] made, under another name.
pub fn renamed(provider: Provider, mut declaration: Json, name: &str) -> Json {
    if let Some(parts) = parts_mut(provider, &mut declaration) {
        parts.insert("name".into(), name.into());
    }
    declaration
}

/// The declaration of the provider's own tool search, if it has one. Such a provider is sent every
/// tool, and hides from the model those that are marked with `defer_loading`.
pub fn hosted_search(provider: Provider) -> Option<Json> {
    match provider {
        Provider::Anthropic => Some(Json::object([
            ("type", "tool_search_tool_bm25_20251119".into()),
            ("name", "tool_search_tool_bm25".into()),
        ])),
        Provider::OpenAiResponses => Some(Json::object([("type", "tool_search".into())])),
        Provider::OpenAi
        | Provider::Gemini
        | Provider::Bedrock
        | Provider::Ollama
        | Provider::Mcp
        | Provider::Adaline => None,
    }
}

/// Whether all current models of the provider can hide deferred tools. OpenAI's need gpt-5.4.
pub fn hides_deferred_by_default(provider: Provider) -> bool {
    provider == Provider::Anthropic
}

/// The declaration of a deferred tool, marked as such for a provider that can hide it. Anthropic
/// refuses a cache mark on it.
pub fn deferred(provider: Provider, mut declaration: Json) -> Json {
    if hosted_search(provider).is_some()
        && let Some(members) = declaration.as_object_mut()
    {
        members.shift_remove("cache_control");
        members.insert("defer_loading".into(), true.into());
    }
    declaration
}

/// Our own search tool, in the form that the Responses API has for one.
pub fn as_native_search(provider: Provider, declaration: Json) -> Json {
    let part = |key| (key, declaration.get(key).cloned());
    match provider {
        Provider::OpenAiResponses => present(&[
            ("type", Some("tool_search".into())),
            ("execution", Some("client".into())),
            part("description"),
            part("parameters"),
        ]),
        _ => declaration,
    }
}

/// A declaration that [`envelope`] made, with no promise about the result.
pub fn without_output_schema(mut declaration: Json) -> Json {
    if let Some(members) = declaration.as_object_mut() {
        members.retain(|key, _| !OUTPUT_SCHEMA_KEYS.contains(&key.as_str()));
    }
    declaration
}

/// Whether the provider can hold a model's answer to a schema.
pub fn has_output_format(provider: Provider) -> bool {
    output_format(provider, "", Json::Null).is_some()
}

/// The provider's request for an answer that meets the parameters of this strict tool's `declaration`.
pub fn output_format(provider: Provider, name: &str, mut declaration: Json) -> Option<Json> {
    let parts = parts_mut(provider, &mut declaration);
    let parameters = parts.and_then(|parts| parameters_mut(provider, parts).cloned());
    let parameters = parameters.unwrap_or_default();
    let kind = ("type", "json_schema".into());
    let name = ("name", name.into());
    let strict = ("strict", true.into());
    Some(match provider {
        Provider::OpenAi => {
            let definition = Json::object([name, strict, ("schema", parameters)]);
            Json::object([kind, ("json_schema", definition)])
        }
        Provider::OpenAiResponses => Json::object([kind, name, strict, ("schema", parameters)]),
        Provider::Anthropic => Json::object([kind, ("schema", parameters)]),
        Provider::Gemini => Json::object([
            ("responseMimeType", "application/json".into()),
            ("responseJsonSchema", parameters),
        ]),
        Provider::Bedrock => {
            let definition = Json::object([name, ("schema", parameters.to_string().into())]);
            let structure = Json::object([("jsonSchema", definition)]);
            Json::object([kind, ("structure", structure)])
        }
        Provider::Ollama => parameters,
        Provider::Mcp | Provider::Adaline => return None,
    })
}

/// An object of the members that have a value.
fn present(members: &[(&str, Option<Json>)]) -> Json {
    let members = members.iter().cloned();
    Json::object(members.filter_map(|(key, value)| Some((key, value?))))
}
