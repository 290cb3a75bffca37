//! Keeps secrets out of refusals, repairs and logs.

use super::{ArgumentError, Repair, deliver::add_repairs, syntax};
use crate::{
    json::Json,
    rules::{Faults, NoSecrets, Quotable, Secrets},
    schema::Schema,
    secrets::MASK,
    shape::ShapeId,
    unescape_step,
};

/// A value, beside the same with its secrets masked.
struct Masked<'a> {
    schema: &'a Schema,
    sent: &'a Json,
    masked: Json,
}

impl Secrets for Masked<'_> {
    fn quotable(&self, path: &str) -> Quotable {
        let mut sent = self.sent;
        let mut masked = &self.masked;
        for step in path.split('/').skip(1) {
            match sent.child(step).zip(masked.child(step)) {
                Some(children) => (sent, masked) = children,
                None if sent == masked => return Quotable::All,
                // The path goes into a secret, or has a field's name in place of its alias.
                None => return Quotable::Nothing,
            }
        }
        if sent == masked {
            Quotable::All
        } else if masked.as_str() == Some(MASK) {
            Quotable::Nothing
        } else {
            Quotable::Masked(masked.clone())
        }
    }

    /// A key inside a secret is part of it, unless it is a field's name.
    fn masked_path(&self, path: &str) -> String {
        if matches!(self.quotable(path), Quotable::All) {
            return path.to_owned();
        }
        let is_field = |key: &String| {
            let mut fields = self.schema.all_fields();
            fields.any(|(name, field)| name == key || field.aliases.contains(key))
        };
        let mut sent = Some(self.sent);
        let mut masked = Some(&self.masked);
        let mut shown = String::new();
        for step in path.split('/').skip(1) {
            let is_index = sent.and_then(Json::as_array).is_some();
            let is_in_secret = masked.is_none_or(|masked| masked.as_str() == Some(MASK));
            let is_hidden = is_in_secret && !is_index && !is_field(&unescape_step(step));
            shown.push('/');
            shown.push_str(if is_hidden { MASK } else { step });
            sent = sent.and_then(|sent| sent.child(step));
            masked = masked.and_then(|masked| masked.child(step));
        }
        shown
    }
}

impl Schema {
    /// Secrets are found from the root, so of a value of any other shape nothing is quoted.
    fn with_mask<'a>(&'a self, id: ShapeId, sent: &'a Json) -> Masked<'a> {
        let is_root = id == self.root().shape;
        let masked = if is_root {
            self.masked(sent)
        } else {
            MASK.into()
        };
        Masked {
            schema: self,
            sent,
            masked,
        }
    }

    /// The refusal of `sent`, in which the shape `id` has found these faults.
    pub(super) fn refusal(&self, id: ShapeId, sent: &Json, faults: &Faults<'_>) -> ArgumentError {
        if !self.has_secrets() {
            return ArgumentError::from_faults(faults, &NoSecrets);
        }
        ArgumentError::from_faults(faults, &self.with_mask(id, sent))
    }

    /// The repairs that turned `sent` into `read`.
    pub(super) fn repairs(&self, id: ShapeId, sent: &Json, read: &Json) -> Vec<Repair> {
        let mut repairs = Vec::new();
        add_repairs(sent, read, &mut String::new(), &mut repairs);
        if self.has_secrets() && !repairs.is_empty() {
            let masked = self.with_mask(id, sent);
            for repair in &mut repairs {
                if !matches!(masked.quotable(repair.path()), Quotable::All) {
                    let path = masked.masked_path(repair.path());
                    *repair = Repair::new(path, "repaired a secret value".into());
                }
            }
        }
        repairs
    }

    /// A call's arguments, valid or not, for a log. What is no JSON is masked whole.
    pub fn masked_text(&self, text: &str) -> String {
        match syntax::parse(text, false, true) {
            Ok(parsed) => self.masked(&parsed.value).to_string(),
            Err(_) => MASK.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_of_a_secret_map_is_in_no_refusal_and_no_repair() {
        let document = r##"{"type": "object", "properties": {
            "tokens": {"type": "object", "secret": true, "propertyNames": {"maxLength": 8},
                "additionalProperties": {"type": "integer"}},
            "card": {"type": "object", "secret": true, "properties": {"code": {"type": "integer"}}},
            "vaults": {"type": "object", "secret": true,
                "additionalProperties": {"$ref": "#/properties/counts"}},
            "either": {"anyOf": [
                {"type": "object", "properties": {"keys": {"$ref": "#/properties/tokens"}}},
                {"type": "object", "properties": {"keys": {"$ref": "#/properties/vaults"}}}]},
            "counts": {"type": "object", "additionalProperties": {"type": "integer"}}
        }}"##;
        let schema = Schema::compile_arguments(&Json::parse(document).unwrap()).unwrap();
        for (sent, shown) in [
            (r#"{"tokens": {"hunter2": "x"}}"#, "/tokens/[secret]"),
            (r#"{"tokens": {"hunter2": "7"}}"#, "/tokens/[secret]"),
            (r#"{"tokens": {"hunter2-too-long": 7}}"#, "/tokens"),
            (r#"{"tokens": "{\"hunter2\": true}"}"#, "/tokens"),
            (
                r#"{"vaults": "{\"a\": {\"hunter2\": true}}"}"#,
                "/vaults/[secret]/[secret]",
            ),
            (
                r#"{"either": {"keys": {"hunter2": true}}}"#,
                "(1) keys/[secret]",
            ),
            (r#"{"card": {"hunter2": 7}}"#, "/card"),
            (r#"{"card": {"code": "x"}}"#, "/card/code"),
            (r#"{"counts": {"apples": "x"}}"#, "/counts/apples"),
        ] {
            let said = match schema.read_logged(sent, false) {
                Ok(accepted) => format!("{:?}", accepted.repairs),
                Err(refusal) => refusal.to_string(),
            };
            assert!(said.contains(shown) && !said.contains("hunter2"), "{said}");
        }
    }
}
