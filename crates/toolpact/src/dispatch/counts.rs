//! Counts that outlive a `Conversation`, for adapters that open one for each request.

use std::sync::Arc;

use toolpact_manifest::Policy;

use super::{registry::Registry, usage::Counters};

/// One set of counts. Clones share it.
#[derive(Clone, Default)]
pub struct Counts(Arc<Counters>);

impl Counts {
    /// `registry`, holding all its conversations to these counts, unless it shares limits already.
    pub fn over<C>(&self, registry: &Registry<C>) -> Registry<C> {
        let mut registry = registry.clone();
        let shared = &mut registry.settings.shared_counters;
        shared.get_or_insert_with(|| self.0.clone());
        registry
    }
}

/// Whether `tool` has a limit, and each of the registry's conversations counts for itself.
pub fn counts_per_conversation<C>(registry: &Registry<C>, tool: &str) -> bool {
    let policy = registry.get(tool).map(|entry| entry.info.spec.policy);
    let has_limit = |policy: Policy| {
        policy.max_invocations.is_some() || policy.max_invocation_exceptions.is_some()
    };
    registry.shared_counters().is_none() && policy.is_some_and(has_limit)
}
