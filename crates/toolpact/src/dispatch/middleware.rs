//! Code that stands around every call.

use std::{
    borrow::Cow,
    fmt,
    sync::{Arc, OnceLock},
};

use super::{futures::BoxFuture, info::ToolInfo, outcome::Outcome};
use crate::{
    call::ToolCall,
    output::Output,
    result::{Failure, ToolResult},
    typed_call::Calls,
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
///         if request.tool().is_some_and(|tool| !tool.tags().contains(&"read".into())) {
///             return request.refuse("Nothing can be changed today.");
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
    fn masked<'a>(&self, call: &'a ToolCall) -> Cow<'a, ToolCall>;
    fn boxed(&self, call: ToolCall) -> BoxFuture<'_, Outcome>;
}

/// A call on its way to a tool.
pub struct Request<'a, C> {
    pub(super) sent: &'a ToolCall,
    /// What an earlier middleware made of the call.
    pub(super) edited: Option<ToolCall>,
    /// The call with the arguments that its handler will get, if it is valid.
    pub(super) checked: OnceLock<Option<ToolCall>>,
    pub(super) tool: Option<&'a ToolInfo>,
    pub(super) max_argument_bytes: usize,
    pub(super) context: &'a C,
    pub(super) is_approved: bool,
    pub(super) is_foreign: bool,
    pub(super) layers: &'a [Arc<dyn DynMiddleware<C>>],
    pub(super) innermost: &'a dyn Innermost,
}

impl<'a, C> Request<'a, C> {
    /// The call. If it is valid, it has the arguments that the handler will get: repaired, under their
    /// current names and with their defaults. Any other is as it was written, and will be refused.
    pub fn call(&self) -> &ToolCall {
        let unchecked = self.unchecked();
        let checked = self.checked.get_or_init(|| {
            let arguments = self
                .readable_tool()?
                .checked_arguments(unchecked.arguments());
            Some(unchecked.with_arguments(arguments.ok()?))
        });
        checked.as_ref().unwrap_or(unchecked)
    }

    /// The call with its arguments as the model wrote them. A guard that reads these can be passed by
    /// another spelling.
    pub fn raw_call(&self) -> &'a ToolCall {
        self.sent
    }

    /// The same with a mask for each secret, for a log.
    pub fn masked_call(&self) -> Cow<'a, ToolCall> {
        self.innermost.masked(self.sent)
    }

    /// The call as a contract's generated `Call`, also under a prefix or an alias. It is `None` for
    /// another contract's tool, and for an invalid call, which will be refused.
    pub fn parse<K: Calls>(&self) -> Option<K> {
        self.readable_tool()?.parse(self.unchecked().arguments())
    }

    /// The tool, if the registry has it.
    pub fn tool(&self) -> Option<&'a ToolInfo> {
        self.tool
    }

    fn unchecked(&self) -> &ToolCall {
        self.edited.as_ref().unwrap_or(self.sent)
    }

    fn readable_tool(&self) -> Option<&'a ToolInfo> {
        let fits = self.unchecked().arguments().len() <= self.max_argument_bytes;
        self.tool.filter(|tool| fits && tool.check_bound().is_ok())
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
        self.edited = Some(self.sent.with_arguments(arguments));
        self.checked.take();
    }

    /// Passes the call on.
    pub fn run(self) -> impl Future<Output = Outcome> + Send + use<'a, C> {
        match self.layers.split_first() {
            Some((next, layers)) => next.boxed(Self { layers, ..self }),
            None => self
                .innermost
                .boxed(self.edited.unwrap_or_else(|| self.sent.clone())),
        }
    }

    /// Fails the call without running it. The model reads `message`.
    pub fn refuse(self, message: impl Into<String>) -> Outcome {
        ToolResult::of_failure(self.sent, Failure::Refused(message.into())).into()
    }

    /// Answers the call without running it.
    pub fn answer(self, output: impl Into<Output>) -> Outcome {
        ToolResult::done(self.sent, output).into()
    }
}

impl<C> fmt::Debug for Request<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("call", self.unchecked())
            .finish_non_exhaustive()
    }
}
