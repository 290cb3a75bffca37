//! The tools that a model may call, and the settings that all conversations share.

use std::{borrow::Cow, collections::HashMap, error::Error, fmt, sync::Arc};

use indexmap::IndexMap;
use toolpact_schema::{
    ArgumentError, MAX_ARGUMENT_BYTES, PORTABLE_NAME, Provider, Spec, nearest, tool_name_rule,
    unknown_tool,
};

use super::{
    declarations::{Declarations, withdraw_output_schemas},
    errors::RegistryError,
    hooks::Hooks,
    info::{ToolInfo, ToolsetInfo},
    middleware::{DynMiddleware, Middleware},
    searcher::{CustomSearch, Searcher},
    toolset::{Runner, Toolset, ToolsetEntry},
    usage::{Counters, Usage},
};
use crate::{
    call::ToolCall,
    output::Output,
    progress::Progress,
    result::{Failure, ToolResult},
};

/// Toolsets under one context type `C`. Build it once; clones and subsets are cheap.
pub struct Registry<C> {
    /// Withdrawn tools stay here, so that other values can bring them back.
    pub(super) tools: Arc<IndexMap<String, Entry<C>>>,
    pub(super) searcher: Option<Arc<Searcher>>,
    /// The name for each alias.
    pub(super) aliases: Arc<HashMap<String, String>>,
    pub(super) layers: Arc<[Arc<dyn DynMiddleware<C>>]>,
    pub(super) hooks: Arc<Hooks>,
    pub(super) settings: Settings,
}

/// What the builder methods of a registry set.
#[derive(Clone)]
pub(super) struct Settings {
    pub(super) max_argument_bytes: usize,
    pub(super) max_result_bytes: Option<usize>,
    pub(super) traces_content: bool,
    pub(super) shared_counters: Option<Arc<Counters>>,
    pub(super) custom_search: Option<CustomSearch>,
    pub(super) prefers_hosted_search: bool,
}

type Hook = Arc<dyn Fn(&Output) -> Output + Send + Sync>;

/// A tool in a registry: its description, its code and its `format_result` hook.
pub(super) struct Entry<C> {
    pub(super) info: ToolInfo,
    pub(super) runner: Arc<dyn Runner<C>>,
    pub(super) format_hook: Option<Hook>,
}

fn check_name(name: &str, spec: &Spec) -> Result<(), RegistryError> {
    let listed = spec
        .declarations
        .keys()
        .map(|provider| tool_name_rule(*provider));
    let mut rules = spec
        .portable
        .then_some(PORTABLE_NAME)
        .into_iter()
        .chain(listed);
    match rules.find(|rule| !rule.allows(name)) {
        Some(rule) => Err(RegistryError::InvalidName {
            tool: name.to_owned(),
            rule: rule.to_string(),
        }),
        None => Ok(()),
    }
}

impl<C> Registry<C> {
    /// A registry with no tools.
    pub fn new() -> Self {
        let settings = Settings {
            max_argument_bytes: MAX_ARGUMENT_BYTES,
            max_result_bytes: None,
            traces_content: false,
            shared_counters: None,
            custom_search: None,
            prefers_hosted_search: false,
        };
        Self {
            tools: Arc::default(),
            searcher: None,
            aliases: Arc::default(),
            layers: Arc::new([]),
            hooks: Arc::default(),
            settings,
        }
    }

    /// Adds a generated `Tools`, a [`Toolset`] or a [`Tool`](crate::Tool). A name that is taken, or
    /// that a provider would refuse, is an error.
    pub fn with(mut self, toolset: impl Into<Toolset<C>>) -> Result<Self, RegistryError> {
        let Toolset {
            name,
            description,
            tools,
            search,
        } = toolset.into();
        let toolset = Arc::new(ToolsetInfo { name, description });
        if let Some(search) = search.filter(|_| self.searcher.is_none()) {
            self.check_free(&search.tool.name, &toolset.name)?;
            self.searcher = Some(Arc::new(Searcher::new(search, toolset.name.clone())));
        }
        for ToolsetEntry {
            name,
            spec,
            contract_id,
            runner,
        } in tools
        {
            check_name(&name, &spec)?;
            let info = ToolInfo {
                name: name.clone(),
                spec,
                toolset: toolset.clone(),
                contract_id,
                bound: None,
            };
            for called in info.aliases().chain([name.clone()]) {
                self.check_free(&called, &toolset.name)?;
            }
            if let Some(searcher) = self.searcher.as_mut().filter(|_| info.is_deferred()) {
                Arc::make_mut(searcher).add(info.clone());
            }
            Arc::make_mut(&mut self.aliases)
                .extend(info.aliases().map(|alias| (alias, name.clone())));
            Arc::make_mut(&mut self.tools).insert(
                name,
                Entry {
                    info,
                    runner,
                    format_hook: None,
                },
            );
        }
        Ok(self)
    }

    /// Checks that `toolset` can have a tool or an alias of this name.
    fn check_free(&self, name: &str, toolset: &str) -> Result<(), RegistryError> {
        let of_tool = self
            .tools
            .get(self.current_name(name))
            .map(|other| &other.info.toolset.name);
        let searcher = self
            .searcher
            .as_ref()
            .filter(|searcher| searcher.spec.tool.name == name);
        match of_tool.or(searcher.map(|searcher| &searcher.toolset)) {
            Some(first) => Err(RegistryError::DuplicateName {
                tool: name.to_owned(),
                first: first.clone(),
                second: toolset.to_owned(),
            }),
            None => Ok(()),
        }
    }

    /// Puts `middleware` around every call. The first one added is the outermost.
    #[must_use]
    pub fn middleware(mut self, middleware: impl Middleware<C>) -> Self {
        self.layers = self
            .layers
            .iter()
            .cloned()
            .chain([Arc::new(middleware) as _])
            .collect();
        self
    }

    /// Changes how a tool's successful results are shown to the model, and so takes the output
    /// schema out of its declarations.
    /// [`ToolResult::returned`](crate::ToolResult::returned) keeps the original.
    pub fn format_result(
        mut self,
        tool: &str,
        format: impl Fn(&Output) -> Output + Send + Sync + 'static,
    ) -> Result<Self, RegistryError> {
        let index = self.index_of(tool)?;
        let entry = &mut Arc::make_mut(&mut self.tools)[index];
        entry.format_hook = Some(Arc::new(format));
        withdraw_output_schemas(Arc::make_mut(&mut entry.info.spec));
        Ok(self)
    }

    /// Gives the model a text for errors of the type `E`, which `?` would otherwise hide. It also finds
    /// them as the `source` of another error, and inside `anyhow::Error`. `None` leaves one hidden.
    ///
    /// ```
    /// use std::io::{Error, ErrorKind};
    ///
    /// let registry = toolpact::Registry::<()>::new().explain_error(|error: &Error| {
    ///     (error.kind() == ErrorKind::NotFound).then(|| "There is no such file.".to_owned())
    /// });
    /// ```
    #[must_use]
    pub fn explain_error<E: Error + Send + Sync + 'static>(
        mut self,
        explain: impl Fn(&E) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Arc::make_mut(&mut self.hooks).add_explainer(explain);
        self
    }

    /// Calls `hook` for each call that ends with a [`Failure`], and for each typed result that breaks
    /// its tool's `returns`. Results are checked only once there is such a hook.
    #[must_use]
    pub fn on_failure(
        mut self,
        hook: impl Fn(&ToolCall, &Failure) + Send + Sync + 'static,
    ) -> Self {
        Arc::make_mut(&mut self.hooks)
            .on_failure
            .push(Arc::new(hook));
        self
    }

    /// Calls `hook` each time that a handler calls [`Invocation::progress`](crate::Invocation::progress).
    #[must_use]
    pub fn on_progress(
        mut self,
        hook: impl Fn(&ToolCall, &Progress) + Send + Sync + 'static,
    ) -> Self {
        Arc::make_mut(&mut self.hooks)
            .on_progress
            .push(Arc::new(hook));
        self
    }

    /// Refuses longer arguments. The default is 4 MiB.
    #[must_use]
    pub fn max_argument_bytes(mut self, limit: usize) -> Self {
        self.settings.max_argument_bytes = limit;
        self
    }

    /// Cuts longer results at a character boundary, and adds a line that says so. Media counts by
    /// its Base64 length, and is kept whole or left out. By default nothing is cut.
    #[must_use]
    pub fn max_result_bytes(mut self, limit: usize) -> Self {
        self.settings.max_result_bytes = Some(limit);
        self
    }

    /// Whether spans record arguments and results, which may be personal data. By default they do not.
    #[must_use]
    pub fn trace_content(mut self, is_on: bool) -> Self {
        self.settings.traces_content = is_on;
        self
    }

    /// Counts limits over all conversations of this registry, its later clones and its subsets,
    /// instead of per conversation. These counts are not in a conversation's state.
    #[must_use]
    pub fn share_limits(mut self) -> Self {
        self.settings.shared_counters.get_or_insert_default();
        self
    }

    /// A tool's registry-wide counts, or `None` without [`share_limits`](Self::share_limits).
    pub fn usage(&self, tool: &str) -> Result<Option<Usage>, RegistryError> {
        self.index_of(tool)?;
        Ok(self
            .settings
            .shared_counters
            .as_ref()
            .map(|counters| counters.usage(self.current_name(tool))))
    }

    /// Sets a tool's registry-wide counts to zero.
    pub fn reset_usage(&self, tool: &str) -> Result<(), RegistryError> {
        self.index_of(tool)?;
        self.settings
            .shared_counters
            .iter()
            .for_each(|counters| counters.reset(self.current_name(tool)));
        Ok(())
    }

    /// The tools, in the order that they were added.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &ToolInfo> + Clone {
        let tools = self.tools.values().map(|entry| &entry.info);
        Vec::from_iter(tools.filter(|tool| !tool.is_withdrawn())).into_iter()
    }

    /// The toolsets that have a tool here.
    pub fn toolsets(&self) -> impl Iterator<Item = &ToolsetInfo> {
        let mut toolsets: Vec<_> = self.tools().map(ToolInfo::toolset).collect();
        toolsets.dedup_by(|next, last| std::ptr::eq(*next, *last));
        toolsets.into_iter()
    }

    /// All the tools as `provider` takes them. [`Conversation::declarations`](crate::Conversation::declarations)
    /// leaves out the deferred ones.
    ///
    /// It is an error if a contract does not list the provider, if a tool's variables are not bound,
    /// or if the tools pass one of the provider's limits.
    pub fn declarations(&self, provider: Provider) -> Result<Declarations, RegistryError> {
        Declarations::of(provider, self.tools())
    }

    pub(super) fn index_of(&self, tool: &str) -> Result<usize, RegistryError> {
        self.tools
            .get_index_of(self.current_name(tool))
            .ok_or_else(|| RegistryError::UnknownTool {
                tool: tool.to_owned(),
                nearest: nearest(tool, self.tools().map(ToolInfo::name)).map(str::to_owned),
            })
    }

    pub(super) fn get(&self, tool: &str) -> Option<&Entry<C>> {
        self.tools
            .get(self.current_name(tool))
            .filter(|entry| !entry.info.is_withdrawn())
    }

    /// The tool's name if `name` is an alias, and else `name`.
    pub(super) fn current_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.aliases.get(name).map_or(name, String::as_str)
    }

    /// `call` as the application's code sees it, which need not know of aliases.
    pub(super) fn with_current_name<'a>(&self, call: &'a ToolCall) -> Cow<'a, ToolCall> {
        match self.aliases.get(call.tool()) {
            Some(name) => Cow::Owned(ToolCall::new(call.id(), name, call.arguments())),
            None => Cow::Borrowed(call),
        }
    }

    /// Tells `result` if its tool is declared with an output schema.
    pub(super) fn note_output_schema(&self, result: &mut ToolResult) {
        let entry = self.get(result.tool());
        if entry
            .is_some_and(|entry| entry.info.spec.returns.is_some() && entry.format_hook.is_none())
        {
            result.promise_json();
        }
    }

    /// The tool, or the model's refusal.
    pub(super) fn called(&self, tool: &str) -> Result<&Entry<C>, ArgumentError> {
        self.get(tool).ok_or_else(|| {
            let search = self
                .searcher()
                .map(|searcher| searcher.spec.tool.name.as_str());
            unknown_tool(
                tool,
                search.into_iter().chain(self.tools().map(ToolInfo::name)),
            )
        })
    }
}

/// Whether the application has called [`Registry::on_failure`].
pub fn has_failure_hook<C>(registry: &Registry<C>) -> bool {
    !registry.hooks.on_failure.is_empty()
}

impl<C> Default for Registry<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Clone for Registry<C> {
    fn clone(&self) -> Self {
        Self {
            tools: self.tools.clone(),
            searcher: self.searcher.clone(),
            aliases: self.aliases.clone(),
            layers: self.layers.clone(),
            hooks: self.hooks.clone(),
            settings: self.settings.clone(),
        }
    }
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

impl<C> fmt::Debug for Registry<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry")
            .field("tools", &self.tools.keys())
            .finish_non_exhaustive()
    }
}
