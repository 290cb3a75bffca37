//! Run time.

mod json;
mod provider;
mod text;

pub use provider::Provider;
pub use text::UnknownValue;

#[doc(hidden)]
pub mod __private {
    pub use crate::json::{Json, MAX_DEPTH, Map, ParseError, child_pointer};
    pub use crate::text::{listed, nearest, quoted, shortened, similar};
}
