//! A `format` that contradicts the keywords beside it.

use toolpact_schema::{Format, IntegerFormat, Json, Limit, Pattern};

use super::Subschema;
use crate::{codes::Lint, patterns, report::Report};

/// A pattern that matches every text of the format, and not much else.
fn outline(format: Format) -> String {
    let date = r"\d{4}-\d\d-\d\d";
    let time = r"\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)";
    match format {
        Format::Date => format!("^{date}$"),
        Format::Time => format!("^{time}$"),
        Format::DateTime => format!("^{date}[Tt]{time}$"),
        Format::Duration => r"^P(T?[\d.,]+[YMWDHS])+$".into(),
        Format::Email => "^[ -~]+@[!-~]+$".into(),
        Format::Hostname => "^[A-Za-z0-9][A-Za-z0-9.-]*$".into(),
        Format::Ipv4 => r"^\d{1,3}(\.\d{1,3}){3}$".into(),
        Format::Ipv6 => r"^[\dA-Fa-f]*:[\dA-Fa-f]*:[\dA-Fa-f:.]*$".into(),
        Format::Uri => r"^[A-Za-z][A-Za-z\d+.-]*:[!-~]*$".into(),
        Format::Uuid => r"^[\dA-Fa-f]{8}(-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}$".into(),
    }
}

pub(super) fn beside_pattern(subschema: &Subschema<'_>, report: &mut Report) {
    let mut keys = ["pattern", "format"].into_iter();
    let Some(own_key) = keys.find(|key| subschema.schema.get(key).is_some()) else {
        return;
    };
    let text = |key| subschema.layers().find_map(|schema| schema.str_at(key));
    let Some((format, source)) = text("format").and_then(Format::named).zip(text("pattern")) else {
        return;
    };
    // A pattern that does not compile has an error of its own.
    let Ok(pattern) = Pattern::new(source) else {
        return;
    };
    if pattern.is_match_once(format.example()) {
        return;
    }
    let outline = Pattern::built_in(&outline(format));
    let [pattern, outline] = [pattern, outline].map(|one| Limit::Pattern(one.into()));
    if patterns::are_disjoint(&[&pattern, &outline]) {
        let name = format.name();
        let message = format!("no text meets both `format: {name}` and this `pattern`");
        let example = format.example();
        let help =
            format!("remove one of the two, or let the pattern match a value such as {example}");
        let span = subschema.span(own_key);
        report.lint(Lint::FormatConflict, &span, &message, &help);
    }
}

pub(super) fn integer_range(subschema: &Subschema<'_>, report: &mut Report) {
    let name = subschema.layers().find_map(|layer| layer.str_at("format"));
    let Some((name, format)) = name.and_then(|name| Some((name, IntegerFormat::named(name)?)))
    else {
        return;
    };
    let [least, most] = &format.bounds;
    for (key, opposite) in [("minimum", most), ("maximum", least)] {
        if let Some(bound) = subschema.schema.get(key)
            && !opposite.allows(bound)
        {
            let message = format!("no value meets both `format: {name}` and `{key}: {bound}`");
            let fault = Lint::FormatConflict.at(subschema.span(key), message);
            report.add(fault.help("change the bound, or write a wider format"));
        }
    }
    for key in ["const", "enum"] {
        let written = subschema.schema.get(key);
        let mut values = written.into_iter().flat_map(Json::one_or_many);
        if let Some((value, bound)) =
            values.find_map(|value| Some((value, format.broken_by(value)?)))
        {
            let message = format!("`format: {name}` refuses {value} in a call");
            let bound = bound.describe();
            let help = format!("write a value that is {bound}, or a wider format");
            report.lint(Lint::FormatConflict, &subschema.span(key), &message, &help);
        }
    }
}
