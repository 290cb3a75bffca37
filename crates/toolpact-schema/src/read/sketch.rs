//! Writes a shape on one short line, such as `[{name: string, age?: integer}, ...]`.

use std::fmt::{self, Write};

use crate::{
    rules::{Limit, NodeId, Rule},
    schema::Schema,
    shape::{Kind, Object, Shape, ShapeId},
    text::{escape_as_json, listed, quoted, shortened},
};

/// The most bytes of one sketch.
const MAX_BYTES: usize = 800;

/// How much a sketch shows.
#[derive(Clone, Copy)]
struct Detail {
    levels: usize,
    /// Deeper than this, optional fields are left out.
    levels_with_optional_fields: usize,
    /// The most values of an enum, or variants of a union.
    alternatives: usize,
}

/// From the fullest to the shortest. What a valid value needs is given up last.
const DETAILS: [Detail; 7] = [
    Detail::new(12, 12, 100),
    Detail::new(12, 2, 12),
    Detail::new(12, 1, 12),
    Detail::new(12, 0, 12),
    Detail::new(12, 0, 2),
    Detail::new(2, 0, 2),
    Detail::new(1, 0, 1),
];

impl Detail {
    const fn new(levels: usize, levels_with_optional_fields: usize, alternatives: usize) -> Self {
        Self {
            levels,
            levels_with_optional_fields,
            alternatives,
        }
    }
}

/// The fullest sketch that is short enough, or else the start of the shortest.
pub(super) fn sketch(schema: &Schema, alternatives: &[ShapeId]) -> String {
    let mut text = String::new();
    for detail in DETAILS {
        let mut writer = Writer {
            schema,
            detail,
            open_shapes: Vec::new(),
            level: 0,
            text: String::new(),
        };
        let written = writer.alternatives(alternatives.iter().copied(), Writer::shape);
        if written.is_ok() {
            return escape_as_json(&writer.text);
        }
        text = writer.text;
    }
    escape_as_json(&text) + "…"
}

/// The limits that a value could well miss. Nobody needs telling that text is not empty.
pub(super) fn notable_limits(shape: &Shape) -> Vec<String> {
    let is_notable = |limit: &&Limit| {
        !matches!(
            limit,
            Limit::MinLength(0 | 1) | Limit::MinItems(0) | Limit::MinProperties(0)
        )
    };
    let limits = shape.limits.iter().filter(is_notable);
    limits.map(Limit::requirement).collect()
}

/// What a list or an object must meet beyond its limits.
fn requirement(schema: &Schema, rule: &Rule) -> Option<String> {
    let source = |node: &NodeId| shortened(schema.nodes()[*node].shown());
    Some(match rule {
        Rule::UniqueItems => "no repeated items".into(),
        Rule::Contains { node, .. } => format!("with an item that fits {}", source(node)),
        Rule::PropertyNames(node) => format!("with keys that fit {}", source(node)),
        Rule::DependentRequired { key, needs } => format!("{key} needs {}", needs.join(" and ")),
        Rule::Union {
            branches,
            exclusive,
        } => {
            let count = if *exclusive { "exactly" } else { "at least" };
            let branches = listed(branches.iter().map(source));
            format!("which fits {count} one of {branches}")
        }
        _ => return None,
    })
}

/// Writes one sketch. It fails once the text is too long, which also bounds the work.
struct Writer<'s> {
    schema: &'s Schema,
    detail: Detail,
    /// The shapes that are being written, outermost first.
    open_shapes: Vec<ShapeId>,
    /// How many of them are objects.
    level: usize,
    text: String,
}

impl Write for Writer<'_> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.text.len() + more.len() > MAX_BYTES {
            return Err(fmt::Error);
        }
        self.text.write_str(more)
    }
}

impl Writer<'_> {
    fn shape(&mut self, id: ShapeId) -> fmt::Result {
        let shape = self.schema.shape(id);
        let is_object = matches!(shape.kind, Kind::Object(_));
        if self.open_shapes.contains(&id) || (is_object && self.level == self.detail.levels) {
            return self.write_str(if is_object { "{...}" } else { "..." });
        }
        self.open_shapes.push(id);
        self.contents(shape)?;
        self.open_shapes.pop();
        Ok(())
    }

    fn contents(&mut self, shape: &Shape) -> fmt::Result {
        for rule in &shape.rules {
            if let Rule::Values(values) = rule {
                return self.alternatives(values.iter(), |writer, value| {
                    writer.write_str(&shortened(value))
                });
            }
        }
        match &shape.kind {
            Kind::Any => self.write_str("any")?,
            Kind::Never => self.write_str("never")?,
            Kind::Null => self.write_str("null")?,
            Kind::Boolean => self.write_str("boolean")?,
            Kind::Integer => self.write_str("integer")?,
            Kind::Number => self.write_str("number")?,
            Kind::String => self.write_str("string")?,
            Kind::Enum(values) => {
                self.alternatives(values, |writer, value| writer.write_str(&quoted(value)))?;
            }
            Kind::List(item) => {
                self.write_str("[")?;
                self.shape(item.shape)?;
                self.write_str(", ...]")?;
            }
            Kind::Tuple(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.write_str(if index == 0 { "[" } else { ", " })?;
                    self.shape(item.shape)?;
                }
                return self.write_str("]");
            }
            Kind::Object(object) => self.object(object)?,
            Kind::Nullable(inner) => {
                self.shape(*inner)?;
                self.write_str(" | null")?;
            }
            Kind::Union(union) => {
                let variants = union.variants.iter().map(|variant| variant.shape);
                self.alternatives(variants, Self::shape)?;
            }
        }
        let mut notes = notable_limits(shape);
        for rule in &shape.rules {
            notes.extend(requirement(self.schema, rule));
        }
        if notes.is_empty() {
            return Ok(());
        }
        write!(self, " ({})", notes.join(", "))
    }

    fn alternatives<T>(
        &mut self,
        alternatives: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        for (index, alternative) in alternatives.into_iter().enumerate() {
            self.write_str(if index == 0 { "" } else { " | " })?;
            if index == self.detail.alternatives {
                return self.write_str("...");
            }
            write(self, alternative)?;
        }
        Ok(())
    }

    fn object(&mut self, object: &Object) -> fmt::Result {
        let level = self.level;
        self.level += 1;
        self.write_str("{")?;
        let mut separator = "";
        let mut has_omitted = false;
        for (key, field) in &object.fields {
            if !field.required && level >= self.detail.levels_with_optional_fields {
                has_omitted = true;
                continue;
            }
            let optional = if field.required { "" } else { "?" };
            write!(self, "{separator}{}{optional}: ", field_name(key))?;
            self.shape(field.shape_ref.shape)?;
            separator = ", ";
        }
        if has_omitted {
            write!(self, "{separator}...")?;
        } else if let Some(extra) = &object.extra {
            write!(self, "{separator}<any key>: ")?;
            self.shape(extra.shape)?;
        }
        self.level = level;
        self.write_str("}")
    }
}

/// A key, in quotes if it could be misread without them.
fn field_name(key: &str) -> String {
    let is_plain = key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_plain && !key.is_empty() {
        shortened(key)
    } else {
        quoted(key)
    }
}
