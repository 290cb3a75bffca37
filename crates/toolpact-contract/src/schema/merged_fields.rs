//! `fields` closes an object. Where several schemas list the fields of one object, as in an `allOf`,
//! their lists count as one, so no part may refuse the keys of another.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use toolpact_schema::{Json, Map};

use crate::{
    lints::schema::SAME_VALUE,
    model::LinkedSchema,
    subschemas::{member_names, rewrite_keywords, subschemas, walk},
};

/// An object that is made of more schemas than this is left as it is, to keep the time linear.
const MAX_PARTS: usize = 1_000;
/// The keywords of an object that can be merged into another without a change in meaning.
const PLAIN_KEYWORDS: &[&str] = &[
    "type",
    "properties",
    "required",
    "additionalProperties",
    "description",
    "title",
];

/// Whether `schema` may join several lists of fields.
pub(super) fn may_merge(schema: &Map) -> bool {
    let has = |key: &&str| schema.contains_key(*key);
    let lists = ["properties", "$ref"]
        .into_iter()
        .chain(SAME_VALUE.iter().copied());
    schema.contains_key("allOf") || lists.filter(has).count() > 1
}

/// The pointers of the schemas that meet a field which they do not list themselves.
pub(super) fn incomplete_parts<'a>(
    document: &LinkedSchema<'a>,
    hosts: impl Iterator<Item = &'a String>,
) -> HashSet<String> {
    let mut incomplete = HashSet::new();
    for host in hosts {
        let Some(schema) = document.json.pointer(host) else {
            continue;
        };
        let mut parts = Vec::new();
        gather(document, (host.clone(), schema), &[], &mut parts);
        for part in &parts {
            let own: HashSet<_> = member_names(part.schema, "properties").collect();
            let has_more = |other: &Part<'_>| {
                member_names(other.schema, "properties").any(|key| !own.contains(key))
            };
            if parts.iter().filter(|other| part.meets(other)).any(has_more) {
                incomplete.insert(part.pointer.clone());
            }
        }
    }
    incomplete
}

/// One of the schemas that judge an object.
struct Part<'a> {
    pointer: String,
    schema: &'a Json,
    /// The unions that it is in, each with the pointer of its branch.
    branches: HashMap<String, String>,
}

impl Part<'_> {
    /// Whether both can apply to one value, which two branches of one union do not.
    fn meets(&self, other: &Self) -> bool {
        let mut branches = self.branches.iter();
        branches.all(|(union, branch)| other.branches.get(union).is_none_or(|own| own == branch))
    }
}

fn gather<'a>(
    document: &LinkedSchema<'a>,
    (pointer, schema): (String, &'a Json),
    branches: &[(String, String)],
    parts: &mut Vec<Part<'a>>,
) {
    if parts.len() >= MAX_PARTS || branches.len() > toolpact_schema::MAX_DEPTH {
        return;
    }
    parts.push(Part {
        pointer: pointer.clone(),
        schema,
        branches: branches.iter().cloned().collect(),
    });
    let mut inner = subschemas(schema, &pointer);
    inner.retain(|(keyword, ..)| SAME_VALUE.contains(keyword));
    if let Some((at, target)) = document.target(schema) {
        inner.push(("$ref", at.to_owned(), target));
    }
    for (keyword, at, inner) in inner {
        let union = match keyword {
            "anyOf" | "oneOf" => format!("{pointer}/{keyword}"),
            "then" | "else" => format!("{pointer}/if"),
            _ => at.clone(),
        };
        let branches = [branches, &[(union, at.clone())]].concat();
        gather(document, (at, inner), &branches, parts);
    }
}

/// `schema`, which stands at `base`, without the `additionalProperties` of the schemas at `pointers`.
/// An object that lists properties is closed all the same.
pub(super) fn opened(schema: &Json, base: &str, pointers: &HashSet<String>) -> Json {
    rewrite_keywords(schema, base, |pointer, keywords| {
        if pointers.contains(pointer) {
            keywords.shift_remove("additionalProperties");
        }
    })
}

/// `shown` with each `allOf` of plain objects written as one object, which a model reads more easily.
pub(super) fn flattened(shown: &Json) -> Json {
    let mut is_pointed_into = false;
    walk(shown, "", &mut |_, schema| {
        let target = schema.str_at("$ref");
        is_pointed_into |= target.is_some_and(|target| target.contains("/allOf/"));
    });
    if is_pointed_into {
        return shown.clone();
    }
    rewrite_keywords(shown, "", |pointer, host| {
        let mut steps = pointer.rsplit('/').take(2);
        let is_part =
            steps.any(|step| SAME_VALUE.contains(&step)) || pointer.starts_with("/$defs/");
        if let Some(flat) = as_one_object(host, is_part) {
            *host = flat;
        }
    })
}

fn as_one_object(host: &Map, is_part: bool) -> Option<Map> {
    let mut rest = host.clone();
    let all_of = rest.shift_remove("allOf")?;
    let parts = all_of.as_array()?.iter().map(Json::as_object);
    let mut parts: Vec<_> = parts.collect::<Option<_>>()?;
    let is_plain = |part: &&Map| {
        part.keys()
            .all(|key| PLAIN_KEYWORDS.contains(&key.as_str()))
            && part.get("type").is_none_or(|name| *name == "object".into())
            && !part.contains_key("additionalProperties")
    };
    if !parts.iter().all(is_plain) || host.contains_key("additionalProperties") {
        return None;
    }
    let is_host_first = host.get_index_of("properties") < host.get_index_of("allOf");
    parts.insert(if is_host_first { 0 } else { parts.len() }, host);

    let mut properties = Map::new();
    let mut required = IndexSet::new();
    for part in &parts {
        let fields = part.get("properties").and_then(Json::as_object);
        for (key, field) in fields.into_iter().flatten() {
            if properties.insert(key.clone(), field.clone()).is_some() {
                return None;
            }
        }
        let names = part.get("required").and_then(Json::as_array);
        required.extend(names.into_iter().flatten().cloned());
    }
    properties.first()?;

    let is_open = is_part
        || rest.keys().any(|key| {
            SAME_VALUE.contains(&key.as_str()) || key == "$ref" || key == "patternProperties"
        });
    let mut flat = Map::from_iter([("type".to_owned(), "object".into())]);
    let texts = parts
        .iter()
        .filter_map(|part| part.get("description")?.as_str());
    let texts = Vec::from_iter(texts.collect::<IndexSet<_>>());
    if !texts.is_empty() {
        flat.insert("description".into(), texts.join("\n").into());
    }
    flat.extend(rest);
    flat.insert("properties".into(), properties.into());
    flat.extend((!required.is_empty()).then(|| ("required".to_owned(), Json::array(required))));
    flat.extend((!is_open).then(|| ("additionalProperties".to_owned(), false.into())));
    Some(flat)
}
