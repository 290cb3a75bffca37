//! The list of tools that goes into a request.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, value::RawValue};
use toolpact_manifest::{
    Excess, MAX_STRICT_OPTIONAL_FIELDS, MAX_STRICT_TOOLS, MAX_STRICT_UNIONS, Provider, Spec,
    bound_declaration, deferred, renamed, without_output_schema,
};
use toolpact_schema::{Json, Map};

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

/// How long a provider keeps a cached prompt after its last use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CacheLifetime {
    /// The providers' default.
    #[default]
    FiveMinutes,
    /// It costs more to write.
    OneHour,
}

impl Declarations {
    /// Declares all of `tools`.
    pub(crate) fn of<'a>(
        provider: Provider,
        tools: impl Iterator<Item = &'a ToolInfo>,
    ) -> Result<Self, RegistryError> {
        let tools = Vec::from_iter(tools);
        let each = tools.iter().map(|tool| declaration(provider, tool));
        Self::new(provider, each.collect::<Result<_, _>>()?, 0, &tools)
    }

    /// `tools` are those that `each` declares.
    pub(super) fn new(
        provider: Provider,
        each: Vec<Box<RawValue>>,
        hidden_count: usize,
        tools: &[&ToolInfo],
    ) -> Result<Self, RegistryError> {
        if provider == Provider::Anthropic {
            check_budgets(tools)?;
        }
        Ok(Self {
            provider,
            list: as_list(&each),
            each,
            hidden_count,
        })
    }

    /// Puts these declarations first, where they disturb neither a cache mark nor the deferred tools.
    pub(super) fn after<'a>(mut self, first: impl Iterator<Item = &'a Value>) -> Self {
        let first: Vec<_> = first
            .map(|value| serde_json::value::to_raw_value(value).expect("JSON serializes"))
            .collect();
        if !first.is_empty() {
            self.each.splice(..0, first);
            self.list = as_list(&self.each);
        }
        self
    }

    /// [`with_cache_mark_for`](Self::with_cache_mark_for) five minutes.
    #[must_use]
    pub fn with_cache_mark(self) -> Self {
        self.with_cache_mark_for(CacheLifetime::FiveMinutes)
    }

    /// Marks the end of the list for the prompt cache of Anthropic or Bedrock. Other providers need
    /// no mark, and get none. Anthropic refuses one on a deferred tool, so it goes on the last other.
    ///
    /// Tools come first in a prompt, and no mark may outlive an earlier one. So give the longest
    /// lifetime of any mark in your request.
    #[must_use]
    pub fn with_cache_mark_for(mut self, lifetime: CacheLifetime) -> Self {
        let (key, kind) = match self.provider {
            Provider::Anthropic => ("cache_control", "ephemeral"),
            Provider::Bedrock => ("cachePoint", "default"),
            _ => return self,
        };
        let Some(mut last) = (self.each.len() - self.hidden_count).checked_sub(1) else {
            return self;
        };
        if self.provider == Provider::Bedrock && parsed(&self.each[last]).get(key).is_none() {
            self.each.push(Json::from(Map::new()).to_raw());
            last += 1;
        }
        let mut mark = Map::from_iter([("type".to_owned(), kind.into())]);
        if lifetime == CacheLifetime::OneHour {
            mark.insert("ttl".into(), "1h".into());
        }
        for (index, declaration) in self.each.iter_mut().enumerate().take(last + 1) {
            if index < last && lifetime == CacheLifetime::FiveMinutes {
                continue;
            }
            let mut members = parsed(declaration).as_object().cloned().unwrap_or_default();
            let needs_mark = if members.contains_key(key) {
                lifetime == CacheLifetime::OneHour
            } else {
                index == last
            };
            if needs_mark {
                members.insert(key.into(), mark.clone().into());
                *declaration = Json::from(members).to_raw();
            }
        }
        self.list = as_list(&self.each);
        self
    }

    /// The array, as text.
    pub fn as_str(&self) -> &str {
        self.list.get()
    }

    /// Each tool's declaration, as text.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.each.iter().map(|declaration| declaration.get())
    }

    /// The array as a `Value`. The default feature `preserve_order` keeps its keys in order.
    pub fn to_value(&self) -> Value {
        let each = self.each.iter().map(|raw| parsed(raw).to_value());
        each.collect()
    }
}

pub(super) fn parsed(declaration: &RawValue) -> Json {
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

pub(super) fn built<'a>(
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

fn check_budgets(tools: &[&ToolInfo]) -> Result<(), RegistryError> {
    let check = |what, found, limit| {
        if found <= limit {
            return Ok(());
        }
        Err(RegistryError::OverBudget {
            provider: Provider::Anthropic,
            what,
            found,
            limit,
        })
    };
    let strict = tools.iter().filter(|tool| tool.spec.strict);
    let costs: Vec<_> = strict.map(|tool| tool.spec.strict_cost).collect();
    let optional = costs.iter().map(|cost| cost.0).sum();
    let unions = costs.iter().map(|cost| cost.1).sum();
    check("strict tools", costs.len(), MAX_STRICT_TOOLS)?;
    check(
        "optional fields in strict tools",
        optional,
        MAX_STRICT_OPTIONAL_FIELDS,
    )?;
    check("unions in strict tools", unions, MAX_STRICT_UNIONS)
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
