//! What generated code needs to read own types, to name them in a mock, and to test them.

use proc_macro2::TokenStream;
use quote::quote;
use toolpact_schema::escape_as_json;

use super::paths::{TOP, own_type_alias};
use crate::layout::{Layout, OwnType, Type, without_aliases};

/// The run time's decoder for a type, such as `Vec<Serde>` for `Vec<Url>`. A type without an own type needs none.
pub(super) fn decoder(layout: &Layout, ty: &Type) -> Option<TokenStream> {
    let native = quote!(::toolpact::__private::Native);
    let inner = |ty| decoder(layout, ty);
    match without_aliases(&layout.items, ty) {
        Type::Own(_) => Some(quote!(::toolpact::__private::Serde)),
        Type::Primitive(_) | Type::Item(_) => None,
        Type::Option(value) => inner(value).map(|value| quote!(::std::option::Option<#value>)),
        Type::Boxed(value) => inner(value).map(|value| quote!(::std::boxed::Box<#value>)),
        Type::List(item) => inner(item).map(|item| quote!(::std::vec::Vec<#item>)),
        Type::Map(value) => {
            inner(value).map(|value| quote!(::std::collections::BTreeMap<#native, #value>))
        }
        Type::Tuple(parts) => {
            let decoders: Vec<_> = parts.iter().map(inner).collect();
            decoders.iter().flatten().next()?;
            let decoders = decoders
                .into_iter()
                .map(|one| one.unwrap_or(native.clone()));
            Some(quote!((#(#decoders,)*)))
        }
    }
}

/// An alias for each own type. They come first in the module, each with a comment on its line, so that the
/// compiler's first error about a misnamed type shows the place in the contract.
pub(super) fn aliases(layout: &Layout) -> String {
    let lines = layout.own_types.iter().enumerate().map(|(id, own_type)| {
        let path = layout
            .own_type_path(id, TOP)
            .to_string()
            .replace(" :: ", "::");
        let written_at = escape_as_json(&own_type.written_at);
        format!(
            "#[doc(hidden)]\npub type {} = {path}; // the x-rust-type at {written_at}\n",
            own_type_alias(id)
        )
    });
    lines.collect()
}

/// The test that the own types agree with the contract.
///
/// The test is here, and not in `snapshot_tools!`, because only code in the contract's own crate can
/// name its private types.
pub(super) fn test(layout: &Layout, samples_file: &str) -> Option<TokenStream> {
    let own_types = layout
        .own_types
        .iter()
        .enumerate()
        .filter(|(_, own_type)| !own_type.is_number());
    let tested = own_types.map(|(id, OwnType { path, .. })| {
        let alias = own_type_alias(id);
        quote!((#path, ::toolpact::__private::round_trip!(#alias)))
    });
    let tested: Vec<_> = tested.collect();
    (!tested.is_empty()).then(|| quote! {
        #[cfg(test)]
        #[test]
        fn tool_snapshots_own_types() {
            ::toolpact::__private::check_own_types(&__CONTRACT, ::std::include_str!(#samples_file), &[#(#tested),*]);
        }
    })
}
