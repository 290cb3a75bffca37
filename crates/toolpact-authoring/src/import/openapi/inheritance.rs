//! Makes a union of a parent schema whose children build on it with `allOf`.

use indexmap::{IndexMap, IndexSet};
use toolpact_schema::{Json, Map, child_pointer};

use super::references::reference_of;
use crate::import::{
    edit::{members_at, taken},
    lookup::{listed_at, reachable},
    names::free_key,
};

const SCHEMAS: &str = "/components/schemas";

fn reference_to(name: &str) -> String {
    child_pointer(&format!("#{SCHEMAS}"), name)
}

fn referring(reference: String) -> Json {
    Json::object([("$ref", reference.into())])
}

/// The parent's own members move to `NameBase`, on which the children then build.
pub(super) fn with_unions(document: &Json) -> Json {
    let mut document = document.clone();
    let Some(schemas) = members_at(&mut document, SCHEMAS) else {
        return document;
    };
    let published = schemas.clone();
    let mut children = IndexMap::<_, Vec<_>>::new();
    for (name, schema) in &published {
        for parent in listed_at(schema, "allOf").iter().filter_map(reference_of) {
            children.entry(parent).or_default().push(name.as_str());
        }
    }
    let children_of = |name| {
        children
            .get(&*reference_to(name))
            .cloned()
            .unwrap_or_default()
    };
    for name in published.keys() {
        let family = reachable([name.as_str()], children_of);
        let descendants = Vec::from_iter(family.into_iter().skip(1));
        if !descendants.is_empty() {
            split(schemas, name, &descendants);
        }
    }
    document
}

fn split(schemas: &mut Map, name: &str, children: &[&str]) -> Option<()> {
    let parent = schemas[name].clone();
    let base_name = free_key(schemas, &format!("{name}Base"));
    let mut base = parent.as_object()?.clone();
    let mut union = taken(&mut base, &["oneOf", "anyOf", "discriminator"]);
    let branches = [listed_at(&parent, "oneOf"), listed_at(&parent, "anyOf")].concat();
    if branches.is_empty() {
        let discriminator = parent.get("discriminator")?;
        union.extend(implied_union(discriminator, name, &base_name, children)?);
    } else {
        let children = Vec::from_iter(children.iter().map(|child| reference_to(child)));
        let mut references = branches.iter().filter_map(reference_of);
        references.find(|reference| children.iter().any(|child| child == reference))?;
    }
    union.extend(taken(&mut base.clone(), &["description", "nullable"]));
    base.entry("type".into()).or_insert("object".into());

    for &child in children {
        let mut parts = listed_at(&schemas[child], "allOf").to_vec();
        for part in &mut parts {
            if reference_of(part) == Some(&reference_to(name)) {
                *part = referring(reference_to(&base_name));
            }
        }
        let keywords = schemas[child].as_object_mut()?;
        keywords.insert("allOf".into(), parts.into());
    }
    schemas.insert(base_name, base.into());
    schemas.insert(name.to_owned(), union.into());
    Some(())
}

/// The branches and the discriminator for a parent that does not list its children.
fn implied_union(
    discriminator: &Json,
    name: &str,
    base_name: &str,
    children: &[&str],
) -> Option<[(String, Json); 2]> {
    let mut mapping = IndexMap::new();
    for (value, target) in discriminator.members_at("mapping") {
        let target = match target.as_str() {
            Some(target) if target.contains('/') => target.to_owned(),
            Some(target) => reference_to(target),
            None => continue,
        };
        mapping.insert(value.as_str(), target);
    }
    // Without a mapping, a value can also name the parent itself.
    if mapping.is_empty() {
        mapping.insert(name, reference_to(name));
    }
    for target in mapping.values_mut() {
        if *target == reference_to(name) {
            *target = reference_to(base_name);
        }
    }
    let children = children.iter().map(|child| reference_to(child));
    let targets: IndexSet<_> = children.chain(mapping.values().cloned()).collect();
    let branches = Json::array(targets.into_iter().map(referring));
    let mapping = mapping.into_iter().map(|(value, to)| (value, to.into()));
    let discriminator = Json::object([
        ("propertyName", discriminator.get("propertyName")?.clone()),
        ("mapping", Json::object(mapping)),
    ]);
    Some([
        ("oneOf".into(), branches),
        ("discriminator".into(), discriminator),
    ])
}
