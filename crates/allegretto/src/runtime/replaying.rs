//! Where a runtime's turns come from and go: the live half, and a recording.

use crate::live::Demand;
use crate::replay::{Player, Recorder};
use crate::timers::place;
use crate::{Playback, Runtime, Stop};

#[derive(Debug)]
pub(crate) enum Mode<T> {
    Live,
    Recording(Recorder<T>),
    Replaying(Box<Player<T>>),
}

/// # Recording and replay
impl<T> Runtime<T> {
    /// Gives a hash of the game's state, typically after each step. The report has the last one.
    ///
    /// A recording stores it. A replay compares it with the one stored at this point, if there is one,
    /// and at the first difference stops with [`Stop::Diverged`].
    pub fn check_state(&mut self, hash: u64) -> Result<(), Stop> {
        self.state_hash = Some(hash);
        let step = self.game_steps();
        match &mut self.mode {
            Mode::Live => {}
            Mode::Recording(recorder) => recorder.hash(hash),
            Mode::Replaying(player) => {
                if let Err(stop) = player.check(hash, step) {
                    return Err(self.halt(stop));
                }
            }
        }
        Ok(())
    }

    /// How the replay is being watched; `None` unless this is one. A replayed game should not save
    /// files or talk to a server, and must not let this change its state.
    pub fn playback(&self) -> Option<Playback> {
        self.player().map(|player| player.viewer.playback())
    }

    pub(super) fn fill_turn(&mut self, demand: Demand) -> Result<(), Stop> {
        let step = self.game_steps();
        if let Mode::Replaying(player) = &mut self.mode {
            return player.play(&mut self.live, &mut self.turn, step);
        }
        self.live.queue.set_refusing(self.delivery.events.is_full());
        self.live.gather(&mut self.turn, demand)?;
        if let Mode::Recording(recorder) = &mut self.mode {
            recorder.turn(&self.turn);
        }
        Ok(())
    }

    /// Whether the recorded run took no step beyond this point.
    pub(super) fn is_out_of_recorded_steps(&self) -> bool {
        self.player().is_some_and(|player| player.has_ended_at(self.all_steps()))
    }

    pub(super) fn check_replay_is_over(&self) -> Result<(), Stop> {
        match self.player() {
            Some(player) if !self.is_aborted() => {
                player.finish(self.game_steps(), self.all_steps())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn player(&self) -> Option<&Player<T>> {
        if let Mode::Replaying(player) = &self.mode { Some(player) } else { None }
    }

    pub(super) fn game_steps(&self) -> u64 {
        self.delivery.flags[place::GAME].steps
    }

    fn all_steps(&self) -> u64 {
        self.delivery.flags.iter().map(|flag| flag.steps).sum()
    }
}

/// This also runs when the game panics, so that the recording leads up to the panic.
impl<T> Drop for Runtime<T> {
    fn drop(&mut self) {
        let (steps, aborted) = (self.all_steps(), self.is_aborted());
        if let Mode::Recording(recorder) = &mut self.mode {
            recorder.finish(steps, aborted);
        }
    }
}
