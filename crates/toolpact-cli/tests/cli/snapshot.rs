//! `toolpact snapshot`

use std::{fs, path::Path};

use crate::{ORDERS, Project};

fn files(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.0.path().join("snapshots/contracts/tools")).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn it_agrees_with_the_snapshots_that_insta_wrote() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let project = Project::with("unused", "");
    let run =
        test_support::Run::of(project.command("snapshot").arg(root.join("tools.yaml"))).exits(0);
    assert!(
        run.out.starts_with("Up to date") && run.err.is_empty(),
        "{run:?}"
    );
}

#[test]
fn a_rewording_is_shown_and_then_accepted() {
    let project = Project::with("tools.yaml", ORDERS);
    project.run("snapshot").exits(1);
    assert!(!project.0.path().join("snapshots").exists());
    project.run("snapshot --accept").exits(0);

    let crlf = project
        .read("snapshots/tools/tool.ping.snap")
        .replace('\n', "\r\n");
    let project = project.and("snapshots/tools/tool.ping.snap", &crlf).and(
        "tools.yaml",
        ORDERS.replace("Finds orders.", "Finds open orders."),
    );
    let out = project.run("snapshot").exits(1).out;
    assert!(
        out.contains("changed: tools/tool.search.snap\n")
            && out.contains("changed: tools/provider.openai.snap (1 tool)\n")
            && out.matches("open orders").count() == 1
            && out.contains("| +  | Finds open orders.\n"),
        "{out}"
    );
    assert!(out.contains("Out of date: 4 snapshots."), "{out}");

    project.run("snapshot --accept").exits(0);
    project.run("snapshot").exits(0);
    assert_eq!(project.read("snapshots/tools/tool.ping.snap"), crlf);
}

#[test]
fn only_our_obsolete_files_are_removed() {
    let one_tool = |name| format!("providers: []\ntools: [{{name: {name}, description: Acts.}}]");
    let project = Project::with("Cargo.toml", "")
        .and("contracts/tools.yaml", one_tool("old"))
        .and("contracts/tools__old.yaml", one_tool("ban"))
        .and("other/tools.yaml", one_tool("other"))
        .and(
            "snapshots/contracts/tools/tool.mine.snap",
            "---\nsource: tests/a.rs\nexpression: 1\n---\n1\n",
        )
        .and("snapshots/contracts/tools/notes.snap", "")
        .and(
            "snapshots/contracts/tools/tool.old.snap.new",
            "---\nsource: tests/snapshots.rs\n---\nA proposal.\n",
        );
    let contracts = [
        "contracts/tools.yaml",
        "contracts/tools__old.yaml",
        "other/tools.yaml",
    ];
    for contract in contracts {
        project
            .run(&format!("snapshot {contract} --accept"))
            .exits(0);
    }

    let project = project.and("contracts/tools.yaml", one_tool("new"));
    let out = project
        .run("snapshot contracts/tools.yaml --accept")
        .exits(0)
        .out;
    assert!(
        out.starts_with("removed: contracts/tools/tool.old.snap\n"),
        "{out}"
    );
    assert_eq!(
        files(&project),
        [
            ".gitattributes",
            "contract.snap",
            "notes.snap",
            "tool.mine.snap",
            "tool.new.snap"
        ]
    );
    for contract in contracts {
        project.run(&format!("snapshot {contract}")).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_not_written_through() {
    for (link, target) in [
        ("snapshots/tools/tool.ping.snap", "mine/notes.txt"),
        ("snapshots/tools", "mine"),
    ] {
        let project = Project::with("tools.yaml", ORDERS).and("mine/notes.txt", "Mine.");
        let [link, target] = [link, target].map(|path| project.0.path().join(path));
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
        assert!(
            project
                .run("snapshot --accept")
                .exits(2)
                .err
                .contains("is a link")
        );
        assert_eq!(project.read("mine/notes.txt"), "Mine.");
    }
}

#[test]
fn edits_of_neighbouring_tools_merge_and_git_folds_the_json() {
    let mut project = Project::with("tools.yaml", ORDERS);

    project.git("init --initial-branch main");
    for (switch, old, new) in [
        ("status", "", ""),
        ("switch --create one", "The amount.", "Cents."),
        ("switch main", "Answers.", "Replies."),
    ] {
        project.git(switch);
        project = project.and("tools.yaml", ORDERS.replace(old, new));
        project.run("snapshot --accept").exits(0);
        project.git("add .");
        project.git("commit --message Edit");
    }
    project.git("merge --no-edit one");
    project.run("snapshot").exits(0);
    let files = "snapshots/tools/provider.mcp.snap snapshots/tools/tool.ping.snap";
    let attributes = project.git(&format!("check-attr linguist-generated {files}"));
    assert!(
        attributes.contains("mcp.snap: linguist-generated: set")
            && attributes.contains("ping.snap: linguist-generated: unspecified")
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

#[test]
fn neither_a_strangers_file_nor_a_namesakes_page_is_removed() {
    let contract = "tools: [{name: ping, description: Answers.}]";
    let project =
        Project::with("tools.yaml", contract).and("snapshots/tools/tool.notes.snap", "Mine.");
    project.run("snapshot --accept").exits(0);
    assert_eq!(project.read("snapshots/tools/tool.notes.snap"), "Mine.");

    let refusal = project
        .and("tools.yml", contract)
        .run("snapshot tools.yml --accept")
        .exits(2)
        .err;
    assert!(refusal.contains("would share their snapshots"), "{refusal}");
}
