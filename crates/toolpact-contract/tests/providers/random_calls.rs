//! Calls drawn from what a provider is shown, on schemas over every keyword. The `jsonschema`
//! crate judges them against both that schema and the contract's.

use fastrand::Rng;
use serde_json::{Value, json};
use test_support::{random_schemas, random_values::near, seeds};
use toolpact_manifest::Provider::{self, *};

use crate::support::{OneTool, judge};

/// One of each form.
const FORMS: [(Provider, bool); 5] = [
    (OpenAi, true),
    (Anthropic, true),
    (OpenAi, false),
    (Gemini, false),
    (Ollama, false),
];

/// A random schema as the root, or else as the one argument. Its objects say if they are closed.
fn parameters(rng: &mut Rng) -> Value {
    let mut schema = random_schemas::schema(rng, false);
    let suits_root = ["properties", "anyOf", "oneOf", "allOf"]
        .iter()
        .any(|key| schema.get(key).is_some());
    if suits_root && rng.bool() {
        schema["type"] = json!("object");
        return schema;
    }
    let definitions = schema.as_object_mut().unwrap().remove("$defs");
    json!({"type": "object", "properties": {"a": schema}, "additionalProperties": false, "$defs": definitions})
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(members) => {
            let given = members.iter().filter(|(_, value)| !value.is_null());
            given
                .map(|(key, value)| (key, without_nulls(value)))
                .collect()
        }
        _ => value.clone(),
    }
}

/// `2.0` is read as `2`, which `Value` holds to be another number.
fn with_plain_integers(value: Value) -> Value {
    serde_json::from_str(
        &value
            .to_string()
            .replace(".0,", ",")
            .replace(".0]", "]")
            .replace(".0}", "}"),
    )
    .unwrap()
}

#[test]
fn what_fits_both_schemas_is_read_as_sent() {
    let mut counts = [0; FORMS.len()];
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let parameters = parameters(rng);
        let Some(mut tool) = OneTool::new(false, &parameters) else {
            continue;
        };
        let contract = judge(&parameters);
        for ((provider, strict), count) in FORMS.into_iter().zip(&mut counts) {
            tool.0.tools[0].strict = strict;
            let Ok(shown) = tool.try_schema(provider) else {
                continue;
            };
            let advertised = judge(&shown);
            let null_leaves_out = (provider, strict) == (OpenAi, true);
            for _ in 0..12 {
                let sent = with_plain_integers(near(rng, &shown, &shown));
                let meant = if null_leaves_out {
                    without_nulls(&sent)
                } else {
                    sent.clone()
                };
                if !advertised.is_valid(&sent) || !contract.is_valid(&meant) {
                    continue;
                }
                let case =
                    || format!("seed {seed}, {provider}: {sent}\nshown {shown}\nof {parameters}");
                let read =
                    (tool.try_read(&sent)).unwrap_or_else(|error| panic!("{error}\n{}", case()));
                assert!(contract.is_valid(&read), "read as {read}\n{}", case());
                assert_eq!(without_nulls(&read), without_nulls(&sent), "{}", case());
                assert!(
                    null_leaves_out || read == sent,
                    "read as {read}\n{}",
                    case()
                );
                *count += 1;
            }
        }
    }
    println!("calls for each form: {counts:?}");
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}
