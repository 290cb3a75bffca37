//! Which changes to a contract stop a handler from compiling.
//!
//! The handler in mind reads arguments field by field, matches enums in full and builds results.

use std::collections::{HashMap, HashSet};

use toolpact::__private::child_pointer;
use toolpact_contract::{
    Contract, Diagnostic,
    diff::{Aspect, Change, code},
};

use crate::layout::{Body, Field, Holding, ItemId, Layout, Type, lay_out};

/// As many as the comparison of schemas reports for one type.
const MAX_PLACES: usize = 20;

/// A difference in generated code that no change in meaning accounts for.
pub struct RustChange {
    /// The tool's name.
    pub tool: String,
    /// As in a [`Change`].
    pub path: String,
    /// What differs.
    pub message: String,
}

/// Sets `breaks_rust` on the changes between two contracts, and gives what else differs in Rust.
pub fn mark_breaks(
    old: &Contract,
    new: &Contract,
    changes: &mut [Change],
) -> Result<Vec<RustChange>, Vec<Diagnostic>> {
    let (before, after) = (lay_out(old)?, lay_out(new)?);
    let positions = |contract: &Contract| -> HashMap<String, usize> {
        contract
            .tools
            .iter()
            .map(|tool| tool.name.clone())
            .zip(0..)
            .collect()
    };
    let (old_tools, new_tools) = (positions(old), positions(new));
    let mut at: HashMap<_, Vec<&mut Change>> = HashMap::new();
    for change in changes {
        let has_method = |contract: &Contract, names: &Layout, index: Option<&usize>| {
            index.is_some_and(|at| {
                !contract.tools[*at].policy.declaration_only || names.tools[*at].predicate.is_some()
            })
        };
        change.breaks_rust = change.path.is_empty()
            && (has_method(old, &before, old_tools.get(&change.tool))
                || has_method(new, &after, new_tools.get(&change.tool)));
        at.entry((change.tool.clone(), change.path.clone()))
            .or_default()
            .push(change);
    }

    let mut others = Vec::new();
    for (tool, names) in old.tools.iter().zip(&before.tools) {
        let Some(&index) = new_tools.get(&tool.name) else {
            continue;
        };
        let (new_tool, new_names) = (&new.tools[index], &after.tools[index]);
        let is_handled = !new_tool.policy.declaration_only;
        let mut walk = Walk {
            layouts: [&before, &after],
            is_result: false,
            open: Vec::new(),
            visits: HashMap::new(),
            breaks: Vec::new(),
        };
        for (path, aspect, differs) in [
            (
                "/sync",
                Aspect::Other,
                is_handled && tool.sync != new_tool.sync,
            ),
            (
                "/declaration_only",
                Aspect::Other,
                is_handled == tool.policy.declaration_only,
            ),
            (
                "/approval_mode",
                Aspect::Other,
                names.predicate.is_some() != new_names.predicate.is_some(),
            ),
            (
                "/x-rust-name",
                Aspect::Other,
                names.method != new_names.method,
            ),
            (
                "/returns",
                Aspect::Existence,
                is_handled && names.returns.is_some() != new_names.returns.is_some(),
            ),
        ] {
            if differs {
                walk.add(path, Some(aspect), "the method changed".into());
            }
        }
        walk.types("/args", &names.arguments, &new_names.arguments);
        if let Some((from, to)) = names.returns.as_ref().zip(new_names.returns.as_ref()) {
            (walk.is_result, walk.visits) = (true, HashMap::new());
            walk.types("/returns", from, to);
        }
        for Break {
            path,
            aspect,
            message,
        } in walk.breaks
        {
            let here = at
                .get_mut(&(tool.name.clone(), path.clone()))
                .into_iter()
                .flatten();
            let causes = here.filter(|change| Some(change.aspect) == aspect);
            if causes.map(|change| change.breaks_rust = true).count() == 0 {
                others.push(RustChange {
                    tool: tool.name.clone(),
                    path,
                    message,
                });
            }
        }
    }
    Ok(others)
}

struct Break {
    path: String,
    /// `None` for a type's new name, which breaks only code that spells it out.
    aspect: Option<Aspect>,
    message: String,
}

struct Walk<'a> {
    layouts: [&'a Layout; 2],
    is_result: bool,
    open: Vec<[ItemId; 2]>,
    visits: HashMap<[ItemId; 2], usize>,
    breaks: Vec<Break>,
}

/// A type without its aliases, and how many `Option`s stand around it.
fn core<'a>(layout: &'a Layout, mut held: &'a Type) -> (&'a Type, usize) {
    let mut options = 0;
    loop {
        held = match held {
            Type::Option(inner) => {
                options += 1;
                inner
            }
            Type::Item(id) => match &layout.items[*id].body {
                Body::Alias(inner) => inner,
                _ => return (held, options),
            },
            _ => return (held, options),
        }
    }
}

impl Walk<'_> {
    fn add(&mut self, path: &str, aspect: Option<Aspect>, message: String) {
        self.breaks.push(Break {
            path: path.to_owned(),
            aspect,
            message,
        });
    }

    fn types(&mut self, path: &str, old: &Type, new: &Type) {
        self.held(path, (old, 0), (new, 0));
    }

    /// Each type comes with the `Option`s that its field adds.
    fn held(&mut self, path: &str, old: (&Type, usize), new: (&Type, usize)) {
        let ((from, before), (to, after)) =
            (core(self.layouts[0], old.0), core(self.layouts[1], new.0));
        if before + old.1 != after + new.1 {
            self.add(
                path,
                Some(Aspect::Presence),
                "gained or lost an `Option`".into(),
            );
        }
        match (from, to) {
            (Type::Leaf(from), Type::Leaf(to)) if from == to => {}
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
                if *count < MAX_PLACES && !self.open.contains(&pair) {
                    *count += 1;
                    self.open.push(pair);
                    self.items(path, pair);
                    self.open.pop();
                }
            }
            _ => self.add(path, Some(Aspect::Type), "has another type".into()),
        }
    }

    fn items(&mut self, path: &str, pair: [ItemId; 2]) {
        let [old, new] = [0, 1].map(|side| &self.layouts[side].items[pair[side]]);
        let [from, to] = [old, new].map(|item| {
            [&item.module[..], std::slice::from_ref(&item.name)]
                .concat()
                .join("::")
        });
        // The arguments keep their name through an alias.
        if from != to && path != "/args" {
            self.add(
                path,
                None,
                format!("the type {} is now {}", code(from), code(to)),
            );
        }
        match (&old.body, &new.body) {
            (
                Body::Record { fields, extra },
                Body::Record {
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
                        Some(Aspect::Existence),
                        "gained or lost the field for other keys".into(),
                    ),
                }
            }
            (Body::Choice(from), Body::Choice(to)) => {
                let [from, to] =
                    [from, to].map(|values| values.iter().map(|value| &*value.name).collect());
                self.variants(path, from, to);
            }
            (Body::Union(from), Body::Union(to)) => {
                for variant in from {
                    if let Some(heir) = to.iter().find(|heir| heir.name == variant.name) {
                        self.types(path, &variant.holds, &heir.holds);
                    }
                }
                let [from, to] = [from, to]
                    .map(|variants| variants.iter().map(|variant| &*variant.name).collect());
                self.variants(path, from, to);
            }
            (Body::Wrapper(from), Body::Wrapper(to)) => self.types(path, from, to),
            _ => self.add(path, Some(Aspect::Type), "has another type".into()),
        }
    }

    fn variants(&mut self, path: &str, old: HashSet<&str>, new: HashSet<&str>) {
        if !old.is_subset(&new) || (!self.is_result && old != new) {
            self.add(
                path,
                Some(Aspect::Type),
                "the enum has other variants".into(),
            );
        }
    }

    fn fields(&mut self, path: &str, old: &[Field], new: &[Field]) {
        fn held(field: &Field) -> Option<(&Type, usize)> {
            let is_optional = !matches!(field.holding, Holding::Always(_));
            Some((field.holding.held()?, is_optional.into()))
        }

        let mut heirs: HashMap<_, _> = new.iter().map(|field| (&field.wire, field)).collect();
        for field in old {
            let path = child_pointer(path, &field.wire);
            let heir = heirs.remove(&field.wire);
            if heir.is_none_or(|heir| heir.name != field.name) && held(field).is_some() {
                self.add(
                    &path,
                    Some(Aspect::Existence),
                    format!("the field {} is gone", code(&field.name)),
                );
            }
            match (held(field), heir.map(held)) {
                (Some(from), Some(Some(to))) => self.held(&path, from, to),
                (_, None) | (None, Some(None)) => {}
                _ => self.add(&path, Some(Aspect::Type), "has another type".into()),
            }
        }
        for field in new.iter().filter(|field| heirs.contains_key(&field.wire)) {
            if self.is_result && held(field).is_some() {
                let message = format!("the field {} is new", code(&field.name));
                self.add(
                    &child_pointer(path, &field.wire),
                    Some(Aspect::Existence),
                    message,
                );
            }
        }
    }
}
