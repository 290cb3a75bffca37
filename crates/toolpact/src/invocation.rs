//! What a handler is given beside its arguments, and the progress that it reports.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use num_traits::ToPrimitive;
use toolpact_schema::{Repair, Schema};

use crate::call::ToolCall;

/// The application's context, the call's id and the repairs made. None of it is in a schema.
pub struct Invocation<'a, C> {
    context: &'a C,
    call_id: &'a str,
    repairs: &'a [Repair],
    /// A handler that is called directly has none. A listener's panic is caught, so this stays unwind safe.
    dispatch: Option<&'a AssertUnwindSafe<Dispatch<'a>>>,
}

/// What dispatch knows of a call.
pub(crate) struct Dispatch<'a> {
    /// With its secrets masked, for the hooks.
    pub(crate) call: &'a ToolCall,
    pub(crate) on_progress: &'a [ProgressHook],
    pub(crate) schema: &'a Schema,
    /// As they were read, with any secrets.
    pub(crate) arguments: &'a str,
}

impl<'a, C> Invocation<'a, C> {
    /// For calling a handler's method directly, as a unit test does.
    pub fn new(context: &'a C, call_id: &'a str) -> Self {
        Self {
            context,
            call_id,
            repairs: &[],
            dispatch: None,
        }
    }

    /// The data that the conversation was opened with.
    pub fn context(&self) -> &'a C {
        self.context
    }

    /// The id that the model gave the call. Some models use an id more than once.
    pub fn call_id(&self) -> &'a str {
        self.call_id
    }

    /// The slips in the arguments that were put right.
    pub fn repairs(&self) -> &'a [Repair] {
        self.repairs
    }

    /// Reports how far the call has come, to [`Registry::on_progress`](crate::Registry::on_progress) and
    /// to an MCP client that asked for it. If nobody listens, the message is not even formatted.
    ///
    /// ```
    /// # let cx = toolpact::Invocation::new(&(), "call-1");
    /// cx.progress(3, 10, "Reading the orders");
    /// cx.progress(0.5, None, format_args!("{} rows so far", 120));
    /// ```
    pub fn progress<N: ToPrimitive>(
        &self,
        done: N,
        total: impl Into<Option<N>>,
        message: impl fmt::Display,
    ) {
        let is_heard = |dispatch: &&Dispatch<'_>| !dispatch.on_progress.is_empty();
        let Some(dispatch) = self.dispatch().filter(is_heard) else {
            return;
        };
        let finite = |number: N| number.to_f64().filter(|number| number.is_finite());
        let Some(done) = finite(done) else { return };
        let progress = Progress {
            done,
            total: total.into().and_then(finite),
            message: message.to_string(),
        };
        for hook in dispatch.on_progress {
            // A listener's fault must not stop a tool halfway.
            catch_unwind(AssertUnwindSafe(|| hook(dispatch.call, &progress))).ok();
        }
    }

    pub(crate) fn dispatch(&self) -> Option<&'a Dispatch<'a>> {
        Some(&self.dispatch?.0)
    }

    pub(crate) fn dispatched(
        self,
        dispatch: &'a AssertUnwindSafe<Dispatch<'a>>,
        repairs: &'a [Repair],
    ) -> Self {
        Self {
            repairs,
            dispatch: Some(dispatch),
            ..self
        }
    }

    pub(crate) fn with_context<D>(self, context: &'a D) -> Invocation<'a, D> {
        Invocation {
            context,
            call_id: self.call_id,
            repairs: self.repairs,
            dispatch: self.dispatch,
        }
    }
}

impl<C> Clone for Invocation<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Invocation<'_, C> {}

impl<C> fmt::Debug for Invocation<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invocation")
            .field("call_id", &self.call_id)
            .field("repairs", &self.repairs)
            .finish_non_exhaustive()
    }
}

/// One report of [`Invocation::progress`].
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    done: f64,
    total: Option<f64>,
    message: String,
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
