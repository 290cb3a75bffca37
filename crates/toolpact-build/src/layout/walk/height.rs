//! How deeply types nest, in the compiler's steps.

use toolpact_contract::Diagnostic;

use super::Walk;
use crate::layout::{Leaf, Type};

/// rustc gives up on a type that nests about 128 of its own steps deep.
pub(super) const MAX_HEIGHT: usize = 112;

impl Walk<'_> {
    pub(super) fn report_depth(&mut self) {
        let message = "these types nest too deeply for the Rust compiler";
        let error = Diagnostic::error("too-deep-for-rust", message, self.document.span(""));
        self.shared
            .diagnostics
            .push(error.help("flatten some levels, or use one type that holds itself"));
    }

    pub(super) fn height(&self, held: &Type) -> usize {
        match held {
            Type::Leaf(Leaf::Any) => 12,
            Type::Leaf(_) => 5,
            Type::Item(id) => self.shared.heights[*id],
            Type::Option(inner) => 1 + self.height(inner),
            Type::List(inner) => 3 + self.height(inner),
            // rustdoc takes this many steps through a `BTreeMap`, to find its auto traits.
            Type::Map(inner) => 10 + self.height(inner),
            Type::Tuple(parts) => {
                1 + parts
                    .iter()
                    .map(|part| self.height(part))
                    .max()
                    .unwrap_or(0)
            }
        }
    }
}
