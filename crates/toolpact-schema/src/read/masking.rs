//! Keeps secrets out of refusals, repairs and logs.

use super::{ArgumentError, Repair, deliver::add_repairs, syntax};
use crate::{
    json::Json,
    rules::{Faults, Quotable},
    schema::Schema,
    secrets::MASK,
    shape::ShapeId,
};

/// A value, beside the same with its secrets masked.
struct Masked<'a> {
    sent: &'a Json,
    masked: Json,
}

impl Masked<'_> {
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
}

impl Schema {
    /// Secrets are found from the root, so of a value of any other shape nothing is quoted.
    fn with_mask<'a>(&self, id: ShapeId, sent: &'a Json) -> Masked<'a> {
        let is_root = id == self.root().shape;
        let masked = if is_root {
            self.masked(sent)
        } else {
            MASK.into()
        };
        Masked { sent, masked }
    }

    /// The refusal of `sent`, in which the shape `id` has found these faults.
    pub(super) fn refusal(&self, id: ShapeId, sent: &Json, faults: &Faults<'_>) -> ArgumentError {
        if !self.has_secrets() {
            return ArgumentError::from_faults(faults, &|_| Quotable::All);
        }
        let masked = self.with_mask(id, sent);
        ArgumentError::from_faults(faults, &|path| masked.quotable(path))
    }

    /// The repairs that turned `sent` into `read`.
    pub(super) fn repairs(&self, id: ShapeId, sent: &Json, read: &Json) -> Vec<Repair> {
        let mut repairs = Vec::new();
        add_repairs(sent, read, &mut String::new(), &mut repairs);
        if self.has_secrets() && !repairs.is_empty() {
            let masked = self.with_mask(id, sent);
            for repair in &mut repairs {
                if !matches!(masked.quotable(repair.path()), Quotable::All) {
                    *repair =
                        Repair::new(repair.path().to_owned(), "repaired a secret value".into());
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
