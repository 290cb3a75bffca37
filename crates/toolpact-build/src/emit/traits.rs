//! The standard traits of generated types.
//!
//! `#[derive]` fails when a field lacks the trait, and only the compiler knows which traits an own
//! type has. So a type that holds one gets impls with a bound, `where for<'a> Own: Trait`. Without
//! the `for`, a bound that does not hold would be an error too.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use toolpact_schema::MASK;

use super::paths::{ident, way_out};
use crate::layout::{Body, Derives, Item, Layout, Trait, resolved_path};

pub(super) fn derive_attribute(derives: &Derives, module: &[String]) -> TokenStream {
    let traits = derives.traits.iter().map(|one| ident(&one.name()));
    let macros = derives
        .macros
        .iter()
        .map(|path| resolved_path(path, &way_out(module)));
    let names: Vec<_> = traits
        .map(|name| quote!(#name))
        .chain(macros.map(|path| quote!(#path)))
        .collect();
    if names.is_empty() {
        TokenStream::new()
    } else {
        quote!(#[derive(#(#names),*)])
    }
}

/// A struct, or one variant of an enum.
pub(super) struct Constructor {
    name: String,
    path: TokenStream,
    fields: Vec<syn::Member>,
    /// For each field, whether `Debug` shows a mask in its place. It is empty if none has one.
    masked: Vec<bool>,
}

impl Constructor {
    pub(super) fn variant(name: &str, is_masked: bool) -> Self {
        let variant = ident(name);
        Self {
            name: name.to_owned(),
            path: quote!(Self::#variant),
            fields: vec![0.into()],
            masked: vec![is_masked],
        }
    }

    pub(super) fn all_of(
        Item {
            name, body, masked, ..
        }: &Item,
    ) -> Vec<Self> {
        let members = body.member_names().into_iter();
        let fields = match body {
            Body::Union(_) => {
                let variant = |(index, name)| Self::variant(name, masked.get(index) == Some(&true));
                return members.enumerate().map(variant).collect();
            }
            Body::Struct { .. } => members.map(|field| ident(field).into()).collect(),
            _ => vec![0.into()],
        };
        vec![Self {
            name: name.to_owned(),
            path: quote!(Self),
            fields,
            masked: masked.clone(),
        }]
    }

    /// A pattern that binds every field, and the names of those bindings.
    fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let path = &self.path;
        let fields = &self.fields;
        let names: Vec<_> = (0..fields.len())
            .map(|index| format_ident!("{prefix}{index}"))
            .collect();
        (quote!(#path { #(#fields: #names),* }), names)
    }

    /// The arm of this constructor in the one `match` of the trait's method.
    fn arm(&self, wanted: Trait) -> TokenStream {
        let ((own, left), (other, right)) = (self.pattern("left"), self.pattern("right"));
        let name = &self.name;
        let path = &self.path;
        let fields = &self.fields;
        let equal = quote!(::std::cmp::Ordering::Equal);
        let shown = left
            .iter()
            .enumerate()
            .map(|(index, value)| match self.masked.get(index) {
                Some(true) => quote!(&::std::format_args!(#MASK)),
                _ => quote!(#value),
            });
        match (wanted, &fields[..]) {
            (Trait::Clone, _) => {
                quote!(#own => #path { #(#fields: ::std::clone::Clone::clone(#left)),* },)
            }
            (Trait::Debug, [syn::Member::Unnamed(_)]) => {
                quote!(#own => f.debug_tuple(#name)#(.field(#shown))*.finish(),)
            }
            (Trait::Debug, _) => {
                quote!(#own => f.debug_struct(#name)#(.field(::std::stringify!(#fields), #shown))*.finish(),)
            }
            (Trait::Hash, _) => quote!(#own => { #(::std::hash::Hash::hash(#left, state);)* }),
            (Trait::PartialEq, _) => quote!((#own, #other) => #(#left == #right)&&*,),
            (Trait::PartialOrd, _) => quote! {
                (#own, #other) => {
                    let mut order = #equal;
                    #(if order.is_eq() { order = ::std::cmp::PartialOrd::partial_cmp(#left, #right)?; })*
                    ::std::option::Option::Some(order)
                }
            },
            (Trait::Ord, _) => {
                quote!((#own, #other) => #equal #(.then_with(|| ::std::cmp::Ord::cmp(#left, #right)))*,)
            }
            (Trait::Copy | Trait::Eq, _) => TokenStream::new(),
        }
    }
}

/// The impls of `ty` that hold only if its own types have the trait.
pub(super) fn conditional_impls(
    layout: &Layout,
    ty: &TokenStream,
    derives: &Derives,
    constructors: &[Constructor],
) -> TokenStream {
    let own_types = layout.opaque_type_paths(derives);
    let impls = derives.conditional.iter().map(|wanted| {
        let (path, method) = path_and_method(*wanted, constructors);
        quote! {
            #[allow(unreachable_patterns, unused_variables)]
            impl #path for #ty where #(for<'a> #own_types: #path,)* { #method }
        }
    });
    impls.collect()
}

fn path_and_method(wanted: Trait, constructors: &[Constructor]) -> (TokenStream, TokenStream) {
    let arms: TokenStream = constructors.iter().map(|one| one.arm(wanted)).collect();
    let paths = constructors.iter().map(|one| &one.path);
    let indexes = 0..constructors.len();
    let index = quote!(let index = |value: &Self| match value { #(#paths { .. } => #indexes,)* };);
    match wanted {
        Trait::Copy => (quote!(::std::marker::Copy), quote!()),
        Trait::Eq => (quote!(::std::cmp::Eq), quote!()),
        Trait::Clone => (
            quote!(::std::clone::Clone),
            quote!(fn clone(&self) -> Self { match self { #arms } }),
        ),
        Trait::Debug => (
            quote!(::std::fmt::Debug),
            quote!(fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result { match self { #arms } }),
        ),
        Trait::PartialEq => (
            quote!(::std::cmp::PartialEq),
            quote!(fn eq(&self, other: &Self) -> bool { match (self, other) { #arms _ => false } }),
        ),
        Trait::Hash => (
            quote!(::std::hash::Hash),
            quote! {
                fn hash<__H: ::std::hash::Hasher>(&self, state: &mut __H) {
                    #index
                    state.write_usize(index(self));
                    match self { #arms }
                }
            },
        ),
        Trait::PartialOrd => (
            quote!(::std::cmp::PartialOrd),
            quote! {
                fn partial_cmp(&self, other: &Self) -> ::std::option::Option<::std::cmp::Ordering> {
                    #index
                    match (self, other) { #arms _ => index(self).partial_cmp(&index(other)) }
                }
            },
        ),
        Trait::Ord => (
            quote!(::std::cmp::Ord),
            quote! {
                fn cmp(&self, other: &Self) -> ::std::cmp::Ordering {
                    #index
                    match (self, other) { #arms _ => index(self).cmp(&index(other)) }
                }
            },
        ),
    }
}
