//! A handler's error, which the model reads only when it was written for it.

use std::{any::TypeId, error::Error, fmt, io, iter, mem, sync::Arc};

/// Why a handler failed.
///
/// `?` turns any error into one whose text the application sees and the model does not.
/// [`ToolError::for_model`] and [`Registry::explain_error`](crate::Registry::explain_error) are the
/// ways to tell the model something. `Display` is the application's text. It is no [`Error`] itself,
/// which is what lets `?` take every other.
#[derive(Clone, Debug)]
pub struct ToolError {
    model_message: Option<String>,
    source: Option<Source>,
}

/// The error that `?` passed on.
#[derive(Clone, Debug)]
enum Source {
    Boxed(Arc<dyn Error + Send + Sync>),
    Anyhow(Arc<anyhow::Error>),
}

impl ToolError {
    /// An error that the model reads, such as "No order has that number."
    pub fn for_model(message: impl Into<String>) -> Self {
        Self {
            model_message: Some(message.into()),
            source: None,
        }
    }

    /// The text that was written for the model, if any.
    pub fn model_message(&self) -> Option<&str> {
        self.model_message.as_deref()
    }

    /// The error that `?` passed on, if any.
    pub fn source(&self) -> Option<&(dyn Error + Send + Sync + 'static)> {
        Some(match self.source.as_ref()? {
            Source::Boxed(error) => &**error,
            Source::Anyhow(error) => &***error,
        })
    }

    pub(crate) fn set_model_message(&mut self, message: String) {
        self.model_message = Some(message);
    }

    /// Each error of the type `E` in the chain of sources, outermost first.
    pub(crate) fn causes_of_type<E: Error + Send + Sync + 'static>(
        &self,
    ) -> impl Iterator<Item = &E> {
        let first = self.source().map(|error| error as &(dyn Error + 'static));
        let chain = iter::successors(first, |&error| match error.downcast_ref::<io::Error>() {
            // Its `source` skips the error that it wraps.
            Some(wrapper) => Some(wrapper.get_ref()?),
            None => error.source(),
        });
        let in_chain = chain.filter_map(|error| {
            let boxed = || error.downcast_ref::<Box<E>>().map(Box::as_ref);
            let shared = || error.downcast_ref::<Arc<E>>().map(Arc::as_ref);
            error.downcast_ref().or_else(boxed).or_else(shared)
        });
        // A value given to anyhow's `context` is in no chain.
        let as_context = match &self.source {
            Some(Source::Anyhow(error)) => error.downcast_ref(),
            _ => None,
        };
        as_context.into_iter().chain(in_chain)
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        let source = match as_anyhow(error) {
            Ok(error) => Source::Anyhow(error.into()),
            Err(error) => Source::Boxed(error.into().into()),
        };
        Self {
            model_message: None,
            source: Some(source),
        }
    }
}

/// Boxing an `anyhow::Error` hides the type of the error in it for good, so it is kept as it is.
/// `Any` cannot tell it apart here, since `E` may be a borrowed `&str`.
#[allow(unsafe_code)]
fn as_anyhow<E>(error: E) -> Result<anyhow::Error, E> {
    if typeid::of::<E>() != TypeId::of::<anyhow::Error>() {
        return Err(error);
    }
    let error = mem::ManuallyDrop::new(error);
    // SAFETY: the ids ignore only lifetimes, and `anyhow::Error` has none, so `E` is that very type.
    // The original is never dropped or used again.
    Ok(unsafe { mem::transmute_copy::<E, anyhow::Error>(&error) })
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source() {
            Some(error) => fmt::Display::fmt(error, f),
            None => f.write_str(self.model_message().unwrap_or_default()),
        }
    }
}
