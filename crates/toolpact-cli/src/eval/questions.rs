//! The cases that a run asks.

use toolpact_schema::unknown_tool;

use super::{
    digest::digest,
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

impl<'a> Question<'a> {
    fn new(suite: &'a Suite, case: Case, setup: &RequestSetup) -> Self {
        let expected = serde_json::json!(case.stored_expected());
        let key = digest(format!("{}{expected}{}", setup.body(&case), suite.rules));
        Self { suite, case, key }
    }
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
            let tool = suite
                .tool(name)
                .ok_or_else(|| Failure::new(unknown_tool(name, names)))?;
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
        let previous = cases
            .iter()
            .map(|case| Some(Question::new(base?, base?.counterpart(case)?, setup)))
            .collect();
        let current = cases
            .into_iter()
            .map(|case| Question::new(suite, case, setup));
        Ok(Self {
            current: current.collect(),
            previous,
        })
    }

    /// Each counterpart comes right before its question.
    pub fn all(&self) -> Vec<&Question<'a>> {
        let both = self.current.iter().zip(&self.previous);
        both.flat_map(|(current, previous)| previous.iter().chain([current]))
            .collect()
    }
}
