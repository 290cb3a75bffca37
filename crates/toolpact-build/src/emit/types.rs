//! The argument and result types, in their modules.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{
    docs::docs,
    paths::{Position, ident},
    traits::derive_attribute,
};
use crate::layout::{Body, FieldStorage, Item, Layout};

pub(super) fn types(layout: &Layout, errors: TokenStream) -> TokenStream {
    let mut top = Module::default();
    // The types inside a type called `Errors` share this module.
    if !errors.is_empty() {
        top.children.entry("errors").or_default().items = errors;
    }
    for item in &layout.items {
        let module = item.module.iter().fold(&mut top, |module, step| {
            module.children.entry(step).or_default()
        });
        module.items.extend(declaration(layout, item));
    }
    top.into_tokens()
}

#[derive(Default)]
struct Module<'a> {
    items: TokenStream,
    children: BTreeMap<&'a str, Module<'a>>,
}

impl Module<'_> {
    fn into_tokens(self) -> TokenStream {
        let mut tokens = self.items;
        for (name, child) in self.children {
            let name = ident(name);
            let items = child.into_tokens();
            tokens.extend(quote! {
                /// What belongs to the contract's item of this name.
                pub mod #name { #items }
            });
        }
        tokens
    }
}

fn declaration(layout: &Layout, item: &Item) -> TokenStream {
    let ty: Vec<_> = item
        .body
        .types()
        .into_iter()
        .map(|ty| layout.type_path(ty, Position::Inside(&item.module)))
        .collect();
    let name = ident(&item.name);
    let doc = docs(&item.doc);
    let derives = derive_attribute(&item.derives, &item.module);
    match &item.body {
        Body::Struct { fields, extra } => {
            let mut ty = ty.into_iter();
            let kept = fields
                .iter()
                .filter(|field| field.storage.stored_type().is_some());
            let mut members = TokenStream::new();
            for (field, ty) in kept.zip(&mut ty) {
                let name = ident(&field.name);
                let doc = docs(&field.doc);
                members.extend(match field.storage {
                    FieldStorage::Always(_) => quote!(#doc pub #name: #ty,),
                    _ => quote!(#doc pub #name: ::std::option::Option<#ty>,),
                });
            }
            for (name, ty) in extra.iter().map(|(name, _)| ident(name)).zip(ty) {
                members.extend(quote! {
                    /// The keys that no field holds.
                    pub #name: #ty,
                });
            }
            quote!(#doc #derives pub struct #name { #members })
        }
        Body::Union(variants) => {
            let names = variants.iter().map(|variant| ident(&variant.name));
            let variant_docs = variants.iter().map(|variant| docs(&variant.doc));
            quote!(#doc #derives pub enum #name { #(#variant_docs #names(#ty),)* })
        }
        Body::Enum(values) => {
            let names = values.iter().map(|value| ident(&value.name));
            let value_docs = values.iter().map(|value| docs(&value.doc));
            quote!(#doc #derives pub enum #name { #(#value_docs #names,)* })
        }
        Body::Newtype(_) => quote!(#doc #derives pub struct #name(#(pub #ty)*);),
        Body::Validated(_) => quote!(#doc #derives pub struct #name(#(#ty)*);),
        Body::Alias(_) => quote!(#doc pub type #name = #(#ty)*;),
    }
}
