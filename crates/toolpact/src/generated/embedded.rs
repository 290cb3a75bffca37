//! A contract inside a program, read on first use.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, de::Error as _};
use toolpact_schema::{
    ArgumentError, Json, MAX_ARGUMENT_BYTES, Manifest, Origin, Provider, Repair, ShapeId, Spec,
    check_size,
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

    /// The refusal of a name that is not in the contract.
    pub fn unknown_tool(&self, name: &str) -> ArgumentError {
        unknown_tool(name, self.get().tools.iter().map(|spec| spec.name.as_str()))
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
        let mut slot = None;
        let filled = self.fill(origin, shape, &Json::deserialize(deserializer)?, &mut slot);
        filled
            .and_then(|()| slot.ok_or_else(type_mismatch_error))
            .map_err(|error| D::Error::custom(summary(&error)))
    }

    fn fill(
        &self,
        origin: Origin,
        shape: ShapeId,
        value: &Json,
        slot: &mut dyn Slot,
    ) -> Result<(), ArgumentError> {
        let contract = self.get();
        let schema = match origin {
            Origin::Type(index) => &contract.types[index],
            Origin::Arguments(index) => &contract.tools[index].arguments,
            Origin::Returns(index) => contract.tools[index]
                .returns
                .as_ref()
                .ok_or_else(type_mismatch_error)?,
        };
        schema
            .get()
            .fill_from_tree(shape, value, true, slot)
            .map(drop)
    }
}
