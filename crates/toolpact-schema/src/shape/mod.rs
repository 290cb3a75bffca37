//! Shapes say what kind of value each place in a schema holds, with `allOf`, `$ref` and unions
//! merged in.
//!
//! The generator makes its Rust types from these shapes and the readers fill them in, so the two
//! cannot disagree. Rules that a kind does not express stay beside it, and are checked afterwards.

mod array;
mod builder;
mod object;
mod union;

use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};

pub(crate) use builder::shape;

use crate::{
    json::Json,
    rules::{Format, Limit, NodeId, Rule, Types},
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
    default_text: OnceLock<Option<String>>,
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

impl Field {
    /// The default as JSON text, for the streaming reader. A space follows, which ends a number.
    pub(crate) fn default_text(&self) -> Option<&str> {
        let write = || self.default.as_ref().map(|value| format!("{value} "));
        self.default_text.get_or_init(write).as_deref()
    }
}

impl Shape {
    fn new(kind: Kind, types: Types) -> Self {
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

    fn add_rule(&mut self, rule: Rule) {
        match rule {
            Rule::Limit(limit) => self.limits.push(limit),
            Rule::IntegerFormat(format) => self.format_bounds.extend(format.bounds),
            rule => self.rules.push(rule),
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
