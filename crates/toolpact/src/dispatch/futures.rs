//! The three combinators that dispatch needs, on any executor. futures-util has them too, and
//! would add four crates to every user's program.

use std::{
    any::Any,
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind},
    pin::{Pin, pin},
    sync::{Mutex, MutexGuard, PoisonError},
    task::Poll,
    time::Duration,
};

use futures_timer::Delay;

use crate::{output::Output, result::Failure, tool_error::ToolError};

pub(super) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A handler at work: what `Box::pin(async move { .. })` gives.
pub type Running<'a, T = Output> = Pin<Box<dyn Future<Output = Result<T, ToolError>> + Send + 'a>>;

/// No user's code runs under our locks, so a poisoned one still holds whole data.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload: Box<dyn Any + Send>| {
        let message = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str));
        Failure::Panic(message.unwrap_or("no message").to_owned())
    })
}

/// Ends `future` when it panics, or when `timeout` has passed.
pub(super) async fn with_timeout_and_catch<T>(
    future: impl Future<Output = T>,
    timeout: Option<Duration>,
) -> Result<T, Failure> {
    let mut future = pin!(Some(future));
    let mut timer = timeout.map(|limit| (limit, Delay::new(limit)));
    let ended = poll_fn(|cx| {
        if let Some(Poll::Ready(value)) =
            catch_panic(|| Some(future.as_mut().as_pin_mut()?.poll(cx)))?
        {
            return Poll::Ready(Ok(value));
        }
        match &mut timer {
            Some((limit, delay)) => Pin::new(delay)
                .poll(cx)
                .map(|()| Err(Failure::Timeout(*limit))),
            None => Poll::Pending,
        }
    })
    .await;
    // A handler that is cut short runs its destructors here, and they may panic too.
    let _ = catch_panic(|| future.set(None));
    ended
}

/// Runs all at once, and gives the values in order.
pub(super) async fn join_all<F: Future>(futures: Vec<F>) -> Vec<F::Output> {
    let mut work: Vec<_> = futures
        .into_iter()
        .map(|future| (Box::pin(future), None))
        .collect();
    poll_fn(|cx| {
        let mut state = Poll::Ready(());
        for (future, value) in work.iter_mut().filter(|(_, value)| value.is_none()) {
            match future.as_mut().poll(cx) {
                Poll::Ready(ready) => *value = Some(ready),
                Poll::Pending => state = Poll::Pending,
            }
        }
        state
    })
    .await;
    work.into_iter().filter_map(|(_, value)| value).collect()
}
