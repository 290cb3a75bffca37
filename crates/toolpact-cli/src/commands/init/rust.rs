//! Finds things in a user's Rust, and adds lines to it while every other byte stays.
//!
//! A place is tried by parsing the result, so no comment, string or attribute can mislead.

use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{File, Item, LitStr};

use super::plan::with_endings_of;

/// Whether `text` calls the macro `name` for tools.yaml, which is its default.
pub fn calls_macro(text: &str, name: &str) -> bool {
    if !text.contains(name) {
        return false;
    }
    let tokens = flattened(text.parse().unwrap_or_default());
    tokens.windows(3).any(|tokens| match tokens {
        [word, TokenTree::Punct(mark), TokenTree::Group(group)] if mark.as_char() == '!' => {
            let arguments = group.stream();
            is_word(word, name)
                && (arguments.is_empty() || texts(arguments).any(|stem| stem == "tools"))
        }
        _ => false,
    })
}

/// The contract named `tools` that a build script gives the generator, in whichever folder.
pub fn compiled_contract(text: &str) -> Option<String> {
    let tokens = flattened(text.parse().unwrap_or_default());
    tokens
        .iter()
        .find(|token| is_word(token, "toolpact_build"))?;
    let is_contract = |path: &Path| path.ends_with("tools.yaml") || path.ends_with("tools.yml");
    texts(tokens).find(|path| is_contract(Path::new(path)))
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(found) if found == word)
}

/// The values of the string literals.
fn texts(tokens: impl IntoIterator<Item = TokenTree>) -> impl Iterator<Item = String> {
    let literal = |token: TokenTree| syn::parse2::<LitStr>(token.into());
    let literals = tokens.into_iter().flat_map(literal);
    literals.map(|literal| literal.value())
}

/// Every token, each group before its contents.
fn flattened(tokens: TokenStream) -> Vec<TokenTree> {
    let mut all = Vec::new();
    for token in tokens {
        all.push(token.clone());
        if let TokenTree::Group(group) = token {
            all.extend(flattened(group.stream()));
        }
    }
    all
}

/// The names that a new module of this file could clash with.
pub fn item_names(text: &str) -> syn::Result<Vec<String>> {
    let items = syn::parse_file(text)?.items.into_iter();
    let tokens = items.flat_map(|item| match item {
        Item::Mod(module) => vec![module.ident.into()],
        Item::Use(_) | Item::ExternCrate(_) | Item::Macro(_) => flattened(item.to_token_stream()),
        _ => Vec::new(),
    });
    let words = tokens.filter(|token| matches!(token, TokenTree::Ident(_)));
    Ok(words.map(|word| word.to_string()).collect())
}

fn inserted(text: &str, at: usize, added: &str) -> String {
    [&text[..at], &with_endings_of(text, added), &text[at..]].concat()
}

fn spelling(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
}

/// `text` with `items` before its first item, and after the comments that head the file.
pub fn with_first_items(text: &str, items: &str) -> Option<String> {
    let wanted = syn::parse_file(items).ok()?.items;
    let is_right = |edited: &String| {
        syn::parse_file(edited).is_ok_and(|file| {
            let first = file.items.iter().take(wanted.len());
            first.map(spelling).eq(wanted.iter().map(spelling))
        })
    };
    // Where each line of code starts, with the comments that stand directly above it.
    let mut places = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = end;
        end += line.len();
        let line = line.trim();
        if line.starts_with("//") && !line.starts_with("//!") {
            continue;
        }
        if !line.is_empty() {
            places.extend([start, line_start]);
        }
        start = end;
    }
    let gap = if text.is_empty() { "" } else { "\n" };
    let last = format!("{gap}{items}\n");
    places
        .into_iter()
        .map(|at| inserted(text, at, &format!("{items}\n\n")))
        .chain([inserted(text, text.len(), &last)])
        .find(is_right)
}

/// `text` with `statement` at the start of `main`, where no early return can skip it.
pub fn with_first_statement(text: &str, statement: &str) -> Option<String> {
    let wanted = spelling(syn::parse_str::<syn::Stmt>(statement).ok()?);
    // There is one `main` for each `cfg`.
    let lacking = |file: File| {
        let mains = file.items.into_iter().filter_map(|item| match item {
            Item::Fn(function) if function.sig.ident == "main" => Some(function.block),
            _ => None,
        });
        let mains = mains.filter(|main| main.stmts.first().map(spelling).as_ref() != Some(&wanted));
        mains.count()
    };
    let mut left = Some(lacking(syn::parse_file(text).ok()?)).filter(|count| *count > 0)?;
    let mut edited = text.to_owned();
    // From the end, so that the places still to be tried do not move.
    let openings = text.match_indices(['{', ']']).map(|(at, _)| at + 1);
    let first_main = text.find("main").unwrap_or(0);
    for at in openings.rev().filter(|at| *at > first_main) {
        let ends_line = text[at..].starts_with(['\r', '\n']);
        let after = if ends_line { "" } else { "\n" };
        let tried = inserted(&edited, at, &format!("\n    {statement}{after}"));
        if syn::parse_file(&tried).is_ok_and(|file| lacking(file) < left) {
            edited = tried;
            left -= 1;
        }
    }
    (left == 0).then_some(edited)
}
