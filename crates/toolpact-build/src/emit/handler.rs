//! `Call`, the `Handler` trait, and the one dispatch between them.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolpact_contract::{Contract, Tool};

use super::{
    docs::docs,
    own_types::decoder,
    paths::{Position, TOP, ident},
    traits::{Constructor, conditional_impls, derive_attribute},
    wire::by,
};
use crate::layout::{Layout, ToolNames};

pub(super) fn call(contract: &Contract, layout: &Layout) -> TokenStream {
    let tool_docs = contract
        .tools
        .iter()
        .map(|tool| docs(&format!("A call of `{}`.", tool.name)));
    let variants: Vec<_> = layout
        .tools
        .iter()
        .map(|tool| ident(&tool.variant))
        .collect();
    let arguments = layout
        .tools
        .iter()
        .map(|tool| layout.type_path(&tool.arguments, TOP));
    let derives = derive_attribute(&layout.call_derives, &[]);
    quote! {
        /// A call that meets the contract. It serializes as `{"tool": ..., "arguments": {...}}`.
        #derives
        pub enum Call { #(#tool_docs #variants(#arguments),)* }
    }
}

pub(super) fn call_impls(contract: &Contract, layout: &Layout) -> TokenStream {
    let tools =
        contract
            .tools
            .iter()
            .zip(&layout.tools)
            .enumerate()
            .map(|(index, (tool, names))| {
                let (index, wire, variant) = (
                    Literal::usize_unsuffixed(index),
                    &tool.name,
                    ident(&names.variant),
                );
                let decoder = by(decoder(layout, &names.arguments));
                quote!(#index #wire #variant #decoder)
            });
    let own_types = layout.opaque_type_paths(&layout.call_derives);
    let constructors: Vec<_> = layout
        .tools
        .iter()
        .map(|names| Constructor::variant(&names.variant))
        .collect();
    let conditional = conditional_impls(layout, &quote!(Call), &layout.call_derives, &constructors);
    quote! {
        ::toolpact::__private::calls!([#(#own_types),*], [#(#tools),*]);
        #conditional
    }
}

/// What a tool's method gives back, inside its future.
pub(super) fn result(layout: &Layout, names: &ToolNames, from: Position<'_>) -> TokenStream {
    let returns = names
        .returns
        .as_ref()
        .map(|returns| layout.type_path(returns, from));
    let returns = returns.unwrap_or_else(|| quote!(::toolpact::Output));
    quote!(::std::result::Result<#returns, ::toolpact::ToolError>)
}

/// The tools that have a method.
pub(super) fn handled<'a>(
    contract: &'a Contract,
    layout: &'a Layout,
) -> impl Iterator<Item = (&'a Tool, &'a ToolNames)> {
    let tools = contract.tools.iter().zip(&layout.tools);
    tools.filter(|(tool, _)| !tool.policy.declaration_only)
}

fn method(layout: &Layout, tool: &Tool, names: &ToolNames) -> TokenStream {
    let (method, doc) = (ident(&names.method), docs(&tool.description));
    let arguments = layout.type_path(&names.arguments, TOP);
    let mut result = result(layout, names, TOP);
    if !tool.sync {
        result = quote!(impl ::std::future::Future<Output = #result> + ::std::marker::Send);
    }
    quote!(#doc fn #method(&self, cx: ::toolpact::Invocation<'_, Self::Context>, args: #arguments) -> #result;)
}

fn predicate(layout: &Layout, tool: &Tool, names: &ToolNames) -> Option<TokenStream> {
    let predicate = ident(names.predicate.as_ref()?);
    let arguments = layout.type_path(&names.arguments, TOP);
    let doc = docs(&format!(
        "Whether this call of `{}` must wait for approval.",
        tool.name
    ));
    Some(
        quote!(#doc fn #predicate(&self, cx: ::toolpact::Invocation<'_, Self::Context>, args: &#arguments) -> bool;),
    )
}

fn run_arm(tool: &Tool, names: &ToolNames) -> TokenStream {
    let (variant, method) = (ident(&names.variant), ident(&names.method));
    let start = if tool.sync {
        quote!(finished)
    } else {
        quote!(running)
    };
    let mut run = quote!(runtime::#start(Handler::#method(&self.0, cx, args)));
    if names.returns.is_some() {
        run = quote!(runtime::typed(#run));
    }
    quote!(Call::#variant(args) => #run,)
}

fn predicate_arm(names: &ToolNames) -> Option<TokenStream> {
    let (variant, predicate) = (ident(&names.variant), ident(names.predicate.as_ref()?));
    Some(quote!(Call::#variant(args) => Handler::#predicate(&self.0, cx, args),))
}

pub(super) fn handler(contract: &Contract, layout: &Layout) -> TokenStream {
    let methods = handled(contract, layout).map(|(tool, names)| method(layout, tool, names));
    let tools = contract.tools.iter().zip(&layout.tools);
    let predicates = tools.filter_map(|(tool, names)| predicate(layout, tool, names));
    let doc = docs(
        contract
            .description
            .as_deref()
            .unwrap_or("What the tools do: one method each."),
    );
    quote! {
        /// A handler as a toolset: `Registry::new().with(Tools(handler))`.
        #[derive(Clone, Debug)]
        pub struct Tools<H>(pub H);

        #doc
        pub trait Handler: ::std::marker::Send + ::std::marker::Sync + 'static {
            /// The application's data for one conversation. It is never in a schema.
            type Context: ::std::marker::Send + ::std::marker::Sync + 'static;
            #(#methods)*
            #(#predicates)*
        }
    }
}

pub(super) fn dispatch(contract: &Contract, layout: &Layout) -> TokenStream {
    let run_arms = handled(contract, layout).map(|(tool, names)| run_arm(tool, names));
    let predicate_arms = layout.tools.iter().filter_map(predicate_arm);
    quote! {
        impl<H: Handler> ::std::convert::From<Tools<H>> for ::toolpact::Toolset<H::Context> {
            fn from(tools: Tools<H>) -> Self {
                ::toolpact::__private::toolset(&__CONTRACT, tools)
            }
        }

        #[allow(unused, clippy::all)]
        impl<H: Handler> ::toolpact::__private::Generated for Tools<H> {
            type Context = H::Context;
            type Call = Call;

            fn needs_approval(&self, cx: ::toolpact::Invocation<'_, H::Context>, call: &Call) -> bool {
                match call { #(#predicate_arms)* _ => true }
            }

            fn run<'a>(
                &'a self,
                cx: ::toolpact::Invocation<'a, H::Context>,
                call: Call,
            ) -> ::std::option::Option<::toolpact::__private::Running<'a>> {
                use ::toolpact::__private as runtime;
                match call { #(#run_arms)* _ => ::std::option::Option::None }
            }
        }
    }
}
