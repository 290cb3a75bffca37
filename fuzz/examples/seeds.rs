//! Fills `corpus/` with first inputs, made of the tests' own contracts, schemas and streams.

use std::{fs, io, path::Path};

use fastrand::Rng;
use serde_json::json;
use test_support::{chunks, random_schemas, random_values, script};
use toolpact::Provider;

const FUZZ: &str = env!("CARGO_MANIFEST_DIR");

const INCLUDES: &str = "include: [common.yaml, 'more/*.yaml', '**/[a-z].yml']
===types: {Id: {type: string, description: Its number.}}
===include: [../common.yaml]
tools: [{name: a, description: Reads., args: {id: {type: Id}}}]
===tools: [{name: b, aliases: [c], description: Writes.}]
";

fn main() -> io::Result<()> {
    let rng = &mut Rng::with_seed(0);
    save("contract", contracts(rng)?)?;
    save("includes", [INCLUDES.to_owned()])?;
    save("arguments", (0..400).map(|at| call(rng, at % 2 == 0)))?;
    save("streams", streams(rng))
}

fn save(target: &str, seeds: impl IntoIterator<Item = String>) -> io::Result<()> {
    let folder = Path::new(FUZZ).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    let mut seeds = seeds.into_iter().enumerate();
    seeds.try_for_each(|(at, seed)| fs::write(folder.join(format!("seed-{at}")), seed))
}

fn contracts(rng: &mut Rng) -> io::Result<Vec<String>> {
    let mut seeds = Vec::new();
    for folder in [
        "../crates/toolpact-contract/tests/diagnostics",
        "../crates/toolpact-cli/tests/cli",
        "../tests/per-request",
        "../tests/generator/contracts",
        "../tests/generator/diagnostics",
    ] {
        for entry in fs::read_dir(Path::new(FUZZ).join(folder))? {
            let path = entry?.path();
            if path.extension().is_some_and(|ending| ending == "yaml") {
                seeds.push(fs::read_to_string(path)?);
            }
        }
    }
    // Each of these is both a contract and a tool list.
    let providers: Vec<_> = Provider::ALL.iter().map(|one| one.as_str()).collect();
    for _ in 0..100 {
        let mut parameters = json!({"type": "object"});
        let mut schema = random_schemas::schema(rng, true);
        if let Some(definitions) = schema.as_object_mut().and_then(|map| map.remove("$defs")) {
            parameters["$defs"] = definitions;
        }
        parameters["properties"] = json!({"x": schema});
        let contract = json!({
            "providers": [rng.choice(&providers)],
            "lints": {"missing-description": "allow"},
            "tools": [{"name": "t", "description": "T.", "strict": rng.bool(), "parameters": parameters}],
        });
        seeds.push(contract.to_string());
    }
    Ok(seeds)
}

fn call(rng: &mut Rng, slips: bool) -> String {
    let mut schema = random_schemas::schema(rng, true);
    if rng.bool() {
        schema = random_schemas::with_own_types(rng, &schema);
    }
    let value = random_values::near(rng, &schema, &schema);
    format!("{schema}\n{}", random_values::written(rng, &value, slips))
}

fn streams(rng: &mut Rng) -> Vec<String> {
    let (mut seeds, calls) = (Vec::new(), script::two_calls());
    for &provider in Provider::ALL {
        for count in [1, 1, 1, if provider == Provider::Mcp { 1 } else { 2 }] {
            let calls = &calls[..count];
            let chunks = chunks::chunks(provider, calls, rng);
            let lines: Vec<_> = chunks.iter().map(ToString::to_string).collect();
            seeds.push(format!("{provider}\n{}", lines.join("\n")));
            seeds.push(format!("{provider}\n{}", script::whole(provider, calls)));
        }
    }
    seeds
}
