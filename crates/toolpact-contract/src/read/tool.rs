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
        let description = node
            .get("description")
            .and_then(|text| self.description(text));
        let signature = arguments.as_ref().map(|arguments| Signature {
            arguments,
            returns: returns.as_ref().and_then(Option::as_ref),
            errors: self.errors,
        });
        let examples = self.list(node, "examples").iter();
        let examples = examples
            .filter_map(|node| example(node, signature, self.report))
            .collect();
        let tags = self.list(node, "tags").iter();
        let tags = tags
            .filter_map(|tag| Some(self.report.text("tags", tag)?.to_owned()))
            .collect();
        let aliases = self
            .list(node, "aliases")
            .iter()
            .filter_map(|alias| self.alias(alias))
            .collect();
        let extensions = node
            .entries()?
            .iter()
            .filter(|entry| is_extension(&entry.key));
        let extensions = extensions
            .map(|entry| (entry.key.clone(), entry.value.to_json()))
            .collect();
        lints::yaml::in_map(node, TOOL_KEYS, self.report);
        let schemas: Vec<_> = arguments.iter().chain(returns.iter().flatten()).collect();
        lints::yaml::swallowed_policies(node, &schemas, self.report);
        let annotations = node
            .get("annotations")
            .and_then(|hints| self.annotations(hints));
        let title = self.text(node, "title");
        let [rust_name, rust_trait] = ["x-rust-name", "x-rust-trait"]
            .map(|key| Some((self.text(node, key)?, node.get(key)?.span.clone())));
        let strict = self.flag(node, "strict");
        let sync = self.flag(node, "sync");
        let policy = policy(node, self.report);

        let approval_message =
            sentences::approval_message(node, policy.approval, arguments.as_ref(), self.report);
        let max_result = policy::max_result(node, self.max_result.as_ref(), self.report);
        let provider_options = provider_options::read(node, self.report);
        let is_deferred = self.flag(node, "defer_loading").unwrap_or(self.is_deferred);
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
            tags,
            aliases,
            extensions,
            variables: Map::new(),
            provider_options,
            is_deferred,
            is_search: false,
        };
        let variables = self.type_table.variables;
        self.type_table.count_size(
            variables.size_in_prose(&tool),
            &tool.description_span,
            self.report,
        )?;
        tool.variables = variables.needed_by(&tool);
        (self.report.errors == errors_before).then_some(tool)
    }

    fn text(&mut self, node: &Node, key: &str) -> Option<String> {
        self.report.text(key, node.get(key)?).map(str::to_owned)
    }

    fn flag(&mut self, node: &Node, key: &str) -> Option<bool> {
        self.report.flag(key, node.get(key)?)
    }

    fn list<'n>(&mut self, node: &'n Node, key: &str) -> &'n [Node] {
        node.get(key)
            .map(|list| self.report.list(key, list))
            .unwrap_or_default()
    }

    /// Reports unknown keys and gives those that were likely meant, or `None` if `node` is no map.
    fn check_keys(&mut self, node: &Node) -> Option<Vec<&'static str>> {
        let mut meant = Vec::new();
        for entry in self.report.map("a tool", node) {
            if TOOL_KEYS.contains(&entry.key.as_str())
                || self
                    .report
                    .unknown_rust_key(entry, &["x-rust-name", "x-rust-trait"])
                || is_extension(&entry.key)
            {
                continue;
            }
            match FOREIGN_KEYS.iter().find(|(key, _)| *key == entry.key) {
                Some((key, ours)) => {
                    let message = format!("unknown key `{key}` in a tool");
                    let fault = Diagnostic::error("unknown-key", message, entry.key_span.clone());
                    self.report.add(fault.help(format!("call it `{ours}`")));
                }
                None => meant.extend(self.report.unknown_key(entry, "a tool", TOOL_KEYS)),
            }
        }
        node.entries().map(|_| meant)
    }

    fn missing(&mut self, key: &str, near: &Node) {
        let help = match key {
            "name" => "add `name: ...`, such as `name: search_orders`",
            _ => "write `description: ...`, to tell the model what it does and when to use it",
        };
        let fault = Diagnostic::error(
            "missing-key",
            format!("this tool has no {key}"),
            near.span.clone(),
        );
        self.report.add(fault.help(help));
    }

    fn name(&mut self, node: &Node) -> Option<String> {
        let name = self.report.text("name", node)?;
        let is_portable = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if name.is_empty() {
            self.missing("name", node);
        } else if self.portable && (name.len() > MAX_NAME_LENGTH || !name.chars().all(is_portable))
        {
            let portable_name: String = name
                .replace(|c| !is_portable(c), "_")
                .chars()
                .take(MAX_NAME_LENGTH)
                .collect();
            let message = format!(
                "the tool name `{}` is not one that every provider accepts",
                shortened(name)
            );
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
            let message = format!("two tools are called `{}`", shortened(name));
            let fault = Diagnostic::error("duplicate-tool", message, node.span.clone());
            self.report.add(
                fault
                    .also(first.clone(), "the first one")
                    .help("rename or remove one of the two"),
            );
        } else {
            self.names.insert(name.to_owned(), node.span.clone());
        }
    }

    fn description(&mut self, node: &Node) -> Option<String> {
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
            self.report.add(
                Diagnostic::error("description-too-long", message, node.span.clone()).help(help),
            );
        }
        Some(text.to_owned())
    }

    fn annotations(&mut self, node: &Node) -> Option<Json> {
        self.report
            .unknown_keys(node, "`annotations`", ANNOTATION_KEYS);
        for key in ANNOTATION_KEYS {
            if *key == "title" {
                self.text(node, key);
            } else {
                self.flag(node, key);
            }
        }
        Some(node.to_json())
    }
}
