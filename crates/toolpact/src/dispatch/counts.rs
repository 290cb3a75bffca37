//! Counts that outlive a `Conversation`, for adapters that open one for each request.

use std::sync::Arc;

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
