//! A schema as the rows of a reference.

use toolpact_schema::{Field, Json, Kind, Schema, ShapeId, ShapeRef, Types};

use crate::{
    enum_descriptions::value_name,
    model::Document,
    providers::{prose, sharing::Sharing},
};

/// A value, and the places inside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The name of a type that rows refer to. The schema's own table has none.
    pub name: Option<String>,
    /// The first is the value itself. Each is followed by those inside it.
    pub rows: Vec<Row>,
}

/// One place in a value.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Row {
    pub depth: usize,
    /// A field's key, or else words such as "each item".
    pub label: String,
    /// Whether a field must be given. Other places have `None`.
    pub required: Option<bool>,
    /// Such as "list of text".
    pub kind: String,
    pub default: Option<Json>,
    pub description: Option<String>,
    /// Such as "at most 50".
    pub constraints: Vec<String>,
    /// The only values that it takes, each with its description.
    pub values: Vec<(Json, Option<String>)>,
}

/// The schema's table, and one for each type that is recursive, or large and used several times.
pub fn tables(document: &Document) -> Vec<Table> {
    let schema = &*document.compiled;
    let mut writer = Writer {
        schema,
        sharing: &Sharing::new(schema),
        named: Vec::new(),
        rows: Vec::new(),
    };
    writer.place(0, "", schema.root(), None);
    let rows = std::mem::take(&mut writer.rows);
    let mut tables = vec![Table { name: None, rows }];
    while let Some(&(id, name)) = writer.named.get(tables.len() - 1) {
        let row = Row {
            kind: kind_name(schema, id).to_owned(),
            ..Row::default()
        };
        writer.contents(row, id, &[]);
        tables.push(Table {
            name: Some(name.to_owned()),
            rows: std::mem::take(&mut writer.rows),
        });
    }
    tables
}

struct Writer<'a> {
    schema: &'a Schema,
    sharing: &'a Sharing,
    named: Vec<(ShapeId, &'a str)>,
    rows: Vec<Row>,
}

impl Writer<'_> {
    fn place(&mut self, depth: usize, label: &str, shape_ref: &ShapeRef, field: Option<&Field>) {
        let schema = self.schema;
        let id = self.schema.non_null(shape_ref.shape);
        let name = self.sharing.name(id);
        let null = if id == shape_ref.shape {
            ""
        } else {
            " or null"
        };
        let annotation = |key| schema.annotation(shape_ref, key);
        let is_set = |key| annotation(key) == Some(&true.into());
        let mut constraints = Vec::new();
        constraints.extend(is_set("deprecated").then(|| "deprecated".to_owned()));
        constraints.extend(is_set("clearable").then(|| "null clears it".to_owned()));
        constraints.extend(schema.is_secret(shape_ref).then(|| "secret".to_owned()));
        for alias in field.into_iter().flat_map(|field| &field.aliases) {
            constraints.push(format!("also accepted as {alias}"));
        }
        let row = Row {
            depth,
            label: label.to_owned(),
            required: field.map(|field| field.required),
            kind: format!("{}{null}", name.unwrap_or(kind_name(schema, id))),
            default: field.and_then(|field| field.default.clone()),
            description: schema.description(shape_ref),
            constraints,
            values: Vec::new(),
        };
        let described = prose::value_descriptions(schema, shape_ref);
        match name {
            // A type's own table has no place for the descriptions of its values.
            Some(name) if described.is_empty() => {
                self.rows.push(row);
                if !self.named.contains(&(id, name)) {
                    self.named.push((id, name));
                }
            }
            _ if name.is_some() => self.rows.push(self.with_rules(row, id, &described)),
            _ => self.contents(row, id, &described),
        }
    }

    fn with_rules(&self, mut row: Row, id: ShapeId, described: &[(String, &str)]) -> Row {
        let shape = self.schema.shape(id);
        let limits = shape.limits.iter().map(|limit| limit.describe());
        (row.constraints).extend(limits.chain(prose::rules(self.schema, shape)));
        let texts: std::collections::HashMap<_, _> = described.iter().cloned().collect();
        let values = prose::values(shape).unwrap_or_default().into_iter();
        row.values.extend(values.map(|value| {
            let text = texts.get(&value_name(&value));
            (value, text.map(|text| (*text).to_owned()))
        }));
        row
    }

    fn contents(&mut self, row: Row, id: ShapeId, described: &[(String, &str)]) {
        let at = self.rows.len();
        let depth = row.depth + 1;
        self.rows.push(self.with_rules(row, id, described));
        match &self.schema.shape(id).kind {
            Kind::List(item) => {
                self.place(depth, "each item", item, None);
                self.fold_item_into(at);
            }
            Kind::Tuple(items) => {
                for (at, item) in items.iter().enumerate() {
                    self.place(depth, &format!("item {}", at + 1), item, None);
                }
            }
            Kind::Union(union) => {
                for (at, variant) in union.variants.iter().enumerate() {
                    self.place(depth, if at == 0 { "either" } else { "or" }, variant, None);
                }
            }
            Kind::Object(object) => {
                for (key, field) in &object.fields {
                    self.place(depth, key, &field.shape_ref, Some(field));
                }
                if let Some(extra) = &object.extra {
                    self.place(depth, "any other key", extra, None);
                }
            }
            _ => {}
        }
    }

    /// A list's item needs no row of its own if all that it says is its kind.
    fn fold_item_into(&mut self, list: usize) {
        let item = &self.rows[list + 1];
        let is_bare = item.description.is_none() && item.constraints.is_empty();
        if is_bare
            && item.values.is_empty()
            && (item.kind == "whole number" || !item.kind.contains(' '))
        {
            let item = self.rows.remove(list + 1);
            let items = match item.kind.as_str() {
                "object" | "whole number" | "number" | "list" => item.kind + "s",
                _ => item.kind,
            };
            let kind = &mut self.rows[list].kind;
            *kind = match kind.strip_suffix(" or null") {
                Some(list) => format!("{list} of {items}, or null"),
                None => format!("{kind} of {items}"),
            };
            self.rows[list + 1..]
                .iter_mut()
                .for_each(|row| row.depth -= 1);
        }
    }
}

fn kind_name(schema: &Schema, id: ShapeId) -> &'static str {
    let shape = schema.shape(id);
    match &shape.kind {
        Kind::Any if shape.types == Types::ALL => "any value",
        Kind::Any => "any other value",
        Kind::Never => "no value",
        Kind::Null => "null",
        Kind::Boolean => "true or false",
        Kind::Integer => "whole number",
        Kind::Number => "number",
        Kind::String => "text",
        Kind::Enum(_) => "choice",
        Kind::List(_) | Kind::Tuple(_) => "list",
        Kind::Object(object) if object.fields.is_empty() && object.extra.is_none() => {
            "empty object"
        }
        Kind::Object(_) => "object",
        Kind::Nullable(inner) => kind_name(schema, *inner),
        Kind::Union(union) if union.exclusive => "exactly one of these",
        Kind::Union(_) => "one of these",
    }
}
