//! Reads the schemas of a tool's arguments and of its result.

use toolpact_schema::Map;

use crate::{
    model::Document,
    report::Report,
    schema::{Root, TypeTable},
    yaml::{Entry, Node},
};

/// A schema with errors is `None`.
pub(super) struct Schemas {
    pub(super) arguments: Option<Document>,
    /// There is one if the tool has `returns`.
    pub(super) returns: Option<Option<Document>>,
}

impl Schemas {
    pub(super) fn read(tool: &Node, type_table: &TypeTable<'_>, report: &mut Report) -> Self {
        Self {
            arguments: arguments(tool, type_table, report),
            returns: tool
                .entry("returns")
                .map(|entry| type_table.document(Root::Returns(entry), report)),
        }
    }
}

fn arguments(tool: &Node, type_table: &TypeTable<'_>, report: &mut Report) -> Option<Document> {
    let args = tool.entry("args");
    let extends = tool.entry("extends");
    let Some(parameters) = tool.entry("parameters") else {
        return type_table.document(Root::Args(args.unwrap_or(&no_args(tool)), extends), report);
    };
    let document = type_table.document(Root::Parameters(parameters), report);
    let Some(other) = args.or(extends) else {
        return document;
    };
    // Their own mistakes are reported in the same run.
    if let Some(args) = args {
        type_table.document(Root::Args(args, extends), report);
    }
    let help = "keep one: `args` and `extends` list fields, and `parameters` is a whole schema";
    report.conflict(parameters, other, help);
    None
}

/// `args: {}`, as if it were written at the tool's name.
fn no_args(tool: &Node) -> Entry {
    let span = &tool.get("name").unwrap_or(tool).span;
    Entry::from_json("args", &Map::new().into(), span)
}
