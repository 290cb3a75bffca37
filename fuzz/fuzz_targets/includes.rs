//! Files that include each other: diagnostics or a contract, never a panic or an endless search.
#![no_main]

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use libfuzzer_sys::fuzz_target;
use toolpact_contract::{Diagnostic, Files, FolderEntry, Source, load, normalized};

const PATHS: [&str; 4] = ["tools.yaml", "common.yaml", "more/a.yaml", "more/b.yml"];

/// The texts of `PATHS`, which the input gives with `===` between them.
struct Memory(Vec<String>);

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut files = PATHS.iter().zip(&self.0);
        let found = files.find(|(own, _)| normalized(path) == Path::new(own));
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.clone().into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let names: &[&str] = match normalized(folder).to_str() {
            Some("") => &["tools.yaml", "common.yaml", "more"],
            Some("more") => &["a.yaml", "b.yml"],
            _ => &[],
        };
        Ok(names
            .iter()
            .map(|&name| FolderEntry {
                name: name.into(),
                is_folder: Ok(name == "more"),
            })
            .collect())
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalized(path))
    }

    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }
}

fuzz_target!(|text: &str| {
    let files = Memory(text.split("===").map(str::to_owned).collect());
    let Ok(source) = Source::read_from(Arc::new(files), Path::new(PATHS[0])) else {
        return;
    };
    let checked = load(&source);
    for diagnostic in &checked.diagnostics {
        assert!(!diagnostic.render(false).is_empty());
    }
    assert_eq!(
        checked.contract.is_none(),
        checked.diagnostics.iter().any(Diagnostic::is_error)
    );
});
