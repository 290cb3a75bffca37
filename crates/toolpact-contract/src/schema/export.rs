//! A whole contract as one JSON Schema, for the code generators of other languages.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Json, Map, TYPES_KEY, child_pointer};

use super::{
    link::split_reference,
    plain::{expand_shorthand, through_null_wrappers},
};
use crate::{
    model::{Contract, Document},
    subschemas::{edit_reference, remove_hidden_keys, rewrite, rewrite_keywords, walk},
};

/// Has each named type once under `$defs`, and beside them each of `roots` under the name given.
pub fn types_schema(contract: &Contract, roots: &[(String, &Document)]) -> Json {
    let mut definitions = Map::new();
    for named in &contract.types {
        let types = named.schema.linked.get(TYPES_KEY);
        if let Some(schema) = types.and_then(|types| types.get(&named.name)) {
            let moved = with_references_moved(schema, &named.name);
            definitions.insert(named.name.clone(), moved);
        }
    }
    for (name, document) in roots {
        let mut schema = document.linked.clone();
        if let Some(keywords) = schema.as_object_mut() {
            keywords.shift_remove(TYPES_KEY);
        }
        // A result may be built on the type of its own name, and then needs no second entry.
        definitions
            .entry(name.clone())
            .or_insert_with(|| with_references_moved(&schema, name));
    }
    let mut wrapped = HashSet::new();
    let root = Json::object([("$defs", definitions.into())]);
    let plain = rewrite_keywords(&root, "", |pointer, keywords| {
        remove_hidden_keys(keywords);
        keywords.shift_remove("enum_from");
        if expand_shorthand(keywords) {
            wrapped.insert(pointer.to_owned());
        }
    });
    let plain = rewrite(&plain, "", &mut |_, schema| {
        edit_reference(schema, |reference| {
            through_null_wrappers(reference, |pointer| wrapped.contains(pointer))
        });
    });
    let draft = "https://json-schema.org/draft/2020-12/schema";
    Json::object([
        ("$schema", draft.into()),
        ("title", contract.name.as_str().into()),
        ("$defs", plain.get("$defs").cloned().unwrap_or_default()),
    ])
}

/// `schema`, with its references written from the root of a document that has it as `$defs/name`.
fn with_references_moved(schema: &Json, name: &str) -> Json {
    let base = child_pointer("#/$defs", name);
    let mut anchors = HashMap::new();
    walk(schema, &base, &mut |pointer, inner| {
        if let Some(anchor) = inner.str_at("$anchor") {
            anchors.insert(anchor, pointer.to_owned());
        }
    });
    rewrite(schema, "", &mut |_, inner| {
        edit_reference(inner, |reference| {
            if let Some((name, rest)) = split_reference(reference, TYPES_KEY) {
                return Some(format!("#/$defs/{name}{rest}"));
            }
            let (_, fragment) = reference.split_once('#').unwrap_or_default();
            let anchored = anchors.get(fragment).cloned();
            anchored.or_else(|| Some(format!("{base}{fragment}")))
        });
        if let Some(keywords) = inner.as_object_mut() {
            // Each would change what `#` means, or clash with another tool's.
            keywords.retain(|key, _| !matches!(key.as_str(), "$id" | "$schema" | "$anchor"));
        }
    })
}
