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
}

pub(super) const TOP: Position<'static> = Position::Inside(&[]);

pub(super) fn primitive_path(primitive: Primitive) -> TokenStream {
    let types = quote!(::toolpact::types);
    match primitive {
        Primitive::Unit => quote!(()),
        Primitive::Bool => quote!(bool),
        Primitive::Integer => quote!(i64),
        Primitive::Number => quote!(f64),
        Primitive::String => quote!(::std::string::String),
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
                .resolved(module.len() + 1)
                .into_token_stream(),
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
            .map(|id| self.own_type_path(*id, TOP))
            .collect()
    }

    pub(super) fn type_path(&self, ty: &Type, from: Position<'_>) -> TokenStream {
        let (outer, inner) = match ty {
            Type::Primitive(primitive) => return primitive_path(*primitive),
            Type::Item(id) => return self.item_path(*id, from),
            Type::Own(id) => return self.own_type_path(*id, from),
            Type::Tuple(parts) => {
                let parts = parts.iter().map(|part| self.type_path(part, from));
                return quote!((#(#parts,)*));
            }
            Type::Option(inner) => (quote!(::std::option::Option<), inner),
            Type::List(inner) => (quote!(::std::vec::Vec<), inner),
            Type::Map(inner) => (
                quote!(::std::collections::BTreeMap < ::std::string::String,),
                inner,
            ),
        };
        let inner = self.type_path(inner, from);
        quote!(#outer #inner>)
    }
}
