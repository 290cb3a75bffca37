//! Answers 401 to an HTTP request without good credentials.

use std::{fmt, pin::Pin, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header::WWW_AUTHENTICATE},
    middleware::Next,
    response::{IntoResponse, Response},
};

type SigningIn = Pin<Box<dyn Future<Output = Option<Request>> + Send>>;

/// Gives a request back with its user among its extensions, if it has one.
#[derive(Clone)]
pub(crate) struct SignIn(Arc<dyn Fn(Request) -> SigningIn + Send + Sync>);

impl SignIn {
    pub(crate) fn new<U, F>(user_of: impl Fn(HeaderMap) -> F + Send + Sync + 'static) -> Self
    where
        U: Clone + Send + Sync + 'static,
        F: Future<Output = Option<U>> + Send + 'static,
    {
        Self(Arc::new(move |mut request| {
            let user = user_of(request.headers().clone());
            Box::pin(async move {
                request.extensions_mut().insert(user.await?);
                Some(request)
            })
        }))
    }
}

impl fmt::Debug for SignIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignIn").finish_non_exhaustive()
    }
}

/// The axum middleware.
pub(crate) async fn require(
    State(sign_in): State<SignIn>,
    request: Request,
    next: Next,
) -> Response {
    let Some(request) = sign_in.0(request).await else {
        let challenge = [(WWW_AUTHENTICATE, "Bearer")];
        return (StatusCode::UNAUTHORIZED, challenge, "Sign in first.").into_response();
    };
    next.run(request).await
}
