//! `toolpact snapshot`

use std::{fs, path::Path};

use crate::{ORDERS, Project};

fn files(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.0.path().join("snapshots")).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn it_agrees_with_the_snapshots_that_insta_wrote() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for contract in ["tools.yaml", "tests/release-1/tools.yaml"] {
        let project = Project::with("unused", "");
        let run =
            test_support::Run::of(project.command("snapshot").arg(root.join(contract))).exits(0);
        assert!(
            run.out.starts_with("Up to date") && run.err.is_empty(),
            "{run:?}"
        );
    }
}

#[test]
fn a_rewording_is_shown_and_then_accepted() {
    let project = Project::with("tools.yaml", ORDERS);
    project.run("snapshot").exits(1);
    assert!(!project.0.path().join("snapshots").exists());
    project.run("snapshot --accept").exits(0);

    let crlf = project
        .read("snapshots/tools__ping.snap")
        .replace('\n', "\r\n");
    let project = project.and("snapshots/tools__ping.snap", &crlf).and(
        "tools.yaml",
        ORDERS.replace("Finds orders.", "Finds open orders."),
    );
    let out = project.run("snapshot").exits(1).out;
    assert!(
        out.contains("changed: tools__search.snap\n")
            && out.contains("| +  | Finds open orders.\n"),
        "{out}"
    );
    assert!(out.contains("Out of date: 4 snapshots."), "{out}");

    project.run("snapshot --accept").exits(0);
    project.run("snapshot").exits(0);
    assert_eq!(project.read("snapshots/tools__ping.snap"), crlf);
}

#[test]
fn only_our_obsolete_files_are_removed() {
    let one_tool = |name| format!("providers: []\ntools: [{{name: {name}, description: Acts.}}]");
    let project = Project::with("Cargo.toml", "")
        .and("contracts/tools.yaml", one_tool("old"))
        .and("contracts/tools__admin.yaml", one_tool("ban"))
        .and(
            "snapshots/tools__mine.snap",
            "---\nsource: tests/a.rs\nexpression: 1\n---\n1\n",
        )
        .and("snapshots/tools__old.snap.new", "");
    project
        .run("snapshot contracts/tools.yaml --accept")
        .exits(0);
    project
        .run("snapshot contracts/tools__admin.yaml --accept")
        .exits(0);

    let project = project.and("contracts/tools.yaml", one_tool("new"));
    let out = project
        .run("snapshot contracts/tools.yaml --accept")
        .exits(0)
        .out;
    assert!(out.starts_with("removed: tools__old.snap\n"), "{out}");
    assert_eq!(
        files(&project),
        [
            "tools.snap",
            "tools__admin.snap",
            "tools__admin__ban.snap",
            "tools__mine.snap",
            "tools__new.snap"
        ]
    );
}

#[test]
fn a_contract_with_errors_writes_nothing() {
    let project = Project::with("tools.yaml", "tools: [{name: a}]");
    project.run("snapshot --accept").exits(1);
    assert!(!project.0.path().join("snapshots").exists());
}

#[test]
fn another_version_is_named() {
    let lock = "[[package]]\nname = \"toolpact-build\"\nversion = \"9.0.0\"\n";
    let manifest = "[build-dependencies]\ntoolpact-build = { version = \"9.0.0\" }\n";
    for (name, text) in [("Cargo.lock", lock), ("Cargo.toml", manifest)] {
        let run = Project::with("tools.yaml", ORDERS)
            .and(name, text)
            .run("snapshot --accept");
        assert!(run.err.contains("the crate builds with 9.0.0"), "{run:?}");
    }
}

#[test]
fn a_file_that_the_crate_does_not_compile_is_refused() {
    let project = Project::with("Cargo.toml", "")
        .and("build.rs", r#"compile("tools.yaml")"#)
        .and("tools.yaml", ORDERS)
        .and("parts/tools.yaml", ORDERS);
    let err = project
        .run("snapshot parts/tools.yaml --accept")
        .exits(2)
        .err;
    assert!(err.contains("build.rs compiles tools.yaml"), "{err}");
    project.run("snapshot --accept").exits(0);
}
