//! Turns from the core: feeding it what came from outside, and applying the timers file.

use allegretto_timer::EventQueue;

use super::Wake;
use super::outside::Outside;
use crate::core::{Arrivals, Core};
use crate::input::UserEvent;
use crate::timer_table::TimerTable;
use crate::tuning::{Edits, Settings, Tuner};
use crate::turn::{Turn, WaitRequest};

#[derive(Debug)]
pub(crate) struct LiveSource {
    core: Core,
}

impl LiveSource {
    /// Connects the timers to the queue, and starts them.
    pub(crate) fn start<T>(
        queue: &mut EventQueue<T>,
        outside: &mut Outside,
        timers: &mut TimerTable,
        settings: Settings,
        tuner: Tuner,
    ) -> Self {
        queue.register(timers.game_clock());
        timers.timers().for_each(|timer| queue.register(timer));
        queue.set_spin_budget(settings.spin_budget);
        timers.game_clock().set_speed(settings.speed);
        let core =
            Core::start(timers, settings.switches, outside.display_period(), outside.quit_after());
        outside.start_live(core.start_time(), tuner);
        Self { core }
    }

    pub(super) fn core(&self) -> &Core {
        &self.core
    }

    pub(super) fn core_mut(&mut self) -> &mut Core {
        &mut self.core
    }

    pub(super) fn wake(&self, outside: &Outside, request: WaitRequest) -> Wake {
        if request.is_behind {
            return Wake::NOW;
        }
        outside.wake(self.core.next_turn_due(), self.core.is_paused_in_background())
    }

    /// Says whether the turn is worth giving to the game.
    pub(super) fn try_turn<T>(
        &mut self,
        queue: &mut EventQueue<T>,
        outside: &mut Outside,
        user_value: fn(UserEvent) -> T,
        timers: &mut TimerTable,
        request: WaitRequest,
        turn: &mut Turn<T>,
    ) -> bool {
        // Read first: whatever was sent before a request to quit is then in this turn.
        let quit = outside.handle().is_quitting();
        let adjustment = outside.handle().take_adjustment();
        if let Some(edits) = outside.take_edits() {
            if let Some(share) = edits.spin_budget {
                queue.set_spin_budget(share);
            }
            self.retune(&edits, timers);
        }
        self.core.set_display(outside.display_period(), timers);
        let arrivals = Arrivals { queue, input: &mut outside.input, user_value, adjustment, quit };
        self.core.make_turn(timers, arrivals, request, turn);
        outside.update_cursor(self.core.mouse_is_idle());
        request.is_in_a_hurry() || !turn.entries.is_empty()
    }

    /// Says whether the job should go on.
    pub(super) fn look_while_loading(&mut self, outside: &mut Outside, pump: bool) -> bool {
        if pump {
            let earlier = outside.input.len();
            outside.look();
            outside.input.drop_commands(earlier, self.core.switches().hold_through_pause);
            if self.core.preview_input(&outside.input, outside.last_look()) {
                outside.handle().quit();
            }
            outside.update_cursor(self.core.mouse_is_idle());
        }
        !outside.handle().is_quitting()
    }

    /// Applies only what was edited, so that the game's own changes to the rest stand.
    fn retune(&mut self, edits: &Edits, timers: &mut TimerTable) {
        for edit in &edits.timers {
            let Some(id) = timers.named(&edit.name) else { continue };
            if let Some(period) = edit.period {
                timers[id].timer.steer(period);
            }
            if let Some(backlog) = edit.backlog {
                timers[id].timer.set_backlog(backlog);
            }
        }
        if let Some(speed) = edits.speed {
            timers.game_clock().set_speed(speed);
        }
        self.core.set_switches(edits.switches(self.core.switches()), timers);
    }
}
