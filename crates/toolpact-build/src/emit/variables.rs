//! The struct `Variables`, which a contract without variables does not have.

use proc_macro2::TokenStream;
use quote::quote;
use toolpact_contract::Contract;

use super::{docs::docs, paths::ident};
use crate::layout::Layout;

pub(super) fn definition(contract: &Contract, layout: &Layout) -> Option<TokenStream> {
    contract.variables.first()?;
    let mut fields = Vec::new();
    for (variable, name) in contract.variables.iter().zip(&layout.variables) {
        let fallback = format!("The variable `{}`.", variable.name);
        let doc = docs(variable.description.as_ref().unwrap_or(&fallback));
        let ty = match variable.example.as_array() {
            Some(_) => quote!(::std::vec::Vec<::std::string::String>),
            None => quote!(::std::string::String),
        };
        let name = ident(name);
        fields.push(quote!(#doc pub #name: #ty));
    }
    Some(quote! {
        /// The values of the contract's variables, for `Registry::bind`.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Variables { #(#fields,)* }
    })
}

pub(super) fn conversion(contract: &Contract, layout: &Layout) -> Option<TokenStream> {
    contract.variables.first()?;
    let names = contract.variables.iter().map(|variable| &variable.name);
    let fields = layout.variables.iter().map(|name| ident(name));
    Some(quote! {
        impl ::std::convert::From<Variables> for ::toolpact::Bindings {
            fn from(variables: Variables) -> Self {
                ::toolpact::__private::bindings::<Call>(::std::vec![#((#names, ::toolpact::__private::VariableValue::into_json(variables.#fields))),*])
            }
        }
    })
}
