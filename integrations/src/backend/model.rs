//! Streamed requests to an OpenAI-compatible server.

use std::time::Duration;

use eventsource_stream::Eventsource;
use futures::TryStreamExt;
use serde_json::Value;
use toolpact::{Provider, StreamEvent, TurnStream};

use crate::Error;

pub struct Model {
    pub client: reqwest::Client,
    /// The API's base, such as `http://127.0.0.1:8080/v1`.
    pub url: String,
    pub name: String,
    pub key: Option<String>,
}

impl Model {
    /// Reads the response to its end, and tells what each chunk adds as it arrives.
    pub(super) async fn ask(
        &self,
        mut body: Value,
        tell: impl Fn(StreamEvent),
    ) -> Result<TurnStream, Error> {
        body["model"] = self.name.as_str().into();
        body["stream"] = true.into();
        let mut request = self.client.post(format!("{}/chat/completions", self.url));
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let request = request.timeout(Duration::from_secs(600)).json(&body);
        let response = request.send().await?.error_for_status()?;

        let mut chunks = response.bytes_stream().eventsource();
        let mut stream = TurnStream::new(Provider::OpenAi);
        while let Some(chunk) = chunks.try_next().await? {
            stream.push_json(&chunk.data)?.into_iter().for_each(&tell);
        }
        Ok(stream)
    }
}
