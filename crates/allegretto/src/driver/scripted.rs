//! The scripted driver: what a wait on a manual clock needs, so that a test never hangs.

use std::thread;
use std::time::Duration;

use allegretto_timer::Time;
use web_time::Instant;

use super::{Driver, Source, Wake};
use crate::stop::Stop;
use crate::sys;
use crate::timer_table::TimerTable;
use crate::turn::WaitRequest;

/// How long a wait between back-to-back frames takes, so that time moves on.
const FRAME_TIME: Duration = Duration::from_millis(1);

/// How much real time another thread gets to end the wait.
const GRACE: Duration = Duration::from_secs(5);

/// How much real time to leave to other threads between two looks at what they have done.
const NAP: Duration = Duration::from_micros(200);

impl<T> Driver<T> {
    /// Moves a manual clock on if frames would otherwise follow each other at one instant.
    pub(super) fn pass_time_between_frames(&mut self, request: WaitRequest) -> Result<(), Stop> {
        if self.is_spinning(request.is_in_a_hurry()) {
            self.check_patience()?;
            self.clock().stall(FRAME_TIME);
        }
        Ok(())
    }

    /// The time that a blocking wait would pass between frames, and the host's poll will not.
    pub(super) fn time_between_hosted_frames(&self, request: WaitRequest) -> Duration {
        let host_must_pass_it = self.is_spinning(request.is_behind) && !self.is_spinning(true);
        if host_must_pass_it { FRAME_TIME } else { Duration::ZERO }
    }

    /// Fails if blocking would never end. Says whether there is still a reason to block.
    pub(super) fn check_deadlock(
        &mut self,
        timers: &TimerTable,
        request: WaitRequest,
        wake: Wake,
    ) -> Result<bool, Stop> {
        if !self.clock().is_manual() {
            let cause = "winit or the browser owns the loop, so no input comes during a wait; \
                         return to it instead";
            return if self.must_return_to_host {
                Err(Stop::Starved(cause.into()))
            } else {
                Ok(true)
            };
        }
        if let Source::Playback(playback) = &self.source {
            let awaits_thread = !sys::IS_BROWSER && playback.awaits_thread();
            if awaits_thread {
                thread::sleep(NAP);
                self.outside.look();
            }
            return Ok(!awaits_thread);
        }
        if self.outside.has_time_limit() {
            return Ok(true);
        }
        self.check_patience()?;
        let mut since = None;
        while let Some(cause) = self.dead_end(timers, request, wake) {
            // Read first: a thread that has gone has said all that it will.
            let alone =
                sys::IS_BROWSER || (!self.handle().has_clones() && !self.queue.has_event_sources());
            if self.outside.look() || !self.queue.is_empty() {
                return Ok(false);
            }
            if alone || since.get_or_insert_with(Instant::now).elapsed() > GRACE {
                return Err(Stop::Starved(format!("{cause}, and no input is left")));
            }
            thread::sleep(NAP);
        }
        Ok(true)
    }

    fn is_spinning(&self, in_a_hurry: bool) -> bool {
        let Source::Live(live) = &self.source else { return false };
        self.clock().is_manual() && live.core().is_spinning(self.clock().now(), in_a_hurry)
    }

    fn check_patience(&self) -> Result<(), Stop> {
        if self.outside.is_out_of_patience() {
            let cause = "it is still running a minute after its script ended";
            return Err(Stop::Starved(cause.into()));
        }
        Ok(())
    }

    /// Why neither time nor the backend can end the wait, if that is so.
    fn dead_end(&self, timers: &TimerTable, request: WaitRequest, wake: Wake) -> Option<String> {
        let is_due = wake.at != Time::MAX && wake.at <= self.clock().now();
        if is_due || !self.outside.has_no_more_input() {
            return None;
        }
        let Some(awaited) = request.awaited else {
            let nothing_is_due = wake.at == Time::MAX && self.queue.next_deadline().is_none();
            return nothing_is_due.then(|| "no timer is running".into());
        };
        let row = &timers[awaited];
        let name = row.timer.name();
        if !row.timer.is_started() {
            Some(format!("timer \"{name}\" is stopped"))
        } else if row.flag.is_on_game_clock() && timers.game_clock().is_paused() {
            Some(format!("timer \"{name}\" is on the paused game clock"))
        } else {
            None
        }
    }
}
