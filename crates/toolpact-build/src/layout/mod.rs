//! The layout of a contract: the Rust items that it needs, with every name resolved. It holds no
//! YAML, and no Rust syntax but the paths that the contract itself gives.

mod builder;
mod derives;
mod naming;
mod own_types;
mod skeleton;
mod traits;

use std::collections::HashMap;

use toolpact_contract::{Contract, Diagnostic};
use toolpact_manifest::Origin;
use toolpact_schema::{Json, ShapeId};

use crate::names::{Case, Scope, siblings};
use builder::{ItemBuilder, ItemPath};
use derives::DeriveRequest;
pub use derives::Derives;
pub use naming::{arguments_name, result_name};
pub use own_types::{OwnType, OwnTypeId, resolved_path};
pub use traits::Trait;

/// What the generated module itself defines.
const RESERVED: [&str; 4] = ["Call", "Handler", "Tools", "Variables"];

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
    /// In the contract's order.
    pub errors: Vec<ErrorFunction>,
    /// The type of each of the contract's outputs.
    pub outputs: Vec<Type>,
}

/// The function for one of the contract's errors.
pub struct ErrorFunction {
    pub name: String,
    pub parameters: Vec<String>,
}

/// The Rust names and types of one tool.
pub struct ToolNames {
    /// The trait that has its methods.
    pub trait_name: String,
    pub method: String,
    /// The method that decides on a `conditional` approval.
    pub predicate: Option<String>,
    pub variant: String,
    pub arguments: Type,
    /// Whether the arguments hold a secret that their own `Debug` would show.
    pub hides_arguments: bool,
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
    /// For each of the body's types, whether `Debug` shows a mask in its place.
    pub masked: Vec<bool>,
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
    /// Where a type holds itself. Only [`Layout::settle_member_types`] makes these.
    Boxed(Box<Type>),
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
    let methods = naming::methods(contract, &mut state.diagnostics);
    let wires: Vec<_> = methods.iter().map(String::as_str).collect();
    let variants = siblings(&wires, Case::Pascal, &[]);
    naming::check_root(
        contract,
        &type_names,
        &methods,
        &variants,
        &mut state.diagnostics,
    );

    let variables = naming::variables(contract);
    let pointers = contract
        .types
        .iter()
        .map(|named| naming::type_pointer(&named.name));
    state.type_names = pointers.zip(type_names.iter().cloned()).collect();
    let named_types = lay_out_named_types(contract, type_names, &mut state);
    let outputs = outputs(contract, &named_types, &mut state);

    let mut tools = Vec::new();
    for (index, (method, variant)) in methods.into_iter().zip(variants).enumerate() {
        let tool = &contract.tools[index];
        let doc = format!("The arguments of `{}`.", tool.name);
        let path = ItemPath::top(naming::arguments_name(&variant), doc);
        let arguments =
            ItemBuilder::new(&mut state, &tool.arguments, Origin::Arguments(index), &path)
                .root_with_name(&path);
        let returns = tool.returns.as_ref().map(|returns| {
            let doc = format!("The result of `{}`.", tool.name);
            let path = ItemPath::top(naming::result_name(&variant), doc);
            ItemBuilder::new(&mut state, returns, Origin::Returns(index), &path).root(&path)
        });
        tools.push(ToolNames {
            trait_name: naming::trait_name(tool, &state.items, &mut state.diagnostics),
            predicate: naming::predicate_name(tool, &method),
            hides_arguments: tool.arguments.compiled.has_secrets()
                && !state.masks_itself(&arguments),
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
        errors: naming::errors(contract),
        outputs,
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

/// A trait is implemented for each, so it must be a type of this crate, and no two may be the same.
fn outputs(
    contract: &Contract,
    named_types: &HashMap<usize, Type>,
    state: &mut LayoutState,
) -> Vec<Type> {
    let mut types = Vec::new();
    for output in &contract.outputs {
        let (index, _) = contract.type_of_output(output);
        let ty = without_aliases(&state.items, &named_types[&index]).clone();
        let is_of_another_crate = |path: &str| {
            let first = path.split_once("::").map(|(first, _)| first);
            !matches!(first, None | Some("crate" | "self" | "super"))
        };
        let problem = match &ty {
            _ if types.contains(&ty) => Some("the same Rust type as another output"),
            Type::Item(_) => None,
            Type::Own(id) if !is_of_another_crate(&state.own_types[*id].path) => None,
            _ => Some("a Rust type of another crate"),
        };
        state.diagnostics.extend(problem.map(|problem| {
            let message = format!("this output has {problem}");
            Diagnostic::error("invalid-rust-type", message, output.name_span.clone())
                .help("list a type that has `fields` of its own, and no such `x-rust-type`")
        }));
        types.push(ty);
    }
    types
}

pub fn without_aliases<'a>(items: &'a [Item], ty: &'a Type) -> &'a Type {
    match ty {
        Type::Item(id) => match &items[*id].body {
            Body::Alias(inner) => without_aliases(items, inner),
            _ => ty,
        },
        _ => ty,
    }
}

impl LayoutState {
    /// Whether `ty` is made only of generated types that hide their own secrets from `Debug`.
    fn masks_itself(&self, ty: &Type) -> bool {
        match without_aliases(&self.items, ty) {
            Type::Option(inner) | Type::List(inner) | Type::Map(inner) => self.masks_itself(inner),
            Type::Item(id) => self.items[*id].masked.contains(&true),
            _ => false,
        }
    }
}

/// Gives the Rust type of each, by its index.
fn lay_out_named_types(
    contract: &Contract,
    names: Vec<String>,
    state: &mut LayoutState,
) -> HashMap<usize, Type> {
    let mut types: Vec<_> = contract.types.iter().zip(names).enumerate().collect();
    // Other types are written with the names of scalars, so those come first, each after any that
    // it refers to.
    types.sort_by_key(|(_, (named, _))| {
        let schema = &named.schema.compiled;
        if builder::is_scalar(schema, schema.root().shape) {
            schema.root().nodes.len()
        } else {
            usize::MAX
        }
    });
    let mut laid_out = HashMap::new();
    for (index, (named, name)) in types {
        let path = ItemPath::top(name, format!("The contract's type `{}`.", named.name));
        let mut builder = ItemBuilder::new(state, &named.schema, Origin::Type(index), &path);
        let ty = builder.named_type(&naming::type_pointer(&named.name));
        laid_out.insert(index, ty);
    }
    laid_out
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

    fn types_mut(&mut self) -> Vec<&mut Type> {
        match self {
            Self::Struct { fields, extra } => {
                let stored = fields
                    .iter_mut()
                    .filter_map(|field| match &mut field.storage {
                        FieldStorage::Always(ty)
                        | FieldStorage::Optional(ty)
                        | FieldStorage::AbsentOrNull(ty) => Some(ty),
                        FieldStorage::Tag(_) | FieldStorage::Never => None,
                    });
                stored.chain(extra.iter_mut().map(|(_, map)| map)).collect()
            }
            Self::Enum(_) => Vec::new(),
            Self::Union(variants) => variants.iter_mut().map(|variant| &mut variant.ty).collect(),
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
