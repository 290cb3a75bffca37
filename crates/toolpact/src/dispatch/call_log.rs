//! A middleware that records calls, for `toolpact diff --calls` and `toolpact validate`.

use std::{
    collections::VecDeque,
    fmt,
    fs::OpenOptions,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::Mutex,
};

use toolpact_schema::{Json, shortened};

use super::{Middleware, Outcome, Request, locked};
use crate::{result::ToolResult, tool_error::ToolError};

/// How much may wait for a writer that fails.
const MAX_BACKLOG_BYTES: usize = 16 << 20;

/// More than any provider allows a tool's name.
const MAX_NAME_BYTES: usize = 256;

/// Writes each call as a line `{"tool": ..., "arguments": "..."}`, before the call runs.
///
/// The arguments are the model's own text, valid or not, with a mask for each `secret`. Of a call
/// that is refused for its size, only the start is written. Writing
/// blocks the call. Lines that cannot be written wait for the next call, with a `tracing` error;
/// once 16 MiB wait, calls fail instead of going unrecorded.
///
/// ```no_run
/// use toolpact::{CallLog, Registry};
///
/// let registry = Registry::<()>::new().middleware(CallLog::append("calls.jsonl")?);
/// # std::io::Result::Ok(())
/// ```
pub struct CallLog(Mutex<BufferedWriter>);

/// A writer, with the bytes that it has not taken yet.
struct BufferedWriter {
    writer: Box<dyn Write + Send>,
    backlog: VecDeque<u8>,
}

impl CallLog {
    /// Logs to any writer, which is flushed after each line.
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(BufferedWriter {
            writer: Box::new(writer),
            backlog: VecDeque::new(),
        }))
    }

    /// Logs to the end of a file. On Unix, only its owner can read a file that this creates.
    pub fn append(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.read(true).append(true).create(true).open(path)?;
        // A line that a crash cut short must not take the next one with it.
        if file.metadata()?.len() > 0 {
            let mut last = [0];
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
            if last != *b"\n" {
                file.write_all(b"\n")?;
            }
        }
        Ok(Self::new(file))
    }

    fn record<C>(&self, request: &Request<'_, C>) -> io::Result<()> {
        let bounded = |text: &str, limit: usize| {
            if text.len() > limit {
                return Json::from(shortened(text));
            }
            Json::from(text)
        };
        let call = request.masked_call();
        let tool = bounded(call.tool(), MAX_NAME_BYTES);
        let arguments = bounded(call.arguments(), request.max_argument_bytes);
        let line = Json::object([("tool", tool), ("arguments", arguments)]);
        let line = format!("{line}\n");
        let mut sink = locked(&self.0);
        if sink.backlog.len() > MAX_BACKLOG_BYTES {
            sink.drain()?;
        }
        sink.backlog.extend(line.as_bytes());
        if let Err(error) = sink.drain() {
            tracing::error!(%error, "cannot write the call log");
        }
        Ok(())
    }
}

impl BufferedWriter {
    /// Unlike `write_all`, it knows after a failure how much is left.
    fn drain(&mut self) -> io::Result<()> {
        while !self.backlog.is_empty() {
            match self.writer.write(self.backlog.make_contiguous()) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => drop(self.backlog.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.writer.flush()
    }
}

impl Drop for BufferedWriter {
    fn drop(&mut self) {
        if let Err(error) = self.drain() {
            tracing::error!(%error, "the end of the call log was not written");
        }
    }
}

impl<C: Sync> Middleware<C> for CallLog {
    async fn handle(&self, request: Request<'_, C>) -> Outcome {
        // An approved call was recorded when it first came, and no contract could replay a foreign one.
        if !request.is_approved()
            && !request.is_foreign
            && let Err(error) = self.record(&request)
        {
            return ToolResult::failed(request.raw_call(), ToolError::from(error)).into();
        }
        request.run().await
    }
}

impl fmt::Debug for CallLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallLog").finish_non_exhaustive()
    }
}
