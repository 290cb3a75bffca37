//! A contract inside a program, read on first use.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, de::Error as _};
use toolpact_schema::{
    ArgumentError, Json, MAX_ARGUMENT_BYTES, Manifest, Origin, Provider, Repair, Schema, ShapeId,
    check_size,
    decode::{Decode, Slot, Token},
    summary, type_mismatch_error, unbound_error, unknown_tool,
};

use crate::dispatch::{Bindings, Declarations, RegistryError, ToolInfo};

/// The generated `Call`.
pub trait Calls: Sized + Send + 'static {
    /// Decodes a call of the tool at this index. In place, since it is as large as any tool's.
    fn decode(tool: usize, token: Token<'_>, call: &mut Option<Self>) -> Option<()>;
}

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

/// A slot that decodes the arguments of the tool at an index into a `Call`.
struct CallSlot<K>(usize, Option<K>);

impl<K: Calls> Slot for CallSlot<K> {
    #[inline]
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        // Known to be empty, it is overwritten without a copy on the side.
        if self.1.is_some() {
            self.1 = None;
        }
        K::decode(self.0, token, &mut self.1)
    }
}

#[inline]
pub(super) fn read_call<K: Calls>(
    schema: &Schema,
    strict: bool,
    tool: usize,
    text: &str,
    repairs: Option<&mut Vec<Repair>>,
) -> Result<K, ArgumentError> {
    let mut slot = CallSlot(tool, None);
    schema.fill(text, strict, &mut slot, repairs)?;
    slot.1.ok_or_else(type_mismatch_error)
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
            serde_json::from_str(self.text).expect("the build wrote this with the same type")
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

    /// Tells this contract from every other in the program, since each is a `static`.
    pub(super) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// The conversion of the generated `Variables`.
    pub fn bindings<const N: usize>(&self, values: [(&str, Json); N]) -> Bindings {
        let values = values
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value));
        Bindings {
            contract_id: self.id(),
            values: Arc::new(values.collect()),
        }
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
