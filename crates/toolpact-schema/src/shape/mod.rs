//! Shapes say what kind of value each place in a schema holds, with `allOf`, `$ref` and unions
//! merged in.
//!
//! The generator makes its Rust types from these shapes and the readers fill them in, so the two
//! cannot disagree. Rules that a kind does not express stay beside it, and are checked afterwards.

mod array;
mod builder;
mod model;
mod object;
mod tags;
mod union;

pub(crate) use builder::shape;
pub use model::{Field, Kind, Object, Shape, ShapeId, ShapeRef, Tag, Union};
