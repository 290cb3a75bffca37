//! The methods of the handler's traits, for all that declares or implements them.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use toolpact_contract::{Contract, Tool};

use super::paths::{Position, ident};
use crate::layout::{Layout, ToolNames};

pub(super) struct Method<'a> {
    pub(super) name: &'a str,
    pub(super) kind: Kind,
    /// The tool's index in the contract.
    pub(super) index: usize,
    pub(super) tool: &'a Tool,
    pub(super) names: &'a ToolNames,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Tool,
    ApprovalRule,
}

pub(super) fn all<'a>(contract: &'a Contract, layout: &'a Layout) -> Vec<Method<'a>> {
    let mut methods = Vec::new();
    for (index, (tool, names)) in contract.tools.iter().zip(&layout.tools).enumerate() {
        let method = |name, kind| Method {
            name,
            kind,
            index,
            tool,
            names,
        };
        methods.extend((!tool.policy.declaration_only).then(|| method(&names.method, Kind::Tool)));
        if let Some(name) = &names.predicate {
            methods.push(method(name, Kind::ApprovalRule));
        }
    }
    methods
}

/// Each trait's name and methods. `Handler` is always there, and comes first.
pub(super) fn by_trait<'a>(
    contract: &'a Contract,
    layout: &'a Layout,
) -> Vec<(&'a str, Vec<Method<'a>>)> {
    let mut traits = BTreeMap::<_, Vec<_>>::new();
    for method in all(contract, layout) {
        traits
            .entry(method.names.trait_name.as_str())
            .or_default()
            .push(method);
    }
    let handler = ("Handler", traits.remove("Handler").unwrap_or_default());
    [handler].into_iter().chain(traits).collect()
}

impl Method<'_> {
    pub(super) fn ident(&self) -> Ident {
        ident(self.name)
    }

    /// What it gives back, inside any future.
    pub(super) fn result(&self, layout: &Layout, from: Position<'_>) -> TokenStream {
        let toolpact = if matches!(from, Position::User) {
            quote!(toolpact)
        } else {
            quote!(::toolpact)
        };
        let value = match (self.kind, &self.names.returns) {
            (Kind::ApprovalRule, _) => quote!(#toolpact::Approval),
            (Kind::Tool, Some(returns)) => layout.type_path(returns, from),
            (Kind::Tool, None) => quote!(#toolpact::Output),
        };
        let result = from.in_scope(quote!(::std::result), "Result");
        let error = from.in_scope(quote!(::toolpact), "ToolError");
        quote!(#result<#value, #error>)
    }

    /// Inside the generated module it names its future, which must be `Send`. Elsewhere it is an `async fn`.
    pub(super) fn signature(&self, layout: &Layout, from: Position<'_>) -> TokenStream {
        let name = self.ident();
        let invocation = from.in_scope(quote!(::toolpact), "Invocation");
        let reference = (self.kind == Kind::ApprovalRule).then(|| quote!(&));
        let arguments = layout.type_path(&self.names.arguments, from);
        let [cx, args] = if matches!(from, Position::User) {
            ["_cx", "_args"]
        } else {
            ["cx", "args"]
        }
        .map(ident);
        let head = quote!(fn #name(&self, #cx: #invocation<'_, Self::Context>, #args: #reference #arguments));
        let result = self.result(layout, from);
        match from {
            _ if self.tool.sync => quote!(#head -> #result),
            Position::Inside(_) => {
                quote!(#head -> impl ::std::future::Future<Output = #result> + ::std::marker::Send)
            }
            Position::Mock | Position::User => quote!(async #head -> #result),
        }
    }
}
