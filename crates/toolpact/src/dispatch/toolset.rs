//! A named group of tools that share a context type.

use std::{any::Any, fmt, sync::Arc};

use toolpact_schema::{ArgumentError, Repair, SearchSpec, Spec};

use super::{futures::Running, info::ToolInfo};
use crate::invocation::Invocation;

/// Checked arguments, in a type that only the runner which read them knows.
pub(crate) type Arguments = Box<dyn Any + Send>;

/// One tool's code, behind a trait object: it reads the arguments, decides on approval and runs the
/// handler.
pub(crate) trait Runner<C>: Send + Sync {
    fn read(
        &self,
        tool: &ToolInfo,
        text: &str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments, ArgumentError>;

    fn needs_approval(&self, cx: Invocation<'_, C>, arguments: &Arguments) -> bool;

    /// `None` when the tool has no handler.
    fn run<'a>(&'a self, cx: Invocation<'a, C>, arguments: Arguments) -> Option<Running<'a>>;
}

/// A contract's tools with their handler, or a group of run-time [`Tool`](crate::Tool)s.
///
/// A generated `Tools` converts into one: `Toolset::from(tools::Tools(handler))`.
pub struct Toolset<C> {
    pub(super) name: String,
    pub(crate) description: Option<String>,
    pub(super) tools: Vec<ToolsetEntry<C>>,
    pub(crate) search: Option<SearchSpec>,
}

/// A tool in a toolset. Its name includes any prefix.
pub(super) struct ToolsetEntry<C> {
    pub(super) name: String,
    pub(super) spec: Arc<Spec>,
    /// As in [`ToolInfo`].
    pub(super) contract_id: usize,
    pub(super) runner: Arc<dyn Runner<C>>,
}

impl<C: 'static> Toolset<C> {
    /// A toolset with no tools yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: None,
            tools: Vec::new(),
            search: None,
        }
    }

    /// Sets what the toolset is for.
    #[must_use]
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = Some(text.into());
        self
    }

    /// Adds a run-time tool, or all the tools of another toolset.
    #[must_use]
    pub fn with(mut self, tools: impl Into<Self>) -> Self {
        let other = tools.into();
        self.tools.extend(other.tools);
        self.search = self.search.or(other.search);
        self
    }

    /// Puts `prefix`, such as `billing_`, before every name. The registry checks the new names.
    #[must_use]
    pub fn prefixed(mut self, prefix: &str) -> Self {
        for tool in &mut self.tools {
            tool.name.insert_str(0, prefix);
        }
        self
    }

    /// Fits the toolset to a registry whose context holds this one: `map_context(|app: &App| &app.user)`.
    pub fn map_context<D: 'static>(
        self,
        part: impl Fn(&D) -> &C + Send + Sync + 'static,
    ) -> Toolset<D> {
        let part: Projection<D, C> = Arc::new(part);
        let tools = self.tools.into_iter().map(
            |ToolsetEntry {
                 name,
                 spec,
                 contract_id,
                 runner,
             }| ToolsetEntry {
                name,
                spec,
                contract_id,
                runner: Arc::new(WithMappedContext {
                    runner,
                    part: part.clone(),
                }) as _,
            },
        );
        Toolset {
            name: self.name,
            description: self.description,
            tools: tools.collect(),
            search: self.search,
        }
    }

    pub(crate) fn push(&mut self, spec: Arc<Spec>, contract_id: usize, runner: Arc<dyn Runner<C>>) {
        self.tools.push(ToolsetEntry {
            name: spec.name.clone(),
            spec,
            contract_id,
            runner,
        });
    }
}

impl<C> fmt::Debug for Toolset<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tools: Vec<_> = self.tools.iter().map(|tool| &tool.name).collect();
        f.debug_struct("Toolset")
            .field("name", &self.name)
            .field("tools", &tools)
            .finish()
    }
}

type Projection<D, C> = Arc<dyn Fn(&D) -> &C + Send + Sync>;

/// A runner that needs only a part of the registry's context.
struct WithMappedContext<D, C> {
    runner: Arc<dyn Runner<C>>,
    part: Projection<D, C>,
}

impl<D, C> Runner<D> for WithMappedContext<D, C> {
    fn read(
        &self,
        tool: &ToolInfo,
        text: &str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments, ArgumentError> {
        self.runner.read(tool, text, repairs)
    }

    fn needs_approval(&self, cx: Invocation<'_, D>, arguments: &Arguments) -> bool {
        self.runner
            .needs_approval(cx.with_context((self.part)(cx.context())), arguments)
    }

    fn run<'a>(&'a self, cx: Invocation<'a, D>, arguments: Arguments) -> Option<Running<'a>> {
        self.runner
            .run(cx.with_context((self.part)(cx.context())), arguments)
    }
}
