//! A contract as plain text, for people who review what a model is told.
//!
//! Written text has one sentence to a line, so that rewording one is a one-line change. `|` starts
//! a line of the original, and a sentence without it carries on the line above.

mod outline;
mod page;
mod table;

use toolpact_schema::{Approval, Json};

use self::{outline::outline, page::Page};

pub use self::{
    page::visible,
    table::{Row, Table, tables},
};
use crate::{
    model::{Contract, Tool},
    providers::prose::joined,
};

/// The toolset's name, description and providers, and its tools in order.
pub fn toolset(contract: &Contract) -> String {
    let mut page = Page::default();
    page.line(0, &format!("Toolset: {}", contract.name));
    page.line(
        0,
        &format!("Providers: {}", joined(&contract.providers, ", ")),
    );
    if let Some(text) = &contract.description {
        page.heading("Description");
        page.text(1, text);
    }
    for variable in &contract.variables {
        page.heading(&format!("Variable {}", variable.name));
        page.text(1, variable.description.as_deref().unwrap_or_default());
        page.line(1, &format!("(example: {})", variable.example));
    }
    if let Some(search) = &contract.search {
        page.heading("Search");
        page.line(
            1,
            &format!(
                "{} finds at most {} of the deferred tools",
                search.tool.name, search.limit
            ),
        );
    }
    page.heading("Tools");
    for tool in &contract.tools {
        page.line(1, &tool.name);
    }
    page.0
}

/// All that a model can be told about one tool.
pub fn tool(tool: &Tool) -> String {
    let mut page = Page::default();
    page.line(0, &format!("Tool: {}", tool.name));
    if let Some(title) = &tool.title {
        page.line(0, &format!("Title: {title}"));
    }
    page.line(
        0,
        if tool.strict {
            "Strict: yes"
        } else {
            "Strict: no"
        },
    );
    for line in policies(tool) {
        page.line(0, &line);
    }
    if !tool.tags.is_empty() {
        page.line(0, &format!("Tags: {}", Json::array(tool.tags.clone())));
    }
    for (hint, value) in tool
        .annotations
        .iter()
        .filter_map(Json::as_object)
        .flatten()
    {
        page.line(0, &format!("Annotation: {hint} is {value}"));
    }
    page.heading("Description");
    page.text(1, &tool.description);
    outline(&mut page, "Arguments", &tool.arguments);
    if let Some(returns) = &tool.returns {
        outline(&mut page, "Result", returns);
    }
    for example in &tool.examples {
        page.heading("Example");
        if let Some(prompt) = &example.prompt {
            page.text(1, prompt);
        }
        page.line(1, &example.arguments.to_string());
    }
    page.0
}

/// A line for each of a tool's settings that no model is sent, such as "Approval: always".
pub fn policies(tool: &Tool) -> Vec<String> {
    let policy = tool.policy;
    let approval = match policy.approval {
        Approval::Never => "never",
        Approval::Always => "always",
        Approval::Conditional => "when the handler asks for it",
    };
    let lines = [
        Some(format!("Approval: {approval}")),
        policy
            .declaration_only
            .then(|| "Declaration only: the application answers".to_owned()),
        policy
            .max_invocations
            .map(|most| format!("Calls per conversation: at most {most}")),
        policy
            .max_invocation_exceptions
            .map(|most| format!("Failures per conversation: at most {most}")),
        policy
            .timeout
            .map(|timeout| format!("Timeout: {}", humantime::format_duration(timeout))),
        (!tool.aliases.is_empty())
            .then(|| format!("Also accepted as: {}", tool.aliases.join(", "))),
        tool.is_deferred
            .then(|| "Deferred: hidden until a search finds it".to_owned()),
    ];
    let variables = tool
        .variables
        .iter()
        .map(|(name, example)| format!("Varies with {name}, such as {example}"));
    let extensions = tool
        .extensions
        .iter()
        .map(|(key, value)| format!("{key}: {value}"));
    lines
        .into_iter()
        .flatten()
        .chain(variables)
        .chain(extensions)
        .collect()
}
