//! Ties each type to its wire names, through the run time's macros.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolpact_schema::Origin;

use super::paths::{TOP, ident};
use crate::layout::{Body, FieldStorage, Layout};

pub(super) fn wire(layout: &Layout) -> TokenStream {
    let invocations = layout.items.iter().enumerate().filter_map(|(id, item)| {
        let path = layout.item_path(id, TOP);
        let (schema, index) = match item.origin.0 {
            Origin::Type(index) => (quote!(Type), index),
            Origin::Arguments(index) => (quote!(Arguments), index),
            Origin::Returns(index) => (quote!(Returns), index),
        };
        let [index, shape] = [index, item.origin.1].map(Literal::usize_unsuffixed);
        let origin = quote!(#schema(#index, #shape));
        Some(match &item.body {
            Body::Struct { fields, extra } => {
                let fields = fields.iter().map(|field| {
                    let (wire, name) = (&field.wire, ident(&field.name));
                    match &field.storage {
                        FieldStorage::Always(_) => quote!(#wire #name: always),
                        FieldStorage::Optional(_) => quote!(#wire #name: optional),
                        FieldStorage::AbsentOrNull(_) => quote!(#wire #name: nullable),
                        FieldStorage::Tag(value) => quote!(#wire #name = [#value]),
                        FieldStorage::Never => quote!(#wire #name = []),
                    }
                });
                let extra = extra.iter().map(|(name, _)| ident(name));
                quote!(::toolpact::__private::record!(#path, #origin, [#(#fields),*] #(, #extra)*);)
            }
            Body::Enum(values) => {
                let wires = values.iter().map(|value| &value.wire);
                let names = values.iter().map(|value| ident(&value.name));
                quote!(::toolpact::__private::choice!(#path, #origin, [#(#wires #names),*]);)
            }
            Body::Union(variants) => {
                let indexes = (0..variants.len()).map(Literal::usize_unsuffixed);
                let names = variants.iter().map(|variant| ident(&variant.name));
                quote!(::toolpact::__private::union!(#path, #origin, [#(#indexes #names),*]);)
            }
            Body::Newtype(_) => quote!(::toolpact::__private::wrapper!(#path, #origin);),
            Body::Alias(_) => return None,
        })
    });
    invocations.collect()
}
