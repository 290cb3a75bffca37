//! Every text of a contract that a model reads, once, where it is written.

use std::{collections::HashSet, ops::Range};

use indexmap::IndexSet;
use toolpact_schema::{Json, TYPES_KEY, child_pointer};

use crate::{
    enum_descriptions::{ENUM_DESCRIPTIONS, value_name},
    model::{Contract, Document, Tool},
    source::Span,
    subschemas::walk,
};

/// One text.
#[derive(Clone, Debug)]
pub struct Text<'a> {
    pub text: &'a str,
    pub span: Span,
    /// `None` for a text of the contract itself or of a named type.
    pub tool: Option<&'a Tool>,
    /// The named type that has it.
    pub named_type: Option<&'a str>,
}

impl Text<'_> {
    /// Where these bytes of the text are written. YAML may have folded or escaped what is around them.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        let word = &self.text[part.clone()];
        let earlier = self.text[..part.start].matches(word).count();
        let source = &self.span.source;
        let start = self.span.start;
        // Indentation can make the written text several times as long.
        let mut written = source.text()[start..]
            .match_indices(word)
            .take_while(|(at, _)| *at < 8 * self.text.len() + 100);
        written.nth(earlier).map_or(self.span.clone(), |(at, _)| {
            source.span(start + at..start + at + word.len())
        })
    }
}

/// A schema as it is written, without the named types that it uses.
pub struct WrittenSchema<'a> {
    pub document: &'a Document,
    /// Where it stands in the document.
    pub pointer: String,
    pub schema: &'a Json,
    pub tool: Option<&'a Tool>,
    pub named_type: Option<&'a str>,
}

impl Contract {
    /// Each tool's arguments and result, and then each named type.
    pub fn written_schemas(&self) -> impl Iterator<Item = WrittenSchema<'_>> {
        let of_tools = self.declared_tools().flat_map(|tool| {
            let documents = [&tool.arguments].into_iter().chain(&tool.returns);
            documents.map(move |document| WrittenSchema {
                document,
                pointer: String::new(),
                schema: &document.linked,
                tool: Some(tool),
                named_type: None,
            })
        });
        let of_types = self.types.iter().filter_map(|named| {
            let pointer = format!("/{TYPES_KEY}/{}", named.name);
            Some(WrittenSchema {
                document: &named.schema,
                schema: named.schema.linked.pointer(&pointer)?,
                pointer,
                tool: None,
                named_type: Some(&named.name),
            })
        });
        of_tools.chain(of_types)
    }

    /// All descriptions, errors, hints and approval messages.
    pub fn texts(&self) -> Vec<Text<'_>> {
        let text = |text, span: &Span, tool| Text {
            text,
            span: span.clone(),
            tool,
            named_type: None,
        };
        let mut texts = Vec::new();
        if let Some(own) = &self.description {
            texts.push(text(own, &self.description_span, None));
        }
        for tool in self.declared_tools() {
            texts.push(text(&tool.description, &tool.description_span, Some(tool)));
        }
        for error in &self.errors {
            texts.push(text(&error.text, &error.text_span, None));
        }
        let tools = self.tools.iter();
        let limits = tools.map(|tool| (&tool.max_result, &tool.hint_span, Some(tool)));
        for (limit, span, tool) in limits.chain([(&self.max_result, &self.hint_span, None)]) {
            let hint = limit.as_ref().and_then(|limit| limit.hint.as_ref());
            if let (Some(hint), Some(span)) = (hint, span) {
                texts.push(text(hint, span, tool));
            }
        }
        for tool in &self.tools {
            if let Some((message, span)) = &tool.approval_message {
                texts.push(text(message, span, Some(tool)));
            }
        }
        for written in self.written_schemas() {
            written.add_texts(&mut texts);
        }
        // A field that `extends` has taken in is written once.
        let mut seen = HashSet::new();
        texts.retain(|text| seen.insert((text.span.clone(), text.text)));
        texts
    }
}

/// The named types whose fields a linked schema has taken in.
pub(crate) fn extended_types(schema: &Json) -> IndexSet<&str> {
    let inherited = schema.members_at("extends");
    inherited.filter_map(|(_, name)| name.as_str()).collect()
}

impl<'a> WrittenSchema<'a> {
    fn add_texts(&self, texts: &mut Vec<Text<'a>>) {
        let mut add = |text, pointer: String| {
            texts.push(Text {
                text,
                span: self.document.span(&pointer),
                tool: self.tool,
                named_type: self.named_type,
            });
        };
        walk(self.schema, &self.pointer, &mut |pointer, schema| {
            if let Some(text) = schema.str_at("description") {
                add(text, child_pointer(pointer, "description"));
            }
            let Some(descriptions) = schema.get(ENUM_DESCRIPTIONS) else {
                return;
            };
            for (index, value) in schema.items_at("enum").iter().enumerate() {
                if let Some(text) = descriptions.str_at(&value_name(value)) {
                    add(text, format!("{pointer}/enum/{index}"));
                }
            }
        });
    }
}
