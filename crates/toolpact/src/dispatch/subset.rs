//! Registries that offer only some of another's tools.

use std::{collections::HashSet, sync::Arc};

use toolpact_schema::nearest;

use super::{errors::RegistryError, info::ToolInfo, registry::Registry};

impl<C> Registry<C> {
    /// A registry with these tools alone, in their order here. No other can be called through it.
    pub fn only(
        &self,
        tools: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, RegistryError> {
        let mut kept = HashSet::new();
        let mut provider_tools = Vec::new();
        let mut seen = HashSet::new();
        for name in tools {
            let name = name.as_ref();
            if !self.has_provider_tool(name) {
                kept.insert(self.known_name(name)?);
            } else if seen.insert(name.to_owned()) {
                provider_tools.extend(self.provider_tools_named(name).cloned());
            }
        }
        Ok(Self {
            provider_tools: provider_tools.into(),
            ..self.subset(|tool| kept.contains(tool.name()))
        })
    }

    /// A registry with the tools that have this tag.
    pub fn tagged(&self, tag: &str) -> Result<Self, RegistryError> {
        let subset = self.subset(|tool| tool.tags().iter().any(|own| own == tag));
        if subset.tools.is_empty() {
            let known = self.tools().flat_map(ToolInfo::tags).map(String::as_str);
            return Err(RegistryError::UnknownTag {
                tag: tag.to_owned(),
                nearest: nearest(tag, known).map(str::to_owned),
            });
        }
        Ok(subset)
    }

    fn subset(&self, keep: impl Fn(&ToolInfo) -> bool) -> Self {
        let kept = self.tools.iter().filter(|(_, entry)| keep(&entry.info));
        let kept = kept.map(|(name, entry)| (name.clone(), entry.clone()));
        let mut subset = self.clone();
        subset.tools = Arc::new(kept.collect());
        Arc::make_mut(&mut subset.aliases).retain(|_, name| subset.tools.contains_key(name));
        subset.provider_tools = Arc::default();
        subset
    }
}
