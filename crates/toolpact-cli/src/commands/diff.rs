//! `toolpact diff`

use std::path::{Path, PathBuf};

use toolpact_authoring::diff::Grade;
use toolpact_contract::{Checked, Contract, Diagnostic, Source};

use crate::{
    call_log::CallLog,
    contract,
    diff::{
        Format, replay,
        review::{Base, Review, Version},
    },
    exit::{Failure, Outcome, Verdict},
    revision::{self, Earlier},
    terminal,
};

#[derive(clap::Args)]
#[command(
    override_usage = "toolpact diff [OPTIONS] <OLD> <NEW>\n       toolpact diff [OPTIONS] --base <REV> [FILE]"
)]
pub struct Diff {
    /// The old contract and the new one; with --base, one contract [default: tools.yaml]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the old contract from this git revision; `main...` is where the branch left main
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Replay JSON lines, each {"tool": ..., "arguments": ...}; `-` for standard input
    #[arg(long, value_name = "LOG")]
    calls: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 1 at this grade or above
    #[arg(long, value_enum, value_name = "GRADE", ignore_case = true, default_value_t = FailOn::Breaking)]
    fail_on: FailOn,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Breaking,
    #[value(alias = "behavioral")]
    Behavioural,
    Additive,
    Never,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let (old, new, base) = self.contracts()?;
        let log = self.calls.as_deref().map(CallLog::open).transpose()?;
        let review = Review::of(&old, &new, base)?;
        let mut worst = review.changes.iter().map(|change| change.grade).max();
        let mut report = self.format.report();
        report.review(&review)?;
        let totals = log
            .map(|log| replay::run(&old.contract, &new.contract, log, |call| report.call(call)))
            .transpose()?;
        report.end(totals.as_ref())?;
        if let Some(totals) = totals {
            if totals.calls == 0 && totals.bad_lines > 0 {
                return Err(Failure::new("no line of the log is a call"));
            }
            worst = worst.max(totals.grade());
        }
        let least = match self.fail_on {
            FailOn::Breaking => Grade::Breaking,
            FailOn::Behavioural => Grade::Behavioural,
            FailOn::Additive => Grade::Additive,
            FailOn::Never => return Ok(Verdict::Fine),
        };
        Ok(Verdict::findings_if(worst >= Some(least)))
    }

    fn contracts(&self) -> Result<(Version, Version, Option<Base>), Failure> {
        let (before, after, base) = match (&self.base, &self.files[..]) {
            (None, [old, new]) => (Some(contract::read(old)?), contract::read(new)?, None),
            (Some(base), files @ ([] | [_])) => {
                let file = files.first().cloned().unwrap_or("tools.yaml".into());
                let after = contract::read(&file)?;
                let earlier = revision::read(base, &file)?;
                let earlier = earlier.or_else(|| became_included_file(base, &after));
                let base = Base {
                    revision: base.clone(),
                    is_new_file: earlier.is_none(),
                    renamed_from: earlier.as_ref().and_then(|file| file.renamed_from.clone()),
                };
                (earlier.map(|file| file.source), after, Some(base))
            }
            _ => {
                let usage = "give two contracts, OLD and NEW, or `--base REV` and at most one";
                return Err(Failure::new(usage));
            }
        };
        let new = require(&after, contract::check)?;
        let Some(before) = before else {
            let contract = Contract {
                tools: Vec::new(),
                types: Vec::new(),
                search: None,
                errors: Vec::new(),
                cases: Vec::new(),
                outputs: Vec::new(),
                ..new.contract.clone()
            };
            let warnings = Vec::new();
            return Ok((Version { contract, warnings }, new, base));
        };
        let mut old = require(&before, contract::check_earlier)?;
        if is_named_after_file(&old.contract, &before) && is_named_after_file(&new.contract, &after)
        {
            old.contract.name.clone_from(&new.contract.name);
        }
        Ok((old, new, base))
    }
}

/// Git takes a contract that was renamed and split at once for one of the new included files.
fn became_included_file(base: &str, new: &Source) -> Option<Earlier> {
    let included = toolpact_contract::load(new).inputs;
    included
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| revision::read(base, path).ok()?)
        .filter(|earlier| earlier.renamed_from.is_some())
        .find(|earlier| {
            toolpact_contract::load_earlier(&earlier.source)
                .contract
                .is_some()
        })
}

fn is_named_after_file(contract: &Contract, source: &Source) -> bool {
    Path::new(source.path()).file_stem() == Some(contract.name.as_ref())
}

/// Shows errors alone. The report has the warnings that are new.
fn require(source: &Source, check: fn(&Source) -> Checked) -> Result<Version, Failure> {
    let checked = check(source);
    let found = checked.diagnostics.into_iter();
    let (errors, warnings): (Vec<_>, _) = found.partition(Diagnostic::is_error);
    terminal::show(&errors);
    let contract = checked.contract.ok_or_else(|| Failure::unsound(source))?;
    Ok(Version { contract, warnings })
}
