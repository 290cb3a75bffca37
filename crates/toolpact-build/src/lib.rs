//! Generates typed arguments, a handler trait and every provider's schemas from a contract.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! toolpact_build::compile("tools.yaml");
//! ```
#![warn(missing_docs)]

mod cargo;
mod emit;
mod generate;
#[allow(missing_docs)]
mod layout;
mod names;

pub use cargo::compile;

/// For the `toolpact` command, which is released in lockstep. No promise covers it.
#[doc(hidden)]
pub mod __private {
    pub use crate::generate::{check, generate};

    pub mod layout {
        pub use crate::layout::*;
    }
}
