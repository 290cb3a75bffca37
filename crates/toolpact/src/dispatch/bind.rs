//! Gives a contract's variables their values.

use std::sync::Arc;

use toolpact_schema::{MAX_DESCRIPTION_LENGTH, Map, Provider, with_values};

use super::{
    errors::RegistryError,
    info::{BoundTool, ToolInfo},
    registry::Registry,
};

/// The values of one contract's variables. Its generated `Variables` converts into this.
#[derive(Clone, Debug)]
pub struct Bindings {
    /// As in [`ToolInfo`].
    pub(crate) contract_id: usize,
    pub(crate) values: Arc<Map>,
}

impl<C> Registry<C> {
    /// A registry whose tools are declared with these values, and accept no others. It is cheap
    /// enough to call for every request. With several contracts, bind the variables of each.
    ///
    /// An empty list withdraws each tool that requires one of its values.
    ///
    /// # Errors
    ///
    /// The values make a description too long. Limits that only some providers have are checked
    /// by [`declarations`](Self::declarations).
    pub fn bind(&self, variables: impl Into<Bindings>) -> Result<Self, RegistryError> {
        let Bindings {
            contract_id,
            values,
        } = variables.into();
        let mut registry = self.clone();
        let tools = Arc::make_mut(&mut registry.tools)
            .values_mut()
            .map(|entry| &mut entry.info);
        for tool in
            tools.filter(|tool| tool.contract_id == contract_id && !tool.spec.variables.is_empty())
        {
            tool.bound = Some(Arc::new(bound(tool, &values)?));
        }
        Ok(registry)
    }
}

fn bound(tool: &ToolInfo, values: &Arc<Map>) -> Result<BoundTool, RegistryError> {
    let spec = &tool.spec;
    let description = with_values(&spec.description, values);
    let length = description.chars().count();
    if length > MAX_DESCRIPTION_LENGTH
        && (spec.portable || spec.declarations.contains_key(&Provider::Adaline))
    {
        let (tool, what) = (tool.name.clone(), "characters in its description");
        return Err(RegistryError::TooLarge {
            tool,
            what,
            found: length,
            limit: MAX_DESCRIPTION_LENGTH,
        });
    }
    Ok(BoundTool {
        description,
        arguments: spec.arguments.bound(values.clone()),
        is_withdrawn: spec.arguments.get().requires_empty_list(values),
        values: values.clone(),
    })
}
