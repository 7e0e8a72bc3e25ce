//! The system's clock, and the head start that a waiter takes on it.
//!
//! After a sleep the processor's caches are cold, and posting and taking one tick costs several
//! microseconds. So a waiter that has only a moment left to spin moves its own reading of the clock
//! to the deadline, does that work, and then waits for the real clock to arrive. Any other thread that
//! reads the clock meanwhile waits for that too, so none can see the future, or time going back.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use crate::Time;

thread_local! {
    /// The time that this thread has moved ahead to.
    static OWN_LEAD: Cell<Time> = const { Cell::new(Time::ZERO) };
}

#[derive(Debug)]
pub(crate) struct RealTime {
    origin: Instant,
    /// The latest time that any thread has moved ahead to, in nanoseconds.
    lead: AtomicU64,
}

impl RealTime {
    pub(crate) fn new() -> Self {
        Self { origin: Instant::now(), lead: AtomicU64::new(0) }
    }

    pub(crate) fn now(&self) -> Time {
        let lead = Time::from_nanos(self.lead.load(SeqCst));
        loop {
            let now = Time::ZERO + self.origin.elapsed();
            if now >= lead {
                return now;
            }
            if OWN_LEAD.get() == lead {
                return lead;
            }
            std::hint::spin_loop();
        }
    }

    /// Makes it `time` for this thread, which must be only microseconds away.
    pub(crate) fn begin_head_start(&self, time: Time) {
        OWN_LEAD.set(time);
        self.lead.fetch_max(time.as_nanos(), SeqCst);
    }

    /// Waits until the time that this thread has seen has really come, and gives the time.
    pub(crate) fn end_head_start(&self) -> Time {
        OWN_LEAD.set(Time::ZERO);
        self.now()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_head_start_is_the_time_for_its_own_thread_at_once() {
        let (time, lead) = (RealTime::new(), Time::ZERO + Duration::from_secs(60));
        time.begin_head_start(lead);
        assert_eq!(time.now(), lead);
    }

    #[test]
    fn a_head_start_is_seen_by_no_other_thread_and_ends_on_time() {
        let time = RealTime::new();
        let really = || Time::ZERO + time.origin.elapsed();
        for other_thread in [true, false] {
            let lead = time.now() + Duration::from_millis(20);
            time.begin_head_start(lead);
            let seen = match other_thread {
                true => std::thread::scope(|scope| scope.spawn(|| time.now()).join().unwrap()),
                false => time.end_head_start(),
            };
            assert!(lead <= seen && seen <= really());
        }
    }
}
