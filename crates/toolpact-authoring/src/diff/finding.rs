//! What comparing two shapes finds, before it is graded.

use std::ops::BitOr;

use toolpact_schema::{Json, Rule, ShapeId, Types, child_pointer};

use super::change::Aspect;

/// Flags for what a difference can do to a value. Unset is proved; set may be a precaution.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Effect(u8);

impl Effect {
    pub(super) const NONE: Self = Self(0);
    /// A value that was accepted is now refused.
    pub(super) const NARROWS: Self = Self(1);
    /// A value that was refused is now accepted.
    pub(super) const WIDENS: Self = Self(2);
    /// A value that was repaired now stays as sent.
    pub(super) const STOPS_REPAIR: Self = Self(4);
    /// A value is repaired in a new way.
    pub(super) const NEW_REPAIR: Self = Self(8);
    /// The model or the handler acts differently on it.
    pub(super) const BEHAVIOURAL: Self = Self(16);
    /// There is something to report.
    pub(super) const REPORTED: Self = Self(32);
    pub(super) const READ_CHANGED: Self = Self(4 | 8);
    pub(super) const DIFFERS: Self = Self(1 | 2 | 4 | 8);

    pub(super) fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Effect {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One step of a path, from a value to one of its members or items.
#[derive(Clone)]
pub(super) enum Step {
    Here,
    Key(String),
    OtherKey,
    Index(usize),
    Item,
}

impl Step {
    pub(super) fn below(&self, path: &str) -> String {
        match self {
            Self::Here => path.to_owned(),
            Self::Key(key) => child_pointer(path, key),
            Self::Index(index) => format!("{path}/{index}"),
            Self::OtherKey | Self::Item => format!("{path}/*"),
        }
    }
}

/// A member or item that is now read differently, which matters as rules apply after repairs.
pub(super) struct ReadChange {
    pub(super) step: Step,
    /// Null was dropped and is kept, or the reverse.
    pub(super) is_presence: bool,
    /// Two values that differed may now be read alike.
    pub(super) alters: bool,
}

/// Where to search for a witness of a finding.
#[derive(Clone)]
pub(super) enum Probe {
    /// Among all that the old shape takes.
    Anywhere,
    /// Among all that one old variant takes.
    Variant(ShapeId),
    Values(Vec<Json>),
    OfType(Types),
    Quoted,
    /// Among the values of this old shape, sent in place of a list of them.
    OnlyItem(ShapeId),
    /// A rule of the new schema.
    Against(Rule),
    /// The object, without the finding's key.
    Missing,
    /// The object, with the finding's key.
    Given,
    /// The object, with this alias in place of the finding's key.
    GivenAs(String),
    /// The value, with null at the finding's step.
    Null,
}

/// One difference between two shapes, not yet graded or given a path.
#[derive(Clone)]
pub(super) struct Finding {
    pub(super) step: Step,
    pub(super) effect: Effect,
    pub(super) aspect: Aspect,
    pub(super) message: String,
    pub(super) wording: Option<(String, String)>,
    pub(super) probe: Probe,
    pub(super) weakens_safeguard: bool,
}

impl Finding {
    pub(super) fn new(effect: Effect, aspect: Aspect, message: impl Into<String>) -> Self {
        Self {
            step: Step::Here,
            effect,
            aspect,
            message: message.into(),
            wording: None,
            probe: Probe::Anywhere,
            weakens_safeguard: false,
        }
    }

    pub(super) fn at(mut self, step: &Step) -> Self {
        self.step = step.clone();
        self
    }

    pub(super) fn shown_by(self, probe: Probe) -> Self {
        Self { probe, ..self }
    }
}
