//! The list of tools that goes into a request.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, value::RawValue};
use toolpact_schema::{
    Json, MAX_STRICT_OPTIONAL_FIELDS, MAX_STRICT_TOOLS, MAX_STRICT_UNIONS, Provider, Spec, renamed,
    without_output_schema,
};

use super::errors::RegistryError;

/// A JSON array with one declaration per tool, in a provider's form.
///
/// `Display`, [`as_str`](Self::as_str) and serializing to text with serde_json give the exact bytes
/// that the build checked.
#[derive(Clone, Debug)]
pub struct Declarations {
    list: Box<RawValue>,
    each: Vec<Box<RawValue>>,
}

impl Declarations {
    pub(crate) fn new<'a>(
        provider: Provider,
        tools: impl Iterator<Item = (&'a str, &'a Spec)> + Clone,
    ) -> Result<Self, RegistryError> {
        let each = tools
            .clone()
            .map(|(name, spec)| declaration(provider, name, spec));
        let each = each.collect::<Result<Vec<_>, _>>()?;
        if provider == Provider::Anthropic {
            check_budgets(tools.map(|(_, spec)| spec))?;
        }
        let list = serde_json::value::to_raw_value(&each).expect("JSON serializes");
        Ok(Self { list, each })
    }

    /// The array, as text.
    pub fn as_str(&self) -> &str {
        self.list.get()
    }

    /// Each tool's declaration, as text.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.each.iter().map(|declaration| declaration.get())
    }

    /// The array as a `Value`. That sorts keys, and so reorders the fields that the model sees,
    /// unless serde_json's `preserve_order` feature is on.
    pub fn to_value(&self) -> Value {
        Value::Array(
            self.each
                .iter()
                .map(|declaration| parsed(declaration).to_value())
                .collect(),
        )
    }
}

fn parsed(declaration: &RawValue) -> Json {
    Json::parse(declaration.get()).expect("a declaration nests no deeper than a document may")
}

/// For a tool whose results no longer have the form of its `returns`.
pub(super) fn withdraw_output_schemas(spec: &mut Spec) {
    for declaration in spec.declarations.values_mut() {
        *declaration = without_output_schema(parsed(declaration)).to_raw();
    }
}

fn declaration(
    provider: Provider,
    name: &str,
    spec: &Spec,
) -> Result<Box<RawValue>, RegistryError> {
    match spec.declarations.get(&provider) {
        None => Err(RegistryError::UnlistedProvider {
            tool: name.to_owned(),
            provider,
        }),
        Some(built) if name == spec.name => Ok(built.clone()),
        Some(built) => Ok(renamed(provider, parsed(built), name).to_raw()),
    }
}

fn check_budgets<'a>(tools: impl Iterator<Item = &'a Spec>) -> Result<(), RegistryError> {
    let costs: Vec<_> = tools
        .filter(|spec| spec.strict)
        .map(|spec| spec.strict_cost)
        .collect();
    let budgets = [
        ("strict tools", costs.len(), MAX_STRICT_TOOLS),
        (
            "optional fields in strict tools",
            costs.iter().map(|cost| cost.0).sum(),
            MAX_STRICT_OPTIONAL_FIELDS,
        ),
        (
            "unions in strict tools",
            costs.iter().map(|cost| cost.1).sum(),
            MAX_STRICT_UNIONS,
        ),
    ];
    match budgets.into_iter().find(|(_, found, limit)| found > limit) {
        Some((what, found, limit)) => Err(RegistryError::OverBudget {
            provider: Provider::Anthropic,
            what,
            found,
            limit,
        }),
        None => Ok(()),
    }
}

impl fmt::Display for Declarations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Declarations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}
