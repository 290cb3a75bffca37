//! An order support agent: the tools of `tools.yaml`, over a small in-memory shop.

mod handler;
mod shop;

/// Generated from `tools.yaml`.
pub mod tools {
    toolpact::include_tools!();
}

pub use handler::Support;
pub use shop::Customer;
use toolpact::{Registry, RegistryError};

/// The agent's tools, over a fresh sample shop.
pub fn registry() -> Result<Registry<Customer>, RegistryError> {
    Registry::new().with(tools::Tools(Support::default()))
}
