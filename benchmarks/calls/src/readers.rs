//! The ways from a call's text to typed arguments.

use std::{hint::black_box, rc::Rc};

use jsonschema::json::JsonText;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, from_str, from_value};
use toolpact::Provider;

use crate::{
    pydantic::Pydantic,
    samples::Sample,
    timing::{Batch, repeat},
    tools::Call,
};

/// The arguments that a text is read as, or `None` if it is refused.
type Read<'a> = Box<dyn Fn(&str) -> Option<Value> + 'a>;

pub struct Reader<'a> {
    pub name: &'static str,
    pub batch: Batch<'a>,
    read: Read<'a>,
    validates: bool,
}

impl<'a> Reader<'a> {
    fn new<T: Serialize>(
        name: &'static str,
        validates: bool,
        sample: &'a Sample,
        read: impl Fn(&str) -> Option<T> + 'a,
    ) -> Self {
        let read = Rc::new(read);
        let timed = read.clone();
        Self {
            name,
            batch: Box::new(move |calls| repeat(calls, || timed(black_box(&sample.arguments)))),
            read: Box::new(move |text| serde_json::to_value(read(text)?).ok()),
            validates,
        }
    }
}

/// Bare serde_json comes first. All have been checked against it.
pub fn all<'a, T: DeserializeOwned + Serialize>(
    sample: &'a Sample,
    pydantic: &'a Pydantic,
) -> Vec<Reader<'a>> {
    let schema = schema(sample.tool);
    let of_values = (jsonschema::options().should_validate_formats(true))
        .build(&schema)
        .expect("the schema compiles");
    let of_text = (jsonschema::options_for::<JsonText>().should_validate_formats(true))
        .build(&schema)
        .expect("the schema compiles");

    let mut ours = Reader::new("toolpact `Call::parse`", true, sample, |text| {
        Call::parse(black_box(sample.tool), text).ok()
    });
    ours.read = Box::new(move |text| Some((ours.read)(text)?["arguments"].take()));
    let readers = vec![
        Reader::new("`serde_json::from_str`, unchecked", false, sample, |text| {
            from_str::<T>(text).ok()
        }),
        ours,
        // rmcp parses a request's arguments into a `JsonObject`, and `Parameters<T>` takes that.
        Reader::new("rmcp's path, unchecked", false, sample, |text| {
            from_value::<T>(Value::Object(from_str::<Map<_, _>>(text).ok()?)).ok()
        }),
        Reader::new("jsonschema on a `Value`", true, sample, move |text| {
            let value = from_str(text).ok().filter(|v| of_values.is_valid(v))?;
            from_value::<T>(value).ok()
        }),
        Reader::new("jsonschema on the text", true, sample, move |text| {
            let document = JsonText::parse(text.as_bytes()).ok()?;
            of_text.is_valid(document.root()).then_some(())?;
            from_str::<T>(text).ok()
        }),
        Reader {
            name: "pydantic",
            batch: Box::new(|calls| pydantic.time(sample.tool, &sample.arguments, calls)),
            read: Box::new(|text| pydantic.read(sample.tool, text)),
            validates: true,
        },
    ];
    check(&readers, sample);
    readers
}

fn check(readers: &[Reader<'_>], sample: &Sample) {
    let expected = (readers[0].read)(&sample.arguments).expect("the sample is valid");
    for reader in readers {
        let case = format!("{} on {}", reader.name, sample.label);
        let (valid, broken) = (
            (reader.read)(&sample.arguments),
            (reader.read)(&sample.broken),
        );
        assert_eq!(valid.as_ref(), Some(&expected), "{case}");
        assert_eq!(broken.is_none(), reader.validates, "{case}, broken");
    }
}

/// MCP gets a tool's schema as it is written.
fn schema(tool: &str) -> Value {
    let declarations = Call::declarations(Provider::Mcp).expect("the contract lists mcp");
    let mut tools = declarations.iter().flat_map(from_str::<Value>);
    let declaration = tools.find(|declaration| declaration["name"] == tool);
    declaration.expect("the contract has the tool")["inputSchema"].take()
}
