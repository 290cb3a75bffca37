//! Collects diagnostics, and takes values of the expected kind out of nodes.

use toolpact_schema::{listed, nearest, quoted, shortened};

use crate::{
    codes::Lint,
    diagnostic::Diagnostic,
    source::Span,
    yaml::{Entry, Node},
};

/// Looking for a likely name is slow, so only this many diagnostics get one.
const MAX_SUGGESTIONS: usize = 500;

const RUST_PREFIX: &str = "x-rust-";

/// What follows `x-rust-` in `key`, also if it has capitals or underscores.
pub fn rust_key_name(key: &str) -> Option<String> {
    let key = key.to_lowercase().replace('_', "-");
    key.strip_prefix(RUST_PREFIX).map(str::to_owned)
}

/// The diagnostics so far.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// How many errors there are so far, lints aside.
    pub(crate) errors: usize,
    denied_lints: usize,
}

impl Report {
    pub(crate) fn add(&mut self, diagnostic: Diagnostic) {
        let is_lint = Lint::of(&diagnostic).is_some();
        self.errors += usize::from(diagnostic.is_error() && !is_lint);
        self.denied_lints += usize::from(diagnostic.is_error() && is_lint);
        self.diagnostics.push(diagnostic);
    }

    /// Reports a mistake, with the edit that fixes it.
    pub(crate) fn error(&mut self, code: &'static str, span: &Span, message: &str, help: &str) {
        self.add(Diagnostic::error(code, message, span.clone()).help(help));
    }

    pub(crate) fn lint(&mut self, lint: Lint, span: &Span, message: &str, help: &str) {
        self.add(lint.at(span.clone(), message).help(help));
    }

    /// Reports the second of two `things` that are called `name`.
    pub(crate) fn taken_name(
        &mut self,
        code: &'static str,
        things: &str,
        name: &str,
        [first, second]: [&Span; 2],
    ) {
        let message = format!("two {things} are called `{}`", shortened(name));
        let fault = Diagnostic::error(code, message, second.clone());
        let fault = fault.also(first.clone(), "the first one");
        self.add(fault.help("rename or remove one of the two"));
    }

    pub(crate) fn suggest<'a>(
        &self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        (self.errors + self.denied_lints < MAX_SUGGESTIONS).then(|| nearest(name, known))?
    }

    /// Help that names the likeliest of `known`, or else gives the `fallback`.
    pub(crate) fn did_you_mean<'a>(
        &self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        fallback: &str,
    ) -> String {
        match self.suggest(name, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => fallback.to_owned(),
        }
    }

    pub(crate) fn check_not_cut(&mut self, node: &Node) {
        let Some(comment) = node.tight_comment() else {
            return;
        };
        let value = node.as_str().or(node.written()).unwrap_or_default();
        let whole = quoted(format!("{value} {comment}").trim_start());
        let comment = shortened(comment);
        let message = format!("`{comment}` is a comment, and not part of the value");
        let help =
            format!("put quotes around the value, {whole}, or a space after the `#` of a comment");
        self.lint(Lint::CutAtComment, &node.span, &message, &help);
    }

    pub(crate) fn wrong_type(&mut self, what: &str, node: &Node, expected: &str, help: &str) {
        let message = format!("{what} must be {expected}");
        let fault = Diagnostic::error("wrong-type", message, node.span.clone());
        self.add(fault.label(format!("found {}", node.kind())).help(help));
    }

    /// Reports a number, boolean or null that was meant as text.
    pub(crate) fn retyped(&mut self, node: &Node, written: &str, other_edit: &str) {
        let shown = shortened(written);
        let message = format!("YAML reads `{shown}` as {}, not as text", node.kind());
        let help = format!("put quotes around it: {}{other_edit}", quoted(written));
        self.error("retyped-text", &node.span, &message, &help);
    }

    pub(crate) fn text<'n>(&mut self, key: &str, node: &'n Node) -> Option<&'n str> {
        match (node.as_str(), node.written()) {
            (Some(_), _) => self.check_not_cut(node),
            (None, Some(written)) => self.retyped(node, written, ""),
            (None, None) => {
                let key = shortened(key);
                let help = if node.is_null() {
                    "write the text after the key, in quotes if it starts with `#`, `[` or `{` or holds `: `"
                } else {
                    &format!(
                        "write `{key}: |` with the text indented below it, where it may hold bullets, brackets and colons"
                    )
                };
                self.wrong_type(&format!("`{key}`"), node, "text", help);
            }
        }
        node.as_str()
    }

    pub(crate) fn flag(&mut self, key: &str, node: &Node) -> Option<bool> {
        if node.as_bool().is_none() {
            let help = format!("write `{key}: true` or `{key}: false`");
            self.wrong_type(&format!("`{key}`"), node, "true or false", &help);
        }
        node.as_bool()
    }

    pub(crate) fn list<'n>(&mut self, key: &str, node: &'n Node) -> &'n [Node] {
        node.items().unwrap_or_else(|| {
            let help = format!("write `{key}: [...]`, or start each item's line with `- `");
            self.wrong_type(&format!("`{key}`"), node, "a list", &help);
            &[]
        })
    }

    /// The items of a list of texts, each with its place.
    pub(crate) fn texts(&mut self, key: &str, node: &Node) -> Vec<(String, Span)> {
        let items = self.list(key, node).iter();
        items
            .filter_map(|item| Some((self.text(key, item)?.to_owned(), item.span.clone())))
            .collect()
    }

    /// The same texts, without their places.
    pub(crate) fn strings(&mut self, key: &str, node: &Node) -> Vec<String> {
        let texts = self.texts(key, node).into_iter();
        texts.map(|(text, _)| text).collect()
    }

    pub(crate) fn map<'n>(&mut self, what: &str, node: &'n Node) -> &'n [Entry] {
        node.entries().unwrap_or_else(|| {
            let help = "write `key: value` lines, or `{}` for none";
            self.wrong_type(what, node, "a map", help);
            &[]
        })
    }

    // These read a key that `holder` may lack.

    pub(crate) fn text_at<'n>(&mut self, holder: &'n Node, key: &str) -> Option<&'n str> {
        self.text(key, holder.get(key)?)
    }

    pub(crate) fn flag_at(&mut self, holder: &Node, key: &str) -> Option<bool> {
        self.flag(key, holder.get(key)?)
    }

    pub(crate) fn list_at<'n>(&mut self, holder: &'n Node, key: &str) -> &'n [Node] {
        holder.get(key).map_or(&[], |list| self.list(key, list))
    }

    pub(crate) fn map_at<'n>(&mut self, holder: &'n Node, key: &str) -> &'n [Entry] {
        let map = holder.get(key);
        map.map_or(&[], |map| self.map(&format!("`{key}`"), map))
    }

    /// Reports `node` if it is no map, and else each of its keys that is not `known`. Says whether all is well.
    pub(crate) fn unknown_keys(&mut self, node: &Node, place: &str, known: &[&str]) -> bool {
        let errors_before = self.errors;
        for entry in self.map(place, node) {
            if !known.contains(&entry.key.as_str()) {
                self.unknown_key(entry, place, known);
            }
        }
        self.errors == errors_before
    }

    /// Reports a key that is not `known`, and gives the one that was likely meant.
    pub(crate) fn unknown_key<'a>(
        &mut self,
        entry: &Entry,
        place: &str,
        known: &[&'a str],
    ) -> Option<&'a str> {
        let meant = self.suggest(&entry.key, known.iter().copied());
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("remove it, or use one of {}", ticked(known.iter().copied())),
        };
        let message = format!("unknown key `{}` in {place}", shortened(&entry.key));
        self.error("unknown-key", &entry.key_span, &message, &help);
        meant
    }

    /// Reports an `x-rust-*` key that is not `known`, and says whether this is one.
    pub(crate) fn unknown_rust_key(&mut self, entry: &Entry, known: &[&str]) -> bool {
        let Some(name) = rust_key_name(&entry.key) else {
            return false;
        };
        if known.contains(&entry.key.as_str()) {
            return false;
        }
        let names = known.iter().filter_map(|key| key.strip_prefix(RUST_PREFIX));
        let help = match self.suggest(&name, names) {
            Some(meant) => format!("did you mean `{RUST_PREFIX}{meant}`?"),
            None => format!("remove it, or use one of {}", ticked(known.iter().copied())),
        };
        let message = format!("`{}` does nothing here", shortened(&entry.key));
        self.lint(Lint::UnknownRustKey, &entry.key_span, &message, &help);
        true
    }

    /// Reports a word that is not `known`.
    pub(crate) fn unknown_value(&mut self, what: &str, word: &str, node: &Node, known: &[&str]) {
        let help = match self.suggest(word, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use one of {}", ticked(known.iter().copied())),
        };
        let message = format!("unknown {what} `{}`", shortened(word));
        self.error("unknown-value", &node.span, &message, &help);
    }

    pub(crate) fn conflict(&mut self, entry: &Entry, other: &Entry, help: &str) {
        let message = format!("`{}` cannot stand beside this `{}`", entry.key, other.key);
        let fault = Diagnostic::error("conflicting-keys", message, entry.key_span.clone());
        let fault = fault.also(other.key_span.clone(), "the other key");
        self.add(fault.help(help));
    }
}

pub(crate) fn ticked<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let tick = |word| format!("`{}`", shortened(word));
    listed(words.into_iter().map(tick))
}
