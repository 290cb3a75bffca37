//! No change that is graded below breaking refuses a call that was accepted.

use fastrand::Rng;
use serde_json::{Value, json};
use test_support::{random_schemas, random_values};
use toolpact_authoring::diff::{Grade, compare};

use crate::contract;

/// Removes one keyword, member or item somewhere, or gives it the value that `donor` has.
fn edit(rng: &mut Rng, schema: &mut Value, donor: &Value) {
    match schema {
        Value::Object(members) if !members.is_empty() => {
            let key = rng.choice(members.keys()).unwrap().clone();
            match rng.u8(..6) {
                0 => drop(members.remove(&key)),
                1 if !donor[&key].is_null() => members[&key] = donor[&key].clone(),
                _ => edit(rng, &mut members[&key], &donor[&key]),
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match rng.u8(..4) {
                0 => drop(items.remove(at)),
                1 => items.reverse(),
                _ => edit(rng, &mut items[at], &donor[at]),
            }
        }
        Value::Number(_) => *schema = json!(rng.u8(..5)),
        Value::String(text) if text == "string" => *schema = json!(["string", "integer"]),
        Value::String(text) if text == "red" => *schema = json!("RED"),
        _ => *schema = json!({}),
    }
}

/// Most random defaults break their own schema, and one is enough to make the contract an error.
fn thin_defaults(rng: &mut Rng, schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.retain(|key, _| key != "default" || rng.u8(..5) == 0);
            (members.values_mut()).for_each(|part| thin_defaults(rng, part));
        }
        Value::Array(items) => items.iter_mut().for_each(|part| thin_defaults(rng, part)),
        _ => {}
    }
}

fn parameters(rng: &mut Rng) -> Value {
    let mut inner = random_schemas::schema(rng, true);
    thin_defaults(rng, &mut inner);
    let definitions = inner.as_object_mut().unwrap().remove("$defs");
    json!({"type": "object", "properties": {"a": inner}, "$defs": definitions})
}

#[test]
fn a_change_below_breaking_refuses_no_accepted_call() {
    let mut harmless = 0;
    let mut witnesses = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let first = parameters(rng);
        let donor = parameters(rng);
        let mut second = first.clone();
        edit(rng, &mut second["properties"], &donor["properties"]);
        if rng.bool() {
            edit(rng, &mut second["$defs"], &donor["$defs"]);
        }
        let load = |schema: &Value| contract(&format!("parameters: {schema}"));
        let Some((one, other)) = load(&first).and_then(|one| Some((one, load(&second)?))) else {
            continue;
        };
        let reworded = contract(&format!(
            "parameters: {{title: x, {}",
            &first.to_string()[1..]
        ));
        let changes = compare(&one, &reworded.unwrap());
        assert_eq!(changes.len(), 1, "seed {seed}: {first} {changes:?}");
        for (old, new, schema, after) in [
            (&one, &other, &first, &second),
            (&other, &one, &second, &first),
        ] {
            let changes = compare(old, new);
            let verdicts = |call: &str| {
                [old, new].map(|side| side.tools[0].arguments.compiled.read(call, false).is_ok())
            };
            for witness in changes.iter().filter_map(|change| change.witness.as_ref()) {
                assert_eq!(verdicts(&witness.arguments.to_string()), [true, false]);
                witnesses += 1;
            }
            if changes.iter().any(|change| change.grade == Grade::Breaking) {
                continue;
            }
            harmless += usize::from(!changes.is_empty());
            for round in 0..60 {
                let value = random_values::near(rng, schema, schema);
                let call = random_values::written(rng, &value, round % 2 == 0);
                assert_ne!(
                    verdicts(&call),
                    [true, false],
                    "seed {seed}: {call}\n{schema}\n{after}"
                );
            }
        }
    }
    assert!(harmless > 50 && witnesses > 90, "{harmless} {witnesses}");
}
