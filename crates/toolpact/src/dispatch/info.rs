//! What a registry tells about its toolsets and tools.

use std::{any::TypeId, sync::Arc};

use serde_json::Value;
use toolpact_manifest::{ApprovalMode, LazySchema, Spec};
use toolpact_schema::{ArgumentError, Map, Schema, escape_as_json};

use super::{errors::RegistryError, futures::catch_panic};
use crate::typed_call::{Calls, ContractTool, read_call};

/// A toolset in a registry.
#[derive(Debug)]
pub struct ToolsetInfo {
    pub(super) name: String,
    pub(super) description: Option<String>,
}

impl ToolsetInfo {
    /// The contract's `name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The contract's `description`, which suits a system prompt.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }
}

/// A tool in a registry.
#[derive(Clone, Debug)]
pub struct ToolInfo {
    pub(super) name: String,
    pub(crate) spec: Arc<Spec>,
    pub(super) toolset: Arc<ToolsetInfo>,
    /// A run-time tool has none.
    pub(super) origin: Option<ContractTool>,
    pub(super) bound: Option<Arc<BoundTool>>,
}

/// What the values of its variables make of a tool.
#[derive(Debug)]
pub(super) struct BoundTool {
    pub(super) values: Arc<Map>,
    pub(super) title: Option<String>,
    pub(super) description: String,
    pub(super) arguments: LazySchema,
    /// It requires a value of an empty list, so it can be neither declared nor called.
    pub(super) is_withdrawn: bool,
}

impl ToolInfo {
    /// A tool of a contract that is in no registry.
    pub(crate) fn unregistered(spec: Arc<Spec>) -> Self {
        let toolset = Arc::new(ToolsetInfo {
            name: String::new(),
            description: None,
        });
        Self {
            name: spec.name.clone(),
            spec,
            toolset,
            origin: None,
            bound: None,
        }
    }

    /// The schema that its calls must meet.
    pub(crate) fn arguments(&self) -> &Schema {
        self.bound
            .as_ref()
            .map_or(&self.spec.arguments, |bound| &bound.arguments)
            .get()
    }

    /// The arguments that a handler would get for `text`, as JSON.
    pub(super) fn checked_arguments(&self, text: &str) -> Result<String, ArgumentError> {
        let accepted = self.arguments().read(text, self.spec.strict)?;
        Ok(accepted.arguments.to_string())
    }

    /// The same, written so that nothing can hide from an approver.
    pub(super) fn shown_arguments(&self, text: &str) -> Result<String, ArgumentError> {
        Ok(escape_as_json(&self.checked_arguments(text)?))
    }

    /// The call, if `text` is valid and this is a tool of the contract whose `Call` is `K`.
    pub(super) fn parse<K: Calls>(&self, text: &str) -> Option<K> {
        let origin = self
            .origin
            .filter(|origin| origin.call_type == TypeId::of::<K>())?;
        let read = || read_call(self.arguments(), self.spec.strict, origin.index, text, None);
        catch_panic(read).ok()?.ok()
    }

    pub(super) fn prefix(&self) -> &str {
        &self.name[..self.name.len() - self.spec.name.len()]
    }

    pub(super) fn is_withdrawn(&self) -> bool {
        self.bound.as_ref().is_some_and(|bound| bound.is_withdrawn)
    }

    pub(crate) fn check_bound(&self) -> Result<(), RegistryError> {
        if self.bound.is_some() || self.spec.variables.is_empty() {
            return Ok(());
        }
        Err(RegistryError::Unbound {
            tool: self.name.clone(),
            variables: self.spec.variables.clone(),
        })
    }

    /// Whether it has `defer_loading`.
    pub(super) fn is_deferred(&self) -> bool {
        self.spec.is_deferred
    }

    /// The name that the model uses, with any prefix.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The description as it was written, with the values of any variables that are bound.
    pub fn description(&self) -> &str {
        self.bound
            .as_ref()
            .map_or(&self.spec.description, |bound| &bound.description)
    }

    /// Its name for people: its `title`, or else that of its annotations.
    pub fn title(&self) -> Option<&str> {
        match &self.bound {
            Some(bound) => bound.title.as_deref(),
            None => self.written_title(),
        }
    }

    /// Its title before any variables are bound.
    pub(super) fn written_title(&self) -> Option<&str> {
        let of_annotations = self.annotations()["title"].as_str();
        self.spec.title.as_deref().or(of_annotations)
    }

    /// Its MCP hints, as in `tool.annotations()["readOnlyHint"] == true`. It is null if there are none.
    pub fn annotations(&self) -> &Value {
        self.spec.annotations.as_ref().unwrap_or(&Value::Null)
    }

    /// The tool's `tags`.
    pub fn tags(&self) -> &[String] {
        &self.spec.tags
    }

    /// The value of one of the tool's `x-*` keys, such as `x-owner`. No model is sent these.
    pub fn extension(&self, key: &str) -> Option<&Value> {
        self.spec.extensions.get(key)
    }

    /// The other names that it can be called by, with any prefix.
    pub(super) fn aliases(&self) -> impl Iterator<Item = String> {
        let prefix = self.prefix();
        let aliases = self.spec.aliases.iter();
        aliases.map(move |alias| format!("{prefix}{alias}"))
    }

    /// The toolset that it came with.
    pub fn toolset(&self) -> &ToolsetInfo {
        &self.toolset
    }

    /// Whether some or all of its calls wait for approval.
    pub fn may_need_approval(&self) -> bool {
        self.spec.policy.approval != ApprovalMode::Never
    }

    /// Whether the application answers its calls.
    pub fn is_declaration_only(&self) -> bool {
        self.spec.policy.declaration_only
    }
}
