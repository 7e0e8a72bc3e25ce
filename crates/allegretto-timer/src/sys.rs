//! All that differs between systems: reading the time, sleeping, threads and the scheduler.
//!
//! No other module has a `cfg` for a system, or calls the standard library for any of these.

#[cfg(target_os = "linux")]
mod linux;

use std::io;
pub(crate) use std::thread::{ThreadId, sleep};
use std::time::Duration;
pub(crate) use std::time::Instant;

use parking_lot::{Condvar, MutexGuard};

/// A running thread of ours.
#[derive(Debug)]
pub(crate) struct Thread(std::thread::JoinHandle<()>);

impl Thread {
    pub(crate) fn spawn(name: &str, run: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        std::thread::Builder::new().name(name.into()).spawn(run).map(Self)
    }

    pub(crate) fn join(self) {
        // If the thread panicked, that has been printed already.
        let _ = self.0.join();
    }
}

pub(crate) fn current_thread() -> ThreadId {
    std::thread::current().id()
}

/// Releases the lock and sleeps, until `alarm` is notified or for about `timeout`.
pub(crate) fn sleep_unlocked<T>(alarm: &Condvar, lock: &mut MutexGuard<'_, T>, timeout: Duration) {
    alarm.wait_for(lock, timeout);
}

/// Sleeps for `timeout` as precisely as the system can, unless woken. Says whether the time ran out.
///
/// `park` blocks for at most the time given, and says whether that ran out. `is_woken` says without
/// blocking whether `park` would end at once.
pub(crate) fn sleep_precisely(
    timeout: Duration,
    park: impl FnOnce(Duration) -> bool,
    is_woken: impl Fn() -> bool,
) -> bool {
    const WINDOWS_TICK: Duration = Duration::from_millis(16);
    const WINDOWS_SLICE: Duration = Duration::from_millis(1);

    #[cfg(target_os = "linux")]
    linux::minimize_timer_slack();
    if !cfg!(windows) {
        return park(timeout);
    }
    // Windows rounds a parked thread's timeout up to the system tick, while `sleep` is precise.
    let start = Instant::now();
    let mut undisturbed = park(timeout.saturating_sub(WINDOWS_TICK));
    while undisturbed && start.elapsed() < timeout {
        sleep(timeout.saturating_sub(start.elapsed()).min(WINDOWS_SLICE));
        undisturbed = !is_woken();
    }
    undisturbed
}

/// Asks Linux to give the calling thread a 100 µs scheduler slice. Call it on the thread that
/// waits, before the loop.
///
/// A thread with a shorter slice than the running one may take the core as soon as it wakes, so far
/// fewer ticks are very late on a busy machine. Its share of the processor stays the same: long
/// work is cut into more pieces. It needs no privilege, and keeps the thread's nice value and
/// policy. Threads that this one starts later inherit the slice. Asking again changes nothing.
///
/// ```
/// if let Err(error) = allegretto_timer::request_short_slice() {
///     println!("keeping the usual slice: {error}");
/// }
/// ```
///
/// # Errors
///
/// [`Unsupported`](io::ErrorKind::Unsupported) on other systems, on kernels that ignore the request
/// (those before 6.12), and for a thread with a real-time or idle policy. Otherwise the system's
/// own error, as when a sandbox forbids the call.
#[doc(alias = "sched_setattr")]
pub fn request_short_slice() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if linux::shorten_slice()? {
        return Ok(());
    }
    Err(io::Error::new(
        io::ErrorKind::Unsupported,
        "a short slice needs Linux 6.12 or later, and a thread with the normal or batch policy",
    ))
}
