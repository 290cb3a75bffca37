//! Diagnostics for programs.

use toolpact_contract::{Diagnostic, Span};
use toolpact_schema::Json;

pub fn report(diagnostics: &[Diagnostic]) -> Json {
    let all = diagnostics.iter().map(diagnostic);
    Json::object([
        ("ok", (!diagnostics.iter().any(Diagnostic::is_error)).into()),
        ("diagnostics", Json::array(all)),
    ])
}

pub fn severity(found: &Diagnostic) -> &'static str {
    if found.is_error() { "error" } else { "warning" }
}

fn diagnostic(found: &Diagnostic) -> Json {
    let text = |text: &Option<String>| text.as_deref().map_or(Json::Null, Json::from);
    let related = found.also.iter().map(|(span, label)| {
        let rest = [
            ("label", label.as_str().into()),
            ("file", span.source.path().into()),
        ];
        Json::object(place(span).chain(rest))
    });
    let head = [
        ("severity", severity(found).into()),
        ("code", found.code.into()),
        ("message", found.message.as_str().into()),
        ("file", found.span.source.path().into()),
    ];
    let tail = [
        ("label", text(&found.label)),
        ("help", text(&found.help)),
        ("related", Json::array(related)),
    ];
    Json::object(head.into_iter().chain(place(&found.span)).chain(tail))
}

fn place(span: &Span) -> impl Iterator<Item = (&'static str, Json)> + use<> {
    let start = span.line_column();
    let end = span.source.line_column(span.end);
    let keys = ["line", "column", "end_line", "end_column"].into_iter();
    keys.zip([start.0, start.1, end.0, end.1].map(Json::from))
}
