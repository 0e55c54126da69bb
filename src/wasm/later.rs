//! Marks what a run's first step does not need. The build moves code that is reached only through here into a file of
//! its own, which JavaScript must load before it calls any of it (`loadLater`).

use std::future::poll_fn;
use std::pin::pin;

/// scripts/split-wasm.mjs finds each instance of this by its name.
#[inline(never)]
pub fn later<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub async fn polled_later<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| later(|| work.as_mut().poll(context))).await
}
