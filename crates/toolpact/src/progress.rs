//! How far a running call has come.

use std::sync::Arc;

use crate::call::ToolCall;

/// One report of [`Invocation::progress`](crate::Invocation::progress).
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub(crate) done: f64,
    pub(crate) total: Option<f64>,
    pub(crate) message: String,
}

impl Progress {
    /// How much is done, in a unit that the handler chose.
    pub fn done(&self) -> f64 {
        self.done
    }

    /// How much there is to do in all, if the handler knows.
    pub fn total(&self) -> Option<f64> {
        self.total
    }

    /// What the handler is doing. It may be empty.
    pub fn message(&self) -> &str {
        &self.message
    }
}

pub(crate) type ProgressHook = Arc<dyn Fn(&ToolCall, &Progress) + Send + Sync>;
