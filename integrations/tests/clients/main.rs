//! Each client against a scripted server, judged by the requests that reach it.

mod async_openai_types;
mod backend;
mod genai_requests;
mod mock;
mod programs;
mod rig_requests;

use serde_json::Value;
use toolpact::{Provider, Registry};

mod awkward {
    toolpact::include_tools!("awkward");
}

struct Awkward;

impl awkward::Handler for Awkward {
    type Context = ();
}

/// `ship`, which is strict, and `track`, which is not.
fn awkward() -> Registry<()> {
    Registry::new().with(awkward::Tools(Awkward)).unwrap()
}

fn declared<C>(registry: &Registry<C>, provider: Provider) -> Value {
    registry.declarations(provider).unwrap().to_value()
}

/// One part of each tool, as text, so that key order counts.
fn each(tools: &Value, pointer: &str) -> Vec<String> {
    let tools = tools.as_array().unwrap().iter();
    tools
        .map(|tool| tool.pointer(pointer).unwrap().to_string())
        .collect()
}
