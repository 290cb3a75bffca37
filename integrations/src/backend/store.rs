//! Customers and their chats, in SQLite. Every write to a chat is a compare-and-swap.

use std::sync::{Mutex, MutexGuard, PoisonError};

use order_support::Customer;
use rusqlite::{Connection, OptionalExtension};
use serde_json::{Value, json};
use toolpact::{Conversation, Registry};

use crate::{Error, INSTRUCTIONS, account};

/// A copy of a chat, for one request.
pub(super) struct Chat {
    id: i64,
    /// The row as this copy last saw it.
    pub loaded: String,
    pub messages: Vec<Value>,
    pub conversation: Conversation<Customer>,
    /// Whether a request is talking to the model. Only one may, since calls run unstored meanwhile.
    pub busy: bool,
}

/// Its queries block. With a remote database, use an async pool.
pub struct Store {
    database: Mutex<Connection>,
    registry: Registry<Customer>,
}

impl Store {
    /// Makes the tables, if they are not there.
    pub fn new(database: Connection, registry: Registry<Customer>) -> Result<Self, Error> {
        database.execute_batch(include_str!("schema.sql"))?;
        let database = Mutex::new(database);
        Ok(Self { database, registry })
    }

    pub(super) fn customer(&self, token: &str) -> Result<Option<Customer>, Error> {
        let sql = "SELECT id FROM customers WHERE token = ?";
        let id = self.database().query_row(sql, [token], |row| row.get(0));
        Ok(id.optional()?.map(|id| Customer { id }))
    }

    pub(super) fn create(&self, customer: &Customer) -> Result<i64, Error> {
        let messages = [json!({"role": "system", "content": INSTRUCTIONS})];
        let state = self.registry.conversation(customer.clone()).state();
        let saved = serde_json::to_string(&(messages, state, false))?;
        let sql = "INSERT INTO chats (customer, saved) VALUES (?, ?) RETURNING id";
        let values = (customer.id, saved);
        Ok(self.database().query_row(sql, values, |row| row.get(0))?)
    }

    /// Restores the chat with its owner's variables. For anyone else it does not exist.
    pub(super) fn load(&self, customer: &Customer, id: i64) -> Result<Chat, Error> {
        let (loaded, addresses): (String, String) = self.database().query_row(
            "SELECT saved, addresses FROM chats JOIN customers ON customers.id = customer
             WHERE chats.id = ? AND customer = ?",
            (id, customer.id),
            |row| row.try_into(),
        )?;
        let addresses = serde_json::from_str(&addresses)?;
        let registry = self.registry.bind(account::Variables { addresses })?;
        let (messages, state, busy) = serde_json::from_str(&loaded)?;
        // Every waiting call is in the paused response, which takes in those that are refused.
        let (conversation, _refused) = registry.restore(customer.clone(), state);
        Ok(Chat {
            id,
            loaded,
            messages,
            conversation,
            busy,
        })
    }

    /// Stores the chat, unless another request has changed it meanwhile. Gives the new row if it was stored.
    pub(super) fn swap(&self, chat: &Chat) -> Result<Option<String>, Error> {
        let new = serde_json::to_string(&(&chat.messages, chat.conversation.state(), chat.busy))?;
        let sql = "UPDATE chats SET saved = ? WHERE id = ? AND saved = ?";
        let changed = self
            .database()
            .execute(sql, (&new, chat.id, &chat.loaded))?;
        Ok((changed == 1).then_some(new))
    }

    fn database(&self) -> MutexGuard<'_, Connection> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
