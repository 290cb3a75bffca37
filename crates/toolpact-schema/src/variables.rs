//! A contract's variables: `{{name}}` in text, and `enum_from` in a compiled schema.
//!
//! Values are a [`Map`] from each variable's name to a string or to a list of strings.

use std::{collections::HashMap, ops::Range, sync::Arc};

use indexmap::IndexSet;

use crate::{
    json::{Json, Map},
    rules::{Limit, ListVariable},
    schema::Schema,
    secrets::MASK,
    shape::{Kind, ShapeId},
    text::escape_as_json,
};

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

/// The name of each placeholder once, in order of first use.
pub fn placeholder_names(text: &str) -> IndexSet<&str> {
    placeholders(text).map(|(_, name)| name).collect()
}

/// `text` with each placeholder that has a value filled in. It makes one pass, so a value is never read
/// as a placeholder.
pub fn filled_in(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut filled = String::with_capacity(text.len());
    let mut end = 0;
    for (place, name) in placeholders(text) {
        if let Some(value) = value_of(name) {
            filled += &text[end..place.start];
            filled += &value;
            end = place.end;
        }
    }
    filled + &text[end..]
}

/// `text` with the values of its variables.
pub fn with_values(text: &str, values: &Map) -> String {
    filled_in(text, |name| {
        Some(Vec::from_iter(strings(values.get(name)?)).join(", "))
    })
}

/// An `approval_message` with these arguments, which have their masks. Each is written as JSON, so that
/// quotes set a text apart from the sentence.
pub fn approval_sentence(message: &str, arguments: &Json) -> String {
    filled_in(message.trim(), |path| {
        Some(match argument_at(arguments, path) {
            Some(value) => escape_as_json(&value.to_string()),
            None => "(not given)".to_owned(),
        })
    })
}

/// Follows a path such as `address.city`, whose keys may have dots too.
fn argument_at<'a>(value: &'a Json, path: &str) -> Option<&'a Json> {
    if value.as_str() == Some(MASK) {
        return Some(value);
    }
    let inner = |(at, _)| argument_at(value.get(&path[..at])?, &path[at + 1..]);
    value
        .get(path)
        .or_else(|| path.match_indices('.').find_map(inner))
}

/// The items of a list, or else the one string.
pub fn strings(value: &Json) -> impl Iterator<Item = &str> {
    value.one_or_many().iter().filter_map(Json::as_str)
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
        let mut schema = Self::clone(self);
        let mut lists = HashMap::new();
        schema.edit_limits(|limit| {
            if let Limit::EnumFrom(list) = limit {
                let bound = lists.entry(list.name.clone()).or_insert_with_key(|name| {
                    let owned = |value| strings(value).map(str::to_owned).collect();
                    let values = values.get(name).map(owned);
                    let name = name.clone();
                    Arc::new(ListVariable { name, values })
                });
                *list = bound.clone();
            }
        });
        Arc::new(schema)
    }

    /// Whether the value must hold an item of a list that is empty in `values`.
    pub fn requires_empty_list(&self, values: &Map) -> bool {
        let is_empty = |value: &Json| value.as_array().is_some_and(<[_]>::is_empty);
        let is_empty_list = |limit: &Limit| match limit {
            Limit::EnumFrom(list) => values.get(&list.name).is_some_and(is_empty),
            _ => false,
        };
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
