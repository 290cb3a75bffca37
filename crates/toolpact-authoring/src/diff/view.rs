//! Queries on a compiled schema that treat shapes of different kinds alike.

use std::{collections::HashMap, sync::LazyLock};

use toolpact_schema::{Json, Kind, Object, Rule, Schema, Shape, ShapeId, ShapeRef, Types};

/// The shape of the items and members of an untyped value.
pub(super) static ANYTHING: ShapeRef = ShapeRef::bare(ShapeId::MAX);

static ANY_SHAPE: Shape = Shape {
    kind: Kind::Any,
    limits: Vec::new(),
    format_bounds: Vec::new(),
    rules: Vec::new(),
    types: Types::ALL,
    rust_type_id: 0,
    takes_wide_integers: false,
};

static ANY_OBJECT: LazyLock<Object> = LazyLock::new(|| Object {
    has_plain_keys: true,
    fields: Default::default(),
    extra: Some(ANYTHING.clone()),
});

/// The old or the new schema, with the queries that a comparison needs.
#[derive(Clone, Copy)]
pub(super) struct SchemaView<'a> {
    pub(super) schema: &'a Schema,
}

/// One alternative of a shape, with nested unions flattened and null removed: a "form" in reports.
#[derive(Clone)]
pub(super) struct Variant {
    /// Has the annotations of the variants that lead to it.
    pub(super) shape_ref: ShapeRef,
    /// Each union on the way, and the variant taken.
    pub(super) route: Vec<(ShapeId, usize)>,
}

impl Variant {
    pub(super) fn shape(&self) -> ShapeId {
        self.shape_ref.shape
    }
}

impl<'a> SchemaView<'a> {
    pub(super) fn shape(self, id: ShapeId) -> &'a Shape {
        self.schema.shapes().get(id).unwrap_or(&ANY_SHAPE)
    }

    pub(super) fn takes(self, id: ShapeId, types: Types) -> bool {
        self.shape(id).types.overlaps(types)
    }

    pub(super) fn read(self, id: ShapeId, value: &Json, strict: bool) -> Option<Json> {
        match id == ANYTHING.shape {
            true => Some(value.clone()),
            false => self.schema.reading(id, value, strict),
        }
    }

    pub(super) fn fits(self, id: ShapeId, value: &Json) -> bool {
        self.read(id, value, true).is_some()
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

    /// The shape of the member `key`, or `None` if the object refuses that key.
    pub(super) fn member(self, id: ShapeId, key: &str) -> Option<&'a ShapeRef> {
        let object = self.object(id);
        let listed = object.fields.get(key).map(|field| &field.shape_ref);
        listed.or(object.extra.as_ref())
    }

    pub(super) fn item(self, id: ShapeId, index: usize) -> &'a ShapeRef {
        match &self.shape(id).kind {
            Kind::List(item) => item,
            Kind::Tuple(items) => items.get(index).unwrap_or(&ANYTHING),
            _ => &ANYTHING,
        }
    }

    pub(super) fn variants(self, id: ShapeId) -> Vec<Variant> {
        let shape_ref = ShapeRef::bare(id);
        let mut pending = vec![Variant {
            shape_ref,
            route: Vec::new(),
        }];
        let (mut variants, mut visits) = (Vec::new(), HashMap::new());
        while let Some(mut variant) = pending.pop() {
            let id = variant.shape();
            let count = visits.entry(id).or_insert(0);
            *count += 1;
            match &self.shape(id).kind {
                // Two visits are enough to show that a variant overlaps with itself.
                _ if *count > 2 => {}
                Kind::Null | Kind::Never => {}
                Kind::Nullable(inner) => {
                    variant.shape_ref.shape = *inner;
                    pending.push(variant);
                }
                Kind::Union(union) => {
                    for (index, branch) in union.variants.iter().enumerate().rev() {
                        let mut inner = variant.clone();
                        inner.shape_ref.shape = branch.shape;
                        inner.shape_ref.nodes.extend(&branch.nodes);
                        inner.route.push((id, index));
                        pending.push(inner);
                    }
                }
                _ => variants.push(variant),
            }
        }
        variants
    }

    /// Every scalar of `types` that a variant takes, if it lists them.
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

    /// The key and value that name a variant, such as `kind` and `locker`.
    pub(super) fn tag(self, id: ShapeId) -> Option<(&'a str, &'a str)> {
        let mut fields = self.object(id).fields.iter();
        fields.find_map(
            |(key, field)| match &self.shape(field.shape_ref.shape).kind {
                Kind::Enum(values) if values.len() == 1 => Some((&**key, &*values[0])),
                _ => None,
            },
        )
    }
}

/// What all spellings of an enum value have in common.
pub(super) fn case_folded(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}
