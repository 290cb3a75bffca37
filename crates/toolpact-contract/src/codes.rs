//! Every diagnostic code that reading a contract can give.

use crate::{
    diagnostic::{Diagnostic, Severity},
    source::Span,
};

/// Mistakes that always stop the build.
pub const ERRORS: &[&str] = &[
    "conflicting-keys",
    "description-too-long",
    "duplicate-anchor",
    "duplicate-key",
    "duplicate-tool",
    "duplicate-value",
    "enum-type-mismatch",
    "invalid-default",
    "invalid-example",
    "invalid-include",
    "invalid-mcp-header",
    "invalid-merge",
    "invalid-name",
    "invalid-placeholder",
    "invalid-rust-type",
    "invalid-schema",
    "limit-exceeded",
    "misplaced-key",
    "missing-key",
    "provider-limit",
    "retyped-text",
    "root-not-object",
    "split-text",
    "strict-absent",
    "strict-any",
    "strict-map",
    "unknown-key",
    "unknown-type",
    "unknown-value",
    "unquoted-ref",
    "unsupported-keyword",
    "unsupported-recursion",
    "unsupported-version",
    "wrong-type",
    "yaml-syntax",
    "yaml-unsupported",
];

macro_rules! lints {
    ($($variant:ident = $code:literal, $severity:ident;)+) => {
        /// A finding that a contract's `lints` can set to `deny`, `warn` or `allow`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Lint {
            $($variant,)+
        }

        impl Lint {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn named(code: &str) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }

            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)+
                }
            }

            /// What it is unless a contract says otherwise.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)+
                }
            }
        }
    };
}

// A lint is an error if its result is nearly always wrong, and a warning if it may be meant.
lints! {
    BooleanSchema = "boolean-schema", Warning;
    ContradictingHints = "contradicting-hints", Warning;
    ContradictingProse = "contradicting-prose", Warning;
    CutAtComment = "cut-at-comment", Error;
    CutDescription = "cut-description", Warning;
    DefaultInProse = "default-in-prose", Warning;
    DeferredCacheMark = "deferred-cache-mark", Warning;
    DescriptionRepeatsName = "description-repeats-name", Warning;
    EnumInProse = "enum-in-prose", Warning;
    EnumOfMaps = "enum-of-maps", Error;
    FormatConflict = "format-conflict", Error;
    InapplicableKeyword = "inapplicable-keyword", Error;
    JoinedItems = "joined-items", Error;
    KeyInText = "key-in-text", Error;
    MissingDescription = "missing-description", Error;
    MissingItems = "missing-items", Warning;
    MisspeltFormat = "misspelt-format", Error;
    MixedEnum = "mixed-enum", Error;
    PropertyName = "property-name", Warning;
    RequiredRecursion = "required-recursion", Warning;
    SimilarDescriptions = "similar-descriptions", Warning;
    SlashedPattern = "slashed-pattern", Error;
    StrayCharacter = "stray-character", Error;
    StrictBudget = "strict-budget", Warning;
    StrictClosesObject = "strict-closes-object", Warning;
    StrictComplexity = "strict-complexity", Warning;
    ToolCount = "tool-count", Warning;
    UnknownRequired = "unknown-required", Error;
    UnknownRustKey = "unknown-rust-key", Error;
    UnknownTool = "unknown-tool", Warning;
    UnknownVariable = "unknown-variable", Error;
    Unsatisfiable = "unsatisfiable", Error;
    UnusedType = "unused-type", Warning;
}

impl Lint {
    pub(crate) fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: self.severity(),
            ..Diagnostic::error(self.code(), message, span)
        }
    }

    /// A finding in a case that may be meant, so that it is only a warning.
    pub(crate) fn unsure_at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..self.at(span, message)
        }
    }

    pub fn of(found: &Diagnostic) -> Option<Self> {
        Self::named(found.code)
    }
}
