use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Project, Run, checkout};

const MANIFEST: &str = "[package]\nname = \"shop\"\nedition = \"2024\"\n";

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn library(files: &[(&str, &str)]) -> Project {
    let project = Project::with("Cargo.toml", MANIFEST);
    write(project.0.path(), &[("src/lib.rs", "")]);
    write(project.0.path(), files);
    project
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().into(), fs::read(file.path()).unwrap()))
        .collect()
}

#[track_caller]
fn after_init(files: &[(&str, &str)], flags: &str, file: &str) -> String {
    let project = library(files);
    let run = project.run(format!("init {flags}").trim());
    assert_eq!(run.status, 0, "{run:?}");
    let before = contents(project.0.path());
    assert_eq!(
        project.run("init").out,
        "Nothing to add: this crate is set up.\n"
    );
    assert!(before == contents(project.0.path()));
    fs::read_to_string(project.0.path().join(file)).unwrap()
}

/// It builds in the workspace's target folder, so the dependencies build once.
#[test]
fn cargo_test_passes_next_without_a_warning() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = scratch.join("a shop");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    let contract = fs::read_to_string(checkout().join("tools.yaml")).unwrap();
    let lock = fs::read_to_string(checkout().join("Cargo.lock")).unwrap();
    let workspace = "[workspace]\nmembers = ['new lib', 'old-bin']\nresolver = '3'\n\
        package.edition = '2021'\ndependencies.insta = '1'\n[profile.dev]\ndebug = false\n";
    let old = "[package]\r\nname = 'old-bin'\r\nedition.workspace = true\r\n\
        build = 'make.rs'\r\nautotests = false\r\n";
    write(
        &folder,
        &[
            ("Cargo.toml", workspace),
            ("Cargo.lock", &lock),
            ("new lib/Cargo.toml", MANIFEST),
            ("new lib/src/lib.rs", "//! A shop.\n#![deny(missing_docs)]"),
            ("old-bin/Cargo.toml", old),
            (
                "old-bin/make.rs",
                "fn main() -> std::io::Result<()> { Ok(()) }",
            ),
            (
                "old-bin/src/main.rs",
                "mod tools {}\r\n\r\ntype Status = String;\r\n\r\nfn main() {}\r\n",
            ),
            ("old-bin/tools.yaml", &contract),
        ],
    );
    for member in ["new lib", "old-bin"] {
        let mut init = Command::new(env!("CARGO_BIN_EXE_toolpact"));
        let run = Run::of(init.args(["init", member]).current_dir(&folder));
        assert_eq!(run.status, 0, "{run:?}");
    }

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--offline", "--color=never", "--target-dir"]);
    cargo.arg(scratch.parent().unwrap()).current_dir(&folder);
    let run = Run::of(
        cargo
            .env("INSTA_UPDATE", "no")
            .env("CARGO_TERM_QUIET", "false"),
    );
    assert!(
        run.status == 0 && !run.err.contains("warning"),
        "{}{}",
        run.err,
        run.out
    );
    assert_eq!(run.out.matches("test tool_snapshots ... ok").count(), 2);
}

#[test]
fn the_manifest_keeps_its_comments_mark_and_line_endings() {
    let old = "\u{feff}# Ours.\n[package]\nname = 'shop'   # short\nedition = '2021'\n\n\
        [dependencies]\n# For dates.\nchrono = '0.4'\n\n[dev_dependencies]\n";
    let new = "\u{feff}# Ours.\n[package]\nname = 'shop'   # short\nedition = '2021'\n\n\
        [dependencies]\n# For dates.\nchrono = '0.4'\ntoolpact = { git = \"file:///pact\", rev = \"v1\" }\n\n\
        [dev_dependencies]\ninsta = \"1\"\n\n\
        [build-dependencies]\ntoolpact-build = { git = \"file:///pact\", rev = \"v1\" }\n";
    for ending in ["\n", "\r\n"] {
        let files = [("Cargo.toml", &*old.replace('\n', ending))];
        let edited = after_init(&files, "--git file:///pact --rev v1", "Cargo.toml");
        assert_eq!(edited, new.replace('\n', ending));
    }
}

#[test]
fn the_crates_come_from_the_flag_or_the_source_in_use() {
    let version = format!("\"{}\"", env!("CARGO_PKG_VERSION"));
    for (more, flags, expected) in [
        ("", "--by-version", &*version),
        ("[patch.crates-io]\ntoolpact-build.path = 'x'", "", &version),
        (
            "[dependencies]\ntoolpact.path = '../x/toolpact'",
            "",
            r#"{ path = "../x/toolpact-build" }"#,
        ),
        (
            "[dependencies]\ntoolpact = {git = 'file:///pact', tag = 'v1', features = ['a']}",
            "",
            r#"{ git = "file:///pact", tag = "v1" }"#,
        ),
        (
            "[workspace.dependencies]\ntoolpact-build = '0.1'",
            "",
            "{ workspace = true }",
        ),
    ] {
        let edited = after_init(
            &[("Cargo.toml", &format!("{MANIFEST}{more}"))],
            flags,
            "Cargo.toml",
        );
        assert!(
            edited.contains(&format!("toolpact-build = {expected}\n")),
            "{edited}"
        );
    }
}

#[test]
fn a_relative_checkout_is_named_from_the_crate() {
    let project = Project::with("notes.txt", "");
    write(
        project.0.path(),
        &[
            ("shop/Cargo.toml", MANIFEST),
            ("shop/src/lib.rs", ""),
            ("pact/crates/toolpact-build/Cargo.toml", ""),
        ],
    );
    assert_eq!(project.run("init shop --path pact").status, 0);
    let manifest = fs::read_to_string(project.0.path().join("shop/Cargo.toml")).unwrap();
    assert!(
        manifest.contains(r#"{ path = "../pact/crates/toolpact" }"#),
        "{manifest}"
    );
}

#[test]
fn an_installed_command_names_its_repository_but_no_token() {
    let root = tempfile::TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_toolpact"));
    let installed = root.path().join("bin").join(program.file_name().unwrap());
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::hard_link(program, &installed).unwrap();
    let manifest = |url: &str| {
        let version = env!("CARGO_PKG_VERSION");
        let record = format!("[v1]\n'toolpact-cli {version} (git+{url}#abc123)' = ['toolpact']");
        write(root.path(), &[(".crates.toml", &record)]);
        let project = library(&[]);
        Run::of(
            Command::new(&installed)
                .arg("init")
                .current_dir(project.0.path()),
        );
        fs::read_to_string(project.0.path().join("Cargo.toml")).unwrap()
    };
    let pinned = r#"toolpact = { git = "file:///pact", rev = "abc123" }"#;
    assert!(manifest("file:///pact?branch=main").contains(pinned));
    assert!(manifest("https://secret@example.invalid/pact").contains("toolpact = { path"));
}

#[test]
fn the_call_goes_first_in_every_main_and_nowhere_else() {
    for script in [
        "// fn main() {\nconst A: &str = \"fn main() {\";\nfn main() {@\n    if true {}\n}\n",
        "fn main() {\r\n    #![allow(unused)]@\r\n    let a = [1];\r\n}\r\n",
        "#[cfg(unix)]\nfn main() {@\n}\n#[cfg(not(unix))]\nfn main() {@\n}\n",
        "fn main() {@\n    // toolpact_build::compile(\"tools.yaml\");\n}\n",
        "fn main() {@\n    toolpact_build::compile(\"billing.yaml\");\n}\n",
    ] {
        let ending = if script.contains('\r') { "\r\n" } else { "\n" };
        let call = format!("{ending}    toolpact_build::compile(\"tools.yaml\");");
        let edited = after_init(&[("build.rs", &script.replace('@', ""))], "", "build.rs");
        assert_eq!(edited, script.replace('@', &call));
    }
}

#[test]
fn the_modules_go_below_the_files_heading() {
    for text in [
        "// Licence.\n\n//! Docs.\n#![allow(\n    unused\n)]\n\n@// Why.\n/// Docs.\nfn a() {}\n",
        "/*! Docs.\nfn a() {}\n*/\n@#[cfg(test)]\nmod tests {}\n",
        "@// toolpact::include_tools!();\nmod billing { toolpact::include_tools!(\"billing\"); }\n",
    ] {
        let edited = after_init(&[("src/lib.rs", &text.replace('@', ""))], "", "src/lib.rs");
        assert_eq!(
            edited,
            text.replace('@', "pub mod tool_handler;\npub mod tools;\n\n")
        );
    }
}

#[test]
fn files_with_our_names_are_left_alone() {
    let names = [
        "src/tools.rs",
        "src/tool_handler.rs",
        "tests/tool_snapshots.rs",
        "tools.schema.json",
    ];
    for name in names {
        assert_eq!(after_init(&[(name, "// Mine.")], "", name), "// Mine.");
    }
}

#[test]
fn a_contract_that_the_build_already_compiles_is_the_one_used() {
    let script = "fn main() { toolpact_build::compile(r\"llm/tools.yml\"); }";
    let files = [("build.rs", script), ("llm/tools.yml", crate::ORDERS)];
    assert_eq!(after_init(&files, "", "build.rs"), script);
    assert!(after_init(&files, "", "src/tool_handler.rs").contains("async fn refund("));
}

#[test]
fn a_stub_names_an_own_type_from_the_handlers_module() {
    let contract = "tools: [{name: pay, description: Pays., \
        returns: {type: string, x-rust-type: super::Receipt}}]";
    let files = [("tools.yaml", contract)];
    let handler = after_init(&files, "--by-version", "src/tool_handler.rs");
    let mut words = handler.split(['<', ',']);
    let path = words
        .find(|word| word.ends_with("Receipt"))
        .expect(&handler);
    assert_eq!(path.trim_start_matches("self::"), "super::Receipt");
}

#[test]
fn a_second_run_accepts_no_snapshot_unreviewed() {
    let project = library(&[]);
    project.run("init");
    let project = project.and("tools.yaml", crate::ORDERS);
    assert!(project.run("init").out.starts_with("Nothing to add"));
}

#[test]
fn what_cannot_be_set_up_is_explained_and_left_untouched() {
    let no_script = format!("{MANIFEST}build = false");
    for (file, text, line, cause) in [
        ("Cargo.toml", "[workspace]", "init", "a member's folder"),
        (
            "Cargo.toml",
            "[package]\nname = 'shop'",
            "init",
            "edition 2015",
        ),
        ("Cargo.toml", "[package", "init", "Cargo refuses it"),
        ("Cargo.toml", &no_script, "init", "`build = false`"),
        ("build.rs", "include!(\"other.rs\");", "init", "`fn main`"),
        ("src/lib.rs", "fn (", "init", "is not Rust"),
        ("tools.yaml", "tools: 3", "init", "tools.yaml has errors"),
        ("notes.txt", "", "init src", "no Cargo.toml in `src`"),
        ("notes.txt", "", "init --path src", "not a checkout"),
        ("notes.txt", "", "init --rev v1", "--git"),
        ("tools.yml", "", "init", "rename tools.yml"),
        ("snapshots", "", "init", "cannot write"),
    ] {
        let project = library(&[(file, text)]);
        let before = contents(project.0.path());
        let run = project.run(line);
        assert!(run.status == 2 && run.err.contains(cause), "{run:?}");
        assert!(before == contents(project.0.path()), "{cause}");
    }
}

#[test]
fn each_shell_completes_commands_and_flags() {
    let project = Project::with("notes.txt", "");
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let run = project.run(&format!("completions {shell}"));
        assert!(
            run.out.contains("validate") && run.out.contains("by-version"),
            "{run:?}"
        );
    }
}
