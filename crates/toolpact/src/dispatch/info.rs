//! What a registry tells about its toolsets and tools.

use std::sync::Arc;

use serde_json::Value;
use toolpact_schema::{Approval, LazySchema, Map, Schema, Spec};

use super::errors::RegistryError;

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
    /// The address of its contract, which tells whose variables it takes. A run-time tool has 0.
    pub(super) contract_id: usize,
    pub(super) bound: Option<Arc<BoundTool>>,
}

/// What the values of its variables make of a tool.
#[derive(Debug)]
pub(super) struct BoundTool {
    pub(super) values: Arc<Map>,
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
            contract_id: 0,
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
        let prefix = &self.name[..self.name.len() - self.spec.name.len()];
        self.spec
            .aliases
            .iter()
            .map(move |alias| format!("{prefix}{alias}"))
    }

    /// The toolset that it came with.
    pub fn toolset(&self) -> &ToolsetInfo {
        &self.toolset
    }

    /// Whether some or all of its calls wait for approval.
    pub fn may_need_approval(&self) -> bool {
        self.spec.policy.approval != Approval::Never
    }

    /// Whether the application answers its calls.
    pub fn is_declaration_only(&self) -> bool {
        self.spec.policy.declaration_only
    }
}
