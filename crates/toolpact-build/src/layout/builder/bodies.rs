//! The fields of a struct, and the values or variants of an enum.

use toolpact_contract::ENUM_DESCRIPTIONS;
use toolpact_schema::{Kind, Limit, Object, ShapeRef, Union, shortened};

use super::{ItemBuilder, ItemPath};
use crate::{
    layout::{
        Body, EnumValue, Field, FieldStorage, Type, Variant,
        naming::{self, ExplicitName, NameRequest},
    },
    names::{Case, siblings},
};

impl ItemBuilder<'_> {
    pub(super) fn enum_body(&self, wires: Vec<&str>, shape_ref: &ShapeRef) -> Body {
        let described = self.schema.annotation(shape_ref, ENUM_DESCRIPTIONS);
        let names = siblings(&wires, Case::Pascal, &[]);
        let values = wires.into_iter().zip(names).map(|(wire, name)| {
            let doc = described
                .and_then(|texts| texts.get(wire)?.as_str())
                .map(str::to_owned);
            EnumValue {
                wire: wire.to_owned(),
                // Every such enum has a constant of this name.
                name: if name == "ALL" { name + "_" } else { name },
                doc: doc.unwrap_or_else(|| format!("`{}`", shortened(wire))),
            }
        });
        Body::Enum(values.collect())
    }

    pub(super) fn struct_body(&mut self, object: &Object, path: &ItemPath) -> Body {
        let explicit: Vec<_> = object
            .fields
            .values()
            .map(|field| ExplicitName::on(self.document, &field.shape_ref))
            .collect();
        let named = |wires: &[&'_ str], for_type: bool, case, diagnostics: &mut _| {
            let names = wires
                .iter()
                .zip(&explicit)
                .map(|(wire, explicit)| NameRequest {
                    wire,
                    explicit: explicit
                        .clone()
                        .filter(|explicit| explicit.names_a_type() == for_type),
                });
            naming::resolve(&names.collect::<Vec<_>>(), case, &[], diagnostics)
        };
        let wires: Vec<_> = object.fields.keys().map(String::as_str).collect();
        let names = named(&wires, false, Case::Snake, &mut self.state.diagnostics);
        let wires: Vec<_> = names.iter().map(String::as_str).collect();
        let type_names = named(&wires, true, Case::Pascal, &mut self.state.diagnostics);

        let defined = self.names_defined_in(path);
        let type_names = type_names.into_iter().map(|name| {
            if defined.contains(&name) {
                name + "Field"
            } else {
                name
            }
        });

        let extra = object.extra.as_ref().map(|shape_ref| {
            let mut name = "extra".to_owned();
            while names.contains(&name) {
                name.push('_');
            }
            let path = path.child(
                "Extra".into(),
                "The value of a key that is no field.".into(),
            );
            (name, shape_ref, path)
        });
        let mut fields = Vec::new();
        for ((wire, field), (name, type_name)) in
            object.fields.iter().zip(names.into_iter().zip(type_names))
        {
            let mut doc = self
                .description(&field.shape_ref)
                .unwrap_or_else(|| format!("`{}`", shortened(wire)));
            let storage = match &self.schema.shape(field.shape_ref.shape).kind {
                Kind::Enum(values)
                    if values.len() == 1
                        && field.required
                        && field.shape_ref.own_type.is_none()
                        && path.tag.as_ref() == Some(wire) =>
                {
                    FieldStorage::Tag(values[0].clone())
                }
                Kind::Never if !field.required => FieldStorage::Never,
                _ => self.storage(field, &path.child(type_name, doc.clone())),
            };
            let shape = self
                .schema
                .shape(self.schema.non_null(field.shape_ref.shape));
            let bounds = Vec::from_iter(shape.limits.iter().map(Limit::describe));
            if !bounds.is_empty() {
                doc += &format!("\n\nBounds: {}.", bounds.join("; "));
            }
            if let Some(default) = &field.default {
                doc += &format!("\n\nDefault: `{}`.", shortened(default));
            }
            fields.push(Field {
                wire: wire.clone(),
                name,
                doc,
                storage,
                required: field.required,
            });
        }
        let extra = extra.map(|(name, shape_ref, path)| {
            (name, Type::Map(Box::new(self.type_of(shape_ref, &path))))
        });
        Body::Struct { fields, extra }
    }

    pub(super) fn union_body(&mut self, union: &Union, path: &ItemPath) -> Body {
        let schema = self.schema;
        let object = |shape_ref: &ShapeRef| match &schema.shape(shape_ref.shape).kind {
            Kind::Object(object) => Some(object),
            _ => None,
        };
        let tag = |shape_ref: &ShapeRef| naming::tag_of(schema, union, object(shape_ref)?);
        let has_several_objects = union.variants.iter().filter_map(object).nth(1).is_some();
        let wires = union.variants.iter().map(|shape_ref| {
            let shape = schema.shape(shape_ref.shape);
            let is_item = matches!(shape.kind, Kind::Object(_) | Kind::Enum(_) | Kind::Union(_));
            let definition = self
                .definitions
                .get(&shape.rust_type_id)
                .filter(|_| is_item);
            (tag(shape_ref).map(|(_, value)| value.to_owned()))
                .or_else(|| self.name_by_rust_key(shape_ref))
                .or_else(|| definition.map(|node| self.definition_name(*node)))
                .or_else(|| Some(schema.annotation(shape_ref, "title")?.as_str()?.to_owned()))
                .or_else(|| {
                    object(shape_ref)
                        .filter(|_| has_several_objects)
                        .and_then(naming::by_fields)
                })
                .unwrap_or_else(|| naming::describe(schema, shape_ref, 1))
        });
        let wires: Vec<_> = wires.collect();
        let mut requests = Vec::new();
        for (shape_ref, wire) in union.variants.iter().zip(&wires) {
            let explicit = ExplicitName::on(self.document, shape_ref);
            requests.push(NameRequest { wire, explicit });
        }
        let names = naming::resolve(&requests, Case::Pascal, &[], &mut self.state.diagnostics);

        let mut variants = Vec::new();
        for ((shape_ref, name), wire) in union.variants.iter().zip(names).zip(&wires) {
            let doc = self.description(shape_ref);
            let doc = doc.unwrap_or_else(|| format!("The `{}` form.", shortened(wire)));
            let path = ItemPath {
                tag: tag(shape_ref).map(|(key, _)| key.to_owned()),
                ..path.child(name.clone(), doc.clone())
            };
            let ty = self.type_of(shape_ref, &path);
            variants.push(Variant { name, doc, ty });
        }
        Body::Union(variants)
    }

    fn storage(&mut self, field: &toolpact_schema::Field, path: &ItemPath) -> FieldStorage {
        match self.type_of(&field.shape_ref, path) {
            ty if field.required || field.default.is_some() => FieldStorage::Always(ty),
            Type::Option(inner) if !field.is_clearable => FieldStorage::AbsentOrNull(*inner),
            ty => FieldStorage::Optional(ty),
        }
    }
}
