//! Finds the secret parts of a value, and puts a mask in their place.

use std::collections::HashSet;

use crate::{
    json::Json,
    rules::{Members, NodeId, Rule},
    schema::Schema,
    shape::ShapeRef,
};

/// What stands for a secret value.
pub const MASK: &str = "[secret]";

impl Schema {
    /// Whether the value at this place is secret as a whole.
    pub fn is_secret(&self, shape_ref: &ShapeRef) -> bool {
        let mut nodes = shape_ref.nodes.iter();
        nodes.any(|id| self.nodes()[*id].is_secret())
    }

    /// Whether the value at this place, or any part of it, is secret.
    pub fn holds_secret(&self, shape_ref: &ShapeRef) -> bool {
        shape_ref.nodes.iter().any(|id| self.node_holds_secret(*id))
    }

    /// A value that may not meet the schema, without all that could be a secret. Beside a secret field,
    /// that includes the value of an unknown key, which may be that field misspelt.
    pub fn masked(&self, value: &Json) -> Json {
        let masker = Masker {
            schema: self,
            is_valid: false,
            is_in_quotes: false,
        };
        masked_by_name(&masker.value(vec![0], value), &self.secret_names())
    }

    /// The names and aliases of the fields that are secret as a whole, in lower case.
    fn secret_names(&self) -> HashSet<String> {
        let secret = self
            .all_fields()
            .filter(|(_, field)| self.is_secret(&field.shape_ref));
        let names = secret.flat_map(|(name, field)| field.aliases.iter().chain([name]));
        names.map(|name| name.to_lowercase()).collect()
    }

    /// A value that meets the schema, without its secrets. All else is kept, for an approver to read.
    pub fn masked_valid(&self, value: &Json) -> Json {
        Masker {
            schema: self,
            is_valid: true,
            is_in_quotes: false,
        }
        .value(vec![0], value)
    }
}

/// A model may put a secret field at the wrong level.
fn masked_by_name(value: &Json, names: &HashSet<String>) -> Json {
    match value {
        Json::Array(items) => Json::array(items.iter().map(|item| masked_by_name(item, names))),
        Json::Object(members) => Json::object(members.iter().map(|(key, member)| {
            if names.contains(&key.to_lowercase()) && !member.is_null() {
                return (key, MASK.into());
            }
            (key, masked_by_name(member, names))
        })),
        Json::String(text) if quotes_secret_key(text, names) => MASK.into(),
        other => other.clone(),
    }
}

/// Whether `text` could be JSON, or a broken form of it, with a secret field that has no mask yet.
fn quotes_secret_key(text: &str, names: &HashSet<String>) -> bool {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\');
    let text = text.to_lowercase();
    names.iter().any(|name| {
        let after_keys = text.split(name).skip(1);
        let mut values =
            after_keys.filter_map(|rest| rest.trim_start_matches(is_padding).strip_prefix(':'));
        values.any(|value| !value.trim_start_matches(is_padding).starts_with(MASK))
    })
}

struct Masker<'s> {
    schema: &'s Schema,
    /// Only of a valid value is it known which alternative of a union was meant.
    is_valid: bool,
    /// Quotes are opened only once, since each level that is written anew doubles the backslashes.
    is_in_quotes: bool,
}

impl Masker<'_> {
    /// `ids` are the subschemas that `value` must meet.
    fn value(&self, ids: Vec<NodeId>, value: &Json) -> Json {
        let holds_secret = |id: &NodeId| self.schema.node_holds_secret(*id);
        if value.is_null() || !ids.iter().any(holds_secret) {
            return value.clone();
        }
        let follow = |rule: &Rule| self.subschemas_that_apply(rule, value);
        let in_place = self.schema.with_nodes_in_place(ids.clone(), follow);
        let nodes = Vec::from_iter(in_place.into_iter().map(|id| &self.schema.nodes()[id]));
        if nodes.iter().any(|node| node.is_secret()) {
            return MASK.into();
        }

        let rules = || nodes.iter().flat_map(|node| &node.rules);
        if !rules().any(|rule| rule.subschemas().1.iter().any(holds_secret)) {
            return value.clone();
        }
        let part = |mut nodes: Vec<NodeId>, value: &Json| {
            nodes.retain(|id| !self.schema.nodes()[*id].is_false());
            if nodes.is_empty() {
                MASK.into()
            } else {
                self.value(nodes, value)
            }
        };
        match value {
            Json::Object(members) => Json::object(members.iter().map(|(key, member)| {
                let mut nodes = Vec::new();
                for rule in rules() {
                    if let Rule::Members(members) = rule {
                        nodes.extend(self.member_nodes(members, key));
                    }
                }
                (key, part(nodes, member))
            })),
            Json::Array(items) => Json::array(items.iter().enumerate().map(|(index, item)| {
                let nodes = rules().filter_map(|rule| match rule {
                    Rule::Items { prefix, rest } => prefix.get(index).copied().or(*rest),
                    Rule::Contains { node, .. } => Some(*node),
                    _ => None,
                });
                part(nodes.collect(), item)
            })),
            // This may be the whole object, in quotes.
            _ => match value.as_str().map(Json::parse) {
                Some(Ok(inner @ (Json::Object(_) | Json::Array(_)))) if !self.is_in_quotes => {
                    let masker = Masker {
                        is_in_quotes: true,
                        ..*self
                    };
                    masker.value(ids, &inner).to_string().into()
                }
                _ if value.as_str() == Some("") => value.clone(),
                _ => MASK.into(),
            },
        }
    }

    /// Those of `rule` for `value` itself. Of a union, a valid value has only the alternatives that it fits.
    fn subschemas_that_apply(&self, rule: &Rule, value: &Json) -> Vec<NodeId> {
        let mut inner = rule.in_place_nodes();
        let fits = |branch: &NodeId| self.schema.conforms(*branch, value);
        if self.is_valid && matches!(rule, Rule::Union { .. }) && inner.iter().any(fits) {
            inner.retain(fits);
        }
        inner
    }

    fn member_nodes(&self, members: &Members, key: &str) -> Vec<NodeId> {
        let has_alias = |id: &&NodeId| {
            let aliases = self.schema.nodes()[**id].source.items_at("aliases");
            aliases.contains(&key.into())
        };
        let mut nodes = members.nodes_for(key);
        nodes.extend(members.properties.values().filter(has_alias));
        nodes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_in_quoted_json_is_masked_whatever_the_case_of_its_name() {
        let document = r#"{"properties": {"apiKey": {"secret": true}, "note": {}}}"#;
        let schema = Schema::compile_arguments(&Json::parse(document).unwrap()).unwrap();
        let sent = Json::object([("note", r#"{"apiKey": "hunter2"}"#.into())]);
        assert_eq!(schema.masked(&sent).to_string(), r#"{"note":"[secret]"}"#);
    }

    #[test]
    fn a_misplaced_secret_is_masked_beside_one_that_has_its_mask() {
        let document = r#"{"properties": {
            "apiKey": {"secret": true, "aliases": ["key"]}, "options": {}, "note": {}
        }}"#;
        let schema = Schema::compile_arguments(&Json::parse(document).unwrap()).unwrap();
        for sent in [
            Json::from(r#"{"apiKey": "a", "options": {"apiKey": "hunter2"}}"#),
            Json::parse(r#"{"options": {"key": "hunter2"}}"#).unwrap(),
            Json::object([("note", r#"{"apiKey" : "hunter2"}"#.into())]),
            Json::object([("note", "{'apiKey': 'hunter2'}".into())]),
            Json::object([("note", "{apiKey: hunter2}".into())]),
        ] {
            let masked = schema.masked(&sent).to_string();
            assert!(!masked.contains("hunter2"), "{masked}");
        }
        let quoted = Json::from(r#"{"apiKey": "hunter2", "note": "kept"}"#);
        assert!(schema.masked(&quoted).to_string().contains("kept"));
    }
}
