//! The text of the handler's module.

use syn::{
    FnArg, GenericArgument, Item, PathArguments, ReturnType, TraitItem, TraitItemFn, Type,
    TypeParamBound, parse_quote,
    visit_mut::{self, VisitMut},
};

const MODULE: &str = include_str!("starter/handler.rs.txt");
pub const STARTER_METHODS: &str = include_str!("starter/methods.rs.txt");

/// The names that need no path in the module.
const IN_SCOPE: &[&str] = &[
    "Invocation",
    "ToolError",
    "Result",
    "Option",
    "String",
    "Vec",
    "Box",
];
const BUILT_IN: &[&str] = &[
    "Self", "crate", "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize",
    "u8", "u16", "u32", "u64", "u128", "usize",
];

/// `tools` is the name of the module that holds the generated code.
pub fn module(tools: &str, methods: &str) -> String {
    let (imports, methods) = match methods {
        "" => ("Registry, RegistryError", String::new()),
        _ if !methods.contains("ToolError") => (
            "Invocation, Registry, RegistryError",
            format!("\n{methods}"),
        ),
        _ => (
            "Invocation, Registry, RegistryError, ToolError",
            format!("\n{methods}"),
        ),
    };
    let import = match tools {
        "tools" => tools.to_owned(),
        _ => format!("{tools} as tools"),
    };
    (MODULE.replace("IMPORTS", imports))
        .replace("MODULE", &import)
        .replace("METHODS", &methods)
}

/// A method for each one of the generated `Handler`. Tools fail, and approval is always asked.
pub fn unwritten_methods(generated: &str) -> String {
    let file = syn::parse_file(generated).expect("the generator prints Rust");
    let members = file.items.into_iter().flat_map(|item| match item {
        Item::Trait(handler) if handler.ident == "Handler" => handler.items,
        _ => Vec::new(),
    });
    let methods = members.filter_map(|member| match member {
        TraitItem::Fn(method) => Some(unwritten(method)),
        _ => None,
    });
    methods.collect::<Vec<_>>().join("\n")
}

fn unwritten(method: TraitItemFn) -> String {
    let mut signature = method.sig;
    if let Some(result) = awaited(&signature.output) {
        signature.asyncness = Some(Default::default());
        signature.output = parse_quote!(-> #result);
    }
    Respell.visit_signature_mut(&mut signature);
    let result = &signature.output;
    let body: syn::Expr = match quote::quote!(#result).to_string().ends_with("bool") {
        true => parse_quote!(true),
        false => parse_quote!(Err(ToolError::for_model("This tool is not written yet."))),
    };
    let text = prettyplease::unparse(&parse_quote!(impl T { #signature { #body } }));
    let lines = text.lines().filter(|line| line.starts_with(' '));
    lines.map(|line| format!("{line}\n")).collect()
}

/// The `T` of `-> impl Future<Output = T>`.
fn awaited(output: &ReturnType) -> Option<Type> {
    if let ReturnType::Type(_, output) = output
        && let Type::ImplTrait(future) = &**output
        && let TypeParamBound::Trait(bound) = future.bounds.first()?
        && let PathArguments::AngleBracketed(arguments) = &bound.path.segments.last()?.arguments
        && let GenericArgument::AssocType(result) = arguments.args.first()?
    {
        return Some(result.ty.clone());
    }
    None
}

/// Writes a generated signature as a person would, from outside its module.
struct Respell;

impl VisitMut for Respell {
    fn visit_fn_arg_mut(&mut self, argument: &mut FnArg) {
        if let FnArg::Typed(typed) = argument
            && let syn::Pat::Ident(name) = &mut *typed.pat
        {
            name.ident = quote::format_ident!("_{}", name.ident);
        }
        visit_mut::visit_fn_arg_mut(self, argument);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let (Some(first), Some(last)) = (path.segments.first(), path.segments.last()) else {
            return;
        };
        if path.leading_colon.is_none() {
            if !BUILT_IN.iter().any(|name| first.ident == name) {
                *path = parse_quote!(tools::#path);
            }
        } else if IN_SCOPE.iter().any(|name| last.ident == name) {
            *path = last.clone().into();
        } else {
            path.leading_colon = None;
        }
    }
}
