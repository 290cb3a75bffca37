//! A tool that is defined in Rust, or from data at run time.

use std::{any::TypeId, fmt, future::ready, sync::Arc, time::Duration};

use indexmap::IndexSet;
use serde_json::Value;
use toolpact_manifest::{ApprovalMode, DeclarationParts, LazySchema, Manifest, Provider, Spec};
use toolpact_schema::{
    ArgumentError, Json, Keyword, MAX_DEPTH, Map, Repair, Role, escape_as_json,
    subschemas::{remove_hidden_keys, rewrite, walk},
};

use super::{
    bind::Bindings,
    errors::{RegistryError, invalid_declaration},
    futures::Running,
    info::ToolInfo,
    registry::Registry,
    toolset::{Arguments, Runner, Toolset},
};
use crate::{
    approval::Approval, invocation::Invocation, output::Output, tool_error::ToolError,
    typed_call::ContractTool,
};

type Handler<C> = Box<dyn for<'a> Fn(Invocation<'a, C>, Value) -> Running<'a> + Send + Sync>;
type Predicate<C> = Box<dyn Fn(Invocation<'_, C>, &Value) -> Approval + Send + Sync>;

/// A tool without a contract. Its schema is enforced like a contract's, and is sent to every
/// provider as written, without `$comment` and `x-*` keys, and never strict.
///
/// ```
/// use toolpact::{Registry, Tool};
///
/// let schema = r#"{"type": "object", "properties": {"text": {"type": "string"}}}"#;
/// let echo = Tool::new("echo", "Repeats the text.", schema)?
///     .handler(|_cx, arguments| async move { Ok(arguments.into()) });
/// let registry = Registry::<()>::new().with(echo)?;
/// # Ok::<(), toolpact::RegistryError>(())
/// ```
pub struct Tool<C> {
    pub(super) spec: Spec,
    code: Closures<C>,
}

/// The code of a run-time tool.
struct Closures<C> {
    handler: Option<Handler<C>>,
    predicate: Option<Predicate<C>>,
}

impl<C: 'static> Tool<C> {
    /// `parameters` is a JSON Schema, as text. Until it has a handler, the tool is declaration-only.
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        parameters: &str,
    ) -> Result<Self, RegistryError> {
        let name = name.into();
        let description = description.into();
        let invalid = |reason: String| invalid_declaration(&name, escape_as_json(&reason));
        let parameters = Json::parse_within(parameters.trim_start_matches('\u{feff}'), MAX_DEPTH)
            .map_err(|error| invalid(error.to_string()))?;
        if parameters.get("type") != Some(&"object".into()) {
            return Err(invalid(r#"its root must say `"type": "object"`"#.into()));
        }
        if let Some((pointer, key)) = unenforced_keyword(&parameters) {
            return Err(invalid(format!(
                "#{pointer}: `{key}` would not be enforced"
            )));
        }
        let arguments = LazySchema::checked(&parameters, true).map_err(|errors| {
            let reasons: Vec<_> = errors
                .iter()
                .map(|error| format!("#{}: {}", error.pointer, error.message))
                .collect();
            invalid(reasons.join("; "))
        })?;
        let parts = DeclarationParts {
            name: &name,
            description: &description,
            parameters: as_declared(&parameters),
            ..Default::default()
        };
        Ok(Self::of_spec(Spec::at_run_time(&parts, arguments)))
    }

    pub(super) fn of_spec(spec: Spec) -> Self {
        Self {
            spec,
            code: Closures {
                handler: None,
                predicate: None,
            },
        }
    }

    /// Sets what the tool does. The arguments have been checked, and have their defaults. Copy
    /// what the future needs out of the context before it starts.
    #[must_use]
    pub fn handler<F>(
        self,
        handler: impl Fn(Invocation<'_, C>, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        self.borrowing_handler(move |cx, arguments| Box::pin(handler(cx, arguments)))
    }

    pub(super) fn borrowing_handler(
        mut self,
        handler: impl for<'a> Fn(Invocation<'a, C>, Value) -> Running<'a> + Send + Sync + 'static,
    ) -> Self {
        self.spec.policy.declaration_only = false;
        self.code.handler = Some(Box::new(handler));
        self
    }

    /// Makes the calls for which `predicate` holds wait for approval.
    #[must_use]
    pub fn needs_approval<A: Into<Approval>>(
        mut self,
        predicate: impl Fn(Invocation<'_, C>, &Value) -> A + Send + Sync + 'static,
    ) -> Self {
        self.spec.policy.approval = ApprovalMode::Conditional;
        self.code.predicate = Some(Box::new(move |cx, arguments| {
            predicate(cx, arguments).into()
        }));
        self
    }

    /// As a contract's `max_invocations`.
    #[must_use]
    pub fn max_invocations(mut self, limit: u64) -> Self {
        self.spec.policy.max_invocations = Some(limit);
        self
    }

    /// As a contract's `max_invocation_exceptions`.
    #[must_use]
    pub fn max_invocation_exceptions(mut self, limit: u64) -> Self {
        self.spec.policy.max_invocation_exceptions = Some(limit);
        self
    }

    /// The time that the handler may take.
    #[must_use]
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.spec.policy.timeout = Some(limit);
        self
    }

    /// Adds a tag, for [`Registry::tagged`](crate::Registry::tagged).
    #[must_use]
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.spec.tags.push(tag.into());
        self
    }

    /// Declares the tool to these providers alone, so that its name need only suit them.
    #[must_use]
    pub fn providers(mut self, providers: &[Provider]) -> Self {
        self.spec.portable = false;
        self.spec
            .declarations
            .retain(|provider, _| providers.contains(provider));
        self
    }
}

/// The first keyword that only a contract gives a meaning, or that nothing does, with its schema's pointer.
fn unenforced_keyword(parameters: &Json) -> Option<(String, &'static str)> {
    let is_unenforced = |keyword: &Keyword| {
        let of_contracts = [Keyword::EnumFrom, Keyword::Fields, Keyword::Extends];
        keyword.role() == Role::Unsupported || of_contracts.contains(keyword)
    };
    let mut found = None;
    walk(parameters, "", &mut |pointer, schema| {
        let keys = schema.as_object().into_iter().flat_map(Map::keys);
        let mut keywords = keys.filter_map(|key| Keyword::named(key));
        if let Some(keyword) = keywords.find(is_unenforced) {
            found.get_or_insert((pointer.to_owned(), keyword.name()));
        }
    });
    found
}

/// `parameters` without private keys, and without repeated values, which some clients refuse.
pub(super) fn as_declared(parameters: &Json) -> Json {
    rewrite(parameters, "", &mut |_, schema| {
        let Some(keywords) = schema.as_object_mut() else {
            return;
        };
        remove_hidden_keys(keywords);
        if let Some(Json::Array(values)) = keywords.get("enum") {
            let distinct: IndexSet<_> = values.iter().cloned().collect();
            keywords["enum"] = Json::array(distinct);
        }
    })
}

impl<C> Runner<C> for Closures<C> {
    fn read(
        &self,
        tool: &ToolInfo,
        text: &str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments, ArgumentError> {
        let accepted = tool.arguments().read(text, tool.spec.strict)?;
        *repairs = accepted.repairs;
        Ok(Box::new(accepted.arguments.to_value()))
    }

    fn needs_approval<'a>(
        &'a self,
        cx: Invocation<'a, C>,
        arguments: &'a Arguments,
    ) -> Option<Running<'a, Approval>> {
        let approval = self.predicate.as_ref()?(cx, arguments.downcast_ref()?);
        Some(Box::pin(ready(Ok(approval))))
    }

    fn run<'a>(&'a self, cx: Invocation<'a, C>, arguments: Arguments) -> Option<Running<'a>> {
        Some(self.handler.as_ref()?(cx, *arguments.downcast().ok()?))
    }
}

impl<C: 'static> From<Tool<C>> for Toolset<C> {
    /// A toolset of one tool, under that tool's name.
    fn from(tool: Tool<C>) -> Self {
        let mut toolset = Self::new(&tool.spec.name);
        toolset.push(Arc::new(tool.spec), None, Arc::new(tool.code));
        toolset
    }
}

/// A contract's tools without generated code, bound to `variables`. `answer` gets a tool's index and a
/// call's arguments. Every `conditional` call waits for approval.
pub fn untyped_registry(
    manifest: Manifest,
    variables: Map,
    answer: impl Fn(usize, &Value) -> Result<Output, ToolError> + Send + Sync + 'static,
) -> Result<Registry<()>, RegistryError> {
    let call_type = TypeId::of::<Manifest>();
    let answer = Arc::new(answer);
    let mut toolset = Toolset::new(manifest.name);
    toolset.description = manifest.description;
    for (index, spec) in manifest.tools.into_iter().enumerate() {
        let answer = answer.clone();
        let tool = Tool::of_spec(Arc::unwrap_or_clone(spec));
        let tool = tool.handler(move |_, arguments| ready(answer(index, &arguments)));
        let origin = ContractTool { call_type, index };
        toolset.push(Arc::new(tool.spec), Some(origin), Arc::new(tool.code));
    }
    Registry::new().with(toolset)?.bind(Bindings {
        call_type,
        values: Arc::new(variables),
    })
}

impl<C> fmt::Debug for Tool<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool")
            .field("name", &self.spec.name)
            .finish_non_exhaustive()
    }
}
