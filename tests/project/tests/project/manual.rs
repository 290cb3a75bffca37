//! README and docs/ say only what works. Their `rust` blocks are this crate's doctests.

use std::{
    fs,
    path::{Path, PathBuf},
};

use toolpact_contract::{Source, load};

use crate::root;

fn files(folder: &Path, ending: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() && name != "target" && !name.starts_with('.') {
            found.extend(files(&path, ending));
        } else if name.ends_with(ending) {
            found.push((path.clone(), fs::read_to_string(path).unwrap()));
        }
    }
    found
}

fn pages() -> Vec<(PathBuf, String)> {
    let readme = root().join("README.md");
    let mut pages = files(&root().join("docs"), ".md");
    pages.push((readme.clone(), fs::read_to_string(readme).unwrap()));
    pages
}

fn blocks(language: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for (page, text) in pages() {
        let starts = text
            .split(&format!("```{language}\n"))
            .skip(1)
            .map(str::to_owned)
            .collect::<Vec<_>>();
        found.extend(
            starts
                .iter()
                .map(|rest| (page.clone(), rest.split("```").next().unwrap().to_owned())),
        );
    }
    assert!(!found.is_empty());
    found
}

fn unindented(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_yaml_block_is_a_contract_without_findings() {
    for (page, text) in blocks("yaml") {
        let source = Source::new("tools.yaml", text);
        let found: Vec<_> = load(&source)
            .diagnostics
            .iter()
            .map(|found| found.render(false))
            .collect();
        assert!(
            found.is_empty(),
            "{}:\n{}",
            page.display(),
            found.join("\n")
        );
    }
}

#[test]
fn each_ignored_rust_block_is_an_excerpt_of_compiled_code() {
    let sources: Vec<_> = files(&root(), ".rs")
        .iter()
        .map(|(_, text)| unindented(text))
        .collect();
    for (page, text) in blocks("rust,ignore") {
        let excerpt = unindented(&text);
        assert!(
            sources.iter().any(|source| source.contains(&excerpt)),
            "{}: no source file holds\n{text}",
            page.display()
        );
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    for (page, _) in files(&root().join("docs"), ".md") {
        let link = format!("({})", page.strip_prefix(root()).unwrap().display());
        assert!(readme.contains(&link), "README.md lacks {link}");
    }
}
