//! What the `toolpact` command does with contracts beyond reading them: [`diff`] compares two, and
//! [`import`] writes one from published tools. No build script compiles this crate.
//!
//! ```
//! use toolpact_authoring::diff::{Grade, compare};
//! use toolpact_contract::{Source, load};
//!
//! let read = |text| load(&Source::new("tools.yaml", text)).contract.expect("it has no errors");
//! let old = read("tools: [{name: ping, description: Checks that the server answers.}]");
//! assert_eq!(compare(&old, &read("tools: []"))[0].grade, Grade::Breaking);
//! ```
//!
//! The crate is released in lockstep with the command. **No promise covers it:** any release may
//! change any item.

pub mod diff;
pub mod handler_breaks;
pub mod import;
