//! The Rust items that a contract needs, with every name resolved. No tokens and no YAML.

mod naming;
mod walk;

use std::collections::HashMap;

use toolpact_contract::{Contract, Diagnostic};
use toolpact_schema::{Origin, ShapeId};

use crate::names::{Case, Scope};
use naming::{Chosen, Name};
use walk::{Place, Walk};

/// What the generated module itself defines.
const RESERVED: [&str; 3] = ["Call", "Handler", "Tools"];

/// An index into [`Layout::items`].
pub type ItemId = usize;

pub struct Layout {
    pub items: Vec<Item>,
    /// In the contract's order.
    pub tools: Vec<ToolNames>,
}

pub struct ToolNames {
    pub method: String,
    /// The method that decides on a `conditional` approval.
    pub predicate: Option<String>,
    pub variant: String,
    pub arguments: Type,
    pub returns: Option<Type>,
}

pub struct Item {
    /// The modules that hold it, outermost first.
    pub module: Vec<String>,
    pub name: String,
    pub doc: String,
    /// The shape that it is read by when it is deserialized alone.
    pub origin: (Origin, ShapeId),
    pub body: Body,
}

pub enum Body {
    Record {
        fields: Vec<Field>,
        extra: Option<(String, Type)>,
    },
    Choice(Vec<Value>),
    Union(Vec<Variant>),
    /// A list, map or tuple that needs a name, because it holds itself or other tuples.
    Wrapper(Type),
    Alias(Type),
}

pub struct Field {
    pub wire: String,
    pub name: String,
    pub doc: String,
    pub holding: Holding,
}

/// How a struct holds a property.
pub enum Holding {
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

pub struct Value {
    pub wire: String,
    pub name: String,
    pub doc: String,
}

pub struct Variant {
    pub name: String,
    pub doc: String,
    pub holds: Type,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Leaf(Leaf),
    Item(ItemId),
    Option(Box<Type>),
    List(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Leaf {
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

/// What the walks over all of a contract's schemas share.
#[derive(Default)]
struct Shared {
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
    let mut shared = Shared::default();
    let type_names = naming::types(contract, &mut shared.diagnostics);
    let chosen = contract.tools.iter().map(|tool| Name {
        wire: &tool.name,
        chosen: tool
            .rust_name
            .clone()
            .map(|(name, span)| Chosen { name, span }),
    });
    let chosen: Vec<_> = chosen.collect();
    let methods = naming::resolve(&chosen, Case::Snake, &[], &mut shared.diagnostics);
    let converted = methods.iter().map(|method| Name {
        wire: method,
        chosen: None,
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
        &mut shared.diagnostics,
    );

    let pointers = contract
        .types
        .iter()
        .map(|named| naming::type_pointer(&named.name));
    shared.type_names = pointers.zip(type_names.iter().cloned()).collect();
    for (index, (named, name)) in contract.types.iter().zip(type_names).enumerate() {
        let place = Place::top(name, format!("The contract's type `{}`.", named.name));
        Walk::new(&mut shared, &named.schema, Origin::Type(index), &place).named_root(&place);
    }
    let mut tools = Vec::new();
    for (index, (tool, (method, variant))) in contract
        .tools
        .iter()
        .zip(methods.into_iter().zip(variants))
        .enumerate()
    {
        let doc = format!("The arguments of `{}`.", tool.name);
        let place = Place::top(naming::arguments_name(&variant), doc);
        let arguments = Walk::new(
            &mut shared,
            &tool.arguments,
            Origin::Arguments(index),
            &place,
        )
        .named_root(&place);
        let returns = tool.returns.as_ref().map(|returns| {
            let place = Place::top(
                naming::result_name(&variant),
                format!("The result of `{}`.", tool.name),
            );
            Walk::new(&mut shared, returns, Origin::Returns(index), &place).root(&place)
        });
        tools.push(ToolNames {
            predicate: naming::predicate_name(tool, &method),
            method,
            variant,
            arguments,
            returns,
        });
    }
    shared
        .diagnostics
        .sort_by_key(|found| (found.span.source.clone(), found.span.start));
    shared.diagnostics.dedup();
    if !shared.diagnostics.is_empty() {
        return Err(shared.diagnostics);
    }
    Ok(Layout {
        items: shared.items,
        tools,
    })
}

impl Holding {
    /// The field's type inside its `Option`, unless the struct has no such field.
    pub fn held(&self) -> Option<&Type> {
        match self {
            Self::Always(held) | Self::Optional(held) | Self::AbsentOrNull(held) => Some(held),
            Self::Tag(_) | Self::Never => None,
        }
    }
}

impl Body {
    /// The types of its fields or variants, in order.
    pub fn types(&self) -> Vec<&Type> {
        match self {
            Self::Record { fields, extra } => {
                let fields = fields.iter().filter_map(|field| field.holding.held());
                fields.chain(extra.iter().map(|(_, map)| map)).collect()
            }
            Self::Choice(_) => Vec::new(),
            Self::Union(variants) => variants.iter().map(|variant| &variant.holds).collect(),
            Self::Wrapper(held) | Self::Alias(held) => vec![held],
        }
    }
}
