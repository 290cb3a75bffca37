//! Decides which traits each item gets, from `x-rust-derive`.

use std::collections::BTreeSet;

use quote::ToTokens;
use toolpact_contract::{Contract, Diagnostic, Span};
use toolpact_schema::{Json, nearest, quoted, shortened};

use super::{
    Body, FieldStorage, Item, ItemId, Layout, OwnTypeId, Trait, Type, own_types::parse_rust,
};

/// The traits of one struct or enum, beside `Serialize` and `Deserialize`.
#[derive(Default)]
pub struct Derives {
    /// Those that go into `#[derive]`.
    pub traits: BTreeSet<Trait>,
    /// Those that it has if all of `opaque_types` do, which only the compiler can tell.
    pub conditional: BTreeSet<Trait>,
    pub opaque_types: Vec<OwnTypeId>,
    /// The paths of other crates' derive macros.
    pub macros: BTreeSet<String>,
    /// The JSON that `Default` reads.
    pub default: Option<Json>,
}

impl Derives {
    /// A derived `Debug` would show secrets.
    fn write_debug_if(&mut self, has_secrets: bool) {
        if has_secrets && self.traits.remove(&Trait::Debug) {
            self.conditional.insert(Trait::Debug);
        }
    }
}

/// One entry of an `x-rust-derive` that stands on a schema.
pub(super) struct DeriveRequest {
    pub(super) ty: Type,
    pub(super) name: String,
    pub(super) span: Span,
}

/// What an entry of `x-rust-derive` names.
enum Derive {
    Trait(Trait),
    Default,
    /// `Serialize` or `Deserialize`, which every type has already.
    Serde,
    Macro(syn::Path),
}

impl Derive {
    fn parse(text: &str, span: &Span) -> Result<Self, Box<Diagnostic>> {
        let has_no_arguments = |path: &syn::Path| {
            path.segments
                .iter()
                .all(|segment| segment.arguments.is_none())
        };
        let path = parse_rust::<syn::Path>(text).filter(has_no_arguments);
        let segments: Vec<_> = path
            .iter()
            .flat_map(|path| &path.segments)
            .map(|segment| segment.ident.to_string())
            .collect();
        let known = match &segments[..] {
            [name] => Self::named(name),
            [root, .., name] if ["std", "core", "serde"].contains(&root.as_str()) => {
                Self::named(name)
            }
            _ => path.map(Self::Macro),
        };
        known.ok_or_else(|| {
            let names = Trait::ALL.map(Trait::name);
            let help = match nearest(text, names.iter().map(String::as_str).chain(["Default"])) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "write `Eq`, `Hash`, `Ord`, `Copy` or `Default`, or a macro's path such as `schemars::JsonSchema`".into(),
            };
            let message = format!("{} cannot be derived", quoted(text));
            Box::new(Diagnostic::error("invalid-rust-derive", message, span.clone()).help(help))
        })
    }

    fn named(name: &str) -> Option<Self> {
        match name {
            "Default" => Some(Self::Default),
            "Serialize" | "Deserialize" => Some(Self::Serde),
            _ => Trait::ALL
                .into_iter()
                .find(|known| known.name() == name)
                .map(Self::Trait),
        }
    }
}

impl Layout {
    /// Sets the derives of every item and of `Call`, and reports those that cannot be.
    pub(super) fn add_derives(
        &mut self,
        contract: &Contract,
        requests: &[DeriveRequest],
    ) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for DeriveRequest { ty, name, span } in requests {
            match Derive::parse(name, span).map(|derive| self.require(contract, ty, derive)) {
                Ok(Ok(())) => {}
                Ok(Err(reason)) => {
                    let message = format!("this type cannot have `{}`: {reason}", shortened(name));
                    let help = "remove it here; in the contract's own `x-rust-derive`, it skips such types";
                    errors.push(
                        Diagnostic::error("invalid-rust-derive", message, span.clone()).help(help),
                    );
                }
                Err(error) => errors.push(*error),
            }
        }
        let mut everywhere = Vec::from(Trait::BASIC);
        for (name, span) in &contract.derives {
            match Derive::parse(name, span) {
                Ok(Derive::Trait(wanted)) => everywhere.extend(wanted.with_supertraits()),
                Ok(other) => {
                    for item in &mut self.items {
                        // An error only means that this item is skipped.
                        item.add_derive(contract, &other).ok();
                    }
                }
                Err(error) => errors.push(*error),
            }
        }
        for id in 0..self.items.len() {
            let wanted = match self.items[id].body {
                Body::Enum(_) | Body::Validated(_) => &Trait::ALL[..],
                _ => &everywhere,
            };
            let mut derives = std::mem::take(&mut self.items[id].derives);
            self.add_possible(&[&Type::Item(id)], wanted, &mut derives);
            derives.write_debug_if(self.items[id].masked.contains(&true));
            self.items[id].derives = derives;
        }
        let arguments: Vec<_> = self.tools.iter().map(|tool| &tool.arguments).collect();
        let mut derives = Derives::default();
        self.add_possible(&arguments, &everywhere, &mut derives);
        derives.write_debug_if(self.tools.iter().any(|tool| tool.hides_arguments));
        self.call_derives = derives;
        errors
    }

    /// Adds those of `wanted` that a type which holds `roots` can have.
    fn add_possible(&self, roots: &[&Type], wanted: &[Trait], derives: &mut Derives) {
        derives.opaque_types = self.opaque_types(roots.iter().copied());
        for &wanted in wanted {
            if derives.traits.contains(&wanted)
                || self.obstacle(roots.iter().copied(), wanted).is_some()
            {
                continue;
            }
            if derives.opaque_types.is_empty() {
                derives.traits.insert(wanted)
            } else {
                derives.conditional.insert(wanted)
            };
        }
    }

    /// Gives `ty` the derive, or says why it cannot have it.
    fn require(&mut self, contract: &Contract, ty: &Type, derive: Derive) -> Result<(), String> {
        if let Derive::Trait(wanted) = derive
            && let Some(obstacle) = self.obstacle([ty], wanted)
        {
            return Err(obstacle);
        }
        let items = self
            .parts([ty])
            .into_iter()
            .filter_map(|part| match part.ty {
                Type::Item(id) if !matches!(self.items[*id].body, Body::Alias(_)) => Some(*id),
                _ => None,
            });
        let items: Vec<ItemId> = items.collect();
        let targets = match derive {
            // A type has one of these only if all that it holds does.
            Derive::Trait(_) | Derive::Serde => &items[..],
            Derive::Default | Derive::Macro(_) => items
                .get(..1)
                .ok_or("no struct or enum is generated for it")?,
        };
        targets
            .iter()
            .try_for_each(|id| self.items[*id].add_derive(contract, &derive))
    }
}

impl Item {
    fn add_derive(&mut self, contract: &Contract, derive: &Derive) -> Result<(), String> {
        match derive {
            Derive::Trait(wanted) => self.derives.traits.extend(wanted.with_supertraits()),
            Derive::Default => self.derives.default = Some(self.default_value(contract)?),
            Derive::Macro(path) => {
                self.derives
                    .macros
                    .insert(path.to_token_stream().to_string());
            }
            Derive::Serde => {}
        }
        Ok(())
    }

    /// The type's own `default`, or else the object in which every field is left out.
    fn default_value(&self, contract: &Contract) -> Result<Json, String> {
        let (origin, shape) = self.origin;
        let document = contract.documents().find(|(own, _)| *own == origin);
        let schema = &document.expect("an item comes from a document").1.compiled;
        let value = match (&self.written_default, &self.body) {
            (Some(value), _) => value.clone(),
            (None, Body::Struct { fields, .. }) => {
                let mut tags = Vec::new();
                for field in fields {
                    match &field.storage {
                        FieldStorage::Tag(value) => tags.push((&field.wire, value.as_str().into())),
                        _ if field.required => {
                            return Err(format!(
                                "the field `{}` is required, and has no default",
                                field.name
                            ));
                        }
                        _ => {}
                    }
                }
                Json::object(tags)
            }
            (None, _) => return Err("it has no `default`".into()),
        };
        let is_valid = schema.reading_with_defaults(shape, &value).is_some();
        is_valid
            .then_some(value)
            .ok_or_else(|| "its rules refuse a value that has only the defaults".into())
    }
}
