//! What got better and worse since the base contract.

use std::{cmp::Ordering, iter::zip};

use serde::Serialize;

use super::{
    results::{CaseResult, Score},
    statistics::{Contingency, test_drop, threshold},
};

/// The scores of the base contract against those of the current one.
#[derive(Serialize)]
pub struct Comparison {
    pub revision: String,
    /// Of the cases that both contracts have an answer to.
    pub before: Score,
    pub after: Score,
    pub changes: Vec<ScoreChange>,
    /// The prompts to which the base contract has no right answer.
    pub not_compared: Vec<String>,
}

/// A count that differs between the contracts.
#[derive(Serialize)]
pub struct ScoreChange {
    /// `None` for all cases together.
    pub prompt: Option<String>,
    pub measure: Measure,
    pub answers: usize,
    pub before: usize,
    pub after: usize,
    pub p: f64,
    pub verdict: Trend,
}

/// Which count of a score is compared.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    RightTool,
    RightArguments,
}

/// The direction of a change in score, if it is significant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Worse,
    Better,
    WithinNoise,
}

impl Comparison {
    /// Each case of `cases` has as many answers as its counterpart in `base`.
    pub fn new(revision: &str, base: &[Option<CaseResult>], cases: &[CaseResult]) -> Self {
        let mut scores = Vec::new();
        let mut compared = Vec::new();
        let mut not_compared = Vec::new();
        for (before, after) in zip(base, cases) {
            if let Some(before) = before {
                scores.push((after.prompt.as_str(), before.score, after.score));
                compared.push(after);
            } else {
                not_compared.push(after.prompt.clone());
            }
        }
        Self {
            revision: revision.to_owned(),
            before: Score::of(base.iter().flatten()),
            after: Score::of(compared),
            changes: changes(&scores),
            not_compared,
        }
    }

    pub fn has_regression(&self) -> bool {
        self.changes.iter().any(|one| one.verdict == Trend::Worse)
    }
}

/// A prompt with its scores before and after.
type Scores<'a> = (&'a str, Score, Score);

fn changes(scores: &[Scores<'_>]) -> Vec<ScoreChange> {
    let together = (scores.len() > 1).then_some((None, scores));
    let singly = scores.chunks(1).map(|one| (Some(one[0].0), one));
    let mut subjects = Vec::new();
    for (prompt, cases) in together.into_iter().chain(singly) {
        let tool = tables(cases, |score| score.right_tool);
        let arguments = tables(cases, |score| score.right_arguments);
        // Where the arguments always follow the tool, the two measures are one test.
        let arguments = (arguments != tool).then_some(arguments);
        subjects.push((prompt, Measure::RightTool, tool));
        subjects.extend(arguments.map(|tables| (prompt, Measure::RightArguments, tables)));
    }
    let tests = |orient: fn(Contingency) -> Contingency| {
        let test = |tables: &[Contingency]| test_drop(tables.iter().copied().map(orient));
        let tests = Vec::from_iter(subjects.iter().map(|(.., tables)| test(tables)));
        (threshold(&tests), tests)
    };
    let drops = tests(|table| table);
    let rises = tests(Contingency::reversed);
    let mut changes = Vec::new();
    for (index, (prompt, measure, tables)) in subjects.iter().enumerate() {
        let sum = |count: fn(&Contingency) -> usize| tables.iter().map(count).sum::<usize>();
        let before = sum(|table| table.before);
        let after = sum(|table| table.after);
        let (trend, (threshold, tests)) = match after.cmp(&before) {
            Ordering::Less => (Trend::Worse, &drops),
            Ordering::Greater => (Trend::Better, &rises),
            Ordering::Equal => continue,
        };
        let p = tests[index].p;
        changes.push(ScoreChange {
            prompt: prompt.map(str::to_owned),
            measure: *measure,
            answers: sum(|table| table.answers),
            before,
            after,
            p,
            verdict: if p <= *threshold {
                trend
            } else {
                Trend::WithinNoise
            },
        });
    }
    changes.sort_by_key(|change| change.verdict);
    changes
}

fn tables(cases: &[Scores<'_>], count: fn(&Score) -> usize) -> Vec<Contingency> {
    let table = |(_, before, after): &Scores<'_>| Contingency {
        answers: after.answers,
        before: count(before),
        after: count(after),
    };
    cases.iter().map(table).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNS: usize = 1000;

    /// In how many simulated runs something is called worse. Each case has its chances of the
    /// right tool, before and after.
    fn alarms(cases: &[(f64, f64)]) -> usize {
        let mut random = fastrand::Rng::with_seed(5);
        let mut score = |chance| {
            let right_tool = (0..10).filter(|_| random.f64() < chance).count();
            let right_arguments = (0..right_tool).filter(|_| random.f64() < 0.9).count();
            Score {
                answers: 10,
                right_tool,
                accepted_arguments: right_tool,
                right_arguments,
                steps: 0,
            }
        };
        let is_alarm = |_: &usize| {
            let scores: Vec<_> = cases
                .iter()
                .map(|(before, after)| ("", score(*before), score(*after)))
                .collect();
            changes(&scores)
                .iter()
                .any(|change| change.verdict == Trend::Worse)
        };
        (0..RUNS).filter(is_alarm).count()
    }

    #[test]
    fn noise_is_called_worse_in_at_most_one_run_of_a_hundred() {
        let mixed = [0.3, 0.5, 0.7, 0.9, 1.0].map(|chance| (chance, chance));
        for cases in [vec![(0.5, 0.5)], vec![(0.5, 0.5); 20], mixed.repeat(4)] {
            let alarms = alarms(&cases);
            assert!(alarms <= RUNS / 100, "{alarms} for {cases:?}");
        }
    }

    #[test]
    fn one_broken_case_is_found_and_so_is_a_drop_spread_over_all() {
        let mut one = vec![(0.95, 0.95); 20];
        one[7] = (1.0, 0.1);
        for cases in [one, vec![(0.95, 0.75); 20]] {
            let alarms = alarms(&cases);
            assert!(alarms >= RUNS * 9 / 10, "{alarms} for {cases:?}");
        }
    }
}
