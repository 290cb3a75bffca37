//! Turns `anyOf`, `oneOf` and type lists into variants.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::{
    Edge, Kind, Object, Shape, Tag, Union,
    shaper::{Atom, Demand, Shaper},
};
use crate::rules::{NodeId, Rule, Types};

/// Unions side by side multiply. Past this many variants, the later ones are only checked.
const MAX_PRODUCT: usize = 32;

impl Shaper<'_> {
    /// One variant per set of types.
    pub(super) fn by_type(&mut self, atoms: &[Atom], members: &[Types]) -> Shape {
        let mut variants = Vec::new();
        for &types in members {
            let shape = self.intern(Demand {
                atoms: atoms.to_vec(),
                types,
            });
            variants.push(Edge {
                shape,
                nodes: Vec::new(),
            });
        }
        self.of_variants(variants, false)
    }

    /// Joins the other rules to each branch of the first union that changes the shape.
    pub(super) fn union(&mut self, demand: &Demand) -> Option<Shape> {
        let mut unions = demand
            .atoms
            .iter()
            .filter_map(|atom| match self.rule(*atom) {
                Rule::Union {
                    branches,
                    exclusive,
                } if !atom.checked_only => Some((*atom, branches, *exclusive)),
                _ => None,
            });
        let sizes = unions.clone().map(|(_, branches, _)| branches.len().max(2));
        let is_too_wide = sizes.fold(1, usize::saturating_mul) > MAX_PRODUCT;
        let (own, branches, exclusive) =
            unions.find(|(_, branches, _)| self.changes_shape(&demand.atoms, branches))?;
        let branches = branches.clone();

        let others = demand
            .atoms
            .iter()
            .filter(|atom| **atom != own)
            .map(|&atom| {
                let is_union = matches!(self.rule(atom), Rule::Union { .. });
                Atom {
                    checked_only: atom.checked_only || (is_union && is_too_wide),
                    ..atom
                }
            });
        let others: IndexSet<_> = others.collect();
        let mut variants = Vec::new();
        for branch in branches {
            if !self.spend(1) {
                break;
            }
            let mut atoms = others.clone();
            atoms.extend(self.atoms(&[branch]));
            let atoms = atoms.into_iter().collect();
            let shape = self.intern(Demand {
                atoms,
                types: demand.types,
            });
            variants.push(Edge {
                shape,
                nodes: self.annotating(&[branch]),
            });
        }
        let mut shape = self.of_variants(variants, exclusive);
        if let Kind::Union(union) = &shape.kind {
            shape = self.as_one_scalar(union, demand).unwrap_or(shape);
            shape.layout = self.layout(demand);
        }
        Some(shape)
    }

    /// Whether the branches say what a value is, rather than only narrow it ("`id` or `url`").
    fn changes_shape(&self, atoms: &[Atom], branches: &[NodeId]) -> bool {
        if !self.spend(atoms.len())
            || self
                .rules(atoms)
                .any(|rule| matches!(rule, Rule::Values(_)))
        {
            return false;
        }
        let listed = self.members(atoms);
        let has_fields = self.lists_properties(atoms);
        let (mut waiting, mut seen) = (branches.to_vec(), HashSet::new());
        while let Some(node) = waiting.pop().filter(|_| self.spend(1)) {
            for rule in self.nodes[node]
                .rules
                .iter()
                .filter(|_| !seen.contains(&node))
            {
                let changes = match rule {
                    Rule::Members(members) if has_fields => (members.properties.keys())
                        .any(|key| listed.iter().all(|part| !part.properties.contains_key(key))),
                    Rule::Members(_) | Rule::Types(_) | Rule::Values(_) | Rule::Items { .. } => {
                        !has_fields
                    }
                    Rule::All(inner)
                    | Rule::Union {
                        branches: inner, ..
                    } => {
                        waiting.extend(inner);
                        false
                    }
                    _ => false,
                };
                if changes {
                    return true;
                }
            }
            seen.insert(node);
        }
        false
    }

    fn of_variants(&mut self, mut variants: Vec<Edge>, exclusive: bool) -> Shape {
        let mut types = Types::NONE;
        variants.retain(|variant| {
            let shape = self.force(variant.shape);
            types = types | shape.types;
            !matches!(shape.kind, Kind::Never)
        });
        match &variants[..] {
            [] => Shape::new(Kind::Never, types),
            [only] => self.force(only.shape).clone(),
            _ => Shape::new(
                Kind::Union(Union {
                    variants,
                    exclusive,
                    tag: None,
                }),
                types,
            ),
        }
    }

    /// Variants that Rust would hold alike are one type, and their union is only checked.
    fn as_one_scalar(&mut self, union: &Union, demand: &Demand) -> Option<Shape> {
        let mut merged = Shape::new(Kind::Never, Types::NONE);
        let mut needs_check = false;
        for variant in &union.variants {
            let shape = self.force(variant.shape);
            let is_choice = matches!(shape.kind, Kind::Choice(_));
            needs_check |= !is_choice || !shape.limits.is_empty() || !shape.rules.is_empty();
            match (&mut merged.kind, &shape.kind) {
                (Kind::Choice(all), Kind::Choice(values)) => {
                    needs_check |= !all.is_disjoint(values);
                    all.extend(values.iter().cloned());
                }
                (_, Kind::String) if shape.typed_format().is_some() => return None,
                (Kind::Never, Kind::Choice(_))
                | (Kind::Never | Kind::String, Kind::String)
                | (Kind::Never | Kind::Boolean, Kind::Boolean)
                | (Kind::Never | Kind::Integer, Kind::Integer)
                | (Kind::Never | Kind::Number, Kind::Number) => {
                    merged = Shape::new(shape.kind.clone(), shape.types);
                }
                _ => return None,
            }
        }
        Some(self.checked_by(merged.kind, merged.types, &demand.atoms, |_| needs_check))
    }
}

/// Runs last, when every field has its shape.
pub(super) fn find_tags(shapes: &mut [Shape]) {
    for id in 0..shapes.len() {
        let Kind::Union(union) = &shapes[id].kind else {
            continue;
        };
        let tag = find_tag(shapes, union);
        if let Kind::Union(union) = &mut shapes[id].kind {
            union.tag = tag;
        }
    }
}

fn find_tag(shapes: &[Shape], union: &Union) -> Option<Tag> {
    let variants = union
        .variants
        .iter()
        .map(|variant| &shapes[variant.shape])
        .enumerate();
    let objects = variants.filter(|(_, shape)| shape.types.overlaps(Types::OBJECT));
    let objects: Vec<(usize, &Object)> = objects
        .map(|(index, shape)| match &shape.kind {
            Kind::Object(object) => Some((index, object)),
            _ => None,
        })
        .collect::<Option<_>>()?;
    let [(_, first), _, ..] = objects[..] else {
        return None;
    };
    first.fields.keys().find_map(|key| {
        let mut variants = IndexMap::new();
        for (index, object) in &objects {
            let Kind::Choice(values) = &shapes[object.fields.get(key)?.edge.shape].kind else {
                return None;
            };
            if values
                .iter()
                .any(|value| variants.insert(value.clone(), *index).is_some())
            {
                return None;
            }
        }
        Some(Tag {
            key: key.clone(),
            required: objects
                .iter()
                .all(|(_, object)| object.fields[key].required),
            variants,
        })
    })
}
