//! A chat backend: who may use a chat, and how its events reach the browser.
//!
//! `POST /chats` makes a chat, `GET /chats/ID` lists its waiting calls, and `POST /chats/ID` takes `{"text": "Hello"}`
//! or `{"call": "call_0", "decision": "approve"}` and answers with server-sent events, the last of which holds
//! `waiting`, `resolution` or `error`.

mod agent;
mod model;
mod store;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response, Sse, sse::Event},
    routing::{get, post},
};
use futures::{StreamExt, channel::mpsc};
use order_support::Customer;
use serde::Deserialize;
use serde_json::{Value, json};
use toolpact::ConversationError;

use crate::Error;
pub use model::Model;
pub use store::Store;

pub struct App {
    pub store: Store,
    pub model: Model,
}

pub fn router(app: App) -> Router {
    Router::new()
        .route("/chats", post(create))
        .route("/chats/{id}", get(show).post(act))
        .with_state(Arc::new(app))
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Action {
    Say {
        text: String,
    },
    Decide {
        call: String,
        decision: agent::Decision,
    },
}

type Shared = State<Arc<App>>;

async fn create(State(app): Shared, headers: HeaderMap) -> Result<Json<Value>, StatusCode> {
    let id = app
        .store
        .create(&signed_in(&app, &headers)?)
        .map_err(status)?;
    Ok(Json(json!({"id": id})))
}

async fn show(
    State(app): Shared,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Json<Value>, StatusCode> {
    let chat = app
        .store
        .load(&signed_in(&app, &headers)?, id)
        .map_err(status)?;
    Ok(Json(agent::waiting(&chat)))
}

async fn act(
    State(app): Shared,
    Path(id): Path<i64>,
    headers: HeaderMap,
    Json(action): Json<Action>,
) -> Result<Response, StatusCode> {
    let customer = signed_in(&app, &headers)?;
    let chat = app.store.load(&customer, id).map_err(status)?;
    let (sender, events) = mpsc::unbounded();
    let browser = Browser(sender);
    // In a task of its own, so that a closed tab cannot cancel a call before its result is stored.
    tokio::spawn(async move {
        let last = match action {
            Action::Say { text } => app.say(chat, text, &browser).await,
            Action::Decide { call, decision } => {
                app.decide(customer, id, call, decision, &browser).await
            }
        };
        browser.send(last.unwrap_or_else(|error| json!({"error": status(error).as_u16()})));
    });
    Ok(Sse::new(events.map(|event| Event::default().json_data(event))).into_response())
}

fn signed_in(app: &App, headers: &HeaderMap) -> Result<Customer, StatusCode> {
    let header = headers.get("authorization");
    let token = header.and_then(|header| header.to_str().ok()?.strip_prefix("Bearer "));
    let customer = app.store.customer(token.ok_or(StatusCode::UNAUTHORIZED)?);
    customer.map_err(status)?.ok_or(StatusCode::UNAUTHORIZED)
}

/// An error's words may be internal, so they go only to the log.
fn status(error: Error) -> StatusCode {
    eprintln!("error: {:?}", error.to_string());
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(rusqlite::Error::QueryReturnedNoRows), _) => StatusCode::NOT_FOUND,
        (_, Some(ConversationError::InvalidAnswer(_))) => StatusCode::UNPROCESSABLE_ENTITY,
        (_, None | Some(ConversationError::Wire(_))) => StatusCode::INTERNAL_SERVER_ERROR,
        (_, Some(_)) => StatusCode::CONFLICT,
    }
}

struct Browser(mpsc::UnboundedSender<Value>);

impl Browser {
    /// The work goes on if nobody listens.
    fn send(&self, event: Value) {
        let _ = self.0.unbounded_send(event);
    }
}
