//! Compares descriptions, defaults and other annotations.

use indexmap::{IndexMap, IndexSet};
use toolpact_contract::{ENUM_DESCRIPTIONS, described, view::SchemaView};
use toolpact_schema::{Format, Json, Keyword, Role, Rule, ShapeRef, shortened};

use super::{
    change::{Aspect, code, reworded, setting},
    finding::{Effect, Finding},
};

/// These say nothing about the value.
const IGNORED_KEYWORDS: [&str; 3] = ["$schema", "$id", "$comment"];

/// Where one of these is false, it is as good as absent.
const FLAGS: [&str; 2] = ["clearable", "x-rust-newtype"];

pub(super) fn compare(
    old: (SchemaView<'_>, &ShapeRef),
    new: (SchemaView<'_>, &ShapeRef),
) -> Vec<Finding> {
    let before = annotations(old);
    let after = annotations(new);
    let mut findings = descriptions(&before, &after);
    let [was_secret, is_secret] = [old, new].map(|(side, at)| side.schema.is_secret(at));
    findings.extend(secrecy(was_secret, is_secret));
    let keys: IndexSet<_> = before.keys().chain(after.keys()).collect();
    for &key in keys {
        let (effect, aspect) = match key {
            "description" | ENUM_DESCRIPTIONS => continue,
            "default" | "clearable" => (Effect::BEHAVIOURAL, Aspect::Presence),
            "x-rust-name" => (Effect::NONE, Aspect::Existence),
            _ if Keyword::named(key).is_some_and(Keyword::is_for_rust) => {
                (Effect::NONE, Aspect::RustType)
            }
            _ if Keyword::named(key).is_some_and(Keyword::is_private) => {
                (Effect::NONE, Aspect::Other)
            }
            _ => (Effect::BEHAVIOURAL, Aspect::Other),
        };
        let message = setting(key, before.get(key), after.get(key));
        findings.extend(message.map(|message| Finding::new(effect, aspect, message)));
    }
    findings
}

pub(super) fn secrecy(was_secret: bool, is_secret: bool) -> Option<Finding> {
    let message = if is_secret {
        "now secret"
    } else {
        "no longer secret, so logs and approvers get its value"
    };
    (was_secret != is_secret).then(|| Finding {
        weakens_safeguard: was_secret,
        ..Finding::new(Effect::BEHAVIOURAL, Aspect::Other, message)
    })
}

pub(super) fn wording(what: &str, old: Option<&str>, new: Option<&str>) -> Option<Finding> {
    let message = format!("{what} changed");
    Some(Finding {
        wording: Some(reworded(old, new)?),
        ..Finding::new(Effect::BEHAVIOURAL, Aspect::Other, message)
    })
}

/// Annotation values by keyword.
type Annotations<'a> = IndexMap<&'a str, Json>;

/// The outermost value of each annotation.
fn annotations<'a>((side, shape_ref): (SchemaView<'a>, &ShapeRef)) -> Annotations<'a> {
    let mut annotations = Annotations::new();
    let mut values = Vec::new();
    let nodes = side.schema.nodes();
    for node in shape_ref.nodes.iter().map(|id| &nodes[*id]) {
        for (key, value) in node.source.as_object().into_iter().flatten() {
            let is_annotation = match key.as_str() {
                "default" | "clearable" | ENUM_DESCRIPTIONS => true,
                "format" => value.as_str().and_then(Format::named).is_none(),
                key => Keyword::named(key)
                    .is_some_and(|known| known.role() == Role::Annotation || known.is_for_rust()),
            };
            if is_annotation && !IGNORED_KEYWORDS.contains(&key.as_str()) {
                annotations.entry(key).or_insert_with(|| value.clone());
            }
        }
        // A union of described constants is an enum with described values.
        for rule in &node.rules {
            if let Rule::Union { branches, .. } = rule {
                values.extend(branches.iter().filter_map(|branch| {
                    let source = &nodes[*branch].source;
                    let value = source.str_at("const")?;
                    Some((value, source.get("description")?.clone()))
                }));
            }
        }
    }
    if !values.is_empty() {
        annotations
            .entry(ENUM_DESCRIPTIONS)
            .or_insert(Json::object(values));
    }
    let is_unset = |key: &str, value: &Json| {
        value.is_null() || (FLAGS.contains(&key) && *value == false.into())
    };
    annotations.retain(|key, value| !is_unset(key, value));
    annotations
}

fn descriptions(old: &Annotations<'_>, new: &Annotations<'_>) -> Vec<Finding> {
    let [before, after] =
        [old, new].map(|annotations| annotations.get("description").and_then(Json::as_str));
    let whole =
        |text, annotations: &Annotations<'_>| described(text, annotations.get(ENUM_DESCRIPTIONS));
    let [Some(old_values), Some(new_values)] =
        [old, new].map(|annotations| annotations.get(ENUM_DESCRIPTIONS).and_then(Json::as_object))
    else {
        let before = whole(before, old);
        let after = whole(after, new);
        return Vec::from_iter(wording("description", before.as_deref(), after.as_deref()));
    };
    // A value that comes or goes is reported as such, and takes its description with it.
    let values = old_values.iter().filter_map(|(value, text)| {
        let what = format!("description of {}", code(shortened(value)));
        wording(&what, text.as_str(), new_values.get(value)?.as_str())
    });
    let own = wording("description", before, after);
    own.into_iter().chain(values).collect()
}
