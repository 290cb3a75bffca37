//! Reads one entry of `tools`.

use std::collections::HashMap;

use toolpact_manifest::{MAX_DESCRIPTION_LENGTH, MaxResult};
use toolpact_schema::{Json, Map, shortened};

use super::{
    examples::{Signature, example},
    policy::{self, policy},
    provider_options, sentences,
    tool_schemas::Schemas,
};
use crate::{
    diagnostic::Diagnostic,
    lints,
    model::{ErrorText, Tool},
    parallel::check_each,
    report::{Report, rust_key_name},
    schema::TypeTable,
    source::Span,
    yaml::Node,
};

pub(super) const TOOL_KEYS: &[&str] = &[
    "name",
    "title",
    "description",
    "args",
    "extends",
    "parameters",
    "returns",
    "strict",
    "sync",
    "declaration_only",
    "approval_mode",
    "approval_message",
    "max_result",
    "max_invocations",
    "max_invocation_exceptions",
    "timeout",
    "annotations",
    "examples",
    "tags",
    "aliases",
    "defer_loading",
    "provider_options",
    "lints",
    "x-rust-name",
    "x-rust-trait",
];

const RUST_KEYS: [&str; 2] = ["x-rust-name", "x-rust-trait"];

/// What other formats call a tool's keys.
const FOREIGN_KEYS: &[(&str, &str)] = &[
    ("arguments", "args"),
    ("fields", "args"),
    ("inputSchema", "parameters"),
    ("input_schema", "parameters"),
    ("outputSchema", "returns"),
];

pub(super) const ANNOTATION_KEYS: &[&str] = &[
    "title",
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];

/// The most characters of a portable tool's name.
pub const MAX_NAME_LENGTH: usize = 64;

/// Whether it is one of the team's own keys, which toolpact only carries along.
fn is_extension(key: &str) -> bool {
    key.starts_with("x-") && rust_key_name(key).is_none()
}

pub(super) struct ToolReader<'a> {
    pub(super) report: &'a mut Report,
    pub(super) type_table: TypeTable<'a>,
    pub(super) errors: &'a [ErrorText],
    /// For a tool that does not say.
    pub(super) strict: bool,
    /// For a tool that does not say.
    pub(super) is_deferred: bool,
    /// For a tool that does not say.
    pub(super) max_result: Option<MaxResult>,
    pub(super) portable: bool,
    pub(super) names: HashMap<String, Span>,
}

impl ToolReader<'_> {
    /// The tool, if it has no errors.
    pub(super) fn tool(&mut self, node: &Node) -> Option<Tool> {
        let schemas = Schemas::read(node, &self.type_table, self.report);
        self.tool_with(node, schemas)
    }

    /// Each tool that has no errors.
    pub(super) fn tools(&mut self, nodes: &[Node]) -> Vec<Tool> {
        let type_table = &self.type_table;
        let schemas = check_each(nodes, self.report, |node, report| {
            Schemas::read(node, type_table, report)
        });
        nodes
            .iter()
            .zip(schemas)
            .filter_map(|(node, schemas)| self.tool_with(node, schemas))
            .collect()
    }

    fn tool_with(&mut self, node: &Node, Schemas { arguments, returns }: Schemas) -> Option<Tool> {
        let errors_before = self.report.errors;
        let misspelt = self.check_keys(node)?;
        for key in ["name", "description"] {
            if node.get(key).is_none() && !misspelt.contains(&key) {
                self.missing(key, node.get("name").unwrap_or(node));
            }
        }
        let name = node.get("name").and_then(|name| self.name(name));
        let description = self.description(node);
        let signature = arguments.as_ref().map(|arguments| Signature {
            arguments,
            returns: returns.as_ref().and_then(Option::as_ref),
            errors: self.errors,
        });
        let examples = self.report.list_at(node, "examples").iter();
        let examples = examples
            .filter_map(|node| example(node, signature, self.report))
            .collect();
        let tags = node
            .get("tags")
            .map(|tags| self.report.strings("tags", tags));
        let aliases = self.report.list_at(node, "aliases").iter();
        let aliases = aliases.filter_map(|alias| self.alias(alias)).collect();
        let extensions = node.entries()?.iter();
        let extensions = extensions
            .filter(|entry| is_extension(&entry.key))
            .map(|entry| (entry.key.clone(), entry.value.to_json()))
            .collect();

        let report = &mut *self.report;
        lints::yaml::in_map(node, TOOL_KEYS, report);
        let schemas: Vec<_> = arguments.iter().chain(returns.iter().flatten()).collect();
        lints::yaml::swallowed_policies(node, &schemas, report);
        let annotations = annotations(node, report);
        let mut text = |key| report.text_at(node, key).map(str::to_owned);
        let title = text("title");
        let [rust_name, rust_trait] =
            RUST_KEYS.map(|key| Some((text(key)?, node.get(key)?.span.clone())));
        let strict = report.flag_at(node, "strict");
        let sync = report.flag_at(node, "sync");
        let policy = policy(node, report);

        let approval_message =
            sentences::approval_message(node, policy.approval, arguments.as_ref(), report);
        let max_result = policy::max_result(node, self.max_result.as_ref(), report);
        let provider_options = provider_options::read(node, report);
        let is_deferred = report.flag_at(node, "defer_loading");
        let mut tool = Tool {
            name: name?,
            name_span: node.get("name")?.span.clone(),
            rust_name,
            rust_trait,
            title,
            description: description?,
            description_span: node.get("description")?.span.clone(),
            strict: strict.unwrap_or(self.strict),
            sync: sync.unwrap_or(false),
            policy,
            approval_message,
            max_result,
            hint_span: policy::hint_span(node),
            arguments: arguments?,
            returns: returns.map_or(Some(None), |sound| sound.map(Some))?,
            annotations,
            examples,
            tags: tags.unwrap_or_default(),
            aliases,
            extensions,
            variables: Map::new(),
            provider_options,
            is_deferred: is_deferred.unwrap_or(self.is_deferred),
            is_search: false,
        };
        let type_table = &self.type_table;
        let size = type_table.variables.size_in_prose(&tool);
        type_table.count_size(size, &tool.description_span, report)?;
        tool.variables = type_table.variables.needed_by(&tool);
        (report.errors == errors_before).then_some(tool)
    }

    /// Reports unknown keys and gives those that were likely meant, or `None` if `node` is no map.
    fn check_keys(&mut self, node: &Node) -> Option<Vec<&'static str>> {
        let report = &mut *self.report;
        let mut meant = Vec::new();
        for entry in report.map("a tool", node) {
            if TOOL_KEYS.contains(&entry.key.as_str())
                || report.unknown_rust_key(entry, &RUST_KEYS)
                || is_extension(&entry.key)
            {
                continue;
            }
            match FOREIGN_KEYS.iter().find(|(key, _)| *key == entry.key) {
                Some((key, ours)) => {
                    let message = format!("unknown key `{key}` in a tool");
                    let help = format!("call it `{ours}`");
                    report.error("unknown-key", &entry.key_span, &message, &help);
                }
                None => meant.extend(report.unknown_key(entry, "a tool", TOOL_KEYS)),
            }
        }
        node.entries().map(|_| meant)
    }

    fn missing(&mut self, key: &str, near: &Node) {
        let help = match key {
            "name" => "add `name: ...`, such as `name: search_orders`",
            _ => "write `description: ...`, to tell the model what it does and when to use it",
        };
        let message = format!("this tool has no {key}");
        self.report.error("missing-key", &near.span, &message, help);
    }

    fn name(&mut self, node: &Node) -> Option<String> {
        let name = self.report.text("name", node)?;
        let is_portable = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if name.is_empty() {
            self.missing("name", node);
        } else if self.portable && (name.len() > MAX_NAME_LENGTH || !name.chars().all(is_portable))
        {
            let mut portable_name = name.replace(|c| !is_portable(c), "_");
            portable_name.truncate(MAX_NAME_LENGTH);
            let shown = shortened(name);
            let message = format!("the tool name `{shown}` is not one that every provider accepts");
            let fault = Diagnostic::error("invalid-name", message, node.span.clone())
                .label(format!("at most {MAX_NAME_LENGTH} of a-z, A-Z, 0-9 and _"))
                .help(format!("call it `{portable_name}`, or set `portable: false` to follow only the listed providers' rules"));
            self.report.add(fault);
        }
        self.claim(name, node);
        Some(name.to_owned())
    }

    /// An alias is never declared, so it need not follow any provider's rule.
    fn alias(&mut self, node: &Node) -> Option<String> {
        let alias = self.report.text("aliases", node)?;
        self.claim(alias, node);
        Some(alias.to_owned())
    }

    /// Reports a name or an alias that is taken.
    fn claim(&mut self, name: &str, node: &Node) {
        if let Some(first) = self.names.get(name) {
            let spans = [first, &node.span];
            self.report
                .taken_name("duplicate-tool", "tools", name, spans);
        } else {
            self.names.insert(name.to_owned(), node.span.clone());
        }
    }

    fn description(&mut self, tool: &Node) -> Option<String> {
        let node = tool.get("description")?;
        let text = self.report.text("description", node)?;
        let length = text.chars().count();
        if text.trim().is_empty() {
            self.missing("description", node);
        } else if self.portable && length > MAX_DESCRIPTION_LENGTH {
            let message = format!(
                "this description has {length} characters, and the limit is {MAX_DESCRIPTION_LENGTH}"
            );
            let help =
                "shorten it, or set `portable: false` to follow only the listed providers' rules";
            self.report
                .error("description-too-long", &node.span, &message, help);
        }
        Some(text.to_owned())
    }
}

fn annotations(tool: &Node, report: &mut Report) -> Option<Json> {
    let node = tool.get("annotations")?;
    report.unknown_keys(node, "`annotations`", ANNOTATION_KEYS);
    report.text_at(node, "title");
    for hint in ANNOTATION_KEYS.iter().filter(|key| **key != "title") {
        report.flag_at(node, hint);
    }
    Some(node.to_json())
}
