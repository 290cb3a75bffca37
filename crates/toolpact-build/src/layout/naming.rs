//! Chooses names: the author's `x-rust-name` where there is one, and reports those that cannot be.

use std::collections::HashMap;

use toolpact_contract::{Contract, Diagnostic, Document, Span, Tool};
use toolpact_manifest::ApprovalMode;
use toolpact_schema::{
    Format, Json, Kind, Object, Schema, ShapeRef, TYPES_KEY, Union, child_pointer,
    placeholder_names, quoted,
};

use super::{ErrorFunction, Item, RESERVED};
use crate::names::{Case, identifier, is_identifier, siblings};

/// Something that needs an identifier: its name in JSON, and the author's choice if there is one.
pub(super) struct NameRequest<'a> {
    pub(super) wire: &'a str,
    pub(super) explicit: Option<ExplicitName>,
}

/// A name that the author gave with `x-rust-name`.
#[derive(Clone)]
pub(super) struct ExplicitName {
    pub(super) name: String,
    pub(super) span: Span,
}

impl ExplicitName {
    pub(super) fn at(document: &Document, pointer: &str, source: &Json) -> Option<Self> {
        let name = source.str_at("x-rust-name")?.to_owned();
        Some(Self {
            name,
            span: document.span(&child_pointer(pointer, "x-rust-name")),
        })
    }

    /// The one written at this use of the shape, and not on a type that it refers to.
    pub(super) fn on(document: &Document, shape_ref: &ShapeRef) -> Option<Self> {
        let node = &document.compiled.nodes()[*shape_ref.nodes.first()?];
        Self::at(document, &node.pointer, &node.source)
    }

    /// On a field, `ShippingAddress` names its type and `shipping_address` the field.
    pub(super) fn names_a_type(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }
}

/// Gives an identifier for each request, all different. Explicit names are kept, and the rest are
/// derived.
pub(super) fn resolve(
    names: &[NameRequest<'_>],
    case: Case,
    reserved: &[&str],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let mut taken: HashMap<&str, &Span> = HashMap::new();
    for ExplicitName { name, span } in names.iter().filter_map(|name| name.explicit.as_ref()) {
        // A type in lower case would be taken for a module, a primitive or a binding.
        let suits_case = !matches!(case, Case::Pascal) || name.starts_with(char::is_uppercase);
        if !is_identifier(name) || !suits_case || reserved.contains(&name.as_str()) {
            let message = format!("{} cannot be a name in Rust here", quoted(name));
            let example = identifier(&format!("my {name}"), case);
            diagnostics.push(Diagnostic::error("invalid-rust-name", message, span.clone()).help(format!(
                "use ASCII letters, digits and `_`, a capital first for a type, and no reserved word: `x-rust-name: {example}`"
            )));
        } else if let Some(first) = taken.insert(name, span) {
            diagnostics.push(clash(name, span, first));
        }
    }
    let reserved: Vec<_> = taken.keys().chain(reserved).copied().collect();
    let derived = names
        .iter()
        .filter(|name| name.explicit.is_none())
        .map(|name| name.wire);
    let mut derived = siblings(&derived.collect::<Vec<_>>(), case, &reserved).into_iter();
    let explicit = names
        .iter()
        .map(|name| name.explicit.as_ref().map(|explicit| explicit.name.clone()));
    explicit
        .filter_map(|explicit| explicit.or_else(|| derived.next()))
        .collect()
}

fn clash(name: &str, span: &Span, first: &Span) -> Diagnostic {
    let message = format!("two things would be named `{name}` in Rust");
    Diagnostic::error("rust-name-clash", message, span.clone())
        .also(first.clone(), "the other one")
        .help("give one of them another name with `x-rust-name`; the model sees no change")
}

pub(super) fn type_pointer(name: &str) -> String {
    child_pointer(&child_pointer("", TYPES_KEY), name)
}

pub(super) fn types(contract: &Contract, diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    let wires = contract.types.iter().map(|named| {
        let is_reserved = RESERVED.contains(&identifier(&named.name, Case::Pascal).as_str());
        format!("{}{}", named.name, if is_reserved { "Type" } else { "" })
    });
    let wires: Vec<_> = wires.collect();
    let names = contract.types.iter().zip(&wires).map(|(named, wire)| {
        let pointer = type_pointer(&named.name);
        let source = named.schema.linked.pointer(&pointer);
        let explicit = source.and_then(|source| ExplicitName::at(&named.schema, &pointer, source));
        // `SKU` and `HTTPMethod` are Rust names as they stand.
        let is_rust =
            wire.starts_with(char::is_uppercase) && !wire.contains('_') && is_identifier(wire);
        let as_written = is_rust.then(|| ExplicitName {
            name: wire.clone(),
            span: named.name_span.clone(),
        });
        NameRequest {
            wire,
            explicit: explicit.or(as_written),
        }
    });
    resolve(
        &names.collect::<Vec<_>>(),
        Case::Pascal,
        &RESERVED,
        diagnostics,
    )
}

pub(super) fn methods(contract: &Contract, diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    let mut requests = Vec::new();
    for tool in &contract.tools {
        let written = tool.rust_name.clone();
        requests.push(NameRequest {
            wire: &tool.name,
            explicit: written.map(|(name, span)| ExplicitName { name, span }),
        });
    }
    resolve(&requests, Case::Snake, &[], diagnostics)
}

/// The fields of the struct `Variables`, which only a contract with variables has.
pub(super) fn variables(contract: &Contract) -> Vec<String> {
    let names = contract
        .variables
        .iter()
        .map(|variable| variable.name.as_str());
    siblings(&Vec::from_iter(names), Case::Snake, &[])
}

pub(super) fn errors(contract: &Contract) -> Vec<ErrorFunction> {
    let names = Vec::from_iter(contract.errors.iter().map(|error| error.name.as_str()));
    let mut functions = Vec::new();
    for (error, name) in contract
        .errors
        .iter()
        .zip(siblings(&names, Case::Snake, &[]))
    {
        let placeholders = Vec::from_iter(placeholder_names(&error.text));
        let parameters = siblings(&placeholders, Case::Snake, &[]);
        functions.push(ErrorFunction { name, parameters });
    }
    functions
}

pub fn arguments_name(variant: &str) -> String {
    format!("{}Args", variant.trim_end_matches('_'))
}

pub fn result_name(variant: &str) -> String {
    format!("{}Result", variant.trim_end_matches('_'))
}

/// `items` have all named types, and the tool's own.
pub(super) fn trait_name(tool: &Tool, items: &[Item], diagnostics: &mut Vec<Diagnostic>) -> String {
    let Some((name, span)) = tool
        .rust_trait
        .clone()
        .filter(|(name, _)| name != "Handler")
    else {
        return "Handler".to_owned();
    };
    if items
        .iter()
        .any(|item| item.module.is_empty() && item.name == name)
    {
        let fault = Diagnostic::error(
            "rust-name-clash",
            format!("a type is named `{name}` in Rust too"),
            span.clone(),
        );
        diagnostics.push(fault.help("give the trait another name"));
    }
    let request = NameRequest {
        wire: "",
        explicit: Some(ExplicitName { name, span }),
    };
    resolve(&[request], Case::Pascal, &RESERVED, diagnostics).remove(0)
}

pub(super) fn predicate_name(tool: &Tool, method: &str) -> Option<String> {
    let is_conditional = tool.policy.approval == ApprovalMode::Conditional;
    is_conditional.then(|| format!("{}_needs_approval", method.trim_end_matches('_')))
}

/// Reports top-level names that clash. Neither is renamed, since adding a tool must never rename
/// something else.
pub(super) fn check_root(
    contract: &Contract,
    types: &[String],
    methods: &[String],
    variants: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let tools = || methods.iter().zip(&contract.tools);
    let mut taken: HashMap<_, _> = tools()
        .map(|(method, tool)| (method.clone(), tool))
        .collect();
    for (method, tool) in tools() {
        if let Some(predicate) = predicate_name(tool, method)
            && let Some(other) = taken.insert(predicate.clone(), tool)
        {
            diagnostics.push(clash(&predicate, &other.name_span, &tool.name_span));
        }
    }

    let types: HashMap<_, _> = types.iter().zip(&contract.types).collect();
    for (tool, variant) in contract.tools.iter().zip(variants) {
        let documents = [
            (arguments_name(variant), Some(&tool.arguments)),
            (result_name(variant), tool.returns.as_ref()),
        ];
        for (name, document) in documents {
            let (Some(named), Some(document)) = (types.get(&name), document) else {
                continue;
            };
            if !is_built_on(document, &type_pointer(&named.name)) {
                diagnostics.push(clash(&name, &named.name_span, &tool.name_span));
            }
        }
    }
}

/// Whether the whole document is the definition at `pointer`, or a list of it, so that it needs
/// no name of its own.
fn is_built_on(document: &Document, pointer: &str) -> bool {
    let schema = &document.compiled;
    let own = schema
        .node_at(pointer)
        .and_then(|node| schema.own_shape(node));
    let root = schema.shape(schema.root().shape);
    let inner = if let Kind::List(item) = &root.kind {
        schema.shape(item.shape)
    } else {
        root
    };
    own.is_some_and(|own| {
        [root.rust_type_id, inner.rust_type_id].contains(&schema.shape(own.shape).rust_type_id)
    })
}

/// The field whose value names an object variant, and that value.
pub(super) fn tag_of<'a>(
    schema: &'a Schema,
    union: &Union,
    object: &'a Object,
) -> Option<(&'a str, &'a str)> {
    object.fields.iter().find_map(|(key, field)| {
        let Kind::Enum(values) = &schema.shape(field.shape_ref.shape).kind else {
            return None;
        };
        let is_tag = union
            .tag
            .as_ref()
            .map_or(values.len() == 1, |tag| tag.key == *key);
        Some((
            key.as_str(),
            values.iter().min().filter(|_| is_tag)?.as_str(),
        ))
    })
}

/// Words for a variant that has no tag and no name.
pub(super) fn describe(schema: &Schema, shape_ref: &ShapeRef, levels: usize) -> String {
    let shape = schema.shape(shape_ref.shape);
    let words = match &shape.kind {
        Kind::Boolean => "boolean",
        Kind::Integer => "integer",
        Kind::Number => "number",
        Kind::String => shape.typed_format().map_or("string", Format::name),
        Kind::Enum(values) if values.len() == 1 => &values[0],
        Kind::Enum(_) => "choice",
        Kind::List(item) if levels > 0 => return describe(schema, item, levels - 1) + " list",
        Kind::List(_) => "list",
        Kind::Tuple(_) => "tuple",
        Kind::Object(object) if object.fields.is_empty() => "map",
        Kind::Object(_) => "object",
        _ => "other",
    };
    words.to_owned()
}

/// Words for one of several object variants: its required fields.
pub(super) fn by_fields(object: &Object) -> Option<String> {
    let required = object.fields.iter().filter(|(_, field)| field.required);
    let keys: Vec<_> = required.map(|(key, _)| key.as_str()).take(3).collect();
    (!keys.is_empty()).then(|| keys.join(" "))
}
