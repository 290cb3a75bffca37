//! All that the model reads, and the generated Rust, as reviewed in `snapshots/`.

toolpact::snapshot_tools!();

#[test]
fn generated_rust() {
    // Line numbers are left out, since a line added to the contract would change them all.
    let code = include_str!(concat!(env!("OUT_DIR"), "/tools.items.rs"));
    let lines = code.lines().filter(|line| !line.contains("/// Written at"));
    let code = Vec::from_iter(lines.map(str::trim_end)).join("\n");
    insta::with_settings!({snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("generated_rust", code);
    });
}
