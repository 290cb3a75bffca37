//! `toolpact eval`

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::value_parser;
use serde_json::{Value, json};
use toolpact_contract::Source;

use crate::{
    contract::{self, ContractFile},
    eval::{
        check,
        compare::Comparison,
        endpoint::Endpoint,
        journal::Journal,
        questions::{Question, Questions},
        report::Report,
        request::{self, Protocol, RequestSetup},
        results::{CaseResult, Results, Run, Score},
        runner::Runner,
        suite::Suite,
    },
    exit::{Failure, Outcome, Verdict},
    revision,
    terminal::{self, counted},
    tokens,
};

#[derive(clap::Args)]
pub struct Eval {
    #[command(flatten)]
    contract: ContractFile,
    #[command(flatten)]
    options: RunOptions,
    /// Ask nothing, and fail if the contract has changed since the stored results
    #[arg(long, conflicts_with = "RunOptions")]
    check: bool,
    /// A file with the system prompt
    #[arg(long, value_name = "FILE")]
    system: Option<PathBuf>,
    /// Where the results are stored [default: tools.eval.json for tools.yaml]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Exit 1 if fewer answers are wholly right [default: 100, or 0 with --base or --check]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
}

/// The options that `--check` has no use for.
#[derive(clap::Args)]
struct RunOptions {
    /// The API's base URL, such as http://localhost:8080/v1
    #[allow(rustdoc::bare_urls)]
    #[arg(long, required_unless_present_any = ["check", "dry_run"])]
    url: Option<String>,
    /// The model's name
    #[arg(long, required_unless_present_any = ["check", "dry_run"])]
    model: Option<String>,

    /// Ask only the cases that expect this tool, and store no results; may be repeated
    #[arg(long, value_name = "TOOL")]
    only: Vec<String>,

    /// Ask nothing, and print the number of requests and their tokens
    #[arg(long)]
    dry_run: bool,
    /// The API that the server speaks
    #[arg(long, value_enum, ignore_case = true, default_value_t = Protocol::OpenAi)]
    provider: Protocol,
    /// The environment variable that holds the key [default: TOOLPACT_API_KEY, if set]
    #[arg(long, value_name = "NAME")]
    key_env: Option<String>,
    /// Also try the contract at this git revision, and exit 1 if something got worse
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// One more field of each request, such as temperature=0; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = request::setting)]
    set: Vec<(String, Value)>,
    /// How often each case is asked
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// The most requests under way at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    timeout: Duration,
    /// How often a failed request is sent again
    #[arg(long, value_name = "N", default_value_t = 4)]
    retries: u32,
    /// How to print the report
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table, the mistakes and what changed
    Text,
    /// One JSON object
    Json,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(number @ 0.0..=100.0) => Ok(number),
        _ => Err("give a number from 0 to 100"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim_end_matches('s').parse() {
        Ok(number @ 0.001..=86_400.0) => Ok(Duration::from_secs_f64(number)),
        _ => Err("give seconds, from 0.001 to 86400"),
    }
}

impl Eval {
    pub fn run(self) -> Outcome {
        let source = self.contract.read()?;
        let beside = || self.contract.file.with_extension("eval.json");
        let path = self.results.clone().unwrap_or_else(beside);
        // Also before a run, so that a file which cannot be updated costs no request.
        let stored = Results::read(&path)?;
        let system = self.system.as_deref().map(system_prompt).transpose()?;
        if self.check {
            return self.check(&source, &stored, &path, system.as_deref());
        }
        let setup = RequestSetup {
            protocol: self.options.provider,
            model: self.options.model.clone().unwrap_or_default(),
            system,
            settings: self.options.set.iter().cloned().collect(),
        };
        let load = |source| Suite::new(contract::require(&source)?, setup.protocol.provider());
        let suite = load(source)?;
        let base = self.base_source()?.map(load).transpose()?;
        let questions = Questions::new(&suite, base.as_ref(), &setup, &self.options.only)?;
        let Some(url) = self.options.url.as_ref().filter(|_| !self.options.dry_run) else {
            return self.estimate(&questions, &setup);
        };
        let key_env = self.options.key_env.as_deref();
        let endpoint = Endpoint::new(url, setup.protocol, key_env, self.options.timeout)?;
        self.ask(&suite, &questions, &setup, &endpoint, &path)
    }

    fn estimate(&self, questions: &Questions<'_>, setup: &RequestSetup) -> Outcome {
        let repeats = usize::from(self.options.repeats);
        let distinct = questions.distinct();
        let requests = distinct.len() * repeats;
        // Most cases are sent the same tools, which are most of a request.
        let mut counter = tokens::Counter::default();
        let mut tokens = 0;
        for Question { case, .. } in distinct {
            let mut body = setup.body(case);
            body.as_object_mut()
                .map(|fields| fields.shift_remove("tools"));
            let tools = counter.count(case.tools.to_string());
            tokens += repeats * (tools + tokens::count(&body.to_string()));
        }
        match self.options.format {
            Format::Json => terminal::print_json(json!({"requests": requests, "tokens": tokens}))?,
            Format::Text => terminal::print(format_args!(
                "{}, with about {tokens} input tokens ({}). Each search or look-up of the model adds a request.\n",
                counted(requests, "request"),
                tokens::ENCODING
            ))?,
        }
        Ok(Verdict::Fine)
    }

    fn ask(
        &self,
        suite: &Suite,
        questions: &Questions<'_>,
        setup: &RequestSetup,
        endpoint: &Endpoint,
        path: &Path,
    ) -> Outcome {
        let Questions { current, previous } = questions;
        let distinct = questions.distinct();
        let runner = Runner {
            endpoint,
            setup,
            repeats: self.options.repeats.into(),
            concurrency: self.options.concurrency.into(),
            retries: self.options.retries,
        };
        // With `--only` it has a journal of its own, so that it cannot use up a whole run's answers.
        let only = self.options.only.join(" ");
        let (journal, mut answers) =
            Journal::open(path, &format!("{}{}{only}", endpoint.identity, setup.model))?;
        let failures = runner.run(&distinct, &mut answers, &journal)?;
        let result = |one: &Question<'_>| CaseResult::new(&one.case, &answers[&one.key]);
        let run = Run::new(setup, suite, current.iter().map(result).collect());

        let keys = distinct.iter().map(|one| &one.key);
        if !failures.is_empty() {
            for (cause, count) in failures {
                let requests = counted(count, "request");
                terminal::note(format_args!("{requests} failed: {cause}"));
            }
            let answered: usize = keys.map(|key| answers[key].len()).sum();
            let missing = distinct.len() * runner.repeats - answered;
            if answered > 0 {
                self.print(&Report::new(&run, missing, None))?;
            }
            return Err(Failure::new(format!(
                "the run lacks {}, so {} was not written; the same command asks only for what is missing",
                counted(missing, "answer"),
                path.display()
            )));
        }
        // A part of the cases must not take the place of a whole run.
        let is_whole = self.options.only.is_empty();
        if is_whole {
            Results::record(path, &run)?;
        }
        let used = keys.map(|key| (key.clone(), answers[key].clone()));
        journal.remove(used.collect())?;
        let comparison = self.options.base.as_ref().map(|revision| {
            let before = Vec::from_iter(previous.iter().map(|one| one.as_ref().map(result)));
            Comparison::new(revision, &before, &run.cases)
        });
        self.print(&Report::new(&run, 0, comparison.as_ref()))?;
        if is_whole {
            terminal::note(format_args!("wrote {}", path.display()));
        }
        let usual_floor = if comparison.is_some() { 0.0 } else { 100.0 };
        let got_worse = comparison.is_some_and(|comparison| comparison.has_regression());
        let is_low = Score::of(&run.cases).is_below(self.fail_under.unwrap_or(usual_floor));
        Ok(Verdict::findings_if(got_worse || is_low))
    }

    fn base_source(&self) -> Result<Option<Source>, Failure> {
        let Some(revision) = &self.options.base else {
            return Ok(None);
        };
        let earlier = revision::read(revision, &self.contract.file)?;
        if earlier.is_none() {
            let path = self.contract.file.display();
            terminal::note(format_args!("note: {path} does not exist at {revision}"));
        }
        Ok(earlier.map(|file| file.source))
    }

    fn print(&self, report: &Report<'_>) -> Result<(), Failure> {
        match self.options.format {
            Format::Text => terminal::print(report.to_text()),
            Format::Json => terminal::print_json(format_args!("{:#}", json!(report))),
        }
    }

    fn check(
        &self,
        source: &Source,
        stored: &Results,
        path: &Path,
        system: Option<&str>,
    ) -> Outcome {
        let contract = contract::require(source)?;
        let mut lines = Vec::new();
        let mut is_stale = stored.runs.is_empty();
        let mut is_low = false;
        if stored.runs.is_empty() {
            lines.push(format!("no results in {}", path.display()));
        }
        for run in &stored.runs {
            let suite = Suite::new(contract.clone(), run.provider.provider())?;
            let changes = check::changes(run, &suite, system);
            let score = Score::of(&run.cases);
            if !changes.is_empty() {
                is_stale = true;
                lines.push(format!("{}: out of date", run.title()));
                lines.extend(changes.iter().map(|change| format!("  {change}")));
                continue;
            }
            let missed = self.fail_under.filter(|floor| score.is_below(*floor));
            is_low |= missed.is_some();
            lines.push(format!(
                "{}: up to date, {} of {} right{}",
                run.title(),
                score.right_arguments,
                counted(score.answers, "answer"),
                missed.map_or(String::new(), |floor| format!(", which is under {floor}%"))
            ));
        }
        if is_stale {
            let advice = "Run `toolpact eval --url URL --model MODEL`, and commit the results.";
            lines.push(advice.to_owned());
        }
        terminal::print(terminal::lines(lines))?;
        Ok(Verdict::findings_if(is_stale || is_low))
    }
}

/// Line endings are made alike, so that every checkout agrees on the text.
fn system_prompt(path: &Path) -> Result<String, Failure> {
    let source = contract::read(path)?;
    Ok(source.text().replace("\r\n", "\n").trim().to_owned())
}
