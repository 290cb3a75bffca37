//! One of the two schemas, seen so that shapes of different kinds can be compared.

use std::{collections::HashMap, sync::LazyLock};

use toolpact_schema::{ShapeRef, Json, Kind, Object, Rule, Schema, Shape, ShapeId, Types};

/// What the items and members of a value of any type are held to.
pub(super) static ANYTHING: ShapeRef = ShapeRef {
    shape: ShapeId::MAX,
    nodes: Vec::new(),
};

static ANY_SHAPE: Shape = Shape {
    kind: Kind::Any,
    limits: Vec::new(),
    format_bounds: Vec::new(),
    rules: Vec::new(),
    types: Types::ALL,
    layout: 0,
};

static ANY_OBJECT: LazyLock<Object> = LazyLock::new(|| Object {
    has_plain_keys: true,
    fields: Default::default(),
    extra: Some(ANYTHING.clone()),
});

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) schema: &'a Schema,
}

/// One of the alternatives at a place, with nested unions and null taken away.
#[derive(Clone)]
pub(super) struct Form {
    /// Has the annotations of the variants that lead to it.
    pub(super) edge: ShapeRef,
    /// Each union on the way, and the variant taken.
    pub(super) route: Vec<(ShapeId, usize)>,
}

impl<'a> Side<'a> {
    pub(super) fn shape(self, id: ShapeId) -> &'a Shape {
        self.schema.shapes().get(id).unwrap_or(&ANY_SHAPE)
    }

    pub(super) fn takes(self, id: ShapeId, types: Types) -> bool {
        self.shape(id).types.overlaps(types)
    }

    pub(super) fn reading(self, id: ShapeId, value: &Json, strict: bool) -> Option<Json> {
        match id == ANYTHING.shape {
            true => Some(value.clone()),
            false => self.schema.reading(id, value, strict),
        }
    }

    pub(super) fn fits(self, id: ShapeId, value: &Json) -> bool {
        self.reading(id, value, true).is_some()
    }

    /// Whether a tool that repairs would read JSON out of a string here.
    pub(super) fn unquotes(self, id: ShapeId) -> bool {
        id != ANYTHING.shape
            && !self.schema.takes_free_text(id)
            && self.takes(id, Types::ALL.without(Types::STRING | Types::NULL))
    }

    /// Whether it takes every value of its types as it is.
    pub(super) fn is_unconstrained(self, id: ShapeId) -> bool {
        let shape = self.shape(id);
        matches!(shape.kind, Kind::Any | Kind::String)
            && shape.all_limits().next().is_none()
            && shape.rules.is_empty()
    }

    pub(super) fn object(self, id: ShapeId) -> &'a Object {
        match &self.shape(id).kind {
            Kind::Object(object) => object,
            _ => &ANY_OBJECT,
        }
    }

    /// What the member `key` is held to, or `None` if there can be none.
    pub(super) fn member(self, id: ShapeId, key: &str) -> Option<&'a ShapeRef> {
        let object = self.object(id);
        let listed = object.fields.get(key).map(|field| &field.edge);
        listed.or(object.extra.as_ref())
    }

    pub(super) fn item(self, id: ShapeId, index: usize) -> &'a ShapeRef {
        match &self.shape(id).kind {
            Kind::List(item) => item,
            Kind::Tuple(items) => items.get(index).unwrap_or(&ANYTHING),
            _ => &ANYTHING,
        }
    }

    pub(super) fn forms(self, id: ShapeId) -> Vec<Form> {
        let edge = ShapeRef {
            shape: id,
            nodes: Vec::new(),
        };
        let mut waiting = vec![Form {
            edge,
            route: Vec::new(),
        }];
        let (mut forms, mut visits) = (Vec::new(), HashMap::new());
        while let Some(mut form) = waiting.pop() {
            let id = form.edge.shape;
            let count = visits.entry(id).or_insert(0);
            *count += 1;
            match &self.shape(id).kind {
                // Twice is enough to show that a form is its own rival.
                _ if *count > 2 => {}
                Kind::Null | Kind::Never => {}
                Kind::Nullable(inner) => {
                    form.edge.shape = *inner;
                    waiting.push(form);
                }
                Kind::Union(union) => {
                    for (index, variant) in union.variants.iter().enumerate().rev() {
                        let mut inner = form.clone();
                        inner.edge.shape = variant.shape;
                        inner.edge.nodes.extend(&variant.nodes);
                        inner.route.push((id, index));
                        waiting.push(inner);
                    }
                }
                _ => forms.push(form),
            }
        }
        forms
    }

    /// Every scalar of `types` that a form takes, if it lists them.
    pub(super) fn values(self, id: ShapeId, types: Types) -> Option<Vec<Json>> {
        let shape = self.shape(id);
        let mut values: Vec<Json> = match &shape.kind {
            Kind::Enum(values) => values.iter().map(|value| value.as_str().into()).collect(),
            _ if shape.types & types == Types::BOOLEAN => vec![true.into(), false.into()],
            Kind::Integer | Kind::Number => shape.rules.iter().find_map(|rule| match rule {
                Rule::Values(values) => Some(values.iter().cloned().collect()),
                _ => None,
            })?,
            _ => return None,
        };
        values.retain(|value| types.overlaps(Types::of(value)) && self.fits(id, value));
        Some(values)
    }

    /// The key and value that name a form, such as `kind` and `locker`.
    pub(super) fn tag(self, id: ShapeId) -> Option<(&'a str, &'a str)> {
        let mut fields = self.object(id).fields.iter();
        fields.find_map(|(key, field)| match &self.shape(field.edge.shape).kind {
            Kind::Enum(values) if values.len() == 1 => Some((&**key, &*values[0])),
            _ => None,
        })
    }
}

/// What all spellings of an enum value have in common.
pub(super) fn folded(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}
