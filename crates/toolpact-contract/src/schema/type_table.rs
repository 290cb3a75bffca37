//! The contract's named types, and the documents that are built on them.

use std::{collections::HashSet, sync::Arc};

use toolpact_schema::{JSON_TYPES, Json, Map, Schema, TYPES_KEY, shortened};

use super::{
    Fragment, TypeReference, check, enum_from,
    expand::Expander,
    intent,
    link::{TypeNames, order_and_cycles, type_reference},
    plain::PlainWriter,
};
use crate::{
    diagnostic::Diagnostic,
    limits::Size,
    model::{Document, NamedType},
    report::Report,
    yaml::Entry,
};

/// A schema of a tool.
#[derive(Clone, Copy)]
pub(crate) enum Root<'n> {
    Args(&'n Entry),
    Parameters(&'n Entry),
    Returns(&'n Entry),
}

/// What a document describes.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    NamedType,
    Arguments,
    Result,
}

/// The contract's named types, ready to be linked into each schema that uses them.
pub(crate) struct TypeTable<'n> {
    names: TypeNames<'n>,
    /// The example of each variable.
    variables: &'n Map,
    fragments: Vec<Fragment>,
    /// A type that is recursive, or that a reference points into, is not inlined.
    in_defs: Vec<bool>,
    /// Of each type, with the types inside it inlined.
    sizes: Vec<Size>,
    plain_writer: PlainWriter,
    /// Of all documents so far.
    total: Size,
}

impl<'n> TypeTable<'n> {
    pub(crate) fn new(entries: &'n [Entry], variables: &'n Map, report: &mut Report) -> Self {
        let names = TypeNames::new(
            entries
                .iter()
                .filter(|entry| check_name(entry, report))
                .collect(),
        );
        let expand = |entry: &&Entry| {
            let base = format!("/{TYPES_KEY}/{}", entry.key);
            let fragment = Expander::new(report, &names, base).schema_entry(entry);
            check::items(&fragment, report);
            fragment
        };
        let fragments: Vec<_> = names.entries.iter().map(expand).collect();
        let (order, mut in_defs) = order_and_cycles(&fragments);
        for used in fragments.iter().flat_map(|fragment| &fragment.uses) {
            in_defs[used.target] |= used.partial;
        }
        let mut type_table = Self {
            sizes: vec![Size::default(); fragments.len()],
            plain_writer: PlainWriter::default(),
            total: Size::default(),
            names,
            variables,
            fragments,
            in_defs,
        };
        // A type in a cycle may come before one that it uses, but then it does not inline it.
        for at in order {
            let (entry, fragment) = (type_table.names.entries[at], &type_table.fragments[at]);
            type_table.sizes[at] = type_table.inlined_size(fragment);
            if type_table
                .count_size(type_table.sizes[at], entry, report)
                .is_none()
            {
                break;
            }
            type_table.plain_writer.add_type(
                &entry.key,
                &type_table.fragments[at],
                type_table.in_defs[at],
            );
        }
        // The types are counted again as their documents are built.
        if type_table.total.check().is_ok() {
            type_table.total = Size::default();
        }
        type_table
    }

    /// Checks each named type by itself, and gives those that are sound.
    pub(crate) fn named_types(&mut self, report: &mut Report) -> Vec<NamedType> {
        let mut types = Vec::new();
        for (target, entry) in self.names.entries.clone().into_iter().enumerate() {
            let root = Fragment {
                json: Json::object([("$ref", type_reference(&entry.key).into())]),
                spans: [(String::new(), entry.key_span.clone())].into(),
                uses: vec![TypeReference {
                    target,
                    depth: 0,
                    partial: false,
                }],
                ..Fragment::default()
            };
            types.extend(
                self.build(root, entry, Usage::NamedType, report)
                    .map(|schema| NamedType {
                        name: entry.key.clone(),
                        name_span: entry.key_span.clone(),
                        schema,
                    }),
            );
        }
        types
    }

    /// Checks a tool's schema, and gives it if it is sound.
    pub(crate) fn document(&mut self, root: Root<'_>, report: &mut Report) -> Option<Document> {
        let expander = Expander::new(report, &self.names, String::new());
        let (entry, fragment) = match root {
            Root::Args(entry) => (entry, expander.fields_entry(entry)),
            Root::Parameters(entry) | Root::Returns(entry) => (entry, expander.schema_entry(entry)),
        };
        let usage = if matches!(root, Root::Returns(_)) {
            Usage::Result
        } else {
            Usage::Arguments
        };
        check::items(&fragment, report);
        self.build(fragment, entry, usage, report)
    }

    fn inlined_size(&self, fragment: &Fragment) -> Size {
        let mut size = Size::of(&fragment.json);
        for used in &fragment.uses {
            if !self.in_defs[used.target] {
                size += self.sizes[used.target].below(used.depth);
            }
        }
        size
    }

    /// Counts `size` against the limits. Only the first excess is reported.
    fn count_size(&mut self, size: Size, entry: &Entry, report: &mut Report) -> Option<()> {
        self.total.check().ok()?;
        self.total += size;
        self.total
            .check()
            .map_err(|limit| report.add(limit.diagnostic(entry.key_span.clone())))
            .ok()
    }

    /// The types that `root` uses, directly or not, in the order of `types`.
    fn reach(&self, root: &Fragment) -> Vec<usize> {
        let mut reached = HashSet::new();
        let mut pending: Vec<_> = root.uses.iter().collect();
        while let Some(used) = pending.pop() {
            if reached.insert(used.target) {
                pending.extend(&self.fragments[used.target].uses);
            }
        }
        let mut reached = Vec::from_iter(reached);
        reached.sort_unstable();
        reached
    }

    fn build(
        &mut self,
        root: Fragment,
        entry: &Entry,
        usage: Usage,
        report: &mut Report,
    ) -> Option<Document> {
        self.total.check().ok()?;
        let reached = self.reach(&root);
        let mut size = self.inlined_size(&root);
        let partial: HashSet<_> = root
            .uses
            .iter()
            .filter(|used| used.partial)
            .map(|used| used.target)
            .collect();
        let defined: Vec<_> = reached
            .iter()
            .filter(|at| self.in_defs[**at] || partial.contains(at))
            .collect();
        defined.iter().for_each(|at| size += self.sizes[**at]);
        self.count_size(size, entry, report)?;

        let name = |at: &usize| self.names.entries[*at].key.as_str();
        let mut shown = self
            .plain_writer
            .document(&root, &defined.into_iter().map(name).collect::<Vec<_>>());
        let has_errors = root.has_errors || reached.iter().any(|at| self.fragments[*at].has_errors);
        let (mut linked, mut spans) = (root.json, root.spans);
        if let Some(members) = linked.as_object_mut().filter(|_| !reached.is_empty()) {
            let types = reached
                .iter()
                .map(|at| (name(at), self.fragments[*at].json.clone()));
            members.insert(TYPES_KEY.into(), Json::object(types));
            spans.extend(
                reached
                    .iter()
                    .flat_map(|at| self.fragments[*at].spans.clone()),
            );
        }

        if usage == Usage::Result && !self.variables.is_empty() {
            (linked, shown) = (enum_from::removed(&linked), enum_from::removed(&shown));
        }

        let is_arguments = usage == Usage::Arguments;
        let errors_before = report.errors;
        let checked = check::LinkedSchema {
            json: &linked,
            spans: &spans,
        };
        if is_arguments {
            checked.descriptions(report);
            if !has_errors || shown.get("type").is_some() {
                checked.root_is_object(&shown, report);
            }
        }
        let compile = if is_arguments {
            Schema::compile_arguments
        } else {
            Schema::compile
        };
        let compiled = checked.compile(compile, report);
        let without_errors = compiled
            .as_ref()
            .filter(|_| !has_errors && report.errors == errors_before);
        intent::check(&checked, without_errors, report);
        let compiled = Arc::new(compiled?);
        self.count_size(Size::of_patterns(&compiled), entry, report)?;
        checked.values(&compiled, report);
        checked.aliases(&compiled, report);
        enum_from::check(&checked, &compiled, self.variables, report);
        let is_sound = !has_errors && report.errors == errors_before;
        is_sound.then(|| Document {
            linked,
            shown,
            compiled: compiled.bound(self.variables),
            spans,
        })
    }
}

fn check_name(entry: &Entry, report: &mut Report) -> bool {
    let name = entry.key.as_str();
    let help = if JSON_TYPES.contains(&name) {
        "choose another name: this one is a type of JSON Schema"
    } else if name.is_empty()
        || !name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c))
    {
        "use only letters, digits, `_`, `-` and `.`"
    } else {
        return true;
    };
    let message = format!("`{}` cannot be the name of a type", shortened(name));
    report.add(Diagnostic::error("invalid-name", message, entry.key_span.clone()).help(help));
    false
}
