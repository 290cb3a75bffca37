//! Calls the code that `build.rs` generated, and drives the generator itself.

mod diagnostics;
mod faults;
mod mocks;
mod names;
mod prose;
mod random;
mod shapes;
mod support;
mod traits;
mod user_crate;
