//! The keyword rules and the reader against the `jsonschema` crate, on random schemas.

use fastrand::Rng;
use test_support::{
    random_schemas,
    random_values::{near, written},
    seeds,
};
use toolpact_schema::Schema;

use crate::support::{from_value, is_tidied, json};

#[test]
fn verdicts_agree_with_the_jsonschema_crate() {
    let mut cases = 0;
    let mut valid_cases = 0;
    let mut tidied_cases = 0;
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let document = random_schemas::schema(rng, false);
        let options = jsonschema::draft202012::options().should_validate_formats(true);
        let oracle = options.build(&document).unwrap();
        let schema = Schema::compile(&from_value(&document)).unwrap();
        for round in 0..30 {
            let value = near(rng, &document, &document);
            let sent = json(&written(rng, &value, round % 3 == 0));
            let valid = oracle.is_valid(&sent.to_value());
            let case = || format!("seed {seed}: {sent} against {document}");
            assert_eq!(schema.conforms(0, &sent), valid, "{}", case());
            match schema.read_value(&sent, true) {
                Ok(accepted) if valid => assert_eq!(accepted.arguments, sent, "{}", case()),
                Ok(accepted) => {
                    assert!(is_tidied(&sent, &accepted.arguments), "{}", case());
                    tidied_cases += 1;
                }
                Err(error) => assert!(!valid, "{error}\n{}", case()),
            }
            // However a value was repaired, what the handler gets meets the schema.
            for accepted in [true, false]
                .iter()
                .flat_map(|strict| schema.read_value(&sent, *strict))
            {
                let read = accepted.arguments;
                assert!(
                    oracle.is_valid(&read.to_value()),
                    "read as {read}\n{}",
                    case()
                );
            }
            cases += 1;
            valid_cases += usize::from(valid);
        }
    }
    println!("{cases} cases, {valid_cases} valid, {tidied_cases} valid once tidied");
    assert!((35..65).contains(&(100 * valid_cases / cases)));
    assert!(tidied_cases > cases / 250);
}
