//! The application's functions that explain errors, and that hear of failures and progress.

use std::sync::Arc;

use super::futures::catch_panic;
use crate::{
    call::ToolCall,
    invocation::ProgressHook,
    result::{Failure, ToolResult},
    tool_error::ToolError,
};

type Explainer = Arc<dyn Fn(&ToolError) -> Option<String> + Send + Sync>;
type FailureHook = Arc<dyn Fn(&ToolCall, &Failure) + Send + Sync>;

/// A registry's hooks, each kind in the order in which they were added.
#[derive(Clone, Default)]
pub(super) struct Hooks {
    pub(super) explainers: Vec<Explainer>,
    pub(super) on_failure: Vec<FailureHook>,
    pub(super) on_progress: Vec<ProgressHook>,
}

impl Hooks {
    /// Gives the model the text for a hidden error, if an explainer has one.
    pub(super) fn explain(&self, result: &mut ToolResult) {
        result.explain(|error| {
            let mut explainers = self.explainers.iter();
            explainers.find_map(|explain| catch_panic(|| explain(error)).ok()?)
        });
    }

    pub(super) fn report(&self, call: &ToolCall, failure: &Failure) {
        // This call counts as done, so an application without a hook would never look at it.
        if let Failure::InvalidResult(reason) = failure
            && self.on_failure.is_empty()
        {
            tracing::error!(target: "toolpact", tool = call.tool(), reason, "a result does not meet `returns`");
        }
        for hook in &self.on_failure {
            // The call has its result already, and a hook's panic must not take it away.
            catch_panic(|| hook(call, failure)).ok();
        }
    }
}
