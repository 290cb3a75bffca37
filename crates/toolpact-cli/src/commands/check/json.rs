//! Diagnostics for programs.

use toolpact_contract::{Diagnostic, Source, Span};
use toolpact_schema::Json;

pub fn report(diagnostics: &[Diagnostic], source: &Source) -> Json {
    let all = diagnostics.iter().map(|found| diagnostic(found, source));
    Json::object([
        ("ok", (!diagnostics.iter().any(Diagnostic::is_error)).into()),
        ("diagnostics", Json::array(all)),
    ])
}

fn diagnostic(found: &Diagnostic, source: &Source) -> Json {
    let text = |text: &Option<String>| text.as_deref().map_or(Json::Null, Json::from);
    let related = found.also.iter().map(|(span, label)| {
        Json::object(place(span, source).chain([("label", label.as_str().into())]))
    });
    let head = [
        ("severity", super::severity(found).into()),
        ("code", found.code.into()),
        ("message", found.message.as_str().into()),
        ("file", source.path.as_str().into()),
    ];
    let tail = [
        ("label", text(&found.label)),
        ("help", text(&found.help)),
        ("related", Json::array(related)),
    ];
    Json::object(
        head.into_iter()
            .chain(place(&found.span, source))
            .chain(tail),
    )
}

fn place(span: &Span, source: &Source) -> impl Iterator<Item = (&'static str, Json)> + use<> {
    let (start, end) = (source.line_column(span.start), source.line_column(span.end));
    let keys = ["line", "column", "end_line", "end_column"].into_iter();
    keys.zip([start.0, start.1, end.0, end.1].map(|number| Json::Integer(number as _)))
}
