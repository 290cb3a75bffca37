//! What the build side of toolpact hands to the run time. The build script writes a [`Manifest`], with a
//! declaration of each tool for each [`Provider`], and the run time and the [`snapshots`] read it.
//!
//! ```
//! use toolpact_manifest::Provider;
//!
//! assert_eq!("openai".parse::<Provider>().ok(), Some(Provider::OpenAi));
//! ```
//!
//! The crate is released in lockstep with `toolpact`. **No promise covers it:** any release may
//! change any item that `toolpact` does not re-export.
#![warn(missing_docs)]

mod binding;
mod envelope;
mod lazy_schema;
mod manifest;
mod mentions;
mod provider;
pub mod snapshots;
mod strict_sizes;

pub use binding::bound_declaration;
pub use envelope::*;
pub use lazy_schema::{DefinitionTable, Definitions, LazySchema};
pub use manifest::*;
pub use mentions::{Mention, mentions};
pub use provider::*;
pub use strict_sizes::{Excess, openai_strict_excesses};
