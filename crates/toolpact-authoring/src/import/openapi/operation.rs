//! One method of one path, as a tool's declaration.

use toolpact_contract::MAX_NAME_LENGTH;
use toolpact_schema::{Json, Map, all_quoted, quoted, start_of};

use super::{
    arguments::Arguments,
    html::plain_text,
    references::{json_schema, resolve},
    types::NamedTypes,
};
use crate::import::{
    changes::{ChangeKind, Notes},
    edit::present,
    lookup::listed_at,
    names::words,
};

/// The keys of an operation that are read. Any other gets a note.
const READ_KEYS: &[&str] = &[
    "operationId",
    "summary",
    "description",
    "tags",
    "parameters",
    "requestBody",
    "responses",
    "deprecated",
    "x-internal",
    "x-openai-isConsequential",
];

pub(super) struct Operation<'a> {
    pub(super) path: &'a str,
    pub(super) method: &'a str,
    /// The Path Item Object, whose parameters apply to all its operations.
    pub(super) path_item: &'a Json,
    pub(super) fields: &'a Json,
}

impl<'a> Operation<'a> {
    pub(super) fn text(&self, key: &str) -> Option<&'a str> {
        let text = self.fields.str_at(key)?.trim();
        (!text.is_empty()).then_some(text)
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        listed_at(self.fields, "tags")
            .iter()
            .filter_map(Json::as_str)
    }

    /// The `operationId`, or else the method and the path, in letters that every provider takes.
    fn whole_name(&self) -> String {
        let id = self
            .text("operationId")
            .filter(|id| id.contains(|c: char| c.is_ascii_alphabetic()));
        let written = id.map_or_else(|| format!("{} {}", self.method, self.path), str::to_owned);
        Vec::from_iter(words(&written)).join("_")
    }

    pub(super) fn name(&self) -> String {
        start_of(&self.whole_name(), MAX_NAME_LENGTH).to_owned()
    }

    /// Why its publisher would not offer it to a model.
    pub(super) fn reason_to_hide(&self) -> Option<&'static str> {
        let says = |key| self.fields.is_set(key) || self.path_item.is_set(key);
        if says("deprecated") {
            return Some("it is deprecated");
        }
        says("x-internal").then_some("it is `x-internal`")
    }

    /// An error is the reason why the operation cannot be a tool.
    pub(super) fn declaration(
        &self,
        document: &'a Json,
        types: &mut NamedTypes<'a>,
        notes: &mut Notes,
    ) -> Result<Map, String> {
        let arguments = Arguments::read(document, self.path, [self.path_item, self.fields], notes)?;
        let returns = self.success_schema(document).unwrap_or_else(|reason| {
            let note = format!("it has no `returns`, because {reason}");
            notes.push((ChangeKind::LeftOut, note));
            None
        });
        self.note_losses(notes);
        let tags: Vec<_> = self.tags().collect();
        let hint = match self.method.to_lowercase().as_str() {
            "get" => Some("readOnlyHint"),
            "delete" => Some("destructiveHint"),
            _ => None,
        };
        let annotations = hint.map(|hint| Json::object([(hint, true.into())]));
        let parameters = types.link_arguments(&arguments.schema(), notes);
        let returns = returns.map(|schema| types.link_result(schema, notes));
        let needs_approval = [self.fields, self.path_item]
            .into_iter()
            .find_map(|holder| holder.get("x-openai-isConsequential"))
            .cloned();
        let places = (!arguments.places.is_empty()).then(|| arguments.places.into());
        Ok(present([
            ("name", Some(self.name().into())),
            ("description", self.description().map(Json::from)),
            ("parameters", Some(parameters)),
            ("returns", returns),
            ("annotations", annotations),
            ("needs_approval", needs_approval),
            ("tags", (!tags.is_empty()).then(|| Json::array(tags))),
            ("x-method", Some(self.method.to_uppercase().into())),
            ("x-path", Some(self.path.into())),
            ("x-content-type", arguments.content_type.map(Json::from)),
            ("x-arguments", places),
        ]))
    }

    fn description(&self) -> Option<String> {
        match ["summary", "description"].map(|key| self.text(key).map(plain_text)) {
            [Some(summary), Some(text)] if !text.starts_with(&summary) => {
                Some(format!("{summary}\n\n{text}"))
            }
            [summary, text] => text.or(summary),
        }
    }

    fn note_losses(&self, notes: &mut Notes) {
        let id = self.text("operationId").unwrap_or_default();
        if !id.is_ascii() || self.whole_name().len() > MAX_NAME_LENGTH {
            let reason = format!("a name may have only {MAX_NAME_LENGTH} ASCII letters and digits");
            let note = format!("its name is not {}, because {reason}", quoted(id));
            notes.push((ChangeKind::Renamed, note));
        }
        let keys = self.fields.as_object().into_iter().flat_map(Map::keys);
        let unread = Vec::from_iter(keys.filter(|key| !READ_KEYS.contains(&key.as_str())));
        if !unread.is_empty() {
            let keys = all_quoted(unread);
            let note = format!("left out {keys}, because a contract has no place for it");
            notes.push((ChangeKind::LeftOut, note));
        }
    }

    /// The schema of the lowest 2xx response that has a body.
    pub(super) fn success_schema(&self, document: &'a Json) -> Result<Option<&'a Json>, String> {
        let mut successes: Vec<_> = self
            .fields
            .members_at("responses")
            .filter(|(status, _)| status.starts_with('2'))
            .collect();
        successes.sort_by_key(|(status, _)| *status);
        let mut other_type = None;
        for (_, response) in successes {
            let response = resolve(document, response)?;
            if let Some((_, schema)) = json_schema(document, response) {
                return Ok(schema);
            }
            other_type = other_type.or(response.members_at("content").next());
        }
        match other_type {
            Some((other, _)) => Err(format!("its response is {}, and not JSON", quoted(other))),
            None => Ok(None),
        }
    }
}
