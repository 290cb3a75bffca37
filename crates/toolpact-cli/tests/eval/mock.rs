//! A model's server on the loopback interface.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    pub arrived: Instant,
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Request {
    pub fn prompt(&self) -> &str {
        let messages = self.body["messages"].as_array().unwrap();
        messages.last().unwrap()["content"].as_str().unwrap()
    }

    /// A response in the form that the route speaks.
    pub fn calls(&self, calls: &[(&str, Value)]) -> Vec<u8> {
        let body = if self.target.contains("/messages") {
            let block = |(name, input): &(&str, Value)| json!({"type": "tool_use", "id": "a", "name": name, "input": input});
            let mut content = vec![json!({"type": "text", "text": "Well."})];
            content.extend(calls.iter().map(block));
            json!({"role": "assistant", "content": content, "stop_reason": "end_turn"})
        } else {
            let call = |(name, input): &(&str, Value)| json!({"id": "a", "function": {"name": name, "arguments": input.to_string()}});
            let calls: Vec<_> = calls.iter().map(call).collect();
            json!({"choices": [{"message": {"content": "Well.", "tool_calls": calls}, "finish_reason": "stop"}]})
        };
        response(200, "", body.to_string())
    }
}

/// Each of `headers` ends with CRLF.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head = format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
    );
    [head.as_bytes(), body.as_ref()].concat()
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` gives the bytes to send back, and runs on a thread of its own for each request.
    pub fn new(answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = mock.requests.clone();
        let answer = Arc::new(answer);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let requests = requests.clone();
                let answer = answer.clone();
                thread::spawn(move || {
                    let mut request = read(&stream)?;
                    let mut seen = requests.lock().unwrap();
                    request.number = seen.len();
                    seen.push(request.clone());
                    drop(seen);
                    stream.write_all(&answer(&request)).ok()
                });
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let target = lines.next()?.split(' ').nth(1)?.to_owned();
    let header = |line: String| {
        let (name, value) = line.split_once(": ")?;
        Some((name.to_lowercase(), value.to_owned()))
    };
    let headers: HashMap<_, _> = lines.map_while(header).collect();
    let length = headers.get("content-length").map(|text| text.parse());
    let mut body = vec![0; length.unwrap_or(Ok(0)).ok()?];
    reader.read_exact(&mut body).ok()?;
    Some(Request {
        number: 0,
        arrived: Instant::now(),
        target,
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    })
}
