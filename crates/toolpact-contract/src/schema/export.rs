//! A whole contract as one JSON Schema, for the code generators of other languages.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Json, Map, TYPES_KEY, child_pointer};

use super::{
    link::split_reference,
    plain::{expand_shorthand, through_null_wrappers},
};
use crate::{
    model::{Contract, Document},
    subschemas::{edit_reference, remove_hidden_keys, rewrite, walk},
};

/// Has each named type once under `$defs`, and beside them each of `roots` under the name given.
pub fn types_schema(contract: &Contract, roots: &[(String, &Document)]) -> Json {
    let mut definitions = Map::new();
    for named in &contract.types {
        let schema = named
            .schema
            .linked
            .get(TYPES_KEY)
            .and_then(|types| types.get(&named.name));
        definitions.extend(schema.map(|schema| {
            (
                named.name.clone(),
                with_references_moved(schema, &named.name),
            )
        }));
    }
    for (name, document) in roots {
        let mut schema = document.linked.clone();
        schema
            .as_object_mut()
            .map(|keywords| keywords.shift_remove(TYPES_KEY));
        // A result may be built on the type of its own name, and then needs no second entry.
        definitions
            .entry(name.clone())
            .or_insert_with(|| with_references_moved(&schema, name));
    }
    let mut wrapped = HashSet::new();
    let plain = rewrite(
        &Json::object([("$defs", definitions.into())]),
        "",
        &mut |pointer, schema| {
            if let Some(keywords) = schema.as_object_mut() {
                remove_hidden_keys(keywords);
                keywords.shift_remove("enum_from");
                if expand_shorthand(keywords) {
                    wrapped.insert(pointer.to_owned());
                }
            }
        },
    );
    let plain = rewrite(&plain, "", &mut |_, schema| {
        edit_reference(schema, |reference| {
            through_null_wrappers(reference, |pointer| wrapped.contains(pointer))
        });
    });
    Json::object([
        (
            "$schema",
            "https://json-schema.org/draft/2020-12/schema".into(),
        ),
        ("title", contract.name.as_str().into()),
        ("$defs", plain.get("$defs").cloned().unwrap_or_default()),
    ])
}

/// `schema`, with its references written from the root of a document that has it as `$defs/name`.
fn with_references_moved(schema: &Json, name: &str) -> Json {
    let base = child_pointer("#/$defs", name);
    let mut anchors = HashMap::new();
    walk(schema, &base, &mut |pointer, inner| {
        anchors.extend(
            inner
                .get("$anchor")
                .and_then(Json::as_str)
                .map(|anchor| (anchor, pointer.to_owned())),
        );
    });
    rewrite(schema, "", &mut |_, inner| {
        edit_reference(inner, |reference| {
            if let Some((name, rest)) = split_reference(reference, TYPES_KEY) {
                return Some(format!("#/$defs/{name}{rest}"));
            }
            let fragment = reference
                .split_once('#')
                .map_or("", |(_, fragment)| fragment);
            Some(
                anchors
                    .get(fragment)
                    .cloned()
                    .unwrap_or_else(|| format!("{base}{fragment}")),
            )
        });
        if let Some(keywords) = inner.as_object_mut() {
            // Each would change what `#` means, or clash with another tool's.
            keywords.retain(|key, _| !matches!(key.as_str(), "$id" | "$schema" | "$anchor"));
        }
    })
}
