//! The only module that knows typify.
//!
//! typify panics on, or misreads, many real schemas, so it sees none. It gets bare skeletons under
//! made-up names (`T7`, `f00002`), and gives back the type of each member, with cycles boxed.

use serde_json::{Map, Value, json};
use typify::{TypeDetails, TypeEnumVariant, TypeId, TypeSpace, TypeSpaceSettings};

use super::{Body, Layout, Primitive, Type};

/// Types that typify is handed as replacements.
const REPLACED_PRIMITIVES: [Primitive; 5] = [
    Primitive::Unit,
    Primitive::Date,
    Primitive::DateTime,
    Primitive::Uuid,
    Primitive::Any,
];

/// What one of typify's names stands for.
fn named(name: &str) -> Option<Type> {
    let index = || name[1..].parse::<usize>().ok();
    Some(match name {
        "bool" => Type::Primitive(Primitive::Bool),
        "i64" => Type::Primitive(Primitive::Integer),
        "f64" => Type::Primitive(Primitive::Number),
        _ if name.starts_with('T') => Type::Item(index()?),
        _ if name.starts_with('O') => Type::Own(index()?),
        _ if name.starts_with('L') => Type::Primitive(*REPLACED_PRIMITIVES.get(index()?)?),
        _ => return None,
    })
}

fn reference(name: String) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn schema(ty: &Type) -> Value {
    match ty {
        Type::Primitive(Primitive::Bool) => json!({"type": "boolean"}),
        Type::Primitive(Primitive::Integer) => json!({"type": "integer"}),
        Type::Primitive(Primitive::Number) => json!({"type": "number"}),
        Type::Primitive(Primitive::String) => json!({"type": "string"}),
        Type::Primitive(primitive) => reference(format!(
            "L{}",
            REPLACED_PRIMITIVES
                .iter()
                .take_while(|other| *other != primitive)
                .count()
        )),
        Type::Item(id) => reference(format!("T{id}")),
        Type::Own(id) => reference(format!("O{id}")),
        Type::Option(inner) => json!({"oneOf": [schema(inner), {"type": "null"}]}),
        Type::Boxed(inner) => schema(inner),
        Type::List(item) => json!({"type": "array", "items": schema(item)}),
        Type::Map(value) => json!({"type": "object", "additionalProperties": schema(value)}),
        Type::Tuple(parts) => {
            let items: Vec<_> = parts.iter().map(schema).collect();
            json!({"type": "array", "items": items, "minItems": parts.len(), "maxItems": parts.len()})
        }
    }
}

fn closed_object(properties: Map<String, Value>) -> Value {
    let required: Vec<_> = properties.keys().collect();
    json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
}

fn definition(body: &Body) -> Option<Value> {
    let types = body.types().into_iter().map(schema).enumerate();
    match body {
        Body::Enum(_) | Body::Validated(_) | Body::Alias(_) => None,
        // typify sorts fields by name, hence the zeros.
        Body::Struct { .. } | Body::Newtype(_) => Some(closed_object(
            types
                .map(|(index, ty)| (format!("f{index:07}"), ty))
                .collect(),
        )),
        Body::Union(_) => {
            let variant = |(index, ty)| closed_object(Map::from_iter([(format!("V{index}"), ty)]));
            Some(json!({"oneOf": types.map(variant).collect::<Vec<_>>()}))
        }
    }
}

impl Layout {
    /// Gives each field and variant the type that typify has chosen for it. An error is the generator's fault.
    pub fn settle_member_types(&mut self) -> Result<(), String> {
        let space = type_space(self)?;
        // Only the members' types are taken. serde's derives would be most of a user's rebuild, and the
        // run time reads and writes these types itself.
        for laid_out in space.iter_types() {
            let details = laid_out.details();
            if matches!(details, TypeDetails::Struct(_) | TypeDetails::Enum(_))
                && let Some(Type::Item(id)) = named(&laid_out.name())
            {
                let body = &mut self.items[id].body;
                let chosen = member_types(&space, &details, body)
                    .ok_or("typify gave a type that it was not asked for")?;
                body.types_mut()
                    .into_iter()
                    .zip(chosen)
                    .for_each(|(member, chosen)| *member = chosen);
            }
        }
        Ok(())
    }
}

fn type_space(layout: &Layout) -> Result<TypeSpace, String> {
    let mut settings = TypeSpaceSettings::default();
    settings.with_map_type("::std::collections::BTreeMap");
    let primitives = (0..REPLACED_PRIMITIVES.len()).map(|index| (format!("L{index}"), None));
    let own_types = (0..layout.own_types.len()).map(|id| (format!("O{id}"), None));
    let items = layout
        .items
        .iter()
        .enumerate()
        .map(|(id, item)| (format!("T{id}"), definition(&item.body)));
    let mut definitions = Vec::new();
    for (name, definition) in primitives.chain(own_types).chain(items) {
        if definition.is_none() {
            settings.with_replacement(&name, &name, std::iter::empty());
        }
        let definition = serde_json::from_value(definition.unwrap_or(json!({})));
        definitions.push((name, definition.map_err(|error| error.to_string())?));
    }
    let mut space = TypeSpace::new(&settings);
    space
        .add_ref_types(definitions)
        .map_err(|error| error.to_string())?;

    Ok(space)
}

fn member_types(space: &TypeSpace, details: &TypeDetails<'_>, body: &Body) -> Option<Vec<Type>> {
    match details {
        TypeDetails::Struct(record) => record
            .properties()
            .map(|(_, id)| type_of(space, &id))
            .collect(),
        TypeDetails::Enum(union) => {
            let variants = union.variants().zip(body.types());
            let types = variants.map(|((_, variant), wanted)| match (variant, wanted) {
                // typify makes a tuple's parts the variant's fields, and ours hold one value each.
                (TypeEnumVariant::Tuple(parts), Type::Tuple(_)) => tuple_of(space, parts),
                (TypeEnumVariant::Tuple(only), _) => type_of(space, &only[0]),
                _ => Some(Type::Primitive(Primitive::Unit)),
            });
            types.collect()
        }
        _ => None,
    }
}

fn type_of(space: &TypeSpace, id: &TypeId) -> Option<Type> {
    let inner = |id| type_of(space, &id).map(Box::new);
    let ty = space.get_type(id).ok()?;
    match ty.details() {
        TypeDetails::Option(value) => inner(value).map(Type::Option),
        TypeDetails::Box(value) => inner(value).map(Type::Boxed),
        TypeDetails::Vec(item) => inner(item).map(Type::List),
        TypeDetails::Map(_, value) => inner(value).map(Type::Map),
        TypeDetails::Tuple(parts) => tuple_of(space, parts),
        TypeDetails::String => Some(Type::Primitive(Primitive::String)),
        TypeDetails::Builtin(name) => named(name),
        _ => named(&ty.name()),
    }
}

fn tuple_of(space: &TypeSpace, parts: impl IntoIterator<Item = TypeId>) -> Option<Type> {
    parts
        .into_iter()
        .map(|part| type_of(space, &part))
        .collect::<Option<_>>()
        .map(Type::Tuple)
}
