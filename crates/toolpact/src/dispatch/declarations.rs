//! The list of tools that goes into a request.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, value::RawValue};
use toolpact_schema::{
    Excess, Json, MAX_STRICT_OPTIONAL_FIELDS, MAX_STRICT_TOOLS, MAX_STRICT_UNIONS, Provider, Spec,
    bound_declaration, deferred, renamed, without_output_schema,
};

use super::{errors::RegistryError, info::ToolInfo};

/// A JSON array with one declaration per tool, in a provider's form.
///
/// `Display`, [`as_str`](Self::as_str) and serializing to text with serde_json give the exact bytes
/// that the build checked.
#[derive(Clone, Debug)]
pub struct Declarations {
    provider: Provider,
    list: Box<RawValue>,
    each: Vec<Box<RawValue>>,
    /// How many at the end are marked with `defer_loading`.
    hidden_count: usize,
}

impl Declarations {
    /// Declares all of `tools`.
    pub(crate) fn of<'a>(
        provider: Provider,
        tools: impl Iterator<Item = &'a ToolInfo> + Clone,
    ) -> Result<Self, RegistryError> {
        let each = tools.clone().map(|tool| declaration(provider, tool));
        Self::new(provider, each.collect::<Result<_, _>>()?, 0, tools)
    }

    /// `tools` are those that `each` declares.
    pub(super) fn new<'a>(
        provider: Provider,
        each: Vec<Box<RawValue>>,
        hidden_count: usize,
        tools: impl Iterator<Item = &'a ToolInfo>,
    ) -> Result<Self, RegistryError> {
        if provider == Provider::Anthropic {
            check_budgets(tools.map(|tool| &*tool.spec))?;
        }
        Ok(Self {
            provider,
            list: as_list(&each),
            each,
            hidden_count,
        })
    }

    /// Marks the end of the list for the prompt cache of Anthropic or Bedrock. Other providers need
    /// no mark, and get none. Anthropic refuses one on a deferred tool, so it goes on the last other.
    #[must_use]
    pub fn with_cache_mark(mut self) -> Self {
        let of_type = |name: &str| Json::object([("type", name.into())]);
        let shown_count = self.each.len() - self.hidden_count;
        let Some(last) = self.each[..shown_count].last_mut() else {
            return self;
        };
        let mut members = parsed(last).as_object().cloned().unwrap_or_default();
        if self.provider == Provider::Anthropic {
            members
                .entry("cache_control".into())
                .or_insert(of_type("ephemeral"));
            *last = Json::from(members).to_raw();
        } else if self.provider == Provider::Bedrock && !members.contains_key("cachePoint") {
            self.each
                .push(Json::object([("cachePoint", of_type("default"))]).to_raw());
        }
        Self {
            list: as_list(&self.each),
            ..self
        }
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

fn as_list(each: &[Box<RawValue>]) -> Box<RawValue> {
    serde_json::value::to_raw_value(each).expect("JSON serializes")
}

fn built<'a>(
    provider: Provider,
    name: &str,
    spec: &'a Spec,
) -> Result<&'a RawValue, RegistryError> {
    let built = spec.declarations.get(&provider).map(Box::as_ref);
    built.ok_or_else(|| RegistryError::UnlistedProvider {
        tool: name.to_owned(),
        provider,
    })
}

pub(super) fn declaration(
    provider: Provider,
    tool: &ToolInfo,
) -> Result<Box<RawValue>, RegistryError> {
    let built = built(provider, &tool.name, &tool.spec)?;
    tool.check_bound()?;
    if tool.name == tool.spec.name && tool.bound.is_none() {
        return Ok(built.to_owned());
    }
    let mut declaration = renamed(provider, parsed(built), &tool.name);
    if let Some(bound) = &tool.bound {
        declaration = bound_declaration(provider, declaration, tool.spec.strict, &bound.values)
            .map_err(|Excess { what, found, limit }| RegistryError::TooLarge {
                tool: tool.name.clone(),
                what,
                found,
                limit,
            })?;
    }
    Ok(declaration.to_raw())
}

pub(super) fn deferred_declaration(
    provider: Provider,
    tool: &ToolInfo,
) -> Result<Box<RawValue>, RegistryError> {
    Ok(deferred(provider, parsed(&declaration(provider, tool)?)).to_raw())
}

pub(super) fn search_declaration(
    provider: Provider,
    spec: &Spec,
) -> Result<Box<RawValue>, RegistryError> {
    built(provider, &spec.name, spec).map(ToOwned::to_owned)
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
