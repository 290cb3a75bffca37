//! A function for each of the contract's errors. Its sentence stays in the manifest, so that rewording it
//! changes no Rust.

use proc_macro2::TokenStream;
use quote::quote;
use toolpact_contract::Contract;

use super::{docs::docs, paths::ident};
use crate::layout::Layout;

pub(super) fn functions(contract: &Contract, layout: &Layout) -> TokenStream {
    let errors = contract.errors.iter().zip(&layout.errors).enumerate();
    let functions = errors.map(|(index, (error, function))| {
        let doc = docs(&format!(
            "The contract's error `{}`, which the model reads.",
            error.name
        ));
        let name = ident(&function.name);
        let parameters: Vec<_> = function.parameters.iter().map(|name| ident(name)).collect();
        quote! {
            #doc
            #[must_use]
            pub fn #name(#(#parameters: impl ::std::fmt::Display),*) -> ::toolpact::ToolError {
                super::__CONTRACT.error(#index, &[#(&#parameters),*])
            }
        }
    });
    functions.collect()
}
