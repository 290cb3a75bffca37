//! Writes a schema anew from its compiled shapes, so that what it allows is what the run time reads.

mod notes;
mod object;
mod root;

use std::collections::HashSet;

use toolpact_schema::{Json, Kind, Map, Rule, Schema, ShapeId, ShapeRef, Types};

use super::{
    dialect::{Dialect, References},
    draft::Draft,
    prose,
    sharing::Sharing,
    unsupported::Unsupported,
};
use crate::{diagnostic::Diagnostic, model::Document};

/// Bounds for a form that cannot always use references.
const MAX_INLINED_NODES: usize = 100_000;
const MAX_INLINED_LEVELS: usize = 128;

/// A schema in a provider's form. With an error among the findings, it is only a near thing.
pub(super) struct Rewritten {
    pub(super) schema: Json,
    /// What the root's description would say, where the provider drops it.
    pub(super) root_text: Option<String>,
    pub(super) findings: Vec<Diagnostic>,
}

/// A tool's arguments, whose root becomes one plain object.
pub(super) fn rebuild(document: &Document, dialect: &Dialect) -> Rewritten {
    write(document, dialect, |writer| writer.root())
}

/// A tool's result, which may be any value.
pub(super) fn rebuild_result(document: &Document, dialect: &Dialect) -> Json {
    write(document, dialect, |writer| {
        writer.place(writer.schema.root())
    })
    .schema
}

fn write(
    document: &Document,
    dialect: &Dialect,
    root: fn(&mut SchemaWriter<'_>) -> Draft,
) -> Rewritten {
    let schema = &*document.compiled;
    let sharing = Sharing::new(schema);
    let mut writer = SchemaWriter {
        document,
        schema,
        dialect,
        sharing: &sharing,
        defined: Vec::new(),
        is_defined: HashSet::new(),
        path: Vec::new(),
        location: SourceLocation::new(schema, schema.root()).unwrap_or_default(),
        is_under_items_or_defs: false,
        written: 0,
        findings: Vec::new(),
    };
    let mut root = root(&mut writer);
    let root_text = root.text().filter(|_| dialect.drops_keywords);
    if root_text.is_some() {
        root = Draft {
            keywords: root.keywords,
            ..Draft::default()
        };
    }
    let definitions = writer.definitions();
    if !definitions.is_empty() {
        root.set("$defs", definitions);
    }
    Rewritten {
        schema: root.finish(dialect),
        root_text,
        findings: writer.findings,
    }
}

/// Writes one schema in one dialect.
struct SchemaWriter<'a> {
    document: &'a Document,
    schema: &'a Schema,
    dialect: &'a Dialect,
    sharing: &'a Sharing,
    /// The shapes that references were written to, each with its name and first place.
    defined: Vec<(ShapeId, &'a str, SourceLocation<'a>)>,
    is_defined: HashSet<ShapeId>,
    /// The shapes that are being written.
    path: Vec<ShapeId>,
    location: SourceLocation<'a>,
    /// Whether this is under `items` or `$defs`, where every provider keeps references.
    is_under_items_or_defs: bool,
    written: usize,
    findings: Vec<Diagnostic>,
}

/// Where and how the contract has the current place.
#[derive(Clone, Copy, Default)]
struct SourceLocation<'a> {
    pointer: &'a str,
    speaks_of_other_keys: bool,
}

impl<'a> SourceLocation<'a> {
    fn new(schema: &'a Schema, shape_ref: &ShapeRef) -> Option<Self> {
        let other_keys = schema.annotation(shape_ref, "additionalProperties");
        Some(Self {
            pointer: &schema.nodes()[*shape_ref.nodes.first()?].pointer,
            speaks_of_other_keys: other_keys.is_some(),
        })
    }
}

impl<'a> SchemaWriter<'a> {
    /// Whether the model would not see a constraint or a default written here.
    fn drops_keywords(&self) -> bool {
        self.dialect.drops_keywords && !self.is_under_items_or_defs
    }

    fn refuse(&mut self, refusal: Unsupported<'_>) {
        self.findings
            .push(refusal.at(self.document.span(self.location.pointer)));
    }

    fn refuse_at(&mut self, shape_ref: &ShapeRef, refusal: Unsupported<'_>) {
        self.at(shape_ref, |writer| writer.refuse(refusal));
    }

    /// Runs `write` with findings pointing at `shape_ref`.
    fn at<T>(&mut self, shape_ref: &ShapeRef, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.location;
        self.location = SourceLocation::new(self.schema, shape_ref).unwrap_or(outer);
        let written = write(self);
        self.location = outer;
        written
    }

    fn definitions(&mut self) -> Map {
        let mut definitions = Map::new();
        self.is_under_items_or_defs = true;
        while let Some(&(id, name, location)) = self.defined.get(definitions.len()) {
            self.location = location;
            definitions.insert(name.to_owned(), self.body(id).finish(self.dialect));
        }
        definitions
    }

    /// The schema of one place, with what is said of it there.
    fn place(&mut self, shape_ref: &ShapeRef) -> Draft {
        let mut draft = self.at(shape_ref, |writer| {
            writer.use_of(writer.schema.non_null(shape_ref.shape))
        });
        if let Kind::Nullable(_) = self.schema.shape(shape_ref.shape).kind {
            draft.allow_null(self.dialect);
        }
        self.annotate(&mut draft, shape_ref);
        draft
    }

    /// The shape itself, or a reference to it.
    fn use_of(&mut self, id: ShapeId) -> Draft {
        let Some(name) = self.sharing.name(id) else {
            return self.body(id);
        };
        match self.dialect.references {
            References::NoRecursion
                if self.sharing.is_recursive(id) && !self.is_defined.contains(&id) =>
            {
                self.refuse(Unsupported::Recursion(name));
            }
            References::OnlyUnderItems
                if self.is_under_items_or_defs && self.path.contains(&id) => {}
            References::OnlyUnderItems if self.path.contains(&id) => {
                self.refuse(Unsupported::RecursionOutsideList(name))
            }
            References::OnlyUnderItems
                if !self.is_defined.contains(&id) || !self.is_under_items_or_defs =>
            {
                return self.body(id);
            }
            _ => {}
        }
        if self.is_defined.insert(id) {
            self.defined.push((id, name, self.location));
        }
        Draft::with("$ref", format!("#/$defs/{name}"))
    }

    fn body(&mut self, id: ShapeId) -> Draft {
        self.written += 1;
        if self.dialect.references == References::OnlyUnderItems {
            if self.path.len() > MAX_INLINED_LEVELS {
                self.written = self.written.max(MAX_INLINED_NODES);
            }
            if self.written == MAX_INLINED_NODES {
                self.findings
                    .push(Unsupported::TooLargeInlined.at(self.document.span("")));
            }
            if self.written >= MAX_INLINED_NODES {
                return Draft::default();
            }
        }
        self.path.push(id);
        let mut draft = self.structure(id);
        self.path.pop();
        self.constrain(&mut draft, id);
        draft
    }

    fn structure(&mut self, id: ShapeId) -> Draft {
        let shape = self.schema.shape(id);
        let is_prefix = |rule: &Rule| matches!(rule, Rule::Items { .. });
        match &shape.kind {
            Kind::Any => {
                if self.dialect.closed {
                    self.refuse(Unsupported::AnyValue);
                }
                Draft::default()
            }
            Kind::Never => Draft {
                notes: vec!["no value is accepted here".to_owned()],
                ..Draft::with("type", "null")
            },
            Kind::Null => Draft::with("type", "null"),
            Kind::Boolean => Draft::with("type", "boolean"),
            Kind::Integer => Draft::with("type", "integer"),
            Kind::Number => Draft::with("type", "number"),
            Kind::String | Kind::Enum(_) => Draft::with("type", "string"),
            Kind::List(_) if self.dialect.closed && shape.rules.iter().any(is_prefix) => {
                self.refuse(Unsupported::OpenTuple);
                Draft::with("type", "array")
            }
            Kind::List(item) => self.array(std::slice::from_ref(item)),
            Kind::Tuple(items) => {
                let mut draft = self.array(items);
                let order = prose::joined(items.iter().map(|item| self.sketch(item)), ", ");
                draft.note(format!("exactly these items, in order: {order}"));
                draft
            }
            Kind::Object(object) => self.object(shape, object),
            Kind::Nullable(inner) => {
                let mut draft = self.use_of(*inner);
                draft.allow_null(self.dialect);
                draft
            }
            Kind::Union(union) => {
                // `properties` without a `type` lets other values through, which nobody means.
                let is_meant = |variant: &&ShapeRef| {
                    !variant.nodes.is_empty()
                        || !matches!(self.schema.shape(variant.shape).kind, Kind::Any)
                };
                let variants: Vec<_> = union.variants.iter().filter(is_meant).collect();
                let members = variants.iter().map(|variant| self.place(variant)).collect();
                let mut draft = Draft::any_of(members, self.dialect);
                let mut seen = Types::NONE;
                let may_overlap = variants.iter().any(|variant| {
                    let types = self.schema.shape(variant.shape).types;
                    let before = seen;
                    seen = seen | types;
                    before.overlaps(types)
                });
                if union.exclusive && union.tag.is_none() && may_overlap {
                    draft.note("match exactly one alternative");
                }
                draft
            }
        }
    }

    fn array(&mut self, items: &[ShapeRef]) -> Draft {
        let outer = std::mem::replace(&mut self.is_under_items_or_defs, true);
        let members = items.iter().map(|item| self.place(item)).collect();
        self.is_under_items_or_defs = outer;
        let items = Draft::any_of(members, self.dialect).finish(self.dialect);
        let mut draft = Draft::with("type", "array");
        draft.set("items", items);
        draft
    }
}
