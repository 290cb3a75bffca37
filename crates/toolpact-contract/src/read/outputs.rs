//! Reads `outputs`. Each becomes a strict tool that takes the type, so it is checked and rewritten as one.

use toolpact_schema::{Json, shortened};

use super::tool::{MAX_NAME_LENGTH, ToolReader};
use crate::{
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
    let report = &mut *reader.report;
    let Some(named) = types.iter().find(|named| named.name == name) else {
        // A type with errors is not among `types`, and has been reported.
        if !reader.type_table.has_type(name) {
            let names = types.iter().map(|named| &*named.name);
            let help = report.did_you_mean(name, names, "name an entry of `types`");
            let message = format!("unknown type `{}`", shortened(name));
            report.error("unknown-type", span, &message, &help);
        }
        return None;
    };
    if named.schema.shown.str_at("type") != Some("object") {
        let help = "name a type with `fields`, and make this value one of them";
        report.error("root-not-object", span, "an output must be an object", help);
        return None;
    }
    let mut legal_name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    legal_name.truncate(MAX_NAME_LENGTH);
    let entry = Json::object([
        ("name", legal_name.into()),
        ("description", "The final answer.".into()),
        ("strict", true.into()),
        ("defer_loading", false.into()),
        ("parameters", Json::object([("type", name.into())])),
    ]);
    reader.tool(&Node::from_json(&entry, span))
}
