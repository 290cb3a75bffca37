//! Asks a `conditional` tool's rule about a call. While the rule is awaited, a copy of the call waits for it.

use std::{
    future::poll_fn,
    sync::{Arc, Mutex},
    task::{Poll, Waker},
};

use super::futures::locked;
use crate::call::ToolCall;

/// The calls whose rule is being awaited, each with the arguments that an approver would be shown.
#[derive(Debug, Default)]
pub(super) struct Rulings(Mutex<Vec<(ToolCall, Arc<Mutex<Ruling>>)>>);

#[derive(Debug, Default)]
struct Ruling {
    /// Whether the call runs without approval. `None` until that is known.
    runs: Option<bool>,
    copies: Vec<Waker>,
}

/// The right to ask the rule about a call, until it is dropped.
pub(super) struct RulingGuard<'a> {
    rulings: &'a Rulings,
    ruling: Arc<Mutex<Ruling>>,
    /// Set this if the call goes on to run.
    pub(super) runs: bool,
}

impl Rulings {
    /// `None` if an earlier copy of `call` was being ruled on, and has gone on to run.
    pub(super) async fn begin(&self, call: ToolCall) -> Option<RulingGuard<'_>> {
        loop {
            let earlier = {
                let mut rulings = locked(&self.0);
                let Some((_, earlier)) = rulings.iter().find(|(other, _)| *other == call) else {
                    let ruling = Arc::<Mutex<Ruling>>::default();
                    rulings.push((call, ruling.clone()));
                    return Some(RulingGuard {
                        rulings: self,
                        ruling,
                        runs: false,
                    });
                };
                earlier.clone()
            };
            let has_run = poll_fn(|cx| {
                let mut ruling = locked(&earlier);
                ruling.copies.push(cx.waker().clone());
                ruling.runs.map_or(Poll::Pending, Poll::Ready)
            });
            if has_run.await {
                return None;
            }
        }
    }
}

impl Drop for RulingGuard<'_> {
    fn drop(&mut self) {
        locked(&self.rulings.0).retain(|(_, ruling)| !Arc::ptr_eq(ruling, &self.ruling));
        let ended = Ruling {
            runs: Some(self.runs),
            copies: Vec::new(),
        };
        let ruling = std::mem::replace(&mut *locked(&self.ruling), ended);
        ruling.copies.into_iter().for_each(Waker::wake);
    }
}
