//! The review of a contract change, and the forms that it is printed in.

mod costs;
mod entries;
mod json;
mod markdown;
pub mod replay;
pub mod review;
mod text;
mod words;

use self::review::Report;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// One object, for programs
    Json,
    /// For a pull request comment
    Markdown,
}

impl Format {
    pub fn report(self) -> Box<dyn Report> {
        match self {
            Self::Text => Box::new(text::Text),
            Self::Json => Box::new(json::Object::default()),
            Self::Markdown => Box::new(markdown::Markdown::default()),
        }
    }
}
