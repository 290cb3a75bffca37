//! The layout of a contract: the Rust items that it needs, with every name resolved. It holds no
//! YAML, and no Rust syntax but the paths that the contract itself gives.

mod builder;
mod derives;
mod naming;
mod own_types;
mod traits;

use std::collections::HashMap;

use toolpact_contract::{Contract, Diagnostic};
use toolpact_schema::{Json, Origin, ShapeId};

use crate::names::{Case, Scope};
use builder::{ItemBuilder, ItemPath};
use derives::DeriveRequest;
pub use derives::Derives;
use naming::{ExplicitName, NameRequest};
pub use naming::{arguments_name, result_name};
pub use own_types::{OwnType, OwnTypeId, resolved_path};
pub use traits::Trait;

/// What the generated module itself defines.
const RESERVED: [&str; 3] = ["Call", "Handler", "Tools"];

/// An index into [`Layout::items`].
pub type ItemId = usize;

/// All that the generator needs to know to write a contract's Rust.
///
/// Threads share it. syn's types cannot be shared, so the contract's own paths are kept as text.
pub struct Layout {
    pub items: Vec<Item>,
    /// In the contract's order.
    pub tools: Vec<ToolNames>,
    pub own_types: Vec<OwnType>,
    pub call_derives: Derives,
    /// The field of `Variables` for each of the contract's variables.
    pub variables: Vec<String>,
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
    pub derives: Derives,
    /// The `default` of its schema.
    written_default: Option<Json>,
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
    /// The type of an `x-rust-newtype`: a string or a number that has passed the contract's checks.
    Validated(Type),
    Alias(Type),
}

/// A field of a struct. `wire` is its key in JSON, and `name` its name in Rust.
pub struct Field {
    pub wire: String,
    pub name: String,
    pub doc: String,
    pub storage: FieldStorage,
    required: bool,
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
    Own(OwnTypeId),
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
    /// The alias or newtype of each named string, number or boolean, with the type inside it.
    named_scalars: HashMap<String, (ItemId, Type)>,
    own_types: Vec<OwnType>,
    derive_requests: Vec<DeriveRequest>,
    diagnostics: Vec<Diagnostic>,
}

pub fn lay_out(contract: &Contract) -> Result<Layout, Vec<Diagnostic>> {
    let mut state = LayoutState::default();
    state.own_types = own_types::own_types(contract, &mut state.diagnostics);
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

    let variables = naming::variables(contract, &type_names, &mut state.diagnostics);
    let pointers = contract
        .types
        .iter()
        .map(|named| naming::type_pointer(&named.name));
    state.type_names = pointers.zip(type_names.iter().cloned()).collect();
    lay_out_named_types(contract, type_names, &mut state);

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
    let mut layout = Layout {
        items: state.items,
        tools,
        own_types: state.own_types,
        call_derives: Derives::default(),
        variables,
    };
    let mut diagnostics = state.diagnostics;
    diagnostics.extend(layout.add_derives(contract, &state.derive_requests));
    diagnostics.sort_by_key(|found| (found.span.source.clone(), found.span.start));
    diagnostics.dedup();
    if diagnostics.is_empty() {
        Ok(layout)
    } else {
        Err(diagnostics)
    }
}

fn lay_out_named_types(contract: &Contract, names: Vec<String>, state: &mut LayoutState) {
    let mut types: Vec<_> = contract.types.iter().zip(names).enumerate().collect();
    // Other types are written with the names of scalars, so those come first, each after any that
    // it refers to.
    types.sort_by_key(|(_, (named, _))| {
        let schema = &named.schema.compiled;
        match builder::is_scalar(schema, schema.root().shape) {
            true => schema.root().nodes.len(),
            false => usize::MAX,
        }
    });
    for (index, (named, name)) in types {
        let path = ItemPath::top(name, format!("The contract's type `{}`.", named.name));
        ItemBuilder::new(state, &named.schema, Origin::Type(index), &path)
            .named_type(&naming::type_pointer(&named.name));
    }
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
            Self::Newtype(ty) | Self::Validated(ty) | Self::Alias(ty) => vec![ty],
        }
    }

    /// The names of the fields or variants that hold those types.
    pub fn member_names(&self) -> Vec<&str> {
        match self {
            Self::Struct { fields, extra } => {
                let stored = fields
                    .iter()
                    .filter(|field| field.storage.stored_type().is_some());
                let names = stored
                    .map(|field| &field.name)
                    .chain(extra.iter().map(|(name, _)| name));
                names.map(String::as_str).collect()
            }
            Self::Union(variants) => variants
                .iter()
                .map(|variant| variant.name.as_str())
                .collect(),
            Self::Enum(_) | Self::Newtype(_) | Self::Validated(_) | Self::Alias(_) => Vec::new(),
        }
    }
}
