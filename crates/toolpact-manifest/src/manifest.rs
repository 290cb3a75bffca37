//! The manifest: all that the run time knows about a contract. The build writes it as JSON, and
//! generated code embeds it.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use toolpact_schema::{Json, Schema, ShapeId};

use crate::{
    envelope::{DeclarationParts, envelope},
    lazy_schema::{DefinitionTable, LazySchema},
    provider::Provider,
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
    /// The sentence of each of the contract's `errors`.
    pub errors: Vec<String>,
    /// The contract's `outputs`, each declared as a strict tool that takes that type.
    pub outputs: Vec<Arc<Spec>>,
    /// The named types that all those schemas use.
    pub definitions: DefinitionTable,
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
    /// Reads the JSON that the build wrote.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self::linked)
    }

    /// Gives every schema the `definitions`, without which it cannot be compiled.
    #[must_use]
    pub fn linked(mut self) -> Self {
        let link = |schema: &mut LazySchema| schema.definitions = self.definitions.clone();
        let search = self.search.as_mut().map(|search| &mut search.tool);
        for spec in self.tools.iter_mut().chain(&mut self.outputs).chain(search) {
            let spec = Arc::make_mut(spec);
            link(&mut spec.arguments);
            spec.returns.iter_mut().for_each(link);
        }
        self.types.iter_mut().for_each(link);
        self
    }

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
pub struct OwnTypeSamples {
    /// The value of `x-rust-type`.
    pub own_type: String,
    /// The file and the line that have it.
    pub written_at: String,
    pub origin: Origin,
    pub shape: ShapeId,
    pub values: Vec<Json>,
    pub clearings: Vec<Clearing>,
}

/// Two values that a type must tell apart, since one clears a field that the other leaves out.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Clearing {
    pub key: String,
    pub cleared: Json,
    pub left_out: Json,
}

/// One tool: its schemas, its policy and its declaration for each provider.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Spec {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub annotations: Option<serde_json::Value>,
    /// Those of a deferred tool's examples, which a search finds it by.
    pub prompts: Vec<String>,
    pub strict: bool,
    /// Whether its name must suit every provider, and not only those of `declarations`.
    pub portable: bool,
    pub tags: Vec<String>,
    pub aliases: Vec<String>,
    /// The tool's `x-*` keys.
    pub extensions: BTreeMap<String, serde_json::Value>,
    pub policy: Policy,
    pub approval_message: Option<String>,
    pub max_result: Option<MaxResult>,
    /// Whether its arguments have any, which is known without compiling them.
    pub has_secrets: bool,
    pub is_deferred: bool,
    /// The names of the variables that it needs.
    pub variables: Vec<String>,
    pub arguments: LazySchema,
    pub returns: Option<LazySchema>,
    pub declarations: BTreeMap<Provider, Box<RawValue>>,
    /// The optional fields and the unions that it takes of Anthropic's budgets.
    pub strict_cost: (usize, usize),
}

impl Spec {
    /// A declaration-only tool that no contract has. Every provider gets its parameters as they are.
    pub fn at_run_time(parts: &DeclarationParts<'_>, arguments: LazySchema) -> Self {
        let mut declarations = BTreeMap::new();
        for &provider in Provider::ALL {
            declarations.insert(provider, envelope(provider, parts.clone()).to_raw());
        }
        Self {
            name: parts.name.to_owned(),
            title: parts.title.map(str::to_owned),
            description: parts.description.to_owned(),
            annotations: parts.annotations.as_ref().map(Json::to_value),
            prompts: Vec::new(),
            strict: false,
            portable: true,
            tags: Vec::new(),
            aliases: Vec::new(),
            extensions: BTreeMap::new(),
            policy: Policy {
                declaration_only: true,
                ..Policy::default()
            },
            approval_message: None,
            max_result: None,
            has_secrets: arguments.get().has_secrets(),
            is_deferred: false,
            variables: Vec::new(),
            arguments,
            returns: None,
            declarations,
            strict_cost: (0, 0),
        }
    }
}

impl SearchSpec {
    /// The name of the search tool, unless a contract says otherwise. So it is with the next three.
    pub const NAME: &str = "search_tools";
    /// Its description.
    pub const DESCRIPTION: &str = "Finds more tools. Many tools are not listed until a search has found them, so search \
        before you decide that something cannot be done. The tools that it finds can be called from then on.";
    /// That of its one argument.
    pub const QUERY_DESCRIPTION: &str =
        "A few words for the action and its object, such as \"create invoice\".";
    /// The most tools that one search finds.
    pub const LIMIT: usize = 5;
}

/// For deferred tools that come with no contract.
impl Default for SearchSpec {
    fn default() -> Self {
        let query = Json::object([
            ("type", "string".into()),
            ("description", Self::QUERY_DESCRIPTION.into()),
        ]);
        let parameters = Json::object([
            ("type", "object".into()),
            ("properties", Json::object([("query", query)])),
            ("required", Json::array(["query"])),
            ("additionalProperties", false.into()),
        ]);
        let arguments = LazySchema::new(&parameters, true);
        let parts = DeclarationParts {
            name: Self::NAME,
            description: Self::DESCRIPTION,
            parameters,
            ..DeclarationParts::default()
        };
        Self {
            tool: Arc::new(Spec::at_run_time(&parts, arguments)),
            limit: Self::LIMIT,
        }
    }
}

/// A tool's `max_result`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MaxResult {
    /// The most that a model reads of one result.
    pub bytes: usize,
    /// What it reads after a result that was cut.
    pub hint: Option<String>,
}

/// What stands between a valid call and its handler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Policy {
    pub approval: ApprovalMode,
    pub declaration_only: bool,
    pub max_invocations: Option<u64>,
    pub max_invocation_exceptions: Option<u64>,
    pub timeout: Option<Duration>,
}

/// A tool's `approval_mode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum ApprovalMode {
    #[default]
    Never,
    Always,
    Conditional,
}

impl ApprovalMode {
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
