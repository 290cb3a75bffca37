//! Reads a contract's files, and gathers their `types` and `tools` in written order.

mod patterns;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use toolpact_schema::{Json, MAX_DEPTH, quoted};

use self::patterns::unreadable;
use super::keys::{CONTRACT_KEYS, SHARED_KEYS};
use crate::{
    files::{MAX_FILE_BYTES, shortest},
    limits::{Limit, Size},
    report::Report,
    source::{Location, Source},
    yaml::{self, Entry, Node, Value},
};

const CYCLE: &str = "this is a cycle";

/// What all the files of a contract give together.
#[derive(Default)]
pub(super) struct Gathered {
    pub(super) types: IndexMap<String, Entry>,
    pub(super) tools: Vec<Node>,
    pub(super) cases: Vec<Node>,
    pub(super) errors: IndexMap<String, Entry>,
    /// The included files, and the folders in which a pattern looks for more.
    pub(super) inputs: Vec<PathBuf>,
    /// Whether a file could not be read, so that the types and tools are not all there.
    pub(super) is_incomplete: bool,
    /// The canonical paths of the files that are being read, the main one first.
    open: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
    bytes: usize,
    size: Size,
}

impl Gathered {
    /// Reads the main file and all that it includes, and gives the main file's other keys.
    pub(super) fn read_main(&mut self, source: &Source, report: &mut Report) -> Option<Node> {
        let canonical = source
            .location()
            .and_then(|at| at.files.canonical(&at.path).ok());
        self.open.extend(canonical);
        self.read(source, report)
    }

    fn read(&mut self, source: &Source, report: &mut Report) -> Option<Node> {
        let mut root = self.top_level_map(source, report)?;
        let Value::Map(entries) = &mut root.value else {
            return None;
        };
        for Entry { key, value, .. } in entries {
            match (key.as_str(), &mut value.value) {
                ("tools", Value::List(tools)) => self.tools.append(tools),
                ("cases", Value::List(cases)) => self.cases.append(cases),
                ("tools" | "cases", _) => drop(report.list(key, value)),
                ("types", Value::Map(types)) => add_named("types", &mut self.types, types, report),
                ("errors", Value::Map(errors)) => {
                    add_named("errors", &mut self.errors, errors, report)
                }
                ("types" | "errors", _) => drop(report.map(&format!("`{key}`"), value)),
                ("include", _) => {
                    for item in report.list("include", value) {
                        self.include(item, source.location(), report);
                    }
                }
                _ => {}
            }
        }
        Some(root)
    }

    /// The file's map, if it is one that this version can read.
    fn top_level_map(&mut self, source: &Source, report: &mut Report) -> Option<Node> {
        // Only the first file past a limit is reported.
        if self.bytes > MAX_FILE_BYTES || self.size.check().is_err() {
            return None;
        }
        self.bytes += source.text().len();
        if self.bytes > MAX_FILE_BYTES {
            report.add(Limit::File.diagnostic(source.span(0..0)));
            return None;
        }
        let root = yaml::read_after(source, &mut self.size, &mut report.diagnostics)?;
        if root.entries().is_none() {
            let help = if matches!(root.value, Value::List(_)) {
                "put the list below `tools:`; if it is a provider's JSON, `toolpact import` converts it"
            } else {
                "start with `tools:`, and list the tools below it"
            };
            report.wrong_type("a contract", &root, "a map", help);
            return None;
        }
        if let Some(version) = root.get("version")
            && version.scalar() != Some(&Json::Integer(1))
        {
            let message = "this toolpact reads only contracts of `version: 1`";
            let help = "write `version: 1`, which names the format and not your release, or upgrade toolpact";
            report.error("unsupported-version", &version.span, message, help);
            // A later format would only give a flood of unknown keys.
            if matches!(version.scalar(), Some(Json::Integer(2..))) {
                return None;
            }
        }
        Some(root)
    }

    /// Reads the files that one entry of `include` names. `from` is the file that has the entry.
    fn include(&mut self, item: &Node, from: Option<&Location>, report: &mut Report) {
        let Some(text) = report.text("include", item) else {
            self.is_incomplete = true;
            return;
        };
        if let Err(reason) = self.try_include(text, from, report) {
            self.is_incomplete = true;
            let message = format!("cannot include {}: {reason}", quoted(text));
            let help = if reason.starts_with(CYCLE) {
                "remove it: every file can use the types of every other"
            } else {
                "name each file by its path from this one, such as `common.yaml` or `tools/*.yaml`"
            };
            report.error("invalid-include", &item.span, &message, help);
        }
    }

    fn try_include(
        &mut self,
        text: &str,
        from: Option<&Location>,
        report: &mut Report,
    ) -> Result<(), String> {
        if let Some(reason) = patterns::refusal(text) {
            return Err(reason.into());
        }
        let from = from.ok_or("this contract was not read from a file")?;
        let files = &*from.files;
        let base = from.path.with_file_name("");
        if !patterns::is_pattern(text) {
            return self.include_file(&shortest(files, &base.join(text)), from, report);
        }
        self.inputs.push(patterns::fixed_folder(files, &base, text));
        let mut paths = patterns::matches(files, &base, text)?;
        let own = files.canonical(&from.path).ok();
        paths.retain(|path| {
            path.file_name() != from.path.file_name() || files.canonical(path).ok() != own
        });
        if paths.is_empty() {
            return Err("no file matches it".into());
        }
        paths
            .iter()
            .try_for_each(|path| self.include_file(path, from, report))
    }

    fn include_file(
        &mut self,
        path: &Path,
        from: &Location,
        report: &mut Report,
    ) -> Result<(), String> {
        self.inputs.push(path.to_owned());
        let files = &*from.files;
        let name = files.name(path);
        let canonical = files.canonical(path).map_err(unreadable(files, path))?;
        if !patterns::is_yaml(&canonical) {
            return Err(format!(
                "{name} is a link to a file that does not end in `.yaml` or `.yml`"
            ));
        } else if self.open.contains(&canonical) {
            return Err(format!("{CYCLE}, since {name} leads to this file"));
        } else if self.open.len() > MAX_DEPTH {
            return Err(format!(
                "files include each other past the limit of {MAX_DEPTH} levels"
            ));
        } else if !self.seen.insert(canonical.clone()) {
            return Ok(());
        }
        let source =
            Source::read_from(from.files.clone(), path).map_err(|error| error.to_string())?;
        self.open.push(canonical);
        let earlier_tools = self.tools.len();
        match self.read(&source, report) {
            Some(root) => {
                check_included_keys(&root, report);
                inherit(root.entry("x-rust-trait"), &mut self.tools[earlier_tools..]);
            }
            None => self.is_incomplete = true,
        }
        self.open.pop();
        Ok(())
    }
}

/// Moves one file's `entries` to those of the whole contract.
fn add_named(
    kind: &str,
    all: &mut IndexMap<String, Entry>,
    entries: &mut Vec<Entry>,
    report: &mut Report,
) {
    for entry in entries.drain(..) {
        if let Some(first) = all.get(&entry.key) {
            let spans = [&first.key_span, &entry.key_span];
            report.taken_name("duplicate-key", kind, &entry.key, spans);
        } else {
            all.insert(entry.key.clone(), entry);
        }
    }
}

/// Gives a file's setting to each of its tools that has none.
fn inherit(setting: Option<&Entry>, tools: &mut [Node]) {
    let Some(setting) = setting else { return };
    for tool in tools {
        if tool.get(&setting.key).is_none()
            && let Value::Map(entries) = &mut tool.value
        {
            entries.push(setting.clone());
        }
    }
}

fn check_included_keys(root: &Node, report: &mut Report) {
    for entry in root.entries().unwrap_or_default() {
        let key = entry.key.as_str();
        if CONTRACT_KEYS.contains(&key) && !SHARED_KEYS.contains(&key) {
            let message = format!(
                "`{key}` belongs to the whole contract, so it cannot stand in an included file"
            );
            let help = "move it to the contract's main file";
            report.error("misplaced-key", &entry.key_span, &message, help);
        } else if !SHARED_KEYS.contains(&key) && !key.starts_with("x-") {
            report.unknown_key(entry, "an included file", SHARED_KEYS);
        } else {
            report.unknown_rust_key(entry, &["x-rust-trait"]);
        }
    }
}
