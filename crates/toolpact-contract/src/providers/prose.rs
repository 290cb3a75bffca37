//! Says in words what a schema's keywords say, for a model or a reviewer.

use toolpact_schema::{Json, Kind, Limit, NodeId, Rule, Schema, Shape, ShapeRef, Types};

use crate::{
    enum_descriptions::{ENUM_DESCRIPTIONS, add_value_lines, value_name},
    subschemas::{remove_hidden_keys, rewrite_keywords},
};

/// The only values that a shape takes, if it lists them.
pub(crate) fn values(shape: &Shape) -> Option<Vec<Json>> {
    if let Kind::Enum(values) = &shape.kind {
        return Some(values.iter().map(|value| value.as_str().into()).collect());
    }
    let mut sets = shape.rules.iter().filter_map(|rule| match rule {
        Rule::Values(values) => Some(values),
        _ => None,
    });
    let fits = |value: &&Json| shape.types.overlaps(Types::of(value));
    let mut values: Vec<_> = sets.next()?.iter().filter(fits).cloned().collect();
    sets.for_each(|set| values.retain(|value| set.contains(value)));
    Some(values)
}

/// Each described value of an enum, whether written as a map or as a union of constants.
pub(crate) fn value_descriptions<'a>(
    schema: &'a Schema,
    shape_ref: &ShapeRef,
) -> Vec<(String, &'a str)> {
    let written = schema.annotation(shape_ref, ENUM_DESCRIPTIONS);
    let mut found = Vec::new();
    for (value, text) in written.and_then(Json::as_object).into_iter().flatten() {
        found.extend(text.as_str().map(|text| (value.clone(), text)));
    }
    let Kind::Enum(_) = schema.shape(schema.non_null(shape_ref.shape)).kind else {
        return found;
    };
    let nodes = shape_ref.nodes.iter().map(|id| &schema.nodes()[*id]);
    for rule in nodes.flat_map(|node| &node.rules) {
        let Rule::Union { branches, .. } = rule else {
            continue;
        };
        for id in branches.iter().filter(|id| !shape_ref.nodes.contains(id)) {
            let branch = &schema.nodes()[*id];
            let source = &branch.source;
            let text = source.get("description").or(source.get("title"));
            for rule in &branch.rules {
                if let (Rule::Values(values), Some(text)) = (rule, text.and_then(Json::as_str)) {
                    found.push((joined(values.iter().map(value_name), ", "), text));
                }
            }
        }
    }
    found
}

pub(crate) fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

pub(super) fn one_of(values: &[Json]) -> String {
    match values {
        [only] => format!("always {only}"),
        _ => format!("one of {}", joined(values, ", ")),
    }
}

/// Whether naming `format` would add nothing: it is enforced, or only the width of a number.
pub(super) fn is_said_by(limits: &[Limit], format: &str) -> bool {
    let is_lower_bound = |limit| matches!(limit, &Limit::Minimum(_) | &Limit::ExclusiveMinimum(_));
    match format {
        "int" | "int32" | "int64" | "float" | "double" => true,
        "uint" | "uint32" | "uint64" => limits.iter().any(is_lower_bound),
        _ => limits.iter().any(|limit| matches!(limit, Limit::Format(_))),
    }
}

/// `description` with the notes after it in brackets.
pub(super) fn with_notes(description: Option<&str>, notes: &[String]) -> Option<String> {
    match description.filter(|text| !text.trim().is_empty()) {
        text if notes.is_empty() => text.map(str::to_owned),
        Some(text) => Some(format!("{} ({})", text.trim_end(), notes.join("; "))),
        None => Some(notes.join("; ")),
    }
}

/// What a shape's rules ask for, apart from its [`values`].
pub(crate) fn rules(schema: &Schema, shape: &Shape) -> Vec<String> {
    let rules = shape.rules.iter();
    rules.filter_map(|one| rule(schema, one)).collect()
}

fn rule(schema: &Schema, rule: &Rule) -> Option<String> {
    let sketch = |id: &NodeId| sketch(schema, *id);
    let keys = |id: &NodeId| only_required(schema, *id).map(|keys| keys.join(" with "));
    let demand = |id: &NodeId| match keys(id) {
        Some(keys) => format!("give {keys}"),
        None => format!("match {}", sketch(id)),
    };
    let sketches = |ids: &[NodeId]| joined(ids.iter().map(sketch), ", ");
    Some(match rule {
        Rule::Values(_) | Rule::Types(_) | Rule::IntegerFormat(_) => return None,
        Rule::Limit(limit) => limit.describe(),
        Rule::UniqueItems => "no repeated items".to_owned(),
        Rule::Items { prefix, rest } => {
            let first = (!prefix.is_empty())
                .then(|| format!("the first items, in order: {}", sketches(prefix)));
            let rest = rest.map(|id| {
                if schema.nodes()[id].is_false() {
                    "no further items".to_owned()
                } else {
                    format!("further items: {}", sketch(&id))
                }
            });
            joined(first.into_iter().chain(rest), ", and ")
        }
        Rule::Contains { node, min, max } => {
            let count = max.map_or(format!("at least {min}"), |max| format!("{min} to {max}"));
            format!("{count} of the items must match {}", sketch(node))
        }
        Rule::Members(members) => {
            let patterns = members.patterns.iter().map(|(pattern, id)| {
                format!("keys matching {} hold {}", pattern.as_str(), sketch(id))
            });
            let rest = members.rest.map(|id| {
                if schema.nodes()[id].is_false() {
                    "there are no other keys".to_owned()
                } else {
                    format!("other keys hold {}", sketch(&id))
                }
            });
            joined(patterns.chain(rest), ", and ")
        }
        Rule::Required(keys) => format!("give {}", keys.join(" with ")),
        Rule::PropertyNames(id) => format!("keys must match {}", sketch(id)),
        Rule::DependentRequired { key, needs } => {
            format!("with {key}, also give {}", needs.join(" and "))
        }
        Rule::DependentSchema { key, node } => format!("with {key}, also {}", demand(node)),
        Rule::All(parts) => joined(parts.iter().map(demand), ", and "),
        Rule::Union {
            branches,
            exclusive,
        } => {
            let count = if *exclusive {
                "exactly one"
            } else {
                "at least one"
            };
            match branches.iter().map(keys).collect::<Option<Vec<_>>>() {
                Some(keys) => format!("give {count} of: {}", keys.join(", ")),
                None => format!("match {count} of: {}", sketches(branches)),
            }
        }
        Rule::Not(id) => format!("do not {}", demand(id)),
        Rule::If {
            condition,
            then,
            otherwise,
        } => {
            let then = then.map(|id| format!("if you {}, {}", demand(condition), demand(&id)));
            let otherwise =
                otherwise.map(|id| format!("unless you {}, {}", demand(condition), demand(&id)));
            Some(joined(then.into_iter().chain(otherwise), "; ")).filter(|text| !text.is_empty())?
        }
    })
}

/// The keys of a subschema that does nothing but require them.
fn only_required(schema: &Schema, id: NodeId) -> Option<&[String]> {
    let mut rules = (schema.nodes()[id].rules.iter())
        .filter(|rule| !matches!(rule, Rule::Types(Types::OBJECT)));
    match (rules.next(), rules.next()) {
        (Some(Rule::Required(keys)), None) if !keys.is_empty() => Some(keys),
        _ => None,
    }
}

/// A subschema as compact JSON. References are written out one level deep, since the model cannot
/// look them up.
pub(super) fn sketch(schema: &Schema, id: NodeId) -> String {
    let written_out = rewrite_keywords(&schema.nodes()[id].source, "", |_, members| {
        if let Some(reference) = members.get("$ref").and_then(Json::as_str)
            && let Some(pointer) = reference.strip_prefix('#').filter(|at| !at.is_empty())
            && let Some(id) = schema.node_at(pointer)
            && let Some(target) = schema.nodes()[id].source.as_object()
        {
            members.shift_remove("$ref");
            for (key, value) in target {
                members.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
    });
    let plain = rewrite_keywords(&written_out, "", |_, members| {
        remove_hidden_keys(members);
        add_value_lines(members);
        // Binding fills the placeholder with plain text, which would not do as an `enum`.
        if let Some(Json::String(name)) = members.shift_remove("enum_from") {
            let text = format!("one of {{{{{name}}}}}");
            members.insert("description".into(), text.into());
        }
    });
    plain.to_string()
}
