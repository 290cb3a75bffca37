//! Spells out types, by paths that nothing in a contract can shadow.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::layout::{ItemId, Layout, Leaf, Type};

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Where code stands, relative to the generated module.
#[derive(Clone, Copy)]
pub(super) enum Viewpoint<'a> {
    Inside(&'a [String]),
    /// In the mock's module, which imports the generated one as `contract`.
    Mock,
}

pub(super) const TOP: Viewpoint<'static> = Viewpoint::Inside(&[]);

pub(super) fn leaf_path(leaf: Leaf) -> TokenStream {
    let types = quote!(::toolpact::types);
    match leaf {
        Leaf::Unit => quote!(()),
        Leaf::Bool => quote!(bool),
        Leaf::Integer => quote!(i64),
        Leaf::Number => quote!(f64),
        Leaf::String => quote!(::std::string::String),
        Leaf::Date => quote!(#types::NaiveDate),
        Leaf::DateTime => quote!(#types::DateTime<#types::FixedOffset>),
        Leaf::Uuid => quote!(#types::Uuid),
        Leaf::Any => quote!(#types::Value),
    }
}

impl Layout {
    pub(super) fn item_path(&self, id: ItemId, from: Viewpoint<'_>) -> TokenStream {
        let item = &self.items[id];
        let (start, shared) = match from {
            Viewpoint::Mock => (vec![quote!(contract)], 0),
            Viewpoint::Inside(module) => {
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

    pub(super) fn type_path(&self, held: &Type, from: Viewpoint<'_>) -> TokenStream {
        let (outer, inner) = match held {
            Type::Leaf(leaf) => return leaf_path(*leaf),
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
