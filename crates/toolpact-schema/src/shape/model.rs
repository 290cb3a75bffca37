//! A shape and its parts.

use indexmap::{IndexMap, IndexSet};

use crate::{
    json::{Json, exact_integer},
    rules::{Format, Limit, NodeId, Rule},
    types::Types,
};

/// An index into a schema's shapes.
pub type ShapeId = usize;

/// The values that one place can hold.
#[derive(Clone, Debug)]
pub struct Shape {
    /// How they are held.
    pub kind: Kind,
    /// Bounds, patterns and formats.
    pub limits: Vec<Limit>,
    /// The ranges of integer formats. They are apart from `limits` because a model is shown the
    /// format's name, and not these bounds.
    pub format_bounds: Vec<Limit>,
    /// Whatever else must hold. These need the whole value at once.
    pub rules: Vec<Rule>,
    /// The JSON types that it may take.
    pub types: Types,
    /// An id that is equal for shapes which differ only in limits and rules, and so share a Rust type.
    pub rust_type_id: usize,
    /// Whether its integers may lie outside `i64`, because a type of the user's own holds them.
    pub takes_wide_integers: bool,
}

/// The kind of Rust type that holds a value.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Kind {
    Any,
    Never,
    Null,
    Boolean,
    Integer,
    Number,
    String,
    /// One of these strings.
    Enum(IndexSet<String>),
    List(ShapeRef),
    Tuple(Vec<ShapeRef>),
    Object(Object),
    /// Null, or a shape that never takes null.
    Nullable(ShapeId),
    /// Two or more variants, none of which takes null.
    Union(Union),
}

/// One use of a shape, such as a field or a list's items. Uses of one shape can differ in their
/// annotations.
#[derive(Clone, Debug)]
pub struct ShapeRef {
    /// The shape.
    pub shape: ShapeId,
    /// The subschemas whose annotations speak of this place, outermost first.
    pub nodes: Vec<NodeId>,
    /// The subschema whose `x-rust-type` names a type of the user's own for this place.
    pub own_type: Option<NodeId>,
}

/// A struct, or a map when it has no fields.
#[derive(Clone, Debug)]
pub struct Object {
    /// In written order.
    pub fields: IndexMap<String, Field>,
    /// What other keys hold; `None` when the object is closed.
    pub extra: Option<ShapeRef>,
    /// Whether JSON can write every field's name without an escape.
    pub has_plain_keys: bool,
}

/// A listed property.
#[derive(Clone, Debug)]
pub struct Field {
    /// What it holds.
    pub shape_ref: ShapeRef,
    /// Whether a call must give it, even if it has a default.
    pub required: bool,
    /// Never null, and always valid here.
    pub default: Option<Json>,
    /// Other keys that a call may give it under.
    pub aliases: Vec<String>,
    /// Whether null for it means "clear this", which differs from leaving it out.
    pub is_clearable: bool,
}

/// `anyOf`, `oneOf` or a list of types.
#[derive(Clone, Debug)]
pub struct Union {
    /// In written order.
    pub variants: Vec<ShapeRef>,
    /// Whether a value that fits two variants is refused.
    pub exclusive: bool,
    /// The field that tells the object variants apart.
    pub tag: Option<Tag>,
}

/// A field whose values each belong to one variant.
#[derive(Clone, Debug)]
pub struct Tag {
    /// The field's name.
    pub key: String,
    /// Whether every variant requires it.
    pub required: bool,
    /// Each value's variant.
    pub variants: IndexMap<String, usize>,
}

impl Kind {
    /// The places of a tuple's items, or the one place of all a list's.
    pub fn items(&self) -> &[ShapeRef] {
        match self {
            Self::List(item) => std::slice::from_ref(item),
            Self::Tuple(items) => items,
            _ => &[],
        }
    }

    /// Its fields, if it is an object.
    pub fn as_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }
}

impl ShapeRef {
    /// A use of `shape` about which nothing else is said.
    pub const fn bare(shape: ShapeId) -> Self {
        Self {
            shape,
            nodes: Vec::new(),
            own_type: None,
        }
    }
}

impl Object {
    /// The name of the field that has this alias.
    pub fn name_for_alias(&self, alias: &str) -> Option<&String> {
        let mut fields = self.fields.iter();
        fields
            .find_map(|(name, field)| field.aliases.iter().any(|own| own == alias).then_some(name))
    }
}

impl Shape {
    pub(super) fn new(kind: Kind, types: Types) -> Self {
        Self {
            kind,
            limits: Vec::new(),
            format_bounds: Vec::new(),
            rules: Vec::new(),
            types,
            rust_type_id: 0,
            takes_wide_integers: false,
        }
    }

    pub(super) fn add_rule(&mut self, rule: Rule) {
        match rule {
            Rule::Limit(limit) => self.limits.push(limit),
            Rule::IntegerFormat(format) => self.format_bounds.extend(format.bounds),
            rule => self.rules.push(rule),
        }
    }

    /// The integer that a number stands for, if this shape can hold it.
    #[inline]
    pub(crate) fn integer_of(&self, value: &Json) -> Option<i128> {
        match value {
            Json::Integer(value) if self.takes_wide_integers => Some(*value),
            _ => exact_integer(value).map(i128::from),
        }
    }

    /// Every limit that is enforced, whether a keyword states it or an integer format implies it.
    pub fn all_limits(&self) -> impl Iterator<Item = &Limit> + Clone {
        self.limits.iter().chain(&self.format_bounds)
    }

    /// The format that gives these strings a Rust type of their own.
    pub fn typed_format(&self) -> Option<Format> {
        self.limits.iter().find_map(|limit| match limit {
            Limit::Format(format) if format.has_own_type() => Some(*format),
            _ => None,
        })
    }
}
