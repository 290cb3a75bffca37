//! The argument and result types: typify's items with our names and docs, in their modules.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};

use super::{
    docs::docs,
    paths::{Position, ident, primitive_path},
    skeleton::{MemberTypes, Placeholder},
    traits::derive_attribute,
};
use crate::layout::{Body, FieldStorage, Item, Layout};

pub(super) fn types(layout: &Layout, members: &MemberTypes) -> TokenStream {
    let mut top = Module::default();
    for (id, item) in layout.items.iter().enumerate() {
        let mut resolver = ResolvePlaceholders {
            layout,
            from: Position::Inside(&item.module),
        };
        let resolved = members.get(&id).into_iter().flatten().map(|ty| {
            let mut ty = ty.clone();
            resolver.visit_type_mut(&mut ty);
            ty.into_token_stream()
        });
        let module = item.module.iter().fold(&mut top, |module, step| {
            module.children.entry(step).or_default()
        });
        module
            .items
            .extend(declaration(layout, item, resolved.collect()));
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
            let (name, items) = (ident(name), child.into_tokens());
            tokens.extend(quote! {
                /// Types inside the type of this name.
                pub mod #name { #items }
            });
        }
        tokens
    }
}

/// Replaces made-up names with real paths.
struct ResolvePlaceholders<'a> {
    layout: &'a Layout,
    from: Position<'a>,
}

impl VisitMut for ResolvePlaceholders<'_> {
    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        *ty = syn::Type::Verbatim(match Placeholder::of(ty) {
            Some(Placeholder::Item(id)) => self.layout.item_path(id, self.from),
            Some(Placeholder::Own(id)) => self.layout.own_type_path(id, self.from),
            Some(Placeholder::Primitive(primitive)) => primitive_path(primitive),
            None => return visit_mut::visit_type_mut(self, ty),
        });
    }
}

fn declaration(layout: &Layout, item: &Item, ty: Vec<TokenStream>) -> TokenStream {
    let (name, doc) = (ident(&item.name), docs(&item.doc));
    let derives = derive_attribute(&item.derives, &item.module);
    match &item.body {
        Body::Struct { fields, extra } => {
            let mut ty = ty.into_iter();
            let kept = fields
                .iter()
                .filter(|field| field.storage.stored_type().is_some());
            let mut members = TokenStream::new();
            for (field, ty) in kept.zip(&mut ty) {
                let (name, doc) = (ident(&field.name), docs(&field.doc));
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
        Body::Validated(ty) => {
            let ty = layout.type_path(ty, Position::Inside(&item.module));
            quote!(#doc #derives pub struct #name(#ty);)
        }
        Body::Alias(ty) => {
            let ty = layout.type_path(ty, Position::Inside(&item.module));
            quote!(#doc pub type #name = #ty;)
        }
    }
}
