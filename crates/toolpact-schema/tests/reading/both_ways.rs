//! Whatever validates also decodes, and the two readers agree.

use fastrand::Rng;
use test_support::{
    random_schemas,
    random_values::{near, written},
    recorder::{Recorder, directly},
    seeds,
};
use toolpact_schema::Schema;

use crate::support::{from_value, json};

#[test]
fn both_ways_decode_what_validates() {
    let mut cases = 0;
    let mut direct_cases = 0;
    let mut repaired_cases = 0;
    let mut defaulted_cases = 0;
    for seed in seeds(800) {
        let rng = &mut Rng::with_seed(seed);
        let mut document = random_schemas::schema(rng, true);
        if seed % 3 == 0 {
            document = random_schemas::with_own_types(rng, &document);
        }
        let schema = match Schema::compile(&from_value(&document)) {
            Ok(schema) => schema,
            Err(errors) => {
                assert!(errors[0].message.contains("holds itself"), "{errors:?}");
                continue;
            }
        };
        for round in 0..30 {
            let value = near(rng, &document, &document);
            let text = written(rng, &value, round % 2 == 0);
            let sent = json(&text);
            let streamed = directly(&schema, &text);
            let case = || format!("seed {seed}: {text} against {document}");
            for strict in [true, false] {
                let mut recorder = Recorder::new(&schema, schema.root());
                let from_tree =
                    schema.fill_from_tree(schema.root().shape, &sent, strict, &mut recorder);
                let untyped = schema.read_value(&sent, strict);
                // What a call really goes through: streaming, with repairs in passing, and then the tree.
                let (mut combined, mut repairs) =
                    (Recorder::new(&schema, schema.root()), Vec::new());
                let filled = schema.fill(&text, strict, &mut combined, Some(&mut repairs));
                // Text that is no object has repairs of its own, such as `null` for no arguments.
                if sent.as_object().is_some() {
                    assert_eq!(filled.map(|()| repairs), from_tree, "{}", case());
                }
                cases += 1;
                let Ok(accepted) = untyped else {
                    assert_eq!(from_tree.err(), untyped.clone().err(), "{}", case());
                    assert!(
                        !untyped.unwrap_err().to_string().contains("tool's types"),
                        "{}",
                        case()
                    );
                    assert_eq!(streamed, None, "{}", case());
                    continue;
                };
                assert_eq!(from_tree.as_ref(), Ok(&accepted.repairs), "{}", case());
                let record = recorder.record().unwrap();
                assert_eq!(record.value, accepted.arguments, "{}", case());
                if sent.as_object().is_some() {
                    assert_eq!(combined.record().as_ref(), Some(&record), "{}", case());
                }
                if accepted.repairs.is_empty() {
                    defaulted_cases += usize::from(record.value.to_string().len() > text.len() + 4);
                    assert_eq!(streamed, Some(record), "{}", case());
                    direct_cases += 1;
                } else {
                    assert_eq!(streamed, None, "{}", case());
                    repaired_cases += 1;
                }
            }
        }
    }
    println!(
        "{cases} cases: {direct_cases} streamed, {repaired_cases} repaired, {defaulted_cases} with defaults"
    );
    assert!(
        direct_cases > cases / 3 && repaired_cases > cases / 100 && defaulted_cases > cases / 100
    );
}
