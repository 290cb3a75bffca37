//! Reads a schema's keys, and writes its shorthand out as JSON Schema.

use std::collections::HashSet;

use toolpact_schema::{Holds, JSON_TYPES, Json, Keyword, Map, Role, child_pointer, shortened};

use super::{
    Fragment,
    link::{TypeNames, type_reference},
    merged_fields,
};
use crate::{
    lints,
    report::Report,
    source::Span,
    yaml::{Entry, Node},
};

const RUST_KEYS: &[&str] = &[
    "x-rust-name",
    "x-rust-type",
    "x-rust-newtype",
    "x-rust-derive",
];

const PLACEHOLDER_DESCRIPTION: &str = "(unreadable)";

/// A field of an object.
pub(super) struct Field<'n> {
    pub(super) entry: &'n Entry,
    pub(super) is_required: bool,
    /// The entry of `extends` through which it came.
    pub(super) extended: Option<&'n str>,
}

/// What holds a schema. It decides whether `optional` and `clearable` make sense.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Fields,
    Properties { required: bool },
    Other,
}

/// Turns the YAML of one schema into a fragment.
pub(super) struct Expander<'a> {
    pub(super) report: &'a mut Report,
    pub(super) fragment: Fragment,
    pub(super) names: &'a TypeNames<'a>,
    /// Inside `types`, `args` or `fields`.
    in_shorthand: bool,
    errors_before: usize,
}

impl<'a> Expander<'a> {
    pub(super) fn new(report: &'a mut Report, names: &'a TypeNames<'a>, base: String) -> Self {
        Self {
            errors_before: report.errors,
            in_shorthand: !base.is_empty(),
            fragment: Fragment {
                base,
                ..Fragment::default()
            },
            report,
            names,
        }
    }

    /// Reads an entry whose value is a schema.
    pub(super) fn schema_entry(mut self, entry: &Entry) -> Fragment {
        let base = self.fragment.base.clone();
        let json = self.schema(&entry.value, &base, Parent::Other);
        self.record_span(base, &entry.key_span);
        self.finish(json)
    }

    /// Reads a tool's `args` and `extends`.
    pub(super) fn fields_entry(mut self, entry: &Entry, extends: Option<&Entry>) -> Fragment {
        if self.holds_whole_schema(entry) {
            return self.schema_entry(entry);
        }
        let mut schema = Map::new();
        self.record_span(String::new(), &entry.key_span);
        let fields = self.all_fields(Some(entry), extends);
        self.fields(fields, None, "", &mut schema);
        self.finish(schema.into())
    }

    fn finish(mut self, json: Json) -> Fragment {
        self.fragment.json = json;
        self.fragment.has_errors = self.report.errors > self.errors_before;
        self.names.link(&mut self.fragment);
        self.fragment
    }

    /// Notes where the value at `pointer` was written.
    pub(super) fn record_span(&mut self, pointer: String, span: &Span) {
        self.fragment.spans.insert(pointer, span.clone());
    }

    fn schema(&mut self, node: &Node, pointer: &str, parent: Parent) -> Json {
        self.record_span(pointer.to_owned(), &node.span);
        if let Some(flag) = node.as_bool() {
            return flag.into();
        }
        let mut schema = Map::new();
        let Some(entries) = node.entries() else {
            let name = node.as_str().filter(|name| self.is_type(name));
            let name = name.unwrap_or("string");
            let help = format!("write its keywords, such as `{{type: {name}, description: ...}}`");
            self.report.wrong_type("a schema", node, "a map", &help);
            add_placeholder_description(&mut schema);
            return schema.into();
        };
        let enum_is_map = node.get("enum").and_then(Node::entries).is_some();
        if self.in_shorthand || enum_is_map || node.has_any(&["fields", "extends", "clearable"]) {
            self.fragment.shorthand.insert(pointer.to_owned());
        }
        for entry in entries {
            self.keyword(entry, node, pointer, parent, &mut schema);
        }
        self.conflicts_with_fields(node, &mut schema);
        self.check_values(node, &mut schema);
        self.check_repeats(node);
        self.enum_from(node, pointer, &mut schema);
        self.rust_keys(node, pointer, &mut schema);
        lints::yaml::in_schema(node, self.report);
        if merged_fields::may_merge(&schema) {
            self.fragment.merges.push(pointer.to_owned());
        }
        schema.into()
    }

    fn keyword(
        &mut self,
        entry: &Entry,
        node: &Node,
        schema_pointer: &str,
        parent: Parent,
        schema: &mut Map,
    ) {
        let key = entry.key.as_str();
        let value = &entry.value;
        let Some(keyword) = Keyword::named(key) else {
            return self.unknown_keyword(entry, node, schema);
        };
        if keyword == Keyword::Extension && self.report.unknown_rust_key(entry, RUST_KEYS) {
            return;
        }
        let pointer = child_pointer(schema_pointer, key);
        self.record_span(pointer.clone(), &value.span);
        for (index, item) in value.items().into_iter().flatten().enumerate() {
            self.record_span(format!("{pointer}/{index}"), &item.span);
        }
        let json = match (key, keyword.holds()) {
            _ if keyword.role() == Role::Unsupported => return self.unsupported(entry),
            ("fields", _) if self.holds_whole_schema(entry) => None,
            ("extends", _) if node.get("fields").is_some() => None,
            ("fields" | "extends", _) => {
                let fields = self.all_fields(node.entry("fields"), node.entry("extends"));
                return self.fields(fields, Some(node), schema_pointer, schema);
            }
            ("type", _) => return self.type_keyword(entry, node, schema_pointer, schema),
            ("enum", _) if value.entries().is_some() => {
                return self.enum_map(node, value, schema_pointer, schema);
            }
            // The levels of the lints have been read already.
            ("lints", _) if !schema_pointer.is_empty() && schema_pointer == self.fragment.base => {
                None
            }
            ("lints", _) => {
                let message = "`lints` belongs on a contract, a tool or a named type";
                let help = "move it to the tool or the named type that holds this schema";
                self.misplaced(entry, message, help)
            }
            ("x-rust-type", _) if value.entries().is_some() => {
                let help =
                    "write the type's path, as in `x-rust-type: uuid::Uuid`, or remove the key";
                return self.report.wrong_type("`x-rust-type`", value, "text", help);
            }
            ("optional", _) => self.optional(entry, parent),
            ("clearable", _) => self.clearable(entry, node, parent),
            ("$ref", _) if value.is_null() => return self.unquoted_ref(entry, schema),
            ("required", _) if value.as_bool().is_some() => {
                let help = "remove it: `fields` and `args` are required unless `optional: true`, and `properties` are named in their object's `required` list";
                let expected = "a list of names";
                return self.report.wrong_type("`required`", value, expected, help);
            }
            ("description", _) => {
                let text = self.report.text(key, value);
                Some(text.unwrap_or(PLACEHOLDER_DESCRIPTION).into())
            }
            ("aliases", _) if parent == Parent::Other => {
                let help = "move it to the field that had the other name";
                self.misplaced(entry, "`aliases` belongs on a field or a tool", help)
            }
            ("x-rust-derive" | "aliases", _) => Some(Json::array(self.report.strings(key, value))),
            // The list form of older drafts is left for the run time to explain.
            ("items", _) if value.items().is_some() => Some(value.to_json()),
            (_, Holds::Schema) => Some(self.schema(value, &pointer, Parent::Other)),
            (_, Holds::SchemaList) => self.schema_list(entry, &pointer),
            (_, Holds::SchemaMap) => Some(self.schema_map(entry, node, &pointer)),
            (_, Holds::Text) => self.report.text(key, value).map(Json::from),
            (_, Holds::Flag) => self.report.flag(key, value).map(Json::from),
            (_, Holds::List) => Some(Json::array(
                self.report.list(key, value).iter().map(Node::to_json),
            )),
            (_, Holds::Number | Holds::Data) => Some(value.to_json()),
        };
        schema.extend(json.map(|json| (key.to_owned(), json)));
    }

    fn schema_list(&mut self, entry: &Entry, pointer: &str) -> Option<Json> {
        let items = self.report.list(&entry.key, &entry.value).iter();
        let schemas = items
            .enumerate()
            .map(|(at, item)| self.schema(item, &format!("{pointer}/{at}"), Parent::Other));
        Some(Json::array(schemas)).filter(|_| entry.value.items().is_some())
    }

    fn schema_map(&mut self, entry: &Entry, node: &Node, pointer: &str) -> Json {
        let required = node.items_at("required").iter();
        let required: HashSet<_> = required.filter_map(Node::as_str).collect();
        let members = self.report.map(&format!("`{}`", entry.key), &entry.value);
        Json::object(members.iter().map(|member| {
            let pointer = child_pointer(pointer, &member.key);
            let json = match entry.key.as_str() {
                "dependencies" if member.value.items().is_some() => member.value.to_json(),
                "properties" => {
                    let required = required.contains(member.key.as_str());
                    self.schema(&member.value, &pointer, Parent::Properties { required })
                }
                _ => self.schema(&member.value, &pointer, Parent::Other),
            };
            self.record_span(pointer, &member.key_span);
            (&member.key, json)
        }))
    }

    fn fields(
        &mut self,
        fields: Vec<Field<'_>>,
        node: Option<&Node>,
        pointer: &str,
        schema: &mut Map,
    ) {
        let sibling = |key| node.and_then(|node| node.entry(key));
        if sibling("type").is_none() {
            schema.insert("type".into(), "object".into());
        }
        if sibling("additionalProperties").is_none() {
            self.fragment.closed_by_fields.insert(pointer.to_owned());
        }
        let pointer = child_pointer(pointer, "properties");
        let outer = std::mem::replace(&mut self.in_shorthand, true);
        let mut properties = Map::new();
        let mut required = Vec::new();
        let mut inherited = Map::new();
        for field in fields {
            let entry = field.entry;
            let pointer = child_pointer(&pointer, &entry.key);
            let json = self.schema(&entry.value, &pointer, Parent::Fields);
            properties.insert(entry.key.clone(), json);
            self.record_span(pointer, &entry.key_span);
            required.extend(field.is_required.then(|| Json::from(entry.key.as_str())));
            inherited.extend(field.extended.map(|name| (entry.key.clone(), name.into())));
        }
        // In the linked form, `extends` gives the type that each such field came from.
        if !inherited.is_empty() {
            schema.insert("extends".into(), inherited.into());
        }
        self.in_shorthand = outer;
        schema.insert("properties".into(), properties.into());
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        if sibling("additionalProperties").is_none() {
            schema.insert("additionalProperties".into(), false.into());
        }
    }

    fn is_type(&self, name: &str) -> bool {
        JSON_TYPES.contains(&name) || self.names.index(name).is_some()
    }

    fn type_keyword(&mut self, entry: &Entry, node: &Node, pointer: &str, schema: &mut Map) {
        let value = &entry.value;
        let members = value.one_or_many();
        let words = type_words(value);
        if words.len() != members.len() {
            let help = "write a name such as `type: string`; a property called `type` belongs under `properties` or `fields`";
            let expected = "a type's name, or a list of them";
            return self.report.wrong_type("`type`", value, expected, help);
        }
        if !words.iter().all(|word| self.is_type(word)) {
            for (word, member) in words.iter().zip(members) {
                if !self.is_type(word) {
                    self.unknown_type(word, member);
                }
            }
            return add_placeholder_description(schema);
        }
        let Some(name) = words.iter().find(|word| !JSON_TYPES.contains(word)) else {
            let json = if value.items().is_some() {
                Json::array(words)
            } else {
                words[0].into()
            };
            schema.insert("type".into(), json);
            return;
        };
        if words.iter().any(|word| word != name && *word != "null") {
            let help = format!("write `anyOf: [{{type: {}}}, ...]`", shortened(name));
            let message = "in a list, a named type can only stand beside `null`";
            self.report
                .error("invalid-schema", &value.span, message, &help);
            return add_placeholder_description(schema);
        }
        if let Some(other) = node.entry("$ref") {
            self.report
                .conflict(other, entry, "keep one, or list both under `allOf`");
        }
        self.fragment.shorthand.insert(pointer.to_owned());
        self.record_span(child_pointer(pointer, "$ref"), &value.span);
        schema.insert("$ref".into(), type_reference(name).into());
        if words.contains(&"null") {
            schema.insert("nullable".into(), true.into());
        }
    }

    /// A pasted `optional` that agrees with `required` is kept, as an annotation.
    fn optional(&mut self, entry: &Entry, parent: Parent) -> Option<Json> {
        let optional = self.report.flag("optional", &entry.value)?;
        let (message, help) = match parent {
            Parent::Fields => return None,
            Parent::Properties { required } if required != optional => {
                return Some(optional.into());
            }
            Parent::Properties { .. } => (
                "`optional` contradicts this object's `required` list",
                "remove it: under `properties`, the `required` list decides",
            ),
            Parent::Other => (
                "`optional` belongs on a member of `fields` or `args`",
                "move it to the field; to allow null here, write `nullable: true`",
            ),
        };
        self.misplaced(entry, message, help)
    }

    fn clearable(&mut self, entry: &Entry, node: &Node, parent: Parent) -> Option<Json> {
        if !self.report.flag("clearable", &entry.value)? {
            return None;
        }
        let is_optional = match parent {
            Parent::Fields => self.names.is_optional(node),
            Parent::Properties { required } => !required,
            Parent::Other => false,
        };
        if !is_optional {
            let help = "make the field optional; to allow null only, write `nullable: true`";
            return self.misplaced(entry, "`clearable` belongs on an optional field", help);
        }
        if let Some(default) = self.names.default_of(node)
            && !default.value.is_null()
        {
            let help = "remove one: with a default, the field is never absent";
            self.report.conflict(default, entry, help);
        }
        Some(true.into())
    }
}

/// The names in a `type`, where YAML's null means "null".
pub(super) fn type_words(node: &Node) -> Vec<&str> {
    let words = node.one_or_many().iter().filter_map(|member| {
        let null = (member.is_null() && member.plain).then_some("null");
        member.as_str().or(null)
    });
    words.collect()
}

/// The names in the `type` of `schema`, if it has one.
pub(super) fn written_types(schema: &Node) -> Vec<&str> {
    schema.get("type").map(type_words).unwrap_or_default()
}

/// Keeps a mistake that hides a description from being reported as a missing one as well.
pub(super) fn add_placeholder_description(schema: &mut Map) {
    schema
        .entry("description".into())
        .or_insert(PLACEHOLDER_DESCRIPTION.into());
}
