//! The only module that knows typify.
//!
//! typify panics on, or misreads, many real schemas, so it sees none. It gets bare skeletons under
//! made-up names (`T7`, `f00002`), and gives back structs and enums with their cycles boxed.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::{Map, Value, json};
use typify::{TypeDetails, TypeEnumVariant, TypeId, TypeSpace, TypeSpaceSettings};

use crate::layout::{Body, ItemId, Layout, OwnTypeId, Primitive, Type};

/// Types that typify is handed as replacements, and that the syn pass then spells out.
pub(super) const REPLACED_PRIMITIVES: [Primitive; 5] = [
    Primitive::Unit,
    Primitive::Date,
    Primitive::DateTime,
    Primitive::Uuid,
    Primitive::Any,
];

/// What a made-up type name stands for.
pub(super) enum Placeholder {
    Item(ItemId),
    Primitive(Primitive),
    Own(OwnTypeId),
}

impl Placeholder {
    pub(super) fn of(ty: &syn::Type) -> Option<Self> {
        let syn::Type::Path(ty) = ty else { return None };
        Self::parse(&ty.path.get_ident()?.to_string())
    }

    fn parse(name: &str) -> Option<Self> {
        let (letter, index) = name.split_at_checked(1)?;
        let index = index.parse().ok()?;
        match letter {
            "T" => Some(Self::Item(index)),
            "O" => Some(Self::Own(index)),
            "L" => REPLACED_PRIMITIVES.get(index).copied().map(Self::Primitive),
            _ => None,
        }
    }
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

/// The type of each field or variant of each record, wrapper and union, in made-up names.
pub(super) type MemberTypes = HashMap<ItemId, Vec<syn::Type>>;

pub(super) fn member_types(layout: &Layout) -> Result<MemberTypes, String> {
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

    // Only the members' types are taken. serde's derives would be most of a user's rebuild, and the
    // run time reads and writes these types itself.
    let mut members = MemberTypes::new();
    for laid_out in space.iter_types() {
        if let Some(Placeholder::Item(id)) = Placeholder::parse(&laid_out.name()) {
            let types = member_tokens(&space, &laid_out.details(), &layout.items[id].body);
            let parsed: syn::Result<_> = types.into_iter().map(syn::parse2).collect();
            members.insert(id, parsed.map_err(|error| error.to_string())?);
        }
    }
    Ok(members)
}

fn member_tokens(space: &TypeSpace, details: &TypeDetails<'_>, body: &Body) -> Vec<TokenStream> {
    let tokens = |id: &TypeId| space.get_type(id).expect("typify gave this id").ident();
    match details {
        TypeDetails::Struct(record) => record.properties().map(|(_, id)| tokens(&id)).collect(),
        TypeDetails::Enum(union) => {
            let variants = union.variants().zip(body.types());
            let types = variants.map(|((_, variant), wanted)| match (variant, wanted) {
                // typify makes a tuple's parts the variant's fields, and ours hold one value each.
                (TypeEnumVariant::Tuple(parts), Type::Tuple(_)) => {
                    let parts = parts.iter().map(tokens);
                    quote!((#(#parts,)*))
                }
                (TypeEnumVariant::Tuple(only), _) => tokens(&only[0]),
                _ => quote!(()),
            });
            types.collect()
        }
        // An item with no skeleton, which typify was given as a replacement.
        _ => Vec::new(),
    }
}
