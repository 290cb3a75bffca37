//! Registries that offer only some of another's tools.

use std::sync::Arc;

use indexmap::IndexMap;
use toolpact_schema::nearest;

use super::{errors::RegistryError, info::ToolInfo, registry::Registry};

impl<C> Registry<C> {
    /// A registry with these tools alone, in their order here. No other can be called through it.
    pub fn only(
        &self,
        tools: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, RegistryError> {
        let mut is_kept = vec![false; self.tools.len()];
        for name in tools {
            is_kept[self.index_of(name.as_ref())?] = true;
        }
        Ok(self.subset(|index, _| is_kept[index]))
    }

    /// A registry with the tools that have this tag.
    pub fn tagged(&self, tag: &str) -> Result<Self, RegistryError> {
        let subset = self.subset(|_, tool| tool.tags().iter().any(|own| own == tag));
        if subset.tools.is_empty() {
            let known = self.tools().flat_map(ToolInfo::tags).map(String::as_str);
            return Err(RegistryError::UnknownTag {
                tag: tag.to_owned(),
                nearest: nearest(tag, known).map(str::to_owned),
            });
        }
        Ok(subset)
    }

    fn subset(&self, keep: impl Fn(usize, &ToolInfo) -> bool) -> Self {
        let kept = self
            .tools
            .iter()
            .enumerate()
            .filter(|(index, (_, entry))| keep(*index, &entry.info));
        let tools: IndexMap<_, _> = kept
            .map(|(_, (name, entry))| (name.clone(), entry.clone()))
            .collect();
        let is_kept = |(_, name): &(&String, &String)| tools.contains_key(*name);
        let aliases = self
            .aliases
            .iter()
            .filter(is_kept)
            .map(|(alias, name)| (alias.clone(), name.clone()));
        Self {
            aliases: Arc::new(aliases.collect()),
            tools: Arc::new(tools),
            ..self.clone()
        }
    }
}
