//! Compares a model's arguments with those that a contract has written.

use std::{collections::HashSet, iter::zip};

use toolpact_contract::Tool;
use toolpact_schema::{Field, Json, Kind, Schema, ShapeRef};

/// What the handler gets for these arguments, if the tool accepts them.
pub fn normalized(tool: &Tool, arguments: &Json) -> Option<Json> {
    let accepted = tool.arguments.compiled.read_value(arguments, true).ok()?;
    Some(Place::root(tool).without_nulls(&accepted.arguments))
}

/// Whether `sent`, which is normalized, has every argument that `listed` has. Null lists one as left out.
pub fn has_listed(tool: &Tool, sent: &Json, listed: &Json) -> bool {
    let root = Place::root(tool);
    let read = tool.arguments.compiled.read_partial(listed);
    read.is_ok_and(|read| contains(sent, &root.without_nulls(&read)))
        && root.leaves_out(sent, listed)
}

fn contains(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (Json::Object(_), Json::Object(members)) => members
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|whole| contains(whole, part))),
        (Json::Array(items), Json::Array(parts)) => {
            items.len() == parts.len()
                && zip(items.iter(), parts.iter()).all(|(whole, part)| contains(whole, part))
        }
        _ => whole == part,
    }
}

/// A place in a tool's arguments. Under a union, a value there can be of several kinds.
struct Place<'a> {
    schema: &'a Schema,
    kinds: Vec<&'a Kind>,
}

impl<'a> Place<'a> {
    fn root(tool: &'a Tool) -> Self {
        let schema = &tool.arguments.compiled;
        Self::of(schema, vec![schema.root()])
    }

    fn of(schema: &'a Schema, mut pending: Vec<&'a ShapeRef>) -> Self {
        let mut seen = HashSet::new();
        let mut kinds = Vec::new();
        while let Some(next) = pending.pop() {
            match &schema.shape(schema.non_null(next.shape)).kind {
                _ if !seen.insert(next.shape) => {}
                Kind::Union(union) => pending.extend(&union.variants),
                kind => kinds.push(kind),
            }
        }
        Self { schema, kinds }
    }

    fn fields(&self, key: &str) -> impl Iterator<Item = &'a Field> {
        let objects = self.kinds.iter().filter_map(|kind| kind.as_object());
        objects.filter_map(move |object| object.fields.get(key))
    }

    fn member(&self, key: &str) -> Self {
        let objects = self.kinds.iter().filter_map(|kind| kind.as_object());
        let listed = self.fields(key).map(|field| &field.shape_ref);
        Self::of(
            self.schema,
            listed
                .chain(objects.flat_map(|object| &object.extra))
                .collect(),
        )
    }

    fn item(&self) -> Self {
        Self::of(
            self.schema,
            self.kinds.iter().flat_map(|kind| kind.items()).collect(),
        )
    }

    /// Whether a handler cannot tell null for `key` from left out. A strict model must send null for both.
    fn drops_null(&self, key: &str) -> bool {
        let tells = |field: &Field| {
            field.is_clearable || field.default.is_some() && !self.schema.drops_null(field)
        };
        self.fields(key).next().is_some() && !self.fields(key).any(tells)
    }

    fn without_nulls(&self, value: &Json) -> Json {
        match value {
            Json::Array(items) => {
                let place = self.item();
                Json::array(items.iter().map(|item| place.without_nulls(item)))
            }
            Json::Object(members) => {
                let kept = members
                    .iter()
                    .filter(|(key, member)| !(member.is_null() && self.drops_null(key)));
                Json::object(
                    kept.map(|(key, member)| (key, self.member(key).without_nulls(member))),
                )
            }
            other => other.clone(),
        }
    }

    /// Whether `sent` leaves out each member, at any depth, that `listed` says is left out.
    fn leaves_out(&self, sent: &Json, listed: &Json) -> bool {
        if let (Json::Array(sent), Json::Array(listed)) = (sent, listed) {
            return zip(sent.iter(), listed.iter())
                .all(|(sent, listed)| self.item().leaves_out(sent, listed));
        }
        listed.as_object().into_iter().flatten().all(|(key, part)| {
            if part.is_null() && self.drops_null(key) {
                return sent.get(key) == self.fields(key).find_map(|field| field.default.as_ref());
            }
            sent.get(key)
                .is_none_or(|inner| self.member(key).leaves_out(inner, part))
        })
    }
}
