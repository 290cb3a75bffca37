//! The Rust items that a contract needs, with every name resolved. No tokens and no YAML.

mod naming;
mod walk;

use std::collections::HashMap;

use toolpact::__private::{Origin, ShapeId};
use toolpact_contract::{Contract, Diagnostic};

use crate::names::{Case, Scope};
use naming::{Chosen, Name};
use walk::{Place, Walk};

/// What the generated module itself defines.
const RESERVED: [&str; 3] = ["Call", "Handler", "Tools"];

/// An index into [`Layout::items`].
pub(crate) type ItemId = usize;

pub(crate) struct Layout {
    pub(crate) items: Vec<Item>,
    /// In the contract's order.
    pub(crate) tools: Vec<ToolNames>,
}

pub(crate) struct ToolNames {
    pub(crate) method: String,
    /// The method that decides on a `conditional` approval.
    pub(crate) predicate: Option<String>,
    pub(crate) variant: String,
    pub(crate) arguments: Type,
    pub(crate) returns: Option<Type>,
}

pub(crate) struct Item {
    /// The modules that hold it, outermost first.
    pub(crate) module: Vec<String>,
    pub(crate) name: String,
    pub(crate) doc: String,
    /// The shape that it is read by when it is deserialized alone.
    pub(crate) origin: (Origin, ShapeId),
    pub(crate) body: Body,
}

pub(crate) enum Body {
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

pub(crate) struct Field {
    pub(crate) wire: String,
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) holding: Holding,
}

/// How a struct holds a property.
pub(crate) enum Holding {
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

pub(crate) struct Value {
    pub(crate) wire: String,
    pub(crate) name: String,
    pub(crate) doc: String,
}

pub(crate) struct Variant {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) holds: Type,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Type {
    Leaf(Leaf),
    Item(ItemId),
    Option(Box<Type>),
    List(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaf {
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

pub(crate) fn lay_out(contract: &Contract) -> Result<Layout, Vec<Diagnostic>> {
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
    shared.diagnostics.sort_by_key(|found| found.span.start);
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
    pub(crate) fn held(&self) -> Option<&Type> {
        match self {
            Self::Always(held) | Self::Optional(held) | Self::AbsentOrNull(held) => Some(held),
            Self::Tag(_) | Self::Never => None,
        }
    }
}

impl Body {
    /// The types of its fields or variants, in order.
    pub(crate) fn types(&self) -> Vec<&Type> {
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
