//! The types inside `X` live in module `x`, so a type's path is its place in the contract.

use crate::names::{Case, identifier};

/// Where an item goes if a shape needs one.
#[derive(Clone)]
pub(in crate::layout) struct Place {
    pub(super) module: Vec<String>,
    pub(super) name: String,
    pub(super) doc: String,
    /// Whether the name belongs to the shape itself, and cannot be lent to a list's items.
    pub(super) is_own: bool,
    /// The field that an enum variant's name stands for.
    pub(super) tag: Option<String>,
}

impl Place {
    pub(in crate::layout) fn top(name: String, doc: String) -> Self {
        Self {
            module: Vec::new(),
            name,
            doc,
            is_own: true,
            tag: None,
        }
    }

    pub(super) fn child(&self, name: String, doc: String) -> Self {
        let mut module = self.module.clone();
        let name_inside = identifier(&self.name, Case::Snake);
        // Imported by a glob, such a module would make the crate's own name ambiguous.
        let is_crate = matches!(&*name_inside, "std" | "core" | "toolpact");
        module.push(name_inside + if is_crate { "_" } else { "" });
        Self {
            module,
            name,
            doc,
            is_own: false,
            tag: None,
        }
    }
}
