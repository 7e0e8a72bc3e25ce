//! Task wakers that a test can watch.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::task::{Wake, Waker};

pub(crate) struct Callback<F>(pub(crate) F);

impl<F: Fn()> Wake for Callback<F> {
    fn wake(self: Arc<Self>) {
        self.0();
    }
}

pub(crate) fn waker(call: impl Fn() + Send + Sync + 'static) -> Waker {
    Arc::new(Callback(call)).into()
}

/// A waker, and a function that says how often it was called since the last time.
pub(crate) fn counting_waker() -> (Waker, impl Fn() -> u32) {
    let calls = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&calls);
    (waker(move || _ = counter.fetch_add(1, SeqCst)), move || calls.swap(0, SeqCst))
}
