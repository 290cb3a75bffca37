//! Which old contract `--base` finds.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::{NEW, OLD, diff, run};

/// Has `OLD` as `tools.yaml` on `main`, and stands on the branch `work`.
struct Repository(TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(TempDir::new().unwrap());
        repository.git("init -b main");
        repository.write("tools.yaml", OLD);
        repository.commit();
        repository.git("checkout -b work");
        repository
    }

    fn git(&self, line: &str) {
        let (status, _, err) = run(self.0.path(), "git", line);
        assert_eq!(status, 0, "{line}: {err}");
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn commit(&self) {
        self.git("add .");
        self.git("-c user.name=t -c user.email=t@example.com commit -m t");
    }

    fn diff(&self, line: &str) -> (i32, String) {
        let (status, out, err) = diff(self.0.path(), line);
        (status, out + &err)
    }

    fn json(&self, line: &str) -> (i32, Value) {
        let (status, out) = self.diff(&format!("{line} --format json"));
        (status, serde_json::from_str(&out).expect(&out))
    }
}

#[test]
fn renames_are_followed_however_much_was_rewritten() {
    let repository = Repository::new();
    repository.git("mv tools.yaml agent.yaml");
    repository.write("agent.yaml", NEW);
    let (status, out) = repository.diff("--base main agent.yaml");
    assert!(
        status == 1 && out.contains("The file was `tools.yaml` at `main`"),
        "{out}"
    );

    repository.git("checkout agent.yaml");
    repository.commit();
    repository.write("agent.yaml", NEW);
    repository.commit();
    fs::create_dir(repository.0.path().join("é")).unwrap();
    repository.git("mv agent.yaml é/shop.yaml");
    repository.commit();
    let (status, report) = repository.json("--base main é/shop.yaml");
    let base = json!({"revision": "main", "new_file": false, "renamed_from": "tools.yaml"});
    assert_eq!((status, &report["base"]), (1, &base));
}

#[test]
fn a_rename_on_the_other_branch_is_followed() {
    let repository = Repository::new();
    repository.git("checkout main");
    fs::create_dir(repository.0.path().join("agent")).unwrap();
    repository.git("mv tools.yaml agent/tools.yaml");
    repository.commit();
    repository.git("checkout work");
    let (_, report) = repository.json("--base main");
    assert_eq!(report["base"]["renamed_from"], "agent/tools.yaml");
    assert_eq!(report["changes"], json!([]));
}

#[test]
fn every_format_says_that_a_file_is_new() {
    let repository = Repository::new();
    repository.write("more.yaml", NEW);
    for format in ["text", "markdown"] {
        let line = format!("--base main more.yaml --format {format}");
        let (status, out, _) = diff(repository.0.path(), &line);
        assert!(
            status == 0 && out.contains("does not exist at `main`"),
            "{out}"
        );
    }
    assert_eq!(
        repository.json("--base main more.yaml").1["base"]["new_file"],
        true
    );
}

#[test]
fn three_dots_leave_out_later_commits_of_the_base() {
    let repository = Repository::new();
    repository.git("checkout main");
    repository.write("tools.yaml", NEW);
    repository.commit();
    repository.git("checkout work");
    for (base, status) in [
        ("main", 1),
        ("main...", 0),
        ("main...HEAD", 0),
        ("mian...", 2),
    ] {
        let found = repository.diff(&format!("--base {base} --fail-on additive"));
        assert_eq!(found.0, status, "{base}: {}", found.1);
    }
    repository.git("checkout --orphan apart");
    // With the same files in the same second, this would be the first commit over again.
    repository.write("apart.txt", "");
    repository.commit();
    let (status, out) = repository.diff("--base main...");
    assert!(status == 2 && out.contains("no merge base"), "{out}");
}

#[test]
fn included_files_are_read_at_the_revision() {
    let repository = Repository::new();
    fs::create_dir(repository.0.path().join("parts")).unwrap();
    repository.write("tools.yaml", "include: ['**/*.yaml']");
    repository.write("parts/a.yaml", OLD);
    repository.commit();
    assert_eq!(repository.json("--base main").1["changes"], json!([]));

    repository.git("mv parts/a.yaml parts/b.yaml");
    repository.write("parts/b.yaml", NEW);
    let (status, out) = repository.diff("--base HEAD");
    assert!(status == 1 && out.contains("`maximum` added"), "{out}");
}

#[test]
fn a_contract_that_is_renamed_and_split_at_once_is_still_compared() {
    let repository = Repository::new();
    repository.git("mv tools.yaml part.yaml");
    repository.write("shop.yaml", "include: [part.yaml]");
    repository.commit();
    repository.write("part.yaml", NEW);
    let (status, report) = repository.json("--base main shop.yaml");
    assert_eq!(
        (status, &report["base"]["renamed_from"]),
        (1, &json!("tools.yaml"))
    );
}
