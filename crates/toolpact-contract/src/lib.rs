//! Reads a toolpact contract: YAML in, a checked [`Contract`] and [`Diagnostic`]s out.
//!
//! ```
//! use toolpact_contract::{Source, load};
//!
//! let source = Source::new("tools.yaml", "tools: [{name: ping, description: Answers.}]");
//! let checked = load(&source);
//! assert!(checked.diagnostics.is_empty());
//! assert_eq!(checked.contract.unwrap().tools[0].name, "ping");
//! ```

mod advice;
pub mod codes;
mod diagnostic;
pub mod diff;
mod embed;
pub mod import;
pub mod keywords;
mod limits;
mod model;
pub mod providers;
mod read;
mod report;
pub mod review;
mod schema;
mod source;
mod yaml;

pub use diagnostic::{Diagnostic, Severity, printable};
pub use embed::{Embedding, embed};
pub use keywords::described;
pub use model::{Contract, Document, Example, NamedType, Span, TYPES_KEY, Tool};
pub use read::{
    Checked, DEFAULT_PROVIDERS, EDITOR_SCHEMA, MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, load,
};
pub use source::{DecodeError, Source, SourceError, decode};
pub use yaml::to_yaml;
