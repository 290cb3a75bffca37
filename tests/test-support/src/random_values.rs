//! Random values that come near a schema, and the slips that a model makes in them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::random_schemas::{KEYS, WORDS, pick, scalar};

/// A value that often meets `schema`, whose references point into `root`.
pub fn near(rng: &mut Rng, root: &Value, schema: &Value) -> Value {
    value(rng, root, schema, 4)
}

/// `schema`, what it includes, and one branch of each of its unions.
fn gather<'a>(rng: &mut Rng, root: &'a Value, schema: &'a Value, found: &mut Vec<&'a Value>) {
    found.push(schema);
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let target = schema["$ref"]
        .as_str()
        .and_then(|target| root.pointer(&target[1..]));
    let mut included: Vec<_> = list("allOf").chain(target).collect();
    included.extend(rng.choice(Vec::from_iter(list("anyOf"))));
    included.extend(rng.choice(Vec::from_iter(list("oneOf"))));
    included.extend(schema.get(pick(rng, &["then", "else"])));
    for part in included {
        gather(rng, root, part, found);
    }
}

fn value(rng: &mut Rng, root: &Value, schema: &Value, depth: u8) -> Value {
    let Some(depth) = depth.checked_sub(1).filter(|_| rng.u8(..25) > 0) else {
        return scalar(rng);
    };
    let mut parts = Vec::new();
    gather(rng, root, schema, &mut parts);
    rng.shuffle(&mut parts);
    let all = |key: &'static str| parts.iter().filter_map(move |part| part.get(key));
    let first = |key| all(key).next().unwrap_or(&Value::Null);
    if let Some(constant) = all("const").next() {
        return constant.clone();
    }
    if let Some(values) = first("enum").as_array().filter(|values| !values.is_empty()) {
        return pick(rng, values);
    }
    let name = match first("type") {
        Value::Array(names) => pick(rng, names),
        Value::Null if all("properties").chain(all("required")).next().is_some() => json!("object"),
        Value::Null => json!(pick(rng, &["string", "number", "array", "object", "null"])),
        name => name.clone(),
    };
    match name.as_str().unwrap() {
        "string" if first("format") == "date" => json!("2026-01-31"),
        "string" if first("format") == "uuid" => json!("123e4567-e89b-12d3-a456-426614174000"),
        "string" if first("format") == "ipv4" => json!("192.0.2.1"),
        "string" => json!(pick(rng, &WORDS)),
        "integer" if rng.u8(..4) > 0 => json!(rng.i8(-1..7)),
        "integer" => json!(f64::from(rng.i8(-1..7))),
        "number" => json!(f64::from(rng.i8(-2..12)) / 2.0),
        "boolean" => json!(rng.bool()),
        "array" => {
            let count = first("minItems").as_u64().filter(|_| rng.u8(..4) > 0);
            let indexes = 0..count.unwrap_or_else(|| rng.u64(..4)) as usize;
            let item = |index: usize| first("prefixItems").get(index).unwrap_or(first("items"));
            indexes
                .map(|index| value(rng, root, item(index), depth))
                .collect()
        }
        "object" => {
            let mut members = Map::new();
            for key in KEYS {
                let listed = all("properties").find_map(|properties| properties.get(key));
                let is_required =
                    all("required").any(|keys| keys.as_array().unwrap().contains(&json!(key)));
                if rng.u8(..20)
                    < if is_required {
                        19
                    } else if listed.is_some() {
                        12
                    } else {
                        2
                    }
                {
                    let patterned = first("patternProperties")
                        .get("^x_")
                        .filter(|_| key == "x_1");
                    let schema = listed
                        .or(patterned)
                        .unwrap_or(first("additionalProperties"));
                    members.insert(key.into(), value(rng, root, schema, depth));
                }
            }
            members.into()
        }
        _ => Value::Null,
    }
}

/// JSON text with keys in any order. With `slips`, some values are quoted, in capitals or null.
pub fn written(rng: &mut Rng, value: &Value, slips: bool) -> String {
    let text = match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| written(rng, item, slips)).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(key, value)| format!("{key:?}:{}", written(rng, value, slips)));
            let mut members: Vec<_> = members.collect();
            rng.shuffle(&mut members);
            format!("{{{}}}", members.join(","))
        }
        _ => value.to_string(),
    };
    match rng.u8(..12) {
        0 | 1 if slips && value.is_string() => text.to_uppercase(),
        0 | 1 if slips => json!(text).to_string(),
        2 if slips => "null".into(),
        _ => text,
    }
}
