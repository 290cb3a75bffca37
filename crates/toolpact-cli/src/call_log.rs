//! Streams a log of calls, one JSON object a line, holding one line at a time.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use toolpact_contract::Tool;
use toolpact_schema::{Accepted, ArgumentError, MAX_ARGUMENT_BYTES, check_size, nearest, quoted};

use crate::exit::Failure;

/// Room for the largest arguments, even as a string in which every character is escaped.
const MAX_LINE_BYTES: u64 = 32 << 20;

/// The search for a longer line's end stops here, since it may have none.
const MAX_SKIPPED_BYTES: u64 = 256 << 20;

/// What other formats call `arguments`.
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "args", "input", "parameters", "params"];

const FORM: &str = r#"each line must be one object, {"tool": ..., "arguments": ...}"#;

pub struct CallLog {
    pub name: String,
    reader: BufReader<Box<dyn Read>>,
    lines_read: usize,
}

/// A line that is not blank.
pub struct Entry {
    /// Counts from 1.
    pub line: usize,
    /// The call, or why the line is not one.
    pub call: Result<Call, String>,
}

pub struct Call {
    pub tool: String,
    /// As the model wrote them, repeated keys and all.
    pub arguments: String,
}

impl CallLog {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let (name, bytes): (_, Box<dyn Read>) = if path.as_os_str() == "-" {
            ("standard input".to_owned(), Box::new(io::stdin()))
        } else {
            let file = File::open(path).map_err(|cause| Failure::reading(path.display(), cause))?;
            (path.display().to_string(), Box::new(file))
        };
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Ok(Self {
            name,
            reader: BufReader::new(Box::new(text)),
            lines_read: 0,
        })
    }

    fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        loop {
            let mut bytes = Vec::new();
            let mut limited = (&mut self.reader).take(MAX_LINE_BYTES);
            if limited.read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            self.lines_read += 1;
            let call = if limited.limit() == 0 && !bytes.ends_with(b"\n") {
                limited.set_limit(MAX_SKIPPED_BYTES);
                if limited.skip_until(b'\n')? as u64 == MAX_SKIPPED_BYTES {
                    return Err(io::Error::other(format!(
                        "line {} is far longer than the limit of 32 MiB: {FORM}",
                        self.lines_read
                    )));
                }
                Err("the line is longer than the limit of 32 MiB".to_owned())
            } else {
                // Logs that were joined keep a byte order mark at each seam.
                match str::from_utf8(&bytes).map(|text| text.trim_start_matches('\u{feff}')) {
                    Ok(text) if text.trim().is_empty() => continue,
                    Ok(text) => Call::parse(text.trim_end()),
                    Err(_) => Err("the line is not valid UTF-8; save the log as UTF-8".to_owned()),
                }
            };
            let line = self.lines_read;
            return Ok(Some(Entry { line, call }));
        }
    }
}

impl Iterator for CallLog {
    type Item = Result<Entry, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_entry()
            .map_err(|cause| Failure::reading(&self.name, cause))
            .transpose()
    }
}

impl Call {
    pub fn read(&self, tool: &Tool) -> Result<Accepted, ArgumentError> {
        check_size(&self.arguments, MAX_ARGUMENT_BYTES)?;
        let schema = &tool.arguments.compiled;
        schema.read_logged(&self.arguments, tool.strict)
    }

    fn parse(line: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Written<'a> {
            tool: String,
            #[serde(borrow)]
            arguments: Option<&'a RawValue>,
        }

        if line.trim_start().starts_with('[') {
            return Err(format!("the line starts a JSON array: {FORM}"));
        }
        if !line.trim_start().starts_with('{') {
            return Err(format!("the line is not a call: {FORM}"));
        }
        let written: Written<'_> = serde_json::from_str(line).map_err(|error| {
            if line.contains("}\r{") {
                return "the lines end in a bare carriage return; save the log with LF or CRLF"
                    .into();
            }
            not_a_call(error)
        })?;
        let arguments = match written.arguments.map(RawValue::get) {
            Some(text) if text.starts_with('"') => {
                serde_json::from_str(text).map_err(not_a_call)?
            }
            Some(text) => text.to_owned(),
            None => {
                refuse_misnamed_arguments(line)?;
                String::new()
            }
        };
        Ok(Self {
            tool: written.tool,
            arguments,
        })
    }
}

/// Other keys, such as an id, are skipped. Skipping the arguments would judge a call nobody made.
fn refuse_misnamed_arguments(line: &str) -> Result<(), String> {
    let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(line).map_err(not_a_call)?;
    let is_misnamed = |key: &&String| {
        ARGUMENT_KEYS.contains(&key.to_lowercase().as_str())
            || nearest(key, ["arguments"]).is_some()
    };
    match keys.keys().find(is_misnamed) {
        Some(key) if !keys.contains_key("arguments") => Err(format!(
            "the line has {} and no \"arguments\": {FORM}",
            quoted(key)
        )),
        _ => Ok(()),
    }
}

fn not_a_call(error: serde_json::Error) -> String {
    // The parser saw this line alone, so its own line number would mislead.
    let cause = error
        .to_string()
        .replace(" at line 1 column ", " at column ");
    format!("the line is not a call ({cause}): {FORM}")
}
