//! Decodes the types that a contract names with `x-rust-type`, through their `Deserialize`.
//!
//! [`Decode`](super::decode::Decode) cannot be implemented for every serde type, so generated code names a decoder beside
//! such a field, as `serde_with` does: `Vec<Serde>` decodes a `Vec<Url>`.

mod decoders;
mod slots;

pub use super::own_value::OwnValue;
pub use decoders::{DecodedBy, Decoder, Native, Serde, into_inner_values};
pub(super) use slots::deliver;
