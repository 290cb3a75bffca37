//! Drives `pydantic_reader.py`, which keeps its own time, so the pipe costs it nothing.

use std::{
    cell::RefCell,
    io::{self, BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

pub struct Pydantic {
    child: Child,
    answers: RefCell<Lines<BufReader<ChildStdout>>>,
}

impl Pydantic {
    pub fn start() -> io::Result<Self> {
        let mut child = Command::new("python3")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/pydantic_reader.py"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        Ok(Self {
            child,
            answers: answers.into(),
        })
    }

    pub fn read(&self, tool: &str, text: &str) -> Option<Value> {
        Some(self.ask(json!({"tool": tool, "text": text}))).filter(|value| !value.is_null())
    }

    pub fn time(&self, tool: &str, text: &str, calls: u32) -> Duration {
        let answer = self.ask(json!({"tool": tool, "text": text, "calls": calls}));
        Duration::from_nanos(answer.as_u64().expect("a time is in nanoseconds"))
    }

    fn ask(&self, question: Value) -> Value {
        let mut input = self.child.stdin.as_ref().expect("it is piped");
        let answer = (input.write_all(format!("{question}\n").as_bytes()).ok())
            .and_then(|()| self.answers.borrow_mut().next()?.ok())
            .expect("Python has stopped; benchmarks/calls/run installs what it needs");
        serde_json::from_str(&answer).expect("an answer is JSON")
    }
}

impl Drop for Pydantic {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
