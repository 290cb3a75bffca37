//! Makes a contract of a published tool list, changing as little as it can.
//!
//! `envelopes` finds the tools in any provider's format, `tool` writes each as a contract's entry,
//! `schema` fixes the faults that published schemas are known for, and `draft` runs the checker
//! until nothing is left.

mod changes;
mod draft;
mod edit;
mod envelopes;
mod fallback;
mod schema;
mod tool;

use std::fmt;

use toolpact_schema::{Json, ParseError, quoted};

pub use self::changes::ImportChange;
use toolpact_contract::{Contract, Diagnostic};

/// A contract that loads without a diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    pub yaml: String,
    /// Every way in which it departs from the list.
    pub changes: Vec<ImportChange>,
}

/// Why a text gave no contract.
#[derive(Clone, Debug)]
pub struct ImportError(String);

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ImportError {}

/// What the code generator finds in a contract that loads.
pub type GeneratorCheck<'a> = &'a dyn Fn(&Contract) -> Vec<Diagnostic>;

/// Imports the JSON text of a tool list. The result also passes `generator_check`.
pub fn import(text: &str, generator_check: GeneratorCheck<'_>) -> Result<Imported, ImportError> {
    let document = Json::parse(text).map_err(|cause| not_json(text, &cause))?;
    let mut changes = Vec::new();
    let declarations = envelopes::declarations(&document, &mut changes);
    if declarations.is_empty() && document.get("properties").is_some() {
        return Err(ImportError(
            "it is a JSON Schema, and not a list of tools; paste it under a tool's `parameters` \
             in a contract, or import {\"name\": ..., \"description\": ..., \"parameters\": the schema}"
                .into(),
        ));
    }
    if declarations.is_empty() {
        return Err(ImportError(
            "it declares no function tools; give a list of them, an object with `tools`, \
             a `tools/list` result or a request body"
                .into(),
        ));
    }
    let tools = tool::entries(&declarations, &document, &mut changes);
    let yaml = draft::fix_until_valid(tools, generator_check, &mut changes)?;
    Ok(Imported { yaml, changes })
}

/// Quotes the text at fault, which shows a comment, a code fence or Python's `NaN` for what it is.
fn not_json(text: &str, cause: &ParseError) -> ImportError {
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
    ImportError(format!(
        "it is not usable as one JSON document: {cause}{excerpt}"
    ))
}
