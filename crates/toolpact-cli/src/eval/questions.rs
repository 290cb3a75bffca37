//! The cases that a run asks.

use std::{collections::HashSet, iter::zip};

use toolpact_schema::unknown_tool;

use super::{
    digest,
    request::RequestSetup,
    suite::{Case, Suite},
};
use crate::exit::Failure;

/// A case of one contract.
pub struct Question<'a> {
    pub suite: &'a Suite,
    pub case: Case,
    /// Equal for questions that are asked and judged alike, which then share their answers.
    pub key: String,
}

/// A contract's questions, and for each its counterpart in the base.
pub struct Questions<'a> {
    pub current: Vec<Question<'a>>,
    pub previous: Vec<Option<Question<'a>>>,
}

impl<'a> Questions<'a> {
    /// Unless `only` is empty, it names the tools whose cases are asked.
    pub fn new(
        suite: &'a Suite,
        base: Option<&'a Suite>,
        setup: &RequestSetup,
        only: &[String],
    ) -> Result<Self, Failure> {
        let mut wanted = Vec::new();
        for name in only {
            let names = suite.tools().iter().map(|tool| tool.name.as_str());
            let unknown = || Failure::new(unknown_tool(name, names));
            let tool = suite.tool(name).ok_or_else(unknown)?;
            wanted.push(Some(tool.name.clone()));
        }
        let mut cases = suite.cases();
        cases.retain(|case| {
            wanted.is_empty() || case.expected.iter().any(|one| wanted.contains(&one.tool))
        });
        if cases.is_empty() || suite.tools().is_empty() {
            return Err(Failure::new(
                "there is nothing to try; give a tool `examples` with a `prompt`, or write `cases`",
            ));
        }
        let question = |suite: &'a Suite, case: Case| {
            let expected = serde_json::json!(case.stored_expected());
            let key = digest(format!("{}{expected}{}", setup.body(&case), suite.rules));
            Question { suite, case, key }
        };
        let counterpart = |case: &Case| Some(question(base?, base?.counterpart(case)?));
        Ok(Self {
            previous: cases.iter().map(counterpart).collect(),
            current: Vec::from_iter(cases.into_iter().map(|case| question(suite, case))),
        })
    }

    /// One question for each key. Each counterpart comes right before its question.
    pub fn distinct(&self) -> Vec<&Question<'a>> {
        let pairs = zip(&self.previous, &self.current);
        let all = pairs.flat_map(|(previous, current)| previous.iter().chain([current]));
        let mut seen = HashSet::new();
        all.filter(|question| seen.insert(&question.key)).collect()
    }
}
