//! Tells lists from tuples.

use super::{
    Kind, Shape,
    builder::{RuleRef, ShapeBuilder},
};
use crate::{
    rules::{Limit, Rule},
    types::Types,
};

/// Rust implements its traits for tuples up to this long.
const MAX_TUPLE: usize = 12;

impl ShapeBuilder<'_> {
    pub(super) fn array(&mut self, rule_refs: &[RuleRef]) -> Shape {
        let mut min = 0;
        let mut max = usize::MAX;
        let mut lists = Vec::new();
        for rule in self.rules(rule_refs) {
            match rule {
                Rule::Limit(Limit::MinItems(count)) => min = min.max(*count),
                Rule::Limit(Limit::MaxItems(count)) => max = max.min(*count),
                Rule::Items { prefix, rest } => {
                    if rest.is_some_and(|rest| self.nodes[rest].is_false()) {
                        max = max.min(prefix.len());
                    }
                    lists.push((prefix.clone(), *rest));
                }
                _ => {}
            }
        }
        let nodes_at = |index: usize| -> Vec<_> {
            let at = |(prefix, rest): &(Vec<_>, Option<_>)| prefix.get(index).copied().or(*rest);
            lists.iter().filter_map(at).collect()
        };
        let is_positional = lists.iter().any(|(prefix, _)| !prefix.is_empty());
        let kind = if !is_positional {
            Kind::List(self.shape_ref(&nodes_at(0)))
        } else if min == max && (1..=MAX_TUPLE).contains(&min) {
            let places = (0..min).map(|index| self.shape_ref(&nodes_at(index)));
            Kind::Tuple(places.collect())
        } else {
            let kind = Kind::List(self.shape_ref(&[]));
            return self.shape_with_rules(kind, Types::ARRAY, rule_refs, |_| true);
        };
        self.shape_with_rules(kind, Types::ARRAY, rule_refs, |rule| {
            !matches!(rule, Rule::Items { .. })
        })
    }
}
