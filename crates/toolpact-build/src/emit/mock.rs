//! `Mock`: a handler with a stub for each method. It is a file of its own, so only tests compile it.

use proc_macro2::TokenStream;
use quote::quote;
use toolpact_contract::{Contract, Tool};

use super::{
    docs::docs,
    handler::{handled, result},
    paths::{Position, ident},
};
use crate::layout::{Layout, ToolNames};

/// The `on_` method that sets a stub, and the trait's method that uses it.
type Stub = (TokenStream, TokenStream);

fn setter(method: &str, doc: &str, arguments: &TokenStream, result: &TokenStream) -> TokenStream {
    let (setter, doc) = (ident(&format!("on_{method}")), docs(doc));
    quote! {
        #doc
        pub fn #setter(
            self,
            stub: impl Fn(::toolpact::Invocation<'_, C>, #arguments) -> #result + Send + Sync + 'static,
        ) -> Self {
            Self(self.0.with(#method, stub))
        }
    }
}

fn method(layout: &Layout, tool: &Tool, names: &ToolNames) -> Stub {
    let (name, method, variant) = (&names.method, ident(&names.method), ident(&names.variant));
    let arguments = layout.type_path(&names.arguments, Position::Mock);
    let result = result(layout, names, Position::Mock);
    let asyncness = (!tool.sync).then(|| quote!(async));
    let doc = format!("Answers `{}`. Without a stub, its calls fail.", tool.name);
    let implementation = quote! {
        #asyncness fn #method(&self, cx: ::toolpact::Invocation<'_, C>, args: #arguments) -> #result {
            self.0.run(#name, contract::Call::#variant, cx, args)
        }
    };
    (setter(name, &doc, &arguments, &result), implementation)
}

fn predicate(layout: &Layout, tool: &Tool, names: &ToolNames) -> Option<Stub> {
    let name = names.predicate.as_ref()?;
    let (predicate, arguments) = (
        ident(name),
        layout.type_path(&names.arguments, Position::Mock),
    );
    let doc = format!(
        "Picks the calls of `{}` that wait for approval. Without a stub, all do.",
        tool.name
    );
    let implementation = quote! {
        fn #predicate(&self, cx: ::toolpact::Invocation<'_, C>, args: &#arguments) -> bool {
            self.0.ask(#name, cx, <#arguments as Clone>::clone(args)).unwrap_or(true)
        }
    };
    Some((
        setter(name, &doc, &arguments, &quote!(bool)),
        implementation,
    ))
}

pub(super) fn mock(contract: &Contract, layout: &Layout) -> TokenStream {
    let methods = handled(contract, layout).map(|(tool, names)| method(layout, tool, names));
    let tools = contract.tools.iter().zip(&layout.tools);
    let predicates = tools.filter_map(|(tool, names)| predicate(layout, tool, names));
    let (setters, implementations): (Vec<_>, Vec<_>) = methods.chain(predicates).unzip();
    quote! {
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

        impl<C: Send + Sync + 'static> contract::Handler for Mock<C> {
            type Context = C;
            #(#implementations)*
        }
    }
}
