//! The contract's named types, and the documents that are built on them.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, PoisonError},
};

use toolpact_schema::{JSON_TYPES, Json, Map, Schema, TYPES_KEY, shortened};

use super::{
    Fragment, TypeReference, enum_from,
    expand::Expander,
    link::{TypeNames, order_and_cycles, type_reference},
    merged_fields,
    plain::PlainWriter,
    rust_keys,
};
use crate::{
    codes::Lint,
    limits::Size,
    lints,
    model::{Document, LinkedSchema, NamedType, Spans},
    parallel::check_each,
    report::Report,
    source::Span,
    variables::Examples,
    yaml::Entry,
};

/// A schema of a tool.
#[derive(Clone, Copy)]
pub(crate) enum Root<'n> {
    /// With the tool's `extends`.
    Args(&'n Entry, Option<&'n Entry>),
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
    pub(crate) variables: &'n Examples,
    /// Whether each argument must have a description.
    pub(crate) requires_descriptions: bool,
    fragments: Vec<Fragment>,
    /// The indexes of the types, each after those that it inlines.
    order: Vec<usize>,
    /// A type that is recursive, or that a reference points into, is not inlined.
    in_defs: Vec<bool>,
    /// Of each type, with the types inside it inlined.
    sizes: Vec<Size>,
    plain_writer: PlainWriter,
    spans: Arc<HashMap<String, Span>>,
    /// The document of each type that has been checked and is sound.
    documents: Vec<Option<Document>>,
    /// Of all documents so far.
    total: Mutex<Size>,
}

impl<'n> TypeTable<'n> {
    pub(crate) fn new(entries: &'n [Entry], variables: &'n Examples, report: &mut Report) -> Self {
        let names = TypeNames::new(
            entries
                .iter()
                .filter(|entry| check_name(entry, report))
                .collect(),
        );
        let expand = |entry: &&Entry, report: &mut Report| {
            let base = format!("/{TYPES_KEY}/{}", entry.key);
            lints::variables::in_item(&entry.value, &variables.values, report);
            Expander::new(report, &names, base).schema_entry(entry)
        };
        let mut fragments = check_each(&names.entries, report, expand);
        let spans = fragments
            .iter_mut()
            .flat_map(|fragment| std::mem::take(&mut fragment.spans))
            .collect();
        let (order, mut in_defs) = order_and_cycles(&fragments);
        for used in fragments.iter().flat_map(|fragment| &fragment.uses) {
            in_defs[used.target] |= used.partial;
        }
        let mut type_table = Self {
            sizes: vec![Size::default(); fragments.len()],
            plain_writer: PlainWriter::default(),
            spans: Arc::new(spans),
            documents: Vec::new(),
            total: Mutex::default(),
            requires_descriptions: true,
            names,
            variables,
            fragments,
            in_defs,
            order: order.clone(),
        };
        // A type in a cycle may come before one that it uses, but then it does not inline it.
        for at in order {
            let entry = type_table.names.entries[at];
            let fragment = &type_table.fragments[at];
            type_table.sizes[at] = type_table.inlined_size(fragment);
            if type_table
                .count_size(type_table.sizes[at], &entry.key_span, report)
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
        if type_table.is_within_limits() {
            type_table.total = Mutex::default();
        }
        type_table
    }

    /// Checks each named type by itself, and gives those that are sound.
    pub(crate) fn named_types(&mut self, report: &mut Report) -> Vec<NamedType> {
        let entries = Vec::from_iter(self.names.entries.iter().copied().enumerate());
        self.documents = check_each(&entries, report, |&(target, entry), report| {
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
            self.build(root, entry, Usage::NamedType, report)
        });
        let named = |((_, entry), schema): (&(usize, &Entry), &Option<Document>)| {
            Some(NamedType {
                name: entry.key.clone(),
                name_span: entry.key_span.clone(),
                schema: schema.clone()?,
            })
        };
        entries
            .iter()
            .zip(&self.documents)
            .filter_map(named)
            .collect()
    }

    /// Checks a tool's schema, and gives it if it is sound.
    pub(crate) fn document(&self, root: Root<'_>, report: &mut Report) -> Option<Document> {
        let expander = Expander::new(report, &self.names, String::new());
        let (entry, fragment) = match root {
            Root::Args(entry, extends) => (entry, expander.fields_entry(entry, extends)),
            Root::Parameters(entry) | Root::Returns(entry) => (entry, expander.schema_entry(entry)),
        };
        let usage = if matches!(root, Root::Returns(_)) {
            Usage::Result
        } else {
            Usage::Arguments
        };
        self.build(fragment, entry, usage, report)
    }

    pub(crate) fn has_type(&self, name: &str) -> bool {
        self.names.index(name).is_some()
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
    pub(crate) fn count_size(&self, size: Size, span: &Span, report: &mut Report) -> Option<()> {
        let mut total = self.total.lock().unwrap_or_else(PoisonError::into_inner);
        total.check().ok()?;
        *total += size;
        total
            .check()
            .map_err(|limit| report.add(limit.diagnostic(span.clone())))
            .ok()
    }

    fn is_within_limits(&self) -> bool {
        self.total
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .check()
            .is_ok()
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

    /// `root` with the `reached` types under its `$types`.
    fn linked(&self, root: &Fragment, reached: &[usize]) -> Json {
        let mut linked = root.json.clone();
        if let Some(members) = linked.as_object_mut().filter(|_| !reached.is_empty()) {
            let types = reached
                .iter()
                .map(|at| (self.name(*at), self.fragments[*at].json.clone()));
            members.insert(TYPES_KEY.into(), Json::object(types));
        }
        linked
    }

    /// The document of the named type, if `root` says nothing but that name.
    fn only_type(&self, root: &Fragment) -> Option<&Document> {
        let [
            TypeReference {
                target,
                depth: 0,
                partial: false,
            },
        ] = root.uses[..]
        else {
            return None;
        };
        let is_bare = root.json.as_object()?.len() == 1 && !root.has_errors;
        self.documents.get(target)?.as_ref().filter(|_| is_bare)
    }

    fn name(&self, index: usize) -> &'n str {
        &self.names.entries[index].key
    }

    /// The linked and the shown form of a schema in which `fields` are merged with other fields.
    fn with_merged_fields(
        &self,
        root: &Fragment,
        reached: &[usize],
        defined: &[&str],
        linked: &LinkedSchema<'_>,
    ) -> Option<(Json, Json)> {
        let fragments = || reached.iter().map(|at| &self.fragments[*at]).chain([root]);
        fragments().find(|fragment| !fragment.closed_by_fields.is_empty())?;
        let hosts = fragments().flat_map(|fragment| &fragment.merges);
        let mut pointers = merged_fields::incomplete_parts(linked, hosts);
        pointers.retain(|pointer| {
            fragments().any(|fragment| fragment.closed_by_fields.contains(pointer))
        });
        pointers.iter().next()?;

        let open = |fragment: &Fragment| Fragment {
            json: merged_fields::opened(&fragment.json, &fragment.base, &pointers),
            ..fragment.clone()
        };
        let mut writer = PlainWriter::default();
        let mut types = Map::new();
        for &at in self
            .order
            .iter()
            .filter(|at| reached.binary_search(at).is_ok())
        {
            let fragment = open(&self.fragments[at]);
            writer.add_type(self.name(at), &fragment, self.in_defs[at]);
            types.insert(self.name(at).to_owned(), fragment.json);
        }
        let mut root = open(root);
        let shown = merged_fields::flattened(&writer.document(&root, defined));
        if let Some(members) = root.json.as_object_mut().filter(|_| !types.is_empty()) {
            members.insert(TYPES_KEY.into(), types.into());
        }
        Some((root.json, shown))
    }

    fn build(
        &self,
        mut root: Fragment,
        entry: &Entry,
        usage: Usage,
        report: &mut Report,
    ) -> Option<Document> {
        self.is_within_limits().then_some(())?;
        let reached = self.reach(&root);
        let partial = root.uses.iter().filter(|used| used.partial);
        let partial: HashSet<_> = partial.map(|used| used.target).collect();
        let mut defined = reached.clone();
        defined.retain(|at| self.in_defs[*at] || partial.contains(at));
        let mut size = self.inlined_size(&root);
        defined.iter().for_each(|at| size += self.sizes[*at]);
        self.count_size(size, &entry.key_span, report)?;

        let spans = Spans {
            of_root: std::mem::take(&mut root.spans),
            of_types: self.spans.clone(),
        };
        // Most results are one named type, which has been compiled and checked already.
        if let Some(named) = self
            .only_type(&root)
            .filter(|_| usage == Usage::Result && self.variables.values.is_empty())
        {
            let document = Document {
                spans,
                ..named.clone()
            };
            let checked = LinkedSchema {
                json: &document.linked,
                spans: &document.spans,
            };
            lints::schema::required_values(&checked, &document.compiled, report);
            return Some(document);
        }

        let defined: Vec<_> = defined.into_iter().map(|at| self.name(at)).collect();
        let linked = self.linked(&root, &reached);
        let as_written = LinkedSchema {
            json: &linked,
            spans: &spans,
        };
        let (mut linked, mut shown) = self
            .with_merged_fields(&root, &reached, &defined, &as_written)
            .unwrap_or_else(|| (linked.clone(), self.plain_writer.document(&root, &defined)));
        if usage == Usage::Result && !self.variables.values.is_empty() {
            (linked, shown) = (enum_from::removed(&linked), enum_from::removed(&shown));
        }
        self.count_size(
            self.variables.size_in_schema(&shown),
            &entry.key_span,
            report,
        )?;

        let has_errors = root.has_errors || reached.iter().any(|at| self.fragments[*at].has_errors);
        let is_arguments = usage == Usage::Arguments;
        let errors_before = report.errors;
        let checked = LinkedSchema {
            json: &linked,
            spans: &spans,
        };
        if is_arguments {
            if self.requires_descriptions {
                lints::schema::descriptions(&checked, report);
            }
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
        let known = report.diagnostics.len();
        let only_type = (usage == Usage::NamedType).then_some(entry.key.as_str());
        lints::schema::check(&checked, without_errors, only_type, report);
        // A lint that has named the keyword at fault is more use than one on the whole value.
        let is_explained = report.diagnostics[known..].iter().any(|found| {
            matches!(
                Lint::of(found),
                Some(Lint::Unsatisfiable | Lint::UnknownRequired | Lint::FormatConflict)
            )
        });
        if let Some(compiled) =
            without_errors.filter(|_| !is_explained && usage != Usage::NamedType)
        {
            lints::schema::required_values(&checked, compiled, report);
        }
        let compiled = Arc::new(compiled?);
        self.count_size(Size::of_patterns(&compiled), &entry.key_span, report)?;
        checked.values(&compiled, report);
        checked.aliases(&compiled, report);
        checked.references(&compiled, &shown, report);
        rust_keys::check_standard_types(&checked, &compiled, report);
        enum_from::check(&checked, &compiled, &self.variables.values, report);
        let is_sound = !has_errors && report.errors == errors_before;
        is_sound.then(|| Document {
            linked,
            shown,
            compiled: compiled.bound(&self.variables.values),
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
    report.error("invalid-name", &entry.key_span, &message, help);
    false
}
