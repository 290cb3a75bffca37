//! Spells out types, by paths that nothing in a contract can shadow.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::layout::{ItemId, Layout, Primitive, Type};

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

    pub(super) fn type_path(&self, ty: &Type, from: Position<'_>) -> TokenStream {
        let (outer, inner) = match ty {
            Type::Primitive(primitive) => return primitive_path(*primitive),
            Type::Item(id) => return self.item_path(*id, from),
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
