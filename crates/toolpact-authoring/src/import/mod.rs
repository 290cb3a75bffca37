//! Makes a contract of a published tool list or an OpenAPI document.
//!
//! `envelopes` finds the tools in any provider's format, and `openapi` makes them of operations.
//! `tool` writes each as a contract's entry, `schema` fixes the faults that published schemas are
//! known for, and `draft` runs the checker until nothing is left. `shorthand` then says the same in
//! fewer words, and `settings` chooses the providers and allows the lints.

mod changes;
mod document;
mod draft;
mod edit;
mod entries;
mod envelopes;
mod fallback;
mod files;
mod lookup;
mod names;
mod openapi;
mod schema;
mod settings;
mod shorthand;
mod tool;
mod yaml;

use toolpact_schema::{Json, Map, all_quoted};

use self::entries::Entries;
pub use self::{
    changes::{ChangeKind, ImportChange},
    draft::GeneratorCheck,
    openapi::Selection,
    yaml::to_yaml,
};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub selection: Selection,
    /// Whether schemas stay as they were published.
    pub is_exact: bool,
}

/// A contract that loads without a diagnostic.
#[derive(Clone, Debug)]
pub struct Imported {
    settings: Map,
    entries: Entries,
    /// Every way in which it departs from the list.
    pub changes: Vec<ImportChange>,
}

impl Imported {
    /// The contract as one file.
    pub fn yaml(&self) -> String {
        let mut members = self.settings.clone();
        members.extend(self.entries.members());
        to_yaml(&members)
    }

    /// The contract as several files, each after its path. The main one comes last.
    pub fn files(&self) -> Vec<(String, String)> {
        files::split(&self.settings, &self.entries)
    }
}

/// Imports a text in JSON or YAML. The result also passes `generator_check`. An error says why there is no contract.
pub fn import(
    text: &str,
    options: &Options,
    generator_check: GeneratorCheck<'_>,
) -> Result<Imported, String> {
    let document = document::parse(text)?;
    let mut changes = Vec::new();
    let entries = if openapi::is_api_description(&document) {
        openapi::entries(&document, &options.selection, &mut changes)?
    } else if options.selection.is_everything() {
        listed_tools(&document, &mut changes)?
    } else {
        return Err("`--tag`, `--path` and `--operation` pick operations, and this is not an OpenAPI document".into());
    };
    let mut draft = draft::fix_until_valid(entries, generator_check, &mut changes)?;
    if !options.is_exact {
        draft = shorthand::shorten(draft, generator_check, &mut changes);
    }
    let (settings, entries) = settings::choose(draft, &mut changes);
    Ok(Imported {
        settings,
        entries,
        changes,
    })
}

fn listed_tools(document: &Json, changes: &mut Vec<ImportChange>) -> Result<Entries, String> {
    let declarations = envelopes::declarations(document, "", false, changes);
    if declarations.is_empty() && document.get("properties").is_some() {
        return Err("it is a JSON Schema, and not a list of tools; paste it under a tool's `parameters` \
             in a contract, or import {\"name\": ..., \"description\": ..., \"parameters\": the schema}"
            .into());
    }
    let Some(first) = declarations.first() else {
        return Err(
            "it declares no function tools; give a list of them, an object with `tools`, \
             a `tools/list` result, a request body or an OpenAPI document"
                .into(),
        );
    };
    if !declarations.iter().any(envelopes::looks_like_a_tool) {
        let keys = all_quoted(first.keys());
        return Err(format!(
            "it is in a format that `import` does not read: a tool needs a `name` beside a JSON Schema of its parameters, and this has {keys}"
        ));
    }
    Ok(tool::entries(&declarations, document, changes))
}
