//! Applying settings to a loop that may be running.

use super::Live;
use crate::tuning::Settings;

impl<T> Live<T> {
    /// Applies the settings that a runtime starts with, other than its timers'.
    pub(super) fn tune(&mut self) {
        self.frames.set_cap(self.settings.frame_cap.period(self.backend.display_period()));
        self.game_clock.set_speed(self.settings.speed);
        self.focus.policy = self.settings.focus;
        self.queue.set_spin_budget(self.settings.spin_budget);
    }

    /// Applies only what was edited, so that the game's own changes to the rest stand.
    pub(super) fn retune(&mut self, new: Settings) {
        let old = std::mem::replace(&mut self.settings, new);
        let new = &self.settings;
        for ((live, old), new) in self.timers.iter().zip(&old.timers).zip(&new.timers) {
            if new.period != old.period {
                live.timer.steer(new.period);
            }
            if new.backlog != old.backlog {
                live.timer.set_backlog(new.backlog);
            }
        }
        if new.frame_cap != old.frame_cap {
            self.frames.set_cap(new.frame_cap.period(self.backend.display_period()));
        }
        if new.speed != old.speed {
            self.game_clock.set_speed(new.speed);
        }
        if new.focus != old.focus {
            self.focus.policy = new.focus;
        }
        self.queue.set_spin_budget(new.spin_budget);
        self.update_rest();
    }
}
