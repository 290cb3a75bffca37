//! A schema on its way to a provider, and what is yet to be said in its description.

use indexmap::IndexSet;
use toolpact_schema::{Json, Map};

use super::{
    dialect::{Dialect, Nulls},
    prose::with_notes,
};
use crate::nulls::{allow_null, can_allow_null, null_schema};

/// One subschema that is being rebuilt.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Draft {
    pub(super) keywords: Map,
    pub(super) description: Option<String>,
    /// Constraints that the form has no keyword for.
    pub(super) notes: Vec<String>,
    /// The lines that describe an enum's values.
    pub(super) value_lines: Vec<String>,
}

impl Draft {
    pub(super) fn with(keyword: &str, value: impl Into<Json>) -> Self {
        let mut draft = Self::default();
        draft.set(keyword, value);
        draft
    }

    pub(super) fn set(&mut self, keyword: &str, value: impl Into<Json>) {
        self.keywords.insert(keyword.to_owned(), value.into());
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// A schema that takes what any of `members` takes. Unions inside it are flattened.
    pub(super) fn any_of(mut members: Vec<Self>, dialect: &Dialect) -> Self {
        if members.iter().all(|member| *member == members[0]) {
            return members.pop().unwrap_or_else(|| Self::with("type", "null"));
        }
        let mut flat = IndexSet::new();
        for member in members.into_iter().map(|member| member.finish(dialect)) {
            let is_alone = member.as_object().map(Map::len) == Some(1);
            match member.get("anyOf") {
                Some(Json::Array(inner)) if is_alone => flat.extend(inner.iter().cloned()),
                _ => flat.extend([member]),
            }
        }
        Self::with("anyOf", Json::array(flat))
    }

    pub(super) fn allow_null(&mut self, dialect: &Dialect) {
        let is_listed = match dialect.nulls {
            Nulls::Listed => true,
            Nulls::ListedUnlessEnum => !["enum", "enum_from"]
                .iter()
                .any(|key| self.keywords.contains_key(*key)),
            Nulls::NeverListed => false,
        };
        match self.keywords.get("type") {
            Some(name) if name.as_str() == Some("null") => {}
            Some(_) if is_listed => allow_null(&mut self.keywords),
            None if can_allow_null(&self.keywords) => allow_null(&mut self.keywords),
            _ => {
                let own = std::mem::take(&mut self.keywords);
                self.set("anyOf", vec![own.into(), null_schema()]);
            }
        }
    }

    pub(super) fn text(&self) -> Option<String> {
        let text = with_notes(self.description.as_deref(), &self.notes);
        if self.value_lines.is_empty() {
            return text;
        }
        let mut lines: Vec<_> = text.iter().map(|text| text.trim_end()).collect();
        lines.extend(self.value_lines.iter().map(String::as_str));
        Some(lines.join("\n"))
    }

    pub(super) fn finish(mut self, dialect: &Dialect) -> Json {
        if let Some(text) = self.text() {
            // Straight after the type, so that it is read before a long list of fields.
            let at = usize::from(self.keywords.contains_key("type"));
            self.keywords
                .shift_insert(at, "description".into(), text.into());
        }
        if !dialect.takes_reference_siblings
            && self.keywords.len() > 1
            && let Some(target) = self.keywords.shift_remove("$ref")
        {
            self.set("anyOf", vec![Json::object([("$ref", target)])]);
        }
        self.keywords.into()
    }
}
