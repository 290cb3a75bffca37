//! Reads a toolpact contract: YAML in, a checked model and diagnostics out.
//!
//! ```
//! use toolpact_contract::{Source, load};
//!
//! let checked = load(&Source::new("tools.yaml", "tools: [{name: ping}]"));
//! assert!(checked.contract.is_none());
//! assert!(checked.diagnostics[0].render(false).contains("description"));
//! ```
//!
//! This crate is internal to `toolpact-build` and the `toolpact` command, and is released in lockstep
//! with them. **No promise covers it:** any release may change any item. To read a contract from your
//! own program, use the JSON that `toolpact check` and `toolpact schema` print.
#![doc(hidden)]

pub mod codes;
mod diagnostic;
mod embed;
mod enum_descriptions;
mod files;
mod limits;
mod lints;
mod model;
mod nulls;
mod parallel;
pub mod patterns;
pub mod providers;
mod read;
mod report;
pub mod review;
pub mod samples;
mod schema;
mod source;
mod texts;
mod variables;
pub mod view;
pub mod yaml;

pub use diagnostic::{Diagnostic, Severity, escape_for_terminal};
pub use embed::manifest;
pub use enum_descriptions::{ENUM_DESCRIPTIONS, described};
pub use files::{Files, FolderEntry, normalized};
pub use limits::is_contract_too_large;
pub use lints::check_for_provider;
pub use model::{
    Answer, Case, Contract, Document, ErrorText, Example, Expectation, Message, NamedType, Search,
    Tool, Variable,
};
pub use parallel::{join, with_large_stack};
pub use read::{Checked, DEFAULT_PROVIDERS, EDITOR_SCHEMA, MAX_NAME_LENGTH, load, load_earlier};
pub use report::rust_key_name;
pub use samples::own_type_samples;
pub use schema::types_schema;
pub use source::{DecodeError, Source, SourceError, Span, decode};
pub use texts::{Text, WrittenSchema};
pub use toolpact_schema::subschemas;
