//! Ties each type to its wire names, through the run time's macros.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolpact_manifest::Origin;

use super::{
    own_types::decoder,
    paths::{TOP, ident},
    traits::{Constructor, conditional_impls},
};
use crate::layout::{Body, Field, FieldStorage, Item, Layout, Primitive, Type};

pub(super) fn wire(layout: &Layout) -> TokenStream {
    let mut tokens = TokenStream::new();
    for (id, item) in layout.items.iter().enumerate() {
        if matches!(item.body, Body::Alias(_)) {
            continue;
        }
        let path = layout.item_path(id, TOP);
        let own_types = layout.opaque_type_paths(&item.derives);
        let origin = origin(item);
        let header = quote!(#path, [#(#own_types),*], #origin);
        tokens.extend(invocation(layout, item, &header));
        if let Some(value) = &item.derives.default {
            let json = value.to_string();
            tokens.extend(quote!(::toolpact::__private::default!(#header, #json);));
        }
        if !item.derives.conditional.is_empty() {
            let constructors = Constructor::all_of(item);
            tokens.extend(conditional_impls(
                layout,
                &path,
                &item.derives,
                &constructors,
            ));
        }
    }
    tokens
}

/// Ties each of the contract's outputs to its type.
pub(super) fn outputs(layout: &Layout) -> TokenStream {
    let impls = layout.outputs.iter().enumerate().map(|(index, ty)| {
        let path = layout.type_path(ty, TOP);
        let decoder = by(decoder(layout, ty));
        quote! {
            impl ::toolpact::__private::FinalAnswer for #path {
                type Call = Call;

                fn spec() -> &'static ::std::sync::Arc<::toolpact::__private::Spec> {
                    __CONTRACT.output(#index)
                }

                fn decode(token: ::toolpact::__private::Token<'_>) -> ::std::option::Option<Self> {
                    ::toolpact::__private::decoded!(decode(token) #decoder)
                }
            }
        }
    });
    impls.collect()
}

fn origin(item: &Item) -> TokenStream {
    let (schema, index) = match item.origin.0 {
        Origin::Type(index) => (quote!(Type), index),
        Origin::Arguments(index) => (quote!(Arguments), index),
        Origin::Returns(index) => (quote!(Returns), index),
    };
    let [index, shape] = [index, item.origin.1].map(Literal::usize_unsuffixed);
    quote!(#schema(#index, #shape))
}

/// The words that tell a macro which decoder to use, if the type needs one.
pub(super) fn by(decoder: Option<TokenStream>) -> Option<TokenStream> {
    decoder.map(|decoder| quote!(by #decoder))
}

fn invocation(layout: &Layout, item: &Item, header: &TokenStream) -> TokenStream {
    let mut decoders = item.body.types().into_iter().map(|ty| decoder(layout, ty));
    match &item.body {
        Body::Struct { fields, extra } => {
            let fields = fields.iter().map(|one| field(one, &mut decoders));
            let extra = extra.iter().map(|(name, map)| {
                let decoder = match map {
                    Type::Map(value) => by(decoder(layout, value)),
                    _ => None,
                };
                let name = ident(name);
                quote!(#name #decoder)
            });
            quote!(::toolpact::__private::record!(#header, [#(#fields),*] #(, #extra)*);)
        }
        Body::Enum(values) => {
            let wires = values.iter().map(|value| &value.wire);
            let names = values.iter().map(|value| ident(&value.name));
            quote!(::toolpact::__private::choice!(#header, [#(#wires #names),*]);)
        }
        Body::Union(variants) => {
            let indexes = (0..variants.len()).map(Literal::usize_unsuffixed);
            let names = variants.iter().map(|variant| ident(&variant.name));
            let decoders = decoders.map(by);
            quote!(::toolpact::__private::union!(#header, [#(#indexes #names #decoders),*]);)
        }
        Body::Newtype(_) => {
            let decoder = by(decoders.next().flatten());
            quote!(::toolpact::__private::wrapper!(#header #decoder);)
        }
        Body::Validated(inner) => {
            let decoder = by(decoder(layout, inner));
            let path = layout.type_path(inner, TOP);
            let kind = match inner {
                Type::Primitive(Primitive::String) => quote!(string),
                Type::Primitive(Primitive::DateTime) => quote!(date_time),
                Type::Primitive(Primitive::Date | Primitive::Uuid) => quote!(formatted),
                _ => quote!(number),
            };
            quote! {
                ::toolpact::__private::wrapper!(#header #decoder);
                ::toolpact::__private::validated!(#header, #kind #path);
            }
        }
        Body::Alias(_) => TokenStream::new(),
    }
}

/// `decoders` has an entry for each field that the struct keeps.
fn field(field: &Field, decoders: &mut impl Iterator<Item = Option<TokenStream>>) -> TokenStream {
    let wire = &field.wire;
    let name = ident(&field.name);
    let mut next_decoder = || decoders.next().flatten();
    let (how, decoder) = match &field.storage {
        FieldStorage::Always(_) => (quote!(always), next_decoder()),
        FieldStorage::Optional(_) => (quote!(optional), next_decoder()),
        FieldStorage::AbsentOrNull(_) => (
            quote!(nullable),
            next_decoder().map(|inner| quote!(::std::option::Option<#inner>)),
        ),
        FieldStorage::Tag(value) => return quote!(#wire #name = [#value]),
        FieldStorage::Never => return quote!(#wire #name = []),
    };
    let decoder = by(decoder);
    quote!(#wire #name: #how #decoder)
}
