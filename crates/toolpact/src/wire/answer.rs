//! A result, made ready for a provider: its text, its JSON and the media that the provider takes.

use std::borrow::Cow;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use toolpact_schema::{Json, MAX_DEPTH, is_exact};

use crate::{
    output::{Media, Part},
    result::ToolResult,
};

/// Stands for an empty result where a provider refuses one.
pub(super) const NO_OUTPUT: &str = "(no output)";

/// Marks a failure where a provider has no flag for it.
pub(super) const ERROR_MARK: &str = "Error: ";

/// A result beside the call that it answers.
pub(super) struct Answer<'a> {
    /// The call, as it stands in the model's turn.
    pub item: &'a Value,
    /// The id that the provider knows the call by.
    pub id: Option<&'a str>,
    /// The name that the call has in the history.
    pub tool: String,
    pub result: &'a ToolResult,
    /// The tool is declared with an output schema, and this result is not JSON.
    pub lacks_promised_json: bool,
}

pub(super) enum ResultPart<'a> {
    Text(Cow<'a, str>),
    Json(&'a str),
    /// Media, and the provider's form of it.
    Media(&'a Media, Value),
}

pub(super) struct Attachment<'a> {
    /// In lower case, without parameters.
    pub mime_type: String,
    pub base64: &'a str,
    /// Distinct within the turn; letters, digits and hyphens.
    pub name: String,
}

impl Attachment<'_> {
    /// The subtype, if this is one of the four kinds of image that providers share.
    pub(super) fn image_format(&self) -> Option<&str> {
        let format = self.mime_type.strip_prefix("image/")?;
        ["png", "jpeg", "gif", "webp"]
            .contains(&format)
            .then_some(format)
    }

    pub(super) fn is_pdf(&self) -> bool {
        self.mime_type == "application/pdf"
    }

    pub(super) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.mime_type, self.base64)
    }
}

impl<'a> Answer<'a> {
    /// The result in order. Media for which `form` has none becomes text.
    pub(super) fn pieces(
        &self,
        form: impl Fn(&Attachment<'_>) -> Option<Value>,
    ) -> Vec<ResultPart<'a>> {
        let call = self.result.id();
        let call = call.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let piece = |(index, part): (usize, &'a Part)| match part {
            Part::Text(text) => ResultPart::Text(text.into()),
            Part::Json(text) => ResultPart::Json(text),
            Part::Media(media) => {
                let attachment = Attachment {
                    mime_type: bare_mime_type(media.mime_type()),
                    base64: media.base64(),
                    name: format!("{call}-{}", index + 1),
                };
                match form(&attachment) {
                    Some(value) => ResultPart::Media(media, value),
                    None => ResultPart::Text(as_text(media, &attachment.mime_type).into()),
                }
            }
        };
        let parts = self.result.output().parts();
        parts.iter().enumerate().map(piece).collect()
    }

    /// The result as a provider's blocks. `text` may leave one out.
    pub(super) fn blocks(
        &self,
        text: impl Fn(&str) -> Option<Value>,
        form: impl Fn(&Attachment<'_>) -> Option<Value>,
    ) -> Vec<Value> {
        let block = |piece| match piece {
            ResultPart::Text(words) => text(&words),
            ResultPart::Json(json) => text(json),
            ResultPart::Media(_, block) => Some(block),
        };
        self.pieces(form).into_iter().filter_map(block).collect()
    }

    /// The result as one text, which names each piece of media, and that media in `form`.
    pub(super) fn split(
        &self,
        form: impl Fn(&Attachment<'_>) -> Option<Value>,
    ) -> (String, Vec<Value>) {
        let mut lines = Vec::new();
        let mut attached = Vec::new();
        for piece in self.pieces(form) {
            lines.push(match piece {
                ResultPart::Text(text) => text,
                ResultPart::Json(text) => text.into(),
                ResultPart::Media(media, value) => {
                    attached.push(value);
                    media.to_string().into()
                }
            });
        }
        (lines.join("\n"), attached)
    }

    /// `text`, marked if the call failed.
    pub(super) fn marked(&self, text: String) -> String {
        if self.result.is_error() {
            return format!("{ERROR_MARK}{text}");
        }
        text
    }

    /// `value` under a key that says whether the call failed.
    pub(super) fn labelled(&self, value: Value) -> Value {
        if self.result.is_error() {
            json!({"error": value})
        } else {
            json!({"output": value})
        }
    }

    /// Introduces media that travels apart from its result.
    pub(super) fn caption(&self) -> String {
        let id = self.id.map(|id| format!(" ({id})")).unwrap_or_default();
        format!("Attached to the result of {}{id}:", self.tool)
    }

    /// Copies a member of the call that the provider wants repeated in `result`.
    pub(super) fn repeat(&self, key: &str, result: &mut Value) {
        if !self.item[key].is_null() {
            result[key] = self.item[key].clone();
        }
    }
}

fn bare_mime_type(mime_type: &str) -> String {
    let bare = mime_type.split(';').next().unwrap_or_default();
    match bare.trim().to_ascii_lowercase().as_str() {
        "image/jpg" => "image/jpeg",
        "audio/mp3" => "audio/mpeg",
        "audio/x-wav" | "audio/wave" => "audio/wav",
        other => other,
    }
    .to_owned()
}

/// The contents of a text file; of anything else, a note that it is missing.
fn as_text(media: &Media, mime_type: &str) -> String {
    let is_text = mime_type.starts_with("text/")
        || matches!(
            mime_type.rsplit(['/', '+']).next(),
            Some("json" | "xml" | "yaml")
        );
    let decoded = || String::from_utf8(STANDARD.decode(media.base64()).ok()?).ok();
    match is_text.then(decoded).flatten() {
        Some(text) => format!("{media}\n{text}"),
        None => format!("{media} was left out: it cannot be sent in this result."),
    }
}

/// A result's JSON as a value, unless a provider that holds numbers as doubles would round it.
pub(super) fn structured(text: &str) -> Option<Json> {
    let json = Json::parse_within(text, MAX_DEPTH).ok()?;
    let is_large = |part: &Json| part.as_f64().is_some() && !is_exact(part);
    (!json.holds(&is_large)).then_some(json)
}
