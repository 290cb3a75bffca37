//! A contract as plain text, for people who review what a model is told.
//!
//! Each fact stands on one page: that of the contract, of a tool or of a named type. Written text has one sentence to a line, so that rewording one is a one-line change. `|` starts
//! a line of the original, and a sentence without it carries on the line above.

mod outline;
mod page;
mod table;

use toolpact_manifest::{
    ApprovalMode, MaxResult,
    snapshots::{CONTRACT_PAGE, Pages, TOOL_PREFIX, TYPE_PREFIX, file_names},
};
use toolpact_schema::{Json, TYPES_KEY, approval_sentence};

use self::{outline::outline, page::Page};
use crate::{
    model::{Answer, Case, Contract, Message, NamedType, Search, Tool},
    providers::prose::joined,
};

pub use self::{
    page::visible,
    table::{Row, Table, tables},
};

/// Every page, under its snapshot's name.
pub fn pages(contract: &Contract) -> Pages {
    let tool_files = file_names(contract.declared_tools().map(|tool| &*tool.name));
    let type_files = file_names(contract.types.iter().map(|named| &*named.name));
    let mut pages = vec![(CONTRACT_PAGE.to_owned(), toolset(contract))];
    for one in contract.declared_tools() {
        let name = format!("{TOOL_PREFIX}{}", tool_files[&*one.name]);
        pages.push((name, tool(contract, one)));
    }
    for named in &contract.types {
        let name = format!("{TYPE_PREFIX}{}", type_files[&*named.name]);
        pages.push((name, named_type(named)));
    }
    let variables = contract.variables.iter();
    let examples = variables.map(|variable| (&variable.name, variable.example.clone()));
    Pages {
        pages,
        variables: Json::object(examples),
    }
}

/// The toolset's name, description and providers, the settings that its tools inherit, and their order.
pub fn toolset(contract: &Contract) -> String {
    let mut page = Page::default();
    page.setting("Toolset", &contract.name);
    page.setting("Providers", joined(&contract.providers, ", "));
    page.setting("Tools are strict", yes_or_no(contract.strict));
    if contract.defers_tools {
        page.line(0, "Tools are deferred: hidden until a search finds them");
    }
    if let Some(text) = &contract.description {
        page.heading("Description");
        page.text(1, text);
    }
    if let Some(limit) = &contract.max_result {
        max_result(&mut page, limit, None);
    }
    for error in &contract.errors {
        page.heading(&format!("Error {}", error.name));
        page.text(1, error.text.trim());
    }
    if !contract.outputs.is_empty() {
        page.heading("Outputs");
        for output in &contract.outputs {
            page.line(1, &contract.type_of_output(output).1.name);
        }
    }
    for variable in &contract.variables {
        page.heading(&format!("Variable {}", variable.name));
        page.text(1, variable.description.as_deref().unwrap_or_default());
        page.line(1, &format!("(example: {})", variable.example));
    }
    if let Some(Search { tool, limit }) = &contract.search {
        page.heading("Search");
        let line = format!("{} finds at most {limit} of the deferred tools", tool.name);
        page.line(1, &line);
    }
    page.heading("Tools");
    for tool in &contract.tools {
        page.line(1, &tool.name);
    }
    for case in &contract.cases {
        page.heading("Case");
        case_lines(case).iter().for_each(|line| page.line(1, line));
    }
    page.0
}

/// Writes what differs from `inherited`.
fn max_result(page: &mut Page, limit: &MaxResult, inherited: Option<&MaxResult>) {
    page.heading("A result that is too long");
    if inherited.is_none_or(|inherited| inherited.bytes != limit.bytes) {
        page.line(1, &format!("(cut to {} bytes)", limit.bytes));
    }
    if let Some(hint) = &limit.hint
        && inherited.is_none_or(|inherited| inherited.hint != limit.hint)
    {
        page.text(1, hint);
    }
}

/// The tool's `approval_message` as an approver would read it for its first example.
pub fn example_approval(tool: &Tool) -> Option<String> {
    let (message, _) = tool.approval_message.as_ref()?;
    let schema = &tool.arguments.compiled;
    let example = tool.examples.first()?;
    let accepted = schema.read_value(&example.arguments, true).ok()?;
    let arguments = schema.masked_valid(&accepted.arguments);
    Some(approval_sentence(message, &arguments))
}

/// Such as `gives {"id":7}`.
pub fn answer_line(answer: &Answer) -> String {
    match answer {
        Answer::Result(value) => format!("gives {value}"),
        Answer::Error(name, values) => format!("fails with {name} {values}"),
    }
}

/// A line for each step of the history, for the prompt, and for each right answer.
pub fn case_lines(case: &Case) -> Vec<String> {
    let prompt = Message::User(case.prompt.clone());
    let messages = case.history.iter().chain([&prompt]);
    let said = messages.map(|message| match message {
        Message::User(words) => format!("user: {}", words.trim()),
        Message::Assistant(words) => format!("assistant: {}", words.trim()),
        Message::Call {
            tool,
            arguments,
            answer,
        } => match answer {
            Some(answer) => format!("call: {tool} {arguments} {}", answer_line(answer)),
            None => format!("call: {tool} {arguments}"),
        },
    });
    let expected = case.expected.iter().map(|expected| match &expected.tool {
        Some(tool) => format!("expect: {tool} {}", expected.arguments),
        None => "expect: no call".to_owned(),
    });
    said.chain(expected).collect()
}

fn yes_or_no(flag: bool) -> &'static str {
    if flag { "yes" } else { "no" }
}

/// A named type, which names the other types that it uses.
pub fn named_type(named: &NamedType) -> String {
    let mut page = Page::default();
    let pointer = format!("/{TYPES_KEY}/{}", named.name);
    let title = format!("Type {}", named.name);
    outline(&mut page, &title, &named.schema, &pointer);
    page.0.trim_start().to_owned()
}

/// What one tool says itself. It names its types, and leaves out the settings that it inherits.
pub fn tool(contract: &Contract, tool: &Tool) -> String {
    let mut page = Page::default();
    page.setting("Tool", &tool.name);
    if let Some(title) = &tool.title {
        page.setting("Title", title);
    }
    if tool.strict != contract.strict && !tool.is_search {
        page.setting("Strict", yes_or_no(tool.strict));
    }
    if tool.is_deferred != contract.defers_tools && !tool.is_search {
        page.setting("Deferred", yes_or_no(tool.is_deferred));
    }
    for line in policies(tool) {
        page.line(0, &line);
    }
    if !tool.tags.is_empty() {
        page.setting("Tags", Json::array(tool.tags.clone()));
    }
    let annotations = tool.annotations.as_ref().and_then(Json::as_object);
    for (hint, value) in annotations.into_iter().flatten() {
        page.setting("Annotation", format!("{hint} is {value}"));
    }
    for (provider, options) in &tool.provider_options {
        let options = Json::from(options.clone());
        page.setting(&format!("Also sent to {provider}"), options);
    }
    page.heading("Description");
    page.text(1, &tool.description);
    if let Some((message, _)) = &tool.approval_message {
        page.heading("An approver reads");
        page.text(1, message.trim());
    }
    if let Some(sentence) = example_approval(tool) {
        page.heading("For the first example");
        page.text(1, &sentence);
    }
    if let Some(limit) = &tool.max_result
        && tool.max_result != contract.max_result
    {
        max_result(&mut page, limit, contract.max_result.as_ref());
    }
    outline(&mut page, "Arguments", &tool.arguments, "");
    if let Some(returns) = &tool.returns {
        outline(&mut page, "Result", returns, "");
    }
    for example in &tool.examples {
        page.heading("Example");
        if let Some(prompt) = &example.prompt {
            page.text(1, prompt);
        }
        page.line(1, &example.arguments.to_string());
        if let Some(answer) = &example.answer {
            page.line(1, &answer_line(answer));
        }
    }
    page.0
}

/// A line for each of a tool's settings that no model is sent, such as "Approval: always".
pub fn policies(tool: &Tool) -> Vec<String> {
    let policy = tool.policy;
    let approval = match policy.approval {
        ApprovalMode::Never => "never",
        ApprovalMode::Always => "always",
        ApprovalMode::Conditional => "when the handler asks for it",
    };
    let mut lines = vec![format!("Approval: {approval}")];
    if policy.declaration_only {
        lines.push("Declaration only: the application answers".to_owned());
    }
    if let Some(most) = policy.max_invocations {
        lines.push(format!("Calls per conversation: at most {most}"));
    }
    if let Some(most) = policy.max_invocation_exceptions {
        lines.push(format!("Failures per conversation: at most {most}"));
    }
    if let Some(timeout) = policy.timeout {
        lines.push(format!("Timeout: {}", humantime::format_duration(timeout)));
    }
    if !tool.aliases.is_empty() {
        lines.push(format!("Also accepted as: {}", tool.aliases.join(", ")));
    }
    for (key, value) in &tool.extensions {
        lines.push(format!("{key}: {value}"));
    }
    lines
}
