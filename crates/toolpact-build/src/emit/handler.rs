//! `Call`, the handler's traits, and the one dispatch between them.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolpact_contract::Contract;

use super::{
    docs::docs,
    methods::{self, Kind, Method},
    own_types::decoder,
    paths::{TOP, ident},
    traits::{Constructor, conditional_impls, derive_attribute},
    wire::by,
};
use crate::layout::Layout;

pub(super) fn call(contract: &Contract, layout: &Layout) -> TokenStream {
    let variants = contract
        .tools
        .iter()
        .zip(&layout.tools)
        .map(|(tool, names)| {
            let doc = docs(&format!("A call of `{}`.", tool.name));
            let variant = ident(&names.variant);
            let arguments = layout.type_path(&names.arguments, TOP);
            quote!(#doc #variant(#arguments))
        });
    let derives = derive_attribute(&layout.call_derives, &[]);
    quote! {
        /// A call that meets the contract. It serializes as `{"tool": ..., "arguments": {...}}`.
        #derives
        pub enum Call { #(#variants,)* }
    }
}

pub(super) fn call_impls(contract: &Contract, layout: &Layout) -> TokenStream {
    let mut tools = Vec::new();
    for (index, (tool, names)) in contract.tools.iter().zip(&layout.tools).enumerate() {
        let index = Literal::usize_unsuffixed(index);
        let wire = &tool.name;
        let variant = ident(&names.variant);
        let decoder = by(decoder(layout, &names.arguments));
        tools.push(quote!(#index #wire #variant #decoder));
    }
    let own_types = layout.opaque_type_paths(&layout.call_derives);
    let constructors: Vec<_> = layout
        .tools
        .iter()
        .map(|names| Constructor::variant(&names.variant, names.hides_arguments))
        .collect();
    let conditional = conditional_impls(layout, &quote!(Call), &layout.call_derives, &constructors);
    quote! {
        ::toolpact::__private::calls!([#(#own_types),*], [#(#tools),*]);
        #conditional
    }
}

fn declaration(layout: &Layout, method: &Method<'_>) -> TokenStream {
    let tool = method.tool;
    let text = match method.kind {
        Kind::Tool => tool.description.trim_end().to_owned(),
        Kind::ApprovalRule => format!(
            "Whether this call of `{}` must wait for approval. An error denies it.",
            tool.name
        ),
    };
    let doc = docs(&format!(
        "{text}\n\nWritten at `{}`.",
        tool.name_span.file_and_line()
    ));
    let signature = method.signature(layout, TOP);
    quote!(#doc #signature;)
}

pub(super) fn handler(contract: &Contract, layout: &Layout) -> TokenStream {
    let traits = methods::by_trait(contract, layout)
        .into_iter()
        .map(|(name, methods)| {
            let methods = methods.iter().map(|method| declaration(layout, method));
            if name != "Handler" {
                let name = ident(name);
                return quote! {
                    /// More of what the tools do. `Tools` needs it beside `Handler`.
                    pub trait #name: Handler { #(#methods)* }
                };
            }
            let description = contract.description.as_deref();
            let doc = docs(description.unwrap_or("What the tools do: one method each."));
            quote! {
                #doc
                pub trait Handler: ::std::marker::Send + ::std::marker::Sync + 'static {
                    /// The application's data for one conversation. It is never in a schema.
                    type Context: ::std::marker::Send + ::std::marker::Sync + 'static;

                    #(#methods)*
                }
            }
        });
    quote! {
        /// A handler as a toolset: `Registry::new().with(Tools(handler))`.
        #[derive(Clone, Debug)]
        pub struct Tools<H>(pub H);

        #(#traits)*
    }
}

/// Makes `Arc<H>` a handler wherever `H` is one.
fn shared_handler(layout: &Layout, name: &str, methods: &[Method<'_>]) -> TokenStream {
    let context = (name == "Handler").then(|| {
        quote!(
            type Context = __H::Context;
        )
    });
    let name = ident(name);
    let methods = methods.iter().map(|method| {
        let signature = method.signature(layout, TOP);
        let method = method.ident();
        quote!(#signature { <__H as #name>::#method(self, cx, args) })
    });
    quote!(impl<__H: #name> #name for ::std::sync::Arc<__H> { #context #(#methods)* })
}

fn arm(method: &Method<'_>) -> TokenStream {
    let [variant, trait_name, name] =
        [&method.names.variant, &method.names.trait_name, method.name].map(ident);
    let start = if method.tool.sync {
        quote!(finished)
    } else {
        quote!(running)
    };
    let mut run = quote!(runtime::#start(#trait_name::#name(&self.0, cx, args)));
    if method.kind == Kind::Tool && method.names.returns.is_some() {
        run = quote!(runtime::typed(#run));
    }
    quote!(Call::#variant(args) => #run,)
}

pub(super) fn dispatch(contract: &Contract, layout: &Layout) -> TokenStream {
    let traits = methods::by_trait(contract, layout);
    let shared = traits
        .iter()
        .map(|(name, methods)| shared_handler(layout, name, methods));
    let names = traits.iter().map(|(name, _)| ident(name));
    let bounds = quote!(#(#names)+*);
    let arms = |kind| {
        traits
            .iter()
            .flat_map(|(_, methods)| methods)
            .filter(move |method| method.kind == kind)
            .map(arm)
    };
    let rule_arms = arms(Kind::ApprovalRule);
    let run_arms = arms(Kind::Tool);
    quote! {
        #(#shared)*

        impl<__H: #bounds> ::std::convert::From<Tools<__H>> for ::toolpact::Toolset<__H::Context> {
            fn from(tools: Tools<__H>) -> Self {
                ::toolpact::__private::toolset(&__CONTRACT, tools)
            }
        }

        #[allow(unused, clippy::all)]
        impl<__H: #bounds> ::toolpact::__private::Generated for Tools<__H> {
            type Context = __H::Context;
            type Call = Call;

            fn needs_approval<'a>(
                &'a self,
                cx: ::toolpact::Invocation<'a, __H::Context>,
                call: &'a Call,
            ) -> ::std::option::Option<::toolpact::Running<'a, ::toolpact::Approval>> {
                use ::toolpact::__private as runtime;
                match call { #(#rule_arms)* _ => ::std::option::Option::None }
            }

            fn run<'a>(
                &'a self,
                cx: ::toolpact::Invocation<'a, __H::Context>,
                call: Call,
            ) -> ::std::option::Option<::toolpact::Running<'a>> {
                use ::toolpact::__private as runtime;
                match call { #(#run_arms)* _ => ::std::option::Option::None }
            }
        }
    }
}
