//! The hosted driver: something else sleeps, and is told for how long.

use std::task::Waker;
use std::time::Duration;

use allegretto_timer::Time;

use super::{Driver, Source};
use crate::timer_table::TimerTable;
use crate::turn::WaitRequest;

impl<T> Driver<T> {
    /// How long a host may sleep before it polls. `None` means until `waker` is called.
    pub(crate) fn next_wake(
        &mut self,
        timers: &TimerTable,
        request: WaitRequest,
        waker: &Waker,
    ) -> Option<Duration> {
        if let Source::Playback(playback) = &mut self.source {
            playback.set_hosted();
        }
        // The queue gets the waker first, so that whatever happens after the checks below calls it.
        let next_event = self.queue.next_wake(waker);
        self.outside.look_before_sleeping();
        if self.outside.has_news() {
            return Some(Duration::ZERO);
        }
        let wake = self.wake(timers, request);
        let at = wake.at.min(self.outside.last_look() + wake.look_every);
        let own = (at != Time::MAX).then(|| at - self.clock().now());
        let own = own.map(|own| own.max(self.time_between_hosted_frames(request)));
        next_event.into_iter().chain(own).min()
    }
}
