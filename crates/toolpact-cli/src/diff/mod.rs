//! The review of a contract change, and the forms that it is printed in.

mod entries;
mod json;
mod markdown;
pub mod replay;
mod text;
mod words;

use toolpact::Provider;
use toolpact_authoring::{
    diff::{Change, Grade, code, compare},
    handler_breaks::{RustChange, mark_breaks},
};
use toolpact_contract::Contract;

use crate::{exit::Failure, terminal::counted, tokens};
use entries::{Entry, entries};
use replay::{Affected, Totals};

const GRADES: [Grade; 3] = [Grade::Breaking, Grade::Behavioural, Grade::Additive];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// One object, for programs
    Json,
    /// For a pull request comment
    Markdown,
}

/// Prints as it goes, so that a log of any length takes no memory.
pub trait Report {
    fn review(&mut self, review: &Review) -> Result<(), Failure>;
    fn call(&mut self, call: &Affected) -> Result<(), Failure>;
    /// `totals` is `None` without a log.
    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure>;
}

/// Where `--base` found the old contract.
pub struct Base {
    pub revision: String,
    pub is_new_file: bool,
    pub renamed_from: Option<String>,
}

pub struct Review {
    base: Option<Base>,
    /// The worst first.
    pub changes: Vec<Change>,
    rust_changes: Vec<RustChange>,
    provider: Provider,
    /// Before and after.
    tokens: [usize; 2],
}

impl Format {
    pub fn report(self) -> Box<dyn Report> {
        match self {
            Self::Text => Box::new(text::Text),
            Self::Json => Box::new(json::Object::default()),
            Self::Markdown => Box::new(markdown::Markdown::default()),
        }
    }
}

impl Review {
    pub fn of(old: &Contract, new: &Contract, base: Option<Base>) -> Result<Self, Failure> {
        let mut changes = compare(old, new);
        let rust_changes = mark_breaks(old, new, &mut changes)
            .map_err(|_| Failure::new("a contract has errors"))?;
        changes.sort_by_key(|change| std::cmp::Reverse(change.grade));
        // MCP's form can hold any tool.
        let shared = new.providers.iter().find(|one| old.providers.contains(one));
        let provider = shared.copied().unwrap_or(Provider::Mcp);
        let count = |contract: &Contract| {
            let tools = contract.tools.iter();
            tools
                .filter_map(|tool| tokens::of_tool(tool, provider))
                .sum()
        };
        Ok(Self {
            base,
            changes,
            rust_changes,
            provider,
            tokens: [old, new].map(count),
        })
    }

    fn graded(&self, grade: Grade) -> impl Iterator<Item = Entry<'_>> {
        entries(&self.changes)
            .into_iter()
            .filter(move |entry| entry.change().grade == grade)
    }

    /// What became of the file itself, if anything did.
    fn origin(&self) -> Option<String> {
        let base = self.base.as_ref()?;
        let revision = code(&base.revision);
        match &base.renamed_from {
            Some(path) => Some(format!("The file was {} at {revision}", code(path))),
            None => base.is_new_file.then(|| {
                format!(
                    "The file does not exist at {revision}, and git sees no rename, \
                     so every tool is new"
                )
            }),
        }
    }

    fn summary(&self) -> String {
        if self.changes.is_empty() {
            let breaks = self.rust_changes.iter().any(|change| change.breaks_rust);
            let rust = if breaks {
                ", but handler code breaks"
            } else {
                ""
            };
            return format!("No change in meaning{rust}");
        }
        let counts =
            GRADES.map(|grade| format!("{} {}", self.graded(grade).count(), grade.as_str()));
        format!(
            "{}: {}",
            counted(entries(&self.changes).len(), "change"),
            counts.join(", ")
        )
    }

    fn cost(&self) -> String {
        let ([old, new], provider) = (self.tokens, self.provider);
        format!(
            "Prompt tokens for {provider}: {old} before, {new} after ({:+})",
            new as i64 - old as i64
        )
    }
}

/// What a change says, apart from its wording and its witness.
fn sentence(change: &Change) -> String {
    let doubt = "; undecided: no example was found, and no proof that it is harmless";
    format!(
        "{}{}",
        change.message,
        if change.is_undecided { doubt } else { "" }
    )
}
