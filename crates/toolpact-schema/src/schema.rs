//! A compiled schema: its rules as written, and the shapes that follow from them.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::OnceLock,
};

use indexmap::IndexSet;

use crate::{
    json::Json,
    rules::{self, Limit, Node, NodeId, Rule, SchemaError, Validator},
    shape::{self, Field, Kind, Object, Shape, ShapeId, ShapeRef, Union},
    types::Types,
};

/// One schema document, ready to read values.
#[derive(Clone, Debug)]
pub struct Schema {
    nodes: Vec<Node>,
    shapes: Vec<Shape>,
    root: ShapeRef,
    own_shapes: HashMap<NodeId, ShapeRef>,
    has_own_types: bool,
    nodes_with_secrets: Vec<bool>,
    by_pointer: OnceLock<HashMap<String, NodeId>>,
    takes_free_text: OnceLock<Vec<bool>>,
    root_keys: OnceLock<IndexSet<String>>,
    /// By shape. Without it, each misspelt value would be compared with every value of its enum.
    spellings: Vec<OnceLock<Spellings>>,
}

/// An enum's values by their lower case. `None` where several share it.
type Spellings = HashMap<String, Option<String>>;

/// Unlike `str::to_lowercase`, it treats a letter alike wherever it stands in a word.
pub fn lowercase(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

impl Schema {
    pub(crate) fn new(document: &Json, root_types: Types) -> Result<Self, Vec<SchemaError>> {
        let mut nodes = rules::compile(document)?;
        let shaped = shape::shape(&mut nodes, root_types).map_err(|error| vec![error])?;
        Ok(Self {
            has_own_types: nodes.iter().any(|node| node.own_type().is_some()),
            nodes_with_secrets: rules::nodes_with_secrets(&nodes),
            nodes,
            spellings: vec![OnceLock::new(); shaped.shapes.len()],
            shapes: shaped.shapes,
            root: shaped.root,
            own_shapes: shaped.own_shapes,
            by_pointer: OnceLock::new(),
            takes_free_text: OnceLock::new(),
            root_keys: OnceLock::new(),
        })
    }

    /// Whether it has an `x-rust-type`.
    #[inline]
    pub fn has_own_types(&self) -> bool {
        self.has_own_types
    }

    /// Whether any part of a value can be secret.
    #[inline]
    pub fn has_secrets(&self) -> bool {
        self.node_holds_secret(0)
    }

    #[inline]
    pub(crate) fn node_holds_secret(&self, id: NodeId) -> bool {
        self.nodes_with_secrets.get(id) == Some(&true)
    }

    /// The shape inside `id` if that is nullable, and else `id`.
    #[inline]
    pub fn non_null(&self, id: ShapeId) -> ShapeId {
        match self.shape(id).kind {
            Kind::Nullable(inner) => inner,
            _ => id,
        }
    }

    /// Has `edit` see every limit, in the nodes and in the shapes.
    pub(crate) fn edit_limits(&mut self, mut edit: impl FnMut(&mut Limit)) {
        for rule in self.nodes.iter_mut().flat_map(|node| &mut node.rules) {
            if let Rule::Limit(limit) = rule {
                edit(limit);
            }
        }
        for shape in &mut self.shapes {
            shape.limits.iter_mut().for_each(&mut edit);
        }
    }

    /// Every subschema; the root is the first.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Every shape, some of which the root does not reach.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// One shape.
    #[inline]
    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id]
    }

    /// The shape of the whole value.
    #[inline]
    pub fn root(&self) -> &ShapeRef {
        &self.root
    }

    /// The objects that the whole value can be: one, unless the root is a union.
    pub fn root_variants(&self) -> Vec<(&ShapeRef, &Object)> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![self.root()];
        while let Some(shape_ref) = waiting.pop() {
            match &self.shape(shape_ref.shape).kind {
                _ if !seen.insert(shape_ref.shape) => {}
                Kind::Union(union) => waiting.extend(union.variants.iter().rev()),
                Kind::Object(object) => found.push((shape_ref, object)),
                _ => {}
            }
        }
        found
    }

    /// The names of the fields of all [`root_variants`](Self::root_variants).
    pub(crate) fn root_keys(&self) -> &IndexSet<String> {
        self.root_keys.get_or_init(|| {
            let mut keys = IndexSet::new();
            for (_, object) in self.root_variants() {
                keys.extend(object.fields.keys().cloned());
            }
            keys
        })
    }

    /// The shape of a subschema taken alone. Those with a `default` or `examples` have one, and
    /// so do the targets of references.
    pub fn own_shape(&self, node: NodeId) -> Option<&ShapeRef> {
        self.own_shapes.get(&node)
    }

    /// The subschema written at `pointer`.
    pub fn node_at(&self, pointer: &str) -> Option<NodeId> {
        let index = self.by_pointer.get_or_init(|| {
            let numbered = self.nodes.iter().enumerate().rev();
            numbered
                .map(|(id, node)| (node.pointer.clone(), id))
                .collect()
        });
        index.get(pointer).copied()
    }

    /// The pointer of the outermost subschema at the place of `shape_ref`.
    pub fn pointer_of(&self, shape_ref: &ShapeRef) -> &str {
        let node = shape_ref.nodes.first();
        node.map_or("", |id| &self.nodes[*id].pointer)
    }

    /// The outermost value of an annotation, such as `title`, at the place of `shape_ref`.
    pub fn annotation(&self, shape_ref: &ShapeRef, key: &str) -> Option<&Json> {
        let mut nodes = shape_ref.nodes.iter();
        nodes.find_map(|id| self.nodes[*id].source.get(key))
    }

    /// The description at the place of `shape_ref`. One replaces those inside it, as a field's does its type's.
    /// Those that stand side by side, as the parts of an `allOf` do, are joined.
    pub fn description(&self, shape_ref: &ShapeRef) -> Option<String> {
        let mut texts = IndexSet::new();
        let mut seen = HashSet::new();
        let mut pending = Vec::from_iter(shape_ref.nodes.iter().rev().map(|id| (*id, false)));
        while let Some((id, is_replaced)) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let node = &self.nodes[id];
            let text = node.source.str_at("description");
            texts.extend(text.filter(|_| !is_replaced));
            let inner = node.rules.iter().flat_map(Rule::in_place_nodes);
            let inner = inner.filter(|id| shape_ref.nodes.contains(id)).rev();
            pending.extend(inner.map(|id| (id, is_replaced || text.is_some())));
        }
        (!texts.is_empty()).then(|| Vec::from_iter(texts).join("\n"))
    }

    /// `pending`, and all that their `$ref`, `allOf`, unions and conditions apply to the same value. `follow`
    /// chooses among a rule's subschemas, and [`Rule::in_place_nodes`] takes them all.
    pub fn with_nodes_in_place(
        &self,
        mut pending: Vec<NodeId>,
        follow: impl Fn(&Rule) -> Vec<NodeId>,
    ) -> BTreeSet<NodeId> {
        let mut found = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self.nodes[id].rules.iter().flat_map(&follow));
            }
        }
        found
    }

    /// JSON Schema's own verdict on `value` at a node: no repairs, and no closed-object rule.
    pub fn conforms(&self, node: NodeId, value: &Json) -> bool {
        Validator::new(&self.nodes).node(node, value).is_ok()
    }

    /// The same verdict from one of this schema's rules.
    pub fn meets(&self, rule: &Rule, value: &Json) -> bool {
        Validator::new(&self.nodes).rules([rule], value).is_ok()
    }

    /// Whether null for this field stands for "absent".
    #[inline]
    pub fn drops_null(&self, field: &Field) -> bool {
        !field.required && !self.takes(field.shape_ref.shape, Types::NULL)
    }

    /// Whether the shape may take a value of any of these types.
    #[inline]
    pub(crate) fn takes(&self, id: ShapeId, types: Types) -> bool {
        self.shape(id).types.overlaps(types)
    }

    /// The fields of all its objects, with their names.
    pub(crate) fn all_fields(&self) -> impl Iterator<Item = (&String, &Field)> {
        let objects = self.shapes.iter().filter_map(|own| own.kind.as_object());
        objects.flat_map(|object| &object.fields)
    }

    pub(crate) fn variants_for(&self, union: &Union, types: Types) -> impl Iterator<Item = usize> {
        let fits = move |index: &usize| self.takes(union.variants[*index].shape, types);
        (0..union.variants.len()).filter(fits)
    }

    pub(crate) fn only_variant_for(&self, union: &Union, types: Types) -> Option<usize> {
        let mut variants = self.variants_for(union, types);
        variants.next().filter(|_| variants.next().is_none())
    }

    /// Whether the shape takes strings beyond a list of them, so that a string is never unquoted.
    pub fn takes_free_text(&self, id: ShapeId) -> bool {
        fn decide(shapes: &[Shape], id: ShapeId, known: &mut [Option<bool>]) -> bool {
            let takes = known[id].unwrap_or_else(|| match &shapes[id].kind {
                Kind::Nullable(inner) => decide(shapes, *inner, known),
                Kind::Union(union) => union
                    .variants
                    .iter()
                    .any(|shape_ref| decide(shapes, shape_ref.shape, known)),
                Kind::Enum(_) => false,
                _ => shapes[id].types.overlaps(Types::STRING),
            });
            *known[id].insert(takes)
        }

        self.takes_free_text.get_or_init(|| {
            let mut known = vec![None; self.shapes.len()];
            (0..known.len())
                .map(|id| decide(&self.shapes, id, &mut known))
                .collect()
        })[id]
    }

    /// The one value of an enum that differs from `text` only in letter case.
    pub(crate) fn value_in_other_case(&self, id: ShapeId, text: &str) -> Option<&str> {
        let Kind::Enum(values) = &self.shape(id).kind else {
            return None;
        };
        let spellings = self.spellings[id].get_or_init(|| {
            let mut spellings = Spellings::new();
            for value in values {
                let lower = lowercase(value);
                let only = (!spellings.contains_key(&lower)).then(|| value.clone());
                spellings.insert(lower, only);
            }
            spellings
        });
        spellings.get(&lowercase(text))?.as_deref()
    }

    pub(crate) fn drop_default(&mut self, object: ShapeId, field: usize) {
        if let Kind::Object(object) = &mut self.shapes[object].kind {
            object.fields[field].default = None;
        }
    }
}
