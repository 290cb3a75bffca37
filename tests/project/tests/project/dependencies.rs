//! What each crate must never know.

use std::{collections::BTreeSet, process::Command};

const ASYNC_RUNTIMES: &[&str] = &["tokio", "async-std", "smol", "async-executor"];
const HTTP: &[&str] = &["http", "hyper", "reqwest", "ureq"];
const YAML: &[&str] = &["serde_yaml", "toolpact-contract"];
const GENERATORS: &[&str] = &["typify", "syn", "quote", "prettyplease", "toolpact-build"];

/// The crates that `package` links, itself included.
fn linked(package: &str, options: &[&str]) -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .args([
            "tree",
            "--offline",
            "--prefix=none",
            "--edges=normal,no-proc-macro",
            "-p",
            package,
        ])
        .args(options)
        .current_dir(crate::root())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let tree = String::from_utf8(output.stdout).unwrap();
    let names: BTreeSet<_> = tree
        .lines()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect();
    assert!(names.contains(package));
    names
}

fn assert_none(linked: &BTreeSet<String>, kinds: &[&[&str]]) {
    let found: Vec<_> = kinds
        .concat()
        .into_iter()
        .filter(|name| linked.contains(*name))
        .collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn the_run_time_is_small_and_has_no_executor_client_parser_or_generator() {
    let linked = linked("toolpact", &[]);
    assert_none(&linked, &[ASYNC_RUNTIMES, HTTP, YAML, GENERATORS]);
    assert!(linked.len() <= 26, "{linked:?}");
}

#[test]
fn the_contract_crate_knows_no_rust_syntax() {
    assert_none(
        &linked("toolpact-contract", &[]),
        &[ASYNC_RUNTIMES, HTTP, GENERATORS],
    );
}

#[test]
fn the_generator_knows_no_yaml_and_no_network() {
    assert_none(
        &linked("toolpact-build", &["--depth=1"]),
        &[&["serde_yaml"]],
    );
    assert_none(&linked("toolpact-build", &[]), &[ASYNC_RUNTIMES, HTTP]);
}

#[test]
fn a_plain_cargo_run_builds_no_http_server_or_client() {
    let linked = linked("order-support", &[]);
    assert_none(
        &linked,
        &[&["axum", "hyper", "reqwest", "mio"], YAML, GENERATORS],
    );
}

#[test]
fn a_build_script_compiles_neither_the_run_time_nor_the_commands() {
    let linked = linked("toolpact-build", &[]);
    assert_none(&linked, &[&["toolpact", "toolpact-authoring"]]);
}

#[test]
fn the_schema_engine_knows_no_other_part() {
    let linked = linked("toolpact-schema", &[]);
    assert_none(&linked, &[&["toolpact"], YAML, GENERATORS]);
}
