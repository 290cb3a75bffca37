//! The targets that a contract's tools can be declared to.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::text::UnknownValue;

/// A wire format for tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's Chat Completions, and servers compatible with it.
    OpenAi,
    /// The Model Context Protocol.
    Mcp,
    /// Adaline's `FunctionSchema`.
    Adaline,
}

impl Provider {
    /// Every provider.
    pub const ALL: &[Self] = &[Self::OpenAi, Self::Mcp, Self::Adaline];

    /// The name that a contract's `providers` list uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Mcp => "mcp",
            Self::Adaline => "adaline",
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Provider {
    type Err = UnknownValue;

    /// Letter case does not count.
    fn from_str(name: &str) -> Result<Self, UnknownValue> {
        let mut all = Self::ALL.iter().copied();
        all.find(|provider| provider.as_str().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownValue::new(name, Self::ALL.iter().map(|known| known.as_str())))
    }
}

impl From<Provider> for &'static str {
    fn from(provider: Provider) -> Self {
        provider.as_str()
    }
}

impl TryFrom<String> for Provider {
    type Error = UnknownValue;

    fn try_from(name: String) -> Result<Self, UnknownValue> {
        name.parse()
    }
}
