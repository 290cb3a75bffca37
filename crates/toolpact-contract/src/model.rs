//! A checked contract. Every output is a function of these records.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use toolpact_schema::{Json, Map, Origin, Policy, Provider, Schema};

use crate::source::Span;

/// A toolset.
#[derive(Clone, Debug)]
pub struct Contract {
    /// The start of its file, for a finding that has no better place.
    pub span: Span,
    pub name: String,
    pub description: Option<String>,
    pub providers: Vec<Provider>,
    /// Tools' names and descriptions were held to the rules that suit every provider.
    pub portable: bool,
    pub types: Vec<NamedType>,
    pub tools: Vec<Tool>,
    /// The prompts of `no_tool_examples`, which a model should answer without a call.
    pub no_tool_prompts: Vec<String>,
    /// The items of the contract's own `x-rust-derive`.
    pub derives: Vec<(String, Span)>,
    pub variables: Vec<Variable>,
    /// `None` if no tool is deferred.
    pub search: Option<Search>,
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
    pub title: Option<String>,
    pub description: String,
    pub description_span: Span,
    pub strict: bool,
    pub sync: bool,
    pub policy: Policy,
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
}

/// One schema, with the shorthand expanded.
#[derive(Clone, Debug)]
pub struct Document {
    /// What is enforced. `type: Name` is `"$ref": "#/$types/Name"`, and the types that it reaches
    /// stand under `$types`. `nullable`, `clearable` and `x-rust-*` stay as written, and so
    /// does a map-form enum's text, as `x-enum-descriptions` beside `enum` (value to text).
    pub linked: Json,
    /// What a model is shown where a provider needs no other form: plain JSON Schema without our
    /// own keys. Named types are inlined, or stand in `$defs` when recursive. A `parameters` that
    /// uses no shorthand is here exactly as written.
    pub shown: Json,
    /// `linked`, compiled by the run time, and bound to the examples of its variables.
    pub compiled: Arc<Schema>,
    /// Where pointers into `linked` were written.
    pub spans: HashMap<String, Span>,
}

impl Contract {
    /// The entries of `tools`, and then the search tool if there is one.
    pub fn declared_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools
            .iter()
            .chain(self.search.iter().map(|search| &search.tool))
    }

    /// Each tool under its name, and under each of its aliases.
    pub fn tools_by_name(&self) -> HashMap<&str, &Tool> {
        let named = self.declared_tools().flat_map(|tool| {
            tool.aliases
                .iter()
                .chain([&tool.name])
                .map(move |name| (name.as_str(), tool))
        });
        named.collect()
    }

    /// Every schema: the named types, then each tool's arguments and result.
    pub fn documents(&self) -> impl Iterator<Item = (Origin, &Document)> {
        let types = self.types.iter().enumerate();
        let of_tools = self.tools.iter().enumerate().flat_map(|(index, tool)| {
            let returns = tool
                .returns
                .iter()
                .map(move |returns| (Origin::Returns(index), returns));
            [(Origin::Arguments(index), &tool.arguments)]
                .into_iter()
                .chain(returns)
        });
        types
            .map(|(index, named)| (Origin::Type(index), &named.schema))
            .chain(of_tools)
    }
}

impl Document {
    /// Where `pointer` was written, or else the nearest thing that holds it.
    pub fn span(&self, pointer: &str) -> Span {
        span_at(&self.spans, pointer)
    }
}

pub(crate) fn span_at(spans: &HashMap<String, Span>, mut pointer: &str) -> Span {
    while !spans.contains_key(pointer)
        && let Some((parent, _)) = pointer.rsplit_once('/')
    {
        pointer = parent;
    }
    let span = spans.get(pointer).or_else(|| spans.values().min());
    span.expect("a schema has the span of its key").clone()
}
