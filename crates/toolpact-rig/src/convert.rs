//! toolpact's declarations and results in rig's types.

use rig_core::{
    message::{ImageMediaType, MimeType, ToolResultContent},
    tool::{ToolExecutionError, ToolOutput},
};
use serde_json::Value;
use toolpact::{Failure, Output, Part, ToolResult};

/// Takes the provider's envelope off a declaration. rig adds its own.
pub(crate) fn description_and_schema(declaration: &str) -> (String, Value) {
    const WHOLE: &str = "a declaration is JSON with a description and a schema";
    let outer: Value = serde_json::from_str(declaration).expect(WHOLE);
    let inner = outer.get("function").or(outer.get("toolSpec"));
    let inner = inner.unwrap_or(&outer);
    let places = [
        "/parameters",
        "/input_schema",
        "/parametersJsonSchema",
        "/inputSchema/json",
        "/inputSchema",
    ];
    let schema = places.iter().find_map(|place| inner.pointer(place));
    let description = inner["description"].as_str().expect(WHOLE);
    (description.to_owned(), schema.expect(WHOLE).clone())
}

pub(crate) fn result(result: &ToolResult) -> Result<ToolOutput, ToolExecutionError> {
    let output = output(result.output());
    if !result.is_error() {
        return Ok(output);
    }
    // rig shows an error's message to the model by default, so the private text is only the source.
    let message = result.output().to_string();
    let error = match result.failure() {
        Some(Failure::Arguments(_)) => ToolExecutionError::invalid_args(message),
        Some(
            Failure::Denied(_)
            | Failure::Refused(_)
            | Failure::InvocationLimit(_)
            | Failure::ExceptionLimit(_),
        ) => ToolExecutionError::refused(message),
        // The call may have had an effect.
        Some(Failure::Timeout(_)) => ToolExecutionError::timeout(message).with_retryable(false),
        _ => ToolExecutionError::other(message),
    };
    let error = error.with_model_output(output);
    Err(match result.failure() {
        Some(failure) => error.with_source(failure.clone()),
        None => error,
    })
}

fn output(output: &Output) -> ToolOutput {
    // rig refuses an empty list.
    ToolOutput::content(output.parts().iter().map(content).collect())
        .unwrap_or_else(|_| ToolOutput::text(""))
}

fn content(part: &Part) -> ToolResultContent {
    use ImageMediaType::{GIF, JPEG, PNG, WEBP};
    match part {
        // As text, JSON keeps every digit of its numbers.
        Part::Text(text) | Part::Json(text) => ToolResultContent::text(text),
        Part::Media(media) => match ImageMediaType::from_mime_type(&essence(media.mime_type())) {
            kind @ Some(PNG | JPEG | GIF | WEBP) => {
                ToolResultContent::image_base64(media.base64(), kind, None)
            }
            _ => ToolResultContent::text(format!(
                "{media} was left out: it cannot be sent in this result."
            )),
        },
    }
}

/// A media type without its parameters, in lower case.
fn essence(mime_type: &str) -> String {
    let essence = mime_type.split(';').next().unwrap_or_default();
    essence.trim().to_ascii_lowercase()
}
