//! A library that exports the generated types of two contracts.
#![deny(missing_docs, warnings)]

pub mod tool_handler;
pub mod tools;

/// The types and the `Handler` trait of `billing.yaml`.
pub mod billing {
    toolpact::include_tools!("billing");
}
