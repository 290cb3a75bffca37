//! Asks every question the wanted number of times, a few at once, with retries.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Condvar, Mutex, MutexGuard, mpsc},
    thread,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    digest,
    endpoint::{Endpoint, Remedy, Trouble},
    journal::{Answers, Journal},
    judge::{Answer, judge},
    request::Setup,
    suite::{Case, Suite},
};
use crate::{exit::Failure, terminal};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);

/// After this many requests in a row have failed for good, the server is taken to be down.
const MOST_FAILURES_IN_A_ROW: usize = 5;

/// A case of one contract.
pub struct Question<'a> {
    pub suite: &'a Suite,
    pub case: Case,
    /// Equal for questions that are asked and judged alike, which then share their answers.
    pub key: String,
}

impl<'a> Question<'a> {
    pub fn new(suite: &'a Suite, case: Case, setup: &Setup) -> Self {
        let expected = serde_json::json!(case.stored_expected());
        let key = digest(format!("{}{expected}{}", setup.body(&case), suite.rules));
        Self { suite, case, key }
    }
}

pub struct Runner<'a> {
    pub endpoint: &'a Endpoint,
    pub setup: &'a Setup,
    pub repeats: usize,
    pub concurrency: usize,
    pub retries: u32,
}

impl Runner<'_> {
    /// Fills `answers` up to `repeats` for each question. Gives the causes of the requests that
    /// brought none, with their counts.
    pub fn run(
        &self,
        questions: &[&Question<'_>],
        answers: &mut Answers,
        journal: &Journal,
    ) -> Result<BTreeMap<String, usize>, Failure> {
        let (jobs, reused) = self.jobs(questions, answers);
        if reused > 0 {
            terminal::note(format_args!(
                "note: going on from {} in {}; delete it to start again",
                terminal::counted(reused, "answer"),
                journal.path().display()
            ));
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} answers, {eta} left {msg}");
        let bar = ProgressBar::new(jobs.len() as u64).with_style(style.expect("it is well formed"));
        bar.enable_steady_tick(Duration::from_millis(250));
        let workers = self.concurrency.min(jobs.len());
        let (queue, gate) = (Mutex::new(jobs.into_iter()), Gate::new());
        let (sender, receiver) = mpsc::channel();
        let mut failures = BTreeMap::new();
        let outcome = thread::scope(|scope| {
            for sender in vec![sender; workers] {
                let (queue, gate, bar) = (&queue, &gate, &bar);
                let next = move || queue.lock().expect("no worker panics").next();
                scope.spawn(move || {
                    while let Some(question) = next()
                        && let Some(result) = self.ask(question, gate, bar)
                        && sender.send((question, result)).is_ok()
                    {}
                });
            }
            for (question, result) in receiver {
                bar.inc(1);
                match result {
                    Ok(answer) => {
                        (journal.add(&question.key, &answer)).inspect_err(|_| gate.close())?;
                        let key = question.key.clone();
                        answers.entry(key).or_default().push(answer);
                    }
                    Err(cause) => *failures.entry(cause).or_default() += 1,
                }
            }
            Ok(())
        });
        bar.finish_and_clear();
        outcome.map(|()| failures)
    }

    /// Round by round, so that a server that changes during the run affects both contracts alike.
    fn jobs<'q>(
        &self,
        questions: &[&'q Question<'q>],
        answers: &mut Answers,
    ) -> (Vec<&'q Question<'q>>, usize) {
        let mut seen = HashSet::new();
        let mut distinct = Vec::new();
        for question in questions.iter().filter(|one| seen.insert(&one.key)) {
            let known = answers.entry(question.key.clone()).or_default();
            known.truncate(self.repeats);
            distinct.push((*question, known.len()));
        }
        let round = |round| distinct.iter().filter(move |(_, known)| *known <= round);
        let jobs = (0..self.repeats).flat_map(round).map(|(job, _)| *job);
        let reused = distinct.iter().map(|(_, known)| known).sum();
        (jobs.collect(), reused)
    }

    /// `None` if the run has been given up.
    fn ask(
        &self,
        question: &Question<'_>,
        gate: &Gate,
        bar: &ProgressBar,
    ) -> Option<Result<Answer, String>> {
        let body = self.setup.body(&question.case).to_string();
        let (mut attempt, mut backoff) = (0, Duration::ZERO);
        loop {
            gate.pass(backoff)?;
            let Trouble { mut cause, remedy } = match self.attempt(question, &body) {
                Ok(answer) => {
                    gate.state().failures_in_a_row = 0;
                    bar.set_message("");
                    return Some(Ok(answer));
                }
                Err(trouble) => trouble,
            };
            let may_retry = match remedy {
                Remedy::Retry => {
                    let longest = LONGEST_BACKOFF.min(FIRST_BACKOFF * (1 << attempt.min(10)));
                    backoff = longest.mul_f64(0.5 + fastrand::f64() / 2.0);
                    true
                }
                Remedy::RetryAfter(wait) if wait <= LONGEST_RETRY_AFTER => {
                    backoff = Duration::ZERO;
                    gate.hold(wait);
                    true
                }
                Remedy::RetryAfter(wait) => {
                    cause += &format!(" (the server asks to wait {} s)", wait.as_secs());
                    gate.close();
                    false
                }
                Remedy::Stop => {
                    gate.close();
                    false
                }
                Remedy::Skip => false,
            };
            if !may_retry || attempt == self.retries {
                gate.count_failure();
                return Some(Err(cause));
            }
            bar.set_message("(retrying)");
            attempt += 1;
        }
    }

    fn attempt(&self, question: &Question<'_>, body: &str) -> Result<Answer, Trouble> {
        let (response, secrets) = (self.endpoint.post(body)?, &self.endpoint.secrets);
        judge(question.suite, &question.case, &response, secrets).map_err(|error| Trouble {
            cause: secrets.excerpt(&error.to_string()),
            remedy: Remedy::Retry,
        })
    }
}

/// What every request passes first. A rate limit holds all workers, since it is on the key.
struct Gate {
    state: Mutex<GateState>,
    closing: Condvar,
}

struct GateState {
    opens: Instant,
    closed: bool,
    failures_in_a_row: usize,
}

impl Gate {
    fn new() -> Self {
        let state = GateState {
            opens: Instant::now(),
            closed: false,
            failures_in_a_row: 0,
        };
        Self {
            state: Mutex::new(state),
            closing: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, GateState> {
        self.state.lock().expect("no worker panics")
    }

    /// Waits at least `backoff`. `None` once the gate is closed for good.
    fn pass(&self, backoff: Duration) -> Option<()> {
        let earliest = Instant::now() + backoff;
        let mut state = self.state();
        while !state.closed {
            let wait = (state.opens.max(earliest)).saturating_duration_since(Instant::now());
            if wait.is_zero() {
                return Some(());
            }
            (state, _) = (self.closing.wait_timeout(state, wait)).expect("no worker panics");
        }
        None
    }

    fn hold(&self, wait: Duration) {
        let mut state = self.state();
        state.opens = state.opens.max(Instant::now() + wait);
    }

    fn count_failure(&self) {
        let mut state = self.state();
        state.failures_in_a_row += 1;
        if state.failures_in_a_row >= MOST_FAILURES_IN_A_ROW {
            drop(state);
            self.close();
        }
    }

    fn close(&self) {
        self.state().closed = true;
        self.closing.notify_all();
    }
}
