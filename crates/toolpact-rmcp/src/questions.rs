//! The approvals that wait for a reply, within a fixed room and time.

use std::{sync::Mutex, time::Duration};

use indexmap::IndexMap;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::Instant,
};
use toolpact::{ConversationState, Pending};
use uuid::Uuid;

use crate::locked;

pub(crate) const TIME_TO_ANSWER: Duration = Duration::from_secs(15 * 60);

/// Room is counted in units of argument text, of which every question takes at least one.
const UNIT_BYTES: usize = 64 * 1024;
const ROOM: usize = 1024;

/// A call whose request has been answered with `input_required`.
pub(crate) struct Question {
    pub(crate) key: Option<String>,
    pub(crate) state: ConversationState,
}

struct Kept {
    question: Question,
    units: usize,
    expires: Instant,
}

pub(crate) struct Questions {
    /// By token, oldest first. The client holds only the token, so it can alter nothing.
    kept: Mutex<IndexMap<String, Kept>>,
    /// The room for questions whose request stays open.
    open: Semaphore,
}

fn units(pending: &Pending) -> usize {
    (pending.arguments().len() + pending.call().arguments().len()) / UNIT_BYTES + 1
}

impl Default for Questions {
    fn default() -> Self {
        Self {
            kept: Mutex::default(),
            open: Semaphore::new(ROOM),
        }
    }
}

impl Questions {
    /// Gives the question's token. The oldest questions make room.
    pub(crate) fn keep(&self, question: Question, pending: &Pending) -> String {
        let units = units(pending);
        let now = Instant::now();
        let mut kept = locked(&self.kept);
        let mut taken = units + kept.values().map(|old| old.units).sum::<usize>();
        kept.retain(|_, old| {
            let stays = taken <= ROOM && now < old.expires;
            if !stays {
                taken -= old.units;
            }
            stays
        });
        let token = Uuid::new_v4().to_string();
        let expires = now + TIME_TO_ANSWER;
        kept.insert(
            token.clone(),
            Kept {
                question,
                units,
                expires,
            },
        );
        token
    }

    /// Gives a question once.
    pub(crate) fn take(&self, token: &str) -> Option<Question> {
        let kept = locked(&self.kept).shift_remove(token)?;
        (Instant::now() < kept.expires).then_some(kept.question)
    }

    /// Room for a question that is asked within its request, if there is any.
    pub(crate) fn open(&self, pending: &Pending) -> Option<SemaphorePermit<'_>> {
        self.open
            .try_acquire_many(units(pending).try_into().ok()?)
            .ok()
    }
}
