//! The layout of a contract: the Rust items that it needs, with every name resolved. It holds no
//! tokens and no YAML.

mod builder;
mod naming;

use std::collections::HashMap;

use toolpact_contract::{Contract, Diagnostic};
use toolpact_schema::{Origin, ShapeId};

use crate::names::{Case, Scope};
use builder::{ItemBuilder, ItemPath};
use naming::{ExplicitName, NameRequest};

/// What the generated module itself defines.
const RESERVED: [&str; 3] = ["Call", "Handler", "Tools"];

/// An index into [`Layout::items`].
pub type ItemId = usize;

/// All that the generator needs to know to write a contract's Rust.
pub struct Layout {
    pub items: Vec<Item>,
    /// In the contract's order.
    pub tools: Vec<ToolNames>,
}

/// The Rust names and types of one tool.
pub struct ToolNames {
    pub method: String,
    /// The method that decides on a `conditional` approval.
    pub predicate: Option<String>,
    pub variant: String,
    pub arguments: Type,
    pub returns: Option<Type>,
}

/// A struct, an enum or a type alias in the generated code.
pub struct Item {
    /// The modules that hold it, outermost first.
    pub module: Vec<String>,
    pub name: String,
    pub doc: String,
    /// The shape that it is read by when it is deserialized alone.
    pub origin: (Origin, ShapeId),
    pub body: Body,
}

/// What kind of item it is, and what it holds.
pub enum Body {
    Struct {
        fields: Vec<Field>,
        extra: Option<(String, Type)>,
    },
    Enum(Vec<EnumValue>),
    Union(Vec<Variant>),
    /// A list, map or tuple that needs a name, because it holds itself or other tuples.
    Newtype(Type),
    Alias(Type),
}

/// A field of a struct. `wire` is its key in JSON, and `name` its name in Rust.
pub struct Field {
    pub wire: String,
    pub name: String,
    pub doc: String,
    pub storage: FieldStorage,
}

/// How a struct holds a property.
pub enum FieldStorage {
    /// Required, or defaulted.
    Always(Type),
    /// In an `Option` that is `None` when it is absent.
    Optional(Type),
    /// In an `Option` that is `None` when it is absent or null.
    AbsentOrNull(Type),
    /// Not at all: the variant's name says that it has this value.
    Tag(String),
    /// Not at all: no value fits it.
    Never,
}

/// A variant of an enum of strings. `wire` is the string.
pub struct EnumValue {
    pub wire: String,
    pub name: String,
    pub doc: String,
}

/// A variant of the enum for a union, which holds one value.
pub struct Variant {
    pub name: String,
    pub doc: String,
    pub ty: Type,
}

/// The Rust type of a field, a variant or a result.
#[derive(Clone, PartialEq)]
pub enum Type {
    Primitive(Primitive),
    Item(ItemId),
    Option(Box<Type>),
    List(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
}

/// A type that needs no item, such as `i64` or `Uuid`.
#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    Unit,
    Bool,
    Integer,
    Number,
    String,
    Date,
    DateTime,
    Uuid,
    Any,
}

/// The layout so far, which the builders of all a contract's schemas add to.
#[derive(Default)]
struct LayoutState {
    items: Vec<Item>,
    /// How deeply each finished item nests, in the compiler's steps.
    heights: Vec<usize>,
    scopes: HashMap<Vec<String>, Scope>,
    /// The Rust name of each of the contract's `types`, by its pointer.
    type_names: HashMap<String, String>,
    /// What those types, and the definitions inside them, have become.
    named: HashMap<String, Type>,
    diagnostics: Vec<Diagnostic>,
}

pub fn lay_out(contract: &Contract) -> Result<Layout, Vec<Diagnostic>> {
    let mut state = LayoutState::default();
    let type_names = naming::types(contract, &mut state.diagnostics);
    let explicit = contract.tools.iter().map(|tool| NameRequest {
        wire: &tool.name,
        explicit: tool
            .rust_name
            .clone()
            .map(|(name, span)| ExplicitName { name, span }),
    });
    let explicit: Vec<_> = explicit.collect();
    let methods = naming::resolve(&explicit, Case::Snake, &[], &mut state.diagnostics);
    let converted = methods.iter().map(|method| NameRequest {
        wire: method,
        explicit: None,
    });
    let variants = naming::resolve(
        &converted.collect::<Vec<_>>(),
        Case::Pascal,
        &[],
        &mut Vec::new(),
    );
    naming::check_root(
        contract,
        &type_names,
        &methods,
        &variants,
        &mut state.diagnostics,
    );

    let pointers = contract
        .types
        .iter()
        .map(|named| naming::type_pointer(&named.name));
    state.type_names = pointers.zip(type_names.iter().cloned()).collect();
    for (index, (named, name)) in contract.types.iter().zip(type_names).enumerate() {
        let path = ItemPath::top(name, format!("The contract's type `{}`.", named.name));
        ItemBuilder::new(&mut state, &named.schema, Origin::Type(index), &path)
            .root_with_name(&path);
    }
    let mut tools = Vec::new();
    for (index, (tool, (method, variant))) in contract
        .tools
        .iter()
        .zip(methods.into_iter().zip(variants))
        .enumerate()
    {
        let doc = format!("The arguments of `{}`.", tool.name);
        let path = ItemPath::top(naming::arguments_name(&variant), doc);
        let arguments =
            ItemBuilder::new(&mut state, &tool.arguments, Origin::Arguments(index), &path)
                .root_with_name(&path);
        let returns = tool.returns.as_ref().map(|returns| {
            let path = ItemPath::top(
                naming::result_name(&variant),
                format!("The result of `{}`.", tool.name),
            );
            ItemBuilder::new(&mut state, returns, Origin::Returns(index), &path).root(&path)
        });
        tools.push(ToolNames {
            predicate: naming::predicate_name(tool, &method),
            method,
            variant,
            arguments,
            returns,
        });
    }
    state
        .diagnostics
        .sort_by_key(|found| (found.span.source.clone(), found.span.start));
    state.diagnostics.dedup();
    if !state.diagnostics.is_empty() {
        return Err(state.diagnostics);
    }
    Ok(Layout {
        items: state.items,
        tools,
    })
}

impl FieldStorage {
    /// The field's type inside its `Option`, unless the struct has no such field.
    pub fn stored_type(&self) -> Option<&Type> {
        match self {
            Self::Always(ty) | Self::Optional(ty) | Self::AbsentOrNull(ty) => Some(ty),
            Self::Tag(_) | Self::Never => None,
        }
    }
}

impl Body {
    /// The types of its fields or variants, in order.
    pub fn types(&self) -> Vec<&Type> {
        match self {
            Self::Struct { fields, extra } => {
                let fields = fields
                    .iter()
                    .filter_map(|field| field.storage.stored_type());
                fields.chain(extra.iter().map(|(_, map)| map)).collect()
            }
            Self::Enum(_) => Vec::new(),
            Self::Union(variants) => variants.iter().map(|variant| &variant.ty).collect(),
            Self::Newtype(ty) | Self::Alias(ty) => vec![ty],
        }
    }
}
