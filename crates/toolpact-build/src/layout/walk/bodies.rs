//! The fields of a struct, and the values or variants of an enum.

use toolpact_schema::{self as runtime, Edge, Json, Kind, Object, Union, shortened};

use super::{Place, Walk};
use crate::{
    layout::{
        Body, Field, Holding, Type, Value, Variant,
        naming::{self, Chosen, Name},
    },
    names::{Case, siblings},
};

impl Walk<'_> {
    pub(super) fn choice(&self, wires: Vec<&str>, edge: &Edge) -> Body {
        let described = self.schema.annotation(edge, "x-enum-descriptions");
        let names = siblings(&wires, Case::Pascal, &[]);
        let values = wires.into_iter().zip(names).map(|(wire, name)| {
            let doc = described
                .and_then(|texts| texts.get(wire)?.as_str())
                .map(str::to_owned);
            Value {
                wire: wire.to_owned(),
                // Every such enum has a constant of this name.
                name: if name == "ALL" { name + "_" } else { name },
                doc: doc.unwrap_or_else(|| format!("`{}`", shortened(wire))),
            }
        });
        Body::Choice(values.collect())
    }

    pub(super) fn record(&mut self, object: &Object, place: &Place) -> Body {
        let chosen: Vec<_> = object
            .fields
            .values()
            .map(|field| Chosen::on(self.document, &field.edge))
            .collect();
        let named = |wires: &[&'_ str], for_type: bool, case, diagnostics: &mut _| {
            let names = wires.iter().zip(&chosen).map(|(wire, chosen)| Name {
                wire,
                chosen: chosen
                    .clone()
                    .filter(|chosen| chosen.names_a_type() == for_type),
            });
            naming::resolve(&names.collect::<Vec<_>>(), case, &[], diagnostics)
        };
        let wires: Vec<_> = object.fields.keys().map(String::as_str).collect();
        let names = named(&wires, false, Case::Snake, &mut self.shared.diagnostics);
        let wires: Vec<_> = names.iter().map(String::as_str).collect();
        let type_names = named(&wires, true, Case::Pascal, &mut self.shared.diagnostics);

        let defined = self.names_defined_in(place);
        let type_names = type_names.into_iter().map(|name| {
            if defined.contains(&name) {
                name + "Field"
            } else {
                name
            }
        });

        let extra = object.extra.as_ref().map(|edge| {
            let mut name = "extra".to_owned();
            while names.contains(&name) {
                name.push('_');
            }
            let place = place.child(
                "Extra".into(),
                "The value of a key that is no field.".into(),
            );
            (name, edge, place)
        });
        let mut fields = Vec::new();
        for ((wire, field), (name, type_name)) in
            object.fields.iter().zip(names.into_iter().zip(type_names))
        {
            let mut doc = self
                .description(&field.edge)
                .unwrap_or_else(|| format!("`{}`", shortened(wire)));
            let holding = match &self.schema.shape(field.edge.shape).kind {
                Kind::Choice(values)
                    if values.len() == 1 && field.required && place.tag.as_ref() == Some(wire) =>
                {
                    Holding::Tag(values[0].clone())
                }
                Kind::Never if !field.required => Holding::Never,
                _ => self.holding(field, &place.child(type_name, doc.clone())),
            };
            if let Some(default) = &field.default {
                doc += &format!("\n\nDefault: `{}`.", shortened(default));
            }
            fields.push(Field {
                wire: wire.clone(),
                name,
                doc,
                holding,
            });
        }
        let extra =
            extra.map(|(name, edge, place)| (name, Type::Map(Box::new(self.edge(edge, &place)))));
        Body::Record { fields, extra }
    }

    pub(super) fn union(&mut self, union: &Union, place: &Place) -> Body {
        let schema = self.schema;
        let object = |edge: &Edge| match &schema.shape(edge.shape).kind {
            Kind::Object(object) => Some(object),
            _ => None,
        };
        let tag = |edge: &Edge| naming::tag_of(schema, union, object(edge)?);
        let has_several_objects = union.variants.iter().filter_map(object).nth(1).is_some();
        let wires = union.variants.iter().map(|edge| {
            let shape = schema.shape(edge.shape);
            let is_item = matches!(
                shape.kind,
                Kind::Object(_) | Kind::Choice(_) | Kind::Union(_)
            );
            let definition = self.definitions.get(&shape.layout).filter(|_| is_item);
            (tag(edge).map(|(_, value)| value.to_owned()))
                .or_else(|| definition.map(|node| self.definition_name(*node)))
                .or_else(|| Some(schema.annotation(edge, "title")?.as_str()?.to_owned()))
                .or_else(|| {
                    object(edge)
                        .filter(|_| has_several_objects)
                        .and_then(naming::by_fields)
                })
                .unwrap_or_else(|| naming::describe(schema, edge, 1))
        });
        let wires: Vec<_> = wires.collect();
        let names = union.variants.iter().zip(&wires).map(|(edge, wire)| Name {
            wire,
            chosen: Chosen::on(self.document, edge),
        });
        let names = naming::resolve(
            &names.collect::<Vec<_>>(),
            Case::Pascal,
            &[],
            &mut self.shared.diagnostics,
        );

        let variants = union
            .variants
            .iter()
            .zip(names)
            .zip(&wires)
            .map(|((edge, name), wire)| {
                let doc = self
                    .description(edge)
                    .unwrap_or_else(|| format!("The `{}` form.", shortened(wire)));
                let place = Place {
                    tag: tag(edge).map(|(key, _)| key.to_owned()),
                    ..place.child(name.clone(), doc.clone())
                };
                Variant {
                    name,
                    doc,
                    holds: self.edge(edge, &place),
                }
            });
        Body::Union(variants.collect())
    }

    fn holding(&mut self, field: &runtime::Field, place: &Place) -> Holding {
        let is_clearable =
            self.schema.annotation(&field.edge, "clearable") == Some(&Json::Bool(true));
        match self.edge(&field.edge, place) {
            held if field.required || field.default.is_some() => Holding::Always(held),
            Type::Option(inner) if !is_clearable => Holding::AbsentOrNull(*inner),
            held => Holding::Optional(held),
        }
    }
}
