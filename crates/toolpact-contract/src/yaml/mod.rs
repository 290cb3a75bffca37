//! YAML to nodes that know their place. Nothing else touches serde_yaml.

mod locate;
mod maps;
mod mistakes;
mod node;
mod parse;
mod probe;
mod syntax_errors;
mod write;

pub use node::{Entry, Node, Value};
pub(crate) use parse::plain_scalar;
pub use write::scalar;

use crate::{diagnostic::Diagnostic, limits::Size, source::Source};

/// Reads one document, with aliases and merge keys applied. `None` when it cannot be read at all.
pub fn read(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Node> {
    read_after(source, &mut Size::default(), diagnostics)
}

/// Reads one more file of a contract. `total` is the size of those before it, and grows by its own.
pub(crate) fn read_after(
    source: &Source,
    total: &mut Size,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Node> {
    let mut root = parse::parse(source, total)
        .map_err(|found| diagnostics.extend(found))
        .ok()?;
    locate::locate(source, &mut root);
    maps::resolve_keys(&mut root, diagnostics);
    Some(root)
}
