//! Decides which shapes are written once under a name, so that output stays linear.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Kind, Limit, Schema, ShapeId, ShapeRef};

/// A shape with several uses is repeated up to about this many bytes.
const LARGEST_REPEATED: usize = 600;

/// The bytes that a schema or a constraint is reckoned to take.
const OVERHEAD: usize = 20;

/// A longer chain is cut by a name, which bounds the stack of whatever walks it.
const TALLEST_INLINED: usize = 64;

/// The shapes that are recursive, or large and used several times.
pub(crate) struct Sharing {
    names: HashMap<ShapeId, String>,
    recursive: HashSet<ShapeId>,
}

/// The places directly inside a shape, each with its key if it has one.
pub(crate) fn inside(schema: &Schema, id: ShapeId) -> Vec<(&str, &ShapeRef)> {
    let keyless = |shape_ref| ("", shape_ref);
    match &schema.shape(id).kind {
        Kind::List(item) => vec![keyless(item)],
        Kind::Tuple(items) => items.iter().map(keyless).collect(),
        Kind::Union(union) => union.variants.iter().map(keyless).collect(),
        Kind::Object(object) => {
            let fields = object.fields.iter();
            let fields = fields.map(|(key, field)| (key.as_str(), &field.shape_ref));
            fields.chain(object.extra.iter().map(keyless)).collect()
        }
        _ => Vec::new(),
    }
}

/// The places inside a shape that every value fills, or the variants of a union, of which it fills one.
pub(crate) fn required_inside(schema: &Schema, id: ShapeId) -> Vec<(&str, &ShapeRef)> {
    let shape = schema.shape(id);
    let needs_items = |limit: &Limit| matches!(limit, Limit::MinItems(1..));
    let mut places = inside(schema, id);
    places.retain(|(key, _)| match &shape.kind {
        Kind::Object(object) => object.fields.get(*key).is_some_and(|field| field.required),
        Kind::List(_) => shape.limits.iter().any(needs_items),
        _ => true,
    });
    places
}

/// The places inside every shape, and then the root.
pub(crate) fn all_places(schema: &Schema) -> impl Iterator<Item = &ShapeRef> {
    let inner = (0..schema.shapes().len()).flat_map(|id| inside(schema, id));
    inner.map(|(_, place)| place).chain([schema.root()])
}

/// What a walk from the root finds.
pub(crate) struct Reached<'a> {
    /// Each shape after those inside it, cycles aside, with the first place that holds it.
    pub(crate) order: Vec<(ShapeId, &'a str, &'a ShapeRef)>,
    uses: HashMap<ShapeId, usize>,
    /// At least one shape of every cycle.
    recursive: HashSet<ShapeId>,
}

pub(crate) fn reached(schema: &Schema) -> Reached<'_> {
    let root = schema.non_null(schema.root().shape);
    let mut order = Vec::new();
    let mut recursive = HashSet::new();
    let mut uses = HashMap::from([(root, 1)]);
    let mut open = HashSet::from([root]);
    let mut path = vec![((root, "", schema.root()), inside(schema, root).into_iter())];
    while let Some((place, rest)) = path.last_mut() {
        let Some((key, shape_ref)) = rest.next() else {
            open.remove(&place.0);
            order.push(*place);
            path.pop();
            continue;
        };
        let id = schema.non_null(shape_ref.shape);
        let count = uses.entry(id).or_insert(0);
        *count += 1;
        if *count == 1 {
            open.insert(id);
            let key = if key.is_empty() { place.1 } else { key };
            path.push(((id, key, shape_ref), inside(schema, id).into_iter()));
        } else if open.contains(&id) {
            recursive.insert(id);
        }
    }
    Reached {
        order,
        uses,
        recursive,
    }
}

impl Sharing {
    pub(crate) fn new(schema: &Schema) -> Self {
        let reached = reached(schema);
        let recursive = reached.recursive;
        let mut names = HashMap::new();
        let mut taken = HashMap::<String, usize>::new();
        let mut inlined = HashMap::new();
        for (id, key, shape_ref) in reached.order {
            let mut bytes = own_bytes(schema, id);
            let mut height = 0;
            for (key, shape_ref) in inside(schema, id) {
                let below = inlined.get(&schema.non_null(shape_ref.shape));
                let (more, levels) = below.copied().unwrap_or((OVERHEAD, 0));
                let text = schema.description(shape_ref).unwrap_or_default();
                bytes += key.len() + more + text.len();
                height = height.max(levels + 1);
            }
            if recursive.contains(&id)
                || (reached.uses[&id] > 1 && bytes > LARGEST_REPEATED)
                || height > TALLEST_INLINED
            {
                let mut name = name(schema, key, shape_ref);
                let count = taken.entry(name.clone()).or_default();
                *count += 1;
                // No name has a hyphen of its own, so a numbered one is free.
                if *count > 1 {
                    name = format!("{name}-{count}");
                }
                names.insert(id, name);
            } else {
                inlined.insert(id, (bytes, height));
            }
        }
        Self { names, recursive }
    }

    pub(crate) fn name(&self, id: ShapeId) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    pub(super) fn is_recursive(&self, id: ShapeId) -> bool {
        self.recursive.contains(&id)
    }
}

fn own_bytes(schema: &Schema, id: ShapeId) -> usize {
    let shape = schema.shape(id);
    let values = match &shape.kind {
        Kind::Enum(values) => values.iter().map(|value| value.len() + 3).sum(),
        _ => 0,
    };
    OVERHEAD * (1 + shape.limits.len() + shape.rules.len()) + values
}

/// The name of the type or definition at `shape_ref`, or else of its field.
fn name(schema: &Schema, key: &str, shape_ref: &ShapeRef) -> String {
    let mut nodes = shape_ref.nodes.iter().map(|id| &schema.nodes()[*id]);
    let defined =
        nodes.find(|node| node.is_referenced && !node.pointer.starts_with("/properties/"));
    let name = defined
        .and_then(|node| node.pointer.rsplit('/').next())
        .unwrap_or(key);
    match name {
        "" => "Root".to_owned(),
        name => name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"),
    }
}
