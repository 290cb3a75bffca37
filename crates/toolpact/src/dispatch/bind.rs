//! Gives a contract's variables their values.

use std::{any::TypeId, sync::Arc};

use indexmap::IndexSet;

use toolpact_manifest::{MAX_DESCRIPTION_LENGTH, Provider};
use toolpact_schema::{Map, with_values};

use super::{
    errors::RegistryError,
    info::{BoundTool, ToolInfo},
    registry::Registry,
    toolset::Entry,
};

/// The values of one contract's variables. Its generated `Variables` converts into this.
///
/// A `pattern` or a length beside `enum_from` does not shorten the list that is shown, and Anthropic gets no examples
/// of such a tool because it refuses one that the bound list lacks.
#[derive(Clone, Debug)]
pub struct Bindings {
    /// The contract's `Call`.
    pub(crate) call_type: TypeId,
    pub(crate) values: Arc<Map>,
}

impl Bindings {
    fn are_for(&self, tool: &ToolInfo) -> bool {
        let call_type = tool.origin.map(|origin| origin.call_type);
        !tool.spec.variables.is_empty() && call_type == Some(self.call_type)
    }
}

impl<C> Registry<C> {
    /// A registry whose tools are declared with these values, and accept no others. It is cheap
    /// enough to call for every request. With several contracts, bind the variables of each.
    ///
    /// An empty list withdraws each tool that requires one of its values.
    ///
    /// An empty list also withdraws a tool whose required argument is an array of its values or may be null, but a union
    /// that is merged into one object still shows the empty variant, whose calls are refused.
    ///
    /// # Errors
    ///
    /// The values make a description too long. Limits that only some providers have are checked
    /// by [`declarations`](Self::declarations).
    ///
    /// The registry has the contract under several prefixes, unless just one of them still lacks its
    /// values. Use [`bind_prefixed`](Self::bind_prefixed) then.
    pub fn bind(&self, variables: impl Into<Bindings>) -> Result<Self, RegistryError> {
        let bindings = variables.into();
        let all = self.prefixes(|tool| bindings.are_for(tool));
        let unbound = self.prefixes(|tool| bindings.are_for(tool) && tool.bound.is_none());
        match (&all[..], &unbound[..]) {
            ([], _) => self.bind_prefixed("", bindings),
            ([prefix], _) | (_, [prefix]) => self.bind_prefixed(prefix, bindings),
            _ => Err(RegistryError::WhichCopy { prefixes: all }),
        }
    }

    /// As [`bind`](Self::bind), for the copy of a contract that has this
    /// [prefix](crate::Toolset::prefixed). A copy without one has the prefix `""`.
    pub fn bind_prefixed(
        &self,
        prefix: &str,
        variables: impl Into<Bindings>,
    ) -> Result<Self, RegistryError> {
        let bindings = variables.into();
        let prefixes = self.prefixes(|tool| bindings.are_for(tool));
        if !prefixes.is_empty() && !prefixes.iter().any(|known| known == prefix) {
            return Err(RegistryError::WhichCopy { prefixes });
        }
        let mut registry = self.clone();
        let copy = (bindings.call_type, prefix.to_owned());
        registry.variables.insert(copy, bindings.values.clone());
        for Entry { info, .. } in Arc::make_mut(&mut registry.tools).values_mut() {
            if bindings.are_for(info) && info.prefix() == prefix {
                info.bound = Some(Arc::new(bound(info, &bindings.values)?));
            }
        }
        Ok(registry)
    }

    fn prefixes(&self, has_it: impl Fn(&ToolInfo) -> bool) -> Vec<String> {
        let tools = self.tools.values().map(|entry| &entry.info);
        let prefixes: IndexSet<_> = tools
            .filter(|tool| has_it(tool))
            .map(ToolInfo::prefix)
            .collect();
        prefixes.into_iter().map(str::to_owned).collect()
    }
}

pub(super) fn bound(tool: &ToolInfo, values: &Arc<Map>) -> Result<BoundTool, RegistryError> {
    let spec = &tool.spec;
    let description = with_values(&spec.description, values);
    let length = description.chars().count();
    if length > MAX_DESCRIPTION_LENGTH
        && (spec.portable || spec.declarations.contains_key(&Provider::Adaline))
    {
        return Err(RegistryError::TooLarge {
            tool: tool.name.clone(),
            what: "characters in its description",
            found: length,
            limit: MAX_DESCRIPTION_LENGTH,
        });
    }

    Ok(BoundTool {
        title: tool.written_title().map(|title| with_values(title, values)),
        description,
        arguments: spec.arguments.bound(values.clone()),
        is_withdrawn: spec.arguments.get().requires_empty_list(values),
        values: values.clone(),
    })
}
