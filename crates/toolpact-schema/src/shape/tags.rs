//! Finds the field that tells a union's objects apart.

use indexmap::IndexMap;

use super::{Kind, Shape, Tag, Union};
use crate::types::Types;

/// Finds the tag of each union. It runs last, when every field has its shape.
pub(super) fn find_tags(shapes: &mut [Shape]) {
    for id in 0..shapes.len() {
        let Kind::Union(union) = &shapes[id].kind else {
            continue;
        };
        let tag = find_tag(shapes, union);
        if let Kind::Union(union) = &mut shapes[id].kind {
            union.tag = tag;
        }
    }
}

fn find_tag(shapes: &[Shape], union: &Union) -> Option<Tag> {
    let mut objects = Vec::new();
    for (index, variant) in union.variants.iter().enumerate() {
        let shape = &shapes[variant.shape];
        if shape.types.overlaps(Types::OBJECT) {
            objects.push((index, shape.kind.as_object()?));
        }
    }
    let [(_, first), _, ..] = objects[..] else {
        return None;
    };
    first.fields.keys().find_map(|key| {
        let mut tag = Tag {
            key: key.clone(),
            required: true,
            variants: IndexMap::new(),
        };
        for (index, object) in &objects {
            let field = object.fields.get(key)?;
            let Kind::Enum(values) = &shapes[field.shape_ref.shape].kind else {
                return None;
            };
            tag.required &= field.required;
            for value in values {
                if tag.variants.insert(value.clone(), *index).is_some() {
                    return None;
                }
            }
        }
        Some(tag)
    })
}
