//! One difference between two contracts.

use std::fmt::Display;

use toolpact_schema::{Json, escape_as_json, shortened};

/// How much a change matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Grade {
    Additive,
    /// The model is told something else, or a call is treated differently.
    Behavioural,
    /// An accepted call can now be refused, a result loses something promised, or a safeguard is weaker.
    Breaking,
}

/// Which property of a tool or field changed. It ties a change to generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// Wording, settings and constraints.
    Other,
    /// Whether the tool, field or result is there, or its name in code.
    Existence,
    /// Whether it may be absent or null.
    Presence,
    /// Its type, format, values or variants.
    Type,
    /// Its Rust type or that type's traits, as an `x-rust-*` key sets them.
    RustType,
}

/// One difference in meaning.
#[derive(Clone, Debug)]
pub struct Change {
    /// Empty for a change to the toolset itself.
    pub tool: String,
    /// Such as `/description`, `/args/items/*/sku` or `/returns/id`. Empty for the whole tool.
    pub path: String,
    /// The named type that was edited, if any, and the path inside it.
    pub named_type: Option<(String, String)>,
    pub grade: Grade,
    pub aspect: Aspect,
    /// One line, in which all text from a contract stands in [`code`] spans.
    pub message: String,
    /// A text before and after.
    pub wording: Option<(String, String)>,
    pub witness: Option<Witness>,
    /// Graded breaking because it could not be shown to be harmless.
    pub is_undecided: bool,
    pub breaks_rust: bool,
    pub weakens_safeguard: bool,
    /// Whether it is the addition of a tool.
    pub adds_tool: bool,
}

/// Arguments that the old contract was seen to accept and the new one to refuse.
#[derive(Clone, Debug)]
pub struct Witness {
    pub arguments: Json,
    /// The new contract's reason.
    pub refusal: String,
}

impl Grade {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Additive => "additive",
            Self::Behavioural => "behavioural",
            Self::Breaking => "breaking",
        }
    }
}

impl Change {
    pub(super) fn new(tool: &str, path: &str, grade: Grade, message: impl Into<String>) -> Self {
        Self {
            tool: tool.to_owned(),
            path: path.to_owned(),
            named_type: None,
            grade,
            aspect: Aspect::Other,
            message: message.into(),
            wording: None,
            witness: None,
            is_undecided: false,
            breaks_rust: false,
            weakens_safeguard: false,
            adds_tool: false,
        }
    }

    pub(super) fn about(self, aspect: Aspect) -> Self {
        Self { aspect, ..self }
    }

    pub(super) fn worded(self, wording: Option<(String, String)>) -> Self {
        Self { wording, ..self }
    }
}

/// `text` on one line, as a Markdown code span that nothing in it can end.
pub fn code(text: impl Display) -> String {
    let text = escape_as_json(&text.to_string());
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let needs_padding = longest > 0 || text.is_empty();
    let padding = if needs_padding { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Says how a setting changed, if it did.
pub(super) fn setting(name: &str, old: Option<&Json>, new: Option<&Json>) -> Option<String> {
    let name = code(name);
    let starts_alike = old.map(shortened) == new.map(shortened);
    let shown = |value: &Json| {
        if starts_alike {
            code(value)
        } else {
            code(shortened(value))
        }
    };
    Some(match (old, new) {
        (Some(old), Some(new)) if old != new => {
            format!("{name} changed from {} to {}", shown(old), shown(new))
        }
        (None, Some(new)) => format!("{name} added: {}", shown(new)),
        (Some(old), None) => format!("{name} removed; it was {}", shown(old)),
        _ => return None,
    })
}

/// Two texts, if they differ in more than the line break that a YAML block leaves at the end.
pub(super) fn reworded(old: Option<&str>, new: Option<&str>) -> Option<(String, String)> {
    let [old, new] = [old, new].map(|text| text.unwrap_or_default().trim());
    (old != new).then(|| (old.to_owned(), new.to_owned()))
}
