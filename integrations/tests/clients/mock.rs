//! A model's server on the loopback interface.

use std::{
    sync::{Arc, mpsc},
    thread,
};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

pub struct Request {
    pub path: String,
    pub authorization: Option<String>,
    pub body: Value,
}

pub struct Mock {
    pub url: String,
    server: Arc<Server>,
    requests: mpsc::Receiver<Request>,
}

impl Mock {
    /// Gives the responses in order, and refuses any request after them.
    pub fn new(script: impl IntoIterator<Item = Value>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (sender, requests) = mpsc::channel();
        let (listener, mut script) = (server.clone(), Vec::from_iter(script).into_iter());
        thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let mut headers = request.headers().iter();
                let key = headers.find(|header| header.field.equiv("authorization"));
                let seen = Request {
                    path: request.url().to_owned(),
                    authorization: key.map(|header| header.value.to_string()),
                    body: serde_json::from_reader(request.as_reader()).unwrap(),
                };
                let is_streamed = seen.body["stream"] == true;
                sender.send(seen).unwrap();
                let refusal = json!({"error": {"message": "The script has ended."}});
                let (status, body) = script.next().map_or((400, refusal), |body| (200, body));
                let (kind, body) = if is_streamed && status == 200 {
                    ("text/event-stream", streamed(&body))
                } else {
                    ("application/json", body.to_string())
                };
                let response = Response::from_string(body)
                    .with_header(Header::from_bytes("content-type", kind).unwrap());
                request.respond(response.with_status_code(status)).unwrap();
            }
        });
        let url = format!("http://{}/v1", server.server_addr());
        Self {
            url,
            server,
            requests,
        }
    }

    /// Those that have come since the last look.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }

    /// The `tools` of the one request that has come.
    pub fn tools(&self) -> Value {
        let mut requests = self.requests();
        assert_eq!(requests.len(), 1);
        requests[0].body["tools"].take()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub fn says(text: &str) -> Value {
    completion(json!({"role": "assistant", "content": text}), "stop")
}

/// The calls' ids are `call_0`, `call_1` and so on.
pub fn calls(calls: &[(&str, &str)]) -> Value {
    let calls = calls.iter().enumerate().map(|(index, (name, arguments))| {
        let function = json!({"name": name, "arguments": arguments});
        json!({"id": format!("call_{index}"), "type": "function", "function": function})
    });
    let message =
        json!({"role": "assistant", "content": null, "tool_calls": Vec::from_iter(calls)});
    completion(message, "tool_calls")
}

fn completion(message: Value, finish_reason: &str) -> Value {
    json!({
        "id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    })
}

/// A completion as server-sent events, with one for each word and each call.
fn streamed(completion: &Value) -> String {
    let choice = &completion["choices"][0];
    let text = choice["message"]["content"].as_str().unwrap_or_default();
    let words = text
        .split_inclusive(' ')
        .map(|word| json!({"content": word}));
    let calls = choice["message"]["tool_calls"].as_array().cloned();
    let calls = calls
        .into_iter()
        .flatten()
        .zip(0..)
        .map(|(mut call, index)| {
            call["index"] = json!(index);
            json!({"tool_calls": [call]})
        });
    let choices = words.chain(calls).map(|delta| json!({"delta": delta}));
    let end = json!({"delta": {}, "finish_reason": choice["finish_reason"]});
    let event = |choice| format!("data: {}\n\n", json!({"choices": [choice]}));
    String::from_iter(choices.chain([end]).map(event)) + "data: [DONE]\n\n"
}

/// The id and the text of each result in a Chat Completions request.
pub fn results(request: &Request) -> Vec<(&str, &str)> {
    let messages = request.body["messages"].as_array().unwrap().iter();
    messages
        .filter_map(|message| {
            Some((
                message["tool_call_id"].as_str()?,
                message["content"].as_str().unwrap(),
            ))
        })
        .collect()
}
