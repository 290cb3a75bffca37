//! Makes up keys for open objects.

use toolpact_schema::{Json, Limit, Map, NodeId, Rule, ShapeId};

use super::{Samples, boundary_values};
use crate::{patterns, view::SchemaView};

/// Objects are given no more keys than this.
const MAX_KEYS: usize = 10_000;

/// The bounds and the listed values of a `propertyNames` schema.
fn key_constraints(side: SchemaView<'_>, node: NodeId) -> (Vec<&Limit>, Vec<Json>) {
    let mut limits = Vec::new();
    let mut values = Vec::new();
    for rule in side.rules_of(&[node]) {
        match rule {
            Rule::Limit(limit) => limits.push(limit),
            Rule::Values(listed) => values.extend(listed.iter().cloned()),
            _ => {}
        }
    }
    (limits, values)
}

fn name_nodes(side: SchemaView<'_>, id: ShapeId) -> impl Iterator<Item = NodeId> {
    side.shape(id).rules.iter().filter_map(|rule| match rule {
        Rule::PropertyNames(node) => Some(*node),
        _ => None,
    })
}

fn is_other_key(side: SchemaView<'_>, id: ShapeId, key: &str) -> bool {
    !side.object(id).fields.contains_key(key)
        && name_nodes(side, id).all(|node| side.schema.conforms(node, &key.into()))
}

fn strings(values: impl IntoIterator<Item = Json>) -> impl Iterator<Item = String> {
    values
        .into_iter()
        .filter_map(|value| value.as_str().map(str::to_owned))
}

/// `number` in letters, for names that take no digits.
fn letters(number: usize) -> String {
    let digits = number.to_string().into_bytes().into_iter();
    digits
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect()
}

impl Samples<'_> {
    /// Keys that an open object may take, though it does not list them.
    pub fn other_keys(&self, id: ShapeId) -> Vec<String> {
        let view = self.view;
        let mut keys = Vec::new();
        for rule in &view.shape(id).rules {
            if let Rule::Members(members) = rule {
                let regexes = members.patterns.iter();
                let limits = regexes.map(|(pattern, _)| Limit::Pattern(pattern.clone()));
                keys.extend(limits.filter_map(|limit| patterns::example(&[&limit], None)));
            }
        }
        keys.extend(["other", "x"].map(str::to_owned));
        for node in name_nodes(view, id) {
            let (limits, values) = key_constraints(view, node);
            keys.extend(strings(values));
            keys.extend(patterns::example(&limits, None));
            keys.extend(strings(limits.into_iter().flat_map(boundary_values)));
        }
        keys.retain(|key| is_other_key(view, id, key));
        keys
    }

    /// Keys that the object may take, and that `node` of another schema refuses.
    pub fn refused_keys(&self, id: ShapeId, new: SchemaView<'_>, node: NodeId) -> Vec<String> {
        let view = self.view;
        let facts: Vec<_> = name_nodes(view, id)
            .flat_map(|node| key_constraints(view, node).0)
            .collect();
        let mut keys = self.other_keys(id);
        keys.push("Other key 1".into());
        for limit in key_constraints(new, node).0 {
            keys.extend(strings(boundary_values(limit)));
            keys.extend(patterns::example(&facts, Some(limit)));
        }
        keys.retain(|key| {
            is_other_key(view, id, key) && !new.schema.conforms(node, &key.as_str().into())
        });
        keys
    }

    /// `members`, with further keys until there are `count`, as far as the object takes any.
    pub fn filled(&mut self, id: ShapeId, mut members: Map, count: usize) -> Json {
        let view = self.view;
        let count = count.min(MAX_KEYS);
        let object = view.object(id);
        for (key, field) in &object.fields {
            if members.len() < count && !members.contains_key(key) {
                let value = self.simplest(field.shape_ref.shape);
                members.extend(value.map(|value| (key.clone(), value)));
            }
        }
        let extra = object.extra.as_ref();
        let Some(value) = extra.and_then(|extra| self.simplest(extra.shape)) else {
            return members.into();
        };
        let stems = self.other_keys(id);
        let endings: [fn(usize) -> String; 2] = [|number| number.to_string(), letters];
        let numbered = stems.iter().take(4).flat_map(|stem| {
            let keys = move |ending: fn(usize) -> String| {
                (0..count).map(move |number| format!("{stem}{}", ending(number)))
            };
            endings.into_iter().flat_map(keys)
        });
        // Made-up stems may miss a key pattern, which the first stem meets.
        let first = stems.first().cloned().into_iter();
        for key in first.chain(numbered).chain(stems.iter().cloned()) {
            if members.len() < count && is_other_key(view, id, &key) {
                members.insert(key, value.clone());
            }
        }
        members.into()
    }
}
