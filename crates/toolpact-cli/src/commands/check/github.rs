//! Diagnostics as the workflow commands of GitHub Actions.

use std::{env, path::Path};

use toolpact_contract::{Diagnostic, escape_for_terminal};

use super::json::severity;
use crate::files::slashed;

pub fn annotations(diagnostics: &[Diagnostic]) -> String {
    // GitHub shows only the first few.
    let (errors, warnings): (Vec<_>, Vec<_>) =
        diagnostics.iter().partition(|found| found.is_error());
    errors.into_iter().chain(warnings).map(annotation).collect()
}

fn annotation(found: &Diagnostic) -> String {
    let path = found.span.source.path();
    let path = in_repository(Path::new(path)).unwrap_or_else(|| path.to_owned());
    let file = escaped(&path).replace(':', "%3A").replace(',', "%2C");
    let (line, column) = found.span.line_column();
    // GitHub takes columns only within one line, and counts the last one in.
    let extent = match found.span.source.line_column(found.span.end) {
        (last, end) if last == line => format!("col={column},endColumn={}", column.max(end - 1)),
        (last, _) => format!("endLine={last}"),
    };
    let also = found.also.as_ref().map(|(span, label)| {
        let line = span.line_column().0;
        if span.source == found.span.source {
            format!("line {line}: {label}")
        } else {
            format!("{}, line {line}: {label}", span.source.path())
        }
    });
    let help = found.help.as_ref().map(|help| format!("help: {help}"));
    let texts = [Some(found.message.clone()), found.label.clone(), also, help];
    let lines = texts.iter().flatten().flat_map(|text| text.split('\n'));
    let message = Vec::from_iter(lines.map(escaped)).join("%0A");
    let severity = severity(found);
    let title = found.code;
    format!("::{severity} file={file},line={line},{extent},title={title}::{message}\n")
}

/// No line break is left, so no text can start a command of its own.
fn escaped(text: &str) -> String {
    escape_for_terminal(text).replace('%', "%25")
}

/// GitHub finds a file by its path from the top of the checkout, wherever the step runs.
fn in_repository(path: &Path) -> Option<String> {
    let top = dunce::canonicalize(env::var_os("GITHUB_WORKSPACE")?).ok()?;
    let path = dunce::canonicalize(path).ok()?;
    path.strip_prefix(top).ok().map(slashed)
}
