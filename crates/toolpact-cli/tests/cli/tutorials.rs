//! Follows each tutorial from its own text.
//!
//! A block with a `title` is saved as that file, or applied to it if it is a `diff`. In a `console`
//! block, each line after a command is a line that the command prints, and may end in `...`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use test_support::Run;

use crate::checkout;

struct Reader {
    folder: PathBuf,
}

impl Reader {
    fn follow(mut self, page: &str) {
        let text = fs::read_to_string(checkout().join(page)).unwrap();
        for block in text.split("```").skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap();
            match info.split_once(" title=") {
                Some(("diff", file)) => self.edit(file, body),
                Some((_, file)) => fs::write(self.folder.join(file), body).unwrap(),
                // Another program's settings.
                None if info == "json" => {
                    drop(serde_json::from_str::<serde_json::Value>(body).unwrap())
                }
                None => {
                    assert_eq!(info, "console");
                    for step in format!("\n{body}").split("\n$ ").skip(1) {
                        self.run(step);
                    }
                }
            }
        }
    }

    fn edit(&self, file: &str, diff: &str) {
        let marked = |mark| {
            Vec::from_iter(diff.lines().filter_map(|line| line.strip_prefix(mark))).join("\n")
        };
        let path = self.folder.join(file);
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(&marked('-')), "{diff}");
        fs::write(path, text.replace(&marked('-'), &marked('+'))).unwrap();
    }

    /// `step` is a command and the lines that it prints. One that shows none must succeed.
    fn run(&mut self, step: &str) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(folder) = command.strip_prefix("cd ") {
            return self.folder.push(folder);
        }
        let run = Run::of(shell(command).current_dir(&self.folder));
        assert!(
            run.status == 0 || !expected.is_empty(),
            "{command}: {run:?}"
        );
        let mut printed = run.out.lines();
        for line in expected.lines() {
            let is_printed = match line.strip_suffix("...") {
                Some(start) => printed.any(|other| other.starts_with(start)),
                None => printed.any(|other| other == line),
            };
            assert!(
                is_printed,
                "`{command}` did not print `{line}`:\n{}{}",
                run.out, run.err
            );
        }
    }
}

/// It finds the command under test, and builds in the workspace's target folder with no network.
fn shell(line: &str) -> Command {
    let own_folder = Path::new(env!("CARGO_BIN_EXE_toolpact")).with_file_name("");
    let path = env::var_os("PATH").unwrap_or_default();
    let path = [own_folder].into_iter().chain(env::split_paths(&path));
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .env("PATH", env::join_paths(path).unwrap())
        .env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap(),
        )
        .envs([
            ("CARGO_NET_OFFLINE", "true"),
            ("CARGO_TERM_QUIET", "false"),
            ("INSTA_UPDATE", "no"),
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_AUTHOR_NAME", "test"),
            ("GIT_COMMITTER_NAME", "test"),
            ("EMAIL", "test@example.com"),
        ]);
    shell
}

fn follow_in_an_empty_folder(page: &str) {
    let scratch = TempDir::new().unwrap();
    let folder = scratch.path().into();
    Reader { folder }.follow(page);
}

#[test]
fn the_editors_tutorial_works() {
    follow_in_an_empty_folder("docs/tutorials/editor.md");
}

#[test]
fn the_example_on_the_commands_own_page_works() {
    follow_in_an_empty_folder("crates/toolpact-cli/README.md");
}

#[test]
fn the_engineers_tutorial_works() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir(&folder).unwrap();
    // A workspace with the checkout's versions, so that its compiled dependencies are used again.
    let workspace = "[workspace]\nresolver = '3'\n[profile.dev]\ndebug = false\n";
    fs::write(folder.join("Cargo.toml"), workspace).unwrap();
    fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    Reader { folder }.follow("docs/tutorials/engineer.md");
}
