//! What a tool gives back: text, JSON and media.

use std::fmt;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tool_error::ToolError;

/// A tool's result. `Display` gives it as text, one part to a line, and names each piece of media.
///
/// ```
/// use toolpact::Output;
///
/// let label = Output::from("Print this label.").and(Output::media("image/png", [137, 80, 78, 71]));
/// assert_eq!(label.to_string(), "Print this label.\n[image/png, 4 bytes]");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Output(pub(crate) Vec<Part>);

/// A piece of an [`Output`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// Plain text.
    Text(String),
    /// JSON, as text, which keeps its key order.
    Json(String),
    /// An image, a sound or a document.
    Media(Media),
}

/// Bytes with a media type.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    mime_type: String,
    base64: String,
}

impl Output {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(vec![Part::Text(text.into())])
    }

    /// Any value as JSON. It fails only where `serde_json::to_string` does.
    pub fn json<T: Serialize + ?Sized>(value: &T) -> Result<Self, serde_json::Error> {
        Ok(Self(vec![Part::Json(serde_json::to_string(value)?)]))
    }

    /// An image, a sound or a document, such as `Output::media("image/png", bytes)`.
    pub fn media(mime_type: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        let media = Media {
            mime_type: mime_type.into(),
            base64: STANDARD.encode(bytes),
        };
        Self(vec![Part::Media(media)])
    }

    /// The content of an MCP `tools/call` result. One with `isError` is an error that the model reads.
    pub fn from_mcp(result: &impl Serialize) -> Result<Self, ToolError> {
        let result = serde_json::to_value(result)?;
        let blocks = result["content"].as_array().map_or(&[][..], Vec::as_slice);
        let mut parts: Vec<_> = blocks.iter().map(mcp_part).collect();
        let structured = &result["structuredContent"];
        if !structured.is_null() {
            // Servers repeat it as text, for older clients.
            parts.retain(|part| !matches!(part, Part::Text(text) if serde_json::from_str(text).is_ok_and(|copy: Value| copy == *structured)));
            parts.insert(0, Part::Json(structured.to_string()));
        } else if !result["content"].is_array() {
            return Err("this is no result of `tools/call`: it has no `content`".into());
        }
        let output = Self(parts);
        if result["isError"] == true {
            Err(ToolError::for_model(output.to_string()))
        } else {
            Ok(output)
        }
    }

    /// This, followed by `more`.
    #[must_use]
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// The pieces, in order.
    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// The JSON text, if that is all there is.
    pub fn as_json(&self) -> Option<&str> {
        match &self.0[..] {
            [Part::Json(text)] => Some(text),
            _ => None,
        }
    }
}

/// A block that is neither text nor media, such as a link, is kept as its JSON text.
fn mcp_part(block: &Value) -> Part {
    let content = block.get("resource").unwrap_or(block);
    if let Some(base64) = content["data"].as_str().or(content["blob"].as_str()) {
        let mime_type = content["mimeType"]
            .as_str()
            .unwrap_or("application/octet-stream");
        return Part::Media(Media {
            mime_type: mime_type.to_owned(),
            base64: base64.to_owned(),
        });
    }
    match content["text"].as_str() {
        Some(text) => Part::Text(text.to_owned()),
        None => Part::Text(block.to_string()),
    }
}

impl Part {
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) | Self::Json(text) => text.len(),
            Self::Media(media) => media.base64.len(),
        }
    }
}

impl Media {
    /// Such as `image/png`.
    pub fn mime_type(&self) -> &str {
        &self.mime_type
    }

    /// The bytes in standard Base64, as every provider takes them.
    pub fn base64(&self) -> &str {
        &self.base64
    }
}

impl fmt::Display for Media {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.base64.trim_end_matches('=').len() * 3 / 4;
        write!(f, "[{}, {bytes} bytes]", self.mime_type)
    }
}

impl fmt::Debug for Media {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str("\n")?;
            }
            match part {
                Part::Text(text) | Part::Json(text) => f.write_str(text)?,
                Part::Media(media) => media.fmt(f)?,
            }
        }
        Ok(())
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Output {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<Value> for Output {
    fn from(value: Value) -> Self {
        Self(vec![Part::Json(value.to_string())])
    }
}
