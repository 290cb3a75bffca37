//! Registries that offer only some of another's tools.

use std::{collections::HashSet, sync::Arc};

use toolpact_schema::nearest;

use super::{
    errors::RegistryError, info::ToolInfo, provider_tools::name_or_type, registry::Registry,
};

impl<C> Registry<C> {
    /// A registry with these tools alone, in their order here. No other can be called through it.
    pub fn only(
        &self,
        tools: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, RegistryError> {
        let declarations = self.provider_tools.iter();
        let of_providers: HashSet<_> = declarations
            .filter_map(|(_, declaration)| name_or_type(declaration))
            .collect();
        let mut kept = HashSet::new();
        let mut kept_of_providers = HashSet::new();
        for name in tools {
            let name = name.as_ref();
            let is_ours = self.tools.contains_key(self.current_name(name));
            match of_providers.get(name) {
                Some(name) if !is_ours => kept_of_providers.insert(*name),
                _ => kept.insert(self.known_name(name)?),
            };
        }
        Ok(self.subset(|tool| kept.contains(tool.name()), &kept_of_providers))
    }

    /// A registry with the tools that have this tag.
    pub fn tagged(&self, tag: &str) -> Result<Self, RegistryError> {
        let subset = self.subset(
            |tool| tool.tags().iter().any(|own| own == tag),
            &HashSet::new(),
        );
        if subset.tools.is_empty() {
            let known = self.tools().flat_map(ToolInfo::tags).map(String::as_str);
            return Err(RegistryError::UnknownTag {
                tag: tag.to_owned(),
                nearest: nearest(tag, known).map(str::to_owned),
            });
        }
        Ok(subset)
    }

    fn subset(&self, keep: impl Fn(&ToolInfo) -> bool, kept_of_providers: &HashSet<&str>) -> Self {
        let kept = self.tools.iter().filter(|(_, entry)| keep(&entry.info));
        let kept = kept.map(|(name, entry)| (name.clone(), entry.clone()));
        let mut subset = self.clone();
        subset.tools = Arc::new(kept.collect());
        Arc::make_mut(&mut subset.aliases).retain(|_, name| subset.tools.contains_key(name));

        let declarations = self.provider_tools.iter().cloned();
        let (kept, left_out): (Vec<_>, Vec<_>) = declarations.partition(|(_, declaration)| {
            name_or_type(declaration).is_some_and(|name| kept_of_providers.contains(name))
        });
        subset.provider_tools = kept.into();
        Arc::make_mut(&mut subset.left_out_provider_tools).extend(left_out);
        subset
    }
}
