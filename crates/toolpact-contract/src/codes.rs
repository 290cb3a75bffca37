//! Every diagnostic code that reading a contract can give.

/// Mistakes that always stop the build.
pub const ERRORS: &[&str] = &[
    "conflicting-keys",
    "description-too-long",
    "duplicate-anchor",
    "duplicate-key",
    "duplicate-tool",
    "enum-type-mismatch",
    "invalid-default",
    "invalid-example",
    "invalid-merge",
    "invalid-name",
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

/// Findings that a contract's `lints` can set to `deny`, `warn` or `allow`.
pub const LINTS: &[&str] = &[
    "boolean-schema",
    "cut-at-comment",
    "missing-description",
    "missing-items",
    "property-name",
    "required-recursion",
    "strict-budget",
    "strict-closes-object",
    "tool-count",
];
