//! Keeps the failures that a client never learns of from being lost.

use std::{
    error::Error,
    io::{self, Write},
    iter,
};

use toolpact::{__adapter::has_failure_hook, Failure, Registry, ToolCall};

/// Unless the application has a hook of its own, such failures go to standard error.
pub(crate) fn logged<C>(registry: Registry<C>) -> Registry<C> {
    if has_failure_hook(&registry) {
        return registry;
    }
    registry.on_failure(|call, failure| {
        if let Some(line) = log_line(call, failure) {
            // Unlike `eprintln!`, this does not panic when standard error is closed.
            writeln!(io::stderr(), "{line}").ok();
        }
    })
}

fn log_line(call: &ToolCall, failure: &Failure) -> Option<String> {
    let text = match failure {
        Failure::Error(error) if error.model_message().is_none() => {
            let chain =
                iter::successors(Some(error.source()? as &dyn Error), |&error| error.source());
            Vec::from_iter(chain.map(ToString::to_string)).join(": ")
        }
        Failure::Panic(_) | Failure::Timeout(_) | Failure::InvalidResult(_) => failure.to_string(),
        _ => return None,
    };
    // An error may quote the model's arguments, which must not forge a line or move the cursor.
    let escaped = |character: char| match character.is_control() {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    Some(
        format!("toolpact: {}: {text}", call.tool())
            .chars()
            .map(escaped)
            .collect(),
    )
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
            r"toolpact: find: no table\n\u{1b}orders"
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
