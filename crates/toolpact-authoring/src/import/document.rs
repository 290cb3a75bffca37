//! Reads the text to import, as JSON or as YAML.

use toolpact_contract::{Source, yaml};
use toolpact_schema::{Json, ParseError, quoted};

/// How JSON starts, also when it is pasted with a code fence or a comment.
const JSON_STARTS: [char; 4] = ['{', '[', '`', '/'];

/// An error is the reason why `text` is neither.
pub(super) fn parse(text: &str) -> Result<Json, String> {
    if text.trim().is_empty() || text.trim_start().starts_with(JSON_STARTS) {
        return Json::parse(text).map_err(|cause| not_json(text, &cause));
    }
    let mut faults = Vec::new();
    let root = yaml::read(&Source::new("", text), &mut faults);
    match faults.first() {
        Some(fault) => {
            let (line, message) = (fault.span.line_column().0, &fault.message);
            let help = fault
                .help
                .as_ref()
                .map(|help| format!("; {help}"))
                .unwrap_or_default();
            Err(format!(
                "it is not usable as one YAML document: line {line}: {message}{help}"
            ))
        }
        None => Ok(root.map(|root| root.to_json()).unwrap_or_default()),
    }
}

/// Quotes the text at fault, which shows a comment, a code fence or Python's `NaN` for what it is.
fn not_json(text: &str, cause: &ParseError) -> String {
    let rest_of_line = || {
        let ParseError::Syntax(error) = cause else {
            return None;
        };
        let line = text.lines().nth(error.line().checked_sub(1)?)?;
        let rest = line.get(error.column().checked_sub(1)?..)?;
        error
            .is_syntax()
            .then(|| format!(", where it says {}", quoted(rest)))
    };
    let excerpt = rest_of_line().unwrap_or_default();
    format!("it is not usable as one JSON document: {cause}{excerpt}")
}
