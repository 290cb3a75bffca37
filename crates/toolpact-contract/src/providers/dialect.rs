//! The ways in which providers' dialects of JSON Schema differ. `rules.rs` has each one's values.

use toolpact_schema::{Format, Json, Limit, Pattern};

/// The largest count of a [`Patterns::Simple`] pattern. Anthropic only says "not large".
const LARGEST_REPETITION: u64 = 100;

/// A dialect of JSON Schema. What it has no keyword for is said in the description.
pub(super) struct Dialect {
    /// Whether the provider takes `minimum` and `maximum`.
    pub(super) takes_bounds: bool,
    /// Whether it takes their exclusive forms and `multipleOf`.
    pub(super) takes_fine_bounds: bool,
    pub(super) takes_string_lengths: bool,
    pub(super) takes_max_items: bool,
    pub(super) takes_property_counts: bool,
    pub(super) takes_defaults: bool,
    pub(super) takes_format: fn(Format) -> bool,
    pub(super) patterns: Patterns,
    pub(super) largest_min_items: usize,
    pub(super) takes_in_enum: fn(&Json) -> bool,
    /// The model never sees keywords other than the structure, nor the root's description.
    pub(super) drops_keywords: bool,
    pub(super) needs_items: bool,
    /// Every object is closed and every value has a type.
    pub(super) closed: bool,
    /// Every field is required, and null leaves an optional one out.
    pub(super) all_required: bool,
    pub(super) nulls: Nulls,
    pub(super) references: References,
    pub(super) takes_reference_siblings: bool,
    /// OpenAI's limits on the size of a strict schema apply.
    pub(super) limits_sizes: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Patterns {
    All,
    /// No look-around, and no escape such as `\p{L}`.
    NoLookAroundOrUnicode,
    /// No look-around, word boundaries or large counts.
    Simple,
    Nothing,
}

/// Where null may join a list of types. Elsewhere it is a member of `anyOf`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    Listed,
    ListedUnlessEnum,
    NeverListed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum References {
    Anywhere,
    NoRecursion,
    OnlyUnderItems,
}

impl Dialect {
    pub(super) fn takes(&self, limit: &Limit) -> bool {
        match limit {
            Limit::Minimum(_) | Limit::Maximum(_) => self.takes_bounds,
            Limit::ExclusiveMinimum(_) | Limit::ExclusiveMaximum(_) | Limit::MultipleOf(_) => {
                self.takes_fine_bounds
            }
            Limit::MinLength(_) | Limit::MaxLength(_) => self.takes_string_lengths,
            Limit::Pattern(pattern) => self.takes_pattern(pattern),
            Limit::Format(format) => (self.takes_format)(*format),
            // Binding replaces it with an `enum`, or with words.
            Limit::EnumFrom(_) => true,
            Limit::MinItems(count) => *count <= self.largest_min_items,
            Limit::MaxItems(_) => self.takes_max_items,
            Limit::MinProperties(_) | Limit::MaxProperties(_) => self.takes_property_counts,
        }
    }

    pub(super) fn takes_pattern(&self, pattern: &Pattern) -> bool {
        let text = pattern.as_str();
        let has_large_count = || {
            let after_braces = text.split('{').skip(1);
            let ranges = after_braces.filter_map(|rest| Some(rest.split_once('}')?.0));
            let mut counts = ranges
                .flat_map(|range| range.split(','))
                .flat_map(str::parse::<u64>);
            counts.any(|count| count > LARGEST_REPETITION)
        };
        match self.patterns {
            Patterns::All => true,
            Patterns::Nothing => false,
            Patterns::NoLookAroundOrUnicode => {
                !pattern.has_look_around() && !pattern.has_unicode_escape()
            }
            Patterns::Simple => {
                !(pattern.has_look_around()
                    || text.contains(r"\b")
                    || text.contains(r"\B")
                    || has_large_count())
            }
        }
    }
}
