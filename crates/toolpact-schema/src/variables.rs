//! A contract's variables: `{{name}}` in text, and `enum_from` in a compiled schema.
//!
//! Values are a [`Map`] from each variable's name to a string or to a list of strings.

use std::{collections::HashMap, ops::Range, sync::Arc};

use indexmap::IndexSet;

use crate::{
    json::{Json, Map},
    rules::Limit,
    schema::Schema,
    shape::{Kind, ShapeId},
};

/// The variable that an `enum_from` names.
#[derive(Debug)]
pub struct ListVariable {
    /// Its name in the contract.
    pub name: String,
    /// `None` until it is bound. Any string passes then, so a registry runs no unbound tool.
    pub values: Option<IndexSet<String>>,
}

/// Each `{{name}}` in `text`, as its place and its name. Spaces may stand inside the braces.
pub fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let inside = text[start..].strip_prefix("{{")?;
        let length = inside.find(['{', '}'])?;
        inside[length..]
            .starts_with("}}")
            .then(|| (start..start + length + 4, inside[..length].trim()))
    })
}

/// `text` with the values of its variables. It makes one pass, so a value is never read as a placeholder.
pub fn with_values(text: &str, values: &Map) -> String {
    let (mut filled, mut end) = (String::with_capacity(text.len()), 0);
    for (place, name) in placeholders(text) {
        if let Some(value) = values.get(name) {
            filled += &text[end..place.start];
            filled += &Vec::from_iter(strings(value)).join(", ");
            end = place.end;
        }
    }
    filled + &text[end..]
}

/// The items of a list, or else the one string.
pub(crate) fn strings(value: &Json) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .filter_map(Json::as_str)
}

impl Schema {
    /// Whether it has an `enum_from`.
    pub fn has_list_variables(&self) -> bool {
        self.nodes()
            .iter()
            .any(|node| node.source.get("enum_from").is_some())
    }

    /// This schema, with each `enum_from` taking only the values of its variable.
    pub fn bound(self: &Arc<Self>, values: &Map) -> Arc<Self> {
        if !self.has_list_variables() {
            return self.clone();
        }
        let (mut schema, mut lists) = (Self::clone(self), HashMap::new());
        for limit in schema.limits_mut() {
            if let Limit::EnumFrom(list) = limit {
                let bound = lists.entry(list.name.clone()).or_insert_with_key(|name| {
                    let values = values
                        .get(name)
                        .map(|value| strings(value).map(str::to_owned).collect());
                    Arc::new(ListVariable {
                        name: name.clone(),
                        values,
                    })
                });
                *list = bound.clone();
            }
        }
        Arc::new(schema)
    }

    /// Whether the value must hold an item of a list that is empty in `values`.
    pub fn requires_empty_list(&self, values: &Map) -> bool {
        let is_empty = |value: &Json| value.as_array().is_some_and(<[_]>::is_empty);
        let is_empty_list = |limit: &Limit| matches!(limit, Limit::EnumFrom(list) if values.get(&list.name).is_some_and(is_empty));
        if !values.values().any(is_empty) {
            return false;
        }
        // Repeated until nothing changes, since shapes can be recursive.
        let mut is_unusable = vec![false; self.shapes().len()];
        while let Some(id) = (0..is_unusable.len()).find(|id| {
            !is_unusable[*id]
                && (self.shape(*id).limits.iter().any(is_empty_list)
                    || self.requires_any(*id, &is_unusable))
        }) {
            is_unusable[id] = true;
        }
        is_unusable[self.root().shape]
    }

    /// Whether a value of the shape `id` is of no use without one of the `marked` shapes.
    fn requires_any(&self, id: ShapeId, marked: &[bool]) -> bool {
        match &self.shape(id).kind {
            Kind::Nullable(inner) => marked[*inner],
            Kind::List(item) => marked[item.shape],
            Kind::Tuple(items) => items.iter().any(|item| marked[item.shape]),
            Kind::Union(union) => union.variants.iter().all(|variant| marked[variant.shape]),
            Kind::Object(object) => object
                .fields
                .values()
                .any(|field| field.required && marked[field.shape_ref.shape]),
            _ => false,
        }
    }
}
