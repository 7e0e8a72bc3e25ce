//! One wait: blocking on the queue, and pumping the backend in between.

use std::time::Duration;

use super::{Lifeline, Live};
use crate::tuning::Watch;
use crate::turn::{Entry, Turn};
use crate::{Backend, Handle, NextInput, Pump, Stop};

/// How often to look at what cannot wake the loop, when nothing is urgent.
const SLOW_POLL: Duration = Duration::from_millis(100);

/// How long a wait between back-to-back frames takes on a manual clock, so that time moves on.
const MANUAL_FRAME: Duration = Duration::from_millis(1);

/// What the game's half wants from a wait.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    /// Return at once, even with nothing.
    pub(crate) hurry: bool,
    pub(crate) fast_forward: bool,
    /// The only timer whose tick will satisfy the game.
    pub(crate) awaited: Option<usize>,
}

impl<T> Live<T> {
    /// Waits until there is something to put in `turn`. It may return with a head start on the clock.
    pub(crate) fn gather(&mut self, turn: &mut Turn<T>, demand: Demand) -> Result<(), Stop> {
        self.cursor.update(&mut *self.backend);
        // The wait that reached the time limit let the game have its last ticks.
        if self.handle.is_quitting()
            && Duration::from_micros(turn.times.elapsed + 1) > self.limits.quit_after
        {
            turn.entries.push(Entry::Quit);
            return Ok(());
        }
        loop {
            let eager = self.frames.is_eager();
            if eager
                && self.clock.is_manual()
                && self.frames.is_spinning(self.clock.now(), demand.hurry)
            {
                self.check_patience()?;
                self.clock.stall(MANUAL_FRAME);
            }
            if eager || demand.hurry {
                self.pump();
            } else if !self.starve(demand.awaited)? {
                self.block();
            }
            self.collect(turn, demand);
            if eager || demand.hurry || !turn.entries.is_empty() {
                return Ok(());
            }
            self.queue.end_head_start();
        }
    }

    /// Waits out what is left of a head start. Call between the turn's last work and the game's first.
    pub(crate) fn hand_over(&mut self) {
        let now = self.queue.end_head_start();
        for (timer, deadline) in self.arrived.drain(..) {
            self.timers[timer].lateness.record(now - deadline);
        }
    }

    /// Keeps the window alive during a long job, and says whether the job should go on.
    pub(crate) fn pump_while_loading(&mut self) -> bool {
        let earlier = self.pumped.len();
        self.pump();
        self.pumped.extract_if(earlier.., |event| event.is_command()).for_each(drop);
        // The loading screen and the cursor cannot wait for the turn that will take these events.
        for &event in &self.pumped {
            self.focus.apply(event);
            self.cursor.idle &= !event.is_mouse_activity();
        }
        self.cursor.update(&mut *self.backend);
        if self.pumped.iter().any(|&event| self.is_quit(event)) || self.is_out_of_time() {
            self.handle.quit();
        }
        !self.handle.is_quitting()
    }

    pub(super) fn pump(&mut self) {
        let input = Pump::new(&self.clock, self.start.0, &mut self.pumped);
        look_outside(&mut *self.backend, input, &mut self.limits.lifeline, &self.handle);
    }

    fn block(&mut self) {
        let Self {
            clock, queue, backend, pumped, handle, limits, watch, start: (start, _), ..
        } = self;
        let mut limit = *start + limits.quit_after;
        let mut interval = if limits.lifeline.is_attached() { SLOW_POLL } else { Duration::MAX };
        match backend.next_input() {
            NextInput::At(elapsed) => limit = limit.min(*start + elapsed),
            NextInput::Never => {}
            NextInput::Unknown if self.focus.is_dormant() => {
                interval = SLOW_POLL.max(limits.pump_interval)
            }
            NextInput::Unknown => interval = interval.min(limits.pump_interval),
        }
        queue.wait_polling_ahead(limit, interval, || {
            let input = Pump::new(clock, *start, pumped);
            look_outside(&mut **backend, input, &mut limits.lifeline, handle);
            !pumped.is_empty() || handle.is_calling() || watch.as_ref().is_some_and(Watch::has_news)
        });
    }
}

/// Looks at all that cannot wake the queue. Not a method, since a wait has the queue borrowed.
fn look_outside(
    backend: &mut dyn Backend,
    mut input: Pump<'_>,
    lifeline: &mut Lifeline,
    handle: &Handle,
) {
    backend.pump(&mut input);
    if lifeline.is_cut(input.clock()) {
        handle.quit();
    }
}
