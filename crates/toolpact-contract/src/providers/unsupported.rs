//! What a provider cannot be told. Each message is to follow the providers' names.

use toolpact_manifest::Excess;
use toolpact_schema::shortened;

use crate::{codes::Lint, diagnostic::Diagnostic, source::Span};

const NOT_STRICT: &str = "set `strict: false` on the tool (its arguments are still checked)";
const NOT_LISTED: &str = "list other `providers`";

/// Why a place in a schema does not fit a form.
pub(super) enum Unsupported<'a> {
    Map,
    OpenObject,
    AnyValue,
    OpenTuple,
    Clearable,
    PresenceTested(&'a str),
    OpenVariant(&'a str),
    Recursion(&'a str),
    RecursionOutsideList(&'a str),
    TooLargeInlined,
}

impl Unsupported<'_> {
    pub(super) fn at(self, span: Span) -> Diagnostic {
        let strict = |code, what: &str, edit: &str| {
            let message = format!("cannot take {what} in a strict tool");
            let help = format!("{edit}, or {NOT_STRICT}, or {NOT_LISTED}");
            Diagnostic::error(code, message, span.clone()).help(help)
        };
        match self {
            Self::Map => strict("strict-map", "an object with free keys", "list its `fields`, or make it an array of key and value pairs"),
            Self::AnyValue => strict("strict-any", "a value of any type", "give it a `type`, or an `anyOf` of types"),
            Self::OpenTuple => strict("strict-any", "`prefixItems` without a fixed length", "set `minItems` and `maxItems` to one number, up to 12"),
            Self::Clearable => strict("strict-absent", "a `clearable` field", "remove `clearable` and add a flag that clears the value")
                .label("every field must be sent, so leaving this one alone would clear it"),
            Self::PresenceTested(key) => strict("strict-absent", &format!("a rule on whether the nullable `{}` is given", shortened(key)), "make the field optional without allowing null")
                .label("every field must be sent, and null counts as given here"),
            Self::OpenVariant(key) => strict("strict-absent", "an open variant with rules on its keys", "write `additionalProperties: false` and drop any `patternProperties`")
                .label(format!("another variant's `{}` must be sent, and null counts as given here", shortened(key))),
            Self::Recursion(name) => strict("unsupported-recursion", &format!("the recursive type `{}`", shortened(name)), "write out a fixed number of levels")
                .label("this leads back to itself"),
            Self::OpenObject => Lint::StrictClosesObject.at(span, "will send only the listed keys of this object in a strict tool")
                .help(format!("write `additionalProperties: false`, or {NOT_STRICT}")),
            Self::RecursionOutsideList(name) => {
                let message = format!("cannot take the recursive type `{}` outside an array", shortened(name));
                Diagnostic::error("unsupported-recursion", message, span)
                    .label("this leads back to itself")
                    .help(format!("hold it in an array, or write out a fixed number of levels, or {NOT_LISTED}"))
            }
            Self::TooLargeInlined => Diagnostic::error("provider-limit", "cannot take references, and without them this schema passes the limit of 100,000 nodes or 128 levels", span)
                .help(format!("repeat and nest its types less, or {NOT_LISTED}")),
        }
    }
}

pub(super) fn too_large(Excess { what, found, limit }: Excess, span: Span) -> Diagnostic {
    let message = format!("cannot take more than {limit} {what} in a strict tool");
    let help = format!("make the arguments smaller, or {NOT_STRICT}, or {NOT_LISTED}");
    let fault = Diagnostic::error("provider-limit", message, span);
    fault.label(format!("this one has {found}")).help(help)
}
