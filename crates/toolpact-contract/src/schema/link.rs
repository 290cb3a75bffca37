//! References between fragments.

use std::collections::HashMap;

use toolpact_schema::{MAX_DEPTH, TYPES_KEY};

use super::{Fragment, TypeReference};
use crate::{
    subschemas::{rewrite_keywords, walk},
    yaml::{Entry, Node},
};

pub(super) fn type_reference(name: &str) -> String {
    format!("#/{TYPES_KEY}/{name}")
}

/// Splits `#/parent/Name/rest` into `Name` and `/rest`.
pub(super) fn split_reference<'a>(reference: &'a str, parent: &str) -> Option<(&'a str, &'a str)> {
    let path = reference.strip_prefix("#/")?.strip_prefix(parent)?;
    let path = path.strip_prefix('/')?;
    Some(path.split_at(path.find('/').unwrap_or(path.len())))
}

/// The entries of `types`.
pub(super) struct TypeNames<'n> {
    pub(super) entries: Vec<&'n Entry>,
    indices: HashMap<&'n str, usize>,
}

impl<'n> TypeNames<'n> {
    pub(super) fn new(entries: Vec<&'n Entry>) -> Self {
        let names = entries.iter().map(|entry| entry.key.as_str());
        let indices = names.zip(0..).collect();
        Self { entries, indices }
    }

    pub(super) fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &'n str> {
        self.entries.iter().map(|entry| entry.key.as_str())
    }

    /// A schema, then the one whose default and other annotations it takes on, and so on.
    pub(super) fn layers<'a>(&'a self, schema: &'a Node) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(schema), |node| self.underlying(node)).take(MAX_DEPTH)
    }

    /// The named type of a schema, or its only part or branch apart from null.
    fn underlying<'a>(&'a self, schema: &'a Node) -> Option<&'a Node> {
        let names = schema.get("type").into_iter().flat_map(Node::one_or_many);
        let referred = schema
            .get("$ref")
            .and_then(|target| target.as_str()?.strip_prefix("#/$defs/"));
        let mut names = names.filter_map(Node::as_str).chain(referred);
        if let Some(index) = names.find_map(|name| self.index(name)) {
            return Some(&self.entries[index].value);
        }
        let is_null = |part: &Node| {
            part.get("type")
                .is_some_and(|name| name.is_null() || name.as_str() == Some("null"))
        };
        let parts = ["allOf", "anyOf", "oneOf"].map(|key| schema.items_at(key));
        let mut parts = parts.into_iter().flatten().filter(|part| !is_null(part));
        parts.next().filter(|_| parts.next().is_none())
    }

    /// Whether a member of `fields` may be left out. Its named type's keys count as its own.
    pub(super) fn is_optional(&self, field: &Node) -> bool {
        let flag = |node: &Node, key| node.get(key).and_then(Node::as_bool);
        flag(field, "optional").unwrap_or_else(|| {
            self.layers(field).any(|node| {
                node.get("default").is_some()
                    || flag(node, "nullable") == Some(true)
                    || flag(node, "clearable") == Some(true)
            })
        })
    }

    /// The default of a field, or of its named type.
    pub(super) fn default_of<'a>(&'a self, field: &'a Node) -> Option<&'a Entry> {
        self.layers(field).find_map(|node| node.entry("default"))
    }

    /// Points a fragment's references at their places in a linked document, and notes the types used.
    pub(super) fn link(&self, fragment: &mut Fragment) {
        let is_type = !fragment.base.is_empty();
        let mut anchors = HashMap::new();
        let mut has_references = false;
        walk(&fragment.json, &fragment.base, &mut |pointer, schema| {
            has_references |= schema.get("$ref").is_some();
            if is_type && let Some(anchor) = schema.str_at("$anchor") {
                let target = format!("#{}", pointer.replace('%', "%25"));
                anchors.insert(format!("#{anchor}"), target);
            }
        });
        if !has_references && anchors.is_empty() {
            return;
        }
        let own_definitions = fragment.json.get("$defs");
        let target = |reference: &str| {
            if split_reference(reference, TYPES_KEY).is_some() {
                return None;
            }
            if let Some((name, rest)) = split_reference(reference, "$defs")
                && self.index(name).is_some()
                && own_definitions.and_then(|own| own.get(name)).is_none()
            {
                return Some(type_reference(name) + rest);
            }
            match reference.strip_prefix('#')? {
                path if path.is_empty() || path.starts_with('/') => {
                    Some(format!("#{}{path}", fragment.base))
                }
                _ => anchors.get(reference).cloned(),
            }
        };
        let mut uses = Vec::new();
        let linked = rewrite_keywords(&fragment.json, &fragment.base, |pointer, schema| {
            // A type may be written out many times in one document, and an anchor only once.
            if is_type {
                schema.shift_remove("$anchor");
            }
            let Some(reference) = schema.get_mut("$ref") else {
                return;
            };
            if let Some(moved) = reference.as_str().and_then(target) {
                *reference = moved.into();
            }
            if let Some(text) = reference.as_str()
                && let Some((name, rest)) = split_reference(text, TYPES_KEY)
                && let Some(target) = self.index(name)
            {
                let depth = pointer[fragment.base.len()..].matches('/').count();
                uses.push(TypeReference {
                    target,
                    depth,
                    partial: !rest.is_empty(),
                });
            }
        });
        (fragment.json, fragment.uses) = (linked, uses);
    }
}

/// The types in an order that has each after those it uses, cycles aside, and which are in a cycle.
pub(super) fn order_and_cycles(types: &[Fragment]) -> (Vec<usize>, Vec<bool>) {
    // Kosaraju's algorithm, with explicit stacks because a chain of types may be long.
    let mut order = Vec::new();
    let mut seen = vec![false; types.len()];
    let mut users = vec![Vec::new(); types.len()];
    for start in 0..types.len() {
        let mut path = Vec::new();
        if !std::mem::replace(&mut seen[start], true) {
            path.push((start, types[start].uses.iter()));
        }
        while let Some((at, uses)) = path.last_mut() {
            let Some(&TypeReference { target, .. }) = uses.next() else {
                order.push(*at);
                path.pop();
                continue;
            };
            users[target].push(*at);
            if !std::mem::replace(&mut seen[target], true) {
                path.push((target, types[target].uses.iter()));
            }
        }
    }
    let mut component = vec![None; types.len()];
    let mut cyclic = vec![false; types.len()];
    for &start in order.iter().rev() {
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if component[at].is_none() {
                component[at] = Some(start);
                pending.extend(&users[at]);
            }
        }
    }
    for (at, fragment) in types.iter().enumerate() {
        let mut uses = fragment.uses.iter();
        cyclic[at] = uses.any(|used| component[used.target] == component[at]);
    }
    (order, cyclic)
}
