//! Asks every question the wanted number of times, a few at once, with retries.

use std::{
    collections::BTreeMap,
    sync::{Condvar, Mutex, MutexGuard, mpsc},
    thread,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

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
    /// Fills `answers` up to `repeats` for each of the distinct `questions`. Gives the causes of
    /// the requests that brought none, with their counts.
    pub fn run(
        &self,
        questions: &[&Question<'_>],
        answers: &mut Answers,
        journal: &Journal,
    ) -> Result<BTreeMap<String, usize>, Failure> {
        let mut reused = 0;
        for question in questions {
            let known = answers.entry(question.key.clone()).or_default();
            known.truncate(self.repeats);
            reused += known.len();
        }
        // Round by round, so that a server that changes during the run affects both contracts alike.
        let mut jobs: Vec<&Question<'_>> = Vec::new();
        for round in 0..self.repeats {
            let is_open = |question: &&&Question<'_>| answers[&question.key].len() <= round;
            jobs.extend(questions.iter().filter(is_open));
        }
        if reused > 0 {
            terminal::note(format_args!(
                "note: going on from {} in {}; delete it to start again",
                terminal::counted(reused, "answer"),
                journal.path.display()
            ));
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} answers, {eta} left {msg}");
        let bar = ProgressBar::new(jobs.len() as u64).with_style(style.expect("it is well formed"));
        bar.enable_steady_tick(Duration::from_millis(250));
        let workers = self.concurrency.min(jobs.len());
        let queue = Mutex::new(jobs.into_iter());
        let throttle = Throttle::default();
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

    /// `None` if the run has been given up.
    fn ask(
        &self,
        question: &Question<'_>,
        throttle: &Throttle,
        bar: &ProgressBar,
    ) -> Option<Result<Answer, String>> {
        let mut attempt = 0;
        let mut backoff = Duration::ZERO;
        loop {
            throttle.wait_turn(backoff)?;
            let mut error = match self.attempt(question) {
                Ok(answer) => {
                    throttle.state().failures_in_a_row = 0;
                    bar.set_message("");
                    return Some(Ok(answer));
                }
                Err(error) => error,
            };
            let may_retry = match error.recovery {
                Recovery::Retry(None) => {
                    let longest = MAX_BACKOFF.min(FIRST_BACKOFF * (1 << attempt.min(10)));
                    backoff = longest.mul_f64(0.5 + fastrand::f64() / 2.0);
                    true
                }
                Recovery::Retry(Some(wait)) if wait <= MAX_RETRY_AFTER => {
                    backoff = Duration::ZERO;
                    throttle.pause(wait);
                    true
                }
                Recovery::Retry(Some(wait)) => {
                    error.cause += &format!(" (the server asks to wait {} s)", wait.as_secs());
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
                return Some(Err(error.cause));
            }
            bar.set_message("(retrying)");
            attempt += 1;
        }
    }

    fn attempt(&self, question: &Question<'_>) -> Result<Answer, RequestError> {
        let Question { suite, case, .. } = question;
        let mut trial = Trial::new(suite, case, self.setup.body(case));
        let response = loop {
            let response = self.endpoint.post(&trial.request.to_string())?;
            if trial.follow(&response).is_none() {
                break response;
            }
        };
        let secrets = &self.endpoint.secrets;
        let mut answer = judge(suite, case, &response, secrets).map_err(|error| RequestError {
            cause: secrets.excerpt(&error.to_string()),
            recovery: Recovery::Retry(None),
        })?;
        answer.steps = trial.steps;
        Ok(answer)
    }
}

/// Pauses or stops all workers together, since a rate limit applies to the whole key.
#[derive(Default)]
struct Throttle {
    state: Mutex<ThrottleState>,
    closing: Condvar,
}

/// When requests may resume, and whether the run has been given up.
#[derive(Default)]
struct ThrottleState {
    resumes_at: Option<Instant>,
    closed: bool,
    failures_in_a_row: usize,
}

impl Throttle {
    fn state(&self) -> MutexGuard<'_, ThrottleState> {
        self.state.lock().expect("no worker panics")
    }

    /// Waits at least `backoff`. `None` once the gate is closed for good.
    fn wait_turn(&self, backoff: Duration) -> Option<()> {
        let earliest = Instant::now() + backoff;
        let mut state = self.state();
        while !state.closed {
            let deadline = state.resumes_at.unwrap_or(earliest).max(earliest);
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
        state.resumes_at = state.resumes_at.max(Some(Instant::now() + wait));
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
