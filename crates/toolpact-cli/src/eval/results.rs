//! The results file. It holds no time, URL or order of arrival, so equal answers give equal bytes.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact_contract::decode;

use super::{
    digest,
    judge::{Answer, AnswerGrade},
    lock::ResultsLock,
    request::{Protocol, RequestSetup},
    suite::{Case, StoredExpected, Suite},
};
use crate::{
    exit::Failure,
    files::{read_if_any, real_path, write_whole},
    terminal::json_lines,
};

const VERSION: u64 = 1;

/// The contents of the results file.
#[derive(Serialize, Deserialize)]
pub struct Results {
    version: u64,
    /// One for each provider and model.
    pub runs: Vec<Run>,
}

/// The results of one model on all cases.
#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub provider: Protocol,
    pub model: String,
    pub settings: BTreeMap<String, Value>,
    /// A digest of the system prompt.
    pub system: Option<String>,
    /// A digest of each declaration, to name the tools that have changed.
    pub tools: BTreeMap<String, String>,
    /// A digest of what the read-only tools answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look_ups: Option<String>,
    pub cases: Vec<CaseResult>,
}

/// The score and the wrong answers of one case.
#[derive(Clone, Serialize, Deserialize)]
pub struct CaseResult {
    pub prompt: String,
    /// A digest of the history, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<String>,
    pub expected: Vec<StoredExpected>,
    pub shown: String,
    #[serde(flatten)]
    pub score: Score,
    pub wrong: Vec<Wrong>,
}

/// Counts of answers, each a subset of the one before, and the steps that all of them took.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Score {
    pub answers: usize,
    pub right_tool: usize,
    pub accepted_arguments: usize,
    pub right_arguments: usize,
    #[serde(default)]
    pub steps: usize,
}

/// A wrong answer and how often it was given.
#[derive(Clone, Serialize, Deserialize)]
pub struct Wrong {
    pub count: usize,
    #[serde(flatten)]
    pub answer: Answer,
}

impl Score {
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let mut sum = Self::default();
        for CaseResult { score, .. } in cases {
            sum.answers = sum.answers.saturating_add(score.answers);
            sum.right_tool = sum.right_tool.saturating_add(score.right_tool);
            sum.accepted_arguments = sum
                .accepted_arguments
                .saturating_add(score.accepted_arguments);
            sum.right_arguments = sum.right_arguments.saturating_add(score.right_arguments);
            sum.steps = sum.steps.saturating_add(score.steps);
        }
        sum
    }

    pub fn is_below(self, percent: f64) -> bool {
        (self.right_arguments as f64) * 100.0 < percent * self.answers as f64
    }
}

impl CaseResult {
    pub fn new(case: &Case, answers: &[Answer]) -> Self {
        let at_least = |grade| answers.iter().filter(|one| one.grade >= grade).count();
        let mut counts = BTreeMap::new();
        for answer in answers.iter().filter(|one| one.grade != AnswerGrade::Right) {
            *counts.entry(answer.clone()).or_default() += 1;
        }
        let wrong = |(answer, count)| Wrong { count, answer };
        Self {
            prompt: case.prompt.clone(),
            history: case.history_digest(),
            expected: case.stored_expected(),
            shown: case.shown.clone(),
            score: Score {
                answers: answers.len(),
                right_tool: at_least(AnswerGrade::RefusedArguments),
                accepted_arguments: at_least(AnswerGrade::OtherArguments),
                right_arguments: at_least(AnswerGrade::Right),
                steps: answers.iter().map(|answer| answer.steps.len()).sum(),
            },
            wrong: counts.into_iter().map(wrong).collect(),
        }
    }
}

impl Run {
    pub fn new(setup: &RequestSetup, suite: &Suite, cases: Vec<CaseResult>) -> Self {
        Self {
            provider: setup.protocol,
            model: setup.model.clone(),
            settings: setup.settings.clone(),
            system: setup.system.as_ref().map(digest),
            tools: suite.digests().collect(),
            look_ups: Some(suite.look_ups.clone()),
            cases,
        }
    }

    pub fn title(&self) -> String {
        format!("{} ({})", self.model, self.provider.provider())
    }
}

impl Results {
    /// Without runs if there is no such file.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let failure = |cause: String| Failure::reading(path.display(), cause);
        let bytes = read_if_any(path)?;
        let text = decode(&bytes).map_err(|cause| failure(cause.to_string()))?;
        if text.trim().is_empty() {
            return Ok(Self {
                version: VERSION,
                runs: Vec::new(),
            });
        }
        let damaged = |cause: serde_json::Error| {
            failure(format!(
                "it is not a results file ({cause}); after a merge conflict, keep either side and run `toolpact eval` again"
            ))
        };
        let json: Value = serde_json::from_str(&text).map_err(damaged)?;
        match json["version"].as_u64() {
            Some(other) if other != VERSION => Err(failure(format!(
                "it has version {other}, and this toolpact reads version {VERSION}"
            ))),
            _ => serde_json::from_str(&text).map_err(damaged),
        }
    }

    /// Replaces the run of the same provider and model. The file is read here, and not before the
    /// requests, so that the runs that finished meanwhile stay.
    pub fn record(path: &Path, run: &Run) -> Result<(), Failure> {
        let _lock = ResultsLock::acquire(path)?;
        let mut results = Self::read(path)?;
        let key = |run: &Run| (run.provider, run.model.clone());
        results.runs.retain(|other| key(other) != key(run));
        results.runs.push(run.clone());
        results.runs.sort_by_key(key);
        let json = serde_json::to_string_pretty(&results).expect("its keys are text");
        // The file is reviewed, and holds what a model wrote.
        let text = json_lines(&json);
        // A link stays one, and its target is replaced.
        write_whole(&real_path(path), &text).map_err(|cause| Failure::writing_file(path, &cause))
    }
}
