//! All that is reported of a change to a contract.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use serde::Serialize;
use toolpact_authoring::{
    diff::{Change, Grade, StaleText, code, compare, reordered, stale_texts},
    handler_breaks::{RustChange, mark_breaks},
};
use toolpact_contract::{Contract, Diagnostic, review};
use toolpact_schema::listed;

use super::{
    costs::{Cost, costs},
    entries::Entry,
    replay::{Affected, Totals},
};
use crate::{exit::Failure, terminal::counted};

pub const GRADES: [Grade; 3] = [Grade::Breaking, Grade::Behavioural, Grade::Additive];

/// Prints as it goes, so that a log of any length takes no memory.
pub trait Report {
    fn review(&mut self, review: &Review) -> Result<(), Failure>;
    fn call(&mut self, call: &Affected) -> Result<(), Failure>;
    /// `totals` is `None` without a log.
    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure>;
}

/// Where `--base` found the old contract.
#[derive(Serialize)]
pub struct Base {
    pub revision: String,
    #[serde(rename = "new_file")]
    pub is_new_file: bool,
    pub renamed_from: Option<String>,
}

/// One side of a review.
pub struct Version {
    pub contract: Contract,
    pub warnings: Vec<Diagnostic>,
}

pub struct Review {
    pub base: Option<Base>,
    /// Weakened safeguards first, and then the worst first.
    pub changes: Vec<Change>,
    pub rust_changes: Vec<RustChange>,
    /// The page of each new tool, with those of the new types that it uses.
    new_pages: HashMap<String, String>,
    pub new_warnings: Vec<Diagnostic>,
    pub stale_texts: Vec<StaleText>,
    pub reordered: Vec<String>,
    pub costs: Vec<Cost>,
}

impl Review {
    pub fn of(before: &Version, after: &Version, base: Option<Base>) -> Result<Self, Failure> {
        let old = &before.contract;
        let new = &after.contract;
        let mut changes = compare(old, new);
        let rust_changes = mark_breaks(old, new, &mut changes)
            .map_err(|_| Failure::new("a contract has errors"))?;
        changes.sort_by_key(|change| Reverse((change.weakens_safeguard, change.grade)));
        let stale_texts = stale_texts(old, new);
        let mut new_warnings = new_warnings(before, after);
        new_warnings.retain(|warning| stale_texts.iter().all(|stale| stale.span != warning.span));
        Ok(Self {
            base,
            new_pages: new_pages(old, new, &changes),
            changes,
            rust_changes,
            new_warnings,
            stale_texts,
            reordered: reordered(old, new),
            costs: costs(old, new),
        })
    }

    pub fn new_page(&self, change: &Change) -> Option<&String> {
        self.new_pages
            .get(&change.tool)
            .filter(|_| change.adds_tool)
    }

    pub fn needs_engineer(&self) -> bool {
        self.changes.iter().any(|change| change.breaks_rust)
            || self.rust_changes.iter().any(|change| change.breaks_rust)
    }

    /// What became of the file itself, if anything did.
    pub fn origin(&self) -> Option<String> {
        let base = self.base.as_ref()?;
        let revision = code(&base.revision);
        if let Some(path) = &base.renamed_from {
            return Some(format!("The file was {} at {revision}", code(path)));
        }
        let reason = format!("The file does not exist at {revision}, and git sees no rename");
        base.is_new_file.then(|| reason + ", so every tool is new")
    }

    pub fn headline(&self, entries: &[Entry<'_>]) -> String {
        let needs_engineer = self.needs_engineer();
        let summary = match entries.len() {
            0 if needs_engineer => "No change in meaning, but handler code breaks".to_owned(),
            0 if self.reordered.is_empty() => "No change in meaning".to_owned(),
            0 => "No change in meaning: only the order changed".to_owned(),
            total => {
                let grades = GRADES.map(|grade| {
                    let graded = entries.iter().filter(|entry| entry.change().grade == grade);
                    format!("{} {}", graded.count(), grade.as_str())
                });
                format!("{}: {}", counted(total, "change"), grades.join(", "))
            }
        };
        let changes = self.changes.iter();
        let weakened = match changes.filter(|change| change.weakens_safeguard).count() {
            0 => String::new(),
            count => format!("{}. ", counted(count, "weakened safeguard")),
        };
        let engineer = if needs_engineer { "An" } else { "No" };
        format!("{weakened}{summary}. {engineer} engineer is needed.")
    }

    pub fn order(&self) -> Option<String> {
        let lists = listed(self.reordered.iter().cloned());
        (!lists.is_empty()).then(|| format!("A model sees another order of {lists}."))
    }
}

/// A warning is the same one if it says the same, wherever it has moved.
fn new_warnings(old: &Version, new: &Version) -> Vec<Diagnostic> {
    let key = |warning: &Diagnostic| (warning.code, warning.message.clone());
    let mut known = HashMap::<_, Vec<&str>>::new();
    for warning in &old.warnings {
        let lines = known.entry(key(warning)).or_default();
        lines.push(warning.span.line_text());
    }
    // First those whose line is as it was, and then those on an edited line.
    let mut warnings: Vec<_> = new.warnings.iter().collect();
    for needs_same_line in [true, false] {
        warnings.retain(|warning| {
            let lines = known.entry(key(warning)).or_default();
            let same = lines
                .iter()
                .position(|line| !needs_same_line || *line == warning.span.line_text());
            same.map(|index| lines.swap_remove(index)).is_none()
        });
    }
    warnings.into_iter().cloned().collect()
}

fn new_pages(old: &Contract, new: &Contract, changes: &[Change]) -> HashMap<String, String> {
    let additions = changes.iter().filter(|change| change.adds_tool);
    let added: HashSet<_> = additions.map(|change| &change.tool).collect();
    let mut shown: HashSet<_> = old.types.iter().map(|named| &named.name).collect();
    let mut pages = HashMap::new();
    for tool in new.tools.iter().filter(|tool| added.contains(&tool.name)) {
        let mut page = review::tool(new, tool);
        for named in &new.types {
            let mut schemas = [&tool.arguments].into_iter().chain(&tool.returns);
            let is_used = schemas.any(|schema| schema.uses_type(&named.name));
            if is_used && shown.insert(&named.name) {
                page += &format!("\n{}", review::named_type(named));
            }
        }
        pages.insert(tool.name.clone(), page);
    }
    pages
}

/// What a change says, apart from its wording and its witness.
pub fn sentence(change: &Change) -> String {
    let mut sentence = change.message.clone();
    if change.is_undecided {
        sentence += "; undecided: no example was found, and no proof that it is harmless";
    }
    sentence
}
