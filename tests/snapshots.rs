//! All that the model reads, and the generated Rust, as reviewed in `snapshots/`.

toolpact::snapshot_tools!();

#[test]
fn generated_rust() {
    insta::with_settings!({snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("generated_rust", include_str!(concat!(env!("OUT_DIR"), "/tools.items.rs")));
    });
}
