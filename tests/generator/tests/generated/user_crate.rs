//! What a user sees from Cargo while a contract changes, on a real crate.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::support::generated;

const CONTRACT: &str = "\
providers: [mcp]
tools:
  - name: greet
    description: |
      Greets someone.
      Use it first.
    args:
      name: {type: string, description: Whom to greet.}
";
const ADDED: &str = "  - {name: part, description: Says goodbye.}\n";
const UNDESCRIBED: &str = "  - {name: ask, description: Asks., declaration_only: true,
      args: {a: {description: A., fields: {b: {type: string}}}}}\n";
const LIBRARY: &str = "
pub mod tools { toolpact::include_tools!(); }
pub struct Greeter;
impl tools::Handler for Greeter {
    type Context = ();
    async fn greet(&self, _: toolpact::Invocation<'_, ()>, args: tools::GreetArgs)
        -> Result<toolpact::Output, toolpact::ToolError> { Ok(args.name.into()) }
    // more
}
#[cfg(test)]
toolpact::snapshot_tools!();
";
const METHOD: &str = "async fn part(&self, _: toolpact::Invocation<'_, ()>, _: tools::PartArgs)
    -> Result<toolpact::Output, toolpact::ToolError> { Ok(\"Bye\".into()) }";

/// It keeps one path and builds in the workspace's target folder, so its dependencies build once.
struct UserCrate(PathBuf);

impl UserCrate {
    fn new() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let user = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("greeter"));
        if user.0.exists() {
            fs::remove_dir_all(&user.0).unwrap();
        }
        fs::create_dir_all(user.0.join("src")).unwrap();
        fs::copy(root.join("Cargo.lock"), user.0.join("Cargo.lock")).unwrap();
        let [runtime, build] =
            ["toolpact", "toolpact-build"].map(|name| root.join("crates").join(name));
        let manifest = format!(
            "package = {{ name = 'greeter', edition = '2024' }}
            dependencies.toolpact.path = {runtime:?}
            build-dependencies.toolpact-build.path = {build:?}
            dependencies.serde = {{ version = '1', features = ['derive'] }}
            dev-dependencies.insta = '1'
            profile.dev.debug = false
            [workspace]"
        );
        user.write("Cargo.toml", &manifest);
        user.write(
            "build.rs",
            "fn main() { toolpact_build::compile(\"tools.yaml\"); }",
        );
        user.write("src/lib.rs", LIBRARY);
        user.write("tools.yaml", CONTRACT);
        user
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.join(file), text).unwrap();
    }

    /// All that `cargo test` prints, once it has ended as expected.
    #[track_caller]
    fn test(&self, update: &str, passes: bool) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("INSTA_") {
                cargo.env_remove(name);
            }
        }
        let output = cargo
            .args([
                "test",
                "--lib",
                "--offline",
                "--color=never",
                "--target-dir",
            ])
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
            .current_dir(&self.0)
            .env("INSTA_UPDATE", update)
            .env("CARGO_TERM_QUIET", "false")
            .env("NO_COLOR", "1")
            .output()
            .unwrap();
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        assert_eq!(output.status.success(), passes, "{text}");
        text
    }

    #[track_caller]
    fn passes(&self) -> String {
        self.test("auto", true)
    }

    #[track_caller]
    fn accept(&self) {
        self.test("always", true);
        for file in fs::read_dir(self.0.join("snapshots/tools")).unwrap() {
            let file = file.unwrap().file_name().into_string().unwrap();
            assert!(
                file.ends_with(".snap") || file == ".gitattributes",
                "{file}"
            );
        }
    }

    #[track_caller]
    fn fails_with(&self, parts: &[&str]) -> String {
        let text = self.test("auto", false);
        assert_shows(&text, parts);
        text
    }
}

#[track_caller]
fn assert_shows(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// One test, because the steps share the crate.
#[test]
fn cargo_follows_the_contract() {
    let user = UserCrate::new();
    user.accept();
    an_untouched_contract_rebuilds_nothing(&user);
    a_reworded_sentence_is_a_one_line_diff(&user);
    a_new_tool_needs_a_method_and_a_review(&user);
    a_removed_tool_needs_a_review(&user);
    the_old_layout_is_named_and_moved(&user);
    diagnostics_are_readable(&user);
    an_own_type_that_drifts_fails_the_test(&user);
    a_misnamed_own_type_points_to_the_contract(&user);
    another_version_is_named(&user);
}

fn an_untouched_contract_rebuilds_nothing(user: &UserCrate) {
    user.write("notes.txt", "A file that the build does not read.");
    let text = user.passes();
    assert!(
        text.contains("1 passed") && !text.contains("Compiling greeter"),
        "{text}"
    );
}

fn a_reworded_sentence_is_a_one_line_diff(user: &UserCrate) {
    user.write("tools.yaml", &CONTRACT.replace("first", "last"));
    let text = user.fails_with(&[
        "Compiling greeter",
        "changed: snapshots/tools/tool.greet.snap",
        "INSTA_UPDATE=always",
    ]);
    let diff = text
        .split("Snapshot file: ")
        .find(|diff| diff.starts_with("snapshots/tools/tool.greet.snap"));
    let lines = diff
        .unwrap()
        .lines()
        .filter_map(|line| Some(line.split_once('│')?.1));
    let changed: Vec<_> = lines.filter(|line| line.starts_with(['-', '+'])).collect();
    assert_eq!(
        changed,
        ["-  | Use it first.", "+  | Use it last."],
        "{text}"
    );
}

fn a_new_tool_needs_a_method_and_a_review(user: &UserCrate) {
    user.write("tools.yaml", &format!("{CONTRACT}{ADDED}"));
    user.fails_with(&["not all trait items implemented, missing: `part`"]);
    user.write("src/lib.rs", &LIBRARY.replace("// more", METHOD));
    user.fails_with(&["new: snapshots/tools/tool.part.snap"]);
    user.accept();
}

fn a_removed_tool_needs_a_review(user: &UserCrate) {
    user.write("tools.yaml", CONTRACT);
    user.write("src/lib.rs", LIBRARY);
    user.fails_with(&["removed from the contract: snapshots/tools/tool.part.snap"]);
    user.accept();
    assert!(!user.0.join("snapshots/tools/tool.part.snap").exists());
}

fn the_old_layout_is_named_and_moved(user: &UserCrate) {
    user.write(
        "snapshots/tools.snap",
        "---\nsource: src/lib.rs\n---\nToolset: tools\n\nTools:\n  greet\n",
    );
    user.write("snapshots/tools__greet.mcp.snap", "");
    user.fails_with(&["old layout", "`toolpact snapshot --accept` moves"]);
    user.accept();
    assert_eq!(fs::read_dir(user.0.join("snapshots")).unwrap().count(), 1);
}

fn diagnostics_are_readable(user: &UserCrate) {
    user.write(
        "tools.yaml",
        &CONTRACT.replace("type: string", "type: strng"),
    );
    let text = user.fails_with(&[
        "error[unknown-type]",
        "--> tools.yaml:8:",
        "name: {type: strng,",
        "`string`",
    ]);
    assert!(!text.contains("panicked"), "{text}");

    user.write("tools.yaml", &format!("{CONTRACT}{UNDESCRIBED}"));
    let text = user.test("always", true);
    assert_shows(
        &text,
        &[
            "warning: greeter@0.0.0: warning[missing-description]",
            "--> tools.yaml:10:",
        ],
    );
}

fn an_own_type_that_drifts_fails_the_test(user: &UserCrate) {
    let contract = "
providers: [mcp]
lints: {missing-description: allow}
tools:
  - name: rate
    description: Rates a ticket.
    args:
      level: {enum: [low, urgent], x-rust-type: crate::Level}
      host: {type: string, default: nowhere, examples: [192.0.2.1], x-rust-type: std::net::IpAddr}
      code: {type: string, x-rust-type: char}
      job: {x-rust-type: crate::Job, fields: {dry_run: {type: boolean, optional: true}, note: {type: string, clearable: true}}}
      step: {x-rust-type: crate::Step, fields: {kind: {const: Wait}, until: {type: string, clearable: true}}}
    examples: [{arguments: {level: low, code: ab, job: {}, step: {kind: Wait}}}]
";
    let library = r#"
        mod tools { toolpact::include_tools!(); }
        #[derive(serde::Deserialize, serde::Serialize)]
        enum Level { #[serde(rename(deserialize = "low"))] Low }
        #[derive(serde::Deserialize)]
        struct Job { note: Option<String> }
        #[derive(Debug, serde::Deserialize)]
        #[serde(tag = "kind")]
        enum Step { Wait { until: Option<String> } }
    "#;
    user.write("tools.yaml", contract);
    user.write("src/lib.rs", library);
    user.fails_with(&[
        r#"tools.yaml:8: `crate::Level` refuses "urgent""#,
        r#"tools.yaml:8: `crate::Level` writes "low" back as "Low", which its schema refuses"#,
        r#"tools.yaml:9: `std::net::IpAddr` refuses "nowhere""#,
        r#"tools.yaml:10: `char` refuses "ab""#,
        "tools.yaml:11: `crate::Job` ignores the field /dry_run",
        "tools.yaml:11: `crate::Job` reads null for the `clearable` field `note` as left out",
        "tools.yaml:12: `crate::Step` reads null for the `clearable` field `until` as left out",
    ]);
}

fn a_misnamed_own_type_points_to_the_contract(user: &UserCrate) {
    user.write(
        "tools.yaml",
        &CONTRACT.replace("type: string", "type: string, x-rust-type: crate::Nmae"),
    );
    user.write("src/lib.rs", "mod tools { toolpact::include_tools!(); }");
    let text = user.fails_with(&[]);
    let first = text.split("\nerror").nth(1).unwrap();
    assert_shows(first, &["Nmae", "tools.yaml:8"]);
}

fn another_version_is_named(user: &UserCrate) {
    let version = env!("CARGO_PKG_VERSION");
    let module = generated(CONTRACT, "tools.rs");
    user.write("src/tools.items.rs", "");
    user.write("src/tools.impls.rs", "");
    user.write("src/lib.rs", &module.replace(version, "0.0.1"));
    user.fails_with(&[&format!(
        "error: this code was generated by toolpact-build 0.0.1 and cannot run on toolpact {version}; give both the same version"
    )]);
}
