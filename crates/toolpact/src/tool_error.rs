//! A handler's error, which the model reads only when it was written for it.

use std::{error::Error, fmt, sync::Arc};

/// Why a handler failed.
///
/// `?` turns any error into one whose text the application sees and the model does not.
/// [`ToolError::for_model`] is the way to tell the model something. `Display` is the application's
/// text. It is no [`Error`] itself, which is what lets `?` take every other.
#[derive(Clone, Debug)]
pub struct ToolError(Cause);

#[derive(Clone, Debug)]
enum Cause {
    ForModel(String),
    Internal(Arc<dyn Error + Send + Sync>),
}

impl ToolError {
    /// An error that the model reads, such as "No order has that number."
    pub fn for_model(message: impl Into<String>) -> Self {
        Self(Cause::ForModel(message.into()))
    }

    /// The text that was written for the model, if any.
    pub fn model_message(&self) -> Option<&str> {
        match &self.0 {
            Cause::ForModel(message) => Some(message),
            Cause::Internal(_) => None,
        }
    }

    /// The error that `?` passed on, if any.
    pub fn source(&self) -> Option<&(dyn Error + Send + Sync + 'static)> {
        match &self.0 {
            Cause::ForModel(_) => None,
            Cause::Internal(error) => Some(&**error),
        }
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self(Cause::Internal(error.into().into()))
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::ForModel(message) => f.write_str(message),
            Cause::Internal(error) => error.fmt(f),
        }
    }
}
