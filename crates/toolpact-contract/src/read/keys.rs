//! The keys at the top of a contract.

pub(super) const CONTRACT_KEYS: &[&str] = &[
    "version",
    "name",
    "description",
    "providers",
    "strict",
    "portable",
    "lints",
    "include",
    "variables",
    "defer_loading",
    "tool_search",
    "max_result",
    "types",
    "tools",
    "errors",
    "outputs",
    "cases",
    "no_tool_examples",
    "x-rust-derive",
];

/// The keys that any file of a contract may have. The others belong in its main file.
pub(super) const SHARED_KEYS: &[&str] =
    &["version", "include", "types", "tools", "errors", "cases"];
