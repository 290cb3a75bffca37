//! The checked value that a type of the user's own reads.

use std::borrow::Cow;

use crate::{rules::Limit, shape::Field};

/// A value that meets its schema, with its defaults.
pub(in crate::read) enum Value<'s> {
    Null,
    Bool(bool),
    Integer(i128),
    Number(Number<'s>),
    Text(Cow<'s, str>),
    List(Vec<Self>),
    Object(Vec<Member<'s>>),
}

/// A value of `type: number`.
pub(in crate::read) struct Number<'s> {
    pub(in crate::read) value: f64,
    /// They must still hold if the type narrows it to an `f32`.
    pub(in crate::read) limits: &'s [Limit],
    /// Whether it was sent with digits that `value` has lost.
    pub(in crate::read) is_rounded: bool,
}

pub(in crate::read) struct Member<'s> {
    pub(in crate::read) key: Cow<'s, str>,
    pub(in crate::read) value: Value<'s>,
    /// `None` for a key that its object does not list.
    pub(in crate::read) field: Option<&'s Field>,
    /// Whether it is one of an enum's values, and so may be the tag of a variant.
    pub(in crate::read) is_choice: bool,
    /// Whether it tells a handler nothing: a constant, or a default such as `false`.
    pub(in crate::read) may_be_ignored: bool,
}

impl<'s> Member<'s> {
    pub(in crate::read) fn unlisted(key: String, value: Value<'s>) -> Self {
        Self {
            key: key.into(),
            value,
            field: None,
            is_choice: false,
            may_be_ignored: false,
        }
    }
}

impl Value<'_> {
    pub(in crate::read) fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Bool(value) => !value,
            Self::Integer(value) => *value == 0,
            Self::Number(number) => number.value == 0.0,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(members) => members.is_empty(),
        }
    }

    /// The steps from this value to `member`, innermost first.
    pub(in crate::read) fn path_to(&self, member: &Member<'_>) -> Option<Vec<String>> {
        let under = |step: String, mut path: Vec<String>| {
            path.push(step);
            path
        };
        match self {
            Self::List(items) => items
                .iter()
                .enumerate()
                .find_map(|(index, item)| Some(under(index.to_string(), item.path_to(member)?))),
            Self::Object(members) => members.iter().find_map(|own| {
                let is_it = std::ptr::addr_eq(own, member);
                let inner = is_it.then(Vec::new).or_else(|| own.value.path_to(member))?;
                Some(under(own.key.to_string(), inner))
            }),
            _ => None,
        }
    }
}
