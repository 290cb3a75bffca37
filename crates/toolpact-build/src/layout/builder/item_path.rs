//! Where items go. The types inside `X` live in the module `x`, so a type's path mirrors its place
//! in the contract.

use crate::names::{Case, identifier};

/// The module, name and documentation that a shape's item gets, if it needs an item.
#[derive(Clone)]
pub(in crate::layout) struct ItemPath {
    pub(super) module: Vec<String>,
    pub(super) name: String,
    pub(super) doc: String,
    /// When false, a list or a map gives this name to its element type, as the field `lines` names
    /// `Lines`.
    pub(super) names_this_shape: bool,
    /// For a variant of a tagged union, the key of its tag.
    pub(super) tag: Option<String>,
}

impl ItemPath {
    pub(in crate::layout) fn top(name: String, doc: String) -> Self {
        Self {
            module: Vec::new(),
            name,
            doc,
            names_this_shape: true,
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
            names_this_shape: false,
            tag: None,
        }
    }
}
