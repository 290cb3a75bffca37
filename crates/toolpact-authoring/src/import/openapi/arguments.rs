//! Makes one object of an operation's parameters and its request body.

use indexmap::{IndexMap, IndexSet};
use toolpact_schema::{Json, Keyword, Map, Role, quoted};

use super::{
    dialect::is_read_only,
    references::{content, json_schema, resolve, target},
};
use crate::import::edit::free_name;

/// OpenAPI says to ignore header parameters of these names.
const RESERVED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];

const FORM_TYPES: [&str; 2] = ["application/x-www-form-urlencoded", "multipart/form-data"];

/// The most schemas that are merged into one body, which also ends a cycle.
const MAX_BODY_PARTS: usize = 256;

#[derive(Default)]
pub(super) struct Arguments<'a> {
    properties: Map,
    required: Vec<Json>,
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
    properties: IndexMap<&'a String, Vec<&'a Json>>,
    required: IndexSet<&'a str>,
}

impl<'a> Arguments<'a> {
    /// `holders` are the path item and the operation, whose parameters replace the path's.
    pub(super) fn read(
        document: &'a Json,
        holders: [&'a Json; 2],
        notes: &mut Vec<String>,
    ) -> Result<Self, String> {
        let mut parameters = IndexMap::new();
        for parameter in holders
            .iter()
            .filter_map(|holder| holder.get("parameters")?.as_array())
            .flatten()
        {
            let parameter = resolve(document, parameter)?;
            let text = |key| parameter.get(key).and_then(Json::as_str);
            let key = text("in")
                .zip(text("name"))
                .ok_or("a parameter lacks its `name` or `in`")?;
            parameters.insert(key, parameter);
        }
        // Of two that share a name, the one in the path keeps it.
        parameters.sort_by(|left, _, right, _| (left.0 != "path").cmp(&(right.0 != "path")));

        let mut arguments = Self::default();
        for ((location, name), parameter) in parameters {
            if location == "header" && RESERVED_HEADERS.contains(&name.to_lowercase().as_str()) {
                notes.push(format!(
                    "skipped the header {}, because the HTTP client sets it",
                    quoted(name)
                ));
            } else {
                arguments.add_parameter(location, name, parameter);
            }
        }
        if let Some(body) = holders[1].get("requestBody") {
            arguments.add_body(document, resolve(document, body)?, notes)?;
        }
        Ok(arguments)
    }

    pub(super) fn schema(&self) -> Json {
        let mut schema = vec![("type", "object".into())];
        match self.whole {
            Some(reference) => schema.push(("$ref", reference.clone())),
            None => {
                schema.push(("properties", self.properties.clone().into()));
                schema.extend(
                    (!self.required.is_empty()).then(|| ("required", self.required.clone().into())),
                );
                schema.push(("additionalProperties", false.into()));
            }
        }
        Json::object(schema)
    }

    /// Adds an argument, and gives its place. A name that is taken gets its location in front.
    fn add(&mut self, location: &str, name: &str, schema: Json, is_required: bool) -> &mut Json {
        let mut place = vec![("in", location.into())];
        let mut key = name.to_owned();
        if self.properties.contains_key(name) {
            key = free_name(&format!("{location}_{name}"), |key| {
                self.properties.contains_key(key)
            });
            place.push(("name", name.into()));
        }
        self.required
            .extend(is_required.then(|| key.as_str().into()));
        self.properties.insert(key.clone(), schema);
        self.places.entry(key).or_insert(Json::object(place))
    }

    fn add_parameter(&mut self, location: &str, name: &str, parameter: &Json) {
        let schema = parameter
            .get("schema")
            .or_else(|| content(parameter, |_| true)?.1);
        let is_required = location == "path" || parameter.get("required") == Some(&true.into());
        let place = self.add(location, name, described(schema, parameter), is_required);
        if let Some(place) = place.as_object_mut() {
            let encoding = ["style", "explode"]
                .into_iter()
                .filter_map(|key| Some((key.to_owned(), parameter.get(key)?.clone())));
            place.extend(encoding);
            place.extend(
                content(parameter, |_| true)
                    .map(|(media_type, _)| ("content_type".to_owned(), media_type.into())),
            );
        }
    }

    fn add_body(
        &mut self,
        document: &'a Json,
        body: &'a Json,
        notes: &mut Vec<String>,
    ) -> Result<(), String> {
        let form = || content(body, |media_type| FORM_TYPES.contains(&media_type));
        let Some((media_type, schema)) = json_schema(body).or_else(form) else {
            let other = content(body, |_| true);
            return other.map_or(Ok(()), |(other, _)| {
                Err(format!(
                    "its body is {}, and not JSON or a form",
                    quoted(other)
                ))
            });
        };
        self.content_type = Some(media_type).filter(|media_type| *media_type != "application/json");
        // Documents often leave `required` off a body that is needed, so only `false` is believed.
        let is_required = body.get("required") != Some(&false.into());
        let Some(members) = schema.and_then(|schema| BodyMembers::of(document, schema)) else {
            self.add("whole_body", "body", described(schema, body), is_required);
            return Ok(());
        };

        let mut is_whole =
            self.properties.is_empty() && (is_required || members.required.is_empty());
        for (name, parts) in members.properties {
            if parts.iter().any(|part| is_read_only(document, part)) {
                notes.push(format!(
                    "skipped {} in its body, because it is read-only",
                    quoted(name)
                ));
                is_whole = false;
                continue;
            }
            let schema = match parts[..] {
                [only] => only.clone(),
                _ => Json::object([("allOf", Json::array(parts.into_iter().cloned()))]),
            };
            self.add(
                "body",
                name,
                schema,
                is_required && members.required.contains(name.as_str()),
            );
        }
        let is_plain = |schema: &&Json| {
            resolve(document, schema)
                .is_ok_and(|schema| schema.get("allOf").or(schema.get("nullable")).is_none())
        };
        self.whole = schema
            .filter(is_plain)
            .and_then(|schema| schema.get("$ref"))
            .filter(|_| is_whole);
        Ok(())
    }
}

impl<'a> BodyMembers<'a> {
    /// `None` if the schema says more than which members there are, so that it must stay whole.
    fn of(document: &'a Json, schema: &'a Json) -> Option<Self> {
        let (mut members, mut pending) = (Self::default(), vec![schema]);
        for _ in 0..MAX_BODY_PARTS {
            let Some(part) = pending.pop() else {
                let lists_all = members
                    .required
                    .iter()
                    .all(|name| members.properties.contains_key(&(*name).to_owned()));
                return Some(members).filter(|members| lists_all && !members.properties.is_empty());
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
                    "additionalProperties" if value.as_bool() == Some(false) => {}
                    "nullable" | "default" => {}
                    key if Keyword::named(key)
                        .is_some_and(|keyword| keyword.role() == Role::Enforced) =>
                    {
                        return None;
                    }
                    _ => {}
                }
            }
        }
        None
    }
}

/// `schema`, with the description of the parameter or the body that has it.
fn described(schema: Option<&Json>, holder: &Json) -> Json {
    let mut keywords = schema
        .and_then(Json::as_object)
        .cloned()
        .unwrap_or_default();
    for key in ["description", "deprecated"] {
        keywords.extend(holder.get(key).map(|value| (key.to_owned(), value.clone())));
    }
    keywords.into()
}
