//! Walks the old and the new Rust types of a tool side by side.

use std::collections::{HashMap, HashSet};

use toolpact_build::__private::layout::{Body, Field, FieldStorage, ItemId, Layout, Type};
use toolpact_schema::child_pointer;

use crate::diff::{Aspect, code};

/// As many as the comparison of schemas reports for one type.
const MAX_PATHS: usize = 20;

/// One difference between the old and the new generated Rust.
pub struct RustChange {
    /// The tool's name.
    pub tool: String,
    /// As in a [`Change`](crate::diff::Change).
    pub path: String,
    /// `None` for a type's new name, which no change in meaning causes.
    pub(super) aspect: Option<Aspect>,
    pub message: String,
    /// Whether a typical handler stops compiling.
    pub breaks_rust: bool,
}

/// Collects the differences between the old and the new Rust types of one tool.
pub(super) struct TypeWalker<'a> {
    tool: &'a str,
    layouts: [&'a Layout; 2],
    is_result: bool,
    in_progress: Vec<[ItemId; 2]>,
    visits: HashMap<[ItemId; 2], usize>,
    pub(super) differences: Vec<RustChange>,
}

/// A type without its aliases, and how many `Option`s stand around it.
fn peel<'a>(layout: &'a Layout, mut ty: &'a Type) -> (&'a Type, usize) {
    let mut options = 0;
    loop {
        ty = match ty {
            Type::Option(inner) => {
                options += 1;
                inner
            }
            Type::Item(id) => match &layout.items[*id].body {
                Body::Alias(inner) => inner,
                _ => return (ty, options),
            },
            _ => return (ty, options),
        }
    }
}

impl<'a> TypeWalker<'a> {
    pub(super) fn new(tool: &'a str, layouts: [&'a Layout; 2]) -> Self {
        Self {
            tool,
            layouts,
            is_result: false,
            in_progress: Vec::new(),
            visits: HashMap::new(),
            differences: Vec::new(),
        }
    }

    pub(super) fn results(&mut self, old: &Type, new: &Type) {
        self.is_result = true;
        self.visits.clear();
        self.types("/returns", old, new);
    }

    pub(super) fn add(&mut self, path: &str, aspect: Aspect, message: &str) {
        self.differences.push(RustChange {
            tool: self.tool.to_owned(),
            path: path.to_owned(),
            aspect: Some(aspect),
            message: message.to_owned(),
            breaks_rust: true,
        });
    }

    pub(super) fn types(&mut self, path: &str, old: &Type, new: &Type) {
        self.ty(path, (old, 0), (new, 0));
    }

    /// Each type comes with the `Option`s that its field adds.
    fn ty(&mut self, path: &str, old: (&Type, usize), new: (&Type, usize)) {
        let (from, before) = peel(self.layouts[0], old.0);
        let (to, after) = peel(self.layouts[1], new.0);
        if before + old.1 != after + new.1 {
            self.add(path, Aspect::Presence, "gained or lost an `Option`");
        }
        match (from, to) {
            (Type::Primitive(from), Type::Primitive(to)) if from == to => {}
            (Type::Own(from), Type::Own(to))
                if self.layouts[0].own_types[*from].path == self.layouts[1].own_types[*to].path => {
            }
            (Type::List(from), Type::List(to)) | (Type::Map(from), Type::Map(to)) => {
                self.types(&format!("{path}/*"), from, to)
            }
            (Type::Tuple(from), Type::Tuple(to)) if from.len() == to.len() => {
                for (index, (from, to)) in from.iter().zip(to).enumerate() {
                    self.types(&format!("{path}/{index}"), from, to);
                }
            }
            (Type::Item(from), Type::Item(to)) => {
                let pair = [*from, *to];
                let count = self.visits.entry(pair).or_default();
                if *count < MAX_PATHS && !self.in_progress.contains(&pair) {
                    *count += 1;
                    self.in_progress.push(pair);
                    self.items(path, pair);
                    self.in_progress.pop();
                }
            }
            _ => self.add(path, Aspect::Type, "has another type"),
        }
    }

    fn items(&mut self, path: &str, pair: [ItemId; 2]) {
        let [old, new] = [0, 1].map(|side| &self.layouts[side].items[pair[side]]);
        let [from, to] = [old, new].map(|item| {
            let steps = item.module.iter().chain([&item.name]);
            Vec::from_iter(steps.cloned()).join("::")
        });
        // The arguments keep their name through an alias.
        if from != to && path != "/args" {
            self.differences.push(RustChange {
                tool: self.tool.to_owned(),
                path: path.to_owned(),
                aspect: None,
                message: format!("the type {} is now {}", code(from), code(to)),
                // A handler names what it builds or matches.
                breaks_rust: self.is_result || matches!(old.body, Body::Enum(_) | Body::Union(_)),
            });
        }
        match (&old.body, &new.body) {
            (
                Body::Struct { fields, extra },
                Body::Struct {
                    fields: new_fields,
                    extra: new_extra,
                },
            ) => {
                self.fields(path, fields, new_fields);
                match (extra, new_extra) {
                    (Some((_, from)), Some((_, to))) => self.types(path, from, to),
                    (None, None) => {}
                    (None, _) if !self.is_result => {}
                    _ => self.add(
                        &format!("{path}/*"),
                        Aspect::Existence,
                        "gained or lost the field for other keys",
                    ),
                }
            }
            (Body::Enum(from), Body::Enum(to)) => {
                let [from, to] =
                    [from, to].map(|values| values.iter().map(|value| &*value.name).collect());
                self.variants(path, from, to);
            }
            (Body::Union(from), Body::Union(to)) => {
                for variant in from {
                    if let Some(counterpart) = to.iter().find(|other| other.name == variant.name) {
                        self.types(path, &variant.ty, &counterpart.ty);
                    }
                }
                let [from, to] = [from, to]
                    .map(|variants| variants.iter().map(|variant| &*variant.name).collect());
                self.variants(path, from, to);
            }
            (Body::Newtype(from), Body::Newtype(to))
            | (Body::Validated(from), Body::Validated(to)) => self.types(path, from, to),
            _ => self.add(path, Aspect::Type, "has another type"),
        }
    }

    fn variants(&mut self, path: &str, old: HashSet<&str>, new: HashSet<&str>) {
        if !old.is_subset(&new) || (!self.is_result && old != new) {
            self.add(path, Aspect::Type, "the enum has other variants");
        }
    }

    fn fields(&mut self, path: &str, old: &[Field], new: &[Field]) {
        fn ty(field: &Field) -> Option<(&Type, usize)> {
            let is_optional = !matches!(field.storage, FieldStorage::Always(_));
            Some((field.storage.stored_type()?, is_optional.into()))
        }

        // A handler knows a field by its Rust name, whatever a model calls it.
        let mut unmatched: HashMap<_, _> = new.iter().map(|field| (&field.name, field)).collect();
        for field in old {
            let path = child_pointer(path, &field.wire);
            let counterpart = unmatched.remove(&field.name);
            if counterpart.is_none() && ty(field).is_some() {
                let message = format!("the field {} is gone", code(&field.name));
                self.add(&path, Aspect::Existence, &message);
            }
            match (ty(field), counterpart.map(ty)) {
                (Some(from), Some(Some(to))) => self.ty(&path, from, to),
                (_, None) | (None, Some(None)) => {}
                _ => self.add(&path, Aspect::Type, "has another type"),
            }
        }
        for field in new {
            if self.is_result && unmatched.contains_key(&field.name) && ty(field).is_some() {
                let message = format!("the field {} is new", code(&field.name));
                let path = child_pointer(path, &field.wire);
                self.add(&path, Aspect::Existence, &message);
            }
        }
    }
}
