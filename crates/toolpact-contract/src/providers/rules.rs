//! What each provider accepts, as data. All of it was last compared with its source on 2026-12-25.
//!
//! Where sources disagree or are second-hand, the entry is the form that is safe either way, or
//! breaking it is only a warning. Tool names, enum values, sizes and Anthropic's budgets are in
//! toolpact-manifest, because the run time checks them too.

use toolpact_manifest::{ByProvider, NameRule, Provider, takes_in_enum};
use toolpact_schema::Format;

use super::dialect::{Dialect, Nulls, Patterns, References};

/// One provider.
pub(crate) struct Rules {
    pub(super) ordinary: Treatment,
    /// `None` where there is no strict flag, or no other form goes with it.
    pub(super) strict: Option<&'static Dialect>,
    pub(crate) property_names: Option<NameRule>,
    pub(super) longest_description: Option<usize>,
    pub(crate) most_tools: Option<usize>,
    pub(crate) has_strict_budgets: bool,
    /// A cycle should pass an optional field, or a list that may be empty.
    pub(crate) refuses_required_recursion: bool,
    /// A top-level property's schema must be an object, and nothing may be rewritten to make it one.
    pub(crate) refuses_boolean_properties: bool,
}

/// How a schema reaches a provider.
#[derive(Clone, Copy)]
pub(super) enum Treatment {
    AsWritten,
    /// As written, unless its root is a union or the like. The form serves then.
    WithPlainRoot(&'static Dialect),
    /// As written, apart from what is refused. The form serves when that is not enough.
    Patched(&'static Dialect),
    /// Written anew from the compiled shapes.
    Rebuilt(&'static Dialect),
}

/// Plain JSON Schema 2020-12.
const PLAIN: Dialect = Dialect {
    takes_bounds: true,
    takes_fine_bounds: true,
    takes_string_lengths: true,
    takes_max_items: true,
    takes_property_counts: true,
    takes_defaults: true,
    takes_format: |_| true,
    patterns: Patterns::All,
    largest_min_items: usize::MAX,
    takes_in_enum: |_| true,
    drops_keywords: false,
    needs_items: false,
    closed: false,
    all_required: false,
    nulls: Nulls::Listed,
    references: References::Anywhere,
    takes_reference_siblings: true,
    limits_sizes: false,
};

/// Unconfirmed, from error messages quoted in public reports.
const OPENAI: Dialect = Dialect {
    patterns: Patterns::NoLookAroundOrUnicode,
    needs_items: true,
    ..PLAIN
};

/// OpenAI's "Structured Outputs" guide (November 2026) and `transform.ts` of npm `openai` 7.79.0.
/// Unconfirmed, and so avoided: `default` and string lengths.
const OPENAI_STRICT: Dialect = Dialect {
    takes_string_lengths: false,
    takes_property_counts: false,
    takes_defaults: false,
    takes_format: |format| format != Format::Uri,
    takes_in_enum: |value| takes_in_enum(Provider::OpenAi, true, value),
    closed: true,
    all_required: true,
    takes_reference_siblings: false,
    limits_sizes: true,
    ..OPENAI
};

/// Anthropic's "Structured outputs" (August 2026) and its schema rules (December 2026).
/// Unconfirmed, and so avoided: `enum` beside a list of types.
pub(super) const ANTHROPIC_STRICT: Dialect = Dialect {
    takes_bounds: false,
    takes_fine_bounds: false,
    takes_string_lengths: false,
    takes_max_items: false,
    takes_property_counts: false,
    patterns: Patterns::Simple,
    largest_min_items: 1,
    takes_in_enum: |value| takes_in_enum(Provider::Anthropic, true, value),
    closed: true,
    nulls: Nulls::ListedUnlessEnum,
    references: References::NoRecursion,
    ..PLAIN
};

/// google-genai 3.12.0, whose list of keywords is written for response schemas. That it holds for
/// `parametersJsonSchema` is unconfirmed, so nothing beyond it is sent but `default`.
const GEMINI: Dialect = Dialect {
    takes_fine_bounds: false,
    takes_string_lengths: false,
    takes_property_counts: false,
    takes_format: |format| format == Format::DateTime,
    patterns: Patterns::Nothing,
    takes_in_enum: |value| takes_in_enum(Provider::Gemini, false, value),
    nulls: Nulls::NeverListed,
    takes_reference_siblings: false,
    ..PLAIN
};

/// Ollama's `api/types.go` (2026-08-21): a fixed struct, which passes `items` on whole.
const OLLAMA: Dialect = Dialect {
    drops_keywords: true,
    references: References::OnlyUnderItems,
    ..PLAIN
};

const UNCHANGED: Rules = Rules {
    ordinary: Treatment::AsWritten,
    strict: None,
    property_names: None,
    longest_description: None,
    most_tools: None,
    has_strict_budgets: false,
    refuses_required_recursion: false,
    refuses_boolean_properties: false,
};

const OPENAI_RULES: Rules = Rules {
    ordinary: Treatment::Patched(&OPENAI),
    strict: Some(&OPENAI_STRICT),
    ..UNCHANGED
};

/// The rule for keys is unconfirmed, from quoted error messages.
const ANTHROPIC_RULES: Rules = Rules {
    ordinary: Treatment::Patched(&PLAIN),
    strict: Some(&ANTHROPIC_STRICT),
    property_names: Some(NameRule {
        longest: 64,
        punctuation: "_.-",
        starts_with_letter: false,
    }),
    has_strict_budgets: true,
    ..UNCHANGED
};

pub(crate) static RULES: ByProvider<Rules> = ByProvider {
    // The count is unconfirmed: widely reported, and absent from the OpenAPI description.
    openai: Rules {
        most_tools: Some(128),
        ..OPENAI_RULES
    },
    openai_responses: OPENAI_RULES,
    anthropic: ANTHROPIC_RULES,
    // It varies by model, and gets Claude's rules (pydantic-ai 2.82.0, unconfirmed).
    bedrock: ANTHROPIC_RULES,
    // google-genai 3.12.0, which states the rule for keys only for `parameters`.
    gemini: Rules {
        ordinary: Treatment::Rebuilt(&GEMINI),
        property_names: Some(NameRule {
            longest: 64,
            punctuation: "_",
            starts_with_letter: true,
        }),
        most_tools: Some(512),
        refuses_required_recursion: true,
        ..UNCHANGED
    },
    ollama: Rules {
        ordinary: Treatment::Rebuilt(&OLLAMA),
        ..UNCHANGED
    },
    // The specification's `schema.json`, up to revision 2025-11-25. Clients pass a schema on to APIs
    // that refuse the whole request over a union at its root.
    mcp: Rules {
        ordinary: Treatment::WithPlainRoot(&PLAIN),
        refuses_boolean_properties: true,
        ..UNCHANGED
    },
    // adaline-api 2.2.1.
    adaline: Rules {
        longest_description: Some(4_096),
        ..UNCHANGED
    },
};
