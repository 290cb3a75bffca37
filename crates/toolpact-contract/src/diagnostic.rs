//! A mistake in a contract, and how it is shown.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use toolpact_schema::is_unprintable;

use crate::source::{Source, Span};

/// The most bytes of a line that are shown before a span, of it, and after it.
const EXCERPT_REACH: usize = 160;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// A mistake, where it is, and the edit that fixes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name in kebab case.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    pub label: Option<String>,
    /// A second place, such as the first of two names that clash.
    pub also: Option<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>, span: Span) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            span,
            label: None,
            also: None,
            help: None,
        }
    }

    /// Sets the words under the span.
    #[must_use]
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Marks a second place.
    #[must_use]
    pub fn also(mut self, span: Span, label: impl Into<String>) -> Self {
        self.also = Some((span, label.into()));
        self
    }

    /// Sets the edit that fixes the mistake.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The diagnostic in the style of rustc, without a final line break.
    pub fn render(&self, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level
            .primary_title(escape_for_terminal(&self.message))
            .id(self.code);
        let mut group = Group::with_title(title);
        let mut first = Excerpt::around(&self.span);
        first.mark(AnnotationKind::Primary, &self.span, self.label.as_deref());
        let mut second = None;
        if let Some((span, label)) = &self.also {
            let excerpt = if first.source == span.source && first.bytes.contains(&span.start) {
                &mut first
            } else {
                second.insert(Excerpt::around(span))
            };
            excerpt.mark(AnnotationKind::Context, span, Some(label));
        }
        for excerpt in [first].into_iter().chain(second) {
            group = excerpt.add_to(group);
        }
        if let Some(help) = &self.help {
            let lines = Vec::from_iter(help.split('\n').map(escape_for_terminal));
            group = group.element(Level::HELP.message(lines.join("\n")));
        }
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }
}

/// The part of one line that is shown. Rendering costs the same however large the file is.
struct Excerpt {
    source: Source,
    line: usize,
    bytes: Range<usize>,
    /// The offset that its heading names.
    at: usize,
    marks: Vec<Annotation<'static>>,
}

impl Excerpt {
    fn around(span: &Span) -> Self {
        let source = span.source.clone();
        let at = span.start.min(source.text().len());
        let (line, bytes) = source.line(at);
        let start = at
            .saturating_sub(EXCERPT_REACH)
            .clamp(bytes.start, bytes.end);
        let end = (at + 2 * EXCERPT_REACH).min(bytes.end);
        let boundary = |offset| toolpact_schema::start_of(source.text(), offset).len();
        Self {
            line,
            at: boundary(at),
            bytes: boundary(start)..boundary(end),
            marks: Vec::new(),
            source,
        }
    }

    fn mark(&mut self, kind: AnnotationKind, span: &Span, label: Option<&str>) {
        let mark = kind.span(self.place(span));
        self.marks.push(mark.label(label.map(escape_for_terminal)));
    }

    fn add_to(self, group: Group<'static>) -> Group<'static> {
        let (line, column) = self.source.line_column(self.at);
        let text = self.source.text();
        let before = escape_for_terminal(&text[self.bytes.start..self.at]);
        let shown_column = before.chars().count() + 1;
        let snippet = Snippet::source(escape_for_terminal(&text[self.bytes]))
            .line_start(self.line)
            .annotations(self.marks);
        let path = escape_for_terminal(self.source.path());
        if shown_column == column {
            return group.element(snippet.path(path));
        }
        // A snippet would count its column in the text as cut and escaped.
        let origin = Origin::path(path).line(line).char_column(column);
        group.element(origin).element(snippet)
    }

    /// Where `span` is in the printable form of this excerpt.
    fn place(&self, span: &Span) -> Range<usize> {
        let offset = |at: usize| {
            let at = at.clamp(self.bytes.start, self.bytes.end);
            let before = toolpact_schema::start_of(self.source.text(), at);
            escape_for_terminal(&before[self.bytes.start..]).len()
        };
        offset(span.start)..offset(span.end.clamp(span.start, span.start + EXCERPT_REACH))
    }
}

/// `text` on one line, with unprintable characters written as escapes. So is the bracket of `##[`,
/// which GitHub's runner takes for the start of a command anywhere in a line.
pub fn escape_for_terminal(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) && character != '\t' {
            shown.extend(character.escape_default());
        } else if character == '[' && shown.ends_with("##") {
            shown.extend(character.escape_unicode());
        } else {
            shown.push(character);
        }
    }
    shown
}
