//! Where each provider wants the parts of a tool's declaration.

use crate::{json::Json, provider::Provider};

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
    let (schema, output) = (Some(parts.parameters), parts.output_schema);
    match provider {
        Provider::OpenAi => {
            let inner = present([name, description, ("parameters", schema), only_if_strict]);
            present([function, ("function", Some(inner))])
        }
        // Without the flag, this API tries strict mode and makes optional fields mandatory.
        Provider::OpenAiResponses => present([
            function,
            name,
            description,
            ("parameters", schema),
            strict,
            ("output_schema", output),
        ]),
        Provider::Anthropic => {
            let examples = Some(parts.examples).filter(|examples| !examples.is_empty());
            present([
                name,
                description,
                ("input_schema", schema),
                only_if_strict,
                ("input_examples", examples.map(Json::from)),
            ])
        }
        Provider::Gemini => present([
            name,
            description,
            ("parametersJsonSchema", schema),
            ("responseJsonSchema", output),
        ]),
        // Some models refuse the flag even when it is false.
        Provider::Bedrock => {
            let schema = ("inputSchema", Some(present([("json", schema)])));
            present([(
                "toolSpec",
                Some(present([name, description, schema, only_if_strict])),
            )])
        }
        Provider::Ollama => {
            let inner = present([name, description, ("parameters", schema)]);
            present([function, ("function", Some(inner))])
        }
        Provider::Mcp => {
            // Clients of revisions before 2026-07-28 refuse a list with any other output schema.
            let output = output.filter(|schema| schema.get("type") == Some(&"object".into()));
            present([
                name,
                ("title", parts.title.map(Json::from)),
                description,
                ("inputSchema", schema),
                ("outputSchema", output),
                ("annotations", parts.annotations),
            ])
        }
        Provider::Adaline => present([name, description, ("parameters", schema), strict]),
    }
}

/// A declaration that [`envelope`] made, under another name.
pub fn renamed(provider: Provider, mut declaration: Json, name: &str) -> Json {
    let holder = declaration
        .as_object_mut()
        .and_then(|outer| match provider {
            Provider::OpenAi | Provider::Ollama => outer.get_mut("function")?.as_object_mut(),
            Provider::Bedrock => outer.get_mut("toolSpec")?.as_object_mut(),
            Provider::OpenAiResponses
            | Provider::Anthropic
            | Provider::Gemini
            | Provider::Mcp
            | Provider::Adaline => Some(outer),
        });
    if let Some(holder) = holder {
        holder.insert("name".into(), name.into());
    }
    declaration
}

/// A declaration that [`envelope`] made, with no promise about the result.
pub fn without_output_schema(mut declaration: Json) -> Json {
    if let Some(members) = declaration.as_object_mut() {
        members.retain(|key, _| {
            !["output_schema", "responseJsonSchema", "outputSchema"].contains(&key.as_str())
        });
    }
    declaration
}

fn present<const N: usize>(members: [(&str, Option<Json>); N]) -> Json {
    Json::object(
        members
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?))),
    )
}
