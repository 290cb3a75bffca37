//! Generates typed arguments, a handler trait and every provider's schemas from a contract.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("tools.yaml", "tools: [{name: ping, description: Checks that the server answers.}]")?;
//! # // SAFETY: the example has no other thread.
//! # unsafe { std::env::set_var("OUT_DIR", folder.path()) };
//! // In the `main` of build.rs:
//! toolpact_build::compile("tools.yaml");
//! # assert!(std::fs::read_to_string("tools.items.rs")?.contains("PingArgs"));
//! # Ok::<(), std::io::Error>(())
//! ```
#![warn(missing_docs)]

mod cargo;
mod emit;
mod generate;
#[allow(missing_docs)]
mod layout;
mod names;
mod padding;

pub use cargo::compile;

/// For the `toolpact` command, which is released in lockstep. No promise covers it.
#[doc(hidden)]
pub mod __private {
    pub use crate::generate::{check, generate, handler_stubs};

    pub mod layout {
        pub use crate::layout::*;
    }
}
