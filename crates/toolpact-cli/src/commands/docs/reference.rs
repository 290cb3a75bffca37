//! What the reference says.

use toolpact::Provider;
use toolpact_contract::{
    Contract, Document, Tool, providers,
    review::{self, Row},
};

use super::page::{Block, Cell, Page, Piece, Section};
use crate::{
    terminal::{counted, json_lines},
    tokens,
};

/// MCP's hints, and what each says when true and when false.
const HINTS: &[(&str, &str, &str)] = &[
    ("readOnlyHint", "Read-only", "Not read-only"),
    ("destructiveHint", "Destructive", "Not destructive"),
    ("idempotentHint", "Idempotent", "Not idempotent"),
    ("openWorldHint", "Open world", "Closed world"),
];

/// The most characters of a description in the list of tools.
const SUMMARY_LENGTH: usize = 160;

pub fn page(contract: &Contract) -> Page {
    let provider = *contract.providers.first().unwrap_or(&Provider::Mcp);
    let mut rows = Vec::new();
    let mut total = 0;
    for tool in contract.declared_tools() {
        let declaration = providers::declaration(tool, provider).ok();
        let cost = declaration.map(|json| tokens::count(&json.to_string()));
        total += cost.unwrap_or(0);
        rows.push(vec![
            vec![Piece::Link(tool.name.clone())],
            text(summary(&tool.description)),
            cost.map(text).unwrap_or_default(),
        ]);
    }
    let mut facts = vec![
        counted(contract.tools.len(), "tool"),
        counted(total, "token"),
    ];
    if !contract.providers.is_empty() {
        let names: Vec<_> = contract.providers.iter().map(|one| one.as_str()).collect();
        facts.push(format!("Providers: {}", names.join(", ")));
    }
    let method = format!(
        "Tokens are those of the compact JSON for {provider}, in {}. A provider's own count differs a little.",
        tokens::ENCODING
    );
    let mut opening = Vec::from_iter(contract.description.as_deref().map(paragraph));
    opening.extend([
        Block::Facts(facts),
        Block::Table(&["Tool", "Description", "Tokens"], rows),
        Block::Paragraph(vec![Piece::Aside(method)]),
    ]);
    let variables = contract.variables.iter().map(|variable| {
        let description = variable.description.as_ref().map(text).unwrap_or_default();
        vec![code(&variable.name), description, code(&variable.example)]
    });
    opening.extend(table(&["Variable", "Description", "Example"], variables));
    let errors = contract.errors.iter();
    let errors = errors.map(|error| vec![code(&error.name), text(error.text.trim())]);
    opening.extend(table(&["Error", "What the model reads"], errors));
    let cases = contract.cases.iter();
    let cases = cases.map(|case| vec![lines(review::case_lines(case).iter().map(text))]);
    opening.extend(table(&["Case"], cases));
    for output in &contract.outputs {
        let heading = format!("Output {}", output.name);
        schema(&heading, &output.arguments, &mut opening);
    }
    let tools = contract.declared_tools();
    Page {
        title: contract.name.clone(),
        opening,
        sections: tools.map(|tool| section(contract, tool)).collect(),
    }
}

fn text(text: impl ToString) -> Cell {
    vec![Piece::Text(text.to_string())]
}

fn code(text: impl ToString) -> Cell {
    vec![Piece::Code(text.to_string())]
}

/// `None` without rows.
fn table(head: &'static [&'static str], rows: impl Iterator<Item = Vec<Cell>>) -> Option<Block> {
    let rows = Vec::from_iter(rows);
    (!rows.is_empty()).then_some(Block::Table(head, rows))
}

fn paragraph(words: &str) -> Block {
    Block::Paragraph(text(words.trim()))
}

/// The first sentence, on one line.
fn summary(description: &str) -> String {
    let opening = description.trim().split("\n\n").next().unwrap_or_default();
    let line = opening.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut ends = line.match_indices(". ").map(|(at, _)| at + 1);
    let end = ends.find(|end| line[end + 1..].starts_with(char::is_uppercase));
    let sentence = &line[..end.unwrap_or(line.len())];
    match sentence.char_indices().nth(SUMMARY_LENGTH) {
        Some((cut, _)) => format!("{}…", &sentence[..cut]),
        None => sentence.to_owned(),
    }
}

fn section(contract: &Contract, tool: &Tool) -> Section {
    let hinted = || tool.annotations.as_ref()?.get("title")?.as_str();
    let title = tool.title.as_deref().or_else(hinted);
    let mut blocks =
        Vec::from_iter(title.map(|title| Block::Paragraph(vec![Piece::Aside(title.into())])));
    blocks.extend([paragraph(&tool.description), Block::Facts(facts(tool))]);
    schema("Arguments", &tool.arguments, &mut blocks);
    if let Some(returns) = &tool.returns {
        schema("Result", returns, &mut blocks);
    }
    if !tool.examples.is_empty() {
        let rows = tool.examples.iter().map(|example| {
            let prompt = example.prompt.as_ref().map(text).unwrap_or_default();
            let mut call = vec![code(&example.arguments)];
            call.extend(example.answer.iter().map(review::answer_line).map(code));
            vec![prompt, lines(call)]
        });
        blocks.push(Block::Heading("Examples".into()));
        blocks.push(Block::Table(&["Prompt", "Arguments"], rows.collect()));
    }
    let declarations = contract.providers.iter().filter_map(|&provider| {
        let json = providers::declaration(tool, provider).ok()?;
        let cost = counted(tokens::count(&json.to_string()), "token");
        let pretty = json_lines(format_args!("{json:#}"));
        Some((format!("{provider}: {cost}"), pretty.trim_end().to_owned()))
    });
    if !contract.providers.is_empty() {
        blocks.push(Block::Heading("What each provider is sent".into()));
        blocks.push(Block::Folded(declarations.collect()));
    }
    Section {
        name: tool.name.clone(),
        blocks,
    }
}

fn facts(tool: &Tool) -> Vec<String> {
    let mut facts = review::policies(tool);
    if tool.is_deferred {
        facts.push("Deferred: hidden until a search finds it".to_owned());
    }
    for (name, example) in tool.variables.iter() {
        facts.push(format!("Varies with {name}, such as {example}"));
    }
    if let Some((message, _)) = &tool.approval_message {
        facts.push(format!("An approver reads: {}", message.trim()));
    }
    if let Some(limit) = &tool.max_result {
        facts.push(format!("Results are cut to {} bytes", limit.bytes));
        if let Some(hint) = &limit.hint {
            facts.push(format!("After a cut result: {}", hint.trim()));
        }
    }
    facts.extend(tool.strict.then(|| "Strict".to_owned()));
    facts.extend(HINTS.iter().filter_map(|&(key, yes, no)| {
        let is_set = tool.annotations.as_ref()?.get(key)?.as_bool()?;
        Some(if is_set { yes } else { no }.to_owned())
    }));
    facts.extend(tool.tags.iter().map(|tag| format!("Tag: {tag}")));
    facts
}

fn schema(heading: &str, document: &Document, blocks: &mut Vec<Block>) {
    for table in review::tables(document) {
        let heading = table
            .name
            .map_or(heading.to_owned(), |name| format!("Type {name}"));
        blocks.push(Block::Heading(heading));
        let Some((whole, inner)) = table.rows.split_first() else {
            continue;
        };
        let kind = match whole.kind.as_str() {
            "object" => None,
            "empty object" => Some("None.".to_owned()),
            kind => Some(format!("Type: {kind}.")),
        };
        let about = lines(kind.map(text).into_iter().chain(details(whole)));
        if !about.is_empty() {
            blocks.push(Block::Paragraph(about));
        }
        let head = &["Name", "Type", "Presence", "Description"];
        blocks.extend(self::table(head, inner.iter().map(cells)));
    }
}

fn cells(row: &Row) -> Vec<Cell> {
    let label = match row.required {
        Some(_) => Piece::Code(row.label.clone()),
        None => Piece::Aside(row.label.clone()),
    };
    let presence = match (row.required, &row.default) {
        (None, _) => Vec::new(),
        (Some(true), _) => text("required"),
        (Some(false), None) => vec![Piece::Aside("optional".into())],
        (Some(false), Some(default)) => vec![
            Piece::Aside("default".into()),
            Piece::Text(" ".into()),
            Piece::Code(default.to_string()),
        ],
    };
    vec![
        vec![Piece::Indent(row.depth - 1), label],
        text(&row.kind),
        presence,
        lines(details(row)),
    ]
}

/// A row's description, constraints and values, each a line.
fn details(row: &Row) -> Vec<Cell> {
    let description = row.description.as_deref().unwrap_or_default().trim();
    let mut details = Vec::from_iter((!description.is_empty()).then(|| text(description)));
    if !row.constraints.is_empty() {
        details.push(vec![Piece::Aside(row.constraints.join("; "))]);
    }
    let values = row.values.iter().map(|(value, words)| {
        let mut cell = code(value);
        if let Some(words) = words {
            cell.push(Piece::Text(format!(" {}", words.trim())));
        }
        cell
    });
    if row.values.iter().any(|(_, text)| text.is_some()) {
        details.extend(values);
    } else if !row.values.is_empty() {
        details.push(joined(values, || Piece::Text(" ".into())));
    }
    details
}

fn lines(lines: impl IntoIterator<Item = Cell>) -> Cell {
    joined(lines, || Piece::Break)
}

fn joined(parts: impl IntoIterator<Item = Cell>, separator: fn() -> Piece) -> Cell {
    let parts = parts.into_iter();
    let pieces = parts.flat_map(|part| [separator()].into_iter().chain(part));
    pieces.skip(1).collect()
}
