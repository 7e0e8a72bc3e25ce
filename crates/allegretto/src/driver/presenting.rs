//! A game's presents: timing them, and holding one back until its moment.

use allegretto_timer::Time;

use super::{Driver, Source};
use crate::report::Report;
use crate::sys;
use crate::timer_table::TimerTable;

impl<T> Driver<T> {
    /// Runs the present of frame `number`.
    pub(crate) fn present<R>(
        &mut self,
        number: u64,
        timers: &TimerTable,
        present: impl FnOnce() -> R,
    ) -> R {
        let Source::Live(live) = &mut self.source else { return present() };
        if sys::IS_BROWSER {
            // A page may not wait, and what it draws appears only after its callback has returned.
            return present();
        }
        let clock = timers.clock();
        let ready = clock.now();
        let hand_over = live.core().hand_over_at(ready);
        if hand_over > ready {
            // No event may end this wait early, so it is on a queue that has no source.
            self.empty_queue.set_spin_budget(self.queue.spin_budget());
            self.empty_queue.wait_until(hand_over);
        }
        let called = clock.now();
        let result = present();
        live.core_mut().presented(number, [ready, called, clock.now()], timers, &self.queue);
        result
    }

    /// Takes the time at which frame `number` really appeared.
    pub(crate) fn shown(&mut self, number: u64, time: Time, timers: &TimerTable) {
        if let Source::Live(live) = &mut self.source {
            live.core_mut().shown(number, time, timers, &self.queue);
        }
    }

    /// Fills in what a report says about the display. A replay knows nothing of it.
    pub(crate) fn describe_display(&self, report: &mut Report) {
        if let Source::Live(live) = &self.source {
            live.core().describe_display(report);
        }
    }
}
