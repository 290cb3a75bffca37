//! Asks every question the wanted number of times, a few at once, with retries.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Condvar, Mutex, MutexGuard, mpsc},
    thread,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use toolpact_schema::Json;

use super::{
    endpoint::{Endpoint, Recovery, RequestError},
    follow_up::Trial,
    journal::{Answers, Journal},
    judge::{Answer, judge},
    questions::Question,
    request::RequestSetup,
};
use crate::{exit::Failure, terminal};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);

/// After this many requests in a row have failed for good, the server is taken to be down.
const MAX_FAILURES_IN_A_ROW: usize = 5;

/// Sends the questions to the endpoint from a pool of threads.
pub struct Runner<'a> {
    pub endpoint: &'a Endpoint,
    pub setup: &'a RequestSetup,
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
        let queue = Mutex::new(jobs.into_iter());
        let throttle = Throttle::new();
        let (sender, receiver) = mpsc::channel();
        let mut failures = BTreeMap::new();
        let outcome = thread::scope(|scope| {
            for sender in vec![sender; workers] {
                let queue = &queue;
                let throttle = &throttle;
                let bar = &bar;
                let next = move || queue.lock().expect("no worker panics").next();
                scope.spawn(move || {
                    while let Some(question) = next()
                        && let Some(result) = self.ask(question, throttle, bar)
                        && sender.send((question, result)).is_ok()
                    {}
                });
            }
            for (question, result) in receiver {
                bar.inc(1);
                match result {
                    Ok(answer) => {
                        journal
                            .add(&question.key, &answer)
                            .inspect_err(|_| throttle.close())?;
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
        throttle: &Throttle,
        bar: &ProgressBar,
    ) -> Option<Result<Answer, String>> {
        let body = self.setup.body(&question.case);
        let mut attempt = 0;
        let mut backoff = Duration::ZERO;
        loop {
            throttle.wait_turn(backoff)?;
            let RequestError {
                mut cause,
                recovery,
            } = match self.attempt(question, &body) {
                Ok(answer) => {
                    throttle.state().failures_in_a_row = 0;
                    bar.set_message("");
                    return Some(Ok(answer));
                }
                Err(error) => error,
            };
            let may_retry = match recovery {
                Recovery::Retry => {
                    let longest = MAX_BACKOFF.min(FIRST_BACKOFF * (1 << attempt.min(10)));
                    backoff = longest.mul_f64(0.5 + fastrand::f64() / 2.0);
                    true
                }
                Recovery::RetryAfter(wait) if wait <= MAX_RETRY_AFTER => {
                    backoff = Duration::ZERO;
                    throttle.pause(wait);
                    true
                }
                Recovery::RetryAfter(wait) => {
                    cause += &format!(" (the server asks to wait {} s)", wait.as_secs());
                    throttle.close();
                    false
                }
                Recovery::Stop => {
                    throttle.close();
                    false
                }
                Recovery::Skip => false,
            };
            if !may_retry || attempt == self.retries {
                throttle.count_failure();
                return Some(Err(cause));
            }
            bar.set_message("(retrying)");
            attempt += 1;
        }
    }

    fn attempt(&self, question: &Question<'_>, body: &Json) -> Result<Answer, RequestError> {
        let mut trial = Trial::new(question.suite, &question.case, body.clone());
        let mut response = self.endpoint.post(&body.to_string())?;
        while trial.follow(&response).is_some() {
            response = self.endpoint.post(&trial.request.to_string())?;
        }
        let secrets = &self.endpoint.secrets;
        let answer = judge(question.suite, &question.case, &response, secrets);
        answer
            .map(|answer| Answer {
                steps: trial.steps,
                ..answer
            })
            .map_err(|error| RequestError {
                cause: secrets.excerpt(&error.to_string()),
                recovery: Recovery::Retry,
            })
    }
}

/// Pauses or stops all workers together, since a rate limit applies to the whole key.
struct Throttle {
    state: Mutex<ThrottleState>,
    closing: Condvar,
}

/// When requests may resume, and whether the run has been given up.
struct ThrottleState {
    resumes_at: Instant,
    closed: bool,
    failures_in_a_row: usize,
}

impl Throttle {
    fn new() -> Self {
        let state = ThrottleState {
            resumes_at: Instant::now(),
            closed: false,
            failures_in_a_row: 0,
        };
        Self {
            state: Mutex::new(state),
            closing: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, ThrottleState> {
        self.state.lock().expect("no worker panics")
    }

    /// Waits at least `backoff`. `None` once the gate is closed for good.
    fn wait_turn(&self, backoff: Duration) -> Option<()> {
        let earliest = Instant::now() + backoff;
        let mut state = self.state();
        while !state.closed {
            let deadline = state.resumes_at.max(earliest);
            let wait = deadline.saturating_duration_since(Instant::now());
            if wait.is_zero() {
                return Some(());
            }
            let woken = self.closing.wait_timeout(state, wait);
            (state, _) = woken.expect("no worker panics");
        }
        None
    }

    fn pause(&self, wait: Duration) {
        let mut state = self.state();
        state.resumes_at = state.resumes_at.max(Instant::now() + wait);
    }

    fn count_failure(&self) {
        let mut state = self.state();
        state.failures_in_a_row += 1;
        if state.failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
            drop(state);
            self.close();
        }
    }

    fn close(&self) {
        self.state().closed = true;
        self.closing.notify_all();
    }
}
