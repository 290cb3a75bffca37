//! Turns `anyOf`, `oneOf` and type lists into variants.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{
    Kind, Shape, ShapeRef, Union,
    builder::{RuleRef, ShapeBuilder},
};
use crate::{
    rules::{NodeId, Rule},
    types::Types,
};

/// Unions side by side multiply. Past this many variants, the later ones are only checked.
const MAX_PRODUCT: usize = 32;

impl ShapeBuilder<'_> {
    /// A union with one variant for each set of types.
    pub(super) fn by_type(&mut self, rule_refs: &[RuleRef], members: &[Types]) -> Shape {
        let variant = |types: &Types| ShapeRef::bare(self.intern(rule_refs.to_vec(), *types));
        let variants = members.iter().map(variant).collect();
        self.of_variants(variants, false)
    }

    /// The shape for the first union whose branches differ in kind. Each variant is one branch
    /// together with all the other rules.
    pub(super) fn union(&mut self, rule_refs: &[RuleRef], types: Types) -> Option<Shape> {
        let mut unions = rule_refs.iter().filter_map(|own| match self.rule(*own) {
            Rule::Union {
                branches,
                exclusive,
            } if !own.checked_only => Some((*own, branches, *exclusive)),
            _ => None,
        });
        let sizes = unions.clone().map(|(_, branches, _)| branches.len().max(2));
        let is_too_wide = sizes.fold(1, usize::saturating_mul) > MAX_PRODUCT;
        let (own, branches, exclusive) =
            unions.find(|(_, branches, _)| self.changes_shape(rule_refs, branches))?;
        let branches = branches.clone();

        let mut others = IndexSet::new();
        for mut other in rule_refs.iter().copied().filter(|other| *other != own) {
            other.checked_only |= is_too_wide && matches!(self.rule(other), Rule::Union { .. });
            others.insert(other);
        }
        let mut variants = Vec::new();
        for branch in branches {
            if !self.count_work(1) {
                break;
            }
            let mut rule_refs = others.clone();
            rule_refs.extend(self.rule_refs(&[branch]));
            let shape = self.intern(Vec::from_iter(rule_refs), types);
            variants.push(self.use_of(shape, &[branch]));
        }
        let mut shape = self.of_variants(variants, exclusive);
        if let Kind::Union(union) = &shape.kind {
            shape = self.as_one_scalar(union, rule_refs).unwrap_or(shape);
            shape.rust_type_id = self.rust_type_id(rule_refs, types);
        }
        Some(shape)
    }

    /// Whether the branches say what a value is, rather than only narrow it ("`id` or `url`").
    fn changes_shape(&self, rule_refs: &[RuleRef], branches: &[NodeId]) -> bool {
        let lists_values = |rule: &Rule| matches!(rule, Rule::Values(_));
        if !self.count_work(rule_refs.len()) || self.rules(rule_refs).any(lists_values) {
            return false;
        }
        let listed = self.members(rule_refs);
        let has_fields = self.lists_properties(rule_refs);
        let mut waiting = branches.to_vec();
        let mut seen = HashSet::new();
        while let Some(node) = waiting.pop().filter(|_| self.count_work(1)) {
            if !seen.insert(node) {
                continue;
            }
            for rule in &self.nodes[node].rules {
                let changes = match rule {
                    Rule::Members(members) if has_fields => members
                        .properties
                        .keys()
                        .any(|key| listed.iter().all(|part| !part.properties.contains_key(key))),
                    Rule::Members(_) | Rule::Types(_) | Rule::Values(_) | Rule::Items { .. } => {
                        !has_fields
                    }
                    Rule::All(branches) | Rule::Union { branches, .. } => {
                        waiting.extend(branches);
                        false
                    }
                    _ => false,
                };
                if changes {
                    return true;
                }
            }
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
            _ => {
                let union = Union {
                    variants,
                    exclusive,
                    tag: None,
                };
                Shape::new(Kind::Union(union), types)
            }
        }
    }

    /// One shape for a union whose variants all have the same scalar type. The union stays on it as
    /// a rule.
    fn as_one_scalar(&mut self, union: &Union, rule_refs: &[RuleRef]) -> Option<Shape> {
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
        Some(self.shape_with_rules(merged.kind, merged.types, rule_refs, |_| needs_check))
    }
}
