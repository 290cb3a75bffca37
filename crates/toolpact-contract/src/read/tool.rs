//! Reads one entry of `tools`.

use std::collections::HashMap;

use toolpact_schema::{Json, MAX_DESCRIPTION_LENGTH, Map, shortened};

use super::{policy::policy, provider_options};
use crate::{
    diagnostic::Diagnostic,
    model::{Document, Example, Tool},
    report::{Report, rust_key_name},
    schema::{Root, TypeTable},
    source::Span,
    traps,
    yaml::{Entry, Node, Value},
};

pub(super) const TOOL_KEYS: &[&str] = &[
    "name",
    "title",
    "description",
    "args",
    "parameters",
    "returns",
    "strict",
    "sync",
    "declaration_only",
    "approval_mode",
    "max_invocations",
    "max_invocation_exceptions",
    "timeout",
    "annotations",
    "examples",
    "tags",
    "aliases",
    "defer_loading",
    "provider_options",
    "x-rust-name",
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
pub(super) const EXAMPLE_KEYS: &[&str] = &["prompt", "arguments"];

/// The most characters of a portable tool's name.
pub const MAX_NAME_LENGTH: usize = 64;

/// Whether it is one of the team's own keys, which toolpact only carries along.
fn is_extension(key: &str) -> bool {
    key.starts_with("x-") && rust_key_name(key).is_none()
}

pub(super) struct ToolReader<'a> {
    pub(super) report: &'a mut Report,
    pub(super) type_table: TypeTable<'a>,
    /// For a tool that does not say.
    pub(super) strict: bool,
    /// For a tool that does not say.
    pub(super) is_deferred: bool,
    pub(super) portable: bool,
    pub(super) names: HashMap<String, Span>,
}

impl ToolReader<'_> {
    /// The tool, if it has no errors.
    pub(super) fn tool(&mut self, node: &Node) -> Option<Tool> {
        let errors_before = self.report.errors;
        let misspelt = self.check_keys(node, "a tool", TOOL_KEYS)?;
        for key in ["name", "description"] {
            if node.get(key).is_none() && !misspelt.contains(&key) {
                self.missing(key, node.get("name").unwrap_or(node));
            }
        }
        let name = node.get("name").and_then(|name| self.name(name));
        let description = node
            .get("description")
            .and_then(|text| self.description(text));
        let arguments = self.arguments(node);
        let returns = node
            .entry("returns")
            .map(|entry| self.type_table.document(Root::Returns(entry), self.report));
        let examples = self.list(node, "examples").iter();
        let examples = examples
            .filter_map(|example| self.example(example, arguments.as_ref()))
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
        traps::in_map(node, TOOL_KEYS, self.report);
        let annotations = node
            .get("annotations")
            .and_then(|hints| self.annotations(hints));
        let (title, rust_name) = (self.text(node, "title"), self.text(node, "x-rust-name"));
        let (strict, sync) = (self.flag(node, "strict"), self.flag(node, "sync"));
        let policy = policy(node, self.report);

        let provider_options = provider_options::read(node, self.report);
        let is_deferred = self.flag(node, "defer_loading").unwrap_or(self.is_deferred);
        let tool = Tool {
            name: name?,
            name_span: node.get("name")?.span.clone(),
            rust_name: rust_name.zip(node.get("x-rust-name").map(|name| name.span.clone())),
            title,
            description: description?,
            description_span: node.get("description")?.span.clone(),
            strict: strict.unwrap_or(self.strict),
            sync: sync.unwrap_or(false),
            policy,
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
    fn check_keys(
        &mut self,
        node: &Node,
        what: &str,
        known: &[&'static str],
    ) -> Option<Vec<&'static str>> {
        let mut meant = Vec::new();
        for entry in self.report.map(what, node) {
            let is_tool = known == TOOL_KEYS;
            if known.contains(&entry.key.as_str())
                || (is_tool
                    && (self.report.unknown_rust_key(entry, &["x-rust-name"])
                        || is_extension(&entry.key)))
            {
                continue;
            }
            match FOREIGN_KEYS
                .iter()
                .find(|(key, ours)| *key == entry.key && known.contains(ours))
            {
                Some((key, ours)) => {
                    let message = format!("unknown key `{key}` in {what}");
                    let fault = Diagnostic::error("unknown-key", message, entry.key_span.clone());
                    self.report.add(fault.help(format!("call it `{ours}`")));
                }
                None => meant.extend(self.report.unknown_key(entry, what, known)),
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

    fn arguments(&mut self, node: &Node) -> Option<Document> {
        let mut read = |root| self.type_table.document(root, self.report);
        match (node.entry("args"), node.entry("parameters")) {
            (Some(args), None) => read(Root::Args(args)),
            (None, Some(parameters)) => read(Root::Parameters(parameters)),
            (Some(args), Some(parameters)) => {
                read(Root::Args(args));
                read(Root::Parameters(parameters));
                self.report.conflict(
                    parameters,
                    args,
                    "keep one: `args` lists fields, and `parameters` is a whole schema",
                );
                None
            }
            (None, None) => {
                let span = node.get("name").unwrap_or(node).span.clone();
                let value = Node {
                    value: Value::Map(Vec::new()),
                    span: span.clone(),
                    plain: false,
                };
                let none = Entry {
                    key: "args".into(),
                    key_span: span,
                    plain_key: true,
                    value,
                };
                self.type_table.document(Root::Args(&none), self.report)
            }
        }
    }

    fn annotations(&mut self, node: &Node) -> Option<Json> {
        self.check_keys(node, "`annotations`", ANNOTATION_KEYS)?;
        for key in ANNOTATION_KEYS {
            if *key == "title" {
                self.text(node, key);
            } else {
                self.flag(node, key);
            }
        }
        Some(node.to_json())
    }

    fn example(&mut self, node: &Node, schema: Option<&Document>) -> Option<Example> {
        let misspelt = self.check_keys(node, "an example", EXAMPLE_KEYS)?;
        let prompt = self.text(node, "prompt");
        let written = node.get("arguments");
        if let Some(written) = written {
            self.report.map("`arguments`", written);
            written.entries()?;
        } else if misspelt.contains(&"arguments") {
            return None;
        }
        let arguments = written.map_or_else(|| Map::new().into(), Node::to_json);
        let compiled = &schema?.compiled;
        let (refusal, diagnostic): (_, fn(String, Span) -> Diagnostic) =
            match compiled.check_example(&arguments) {
                Err(error) => (Some(error), |message, span| {
                    Diagnostic::error("invalid-example", message, span)
                }),
                Ok(()) => (
                    compiled.read_value(&arguments, true).err(),
                    |message, span| Diagnostic::warning("format-conflict", message, span),
                ),
            };
        for fault in refusal.iter().flat_map(|error| error.faults()) {
            let place = written.map_or(node, |written| written.nearest_to(fault.path()));
            let at = if fault.path().is_empty() {
                String::new()
            } else {
                format!(" at {}", shortened(fault.path()))
            };
            let message = format!("this example would be refused{at}: {}", fault.message());
            let fault = diagnostic(message, place.span.clone());
            self.report
                .add(fault.help("change the example or the tool's arguments"));
        }
        Some(Example { prompt, arguments })
    }
}
