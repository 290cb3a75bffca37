//! A named group of tools that share a context type.

use std::{any::Any, fmt, sync::Arc};

use toolpact_manifest::{ApprovalMode, SearchSpec, Spec};
use toolpact_schema::{ArgumentError, Repair};

use super::{futures::Running, info::ToolInfo, prefix::Renaming};
use crate::{approval::Approval, invocation::Invocation, output::Output, typed_call::ContractTool};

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

    /// `None` when the tool has no rule, so that every call waits.
    fn needs_approval<'a>(
        &'a self,
        cx: Invocation<'a, C>,
        arguments: &'a Arguments,
    ) -> Option<Running<'a, Approval>>;

    /// `None` when the tool has no handler.
    fn run<'a>(&'a self, cx: Invocation<'a, C>, arguments: Arguments) -> Option<Running<'a>>;
}

/// A contract's tools with their handler, or a group of run-time [`Tool`](crate::Tool)s.
///
/// A generated `Tools` converts into one: `Toolset::from(tools::Tools(handler))`.
pub struct Toolset<C> {
    pub(super) name: String,
    pub(crate) description: Option<String>,
    pub(super) tools: Vec<Entry<C>>,
    pub(crate) search: Option<SearchSpec>,
}

type FormatHook = Arc<dyn Fn(&Output) -> Output + Send + Sync>;

/// A tool in a toolset or a registry: its description, its code and its `format_result` hook.
pub(super) struct Entry<C> {
    pub(super) info: ToolInfo,
    pub(super) runner: Arc<dyn Runner<C>>,
    pub(super) format_hook: Option<FormatHook>,
}

impl<C> Clone for Entry<C> {
    fn clone(&self) -> Self {
        Self {
            info: self.info.clone(),
            runner: self.runner.clone(),
            format_hook: self.format_hook.clone(),
        }
    }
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

    /// Puts `prefix`, such as `billing_`, before every name, also where a description names one of
    /// these tools. The registry checks the new names.
    #[must_use]
    pub fn prefixed(mut self, prefix: &str) -> Self {
        let names = Vec::from_iter(self.tools.iter().map(|tool| tool.info.name.clone()));
        let renaming = Renaming {
            prefix,
            names: names.iter().map(String::as_str).collect(),
        };
        self.description = self.description.map(|text| renaming.in_text(&text));
        for Entry { info, .. } in &mut self.tools {
            info.spec = Arc::new(renaming.in_tool(&info.spec));
            info.name.insert_str(0, prefix);
        }
        self
    }

    /// Makes every call of the tools for which `is_chosen` holds wait for approval.
    #[must_use]
    pub fn require_approval(self, is_chosen: impl Fn(&ToolInfo) -> bool) -> Self {
        self.change_tools(is_chosen, |spec| {
            spec.policy.approval = ApprovalMode::Always
        })
    }

    /// Hides the tools for which `is_chosen` holds until a search finds them, as `defer_loading` does.
    #[must_use]
    pub fn defer_loading(self, is_chosen: impl Fn(&ToolInfo) -> bool) -> Self {
        self.change_tools(is_chosen, |spec| spec.is_deferred = true)
    }

    fn change_tools(
        mut self,
        is_chosen: impl Fn(&ToolInfo) -> bool,
        change: fn(&mut Spec),
    ) -> Self {
        for Entry { info, .. } in &mut self.tools {
            if is_chosen(info) {
                change(Arc::make_mut(&mut info.spec));
            }
        }
        self
    }

    /// Fits the toolset to a registry whose context holds this one: `map_context(|app: &App| &app.user)`.
    pub fn map_context<D: 'static>(
        self,
        part: impl Fn(&D) -> &C + Send + Sync + 'static,
    ) -> Toolset<D> {
        let part: Projection<D, C> = Arc::new(part);
        let tools = self.tools.into_iter().map(|tool| Entry {
            info: tool.info,
            runner: Arc::new(WithMappedContext {
                runner: tool.runner,
                part: part.clone(),
            }),
            format_hook: tool.format_hook,
        });
        Toolset {
            name: self.name,
            description: self.description,
            tools: tools.collect(),
            search: self.search,
        }
    }

    pub(crate) fn push(
        &mut self,
        spec: Arc<Spec>,
        origin: Option<ContractTool>,
        runner: Arc<dyn Runner<C>>,
    ) {
        let mut info = ToolInfo::unregistered(spec);
        info.origin = origin;
        self.tools.push(Entry {
            info,
            runner,
            format_hook: None,
        });
    }
}

impl<C> fmt::Debug for Toolset<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tools: Vec<_> = self.tools.iter().map(|tool| &tool.info.name).collect();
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

    fn needs_approval<'a>(
        &'a self,
        cx: Invocation<'a, D>,
        arguments: &'a Arguments,
    ) -> Option<Running<'a, Approval>> {
        self.runner
            .needs_approval(cx.with_context((self.part)(cx.context())), arguments)
    }

    fn run<'a>(&'a self, cx: Invocation<'a, D>, arguments: Arguments) -> Option<Running<'a>> {
        self.runner
            .run(cx.with_context((self.part)(cx.context())), arguments)
    }
}
