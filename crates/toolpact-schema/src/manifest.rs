//! The manifest: all that the run time knows about a contract. The build writes it as JSON, and
//! generated code embeds it.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{
    json::{Json, Map},
    provider::Provider,
    rules::SchemaError,
    schema::Schema,
    shape::ShapeId,
};

/// One of a contract's schemas, by the index of its type or tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Origin {
    Type(usize),
    Arguments(usize),
    Returns(usize),
}

/// A whole contract. Crates are released in lockstep, so this is no stored format.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Manifest {
    pub name: String,
    pub description: Option<String>,
    pub types: Vec<LazySchema>,
    pub tools: Vec<Arc<Spec>>,
    /// `None` if no tool is deferred.
    pub search: Option<SearchSpec>,
}

/// The tool with which a model finds deferred tools.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SearchSpec {
    pub tool: Arc<Spec>,
    /// The most tools that one search finds.
    pub limit: usize,
}

impl Manifest {
    /// The schema at `origin`, unless the tool there has no `returns`.
    pub fn schema(&self, origin: Origin) -> Option<&Schema> {
        Some(match origin {
            Origin::Type(index) => self.types[index].get(),
            Origin::Arguments(index) => self.tools[index].arguments.get(),
            Origin::Returns(index) => self.tools[index].returns.as_ref()?.get(),
        })
    }
}

/// Values that the contract allows at one place, and that the user's own type there must take.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Samples {
    /// The value of `x-rust-type`.
    pub own_type: String,
    /// The file and the line that have it.
    pub written_at: String,
    pub origin: Origin,
    pub shape: ShapeId,
    pub values: Vec<Json>,
}

/// One tool: its schemas, its policy and its declaration for each provider.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub strict: bool,
    /// Whether its name must suit every provider, and not only those of `declarations`.
    pub portable: bool,
    pub tags: Vec<String>,
    pub aliases: Vec<String>,
    /// The tool's `x-*` keys.
    pub extensions: BTreeMap<String, serde_json::Value>,
    pub policy: Policy,
    pub is_deferred: bool,
    /// The names of the variables that it needs.
    pub variables: Vec<String>,
    pub arguments: LazySchema,
    pub returns: Option<LazySchema>,
    pub declarations: BTreeMap<Provider, Box<RawValue>>,
    /// The optional fields and the unions that it takes of Anthropic's budgets.
    pub strict_cost: (usize, usize),
}

/// What stands between a valid call and its handler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Policy {
    pub approval: Approval,
    pub declaration_only: bool,
    pub max_invocations: Option<u64>,
    pub max_invocation_exceptions: Option<u64>,
    pub timeout: Option<Duration>,
}

/// A tool's `approval_mode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Approval {
    #[default]
    Never,
    Always,
    Conditional,
}

impl Approval {
    /// Every mode.
    pub const ALL: [Self; 3] = [Self::Never, Self::Always, Self::Conditional];

    /// The word that a contract uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Never => "never_require",
            Self::Always => "always_require",
            Self::Conditional => "conditional",
        }
    }
}

/// A schema that is compiled on first use, so that a program pays only for the tools it calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LazySchema {
    document: Box<RawValue>,
    is_arguments: bool,
    #[serde(skip)]
    compiled: OnceLock<Arc<Schema>>,
    /// The compiled template, and the values to bind it to.
    #[serde(skip)]
    binding: Option<(Arc<Schema>, Arc<Map>)>,
}

impl LazySchema {
    /// `document` must be known to compile.
    pub fn new(document: &Json, is_arguments: bool) -> Self {
        Self {
            document: document.to_raw(),
            is_arguments,
            compiled: OnceLock::new(),
            binding: None,
        }
    }

    /// Compiles it now, for a schema that no build has checked.
    pub fn checked(document: &Json, is_arguments: bool) -> Result<Self, Vec<SchemaError>> {
        let schema = Self::new(document, is_arguments);
        let compiled = schema.compile(document)?;
        schema.compiled.get_or_init(|| compiled.into());
        Ok(schema)
    }

    fn compile(&self, document: &Json) -> Result<Schema, Vec<SchemaError>> {
        if self.is_arguments {
            Schema::compile_arguments(document)
        } else {
            Schema::compile(document)
        }
    }

    /// This schema, with these values for its variables.
    pub fn bound(&self, values: Arc<Map>) -> Self {
        let binding = Some((self.compiled().clone(), values));
        Self {
            compiled: OnceLock::new(),
            binding,
            ..self.clone()
        }
    }

    /// The compiled schema.
    #[inline]
    pub fn get(&self) -> &Schema {
        self.compiled()
    }

    #[inline]
    fn compiled(&self) -> &Arc<Schema> {
        const CHECKED: &str = "the build compiled this schema with the same code";
        self.compiled.get_or_init(|| match &self.binding {
            Some((template, values)) => template.bound(values),
            None => self.compile(&self.document()).expect(CHECKED).into(),
        })
    }

    /// The schema as it was written.
    pub fn document(&self) -> Json {
        Json::parse(self.document.get()).expect("it was written from JSON")
    }
}
