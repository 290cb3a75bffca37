//! Past a limit the answer names the limit, and below them large contracts are read.

use toolpact_contract::{Source, load};

use crate::{clean, codes};

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    let found = load(&Source::new("tools.yaml", text)).diagnostics;
    assert!(
        matches!(&found[..], [only] if only.code == "limit-exceeded" && only.message.contains(limit)),
        "{found:?}"
    );
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

#[test]
fn a_large_file_is_refused() {
    let text = "#".repeat((16 << 20) + 1);
    assert_refused(&text, "16 MiB");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    assert!(
        Source::read(file.path())
            .unwrap_err()
            .to_string()
            .contains("16 MiB")
    );
}

#[test]
fn alias_bombs_are_refused() {
    let doubling = lines(40, |at| format!("x-{0}: &a{0} [*a{at}, *a{at}]", at + 1));
    assert_refused(&format!("x-0: &a0 [1]\n{doubling}"), "aliases");
    assert_refused(
        &format!(
            "x-a: &a [{}]\nx-b: [{}]",
            "1,".repeat(3000),
            "*a,".repeat(3000)
        ),
        "1,000,000 nodes",
    );
    assert_refused(
        &format!(
            "x-a: &a {}\nx-b: [{}]",
            "a".repeat(100_000),
            "*a,".repeat(1000)
        ),
        "64 MiB",
    );
}

#[test]
fn a_huge_key_over_many_nodes_is_refused() {
    let (key, branches) = ("k".repeat(100_000), "{},".repeat(1000));
    assert_refused(
        &format!("types:\n  T:\n    fields:\n      ? {key}\n      : anyOf: [{branches}]"),
        "64 MiB",
    );
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |levels| {
        format!(
            "tools: []\nx-a: {}{}",
            "[".repeat(levels),
            "]".repeat(levels)
        )
    };
    clean(&nested(64));
    assert_refused(&nested(65), "64 levels");
    assert_refused(&nested(1_000_000), "64 levels");
}

#[test]
fn types_that_grow_when_inlined_are_refused() {
    let chain = |count, body: &str| {
        let types = lines(count, |at| {
            format!(
                "  T{}: {}",
                at + 1,
                body.replace('?', &format!("{{type: T{at}}}"))
            )
        });
        format!("tools: []\ntypes:\n  T0: {{type: string}}\n{types}")
    };
    assert_refused(&chain(25, "{anyOf: [?, ?]}"), "1,000,000 nodes");
    assert_refused(&chain(100, "{items: ?}"), "64 levels");
    assert_refused(&chain(5000, "?"), "1,000,000 nodes");
}

#[test]
fn a_thousand_tools_are_read() {
    let tool = |at| {
        format!(
            "  - {{name: t{at}, description: T., args: {{a: {{type: Id}}, b: {{description: B., enum: [x, y], default: x}}}}}}"
        )
    };
    let contract = clean(&format!(
        "providers: [mcp]\ntypes: {{Id: {{description: Id., type: string}}}}\ntools:\n{}",
        lines(1000, tool)
    ));
    assert_eq!(contract.tools.len(), 1000);
}

#[test]
fn thousands_of_mistakes_are_all_reported() {
    let text = format!("tools: []\n{}", lines(5000, |at| format!("key{at}: 1")));
    assert_eq!(codes(&text), ["unknown-key"; 5000]);
}
