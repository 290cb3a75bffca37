//! Reads the sentences that have placeholders: `errors` and `approval_message`.

use toolpact_manifest::ApprovalMode;
use toolpact_schema::{Kind, Schema, ShapeId, filled_in, placeholder_names, shortened};

use super::variables::{check_name, is_plain_name};
use crate::{
    codes::Lint,
    lints,
    model::{Document, ErrorText},
    report::{Report, ticked},
    source::Span,
    yaml::{Entry, Node},
};

pub(super) fn error(entry: &Entry, report: &mut Report) -> Option<ErrorText> {
    check_name(entry, "an error", report);
    let text = sentence(entry, report)?;
    for name in placeholder_names(text) {
        if !is_plain_name(name) {
            let message = format!("`{}` cannot be the name of a placeholder", shortened(name));
            let help = "write one word of letters, digits and _, such as `{{order_id}}`";
            report.error("invalid-placeholder", &entry.value.span, &message, help);
        }
    }
    Some(ErrorText {
        name: entry.key.clone(),
        name_span: entry.key_span.clone(),
        text: text.to_owned(),
        text_span: entry.value.span.clone(),
    })
}

pub(super) fn approval_message(
    tool: &Node,
    approval: ApprovalMode,
    arguments: Option<&Document>,
    report: &mut Report,
) -> Option<(String, Span)> {
    let entry = tool.entry("approval_message")?;
    let text = sentence(entry, report)?;
    if approval == ApprovalMode::Never {
        let message = "nobody would read this `approval_message`, since the tool needs no approval";
        let help = "add `approval_mode: always_require`, or remove the message";
        report.error("misplaced-key", &entry.key_span, message, help);
    }
    let schema = &arguments?.compiled;
    for path in placeholder_names(text) {
        let mut known = Vec::new();
        if !has_argument(schema, schema.root().shape, path, "", &mut known) {
            let known = known.iter().map(String::as_str);
            let help = match report.suggest(path, known.clone()) {
                Some(meant) => format!("did you mean `{{{{{meant}}}}}`?"),
                None if known.len() == 0 => "remove it".to_owned(),
                None => format!("use one of {}", ticked(known)),
            };
            let message = format!("`{}` is no argument of this tool", shortened(path));
            report.error("invalid-placeholder", &entry.value.span, &message, &help);
        }
    }
    Some((text.to_owned(), entry.value.span.clone()))
}

/// Whether `path` leads to a field of the shape `id`, which stands at `parent`. The path of every field
/// that is met on the way is added to `known`.
fn has_argument(
    schema: &Schema,
    id: ShapeId,
    path: &str,
    parent: &str,
    known: &mut Vec<String>,
) -> bool {
    match &schema.shape(schema.non_null(id)).kind {
        Kind::Union(union) => {
            let mut variants = union.variants.iter();
            variants.any(|variant| has_argument(schema, variant.shape, path, parent, known))
        }
        Kind::Object(object) => object.fields.iter().any(|(key, field)| {
            let field_path = format!("{parent}{key}");
            if known.contains(&field_path) && !path.starts_with(&field_path) {
                return false;
            }
            known.push(field_path.clone());
            let parent = format!("{field_path}.");
            path == field_path
                || path.starts_with(&parent)
                    && has_argument(schema, field.shape_ref.shape, path, &parent, known)
        }),
        _ => false,
    }
}

/// A text that says something, and whose braces are placeholders.
fn sentence<'n>(entry: &'n Entry, report: &mut Report) -> Option<&'n str> {
    let span = &entry.value.span;
    let text = report.text(&entry.key, &entry.value)?;
    lints::yaml::in_sentence(entry, report);
    if text.trim().is_empty() {
        let help = "write the sentence, or remove the key";
        report.error("missing-key", span, "this text is empty", help);
        return None;
    }
    let rest = filled_in(text, |_| Some(String::new()));
    let after_braces = rest.split('{').skip(1);
    let mut in_single_braces =
        after_braces.filter_map(|after| Some(after.split_once('}')?.0.trim()));
    if rest.contains("{{") {
        let help = "write a placeholder as `{{name}}`";
        report.error("invalid-placeholder", span, "this `{{` is not closed", help);
    } else if let Some(name) = in_single_braces.find(|name| is_plain_name(name)) {
        let name = shortened(name);
        let message = format!("`{{{name}}}` stays as it is written");
        let help = format!("a placeholder has two braces on each side: `{{{{{name}}}}}`");
        let fault = Lint::UnknownVariable.unsure_at(span.clone(), message);
        report.add(fault.help(help));
    }
    Some(text)
}
