//! Keywords that judge only values of another type.

use toolpact_schema::{Format, JSON_TYPES, Json, Keyword, Types};

use super::Subschema;
use crate::{
    codes::Lint,
    report::{Report, ticked},
};

/// The one type that `key` has a bearing on, if there is such a type.
fn judged_type(key: &str, value: &Json) -> Option<&'static str> {
    let keyword = Keyword::named(key)?;
    if keyword == Keyword::Format {
        Format::named(value.as_str()?)?;
    }
    let mut types = Types::NAMED.into_iter();
    types.find_map(|(name, types)| (types == keyword.applies_to()).then_some(name))
}

pub(super) fn keywords(subschema: &Subschema<'_>, report: &mut Report) {
    let members = subschema.schema.as_object().into_iter().flatten();
    for (key, value) in members {
        let Some(judged) = judged_type(key, value) else {
            continue;
        };
        let Some(found) = subschema.types().filter(|found| !found.is_empty()) else {
            return;
        };
        if found.contains(&judged) || (judged == "number" && found.contains(&"integer")) {
            continue;
        }
        let types: Vec<_> = (JSON_TYPES.iter().copied())
            .filter(|name| found.contains(name))
            .collect();
        let shown = ticked(types.iter().copied());
        let message = format!("`{key}` does nothing on a value of type {shown}");
        let fault = Lint::InapplicableKeyword
            .at(subschema.span(key), message)
            .label(format!("only for `type: {judged}`"))
            .help(help(key, judged, &types));
        report.add(fault);
    }
}

fn help(key: &str, judged: &str, types: &[&str]) -> String {
    let bounds = types.iter().find_map(|name| Keyword::bounds_of(name));
    let sibling = bounds.and_then(|[least, most]| match key {
        _ if key.starts_with("min") || key == "exclusiveMinimum" => Some(least.name()),
        _ if key.starts_with("max") || key == "exclusiveMaximum" => Some(most.name()),
        _ => None,
    });
    match (sibling, types.contains(&"array")) {
        (Some(sibling), true) => {
            format!("did you mean `{sibling}`? To limit each item, move it under `items`")
        }
        (Some(sibling), false) => format!("did you mean `{sibling}`?"),
        (None, true) => "to apply it to each item, move it under `items`".to_owned(),
        (None, false) => format!("remove it, or write `type: {judged}`"),
    }
}
