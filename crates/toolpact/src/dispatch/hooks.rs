//! The application's functions that explain errors, and that hear of failures and progress.

use std::{error::Error, sync::Arc};

use toolpact_schema::{Json, LazySchema, summary};

use super::futures::catch_panic;
use crate::{
    call::ToolCall,
    output::Output,
    progress::ProgressHook,
    result::{Failure, ToolResult},
    tool_error::ToolError,
};

type Explainer = Arc<dyn Fn(&ToolError) -> Option<String> + Send + Sync>;
type FailureHook = Arc<dyn Fn(&ToolCall, &Failure) + Send + Sync>;

/// A registry's hooks, each kind in the order in which they were added.
#[derive(Clone, Default)]
pub(super) struct Hooks {
    explainers: Vec<Explainer>,
    pub(super) on_failure: Vec<FailureHook>,
    pub(super) on_progress: Vec<ProgressHook>,
}

impl Hooks {
    pub(super) fn add_explainer<E: Error + Send + Sync + 'static>(
        &mut self,
        explain: impl Fn(&E) -> Option<String> + Send + Sync + 'static,
    ) {
        self.explainers.push(Arc::new(move |error| {
            error.causes_of_type().find_map(&explain)
        }));
    }

    /// Gives the model the text for a hidden error, if an explainer has one.
    pub(super) fn explain(&self, result: &mut ToolResult) {
        result.explain(|error| {
            let mut explainers = self.explainers.iter();
            explainers.find_map(|explain| catch_panic(|| explain(error)).ok()?)
        });
    }

    pub(super) fn report(&self, call: &ToolCall, failure: &Failure) {
        for hook in &self.on_failure {
            // The call has its result already, and a hook's panic must not take it away.
            catch_panic(|| hook(call, failure)).ok();
        }
    }

    /// Reports a typed result that breaks its schema. Without a hook, nothing is checked.
    pub(super) fn check_result(&self, call: &ToolCall, returns: &LazySchema, output: &Output) {
        let Some(json) = output.as_json().filter(|_| !self.on_failure.is_empty()) else {
            return;
        };
        let schema = returns.get();
        let verdict = Json::parse(json)
            .map_err(|error| error.to_string())
            .and_then(|value| {
                schema
                    .check_serialized(schema.root().shape, &value, true)
                    .map_err(|error| summary(&error))
            });
        if let Err(reason) = verdict {
            self.report(call, &Failure::InvalidResult(reason));
        }
    }
}
