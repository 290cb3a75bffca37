//! A YAML value and where it was written.

use toolpact_schema::{Json, unescape_step};

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// A scalar's own text where that is known, or else the key or the first member.
    pub span: Span,
    /// A scalar without quotes, whose text is exactly `span`.
    pub plain: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Json),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As written, even where it looks like a number.
    pub key: String,
    pub key_span: Span,
    pub plain_key: bool,
    pub value: Node,
}

impl Entry {
    /// An entry that nobody wrote. Diagnostics about it point at `span`.
    pub(crate) fn from_json(key: &str, json: &Json, span: &Span) -> Self {
        Self {
            key: key.to_owned(),
            key_span: span.clone(),
            plain_key: false,
            value: Node::from_json(json, span),
        }
    }
}

impl Node {
    /// A value that nobody wrote. Diagnostics about it point at `span`.
    pub(crate) fn from_json(json: &Json, span: &Span) -> Self {
        let item = |item| Self::from_json(item, span);
        let entry = |(key, member): (&String, _)| Entry::from_json(key, member, span);
        let value = match json {
            Json::Array(items) => Value::List(items.iter().map(item).collect()),
            Json::Object(members) => Value::Map(members.iter().map(entry).collect()),
            _ => Value::Scalar(json.clone()),
        };
        Self {
            value,
            span: span.clone(),
            plain: false,
        }
    }

    pub fn scalar(&self) -> Option<&Json> {
        match &self.value {
            Value::Scalar(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.scalar()?.as_bool()
    }

    pub fn is_null(&self) -> bool {
        self.scalar().is_some_and(Json::is_null)
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()?.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub(crate) fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.entry(key).is_some())
    }

    /// The items of the list under `key`, if there is one.
    pub fn items_at(&self, key: &str) -> &[Node] {
        self.get(key).and_then(Node::items).unwrap_or_default()
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Node] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    /// The node at a JSON Pointer, or else the nearest one that holds it.
    pub fn nearest_to(&self, pointer: &str) -> &Node {
        let mut node = self;
        for step in pointer.split('/').skip(1) {
            let inner = match node.items() {
                Some(items) => step.parse().ok().and_then(|at: usize| items.get(at)),
                None => node.get(&unescape_step(step)),
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        node
    }

    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Scalar(value) => value.clone(),
            Value::List(items) => Json::array(items.iter().map(Node::to_json)),
            Value::Map(entries) => {
                let members = entries.iter();
                Json::object(members.map(|entry| (&entry.key, entry.value.to_json())))
            }
        }
    }

    /// The text of a scalar that has no quotes.
    pub fn written(&self) -> Option<&str> {
        self.plain.then(|| self.span.text())
    }

    /// A comment such as `#12` straight after the value, or in its place.
    pub fn tight_comment(&self) -> Option<&str> {
        let mut after = self.span.text_after();
        if !self.plain {
            after = after.strip_prefix(':').filter(|_| self.is_null())?;
        }
        let comment = after.trim_start_matches([' ', '\t']);
        let words = comment.strip_prefix('#')?;
        let is_tight = words.starts_with(|c: char| !c.is_whitespace());
        is_tight.then_some(comment.lines().next()?.trim_end())
    }

    /// What this is, in a message's words.
    pub fn kind(&self) -> &'static str {
        match &self.value {
            Value::Scalar(Json::Null) if !self.plain || self.span.is_empty() => "nothing",
            Value::Scalar(Json::Null) => "null",
            Value::Scalar(Json::Bool(_)) => "a boolean",
            Value::Scalar(Json::String(_)) => "text",
            Value::Scalar(_) => "a number",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }
}
