//! An order support agent: the tools of `tools.yaml`, over a small in-memory shop.

mod handler;
mod shop;

/// Generated from `tools.yaml`.
pub mod tools {
    toolpact::include_tools!();
}

pub use handler::Support;
pub use shop::{Customer, ShopError, Status};
use toolpact::{Registry, RegistryError};

/// The agent's tools, over a fresh sample shop.
pub fn registry() -> Result<Registry<Customer>, RegistryError> {
    Registry::new()
        // These are written for the model. Any other error stays hidden from it.
        .explain_error(|error: &ShopError| Some(error.to_string()))
        .with(tools::Tools(Support::default()))
}
