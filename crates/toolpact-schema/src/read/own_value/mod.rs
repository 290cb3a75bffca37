//! Hands a checked value to a type of the user's own, and refuses it if the type drops a part.

mod deserializer;
pub(super) mod value;

use std::{cell::Cell, collections::HashSet, mem::ManuallyDrop};

use serde::de::DeserializeOwned;

use self::{
    deserializer::{HAS_REFUSED_PROBE, Observed, ValueDeserializer},
    value::{Member, Value},
};

/// Why a type of the user's own does not take a value.
pub(in crate::read) enum Refusal {
    /// The error of its `Deserialize`.
    Invalid(String),
    /// It would drop the member at this path, whose innermost step comes first.
    Dropped { path: Vec<String>, is_null: bool },
}

/// A checked value, and a place for the type's refusal.
pub struct OwnValue<'a> {
    pub(in crate::read) value: &'a Value<'a>,
    pub(in crate::read) refusal: Cell<Option<Box<Refusal>>>,
}

#[inline(always)]
pub(in crate::read) fn read_scalar<T: DeserializeOwned>(value: Value<'_>) -> Option<T> {
    // Neither owns memory here, and dropping them would cost a small call a tenth of its time.
    let value = ManuallyDrop::new(value);
    let observed = ManuallyDrop::new(Observed::default());
    T::deserialize(ValueDeserializer::new(&value, &observed)).ok()
}

impl<'a> OwnValue<'a> {
    #[inline]
    pub(in crate::read) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let observed = Observed::default();
        let refusal = match T::deserialize(ValueDeserializer::new(self.value, &observed)) {
            Ok(read) if !matches!(self.value, Value::List(_) | Value::Object(_)) => {
                return Some(read);
            }
            Ok(read) => match self.dropped_member::<T>(observed) {
                None => return Some(read),
                Some(member) => Refusal::Dropped {
                    path: self.value.path_to(member).unwrap_or_default(),
                    is_null: matches!(member.value, Value::Null),
                },
            },
            Err(error) => Refusal::Invalid(error.0),
        };
        self.refusal.set(Some(Box::new(refusal)));
        None
    }

    /// serde reads a tagged or untagged enum, or a flattened struct, from a buffer of its own. Only
    /// a probe shows whether such a type reads a field. Each variant of an enum may read other fields,
    /// so a field is probed once for each tag.
    fn dropped_member<T: DeserializeOwned>(
        &self,
        observed: Observed<'a>,
    ) -> Option<&'a Member<'a>> {
        if let Some(member) = observed.dropped.get() {
            return Some(member);
        }
        let mut probed = None::<HashSet<_>>;
        for members in observed.buffered.into_inner() {
            let tag = members.iter().find_map(|member| match &member.value {
                Value::Text(text) if member.is_choice => Some(text),
                _ => None,
            });
            for member in members.iter().filter(|member| !member.may_be_ignored) {
                if let Some(field) = member.field.map(std::ptr::from_ref)
                    && probed.get_or_insert_default().insert((field, tag))
                    && !self.refuses_probe::<T>(member)
                {
                    return Some(member);
                }
            }
        }
        None
    }

    #[cold]
    fn refuses_probe<T: DeserializeOwned>(&self, member: &'a Member<'a>) -> bool {
        let observed = Observed {
            probe: Some(member),
            ..Observed::default()
        };
        HAS_REFUSED_PROBE.set(false);
        T::deserialize(ValueDeserializer::new(self.value, &observed)).is_err()
            || HAS_REFUSED_PROBE.get()
    }
}
