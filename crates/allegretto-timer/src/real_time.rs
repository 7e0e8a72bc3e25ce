//! The system's clock, and the head start that a waiter takes on it.
//!
//! After a sleep the processor's caches are cold, and posting and taking one tick costs several
//! microseconds. So a waiter that has only a moment left to spin does that work early, as of the
//! deadline, and then waits for the deadline to come. Every reading of the clock waits for it too, on
//! any thread, so none shows the future or a time before a tick that was posted.
//!
//! A head start needs no ending: it is over when its time has come.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::sys::Instant;
use crate::time::Time;

#[derive(Debug)]
pub(crate) struct RealTime {
    origin: Instant,
    /// The latest time that any thread has taken a head start to, in nanoseconds.
    ahead_to: AtomicU64,
}

impl RealTime {
    pub(crate) fn new() -> Self {
        Self { origin: Instant::now(), ahead_to: AtomicU64::new(0) }
    }

    /// The true time, once any head start is over.
    pub(crate) fn now(&self) -> Time {
        let ahead_to = Time::from_nanos(self.ahead_to.load(SeqCst));
        loop {
            let now = Time::ZERO + self.origin.elapsed();
            if now >= ahead_to {
                return now;
            }
            std::hint::spin_loop();
        }
    }

    /// Gives a time of at least `deadline` without waiting. It must be only microseconds away.
    pub(crate) fn head_start(&self, deadline: Time) -> Time {
        let earlier = Time::from_nanos(self.ahead_to.fetch_max(deadline.as_nanos(), SeqCst));
        (Time::ZERO + self.origin.elapsed()).max(deadline).max(earlier)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_head_start_gives_its_time_at_once_and_never_goes_back() {
        let (time, deadline) = (RealTime::new(), Time::ZERO + Duration::from_secs(600));
        assert_eq!([time.head_start(deadline), time.head_start(Time::ZERO)], [deadline; 2]);
    }

    #[test]
    fn no_thread_reads_the_clock_until_a_head_start_is_over() {
        let time = RealTime::new();
        for other_thread in [true, false] {
            let deadline = time.head_start(time.now() + Duration::from_millis(20));
            let seen = match other_thread {
                true => std::thread::scope(|scope| scope.spawn(|| time.now()).join().unwrap()),
                false => time.now(),
            };
            assert!(deadline <= seen && seen <= Time::ZERO + time.origin.elapsed());
        }
    }
}
