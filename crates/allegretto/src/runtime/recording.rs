//! Recording and replay, as the game sees them.

use super::Runtime;
use crate::driver::Playback;
use crate::replay::Interruption;
use crate::stop::Stop;

/// # Recording and replay
impl<T> Runtime<T> {
    /// Gives a hash of the game's state, typically after each step. The report has the last one.
    ///
    /// A recording stores it. A replay compares it with the one stored at this point, if there is one,
    /// and at the first difference stops with [`Stop::Diverged`].
    pub fn check_state(&mut self, hash: u64) -> Result<(), Stop> {
        self.state_hash = Some(hash);
        if let Some(recorder) = &mut self.recorder {
            recorder.hash(hash);
        }
        let step = self.timers.game_steps();
        let checked = self.driver.playback_mut().map(|playback| playback.player.check(hash, step));
        checked.unwrap_or(Ok(())).map_err(|stop| self.halt(stop))
    }

    /// How the replay is being watched; `None` unless this is one. A replayed game should not save
    /// files or talk to a server, and must not let this change its state.
    pub fn playback(&self) -> Option<Playback> {
        self.driver.playback().map(|playback| playback.state())
    }

    /// Says whether the loop was aborted. Each call that can hand the game something begins here.
    ///
    /// An abort comes between turns, from any thread. These calls are counted, so that a recording
    /// can say which of them noticed it, and a replay can abort at the same one.
    pub(crate) fn notices_abort(&mut self) -> bool {
        self.calls += 1;
        if let Some(playback) = self.driver.playback_mut() {
            match playback.player.interruption_by(self.calls) {
                Ok(None) => {}
                Ok(Some(Interruption::Aborted)) => self.driver.handle().abort(),
                Ok(Some(cause)) => _ = self.halt(cause.into()),
                Err(stop) => _ = self.halt(stop),
            }
        }
        if !self.aborted && self.driver.handle().is_aborted() {
            self.aborted = true;
            self.record_interruption(&Interruption::Aborted);
        }
        self.aborted
    }

    /// Whether the game may have an event or a frame.
    pub(super) fn may_deliver(&mut self) -> bool {
        !self.notices_abort() && !self.driver.playback().is_some_and(|it| it.is_between_turns())
    }

    /// Whether the recorded run took no step beyond this point. A recording of version 1 says no more
    /// than that of where an abort came.
    pub(super) fn is_out_of_recorded_steps(&self) -> bool {
        self.driver.playback().is_some_and(|it| it.player.has_ended_at(self.all_steps))
    }

    pub(super) fn record_interruption(&mut self, cause: &Interruption) {
        if let Some(recorder) = &mut self.recorder {
            recorder.interrupted(self.calls, cause);
        }
    }

    pub(super) fn check_replay_is_over(&self) -> Result<(), Stop> {
        match self.driver.playback() {
            Some(playback) if !playback.was_cut_short() && !self.driver.handle().is_aborted() => {
                playback.player.finish(self.timers.game_steps(), self.all_steps)
            }
            _ => Ok(()),
        }
    }
}

/// This also runs when the game panics, so that the recording leads up to the panic.
impl<T> Drop for Runtime<T> {
    fn drop(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.finish(self.all_steps, self.driver.handle().is_aborted());
        }
    }
}
