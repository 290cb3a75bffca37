//! What generated code needs to read own types, to name them in a mock, and to test them.

use proc_macro2::TokenStream;
use quote::quote;

use super::{
    paths::{TOP, own_type_alias},
    skeleton::Placeholder,
};
use crate::layout::{Body, Layout, Type};

/// The run time's decoder for a type that is an own type, or an alias of one.
pub(super) fn decoder(layout: &Layout, ty: &Type) -> Option<TokenStream> {
    match ty {
        Type::Own(_) => Some(quote!(::toolpact::__private::Serde)),
        Type::Item(id) if let Body::Alias(inner) = &layout.items[*id].body => {
            decoder(layout, inner)
        }
        _ => None,
    }
}

/// The decoder for one of typify's types, such as `Vec<Serde>` for `Vec<Url>`. A type without an
/// own type needs none.
pub(super) fn member_decoder(layout: &Layout, ty: &syn::Type) -> Option<TokenStream> {
    match Placeholder::of(ty) {
        Some(Placeholder::Own(id)) => return decoder(layout, &Type::Own(id)),
        Some(Placeholder::Item(id)) => return decoder(layout, &Type::Item(id)),
        Some(Placeholder::Primitive(_)) | None => {}
    }
    let decoders: Vec<_> = inner_types(ty)
        .into_iter()
        .map(|inner| member_decoder(layout, inner))
        .collect();
    if decoders.iter().all(Option::is_none) {
        return None;
    }
    let decoders = decoders
        .into_iter()
        .map(|one| one.unwrap_or(quote!(::toolpact::__private::Native)));
    Some(match ty {
        syn::Type::Path(container) => {
            let names = container.path.segments.iter().map(|segment| &segment.ident);
            quote!(#(::#names)*<#(#decoders),*>)
        }
        _ => quote!((#(#decoders,)*)),
    })
}

/// The items of a tuple, or the arguments of a generic type.
pub(super) fn inner_types(ty: &syn::Type) -> Vec<&syn::Type> {
    match ty {
        syn::Type::Tuple(tuple) => tuple.elems.iter().collect(),
        syn::Type::Path(ty)
            if let Some(last) = ty.path.segments.last()
                && let syn::PathArguments::AngleBracketed(generics) = &last.arguments =>
        {
            let types = generics.args.iter().filter_map(|argument| match argument {
                syn::GenericArgument::Type(inner) => Some(inner),
                _ => None,
            });
            types.collect()
        }
        _ => Vec::new(),
    }
}

/// An alias for each own type, and the test that they agree with the contract.
///
/// The test is here, and not in `snapshot_tools!`, because only code in the contract's own crate can
/// name its private types.
pub(super) fn aliases_and_test(layout: &Layout, samples_file: &str) -> TokenStream {
    let (mut tokens, mut tested) = (TokenStream::new(), Vec::new());
    for (id, own_type) in layout.own_types.iter().enumerate() {
        let (alias, path, written) = (
            own_type_alias(id),
            layout.own_type_path(id, TOP),
            &own_type.path,
        );
        tokens.extend(quote!(#[doc(hidden)] pub type #alias = #path;));
        if !own_type.is_number() {
            tested.push(quote!((#written, ::toolpact::__private::round_trip!(#alias))));
        }
    }
    if !tested.is_empty() {
        tokens.extend(quote! {
            #[cfg(test)]
            #[test]
            fn tool_snapshots_own_types() {
                ::toolpact::__private::check_own_types(&__CONTRACT, ::std::include_str!(#samples_file), &[#(#tested),*]);
            }
        });
    }
    tokens
}
