//! Reads arguments as a contract's generated `Call`.

use std::any::TypeId;

use toolpact_schema::{
    ArgumentError, Repair, Schema,
    decode::{Slot, Token},
    type_mismatch_error,
};

/// The generated `Call`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the generated `Call` of a contract")]
pub trait Calls: Sized + Send + 'static {
    /// Decodes a call of the tool at this index. In place, since it is as large as any tool's.
    fn decode(tool: usize, token: Token<'_>, call: &mut Option<Self>) -> Option<()>;
}

/// A tool's place in a contract.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContractTool {
    /// The contract's `Call`, which tells it from every other.
    pub(crate) call_type: TypeId,
    pub(crate) index: usize,
}

/// A slot that decodes the arguments of the tool at an index into a `Call`.
struct CallSlot<K>(usize, Option<K>);

impl<K: Calls> Slot for CallSlot<K> {
    #[inline]
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        // Known to be empty, it is overwritten without a copy on the side.
        if self.1.is_some() {
            self.1 = None;
        }
        K::decode(self.0, token, &mut self.1)
    }
}

#[inline]
pub(crate) fn read_call<K: Calls>(
    schema: &Schema,
    strict: bool,
    tool: usize,
    text: &str,
    repairs: Option<&mut Vec<Repair>>,
) -> Result<K, ArgumentError> {
    let mut slot = CallSlot(tool, None);
    schema.fill(text, strict, &mut slot, repairs)?;
    slot.1.ok_or_else(type_mismatch_error)
}
