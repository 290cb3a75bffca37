//! Spells out types, by paths that nothing in a contract can shadow.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::layout::{Derives, ItemId, Layout, OwnTypeId, Primitive, Type};

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Where code stands, relative to the generated module.
#[derive(Clone, Copy)]
pub(super) enum Position<'a> {
    Inside(&'a [String]),
    /// In the mock's module, which imports the generated one as `contract`.
    Mock,
    /// In a user's module beside the generated one, which it imports as `tools`.
    User,
}

/// The way up from a module of generated types to the one that holds `include_tools!`.
pub(super) fn way_out(module: &[String]) -> TokenStream {
    let steps = vec![quote!(super); module.len() + 1];
    quote!(#(#steps)::*)
}

pub(super) const TOP: Position<'static> = Position::Inside(&[]);

impl Position<'_> {
    /// An item that a user's module has in scope, and that generated code spells out.
    pub(super) fn in_scope(self, module: TokenStream, name: &str) -> TokenStream {
        let name = ident(name);
        match self {
            Self::User => quote!(#name),
            Self::Inside(_) | Self::Mock => quote!(#module::#name),
        }
    }
}

fn generic(outer: TokenStream, inner: TokenStream) -> TokenStream {
    quote!(#outer<#inner>)
}

fn primitive_path(primitive: Primitive, from: Position<'_>) -> TokenStream {
    let types = quote!(::toolpact::types);
    match primitive {
        Primitive::Unit => quote!(()),
        Primitive::Bool => quote!(bool),
        Primitive::Integer => quote!(i64),
        Primitive::Number => quote!(f64),
        Primitive::String => from.in_scope(quote!(::std::string), "String"),
        Primitive::Date => quote!(#types::NaiveDate),
        Primitive::DateTime => quote!(#types::DateTime<#types::FixedOffset>),
        Primitive::Uuid => quote!(#types::Uuid),
        Primitive::Any => quote!(#types::Value),
    }
}

/// The hidden alias through which a mock names an own type. It may be in another crate, where
/// `crate::` means something else.
pub(super) fn own_type_alias(id: OwnTypeId) -> Ident {
    ident(&format!("__OwnType{id}"))
}

impl Layout {
    pub(super) fn item_path(&self, id: ItemId, from: Position<'_>) -> TokenStream {
        let item = &self.items[id];
        let (start, shared) = match from {
            Position::Mock => (vec![quote!(contract)], 0),
            Position::User => (vec![quote!(tools)], 0),
            Position::Inside(module) => {
                let shared = module
                    .iter()
                    .zip(&item.module)
                    .take_while(|(own, other)| own == other)
                    .count();
                (vec![quote!(super); module.len() - shared], shared)
            }
        };
        let steps = item.module[shared..]
            .iter()
            .chain([&item.name])
            .map(|step| ident(step));
        quote!(#(#start::)* #(#steps)::*)
    }

    pub(super) fn own_type_path(&self, id: OwnTypeId, from: Position<'_>) -> TokenStream {
        match from {
            Position::Inside(module) => self.own_types[id]
                .resolved(&way_out(module))
                .into_token_stream(),
            Position::User => {
                let own_type = &self.own_types[id];
                let module = if own_type.path.starts_with("super::") {
                    quote!(self)
                } else {
                    quote!(tools)
                };
                own_type.resolved(&module).into_token_stream()
            }
            Position::Mock => {
                let alias = own_type_alias(id);
                quote!(contract::#alias)
            }
        }
    }

    /// The own types on which the traits of a type depend.
    pub(super) fn opaque_type_paths(&self, derives: &Derives) -> Vec<TokenStream> {
        derives
            .opaque_types
            .iter()
            .map(|id| own_type_alias(*id).into_token_stream())
            .collect()
    }

    pub(super) fn type_path(&self, ty: &Type, from: Position<'_>) -> TokenStream {
        let inner = |ty| self.type_path(ty, from);
        match ty {
            Type::Primitive(primitive) => primitive_path(*primitive, from),
            Type::Item(id) => self.item_path(*id, from),
            Type::Own(id) => self.own_type_path(*id, from),
            Type::Tuple(parts) => {
                let parts = parts.iter().map(inner);
                quote!((#(#parts,)*))
            }
            Type::Option(value) => {
                generic(from.in_scope(quote!(::std::option), "Option"), inner(value))
            }
            Type::Boxed(value) => generic(quote!(::std::boxed::Box), inner(value)),
            Type::List(item) => generic(from.in_scope(quote!(::std::vec), "Vec"), inner(item)),
            Type::Map(value) => {
                let value = inner(value);
                quote!(::std::collections::BTreeMap<::std::string::String, #value>)
            }
        }
    }
}
