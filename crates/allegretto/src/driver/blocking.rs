//! The blocking driver: it sleeps on the queue, and looks outside in between.

use allegretto_timer::Time;

use super::{Driver, Source};
use crate::stop::Stop;
use crate::timer_table::TimerTable;
use crate::turn::{Turn, WaitRequest};

impl<T> Driver<T> {
    /// Fills `turn`, and says whether it did. Only a poll in a replay can come back without one.
    pub(crate) fn next_turn(
        &mut self,
        timers: &mut TimerTable,
        request: WaitRequest,
        turn: &mut Turn<T>,
    ) -> Result<bool, Stop> {
        let may_block = match &self.source {
            Source::Live(_) => !request.is_poll,
            Source::Playback(playback) => !request.is_poll || playback.makes_polls_wait(),
        };
        if let Source::Live(live) = &self.source {
            // A guard may have been dropped since the last turn.
            self.outside.update_cursor(live.core().mouse_is_idle());
        }
        loop {
            let wake = self.wake(timers, request);
            self.pass_time_between_frames(request)?;
            if !may_block || wake.at == Time::ZERO {
                self.outside.look();
            } else if self.check_deadlock(timers, request, wake)? {
                self.queue.wait_polling(wake.at, wake.look_every, || self.outside.look());
            }
            let ready = self.try_turn(timers, request, turn)?;
            if ready || !may_block {
                return Ok(ready);
            }
        }
    }
}
