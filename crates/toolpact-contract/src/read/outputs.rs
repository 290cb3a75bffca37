//! Reads `outputs`. Each becomes a strict tool that takes the type, so it is checked and rewritten as one.

use toolpact_schema::{Json, shortened};

use super::tool::{MAX_NAME_LENGTH, ToolReader};
use crate::{
    diagnostic::Diagnostic,
    model::{NamedType, Tool},
    source::Span,
    yaml::Node,
};

pub(super) fn read(root: &Node, types: &[NamedType], reader: &mut ToolReader<'_>) -> Vec<Tool> {
    let names = root
        .get("outputs")
        .map(|list| reader.report.texts("outputs", list));
    // An output may have the name of a tool, and needs no more descriptions than a result does.
    reader.names.clear();
    reader.type_table.requires_descriptions = false;
    let names = names.unwrap_or_default();
    names
        .iter()
        .filter_map(|(name, span)| output(name, span, types, reader))
        .collect()
}

fn output(
    name: &str,
    span: &Span,
    types: &[NamedType],
    reader: &mut ToolReader<'_>,
) -> Option<Tool> {
    let Some(named) = types.iter().find(|named| named.name == name) else {
        // A type with errors is not among `types`, and has been reported.
        if !reader.type_table.has_type(name) {
            let help = match reader
                .report
                .suggest(name, types.iter().map(|named| &*named.name))
            {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "name an entry of `types`".to_owned(),
            };
            let message = format!("unknown type `{}`", shortened(name));
            reader
                .report
                .add(Diagnostic::error("unknown-type", message, span.clone()).help(help));
        }
        return None;
    };
    if named.schema.shown.get("type") != Some(&"object".into()) {
        let fault = Diagnostic::error(
            "root-not-object",
            "an output must be an object",
            span.clone(),
        );
        reader
            .report
            .add(fault.help("name a type with `fields`, and make this value one of them"));
        return None;
    }
    let legal_name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let entry = Json::object([
        (
            "name",
            legal_name[..legal_name.len().min(MAX_NAME_LENGTH)].into(),
        ),
        ("description", "The final answer.".into()),
        ("strict", true.into()),
        ("defer_loading", false.into()),
        ("parameters", Json::object([("type", name.into())])),
    ]);
    reader.tool(&Node::from_json(&entry, span))
}
