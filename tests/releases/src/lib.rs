//! The handlers of the stored contracts.

#![deny(warnings)]

pub mod library;
pub mod nursery;

// The nursery's contract calls it `crate::Plant`.
use nursery::Plant;
