//! Turns `anyOf`, `oneOf` and type lists into variants.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::{
    Kind, Object, Shape, ShapeRef, Tag, Union,
    builder::{Conjunction, RuleRef, ShapeBuilder},
};
use crate::rules::{NodeId, Rule, Types};

/// Unions side by side multiply. Past this many variants, the later ones are only checked.
const MAX_PRODUCT: usize = 32;

impl ShapeBuilder<'_> {
    /// A union with one variant for each set of types.
    pub(super) fn by_type(&mut self, rule_refs: &[RuleRef], members: &[Types]) -> Shape {
        let mut variants = Vec::new();
        for &types in members {
            let shape = self.intern(Conjunction {
                rule_refs: rule_refs.to_vec(),
                types,
            });
            variants.push(ShapeRef::bare(shape));
        }
        self.of_variants(variants, false)
    }

    /// The shape for the first union whose branches differ in kind. Each variant is one branch
    /// together with all the other rules.
    pub(super) fn union(&mut self, conjunction: &Conjunction) -> Option<Shape> {
        let mut unions =
            conjunction
                .rule_refs
                .iter()
                .filter_map(|rule_ref| match self.rule(*rule_ref) {
                    Rule::Union {
                        branches,
                        exclusive,
                    } if !rule_ref.checked_only => Some((*rule_ref, branches, *exclusive)),
                    _ => None,
                });
        let sizes = unions.clone().map(|(_, branches, _)| branches.len().max(2));
        let is_too_wide = sizes.fold(1, usize::saturating_mul) > MAX_PRODUCT;
        let (own, branches, exclusive) =
            unions.find(|(_, branches, _)| self.changes_shape(&conjunction.rule_refs, branches))?;
        let branches = branches.clone();

        let others = conjunction
            .rule_refs
            .iter()
            .filter(|rule_ref| **rule_ref != own)
            .map(|&rule_ref| {
                let is_union = matches!(self.rule(rule_ref), Rule::Union { .. });
                RuleRef {
                    checked_only: rule_ref.checked_only || (is_union && is_too_wide),
                    ..rule_ref
                }
            });
        let others: IndexSet<_> = others.collect();
        let mut variants = Vec::new();
        for branch in branches {
            if !self.count_work(1) {
                break;
            }
            let mut rule_refs = others.clone();
            rule_refs.extend(self.rule_refs(&[branch]));
            let rule_refs = rule_refs.into_iter().collect();
            let shape = self.intern(Conjunction {
                rule_refs,
                types: conjunction.types,
            });
            variants.push(self.use_of(shape, &[branch]));
        }
        let mut shape = self.of_variants(variants, exclusive);
        if let Kind::Union(union) = &shape.kind {
            shape = self.as_one_scalar(union, conjunction).unwrap_or(shape);
            shape.rust_type_id = self.rust_type_id(conjunction);
        }
        Some(shape)
    }

    /// Whether the branches say what a value is, rather than only narrow it ("`id` or `url`").
    fn changes_shape(&self, rule_refs: &[RuleRef], branches: &[NodeId]) -> bool {
        if !self.count_work(rule_refs.len())
            || self
                .rules(rule_refs)
                .any(|rule| matches!(rule, Rule::Values(_)))
        {
            return false;
        }
        let listed = self.members(rule_refs);
        let has_fields = self.lists_properties(rule_refs);
        let (mut waiting, mut seen) = (branches.to_vec(), HashSet::new());
        while let Some(node) = waiting.pop().filter(|_| self.count_work(1)) {
            for rule in self.nodes[node]
                .rules
                .iter()
                .filter(|_| !seen.contains(&node))
            {
                let changes = match rule {
                    Rule::Members(members) if has_fields => members
                        .properties
                        .keys()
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

    fn of_variants(&mut self, mut variants: Vec<ShapeRef>, exclusive: bool) -> Shape {
        let mut types = Types::NONE;
        variants.retain(|variant| {
            let shape = self.build_now(variant.shape);
            types = types | shape.types;
            !matches!(shape.kind, Kind::Never)
        });
        match &variants[..] {
            [] => Shape::new(Kind::Never, types),
            [only] => self.build_now(only.shape).clone(),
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

    /// One shape for a union whose variants all have the same scalar type. The union stays on it as
    /// a rule.
    fn as_one_scalar(&mut self, union: &Union, conjunction: &Conjunction) -> Option<Shape> {
        let mut merged = Shape::new(Kind::Never, Types::NONE);
        let mut needs_check = false;
        let has_own_rust_type = |variant: &ShapeRef| {
            variant.own_type.is_some()
                || variant.nodes.iter().any(|id| self.nodes[*id].is_newtype())
        };
        if union.variants.iter().any(has_own_rust_type) {
            return None;
        }
        for variant in &union.variants {
            let shape = self.build_now(variant.shape);
            let is_choice = matches!(shape.kind, Kind::Enum(_));
            needs_check |= !is_choice || !shape.limits.is_empty() || !shape.rules.is_empty();
            match (&mut merged.kind, &shape.kind) {
                (Kind::Enum(all), Kind::Enum(values)) => {
                    needs_check |= !all.is_disjoint(values);
                    all.extend(values.iter().cloned());
                }
                (_, Kind::String) if shape.typed_format().is_some() => return None,
                (Kind::Never, Kind::Enum(_))
                | (Kind::Never | Kind::String, Kind::String)
                | (Kind::Never | Kind::Boolean, Kind::Boolean)
                | (Kind::Never | Kind::Integer, Kind::Integer)
                | (Kind::Never | Kind::Number, Kind::Number) => {
                    merged = Shape::new(shape.kind.clone(), shape.types);
                }
                _ => return None,
            }
        }
        Some(
            self.shape_with_rules(merged.kind, merged.types, &conjunction.rule_refs, |_| {
                needs_check
            }),
        )
    }
}

/// Finds the tag of each union. It runs last, when every field has its shape.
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
            let Kind::Enum(values) = &shapes[object.fields.get(key)?.shape_ref.shape].kind else {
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
