//! The types that a contract names with `x-rust-type`. Each is parsed, and never pasted into source.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{
    parse_quote,
    visit_mut::{self, VisitMut},
};
use toolpact_contract::{Contract, Diagnostic};
use toolpact_schema::{child_pointer, quoted};

/// syn recurses once for each `<`, so a longer text could overflow the stack.
const MAX_LENGTH: usize = 256;

const INTEGERS: &[&str] = &[
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];
const FLOATS: &[&str] = &["f32", "f64"];

/// An index into [`Layout::own_types`](super::Layout::own_types).
pub type OwnTypeId = usize;

/// A type of the user's own.
pub struct OwnType {
    /// The value of `x-rust-type`.
    pub path: String,
    /// The file and the line that first name it.
    pub written_at: String,
}

impl OwnType {
    pub fn is_float(&self) -> bool {
        FLOATS.contains(&self.path.trim())
    }

    /// Whether it is one of Rust's number types, the only own types whose traits are known here.
    pub fn is_number(&self) -> bool {
        self.is_float() || INTEGERS.contains(&self.path.trim())
    }

    /// The type as it is written where `module` leads to the module that holds `include_tools!`.
    pub fn resolved(&self, module: &TokenStream) -> syn::Type {
        let mut ty = syn::parse_str(&self.path).expect("it has been parsed before");
        ResolvePaths { module }.visit_type_mut(&mut ty);
        ty
    }
}

/// Parses a short piece of Rust from a contract.
pub(super) fn parse_rust<T: syn::parse::Parse>(text: &str) -> Option<T> {
    let is_plain = |c: char| c.is_alphanumeric() || " _:<>,()[];#".contains(c);
    (text.len() <= MAX_LENGTH && text.chars().all(is_plain)).then(|| syn::parse_str(text).ok())?
}

/// Whether it is made only of paths, tuples and arrays, and so holds no code and no lifetime.
fn is_owned_data(ty: &syn::Type) -> bool {
    let is_argument = |argument: &syn::GenericArgument| match argument {
        syn::GenericArgument::Type(inner) => is_owned_data(inner),
        other => matches!(other, syn::GenericArgument::Const(syn::Expr::Lit(_))),
    };
    let is_segment = |segment: &syn::PathSegment| match &segment.arguments {
        syn::PathArguments::AngleBracketed(arguments) => arguments.args.iter().all(is_argument),
        other => other.is_none() && segment.ident != "Self",
    };
    match ty {
        syn::Type::Path(ty) => ty.qself.is_none() && ty.path.segments.iter().all(is_segment),
        syn::Type::Tuple(tuple) => tuple.elems.iter().all(is_owned_data),
        syn::Type::Array(array) => {
            matches!(array.len, syn::Expr::Lit(_)) && is_owned_data(&array.elem)
        }
        _ => false,
    }
}

/// Every `x-rust-type` of the contract, once. Those that are no type are reported.
pub(super) fn own_types(contract: &Contract, diagnostics: &mut Vec<Diagnostic>) -> Vec<OwnType> {
    let mut found: Vec<OwnType> = Vec::new();
    for (_, document) in contract.documents() {
        for node in document.compiled.nodes() {
            let is_new = |text: &&str| found.iter().all(|known| known.path != *text);
            let Some(text) = node.own_type().filter(is_new) else {
                continue;
            };
            let span = document.span(&child_pointer(&node.pointer, "x-rust-type"));
            if parse_rust::<syn::Type>(text).is_some_and(|ty| is_owned_data(&ty)) {
                found.push(OwnType {
                    path: text.to_owned(),
                    written_at: span.file_and_line(),
                });
            } else {
                let message = format!("{} is not a Rust type that can hold a value", quoted(text));
                let help =
                    "write a type without references, such as `u32`, `url::Url` or `crate::Money`";
                diagnostics.push(Diagnostic::error("invalid-rust-type", message, span).help(help));
            }
        }
    }
    found
}

/// A derive's path, resolved as an own type's is.
pub fn resolved_path(text: &str, module: &TokenStream) -> syn::Path {
    let mut path = syn::parse_str(text).expect("it has been parsed before");
    ResolvePaths { module }.visit_path_mut(&mut path);
    path
}

/// Rewrites paths so that no generated name can shadow them.
struct ResolvePaths<'a> {
    module: &'a TokenStream,
}

impl VisitMut for ResolvePaths<'_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        if path.leading_colon.is_some() {
            return;
        }
        let first = path.segments[0].ident.to_token_stream().to_string();
        let module = self.module;
        let rest = path.segments.iter().skip(1);
        *path = match (first.as_str(), path.segments.len()) {
            ("crate", _) | ("bool" | "char" | "str", 1) => return,
            (name, 1) if INTEGERS.contains(&name) || FLOATS.contains(&name) => return,
            ("String", 1) => parse_quote!(::std::string::#path),
            ("Vec", 1) => parse_quote!(::std::vec::#path),
            ("Option", 1) => parse_quote!(::std::option::#path),
            ("Box", 1) => parse_quote!(::std::boxed::#path),
            ("self", _) => parse_quote!(#module #(::#rest)*),
            ("super", _) | (_, 1) => parse_quote!(#module::#path),
            _ => parse_quote!(::#path),
        };
    }
}
