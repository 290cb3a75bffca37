//! The standard traits that a generated type can have, and what keeps a type from having one.

use std::collections::HashSet;

use super::{Body, ItemId, Layout, OwnTypeId, Primitive, Type};

/// A trait that a struct or an enum has if all its fields do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trait {
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
}

impl Trait {
    pub(super) const ALL: [Self; 8] = [
        Self::Clone,
        Self::Copy,
        Self::Debug,
        Self::PartialEq,
        Self::Eq,
        Self::Hash,
        Self::PartialOrd,
        Self::Ord,
    ];

    /// Those that every generated type has without being asked.
    pub(super) const BASIC: [Self; 3] = [Self::Clone, Self::Debug, Self::PartialEq];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// This trait, and those that Rust demands beside it.
    pub(super) fn with_supertraits(self) -> Vec<Self> {
        match self {
            Self::Copy => vec![Self::Clone, self],
            Self::Eq | Self::PartialOrd => vec![Self::PartialEq, self],
            Self::Ord => vec![Self::PartialEq, Self::Eq, Self::PartialOrd, self],
            Self::Clone | Self::Debug | Self::PartialEq | Self::Hash => vec![self],
        }
    }
}

/// A type that stands somewhere inside another.
pub(super) struct Part<'a> {
    pub(super) ty: &'a Type,
    /// The innermost field or variant that holds it, as an item and an index into its types.
    holder: Option<(ItemId, usize)>,
}

impl Layout {
    /// `roots` and all that they hold, nearest first. Each item is opened once.
    pub(super) fn parts<'a>(&'a self, roots: impl IntoIterator<Item = &'a Type>) -> Vec<Part<'a>> {
        let mut parts: Vec<_> = roots
            .into_iter()
            .map(|ty| Part { ty, holder: None })
            .collect();
        let mut opened = HashSet::new();
        let mut next = 0;
        while let Some(&Part { ty, holder }) = parts.get(next) {
            next += 1;
            match ty {
                Type::Option(ty) | Type::Boxed(ty) | Type::List(ty) | Type::Map(ty) => {
                    parts.push(Part { ty, holder })
                }
                Type::Tuple(items) => parts.extend(items.iter().map(|ty| Part { ty, holder })),
                Type::Item(id) if opened.insert(*id) => {
                    let body = &self.items[*id].body;
                    let has_members = matches!(body, Body::Struct { .. } | Body::Union(_));
                    for (index, ty) in body.types().into_iter().enumerate() {
                        let holder = has_members.then_some((*id, index)).or(holder);
                        parts.push(Part { ty, holder });
                    }
                }
                Type::Item(_) | Type::Primitive(_) | Type::Own(_) => {}
            }
        }
        parts
    }

    /// The own types inside `roots` whose traits only the compiler knows.
    pub(super) fn opaque_types<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Type>,
    ) -> Vec<OwnTypeId> {
        if self.own_types.iter().all(|own| own.is_number()) {
            return Vec::new();
        }
        let own = self
            .parts(roots)
            .into_iter()
            .filter_map(|part| match part.ty {
                Type::Own(id) if !self.own_types[*id].is_number() => Some(*id),
                _ => None,
            });
        let mut found: Vec<_> = own.collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Why a type that holds `roots` cannot have the trait, if something is in the way.
    pub(super) fn obstacle<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Type>,
        wanted: Trait,
    ) -> Option<String> {
        if Trait::BASIC.contains(&wanted) {
            return None;
        }
        self.parts(roots).into_iter().find_map(|part| {
            let what = self.lacking(part.ty, wanted)?;
            Some(match part.holder {
                Some((item, index)) => format!("{} holds {what}", self.member_name(item, index)),
                None => format!("it holds {what}"),
            })
        })
    }

    /// Words for `ty` if it lacks the trait, whatever it holds.
    fn lacking(&self, ty: &Type, wanted: Trait) -> Option<&'static str> {
        let is_float = match ty {
            Type::Own(id) => self.own_types[*id].is_float(),
            other => *other == Type::Primitive(Primitive::Number),
        };
        let holds_itself = |id: &ItemId| {
            self.parts(self.items[*id].body.types())
                .iter()
                .any(|part| part.ty == ty)
        };
        match (ty, wanted) {
            (_, Trait::Eq | Trait::Hash | Trait::Ord) if is_float => {
                Some("a floating-point number")
            }
            (Type::Primitive(Primitive::Any), Trait::Copy | Trait::PartialOrd | Trait::Ord) => {
                Some("any JSON value")
            }
            (Type::Primitive(Primitive::String), Trait::Copy) => Some("a string"),
            (Type::List(_) | Type::Map(_), Trait::Copy) => Some("a list or a map"),
            (Type::Item(id), Trait::Copy) if holds_itself(id) => Some("a type that holds itself"),
            _ => None,
        }
    }

    fn member_name(&self, item: ItemId, index: usize) -> String {
        let item = &self.items[item];
        let kind = if matches!(item.body, Body::Union(_)) {
            "variant"
        } else {
            "field"
        };
        format!(
            "the {kind} `{}` of `{}`",
            item.body.member_names()[index],
            item.name
        )
    }
}
