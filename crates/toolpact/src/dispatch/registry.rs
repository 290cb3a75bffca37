//! The tools that a model may call, and the settings that all conversations share.

use std::{
    any::TypeId,
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    error::Error,
    fmt,
    sync::Arc,
};

use indexmap::IndexMap;
use serde_json::Value;
use toolpact_manifest::{PORTABLE_NAME, Provider, Spec, tool_name_rule};
use toolpact_schema::{ArgumentError, MASK, MAX_ARGUMENT_BYTES, Map, nearest, unknown_tool};

use super::{
    declarations::{Declarations, withdraw_output_schemas},
    errors::{PROVIDER_TOOLS, RegistryError},
    hooks::Hooks,
    info::{ToolInfo, ToolsetInfo},
    middleware::{DynMiddleware, Middleware},
    searcher::{CustomSearch, SearchForm, Searcher},
    toolset::{Entry, Toolset},
    usage::{Counters, Usage},
};
use crate::{
    call::{CallKind, ToolCall},
    invocation::Progress,
    output::Output,
    result::Failure,
    tool_error::ToolError,
};

/// Toolsets under one context type `C`. Build it once; clones and subsets are cheap.
pub struct Registry<C> {
    /// Withdrawn tools stay here, so that other values can bring them back.
    pub(super) tools: Arc<IndexMap<String, Entry<C>>>,
    pub(super) searcher: Option<Arc<Searcher>>,
    /// The name for each alias.
    pub(super) aliases: Arc<HashMap<String, String>>,
    pub(super) layers: Arc<Vec<Arc<dyn DynMiddleware<C>>>>,
    pub(super) hooks: Arc<Hooks>,
    pub(super) settings: Settings,
    /// Whether any tool that was added has secret arguments. A subset keeps this.
    pub(super) has_secrets: bool,
    /// Declarations of the providers' own tools.
    pub(super) provider_tools: Arc<Vec<(Provider, Value)>>,
    /// Those that this subset does not have. Their calls would otherwise wait, as any foreign call does.
    pub(super) left_out_provider_tools: Arc<Vec<(Provider, Value)>>,
    /// The values that have been bound, by the contract's `Call` and its prefix.
    pub(super) variables: BTreeMap<(TypeId, String), Arc<Map>>,
}

/// What the builder methods of a registry set.
#[derive(Clone)]
pub(super) struct Settings {
    pub(super) max_argument_bytes: usize,
    pub(super) max_result_bytes: Option<usize>,
    pub(super) traces_content: bool,
    pub(super) shared_counters: Option<Arc<Counters>>,
    pub(super) custom_search: Option<CustomSearch>,
    pub(super) search_form: SearchForm,
}

fn check_name(name: &str, spec: &Spec) -> Result<(), RegistryError> {
    let listed = spec.declarations.keys().copied().map(tool_name_rule);
    let portable = spec.portable.then_some(PORTABLE_NAME);
    for rule in portable.into_iter().chain(listed) {
        if !rule.allows(name) {
            return Err(RegistryError::InvalidName {
                tool: name.to_owned(),
                rule: rule.to_string(),
            });
        }
    }
    Ok(())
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
            search_form: SearchForm::Default,
        };
        Self {
            tools: Arc::default(),
            searcher: None,
            aliases: Arc::default(),
            layers: Arc::default(),
            hooks: Arc::default(),
            settings,
            has_secrets: false,
            provider_tools: Arc::default(),
            left_out_provider_tools: Arc::default(),
            variables: BTreeMap::new(),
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
        // The first contract that words a search tool decides.
        let needs_searcher = match &self.searcher {
            Some(searcher) => searcher.is_default && search.is_some(),
            None => tools.iter().any(|entry| entry.info.is_deferred()),
        };
        if needs_searcher {
            let earlier = self.searcher.take();
            let searcher = Searcher::new(search, toolset.name.clone(), earlier.as_deref());
            self.check_free(searcher.name(), &toolset.name)?;
            self.searcher = Some(Arc::new(searcher));
        }
        for mut entry in tools {
            entry.info.toolset = toolset.clone();
            self.add(entry)?;
        }
        Ok(self)
    }

    fn add(&mut self, entry: Entry<C>) -> Result<(), RegistryError> {
        let tool = &entry.info;
        check_name(&tool.name, &tool.spec)?;
        for called in tool.aliases().chain([tool.name.clone()]) {
            self.check_free(&called, &tool.toolset.name)?;
        }
        self.has_secrets |= tool.spec.has_secrets;
        if let Some(searcher) = self.searcher.as_mut().filter(|_| tool.is_deferred()) {
            Arc::make_mut(searcher).add(tool.clone());
        }
        let aliases = tool.aliases().map(|alias| (alias, tool.name.clone()));
        Arc::make_mut(&mut self.aliases).extend(aliases);
        Arc::make_mut(&mut self.tools).insert(tool.name.clone(), entry);
        Ok(())
    }

    /// Checks that `toolset` can have a tool or an alias of this name.
    pub(super) fn check_free(&self, name: &str, toolset: &str) -> Result<(), RegistryError> {
        let first = if let Some(other) = self.tools.get(self.current_name(name)) {
            &other.info.toolset.name
        } else if let Some(searcher) = &self.searcher
            && searcher.name() == name
        {
            &searcher.toolset
        } else if self.has_provider_tool(name) {
            PROVIDER_TOOLS
        } else {
            return Ok(());
        };
        Err(RegistryError::DuplicateName {
            tool: name.to_owned(),
            first: first.to_owned(),
            second: toolset.to_owned(),
        })
    }

    /// Puts `middleware` around every call. The first one added is the outermost.
    #[must_use]
    pub fn middleware(mut self, middleware: impl Middleware<C>) -> Self {
        Arc::make_mut(&mut self.layers).push(Arc::new(middleware));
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
        let explainer =
            Arc::new(move |error: &ToolError| error.causes_of_type().find_map(&explain));
        Arc::make_mut(&mut self.hooks).explainers.push(explainer);
        self
    }

    /// Calls `hook` for each call that ends with a [`Failure`]. That includes a result which breaks
    /// its tool's `returns`. The call's secrets are masked.
    #[must_use]
    pub fn on_failure(
        mut self,
        hook: impl Fn(&ToolCall, &Failure) + Send + Sync + 'static,
    ) -> Self {
        let hooks = Arc::make_mut(&mut self.hooks);
        hooks.on_failure.push(Arc::new(hook));
        self
    }

    /// Calls `hook` each time that a handler calls [`Invocation::progress`](crate::Invocation::progress).
    #[must_use]
    pub fn on_progress(
        mut self,
        hook: impl Fn(&ToolCall, &Progress) + Send + Sync + 'static,
    ) -> Self {
        let hooks = Arc::make_mut(&mut self.hooks);
        hooks.on_progress.push(Arc::new(hook));
        self
    }

    /// Refuses longer arguments. The default is 4 MiB.
    #[must_use]
    pub fn max_argument_bytes(mut self, limit: usize) -> Self {
        self.settings.max_argument_bytes = limit;
        self
    }

    /// Cuts longer results as a contract's `max_result` does, for every tool. Where both are set, the lower
    /// holds. Media counts by its Base64 length.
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
        let tool = self.known_name(tool)?;
        Ok(self.shared_counters().map(|counters| counters.usage(tool)))
    }

    /// Sets a tool's registry-wide counts to zero.
    pub fn reset_usage(&self, tool: &str) -> Result<(), RegistryError> {
        let tool = self.known_name(tool)?;
        if let Some(counters) = self.shared_counters() {
            counters.reset(tool);
        }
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
        let declarations = Declarations::of(provider, self.tools())?;
        Ok(declarations.after(self.provider_tools_for(provider)))
    }

    pub(super) fn index_of(&self, tool: &str) -> Result<usize, RegistryError> {
        self.tools
            .get_index_of(self.current_name(tool))
            .ok_or_else(|| RegistryError::UnknownTool {
                tool: tool.to_owned(),
                nearest: nearest(tool, self.tools().map(ToolInfo::name)).map(str::to_owned),
            })
    }

    /// The current name of a tool that the application asks about.
    pub(super) fn known_name(&self, tool: &str) -> Result<&str, RegistryError> {
        Ok(self.tools[self.index_of(tool)?].info.name())
    }

    pub(super) fn shared_counters(&self) -> Option<&Counters> {
        self.settings.shared_counters.as_deref()
    }

    pub(super) fn get(&self, tool: &str) -> Option<&Entry<C>> {
        let entry = self.tools.get(self.current_name(tool))?;
        (!entry.info.is_withdrawn()).then_some(entry)
    }

    /// The tool's name if `name` is an alias, and else `name`.
    pub(super) fn current_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.aliases.get(name).map_or(name, String::as_str)
    }

    /// `call` as the application's code sees it, which need not know of aliases or of a provider's own
    /// form of a search.
    pub(super) fn with_current_name<'a>(&self, call: &'a ToolCall) -> Cow<'a, ToolCall> {
        let name = match call.kind {
            CallKind::Function => self.aliases.get(call.tool()).map(String::as_str),
            CallKind::ToolSearch => self.searcher().map(Searcher::name),
            CallKind::Foreign => None,
        };
        name.map_or(Cow::Borrowed(call), |name| {
            Cow::Owned(ToolCall::new(call.id(), name, call.arguments()))
        })
    }

    /// `call` for a hook, a span or a log: with a mask for each secret.
    pub(super) fn masked<'a>(&self, call: &'a ToolCall) -> Cow<'a, ToolCall> {
        let is_unknown = || !self.is_foreign(call) && self.searcher_named(call.tool()).is_none();
        let is_small = call.arguments().len() <= self.settings.max_argument_bytes;
        let arguments = match self.tool_of(call) {
            Some(tool) if !tool.spec.has_secrets => return Cow::Borrowed(call),
            Some(tool) if is_small => tool.arguments().masked_text(call.arguments()),
            Some(_) => MASK.to_owned(),
            // The name may be that of a tool with secrets, misspelt.
            None if self.has_secrets && is_unknown() => MASK.to_owned(),
            None => return Cow::Borrowed(call),
        };
        Cow::Owned(call.with_arguments(arguments))
    }

    /// The entry of the tool that `call` is for. A foreign call has none, whatever its name.
    pub(super) fn entry_of(&self, call: &ToolCall) -> Option<&Entry<C>> {
        self.get(call.tool()).filter(|_| !call.is_foreign())
    }

    pub(super) fn tool_of(&self, call: &ToolCall) -> Option<&ToolInfo> {
        self.entry_of(call).map(|entry| &entry.info)
    }

    /// The tool, or the model's refusal.
    pub(super) fn called(&self, tool: &str) -> Result<&Entry<C>, ArgumentError> {
        self.get(tool).ok_or_else(|| self.unknown(tool))
    }

    pub(super) fn unknown(&self, tool: &str) -> ArgumentError {
        let search = self.searcher().map(Searcher::name);
        let tools = self.tools().map(ToolInfo::name);
        unknown_tool(tool, search.into_iter().chain(tools))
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
            has_secrets: self.has_secrets,
            provider_tools: self.provider_tools.clone(),
            left_out_provider_tools: self.left_out_provider_tools.clone(),
            variables: self.variables.clone(),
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
