//! A contract inside a program, read on first use.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, de::Error as _};
use toolpact_schema::{
    ArgumentError, Json, MAX_ARGUMENT_BYTES, Manifest, Origin, Provider, Repair, Schema, ShapeId,
    Spec, check_size,
    decode::{Decode, Slot, Token},
    summary, type_mismatch_error, unknown_tool,
};

use crate::dispatch::{Declarations, RegistryError};

/// The generated `Call`.
pub trait Calls: Sized + Send + 'static {
    /// Decodes a call of the tool at this index. In place, since it is as large as any tool's.
    fn decode(tool: usize, token: Token<'_>, call: &mut Option<Self>) -> Option<()>;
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
    spec: &Spec,
    tool: usize,
    text: &str,
    repairs: &mut Vec<Repair>,
) -> Result<K, ArgumentError> {
    let mut slot = CallSlot(tool, None);
    spec.arguments
        .get()
        .fill(text, spec.strict, &mut slot, repairs)?;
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
        read_call(&self.get().tools[tool], tool, arguments, &mut Vec::new())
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
        Declarations::new(
            provider,
            self.get()
                .tools
                .iter()
                .map(|spec| (spec.name.as_str(), &**spec)),
        )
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
