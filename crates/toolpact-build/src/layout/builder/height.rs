//! Measures how deeply types nest, since rustc refuses a type past its recursion limit.

use toolpact_contract::Diagnostic;

use super::ItemBuilder;
use crate::layout::{Primitive, Type};

/// rustc gives up on a type that nests about 128 of its own steps deep.
pub(super) const MAX_HEIGHT: usize = 112;

impl ItemBuilder<'_> {
    pub(super) fn report_depth(&mut self) {
        let message = "these types nest too deeply for the Rust compiler";
        let error = Diagnostic::error("too-deep-for-rust", message, self.document.span(""));
        self.state
            .diagnostics
            .push(error.help("flatten some levels, or use one type that holds itself"));
    }

    pub(super) fn height(&self, ty: &Type) -> usize {
        match ty {
            Type::Primitive(Primitive::Any) => 12,
            Type::Primitive(_) | Type::Own(_) => 5,
            Type::Item(id) => self.state.heights[*id],
            Type::Option(inner) | Type::Boxed(inner) => 1 + self.height(inner),
            Type::List(inner) => 3 + self.height(inner),
            // rustdoc takes this many steps through a `BTreeMap`, to find its auto traits.
            Type::Map(inner) => 10 + self.height(inner),
            Type::Tuple(parts) => {
                let heights = parts.iter().map(|part| self.height(part));
                1 + heights.max().unwrap_or(0)
            }
        }
    }
}
