//! Queries on a compiled schema that treat shapes of different kinds alike.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use toolpact_schema::{Json, Kind, NodeId, Object, Rule, Schema, Shape, ShapeId, ShapeRef, Types};

/// The shape of the items and members of an untyped value.
pub static ANYTHING: ShapeRef = ShapeRef::bare(ShapeId::MAX);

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

/// A schema, with the queries that comparing it and building its values need.
#[derive(Clone, Copy)]
pub struct SchemaView<'a> {
    pub schema: &'a Schema,
}

/// One alternative of a shape, with nested unions flattened and null removed: a "form" in reports.
#[derive(Clone)]
pub struct Variant {
    /// Has the annotations of the variants that lead to it.
    pub shape_ref: ShapeRef,
    /// Each union on the way, and the variant taken.
    pub route: Vec<(ShapeId, usize)>,
}

impl Variant {
    pub fn shape(&self) -> ShapeId {
        self.shape_ref.shape
    }
}

impl<'a> SchemaView<'a> {
    pub fn shape(self, id: ShapeId) -> &'a Shape {
        self.schema.shapes().get(id).unwrap_or(&ANY_SHAPE)
    }

    /// The rules of these nodes, and of all that they include.
    pub fn rules_of(self, nodes: &[NodeId]) -> Vec<&'a Rule> {
        let mut pending = nodes.to_vec();
        let mut seen = HashSet::new();
        let mut rules = Vec::new();
        while let Some(node) = pending.pop() {
            let is_new = seen.insert(node);
            for rule in self.schema.nodes()[node].rules.iter().filter(|_| is_new) {
                match rule {
                    Rule::All(parts) => pending.extend(parts),
                    _ => rules.push(rule),
                }
            }
        }
        rules
    }

    pub fn takes(self, id: ShapeId, types: Types) -> bool {
        self.shape(id).types.overlaps(types)
    }

    pub fn read(self, id: ShapeId, value: &Json, strict: bool) -> Option<Json> {
        if id == ANYTHING.shape {
            Some(value.clone())
        } else {
            self.schema.reading(id, value, strict)
        }
    }

    pub fn fits(self, id: ShapeId, value: &Json) -> bool {
        self.read(id, value, true).is_some()
    }

    /// Whether a tool that repairs would read JSON out of a string here.
    pub fn unquotes(self, id: ShapeId) -> bool {
        id != ANYTHING.shape
            && !self.schema.takes_free_text(id)
            && self.takes(id, Types::ALL.without(Types::STRING | Types::NULL))
    }

    /// Whether it takes every value of its types as it is.
    pub fn is_unconstrained(self, id: ShapeId) -> bool {
        let shape = self.shape(id);
        matches!(shape.kind, Kind::Any | Kind::String)
            && shape.all_limits().next().is_none()
            && shape.rules.is_empty()
    }

    pub fn object(self, id: ShapeId) -> &'a Object {
        match &self.shape(id).kind {
            Kind::Object(object) => object,
            _ => &ANY_OBJECT,
        }
    }

    /// The shape of the member `key`, or `None` if the object refuses that key.
    pub fn member(self, id: ShapeId, key: &str) -> Option<&'a ShapeRef> {
        let object = self.object(id);
        let listed = object.fields.get(key).map(|field| &field.shape_ref);
        listed.or(object.extra.as_ref())
    }

    pub fn item(self, id: ShapeId, index: usize) -> &'a ShapeRef {
        match &self.shape(id).kind {
            Kind::List(item) => item,
            Kind::Tuple(items) => items.get(index).unwrap_or(&ANYTHING),
            _ => &ANYTHING,
        }
    }

    pub fn variants(self, id: ShapeId) -> Vec<Variant> {
        let shape_ref = ShapeRef::bare(id);
        let mut pending = vec![Variant {
            shape_ref,
            route: Vec::new(),
        }];
        let mut variants = Vec::new();
        let mut visits = HashMap::new();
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
    pub fn values(self, id: ShapeId, types: Types) -> Option<Vec<Json>> {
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
    pub fn tag(self, id: ShapeId) -> Option<(&'a str, &'a str)> {
        let mut fields = self.object(id).fields.iter();
        fields.find_map(
            |(key, field)| match &self.shape(field.shape_ref.shape).kind {
                Kind::Enum(values) if values.len() == 1 => Some((&**key, &*values[0])),
                _ => None,
            },
        )
    }
}
