//! A contract inside a program, read on first use.

use std::{
    any::TypeId,
    fmt::Display,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Deserializer, de::Error as _};
use toolpact_manifest::{Manifest, Origin, Provider, Spec};
use toolpact_schema::{
    ArgumentError, Json, MAX_ARGUMENT_BYTES, Schema, ShapeId, check_size, decode::Decode,
    filled_in, placeholder_names, summary, type_mismatch_error, unbound_error, unknown_tool,
};

use crate::{
    dispatch::{Bindings, Declarations, RegistryError, ToolInfo},
    tool_error::ToolError,
    typed_call::{Calls, read_call},
};

/// The type of a field of the generated `Variables`.
pub trait VariableValue {
    /// A string, or a list of strings.
    fn into_json(self) -> Json;
}

impl VariableValue for String {
    fn into_json(self) -> Json {
        self.into()
    }
}

impl VariableValue for Vec<String> {
    fn into_json(self) -> Json {
        Json::array(self)
    }
}

/// The text of a [`Manifest`], which is parsed on first use.
pub struct Embedded {
    text: &'static str,
    parsed: OnceLock<Manifest>,
}

impl Embedded {
    /// Reads nothing yet.
    pub const fn new(text: &'static str) -> Self {
        Self {
            text,
            parsed: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn get(&self) -> &Manifest {
        self.parsed.get_or_init(|| {
            Manifest::parse(self.text).expect("the build wrote this with the same type")
        })
    }

    /// `Call::parse`, once the name has been looked up.
    #[inline]
    pub fn parse<K: Calls>(&self, tool: usize, arguments: &str) -> Result<K, ArgumentError> {
        check_size(arguments, MAX_ARGUMENT_BYTES)?;
        let spec = &self.get().tools[tool];
        let schema = spec.arguments.get();
        if !spec.variables.is_empty() && schema.has_list_variables() {
            return Err(unbound_error(&spec.variables));
        }
        read_call(schema, spec.strict, tool, arguments, None)
    }

    /// The tool that has this alias, or else the refusal of a name that is not in the contract.
    pub fn index_of_alias(&self, name: &str) -> Result<usize, ArgumentError> {
        let tools = &self.get().tools;
        let index = tools
            .iter()
            .position(|spec| spec.aliases.iter().any(|alias| alias == name));
        index.ok_or_else(|| unknown_tool(name, tools.iter().map(|spec| spec.name.as_str())))
    }

    /// `Call::declarations`.
    pub fn declarations(&self, provider: Provider) -> Result<Declarations, RegistryError> {
        let tools: Vec<_> = self
            .get()
            .tools
            .iter()
            .cloned()
            .map(ToolInfo::unregistered)
            .collect();
        Declarations::of(provider, tools.iter())
    }

    /// The error at this index of `errors`, with a value for each placeholder in order of first use.
    pub fn error(&self, index: usize, values: &[&dyn Display]) -> ToolError {
        let text = &self.get().errors[index];
        let names = placeholder_names(text);
        ToolError::for_model(filled_in(text, |name| {
            Some(values[names.get_index_of(name)?].to_string())
        }))
    }

    /// The entry at this index of `outputs`.
    pub fn output(&self, index: usize) -> &Arc<Spec> {
        &self.get().outputs[index]
    }

    /// Reads a generated type by the contract's rules, without repairs.
    pub fn deserialize<'de, T: Decode, D: Deserializer<'de>>(
        &self,
        origin: Origin,
        shape: ShapeId,
        deserializer: D,
    ) -> Result<T, D::Error> {
        self.decode(origin, shape, &Json::deserialize(deserializer)?)
            .map_err(|error| D::Error::custom(summary(&error)))
    }

    /// `Default` for a generated type. The build has checked `json` against the contract.
    ///
    /// # Panics
    ///
    /// An own type refuses one of the contract's defaults, which the test of own types reports.
    pub fn default_value<T: Decode>(&self, origin: Origin, shape: ShapeId, json: &str) -> T {
        let value = Json::parse(json).expect("the build wrote this");
        self.decode(origin, shape, &value).unwrap_or_else(|error| {
            panic!(
                "an own type refuses a default of the contract: {}",
                summary(&error)
            )
        })
    }

    pub(super) fn schema(&self, origin: Origin) -> &Schema {
        self.get()
            .schema(origin)
            .expect("the build took this origin from the manifest")
    }

    pub(super) fn decode<T: Decode>(
        &self,
        origin: Origin,
        shape: ShapeId,
        value: &Json,
    ) -> Result<T, ArgumentError> {
        let mut slot = None;
        self.schema(origin)
            .fill_from_tree(shape, value, true, &mut slot)?;
        slot.ok_or_else(type_mismatch_error)
    }
}

/// The conversion of the generated `Variables`.
pub fn bindings<K: Calls>(values: Vec<(&str, Json)>) -> Bindings {
    let values = values
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value));
    Bindings {
        call_type: TypeId::of::<K>(),
        values: Arc::new(values.collect()),
    }
}
