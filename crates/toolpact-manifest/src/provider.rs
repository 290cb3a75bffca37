//! The targets that a contract's tools can be declared to.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use toolpact_schema::{Json, UnknownValue};

/// A wire format for tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's Chat Completions, and servers compatible with it.
    OpenAi,
    /// OpenAI's Responses API.
    OpenAiResponses,
    /// Anthropic's Messages API.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
    /// Amazon Bedrock's Converse API.
    Bedrock,
    /// Ollama's own chat API.
    Ollama,
    /// The Model Context Protocol.
    Mcp,
    /// Adaline's `FunctionSchema`.
    Adaline,
}

impl Provider {
    /// Every provider.
    pub const ALL: &[Self] = &[
        Self::OpenAi,
        Self::OpenAiResponses,
        Self::Anthropic,
        Self::Gemini,
        Self::Bedrock,
        Self::Ollama,
        Self::Mcp,
        Self::Adaline,
    ];

    /// The name that a contract's `providers` list uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::OpenAiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
            Self::Ollama => "ollama",
            Self::Mcp => "mcp",
            Self::Adaline => "adaline",
        }
    }
}

/// One value for each provider.
///
/// Outside this crate a `match` on [`Provider`] needs a wildcard arm, which would hide a new
/// provider. A literal of this struct must name every one.
#[allow(missing_docs)]
pub struct ByProvider<T> {
    pub openai: T,
    pub openai_responses: T,
    pub anthropic: T,
    pub gemini: T,
    pub bedrock: T,
    pub ollama: T,
    pub mcp: T,
    pub adaline: T,
}

impl<T> ByProvider<T> {
    /// The value for `provider`.
    pub const fn get(&self, provider: Provider) -> &T {
        match provider {
            Provider::OpenAi => &self.openai,
            Provider::OpenAiResponses => &self.openai_responses,
            Provider::Anthropic => &self.anthropic,
            Provider::Gemini => &self.gemini,
            Provider::Bedrock => &self.bedrock,
            Provider::Ollama => &self.ollama,
            Provider::Mcp => &self.mcp,
            Provider::Adaline => &self.adaline,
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

// Anthropic, "Structured outputs", August 2026. Each is a sum over a request's strict tools.

/// The most strict tools in one request to Anthropic.
pub const MAX_STRICT_TOOLS: usize = 20;
/// The most optional fields in those tools.
pub const MAX_STRICT_OPTIONAL_FIELDS: usize = 24;
/// The most unions in those tools.
pub const MAX_STRICT_UNIONS: usize = 16;

/// The most characters of a portable tool's description.
pub const MAX_DESCRIPTION_LENGTH: usize = 4096;

/// Whether `value` can stand in an `enum` that the provider is sent. Where it cannot, words are used.
pub fn takes_in_enum(provider: Provider, strict: bool, value: &Json) -> bool {
    let is_scalar = !matches!(value, Json::Array(_) | Json::Object(_));
    match provider {
        // Unconfirmed, and so avoided: quotes and line breaks.
        Provider::OpenAi | Provider::OpenAiResponses => {
            let has_escape = value.as_str().unwrap_or_default().contains(['"', '\n']);
            !strict || (is_scalar && !has_escape)
        }
        Provider::Anthropic | Provider::Bedrock => !strict || is_scalar,
        // Reported as refused: numbers and the empty string.
        Provider::Gemini => value.as_str().is_some_and(|text| !text.is_empty()),
        Provider::Ollama | Provider::Mcp | Provider::Adaline => true,
    }
}

/// The names that a provider takes. `Display` states the rule.
#[derive(Clone, Copy, Debug)]
pub struct NameRule {
    /// The most characters.
    pub longest: usize,
    /// What may stand beside ASCII letters and digits.
    pub punctuation: &'static str,
    /// Whether the first character must be a letter or `_`.
    pub starts_with_letter: bool,
}

/// The names that a contract may use unless it says `portable: false`.
pub const PORTABLE_NAME: NameRule = NameRule {
    longest: 64,
    punctuation: "_",
    starts_with_letter: false,
};

impl NameRule {
    /// Whether `name` follows the rule.
    pub fn allows(&self, name: &str) -> bool {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || self.punctuation.contains(c);
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        (1..=self.longest).contains(&name.len())
            && name.chars().all(is_allowed)
            && (starts_well || !self.starts_with_letter)
    }
}

impl fmt::Display for NameRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "1 to {} of a-z, A-Z, 0-9 and `{}`",
            self.longest, self.punctuation
        )?;
        if self.starts_with_letter {
            f.write_str(", starting with a letter or `_`")?;
        }
        Ok(())
    }
}

/// The rule for a tool's name, from each provider's SDK in December 2026. Ollama states none, and
/// gets the widest of the others.
pub fn tool_name_rule(provider: Provider) -> NameRule {
    let (longest, punctuation) = match provider {
        Provider::OpenAi | Provider::OpenAiResponses | Provider::Bedrock => (64, "_-"),
        Provider::Anthropic => (128, "_-"),
        Provider::Gemini | Provider::Ollama => (128, "_.:-"),
        Provider::Mcp => (128, "_.-"),
        Provider::Adaline => (64, "_"),
    };
    NameRule {
        longest,
        punctuation,
        starts_with_letter: provider == Provider::Gemini,
    }
}
