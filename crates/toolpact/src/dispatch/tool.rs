//! A tool that is defined in Rust, or from data at run time.

use std::{fmt, sync::Arc, time::Duration};

use serde_json::Value;
use toolpact_schema::{
    Approval, ArgumentError, DeclarationParts, Json, LazySchema, MAX_DEPTH, Policy, Provider,
    Repair, Spec, envelope, escape_as_json,
};

use super::{
    errors::RegistryError,
    futures::Running,
    info::ToolInfo,
    toolset::{Arguments, Runner, Toolset},
};
use crate::{invocation::Invocation, output::Output, tool_error::ToolError};

type Handler<C> = Box<dyn for<'a> Fn(Invocation<'a, C>, Value) -> Running<'a> + Send + Sync>;
type Predicate<C> = Box<dyn Fn(Invocation<'_, C>, &Value) -> bool + Send + Sync>;

/// A tool without a contract. Its schema is enforced like a contract's, and is sent to every
/// provider as written, never strict.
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
    spec: Spec,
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
        let (name, description) = (name.into(), description.into());
        let invalid = |reason: String| RegistryError::InvalidSchema {
            tool: name.clone(),
            reason: escape_as_json(&reason),
        };
        let parameters = Json::parse_within(parameters.trim_start_matches('\u{feff}'), MAX_DEPTH)
            .map_err(|error| invalid(error.to_string()))?;
        if parameters.get("type") != Some(&"object".into()) {
            return Err(invalid(r#"its root must say `"type": "object"`"#.into()));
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
            parameters,
            ..Default::default()
        };
        let declarations = Provider::ALL
            .iter()
            .map(|provider| (*provider, envelope(*provider, parts.clone()).to_raw()));
        let spec = Spec {
            declarations: declarations.collect(),
            name,
            description,
            strict: false,
            portable: true,
            tags: Vec::new(),
            aliases: Vec::new(),
            extensions: Default::default(),
            policy: Policy {
                declaration_only: true,
                ..Policy::default()
            },
            arguments,
            returns: None,
            strict_cost: (0, 0),
            is_deferred: false,
            variables: Vec::new(),
        };
        Ok(Self {
            spec,
            code: Closures {
                handler: None,
                predicate: None,
            },
        })
    }

    /// Sets what the tool does. The arguments have been checked, and have their defaults. Copy
    /// what the future needs out of the context before it starts.
    #[must_use]
    pub fn handler<F>(
        mut self,
        handler: impl Fn(Invocation<'_, C>, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        self.spec.policy.declaration_only = false;
        self.code.handler = Some(Box::new(move |cx, arguments| {
            Box::pin(handler(cx, arguments))
        }));
        self
    }

    /// Makes the calls for which `predicate` holds wait for approval.
    #[must_use]
    pub fn needs_approval(
        mut self,
        predicate: impl Fn(Invocation<'_, C>, &Value) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.spec.policy.approval = Approval::Conditional;
        self.code.predicate = Some(Box::new(predicate));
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

    fn needs_approval(&self, cx: Invocation<'_, C>, arguments: &Arguments) -> bool {
        (self.predicate.as_ref().zip(arguments.downcast_ref()))
            .is_none_or(|(predicate, arguments)| predicate(cx, arguments))
    }

    fn run<'a>(&'a self, cx: Invocation<'a, C>, arguments: Arguments) -> Option<Running<'a>> {
        Some(self.handler.as_ref()?(cx, *arguments.downcast().ok()?))
    }
}

impl<C: 'static> From<Tool<C>> for Toolset<C> {
    /// A toolset of one tool, under that tool's name.
    fn from(tool: Tool<C>) -> Self {
        let mut toolset = Self::new(&tool.spec.name);
        toolset.push(Arc::new(tool.spec), 0, Arc::new(tool.code));
        toolset
    }
}

impl<C> fmt::Debug for Tool<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool")
            .field("name", &self.spec.name)
            .finish_non_exhaustive()
    }
}
