//! Own types, and the contracts that name them. It must compile without a warning.

#![deny(warnings)]

use serde::{Deserialize, Serialize};

pub mod tools {
    use std::path::PathBuf;

    toolpact::include_tools!();
}

// The generated test of these types would fail, as it should.
#[cfg(not(test))]
pub mod drifted;

pub mod plain {
    toolpact::include_tools!("plain");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Priority {
    Low,
    High,
}

/// It has no `Eq`, so the types that hold it have none.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Money {
    pub cents: u32,
    pub currency: String,
}

/// Reading the text "panic" panics.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Input(pub String);

impl From<String> for Input {
    fn from(text: String) -> Self {
        assert_ne!(text, "panic");
        Self(text)
    }
}

#[derive(Serialize)]
pub struct Written(pub String);
