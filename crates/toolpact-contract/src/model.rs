//! A checked contract. Every output is a function of these records.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use toolpact_manifest::{MaxResult, Origin, Policy, Provider, has_output_format};
use toolpact_schema::{Json, Map, Schema, ShapeRef, TYPES_KEY, filled_in};

use crate::{enum_descriptions::value_name, source::Span};

/// A toolset.
#[derive(Clone, Debug)]
pub struct Contract {
    /// The start of its file, for a finding that has no better place.
    pub span: Span,
    pub name: String,
    pub description: Option<String>,
    pub description_span: Span,
    pub providers: Vec<Provider>,
    /// Tools' names and descriptions were held to the rules that suit every provider.
    pub portable: bool,
    /// For the tools that do not say.
    pub strict: bool,
    /// For the tools that do not say.
    pub defers_tools: bool,
    pub types: Vec<NamedType>,
    pub tools: Vec<Tool>,
    /// The prompts of `no_tool_examples`, which a model should answer without a call.
    pub no_tool_prompts: Vec<String>,
    pub cases: Vec<Case>,
    /// The items of the contract's own `x-rust-derive`.
    pub derives: Vec<(String, Span)>,
    pub variables: Vec<Variable>,
    /// `None` if no tool is deferred.
    pub search: Option<Search>,
    pub errors: Vec<ErrorText>,
    /// Each entry of `outputs`, as the strict tool that takes that type as its arguments.
    pub outputs: Vec<Tool>,
    /// For the tools that do not say.
    pub max_result: Option<MaxResult>,
    /// Where the hint of `max_result` is written.
    pub hint_span: Option<Span>,
}

/// An entry of `errors`.
#[derive(Clone, Debug)]
pub struct ErrorText {
    pub name: String,
    pub name_span: Span,
    pub text: String,
    pub text_span: Span,
}

/// An entry of `variables`.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub description: Option<String>,
    /// A string or a list of strings, which also gives the variable's type.
    pub example: Json,
}

/// How a model finds the deferred tools.
#[derive(Clone, Debug)]
pub struct Search {
    pub tool: Tool,
    /// The most tools that one search finds.
    pub limit: usize,
}

/// An entry of `types`.
#[derive(Clone, Debug)]
pub struct NamedType {
    pub name: String,
    pub name_span: Span,
    /// Linked as `{"$ref": "#/$types/Name", "$types": {...}}`, so that a type's pointers are the
    /// same here as in every tool that uses it.
    pub schema: Document,
}

/// An entry of `tools`.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub name_span: Span,
    /// The tool's own `x-rust-name`.
    pub rust_name: Option<(String, Span)>,
    /// Its `x-rust-trait`, or that of its file.
    pub rust_trait: Option<(String, Span)>,
    pub title: Option<String>,
    pub description: String,
    pub description_span: Span,
    pub strict: bool,
    pub sync: bool,
    pub policy: Policy,
    pub approval_message: Option<(String, Span)>,
    /// With what it takes from the contract's.
    pub max_result: Option<MaxResult>,
    /// Where its own hint of `max_result` is written.
    pub hint_span: Option<Span>,
    /// A closed, empty object when the tool has neither `args` nor `parameters`.
    pub arguments: Document,
    pub returns: Option<Document>,
    /// MCP's hints, as an object.
    pub annotations: Option<Json>,
    pub examples: Vec<Example>,
    pub tags: Vec<String>,
    /// Other names that it can be called by.
    pub aliases: Vec<String>,
    /// Its `x-*` keys, apart from those for Rust.
    pub extensions: Map,
    /// The example of each variable that it needs.
    pub variables: Map,
    pub provider_options: BTreeMap<Provider, Map>,
    /// Whether it is hidden until a search finds it.
    pub is_deferred: bool,
    /// Whether it is the search tool, which has no entry in `tools`.
    pub is_search: bool,
}

/// A call that the tool's author holds to be right.
#[derive(Clone, Debug)]
pub struct Example {
    pub prompt: Option<String>,
    pub arguments: Json,
    pub answer: Option<Answer>,
}

/// What a tool gives back in an example or a case. No declaration has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    Result(Json),
    /// The name of one of the contract's errors, and the values of its placeholders.
    Error(String, Json),
}

/// An entry of `cases`: a conversation for `eval` to go on with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub history: Vec<Message>,
    pub prompt: String,
    /// Any one of them is right.
    pub expected: Vec<Expectation>,
}

/// One step of a case's history.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    User(String),
    Assistant(String),
    Call {
        tool: String,
        arguments: Json,
        answer: Option<Answer>,
    },
}

/// A right answer to a case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expectation {
    /// `None` expects no call.
    pub tool: Option<String>,
    /// Only those that are compared.
    pub arguments: Json,
}

/// One schema, with the shorthand expanded.
#[derive(Clone, Debug)]
pub struct Document {
    /// What is enforced. `type: Name` is `"$ref": "#/$types/Name"`, and the types that it reaches
    /// stand under `$types`. `nullable`, `clearable` and `x-rust-*` stay as written, and so
    /// does a map-form enum's text, as `$enumDescriptions` beside `enum` (value to text).
    pub linked: Json,
    /// What a model is shown where a provider needs no other form: plain JSON Schema without our
    /// own keys. Named types are inlined, or stand in `$defs` when recursive. A `parameters` that
    /// uses no shorthand is here exactly as written.
    pub shown: Json,
    /// `linked`, compiled by the run time, and bound to the examples of its variables.
    pub compiled: Arc<Schema>,
    /// Where pointers into `linked` were written.
    pub(crate) spans: Spans,
}

/// Where the keys of a linked schema were written, by their pointers.
#[derive(Clone, Debug)]
pub(crate) struct Spans {
    pub(crate) of_root: HashMap<String, Span>,
    /// Those of all the contract's named types.
    pub(crate) of_types: Arc<HashMap<String, Span>>,
}

impl Contract {
    /// The entries of `tools`, and then the search tool if there is one.
    pub fn declared_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools
            .iter()
            .chain(self.search.iter().map(|search| &search.tool))
    }

    /// The declared tools, and the outputs if `provider` has a form for them.
    pub fn sent_to(&self, provider: Provider) -> impl Iterator<Item = &Tool> {
        let has_outputs = has_output_format(provider);
        let outputs = self.outputs.iter().filter(move |_| has_outputs);
        self.declared_tools().chain(outputs)
    }

    /// The sentence of the error `name`, with these values for its placeholders.
    pub fn error_sentence(&self, name: &str, values: &Json) -> String {
        let error = self.errors.iter().find(|error| error.name == name);
        let text = error.map_or("", |error| error.text.trim());
        filled_in(text, |name| {
            Some(values.get(name).map_or("…".to_owned(), value_name))
        })
    }

    /// The named type of an entry of `outputs`, and its index.
    pub fn type_of_output(&self, output: &Tool) -> (usize, &NamedType) {
        let mut types = self.types.iter().enumerate();
        let found = types.find(|(_, named)| {
            named.schema.linked.get("$ref") == output.arguments.linked.get("$ref")
        });
        found.expect("an output is one of the named types")
    }

    /// Each tool under its name, and under each of its aliases.
    pub fn tools_by_name(&self) -> HashMap<&str, &Tool> {
        let mut tools = HashMap::new();
        for tool in self.declared_tools() {
            for name in tool.aliases.iter().chain([&tool.name]) {
                tools.insert(name.as_str(), tool);
            }
        }
        tools
    }

    /// Every schema: the named types, then each tool's arguments and result.
    pub fn documents(&self) -> impl Iterator<Item = (Origin, &Document)> {
        let mut documents = Vec::new();
        for (index, named) in self.types.iter().enumerate() {
            documents.push((Origin::Type(index), &named.schema));
        }
        for (index, tool) in self.tools.iter().enumerate() {
            documents.push((Origin::Arguments(index), &tool.arguments));
            if let Some(returns) = &tool.returns {
                documents.push((Origin::Returns(index), returns));
            }
        }
        documents.into_iter()
    }
}

impl Document {
    /// Where `pointer` was written, or else the nearest thing that holds it.
    pub fn span(&self, pointer: &str) -> Span {
        self.spans.nearest(pointer)
    }

    /// Whether it uses this named type, directly or not.
    pub fn uses_type(&self, name: &str) -> bool {
        self.linked
            .get(TYPES_KEY)
            .is_some_and(|types| types.get(name).is_some())
    }

    /// Whether the key at `pointer` was written, and is not one that shorthand has added.
    pub(crate) fn is_written(&self, pointer: &str) -> bool {
        self.spans.get(pointer).is_some()
    }

    /// Where the field, item or variant at `shape_ref` was written.
    pub(crate) fn span_of(&self, shape_ref: &ShapeRef) -> Span {
        self.span(self.compiled.pointer_of(shape_ref))
    }
}

/// A schema with the named types that it uses, on its way to being a [`Document`].
pub(crate) struct LinkedSchema<'a> {
    pub(crate) json: &'a Json,
    pub(crate) spans: &'a Spans,
}

impl<'a> LinkedSchema<'a> {
    pub(crate) fn span(&self, pointer: &str) -> Span {
        self.spans.nearest(pointer)
    }

    /// The pointer and the schema that the `$ref` of `schema` leads to.
    pub(crate) fn target(&self, schema: &'a Json) -> Option<(&'a str, &'a Json)> {
        let pointer = schema.str_at("$ref")?.strip_prefix('#')?;
        Some((pointer, self.json.pointer(pointer)?))
    }
}

impl Spans {
    fn get(&self, pointer: &str) -> Option<&Span> {
        self.of_root
            .get(pointer)
            .or_else(|| self.of_types.get(pointer))
    }

    fn nearest(&self, mut pointer: &str) -> Span {
        while self.get(pointer).is_none()
            && let Some((parent, _)) = pointer.rsplit_once('/')
        {
            pointer = parent;
        }
        let span = self.get(pointer).or_else(|| self.of_root.values().min());
        span.expect("a schema has the span of its key").clone()
    }
}
