//! An order support agent: the tools of `tools.yaml`, over a small in-memory shop.

mod handler;
mod shop;

/// Generated from `tools.yaml`.
pub mod tools {
    toolpact::include_tools!();
}

pub use handler::Support;
pub use shop::{Customer, ShopError, Status};
use toolpact::{Registry, RegistryError, ToolError};
use tools::errors;

/// The agent's tools, over a fresh sample shop.
pub fn registry() -> Result<Registry<Customer>, RegistryError> {
    Registry::new()
        // Any other error stays hidden from the model.
        .explain_error(|error: &ShopError| Some(for_model(error).to_string()))
        .with(tools::Tools(Support::default()))
}

fn for_model(error: &ShopError) -> ToolError {
    match error {
        ShopError::NoSuchOrder(id) => errors::no_such_order(id),
        ShopError::WrongStatus { id, found, needed } => errors::wrong_status(id, found, needed),
        ShopError::NotInOrder(item) => errors::not_in_order(item.quantity, &item.sku),
        ShopError::RefundTooLarge(cents) => errors::refund_too_large(cents),
    }
}
