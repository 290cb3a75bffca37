//! What one request does to a chat. Each gives the last event of its stream.

use order_support::{Customer, tools::Resolution};
use serde::Deserialize;
use serde_json::{Value, json};
use toolpact::{ConversationError, Output, Pending, Provider, Reply, StreamEvent};

use super::{App, Browser, store::Chat};
use crate::{Error, MAX_TURNS, terminal};

/// Another request has the chat.
const TAKEN: ConversationError = ConversationError::UnfinishedTurn;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Decision {
    Approve,
    Deny,
    Answer(Value),
}

impl App {
    pub(super) async fn say(
        &self,
        mut chat: Chat,
        text: String,
        browser: &Browser,
    ) -> Result<Value, Error> {
        if chat.busy {
            return Err(TAKEN.into());
        }
        if chat.conversation.paused().is_some() {
            let exchange = chat.conversation.abandon("The customer has moved on.")?;
            chat.messages.extend_from_slice(exchange.messages());
        }
        chat.messages.push(json!({"role": "user", "content": text}));
        self.talk(chat, browser).await
    }

    /// The steps of `docs/storing.md`: grant and store, run, record and store, resume.
    pub(super) async fn decide(
        &self,
        customer: Customer,
        id: i64,
        call: String,
        decision: Decision,
        browser: &Browser,
    ) -> Result<Value, Error> {
        let mut outcome = None;
        while matches!(decision, Decision::Approve) && outcome.is_none() {
            let chat = self.store.load(&customer, id)?;
            let granted = chat.conversation.grant(&call)?;
            if self.store.swap(&chat)?.is_some() {
                outcome = Some(granted.run().await);
            }
        }
        let mut chat = loop {
            let mut chat = self.store.load(&customer, id)?;
            match (&outcome, &decision) {
                (Some(outcome), _) => chat.conversation.record(&call, outcome)?,
                (_, Decision::Answer(json)) => {
                    _ = chat.conversation.answer(&call, Output::json(json)?)?
                }
                _ => _ = chat.conversation.deny(&call, terminal::DECLINED)?,
            }
            if let Some(recorded) = self.store.swap(&chat)? {
                chat.loaded = recorded;
                break chat;
            }
        };
        // Only the request that recorded the last result goes on with the model.
        let Reply::Ready(exchange) = chat.conversation.resume().await? else {
            self.store.swap(&chat)?;
            return Ok(waiting(&chat));
        };
        chat.messages.extend_from_slice(exchange.messages());
        self.talk(chat, browser).await
    }

    /// Holds the chat while the model works, and frees it also after an error.
    async fn talk(&self, mut chat: Chat, browser: &Browser) -> Result<Value, Error> {
        chat.busy = true;
        chat.loaded = self.store.swap(&chat)?.ok_or(TAKEN)?;
        let last = self.take_turns(&mut chat, browser).await;
        chat.busy = false;
        self.store.swap(&chat)?.ok_or(TAKEN)?;
        last
    }

    async fn take_turns(&self, chat: &mut Chat, browser: &Browser) -> Result<Value, Error> {
        let tell = |event| match event {
            StreamEvent::Text(text) => browser.send(json!({"text": text})),
            StreamEvent::Call { tool, .. } => browser.send(json!({"calling": tool})),
            // These are unchecked, and may hold secrets.
            StreamEvent::Arguments { .. } => {}
        };
        for _ in 0..MAX_TURNS {
            let tools = chat
                .conversation
                .prepare_request(Provider::OpenAi, &mut chat.messages)?;
            let request = json!({"messages": chat.messages, "tools": tools});
            let stream = self.model.ask(request, tell).await?;
            let exchange = match chat.conversation.respond_to_stream(stream).await? {
                Reply::Ready(exchange) => exchange,
                Reply::Stopped(exchange) => return Err(terminal::unfinished(exchange.turn())),
                Reply::Paused(_) => return Ok(waiting(chat)),
            };
            chat.messages.extend_from_slice(exchange.messages());
            chat.loaded = self.store.swap(chat)?.ok_or(TAKEN)?;
            if exchange.results().is_empty() {
                return Ok(json!({"resolution": self.resolution(chat).await?}));
            }
        }
        Err(format!("no answer after {MAX_TURNS} turns").into())
    }

    /// A request of its own, since a format would turn the streamed answer into JSON too.
    async fn resolution(&self, chat: &Chat) -> Result<Resolution, Error> {
        let format = chat
            .conversation
            .output_format::<Resolution>(Provider::OpenAi)?;
        let mut messages = chat.messages.clone();
        messages.push(json!({"role": "user", "content": "Sum this up for the shop's records."}));
        let request = json!({"messages": messages, "response_format": format});
        let turn = self.model.ask(request, drop).await?.finish()?;
        Ok(chat.conversation.read_output(turn.text())?)
    }
}

/// The list is empty if the only unfinished calls run in other requests.
pub(super) fn waiting(chat: &Chat) -> Value {
    let card = |call: &Pending| {
        json!({
            "id": call.id(), "tool": call.tool(), "arguments": call.arguments(),
            "needs_approval": call.needs_approval(), "message": call.message(), "reason": call.reason(),
        })
    };
    json!({"waiting": Vec::from_iter(chat.conversation.pending().iter().map(card))})
}
