//! Compares what is said about a place: descriptions, defaults and other annotations.

use indexmap::{IndexMap, IndexSet};
use toolpact_contract::{ENUM_DESCRIPTIONS, described};
use toolpact_schema::{ShapeRef, Format, Json, Keyword, Role, Rule, shortened};

use super::{
    Aspect,
    change::{code, reworded, setting},
    finding::{Effect, Finding},
    side::Side,
};

/// These say nothing about the value.
const UNSAID: [&str; 3] = ["$schema", "$id", "$comment"];

pub(super) fn compare(old: (Side<'_>, &ShapeRef), new: (Side<'_>, &ShapeRef)) -> Vec<Finding> {
    let (before, after) = (said(old), said(new));
    let mut findings = descriptions(&before, &after);
    let keys: IndexSet<_> = before.keys().chain(after.keys()).collect();
    for &key in keys {
        let (effect, aspect) = match key {
            "description" | ENUM_DESCRIPTIONS => continue,
            "default" | "clearable" => (Effect::BEHAVES, Aspect::Presence),
            "x-rust-name" => (Effect::NONE, Aspect::Existence),
            _ => (Effect::BEHAVES, Aspect::Other),
        };
        let message = setting(key, before.get(key), after.get(key));
        findings.extend(message.map(|message| Finding::new(effect, aspect, message)));
    }
    findings
}

pub(super) fn wording(what: &str, old: Option<&str>, new: Option<&str>) -> Option<Finding> {
    Some(Finding {
        wording: Some(reworded(old, new)?),
        ..Finding::new(Effect::BEHAVES, Aspect::Other, format!("{what} changed"))
    })
}

type Said<'a> = IndexMap<&'a str, Json>;

/// The outermost value of each annotation.
fn said<'a>((side, edge): (Side<'a>, &ShapeRef)) -> Said<'a> {
    let (mut said, mut values) = (Said::new(), Vec::new());
    let nodes = side.schema.nodes();
    for node in edge.nodes.iter().map(|id| &nodes[*id]) {
        for (key, value) in node.source.as_object().into_iter().flatten() {
            let is_said = match key.as_str() {
                "default" | "clearable" | "x-rust-name" => true,
                "format" => value.as_str().and_then(Format::named).is_none(),
                key => Keyword::named(key).is_some_and(|known| known.role() == Role::Annotation),
            };
            if is_said && !UNSAID.contains(&key.as_str()) {
                said.entry(key).or_insert_with(|| value.clone());
            }
        }
        // A union of described constants is an enum with described values.
        for rule in &node.rules {
            if let Rule::Union { branches, .. } = rule {
                values.extend(branches.iter().filter_map(|branch| {
                    let source = &nodes[*branch].source;
                    Some((
                        source.get("const")?.as_str()?,
                        source.get("description")?.clone(),
                    ))
                }));
            }
        }
    }
    if !values.is_empty() {
        said.entry(ENUM_DESCRIPTIONS)
            .or_insert(Json::object(values));
    }
    said.retain(|key, value| !value.is_null() && (*key, &*value) != ("clearable", &false.into()));
    said
}

fn descriptions(old: &Said<'_>, new: &Said<'_>) -> Vec<Finding> {
    let [before, after] = [old, new].map(|said| said.get("description").and_then(Json::as_str));
    let whole = |text, said: &Said<'_>| {
        let values = said.get(ENUM_DESCRIPTIONS).cloned().unwrap_or_default();
        described(text, &Json::object([(ENUM_DESCRIPTIONS, values)]))
    };
    let (whole_before, whole_after) = (whole(before, old), whole(after, new));
    let [Some(old_values), Some(new_values)] =
        [old, new].map(|said| said.get(ENUM_DESCRIPTIONS).and_then(Json::as_object))
    else {
        return Vec::from_iter(wording(
            "description",
            whole_before.as_deref(),
            whole_after.as_deref(),
        ));
    };
    // A value that comes or goes is reported as such, and takes its description with it.
    let values = old_values.iter().filter_map(|(value, text)| {
        let what = format!("description of {}", code(shortened(value)));
        wording(&what, text.as_str(), new_values.get(value)?.as_str())
    });
    wording("description", before, after)
        .into_iter()
        .chain(values)
        .collect()
}
