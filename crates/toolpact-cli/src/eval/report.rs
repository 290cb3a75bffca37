//! Formats a run as text or JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use toolpact_schema::{Json, quoted};

use super::{
    compare::{Comparison, Measure, Trend},
    judge::{Answer, AnswerGrade},
    results::{CaseResult, Run, Score, Wrong},
};
use crate::terminal::{self, counted};

const NO_TOOL: &str = "(no tool)";

/// With fewer, not even a case that goes from always right to never right is beyond chance.
const REPEATS_FOR_ONE_CASE: usize = 5;

/// A run with its totals and its comparison with the base, ready to print.
#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    #[serde(flatten)]
    run: &'a Run,
    total: Score,
    confusions: Vec<Confusion<'a>>,
    unanswered: usize,
    base: Option<&'a Comparison>,
}

/// How often one tool was called where others were expected. `None` stands for no tool.
#[derive(Serialize)]
struct Confusion<'a> {
    expected: Vec<Option<&'a str>>,
    called: Option<&'a str>,
    count: usize,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, unanswered: usize, base: Option<&'a Comparison>) -> Self {
        Self {
            version: 1,
            run,
            total: Score::of(&run.cases),
            confusions: confusions(&run.cases),
            unanswered,
            base,
        }
    }

    pub fn to_text(&self) -> String {
        let cases = counted(self.run.cases.len(), "case");
        let answers = counted(self.total.answers, "answer");
        let title = format!("{}: {cases}, {answers}", self.run.title());
        let confusions = self.confusions.iter().map(|confusion| {
            let expected = either(&confusion.expected);
            let called = either(&[confusion.called]);
            format!("  {expected} -> {called}: {}", confusion.count)
        });
        let mistakes = self.run.cases.iter().flat_map(mistakes);
        let mut sections = vec![
            vec![title],
            self.table(),
            headed("Confused (expected -> called):", confusions),
            headed("Wrong answers:", mistakes),
        ];
        sections.extend(self.base.map(comparison));
        sections.retain(|lines| !lines.is_empty());
        Vec::from_iter(sections.iter().map(terminal::lines)).join("\n")
    }

    fn table(&self) -> Vec<String> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for case in &self.run.cases {
            groups.entry(expected_tools(case)).or_default().push(case);
        }
        let row = |(tools, cases): (Vec<_>, _)| (either(&tools), Score::of(cases));
        let mut rows: Vec<_> = groups.into_iter().map(row).collect();
        rows.push(("(all)".to_owned(), self.total));
        let width = rows.iter().map(|(name, _)| name.chars().count()).max();
        let width = width.unwrap_or_default();
        let heads = "right tool  accepted arguments  right arguments  steps";
        let mut lines = vec![format!("{:width$}  {heads}", "")];
        for (name, score) in rows {
            let share = |count: usize| format!("{count}/{}", score.answers);
            lines.push(format!(
                "{name:width$}  {:>10}  {:>18}  {:>15}  {:>5.1}",
                share(score.right_tool),
                share(score.accepted_arguments),
                share(score.right_arguments),
                score.steps as f64 / score.answers.max(1) as f64
            ));
        }
        lines
    }
}

fn headed(head: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    if !lines.is_empty() {
        lines.insert(0, head.to_owned());
    }
    lines
}

fn expected_tools(case: &CaseResult) -> Vec<Option<&str>> {
    let mut tools = Vec::from_iter(case.expected.iter().map(|one| one.tool.as_deref()));
    tools.dedup();
    tools
}

fn either(tools: &[Option<&str>]) -> String {
    let names: Vec<_> = tools.iter().map(|tool| tool.unwrap_or(NO_TOOL)).collect();
    names.join(" or ")
}

/// The most frequent first.
fn confusions(cases: &[CaseResult]) -> Vec<Confusion<'_>> {
    let mut counts = BTreeMap::new();
    for case in cases {
        let expected = expected_tools(case);
        let all_wrong = case.wrong.iter();
        for wrong in all_wrong.filter(|wrong| wrong.answer.grade == AnswerGrade::WrongTool) {
            let calls = &wrong.answer.calls;
            let mut called: BTreeSet<_> = calls.iter().map(|call| Some(&*call.tool)).collect();
            if calls.is_empty() {
                called.insert(wrong.answer.steps.last().map(String::as_str));
            }
            for tool in called.into_iter().filter(|tool| !expected.contains(tool)) {
                *counts.entry((expected.clone(), tool)).or_default() += wrong.count;
            }
        }
    }
    let confusion = |((expected, called), count)| Confusion {
        expected,
        called,
        count,
    };
    let mut all: Vec<_> = counts.into_iter().map(confusion).collect();
    all.sort_by_key(|confusion| std::cmp::Reverse(confusion.count));
    all
}

fn mistakes(case: &CaseResult) -> Vec<String> {
    if case.wrong.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("  {}", quoted(&case.prompt))];
    lines.extend(case.expected.iter().map(|expected| match &expected.tool {
        Some(tool) => format!("    expected {tool} {}", expected.arguments),
        None => "    expected no call".to_owned(),
    }));
    for Wrong { count, answer } in &case.wrong {
        let mut line = format!("    {count} of {}: ", case.score.answers);
        line.extend(answer.steps.iter().map(|step| format!("{step}, then ")));
        line += &described(answer);
        if let Some(words) = answer.said.as_deref() {
            line += &format!(", and said {}", Json::from(words));
        }
        lines.push(line);
    }
    lines
}

fn described(answer: &Answer) -> String {
    let calls = answer.calls.iter().map(|call| match &call.refusal {
        Some(refusal) => format!("{} {}, refused: {refusal}", call.tool, call.arguments),
        None => format!("{} {}", call.tool, call.arguments),
    });
    match answer.grade {
        AnswerGrade::CutShort => "cut short, as by a token limit".to_owned(),
        AnswerGrade::NoAnswer => "no answer: empty, refused or filtered".to_owned(),
        AnswerGrade::RejectedCall => "a call that the server rejected as invalid".to_owned(),
        _ if answer.calls.is_empty() => "no call".to_owned(),
        _ => calls.collect::<Vec<_>>().join(", then "),
    }
}

fn comparison(base: &Comparison) -> Vec<String> {
    let Comparison { before, after, .. } = base;
    let mut lines = vec![format!(
        "Since {}: right tool {} -> {}, right arguments {} -> {}, of {}",
        base.revision,
        before.right_tool,
        after.right_tool,
        before.right_arguments,
        after.right_arguments,
        counted(after.answers, "answer")
    )];
    lines.extend(base.changes.iter().map(|change| {
        let verdict = match change.verdict {
            Trend::Worse => "worse",
            Trend::Better => "better",
            Trend::WithinNoise => "within noise",
        };
        let measure = match change.measure {
            Measure::RightTool => "right tool",
            Measure::RightArguments => "right arguments",
        };
        let prompt = change.prompt.as_deref();
        let subject = prompt.map_or("all cases".to_owned(), quoted);
        let p = match change.p {
            ..0.0001 => "< 0.0001".to_owned(),
            p => format!("= {p:.4}"),
        };
        format!(
            "  {verdict}: {subject}: {measure} {} -> {} of {} (p {p})",
            change.before, change.after, change.answers
        )
    }));
    lines.extend(base.not_compared.iter().map(|prompt| {
        let prompt = quoted(prompt);
        format!("  not compared: {prompt}: the base has no right answer to it")
    }));
    let mut changes = base.changes.iter();
    if changes.any(|change| change.prompt.is_some() && change.answers < REPEATS_FOR_ONE_CASE) {
        lines.push(format!(
            "  With fewer than {REPEATS_FOR_ONE_CASE} repeats, no single case can be told from noise."
        ));
    }
    lines
}
