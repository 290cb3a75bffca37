//! `Mock`: a handler with a stub for each method. It is a file of its own, so only tests compile it.

use proc_macro2::TokenStream;
use quote::quote;
use toolpact_contract::Contract;

use super::{
    docs::docs,
    methods::{self, Kind, Method},
    paths::{Position, ident},
};
use crate::layout::Layout;

/// The `on_` method that sets a stub.
fn setter(layout: &Layout, method: &Method<'_>) -> TokenStream {
    let name = method.name;
    let setter = ident(&format!("on_{name}"));
    let arguments = layout.type_path(&method.names.arguments, Position::Mock);
    let input = quote!(::toolpact::Invocation<'_, C>, #arguments);
    if method.kind == Kind::ApprovalRule {
        let doc = docs(&format!(
            "Picks the calls of `{}` that wait for approval. Without a stub, all do.",
            method.tool.name
        ));
        return quote! {
            #doc
            pub fn #setter<R: ::toolpact::__private::IntoRuling>(self, stub: impl Fn(#input) -> R + Send + Sync + 'static) -> Self {
                Self(self.0.with(#name, move |cx, args| stub(cx, args).into_ruling()))
            }
        };
    }
    let doc = docs(&format!(
        "Answers `{}`. Without a stub, its calls fail.",
        method.tool.name
    ));
    let result = method.result(layout, Position::Mock);
    quote! {
        #doc
        pub fn #setter(self, stub: impl Fn(#input) -> #result + Send + Sync + 'static) -> Self {
            Self(self.0.with(#name, stub))
        }
    }
}

fn implementation(layout: &Layout, method: &Method<'_>) -> TokenStream {
    let Method { name, index, .. } = method;
    let signature = method.signature(layout, Position::Mock);
    let variant = ident(&method.names.variant);
    let body = match method.kind {
        Kind::Tool => quote! {
            let copier = (&Original(&args)).copier(contract::Call::#variant, cx, #index);
            self.0.run(#name, copier, cx, args)
        },
        Kind::ApprovalRule => quote! {
            match (&Original(args)).copier(contract::Call::#variant, cx, #index)() {
                Some(contract::Call::#variant(args)) => self.0.ask(#name, cx, args).unwrap_or(Ok(true.into())),
                _ => Ok(true.into()),
            }
        },
    };
    quote!(#signature { #body })
}

pub(super) fn mock(contract: &Contract, layout: &Layout) -> TokenStream {
    let setters = methods::all(contract, layout)
        .into_iter()
        .map(|method| setter(layout, &method));
    let impls = methods::by_trait(contract, layout).into_iter().map(|(name, methods)| {
        let context = (name == "Handler").then(|| quote!(type Context = C;));
        let name = ident(name);
        let methods = methods.iter().map(|method| implementation(layout, method));
        quote!(impl<C: Send + Sync + 'static> contract::#name for Mock<C> { #context #(#methods)* })
    });
    quote! {
        #[allow(unused_imports)]
        use ::toolpact::__private::{CopyByClone as _, CopyByReading as _, Original};

        /// A handler for tests, with the context `C`. Clones share the record of calls.
        pub struct Mock<C = ()>(::toolpact::__private::Stubs<C, contract::Call>);

        impl<C: 'static> Mock<C> {
            /// A mock with no stubs.
            pub fn new() -> Self {
                Self(Default::default())
            }

            /// The calls that have reached it, in order.
            pub fn calls(&self) -> Vec<contract::Call> {
                self.0.calls()
            }

            #(#setters)*
        }

        impl<C: 'static> Default for Mock<C> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<C> Clone for Mock<C> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        #(#impls)*
    }
}
