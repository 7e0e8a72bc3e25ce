//! Failing a wait on a manual clock that nothing can end, so that a test never hangs.

use std::thread;
use std::time::{Duration, Instant};

use super::Live;
use crate::{NextInput, Stop};

/// How much real time another thread gets to end the wait.
const GRACE: Duration = Duration::from_secs(5);

impl<T> Live<T> {
    /// Fails if blocking would never end. Says whether the wait is over already.
    pub(super) fn starve(&mut self, awaited: Option<usize>) -> Result<bool, Stop> {
        if !self.can_starve() {
            return Ok(false);
        }
        self.check_patience()?;
        let mut since = None;
        while let Some(cause) = self.dead_end(awaited) {
            self.pump();
            // Read first: a thread that has gone has said all that it will.
            let alone = !self.handle.has_clones() && !self.queue.has_event_sources();
            if !self.queue.is_empty() || !self.pumped.is_empty() || self.handle.is_calling() {
                return Ok(true);
            }
            if alone || since.get_or_insert_with(Instant::now).elapsed() > GRACE {
                return Err(Stop::Starved(format!("{cause}, and no input is left")));
            }
            thread::sleep(Duration::from_millis(1));
        }
        Ok(false)
    }

    /// Fails if a test has run on for too long after its script.
    pub(super) fn check_patience(&self) -> Result<(), Stop> {
        if self.can_starve() && self.clock.now() - self.start.0 > self.limits.patience {
            return Err(Stop::Starved(
                "it is still running a minute after its script ended".into(),
            ));
        }
        Ok(())
    }

    fn can_starve(&self) -> bool {
        self.clock.is_manual() && self.limits.quit_after == Duration::MAX
    }

    /// Why neither time nor the backend can end the wait, if that is so.
    fn dead_end(&self, awaited: Option<usize>) -> Option<String> {
        if self.backend.next_input() != NextInput::Never {
            return None;
        }
        let Some(index) = awaited else {
            return self.queue.next_deadline().is_none().then(|| "no timer is running".into());
        };
        let timer = &self.timers[index].timer;
        let name = timer.name();
        if !timer.is_started() {
            Some(format!("timer \"{name}\" is stopped"))
        } else if self.settings.timers[index].on_game_clock && self.game_clock.is_paused() {
            Some(format!("timer \"{name}\" is on the paused game clock"))
        } else {
            None
        }
    }
}
