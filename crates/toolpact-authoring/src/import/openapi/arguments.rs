//! Makes one object of an operation's parameters and its request body.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use toolpact_schema::{Json, Keyword, Map, Role, quoted, subschemas::member_names};

use super::{
    access::has_flag,
    parameters::{confined, legal_name, path_parameters, reason_to_skip},
    references::{content, json_schema, resolve, target},
};
use crate::import::{
    changes::{ChangeKind, Notes},
    edit::{at_mut, members_at, picked, present},
    names::free_key,
};

const FORM_TYPES: [&str; 2] = ["application/x-www-form-urlencoded", "multipart/form-data"];

/// The most schemas that are merged into one body, which also ends a cycle.
const MAX_BODY_PARTS: usize = 256;

#[derive(Default)]
pub(super) struct Arguments<'a> {
    properties: Map,
    required: Vec<Json>,
    /// For each member of an optional body, the arguments that must come with it.
    dependent_required: Map,
    /// Where each argument goes in the request.
    pub(super) places: Map,
    /// The body's media type, unless it is plain JSON.
    pub(super) content_type: Option<&'a str>,
    /// The reference to the body's schema, if that schema describes all the arguments as it is.
    whole: Option<&'a Json>,
}

/// The members of a request body that is a plain object.
#[derive(Default)]
struct BodyMembers<'a> {
    properties: IndexMap<&'a str, Vec<&'a Json>>,
    required: IndexSet<&'a str>,
    is_closed: bool,
}

impl<'a> Arguments<'a> {
    /// `holders` are the path item and the operation, whose parameters replace the path's.
    pub(super) fn read(
        document: &'a Json,
        path: &str,
        holders: [&'a Json; 2],
        notes: &mut Notes,
    ) -> Result<Self, String> {
        let mut parameters = IndexMap::new();
        let lists = holders.map(|holder| holder.items_at("parameters"));
        for parameter in lists.into_iter().flatten() {
            let parameter = resolve(document, parameter)?;
            let key = parameter
                .str_at("in")
                .map(in_lower_case)
                .zip(parameter.str_at("name"))
                .ok_or("a parameter lacks its `name` or `in`")?;
            if key.0 == "querystring" {
                return Err("its whole query string is one parameter".into());
            }
            parameters.insert(key, parameter);
        }
        let text_parameter = Json::object([("schema", Json::object([("type", "string".into())]))]);
        for name in path_parameters(path) {
            parameters.entry(("path", name)).or_insert_with(|| {
                let name = quoted(name);
                let note = format!("{name} in its path is not declared, so it is a text argument");
                notes.push((ChangeKind::Assumed, note));
                &text_parameter
            });
        }
        // Of two that share a name, the one in the path keeps it.
        parameters.sort_by_key(|(location, _), _| *location != "path");

        let mut arguments = Self::default();
        for ((location, name), parameter) in parameters {
            if let Some(reason) = reason_to_skip(document, location, name) {
                note_skipped(notes, name, location, reason);
            } else {
                let parameter = without_credentials(document, location, parameter, notes);
                arguments.add_parameter(document, location, name, &parameter);
            }
        }
        if let Some(body) = holders[1].get("requestBody") {
            arguments.add_body(document, resolve(document, body)?, notes)?;
        }
        for (key, place) in &arguments.places {
            if let Some(name) = place.get("name") {
                let note = format!("{name} is the argument `{key}`");
                notes.push((ChangeKind::Renamed, note));
            }
        }
        Ok(arguments)
    }

    pub(super) fn schema(&self) -> Json {
        if let Some(reference) = self.whole {
            return Json::object([("type", "object".into()), ("$ref", reference.clone())]);
        }
        let required = (!self.required.is_empty()).then(|| self.required.clone().into());
        let dependent_required =
            (!self.dependent_required.is_empty()).then(|| self.dependent_required.clone().into());
        Json::from(present([
            ("type", Some("object".into())),
            ("properties", Some(self.properties.clone().into())),
            ("required", required),
            ("dependentRequired", dependent_required),
            ("additionalProperties", Some(false.into())),
        ]))
    }

    /// Adds an argument, and gives its place. A name that is taken gets its location in front.
    fn add(&mut self, location: &str, name: &str, schema: Json, is_required: bool) -> &mut Json {
        let mut place = vec![("in", location.into())];
        let mut key = legal_name(name);
        if self.properties.contains_key(&key) {
            key = free_key(&self.properties, &legal_name(&format!("{location}_{key}")));
        }
        if key != name {
            place.push(("name", name.into()));
        }
        self.required
            .extend(is_required.then(|| key.as_str().into()));
        self.properties.insert(key.clone(), schema);
        self.places.entry(key).or_insert(Json::object(place))
    }

    fn add_parameter(&mut self, document: &Json, location: &str, name: &str, parameter: &Json) {
        let content = content(document, parameter, |_| true);
        let schema = parameter.get("schema").or_else(|| content?.1);
        let is_required = location == "path" || parameter.is_set("required");
        let schema = confined(document, parameter, location, described(schema, parameter));
        let place = self.add(location, name, schema, is_required);
        if let Some(place) = place.as_object_mut() {
            place.extend(picked(parameter, &["style", "explode"]));
            if let Some((media_type, _)) = content {
                place.insert("content_type".into(), media_type.into());
            }
        }
    }

    fn add_body(
        &mut self,
        document: &'a Json,
        body: &'a Json,
        notes: &mut Notes,
    ) -> Result<(), String> {
        let form = content(document, body, |other| FORM_TYPES.contains(&other));
        let Some((media_type, schema)) = json_schema(document, body).or(form) else {
            return match content(document, body, |_| true).map(|(other, _)| quoted(other)) {
                Some(other) => Err(format!("its body is {other}, and not JSON or a form")),
                None => Ok(()),
            };
        };
        let members = schema.and_then(|schema| BodyMembers::of(document, schema));
        if matches!(&members, Some(members) if members.properties.is_empty()) {
            return Ok(());
        }
        self.content_type = Some(media_type).filter(|media_type| *media_type != "application/json");
        // Documents often leave `required` off a body that is needed, so only `false` is believed.
        let is_required = body.get("required") != Some(&false.into());
        let Some(members) = members else {
            self.add("whole_body", "body", described(schema, body), is_required);
            return Ok(());
        };

        let mut is_whole =
            self.properties.is_empty() && (is_required || members.required.is_empty());
        let is_read_only = |part: &&Json| has_flag(document, part, "readOnly");
        for (name, parts) in members.properties {
            if parts.iter().any(is_read_only) {
                note_skipped(notes, name, "body", "it is read-only");
                is_whole = false;
                continue;
            }
            is_whole &= legal_name(name) == name;
            let schema = match parts[..] {
                [only] => only.clone(),
                _ => Json::object([("allOf", Json::array(parts.into_iter().cloned()))]),
            };
            let is_needed = members.required.contains(name);
            let place = self.add("body", name, schema, is_needed && is_required);
            if is_needed
                && !is_required
                && let Some(place) = place.as_object_mut()
            {
                place.insert("required".into(), true.into());
            }
        }
        let is_plain = |schema: &&Json| {
            resolve(document, schema).is_ok_and(|schema| !schema.has_any(&["allOf", "nullable"]))
        };
        self.require_with_any_member();
        if is_whole && let Some(schema) = schema.filter(is_plain) {
            self.whole = schema.get("$ref");
        }
        Ok(())
    }

    /// An optional body needs its required members once it has any member. Every member requires
    /// the first of them, and that one the others, so that the list is no longer than the body.
    fn require_with_any_member(&mut self) {
        let places = self.places.iter();
        let members = places.filter(|(_, place)| place.str_at("in") == Some("body"));
        let required = members
            .clone()
            .filter(|(_, place)| place.is_set("required"));
        let required = Vec::from_iter(required.map(|(key, _)| Json::from(key.as_str())));
        let Some((first, others)) = required.split_first() else {
            return;
        };
        for (key, _) in members {
            let needed = if first.as_str() == Some(key) {
                others.to_vec()
            } else {
                vec![first.clone()]
            };
            if !needed.is_empty() {
                self.dependent_required.insert(key.clone(), needed.into());
            }
        }
    }
}

impl<'a> BodyMembers<'a> {
    /// `None` if the schema says more than which members there are, so that it must stay whole.
    fn of(document: &'a Json, schema: &'a Json) -> Option<Self> {
        let mut members = Self::default();
        let mut pending = vec![schema];
        for _ in 0..MAX_BODY_PARTS {
            let Some(part) = pending.pop() else {
                let is_listed = |name: &&str| members.properties.contains_key(name);
                let says_which = members.is_closed || !members.properties.is_empty();
                return (says_which && members.required.iter().all(is_listed)).then_some(members);
            };
            for (key, value) in part.as_object()? {
                match key.as_str() {
                    "$ref" => pending.push(target(document, value.as_str()?)?),
                    "allOf" => pending.extend(value.as_array()?.iter().rev()),
                    "required" => members
                        .required
                        .extend(value.as_array()?.iter().filter_map(Json::as_str)),
                    "properties" => {
                        for (name, schema) in value.as_object()? {
                            members.properties.entry(name).or_default().push(schema);
                        }
                    }
                    "type" if value.as_str() == Some("object") => {}
                    "additionalProperties" if value.as_bool() == Some(false) => {
                        members.is_closed = true
                    }
                    "nullable" | "default" => {}
                    key if Keyword::named(key).map(Keyword::role) == Some(Role::Enforced) => {
                        return None;
                    }
                    _ => {}
                }
            }
        }
        None
    }
}

fn in_lower_case(location: &str) -> &str {
    let mut known = ["path", "query", "header", "cookie"].into_iter();
    known
        .find(|known| known.eq_ignore_ascii_case(location))
        .unwrap_or(location)
}

/// Each member of an object in a query is a parameter of the request, and so may be a credential.
fn without_credentials(
    document: &Json,
    location: &str,
    parameter: &Json,
    notes: &mut Notes,
) -> Json {
    let mut parameter = parameter.clone();
    let schema = parameter.get("schema").filter(|_| location == "query");
    let Some(mut schema) = schema
        .and_then(|schema| resolve(document, schema).ok())
        .cloned()
    else {
        return parameter;
    };
    for name in Vec::from_iter(member_names(&schema, "properties").cloned()) {
        let Some(reason) = reason_to_skip(document, location, &name) else {
            continue;
        };
        note_skipped(notes, &name, location, reason);
        members_at(&mut schema, "/properties").map(|members| members.shift_remove(&name));
        if let Some(Json::Array(required)) = at_mut(&mut schema, "/required") {
            Arc::make_mut(required).retain(|other| other.as_str() != Some(&name));
        }
        parameter
            .as_object_mut()
            .map(|keys| keys.insert("schema".into(), schema.clone()));
    }
    parameter
}

fn note_skipped(notes: &mut Notes, name: &str, location: &str, reason: &str) {
    let name = quoted(name);
    let note = format!("skipped {name} in its {location}, because {reason}");
    notes.push((ChangeKind::LeftOut, note));
}

/// `schema`, with the description of the parameter or the body that has it.
fn described(schema: Option<&Json>, holder: &Json) -> Json {
    let keywords = schema.and_then(Json::as_object);
    let mut keywords = keywords.cloned().unwrap_or_default();
    keywords.extend(picked(holder, &["description", "deprecated", "example"]));
    keywords.into()
}
