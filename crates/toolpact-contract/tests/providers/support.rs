//! Short ways to write a tool, and to see what a provider and a handler get.

use serde_json::{Value, json};
use toolpact_contract::{Contract, Diagnostic, Source, load, providers};
use toolpact_manifest::Provider;

use crate::accepted;

/// The providers that may get another schema than the one written.
pub const REWRITING: &[Provider] = &[
    Provider::OpenAi,
    Provider::OpenAiResponses,
    Provider::Anthropic,
    Provider::Gemini,
    Provider::Bedrock,
    Provider::Ollama,
];

#[track_caller]
pub fn contract(text: &str) -> Contract {
    let checked = load(&Source::new("tools.yaml", text));
    (checked.contract).unwrap_or_else(|| panic!("{:#?}", checked.diagnostics))
}

/// A contract of one tool, which lists no provider.
pub struct OneTool(pub Contract);

/// The tool whose `parameters` have these members, in YAML's flow style, beside `type: object`.
#[track_caller]
pub fn tool(strict: bool, members: &str) -> OneTool {
    OneTool(contract(&text(
        strict,
        &format!("{{type: object, {members}}}"),
    )))
}

fn text(strict: bool, parameters: &str) -> String {
    format!(
        "{{providers: [], lints: {{missing-description: allow, enum-of-maps: allow, \
         inapplicable-keyword: allow, unknown-required: allow, unsatisfiable: allow}}, \
         tools: [{{name: t, description: T., strict: {strict}, parameters: {parameters}}}]}}"
    )
}

impl OneTool {
    pub fn new(strict: bool, parameters: &Value) -> Option<Self> {
        let source = Source::new("tools.yaml", text(strict, &parameters.to_string()));
        load(&source).contract.map(Self)
    }

    pub fn declaration(&self, provider: Provider) -> Result<Value, Vec<Diagnostic>> {
        Ok(providers::declaration(&self.0.tools[0], provider)?.to_value())
    }

    /// The schema of the arguments, which is first held to the provider's rules.
    pub fn try_schema(&self, provider: Provider) -> Result<Value, Vec<Diagnostic>> {
        let pointer = match provider {
            Provider::OpenAi | Provider::Ollama => "/function/parameters",
            Provider::Anthropic => "/input_schema",
            Provider::Gemini => "/parametersJsonSchema",
            Provider::Bedrock => "/toolSpec/inputSchema/json",
            Provider::Mcp => "/inputSchema",
            _ => "/parameters",
        };
        let schema = self
            .declaration(provider)?
            .pointer(pointer)
            .unwrap()
            .clone();
        let faults = accepted::faults(provider, self.0.tools[0].strict, &schema);
        assert!(faults.is_empty(), "{provider}: {faults:?} in {schema}");
        Ok(schema)
    }

    #[track_caller]
    pub fn schema(&self, provider: Provider) -> Value {
        self.try_schema(provider).unwrap()
    }

    #[track_caller]
    pub fn properties(&self, provider: Provider) -> Value {
        self.schema(provider)["properties"].take()
    }

    pub fn codes(&self, provider: Provider) -> Vec<&'static str> {
        let found = toolpact_contract::check_for_provider(&self.0, provider);
        found.iter().map(|found| found.code).collect()
    }

    /// What the handler gets, or `{"refused": [paths]}`.
    pub fn read(&self, call: &Value) -> Value {
        self.try_read(call).unwrap_or_else(|error| {
            json!({"refused": Value::from_iter(error.faults().iter().map(|fault| fault.path()))})
        })
    }

    pub fn try_read(&self, call: &Value) -> Result<Value, toolpact_schema::ArgumentError> {
        let tool = &self.0.tools[0];
        let accepted = tool
            .arguments
            .compiled
            .read(&call.to_string(), tool.strict)?;
        assert!(accepted.repairs.is_empty() || !tool.strict);
        Ok(accepted.arguments.to_value())
    }

    /// Reads a call that the provider's schema must allow.
    #[track_caller]
    pub fn dispatch(&self, provider: Provider, call: Value) -> Value {
        let schema = self.schema(provider);
        assert!(judge(&schema).is_valid(&call), "{call} against {schema}");
        self.read(&call)
    }
}

pub fn refused(path: &str) -> Value {
    json!({"refused": [path]})
}

/// An independent validator.
pub fn judge(schema: &Value) -> jsonschema::Validator {
    let options = jsonschema::draft202012::options().should_validate_formats(true);
    (options.build(schema)).unwrap_or_else(|error| panic!("{error} in {schema}"))
}
