//! Random tools of the kind that people write, with calls whose meaning is known by construction.
//! Each must fit every provider's schema, and reach the handler with exactly that meaning.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use test_support::seeds;
use toolpact_manifest::Provider;

use crate::support::{OneTool, judge};

enum Type {
    /// A schema, and values that meet it.
    Leaf(Value, Vec<Value>),
    List(Box<Type>),
    Object(Vec<Field>),
    /// Objects that `kind` tells apart.
    Union(Vec<Vec<Field>>),
}

struct Field {
    key: &'static str,
    holds: Type,
    required: bool,
    nullable: bool,
    default: Option<Value>,
}

/// A value as a model writes it, and as the handler must get it.
type Call = (Value, Value);

fn leaf(rng: &mut Rng) -> Type {
    let leaves = json!([
        [{"type": "string", "minLength": 1, "pattern": "^(?!-)"}, ["a", "null", "5"]],
        [{"type": "string", "format": "uri"}, ["https://example.com/"]],
        [{"type": "string", "format": "date"}, ["2026-01-31"]],
        [{"type": "string", "enum": ["", "say \"hi\"", "red"]}, ["", "say \"hi\"", "red"]],
        [{"type": "string", "enum": ["new", "top"]}, ["new", "top"]],
        [{"type": "integer", "enum": [7, 30]}, [7, 30]],
        [{"type": "integer", "exclusiveMinimum": 0, "multipleOf": 2}, [2, 40]],
        [{"type": "number", "maximum": 1}, [-1.5, 0.25]],
        [{"type": "boolean"}, [true, false]],
        [{"oneOf": [{"type": "string"}, {"type": "integer"}]}, ["1", 1]],
        [{"type": "array", "prefixItems": [{"type": "string"}, {"type": "integer"}], "minItems": 2, "items": false}, [["a", 1]]],
    ]);
    let leaf = rng.choice(leaves.as_array().unwrap()).unwrap();
    Type::Leaf(leaf[0].clone(), leaf[1].as_array().unwrap().clone())
}

fn any(rng: &mut Rng, depth: u8) -> Type {
    match rng.u8(..if depth == 0 { 1 } else { 6 }) {
        0..=2 => leaf(rng),
        3 => Type::List(Box::new(any(rng, depth - 1))),
        _ => object_or_union(rng, depth - 1),
    }
}

fn object_or_union(rng: &mut Rng, depth: u8) -> Type {
    if rng.bool() {
        return Type::Object(fields(rng, depth));
    }
    let variants = ["card", "bank", "cash"].map(|tag| {
        let mut fields = fields(rng, depth);
        fields.push(Field {
            key: "kind",
            holds: Type::Leaf(json!({"const": tag}), vec![json!(tag)]),
            required: true,
            nullable: false,
            default: None,
        });
        fields
    });
    Type::Union(variants.into())
}

fn fields(rng: &mut Rng, depth: u8) -> Vec<Field> {
    let count = rng.usize(1..4);
    let keys = rng.choose_multiple(["title", "type", "pattern", "items", "default"], count);
    let field = |key| {
        let (holds, required) = (any(rng, depth), rng.u8(..3) == 0);
        let default = (!required && rng.bool()).then(|| holds.call(rng, false, false).1);
        Field {
            key,
            holds,
            required,
            nullable: rng.u8(..4) == 0,
            default,
        }
    };
    keys.into_iter().map(field).collect()
}

fn object_schema(fields: &[Field]) -> Value {
    let mut schema = json!({"type": "object", "required": []});
    for field in fields {
        let mut own = field.holds.schema();
        if field.nullable {
            own = json!({"anyOf": [own, {"type": "null"}]});
        }
        if let Some(default) = &field.default {
            own["default"] = default.clone();
        }
        schema["properties"][field.key] = own;
    }
    let required = fields.iter().filter(|field| field.required);
    schema["required"] = required.map(|field| field.key).collect();
    schema
}

fn object_call(fields: &[Field], rng: &mut Rng, all_required: bool) -> Call {
    let (mut sent, mut meant) = (Map::new(), Map::new());
    for field in fields {
        let key = || field.key.to_owned();
        // Where null is a value and every key is sent, there is no leaving it out.
        let may_be_left_out = !(field.required || all_required && field.nullable);
        if may_be_left_out && rng.bool() {
            sent.extend(all_required.then(|| (key(), Value::Null)));
            meant.extend(field.default.clone().map(|default| (key(), default)));
            continue;
        }
        let (written, value) = match field.nullable && rng.bool() {
            true => (Value::Null, Value::Null),
            false => field.holds.call(rng, all_required, false),
        };
        sent.insert(key(), written);
        meant.insert(key(), value);
    }
    (sent.into(), meant.into())
}

impl Type {
    fn schema(&self) -> Value {
        match self {
            Self::Leaf(schema, _) => schema.clone(),
            Self::List(item) => json!({"type": "array", "maxItems": 2, "items": item.schema()}),
            Self::Object(fields) => object_schema(fields),
            Self::Union(variants) => {
                let variants =
                    Value::from_iter(variants.iter().map(|fields| object_schema(fields)));
                json!({"type": "object", "oneOf": variants})
            }
        }
    }

    fn call(&self, rng: &mut Rng, all_required: bool, is_root: bool) -> Call {
        match self {
            Self::Leaf(_, values) => {
                let value = rng.choice(values).unwrap();
                (value.clone(), value.clone())
            }
            Self::List(item) => {
                let items = (0..rng.u8(..3)).map(|_| item.call(rng, all_required, false));
                let (sent, meant): (Vec<_>, Vec<_>) = items.unzip();
                (sent.into(), meant.into())
            }
            Self::Object(fields) => object_call(fields, rng, all_required),
            Self::Union(variants) => {
                let (mut sent, meant) =
                    object_call(rng.choice(variants).unwrap(), rng, all_required);
                for field in variants
                    .iter()
                    .flatten()
                    .filter(|_| is_root && all_required)
                {
                    sent.as_object_mut()
                        .unwrap()
                        .entry(field.key)
                        .or_insert(Value::Null);
                }
                (sent, meant)
            }
        }
    }
}

#[test]
fn every_call_can_be_said_to_every_provider_and_keeps_its_meaning() {
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let (root, strict) = (object_or_union(rng, 2), seed % 3 > 0);
        let tool = OneTool::new(strict, &root.schema()).unwrap();
        for &provider in Provider::ALL {
            let shown = tool.schema(provider);
            let advertised = judge(&shown);
            let all_required =
                strict && matches!(provider, Provider::OpenAi | Provider::OpenAiResponses);
            for _ in 0..8 {
                let (sent, meant) = root.call(rng, all_required, true);
                assert!(
                    advertised.is_valid(&sent),
                    "seed {seed}, {provider}: {sent} against {shown}"
                );
                assert_eq!(
                    tool.read(&sent),
                    meant,
                    "seed {seed}, {provider}: {sent} against {shown}"
                );
            }
        }
    }
}
