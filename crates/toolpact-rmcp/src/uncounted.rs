//! Refuses a call whose limits cannot be counted.

use std::{error::Error, fmt};

use toolpact::{Middleware, Outcome, Request, ToolResult};

/// Why a call has no counts. As a middleware, it fails every call with itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Uncounted {
    NoKey,
    TooManyKeys(usize),
}

impl Uncounted {
    pub(crate) fn for_model(self) -> &'static str {
        match self {
            Self::NoKey => {
                "The tool did not run. It has a limit, and this server is not set up to tell its users apart."
            }
            Self::TooManyKeys(_) => {
                "The tool did not run, because the server has too many users. Try again later."
            }
        }
    }
}

impl fmt::Display for Uncounted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKey => f.write_str(
                "a tool with a limit does not run over HTTP until you say whose calls count together; \
                 set `Server::conversation_key`, or `Registry::share_limits` for one count",
            ),
            Self::TooManyKeys(limit) => write!(
                f,
                "{limit} conversation keys have called a tool with a limit within a day, and no more can be counted"
            ),
        }
    }
}

impl Error for Uncounted {}

impl<C: Sync> Middleware<C> for Uncounted {
    async fn handle(&self, request: Request<'_, C>) -> Outcome {
        ToolResult::failed(request.raw_call(), (*self).into()).into()
    }
}
