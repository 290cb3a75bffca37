//! Makes a named type of each schema that a `$ref` leads to.
//!
//! While a schema is being fixed, each type that it uses is an empty entry of its `$defs`. So it
//! compiles by itself, and a type's faults are fixed and reported once.

use indexmap::{IndexMap, IndexSet};
use toolpact_contract::subschemas::{edit_reference, rewrite};
use toolpact_schema::{Json, Map, all_quoted};

use super::{
    access::MemberFilter,
    bodies, cuts,
    dialect::{as_json_schema, opened},
    references::{parts, reference_of, referred, target},
};
use crate::import::{
    changes::{ChangeKind, ChangeLog, ImportChange, Notes},
    edit::{refer_by_type, rewrite_keywords},
    entries::{Entries, TYPE_SCHEMA, schemas_mut},
    lookup::{find_all, last_step, reachable},
    names::TypeNames,
    schema::fix_result,
};

const DEFINITIONS: &str = "#/$defs/";

/// One schema can give a type for each of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Usage {
    /// Also for a schema that is the same in a result.
    Request,
    Result,
    /// A result that follows only this many further levels of references.
    CutResult(usize),
}

pub(super) struct NamedTypes<'a> {
    document: &'a Json,
    /// The name and the schema of each type, by the reference to it.
    found: IndexMap<(String, Usage), (String, &'a Json)>,
    names: TypeNames,
    /// The references that some tool's result reaches.
    in_results: IndexSet<&'a str>,
    /// The most schemas in one result.
    limit: usize,
}

impl<'a> NamedTypes<'a> {
    pub(super) fn new(
        document: &'a Json,
        tools: &[String],
        results: impl Iterator<Item = &'a Json>,
    ) -> Self {
        let references = |schema| find_all(schema, reference_of);
        let next = |reference| target(document, reference).map_or(Vec::new(), references);
        Self {
            document,
            found: IndexMap::new(),
            names: TypeNames::beside(tools.iter().map(String::as_str)),
            in_results: reachable(results.flat_map(references), next),
            limit: cuts::limit(tools.len()),
        }
    }

    pub(super) fn link_arguments(&mut self, schema: &Json, notes: &mut Notes) -> Json {
        self.link(schema, Usage::Request, notes)
    }

    pub(super) fn link_result(&mut self, schema: &Json, notes: &mut Notes) -> Json {
        let Some(levels) = cuts::levels(self.document, schema, self.limit) else {
            return self.link(schema, Usage::Result, notes);
        };
        let message = format!(
            "its result is cut below level {levels} of its types, to keep it to {} schemas; what is deeper takes any value",
            self.limit
        );
        notes.push((ChangeKind::Cut, message));
        self.link(schema, Usage::CutResult(levels), notes)
    }

    /// `schema`, with each reference into the document pointing at a placeholder in its `$defs`.
    fn link(&mut self, schema: &Json, usage: Usage, notes: &mut Notes) -> Json {
        let is_request = usage == Usage::Request;
        let flag = if is_request { "readOnly" } else { "writeOnly" };
        let mut filter = MemberFilter {
            document: self.document,
            flag,
            removed: IndexSet::new(),
        };
        let mut schema = as_json_schema(self.document, &filter.apply(schema));
        if !filter.removed.is_empty() {
            let names = all_quoted(&filter.removed);
            let note = format!("left out {names}, because of `{flag}`");
            notes.push((ChangeKind::LeftOut, note));
        }
        if !is_request {
            schema = opened(&schema);
        }

        let mut placeholders = Map::new();
        let mut linked = rewrite(&schema, "", &mut |_, inner| {
            let Some((reference, target)) = referred(self.document, inner) else {
                return;
            };
            match self.usage_of(target, usage) {
                Some(usage) => {
                    let name = self.name(reference, target, usage);
                    edit_reference(inner, |_| Some(format!("{DEFINITIONS}{name}")));
                    placeholders.insert(name, Map::new().into());
                }
                None => self.cut(inner, target),
            }
        });
        if let Some(keywords) = linked.as_object_mut().filter(|_| !placeholders.is_empty()) {
            keywords.insert("$defs".into(), placeholders.into());
        }
        linked
    }

    /// The usage of a reference's target, inside a schema of the usage `outer`. `None` where a result is cut.
    fn usage_of(&self, target: &Json, outer: Usage) -> Option<Usage> {
        let is_leaf = cuts::is_leaf(target);
        let differs_in_results =
            || target.holds(&|inner| inner.has_any(&["default", "additionalProperties"]));
        match outer {
            _ if is_leaf && !differs_in_results() => Some(Usage::Request),
            Usage::Request | Usage::Result => Some(outer),
            Usage::CutResult(_) if is_leaf => Some(Usage::Result),
            Usage::CutResult(0) => None,
            Usage::CutResult(levels)
                if cuts::is_within(self.document, target, levels - 1, self.limit) =>
            {
                Some(Usage::Result)
            }
            Usage::CutResult(levels) => Some(Usage::CutResult(levels - 1)),
        }
    }

    /// Lets `schema` take any value that its reference's target could.
    fn cut(&self, schema: &mut Json, target: &Json) {
        let parts = parts(self.document, target);
        let is_nullable = parts.iter().any(|part| part.is_set("nullable"));
        let is_object = target.str_at("type") == Some("object") && !is_nullable;
        if let Some(keywords) = schema.as_object_mut() {
            keywords.shift_remove("$ref");
            if is_object {
                keywords.entry("type".into()).or_insert("object".into());
            }
        }
    }

    fn name(&mut self, reference: &str, schema: &'a Json, usage: Usage) -> String {
        let is_shared = self.in_results.contains(reference);
        let claim = || {
            let ending = match usage {
                Usage::Request if is_shared && !cuts::is_leaf(schema) => "Input",
                Usage::Request | Usage::Result => "",
                Usage::CutResult(_) => "Brief",
            };
            (self.names.claim(&(last_step(reference) + ending)), schema)
        };
        let key = (reference.to_owned(), usage);
        self.found.entry(key).or_insert_with(claim).0.clone()
    }

    /// Adds the types that the tools reach, once their schemas were linked here and have been fixed.
    pub(super) fn add_to(mut self, entries: &mut Entries, changes: &mut Vec<ImportChange>) {
        for schema in schemas_mut(&mut entries.tools) {
            *schema = with_type_names(schema);
        }
        // Linking a type finds those that it uses.
        while let Some((&(_, usage), &(ref name, schema))) =
            self.found.get_index(entries.types.len())
        {
            let name = name.clone();
            let mut log = ChangeLog::new(&name, changes);
            let mut notes = Notes::new();
            let linked = self.link(schema, usage, &mut notes);
            for (kind, note) in notes {
                log.record(kind, TYPE_SCHEMA, note);
            }
            let fixed = fix_result(linked, &[], &mut log.part(TYPE_SCHEMA));
            entries.add_type(&name, with_type_names(&fixed));
        }
        bodies::keep_left_out_members(entries);
    }
}

/// Writes each reference to a placeholder as `type: Name`, and takes the placeholders out.
fn with_type_names(schema: &Json) -> Json {
    rewrite_keywords(schema, |_, keywords| {
        keywords.shift_remove("$defs");
        if let Some(Json::String(reference)) = keywords.get("$ref").cloned()
            && let Some(name) = reference.strip_prefix(DEFINITIONS)
        {
            refer_by_type(keywords, name);
        }
    })
}
