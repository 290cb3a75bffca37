//! What a tool gives back: text, JSON and media.

use std::fmt;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;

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
pub struct Output(Vec<Part>);

/// A piece of an [`Output`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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

    /// At most `limit` bytes of it and a note of the cut, if it is longer. Media is never cut: a
    /// piece that does not fit is left out.
    pub(crate) fn cut_to(&self, limit: usize) -> Option<Self> {
        let total: usize = self.0.iter().map(Part::size).sum();
        if total <= limit {
            return None;
        }
        let (mut kept, mut room) = (Vec::new(), limit);
        for part in &self.0 {
            match part {
                _ if part.size() <= room => {
                    room -= part.size();
                    kept.push(part.clone());
                }
                Part::Media(_) => {}
                Part::Text(text) | Part::Json(text) => {
                    let start = &text[..text.floor_char_boundary(room)];
                    room -= start.len();
                    kept.extend((!start.is_empty()).then(|| Part::Text(start.to_owned())));
                    break;
                }
            }
        }
        Some(Self(kept).and(format!(
            "[The result was cut: {} of {total} bytes are shown.]",
            limit - room
        )))
    }
}

impl Part {
    fn size(&self) -> usize {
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
