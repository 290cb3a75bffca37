//! What a handler is given beside its arguments.

use std::fmt;

use toolpact_schema::Repair;

/// The application's context, the call's id and the repairs made. None of it is in a schema.
pub struct Invocation<'a, C> {
    context: &'a C,
    call_id: &'a str,
    repairs: &'a [Repair],
}

impl<'a, C> Invocation<'a, C> {
    /// For calling a handler's method directly, as a unit test does.
    pub fn new(context: &'a C, call_id: &'a str) -> Self {
        Self {
            context,
            call_id,
            repairs: &[],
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

    pub(crate) fn with_repairs(self, repairs: &'a [Repair]) -> Self {
        Self { repairs, ..self }
    }

    pub(crate) fn with_context<D>(self, context: &'a D) -> Invocation<'a, D> {
        Invocation {
            context,
            call_id: self.call_id,
            repairs: self.repairs,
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
