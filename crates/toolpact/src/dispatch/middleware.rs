//! Code that stands around every call.

use std::{fmt, sync::Arc};

use super::{futures::BoxFuture, outcome::Outcome};
use crate::{
    call::ToolCall,
    output::Output,
    result::{Failure, ToolResult},
};

/// Inspects, changes, refuses or answers calls. It stands outside validation, limits and approval,
/// so it sees every call, and cannot get one past them.
///
/// ```
/// use toolpact::{Middleware, Outcome, Request};
///
/// struct ReadOnly;
///
/// impl<C: Sync> Middleware<C> for ReadOnly {
///     async fn handle(&self, request: Request<'_, C>) -> Outcome {
///         if request.call().tool().starts_with("delete_") {
///             return request.refuse("Nothing can be deleted today.");
///         }
///         request.run().await
///     }
/// }
/// ```
pub trait Middleware<C>: Send + Sync + 'static {
    /// Runs for each call, and once more when that call has been approved.
    fn handle(&self, request: Request<'_, C>) -> impl Future<Output = Outcome> + Send;
}

/// [`Middleware`] with a boxed future, so that a registry can hold several kinds.
pub(super) trait DynMiddleware<C>: Send + Sync {
    fn boxed<'a>(&'a self, request: Request<'a, C>) -> BoxFuture<'a, Outcome>;
}

impl<C, M: Middleware<C>> DynMiddleware<C> for M {
    fn boxed<'a>(&'a self, request: Request<'a, C>) -> BoxFuture<'a, Outcome> {
        Box::pin(self.handle(request))
    }
}

/// What runs after the last middleware: validation, limits, approval and the handler.
pub(super) trait Innermost: Sync {
    fn boxed(&self, call: ToolCall) -> BoxFuture<'_, Outcome>;
}

/// A call on its way to a tool.
pub struct Request<'a, C> {
    pub(super) call: ToolCall,
    pub(super) context: &'a C,
    pub(super) is_approved: bool,
    pub(super) layers: &'a [Arc<dyn DynMiddleware<C>>],
    pub(super) innermost: &'a dyn Innermost,
}

impl<'a, C> Request<'a, C> {
    /// The call. Its name and arguments have not been checked yet.
    pub fn call(&self) -> &ToolCall {
        &self.call
    }

    /// The conversation's context.
    pub fn context(&self) -> &'a C {
        self.context
    }

    /// Whether the call has been here before, and is back because it was approved.
    pub fn is_approved(&self) -> bool {
        self.is_approved
    }

    /// Replaces the arguments. The new ones are validated, and an approval of others does not
    /// cover them.
    pub fn set_arguments(&mut self, arguments: impl Into<String>) {
        self.call = ToolCall::new(self.call.id(), self.call.tool(), arguments);
    }

    /// Passes the call on.
    pub fn run(self) -> impl Future<Output = Outcome> + Send + use<'a, C> {
        match self.layers.split_first() {
            Some((next, layers)) => next.boxed(Self { layers, ..self }),
            None => self.innermost.boxed(self.call),
        }
    }

    /// Fails the call without running it. The model reads `message`.
    pub fn refuse(self, message: impl Into<String>) -> Outcome {
        ToolResult::of_failure(&self.call, Failure::Refused(message.into())).into()
    }

    /// Answers the call without running it.
    pub fn answer(self, output: impl Into<Output>) -> Outcome {
        ToolResult::done(&self.call, output).into()
    }
}

impl<C> fmt::Debug for Request<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("call", &self.call)
            .finish_non_exhaustive()
    }
}
