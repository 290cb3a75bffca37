//! Keeps the failures that a client never learns of from being lost.

use std::{
    error::Error,
    io::{self, Write},
    iter,
};

use toolpact::{
    __adapter::{escape_as_json, has_failure_hook},
    Failure, Registry, ToolCall,
};

use crate::conversations::Uncounted;

/// Unless the application has a hook of its own, such failures go to standard error.
pub(crate) fn logged<C>(registry: Registry<C>) -> Registry<C> {
    if has_failure_hook(&registry) {
        return registry;
    }
    registry.on_failure(|call, failure| {
        if let Some(line) = log_line(call, failure) {
            log(&line);
        }
    })
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
pub(crate) fn log(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}

fn log_line(call: &ToolCall, failure: &Failure) -> Option<String> {
    let text = match failure {
        Failure::Error(error) if error.model_message().is_none() => {
            let chain =
                iter::successors(Some(error.source()? as &dyn Error), |&error| error.source());
            Vec::from_iter(chain.map(ToString::to_string)).join(": ")
        }
        Failure::Error(error) if error.source()?.is::<Uncounted>() => error.to_string(),
        Failure::Panic(_) | Failure::Timeout(_) | Failure::InvalidResult(_) => failure.to_string(),
        _ => return None,
    };
    // An error may quote the model's arguments, which must not forge a line or move the cursor.
    let line = format!("toolpact: {}: {text}", call.tool());
    Some(escape_as_json(&line))
}

#[cfg(test)]
mod tests {
    use toolpact::ToolError;

    use super::*;

    #[test]
    fn only_what_the_client_does_not_read_is_logged_and_on_one_line() {
        let line = |failure| log_line(&ToolCall::new("1", "find", "{}"), &failure);
        let hidden = Failure::Error("no table\n\u{1b}orders".into());
        assert_eq!(
            line(hidden).unwrap(),
            r"toolpact: find: no table\n\u001borders"
        );
        assert!(
            line(Failure::InvalidResult("/total: missing".into()))
                .unwrap()
                .ends_with("/total: missing")
        );
        assert_eq!(
            line(Failure::Error(ToolError::for_model("No such order."))),
            None
        );
        assert_eq!(line(Failure::Denied(String::new())), None);
    }
}
