//! Counts each tool's runs and failures, and holds calls to their limits.

use std::{
    collections::BTreeMap,
    future::poll_fn,
    sync::Mutex,
    task::{Poll, Waker},
};

use serde::{Deserialize, Serialize};
use toolpact_manifest::Policy;

use super::futures::locked;
use crate::result::Failure;

/// How much of its limits a tool has used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    invocations: u64,
    exceptions: u64,
}

impl Usage {
    /// The calls that reached the handler, or the application for a declaration-only tool.
    pub fn invocations(&self) -> u64 {
        self.invocations
    }

    /// Those that gave an error, panicked or timed out.
    pub fn exceptions(&self) -> u64 {
        self.exceptions
    }

    pub(super) fn count_invocation(&mut self) {
        self.invocations = self.invocations.saturating_add(1);
    }

    fn count_exceptions(&mut self, count: u64) {
        self.exceptions = self.exceptions.saturating_add(count);
    }

    fn check(self, policy: &Policy) -> Result<(), Failure> {
        match (policy.max_invocations, policy.max_invocation_exceptions) {
            (Some(limit), _) if self.invocations >= limit => Err(Failure::InvocationLimit(limit)),
            (_, Some(limit)) if self.exceptions >= limit => Err(Failure::ExceptionLimit(limit)),
            _ => Ok(()),
        }
    }
}

/// The counts of each tool, by its name.
#[derive(Default)]
pub(super) struct Counters(Mutex<BTreeMap<String, Counter>>);

/// One tool's usage, its running calls, and the tasks that wait for one of those to end.
#[derive(Default)]
struct Counter {
    usage: Usage,
    running: u64,
    waiting: Vec<Waker>,
}

impl Counters {
    /// What was counted under a name that is an alias now counts for the tool.
    pub(super) fn restored(
        usage: BTreeMap<String, Usage>,
        current_name: impl Fn(&str) -> String,
    ) -> Self {
        let counters = Self::default();
        for (tool, stored) in usage {
            counters.update(&current_name(&tool), |Counter { usage, .. }| {
                usage.invocations = usage.invocations.saturating_add(stored.invocations);
                usage.count_exceptions(stored.exceptions);
            });
        }
        counters
    }

    fn update<T>(&self, tool: &str, change: impl FnOnce(&mut Counter) -> T) -> T {
        let mut counters = locked(&self.0);
        match counters.get_mut(tool) {
            Some(counter) => change(counter),
            None => change(counters.entry(tool.to_owned()).or_default()),
        }
    }

    /// For a change that may let a waiting call go on.
    fn release(&self, tool: &str, change: impl FnOnce(&mut Counter)) {
        let waiting = self.update(tool, |counter| {
            change(counter);
            std::mem::take(&mut counter.waiting)
        });
        waiting.into_iter().for_each(Waker::wake);
    }

    pub(super) fn usage(&self, tool: &str) -> Usage {
        let usage = locked(&self.0).get(tool).map(|counter| counter.usage);
        usage.unwrap_or_default()
    }

    pub(super) fn all(&self) -> BTreeMap<String, Usage> {
        locked(&self.0)
            .iter()
            .map(|(tool, counter)| (tool.clone(), counter.usage))
            .collect()
    }

    pub(super) fn reset(&self, tool: &str) {
        self.release(tool, |counter| counter.usage = Usage::default());
    }

    /// Whether a call could run now, without counting one.
    pub(super) fn check(&self, tool: &str, policy: &Policy) -> Result<(), Failure> {
        self.usage(tool).check(policy)
    }

    /// Counts a call that the application will run.
    pub(super) fn count_external_call(&self, tool: &str, policy: &Policy) -> Result<(), Failure> {
        self.update(tool, |counter| {
            counter.usage.check(policy)?;
            counter.usage.count_invocation();
            Ok(())
        })
    }

    /// For a call that a stored state counted, and that then did not run.
    pub(super) fn uncount_invocation(&self, tool: &str) {
        self.release(tool, |counter| {
            counter.usage.invocations = counter.usage.invocations.saturating_sub(1)
        });
    }

    pub(super) fn count_exception(&self, tool: &str) {
        self.release(tool, |counter| counter.usage.count_exceptions(1));
    }

    /// Counts a call before it runs. Any running call may yet fail, so this waits while they could
    /// use up the failures that are left.
    pub(super) async fn reserve<'a>(
        &'a self,
        tool: &'a str,
        policy: &Policy,
    ) -> Result<Reservation<'a>, Failure> {
        let try_reserve = |counter: &mut Counter, waker: &Waker| {
            counter.usage.check(policy)?;
            let at_worst = counter.usage.exceptions.saturating_add(counter.running);
            let limit = policy.max_invocation_exceptions;
            if limit.is_some_and(|limit| at_worst >= limit) {
                if !counter.waiting.iter().any(|other| other.will_wake(waker)) {
                    counter.waiting.push(waker.clone());
                }
                return Poll::Pending;
            }
            counter.usage.count_invocation();
            counter.running += 1;
            Poll::Ready(Ok::<_, Failure>(()))
        };
        poll_fn(|cx| self.update(tool, |counter| try_reserve(counter, cx.waker()))).await?;
        Ok(Reservation {
            counters: self,
            tool,
            has_failed: false,
        })
    }
}

/// A call that is counted as running. Dropping it lets a waiting call start, also when the call is
/// cancelled.
pub(super) struct Reservation<'a> {
    counters: &'a Counters,
    tool: &'a str,
    has_failed: bool,
}

impl Reservation<'_> {
    pub(super) fn finish(mut self, has_failed: bool) {
        self.has_failed = has_failed;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.counters.release(self.tool, |counter| {
            counter.running -= 1;
            counter.usage.count_exceptions(self.has_failed.into());
        });
    }
}
