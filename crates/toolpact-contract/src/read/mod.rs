//! Reads a contract's top level.

mod cases;
#[cfg(test)]
mod editor_schema_tests;
mod examples;
mod include;
mod keys;
mod no_tool;
mod outputs;
mod policy;
mod provider_options;
mod search;
mod sentences;
mod tool;
mod tool_schemas;
mod variables;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use toolpact_manifest::Provider;

pub use self::tool::MAX_NAME_LENGTH;
use self::{include::Gathered, keys::CONTRACT_KEYS, tool::ToolReader};
use crate::{
    diagnostic::Diagnostic,
    lints::{self, Level, Levels},
    model::Contract,
    parallel::join,
    report::Report,
    schema::TypeTable,
    source::{Source, Span},
    variables::Examples,
    yaml::{Entry, Node},
};

/// The providers of a contract that lists none.
pub const DEFAULT_PROVIDERS: &[Provider] = &[Provider::OpenAi, Provider::Anthropic, Provider::Mcp];

/// A JSON Schema of the contract format, for editors. It knows keys and kinds of values only.
pub const EDITOR_SCHEMA: &str = include_str!("contract.schema.json");

/// What reading a contract found.
#[derive(Clone, Debug)]
pub struct Checked {
    /// `None` when a diagnostic is an error.
    pub contract: Option<Contract>,
    /// In the order of their places in the text.
    pub diagnostics: Vec<Diagnostic>,
    /// The included files, and the folders in which a pattern looks for more.
    pub inputs: Vec<PathBuf>,
}

/// Reads and checks a contract, and reports all of its mistakes at once.
pub fn load(source: &Source) -> Checked {
    load_with_lints_up_to(Level::Deny, source)
}

/// The same for a contract's earlier version, which nobody can correct any more. No lint is an error in it.
pub fn load_earlier(source: &Source) -> Checked {
    load_with_lints_up_to(Level::Warn, source)
}

fn load_with_lints_up_to(strictest: Level, source: &Source) -> Checked {
    let mut report = Report::default();
    let mut levels = Levels::default();
    let mut gathered = Gathered::default();
    // Without a file, every use of its types would be reported too.
    let root = gathered
        .read_main(source, &mut report)
        .filter(|_| !gathered.is_incomplete);
    let inputs = std::mem::take(&mut gathered.inputs);
    let contract = root.map(|root| {
        levels = lint_levels(&root, &gathered, &mut report);
        valid_parts(&root, gathered, source, &mut report)
    });
    let mut diagnostics = report.diagnostics;
    if let Some(contract) = &contract {
        let (wording, providers) = join(
            || lints::wording::check(contract, &diagnostics),
            || lints::check_providers(contract, &contract.providers),
        );
        diagnostics.extend(wording.into_iter().chain(providers));
    }
    levels.apply(strictest, &mut diagnostics);
    // What an alias or a named type repeats is found once for each use.
    diagnostics.sort_by(|left, right| sort_key(left).cmp(&sort_key(right)));
    diagnostics.dedup_by(|later, first| {
        (later.code, &later.span) == (first.code, &first.span)
            && (later.message == first.message || later.severity != first.severity)
    });
    Checked {
        contract: contract.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)),
        diagnostics,
        inputs,
    }
}

/// Types and tools may have `lints` of their own. All else follows the contract's.
fn lint_levels(root: &Node, gathered: &Gathered, report: &mut Report) -> Levels {
    fn of_entry(entry: &Entry) -> (&Span, &Node) {
        (&entry.key_span, &entry.value)
    }
    fn of_item(item: &Node) -> (&Span, &Node) {
        (&item.span, item)
    }
    let types = gathered.types.values().map(of_entry);
    let items = Vec::from_iter(types.chain(gathered.tools.iter().map(of_item)));
    let entries = root.entries().unwrap_or_default().iter();
    let entries = entries.chain(gathered.errors.values()).map(of_entry);
    let others = Vec::from_iter(entries.chain(gathered.cases.iter().map(of_item)));
    Levels::read(root, &items, &others, report)
}

fn sort_key(found: &Diagnostic) -> impl Ord {
    (&found.span, found.code, found.severity, &found.message)
}

/// The contract, without the types and tools that have errors.
fn valid_parts(root: &Node, gathered: Gathered, source: &Source, report: &mut Report) -> Contract {
    lints::yaml::in_map(root, CONTRACT_KEYS, report);
    let mut has_tools = false;
    for entry in root.entries().unwrap_or_default() {
        report.unknown_rust_key(entry, &["x-rust-derive"]);
        let mut key = Some(entry.key.as_str());
        if !CONTRACT_KEYS.contains(&entry.key.as_str()) && !entry.key.starts_with("x-") {
            key = report.unknown_key(entry, "a contract", CONTRACT_KEYS);
        }
        has_tools |= matches!(key, Some("tools" | "include"));
    }
    if !has_tools {
        let help = "add `tools:`, and list the tools below it";
        report.error(
            "missing-key",
            &root.span,
            "the contract has no `tools`",
            help,
        );
    }

    let mut text = |key| report.text_at(root, key).map(str::to_owned);
    let stem = || {
        Path::new(source.path())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let name = text("name").unwrap_or_else(stem);
    let description = text("description");
    let mut flag = |key| report.flag_at(root, key);
    let strict = flag("strict").unwrap_or(false);
    let portable = flag("portable").unwrap_or(true);
    let is_deferred = flag("defer_loading").unwrap_or(false);
    let providers = root
        .get("providers")
        .map_or(DEFAULT_PROVIDERS.to_vec(), |node| providers(node, report));

    let entries: Vec<_> = gathered.types.into_values().collect();
    let variables = variables::read(root, report);
    let examples = variables
        .iter()
        .map(|variable| (variable.name.clone(), variable.example.clone()));
    let examples = Examples::new(examples.collect());
    lints::variables::in_settings(root, &examples.values, report);
    for tool in &gathered.tools {
        lints::variables::in_item(tool, &examples.values, report);
    }
    let mut type_table = TypeTable::new(&entries, &examples, report);
    let types = type_table.named_types(report);
    let errors: Vec<_> = gathered
        .errors
        .values()
        .filter_map(|entry| sentences::error(entry, report))
        .collect();
    let max_result = policy::max_result(root, None, report);
    let mut reader = ToolReader {
        report,
        errors: &errors,
        max_result: max_result.clone(),
        type_table,
        strict,
        is_deferred,
        portable,
        names: HashMap::new(),
    };
    let tools = reader.tools(&gathered.tools);
    let search = search::read(root, &tools, &mut reader);
    let outputs = outputs::read(root, &types, &mut reader);
    let has_all_tools = tools.len() == gathered.tools.len();
    let mut contract = Contract {
        cases: Vec::new(),
        span: source.span(0..0),
        name,
        description,
        description_span: root
            .get("description")
            .map_or(source.span(0..0), |text| text.span.clone()),
        providers,
        portable,
        strict,
        defers_tools: is_deferred,
        types,
        tools,
        variables,
        search,
        errors,
        outputs,
        max_result,
        hint_span: policy::hint_span(root),
        no_tool_prompts: no_tool::prompts(root, report),
        derives: root
            .get("x-rust-derive")
            .map(|list| report.texts("x-rust-derive", list))
            .unwrap_or_default(),
    };
    contract.cases = cases::read(&gathered.cases, &contract, has_all_tools, report);
    contract
}

fn providers(node: &Node, report: &mut Report) -> Vec<Provider> {
    let known: Vec<_> = Provider::ALL
        .iter()
        .map(|provider| provider.as_str())
        .collect();
    let mut providers = Vec::new();
    for item in report.list("providers", node) {
        let Some(name) = report.text("providers", item) else {
            continue;
        };
        match name.parse() {
            Ok(provider) if providers.contains(&provider) => {}
            Ok(provider) => providers.push(provider),
            Err(_) => report.unknown_value("provider", name, item, &known),
        }
    }
    providers
}
