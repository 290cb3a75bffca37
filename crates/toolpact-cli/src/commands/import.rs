//! `toolpact import`

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use toolpact_authoring::import::{ImportChange, Options, Selection, import};
use toolpact_schema::start_of;

use crate::{
    contract,
    exit::{Failure, Outcome, Verdict},
    files, terminal,
};

/// With more notes than this, each kind shows one example.
const MOST_NOTES: usize = 12;
const LONGEST_EXAMPLE: usize = 200;

#[derive(clap::Args)]
pub struct Import {
    /// A tool list, a `tools/list` result, a request body or an OpenAPI document, in JSON or YAML
    file: PathBuf,
    /// Write a main file, the types and a file for each group of tools into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep each schema as it was published, without shorthand
    #[arg(long)]
    exact: bool,
    /// List every note, and not one example of each kind
    #[arg(long)]
    all_notes: bool,
    /// Import the OpenAPI operations that have this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
    /// Import the OpenAPI operations at this path and below it; may be repeated
    #[arg(long)]
    path: Vec<String>,
    /// Import the OpenAPI operation that has this id; may be repeated
    #[arg(long, value_name = "ID")]
    operation: Vec<String>,
}

impl Import {
    pub fn run(self) -> Outcome {
        let source = contract::read(&self.file)?;
        let options = Options {
            selection: Selection {
                tags: self.tag,
                paths: self.path,
                ids: self.operation,
            },
            is_exact: self.exact,
        };
        let imported = import(source.text(), &options, &toolpact_build::__private::check)
            .map_err(|cause| Failure::new(format!("cannot import {}: {cause}", source.path())))?;
        match &self.out {
            Some(folder) => write_new_files(folder, imported.files())?,
            None => terminal::print(imported.yaml())?,
        }
        show_notes(&imported.changes, self.all_notes);
        Ok(Verdict::Fine)
    }
}

/// Writes all of them or none.
fn write_new_files(folder: &Path, files: Vec<(String, String)>) -> Result<(), Failure> {
    let in_folder = |(name, text): (String, String)| (folder.join(name), text);
    let files = Vec::from_iter(files.into_iter().map(in_folder));
    if let Some((taken, _)) = files.iter().find(|(path, _)| files::exists(path)) {
        return Err(Failure::new(format!(
            "{} exists already, so nothing was written; choose another folder",
            taken.display()
        )));
    }
    files::create_all(&files)?;
    terminal::print(format!(
        "Wrote {} and the files that it includes.\n",
        folder.join("tools.yaml").display()
    ))
}

fn show_notes(changes: &[ImportChange], lists_all: bool) {
    let lists_all = lists_all || changes.len() <= MOST_NOTES;
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        by_kind.entry(change.kind).or_default().push(change);
    }
    for (kind, changes) in by_kind {
        terminal::note(format!("{}: {}", kind.heading(), changes.len()));
        if lists_all {
            for change in changes {
                terminal::note(format!("  {change}"));
            }
        } else {
            let example = changes[0].to_string();
            let start = start_of(&example, LONGEST_EXAMPLE);
            let ellipsis = if start == example { "" } else { "…" };
            terminal::note(format!("  {start}{ellipsis}"));
        }
    }
    if !lists_all {
        terminal::note("Each kind shows one example. `--all-notes` lists them all.");
    }
}
