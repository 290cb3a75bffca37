//! Compiles `contracts/` as a user would, and writes the Rust of a batch of random contracts.

use std::{env, fs, path::PathBuf};

use test_support::random_contracts;
use toolpact_build::__private::generate;

fn main() {
    println!("cargo::rerun-if-changed=contracts");
    for file in fs::read_dir("contracts").unwrap() {
        let path = file.unwrap().path();
        if path.is_file() {
            toolpact_build::compile(path);
        }
    }

    println!("cargo::rerun-if-env-changed=TOOLPACT_COMPILED_SEEDS");
    let count = env::var("TOOLPACT_COMPILED_SEEDS").map_or(60, |count| count.parse().unwrap());
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let mut modules = Vec::new();
    for case in (0..count).filter_map(random_contracts::case) {
        let stem = format!("seed{}", case.seed);
        let files = generate(&case.contract, &stem);
        for (name, text) in files.unwrap_or_else(|errors| panic!("{errors:?} in {}", case.text)) {
            fs::write(folder.join(name), text).unwrap();
        }
        // The tests may have other serde_json features, so a seed would give them another contract.
        modules.push(format!("{stem} {stem:?} {:?} {:?}", case.text, case.calls));
    }
    let batch = format!("batch!({});", modules.join(",\n"));
    fs::write(folder.join("batch.rs"), batch).unwrap();
}
