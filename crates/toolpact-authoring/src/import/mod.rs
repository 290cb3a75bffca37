//! Makes a contract of a published tool list, changing as little as it can.
//!
//! `envelopes` finds the tools in any provider's format, and `openapi` makes them of operations.
//! `tool` writes each as a contract's entry, `schema` fixes the faults that published schemas are
//! known for, and `draft` runs the checker until nothing is left.

mod changes;
mod document;
mod draft;
mod edit;
mod entries;
mod envelopes;
mod fallback;
mod openapi;
mod schema;
mod tool;

use std::fmt;

use toolpact_schema::Json;

pub use self::changes::ImportChange;
use self::entries::Entries;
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

/// Imports a tool list or an OpenAPI document, in JSON or YAML. The result also passes
/// `generator_check`. If there are `tags`, only the operations that have one of them are imported.
pub fn import(
    text: &str,
    tags: &[String],
    generator_check: GeneratorCheck<'_>,
) -> Result<Imported, ImportError> {
    let document = document::parse(text).map_err(ImportError)?;
    let mut changes = Vec::new();
    let entries = if openapi::is_api_description(&document) {
        openapi::entries(&document, tags, &mut changes).map_err(ImportError)?
    } else if tags.is_empty() {
        Entries {
            tools: listed_tools(&document, &mut changes)?,
            types: Vec::new(),
        }
    } else {
        return Err(ImportError(
            "`--tag` picks operations, and this is not an OpenAPI document".into(),
        ));
    };
    let yaml = draft::fix_until_valid(entries, generator_check, &mut changes)?;
    Ok(Imported { yaml, changes })
}

fn listed_tools(
    document: &Json,
    changes: &mut Vec<ImportChange>,
) -> Result<Vec<Json>, ImportError> {
    let declarations = envelopes::declarations(document, changes);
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
             a `tools/list` result, a request body or an OpenAPI document"
                .into(),
        ));
    }
    Ok(tool::entries(&declarations, document, changes))
}
