//! Turns from the core: feeding it what came from outside, and applying the timers file.

use allegretto_timer::EventQueue;

use super::Wake;
use super::outside::Outside;
use crate::core::{Arrivals, Core};
use crate::input::UserEvent;
use crate::switches::Switches;
use crate::timer_table::TimerTable;
use crate::tuning::{Settings, Watch};
use crate::turn::{Turn, WaitRequest};

#[derive(Debug)]
pub(crate) struct LiveSource {
    core: Core,
    /// As last read. The game may have changed some since.
    settings: Settings,
}

impl LiveSource {
    /// Connects the timers to the queue, and starts them.
    pub(crate) fn start<T>(
        queue: &mut EventQueue<T>,
        outside: &mut Outside,
        timers: &mut TimerTable,
        settings: Settings,
        timers_file: Option<Watch>,
    ) -> Self {
        queue.register(timers.game_clock());
        timers.timers().for_each(|timer| queue.register(timer));
        queue.set_spin_budget(settings.spin_budget);
        timers.game_clock().set_speed(settings.speed);
        let core =
            Core::start(timers, settings.switches, outside.display_period(), outside.quit_after());
        outside.start_live(core.start_time(), timers_file);
        Self { core, settings }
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
        if let Some(settings) = outside.take_new_settings() {
            queue.set_spin_budget(settings.spin_budget);
            self.retune(settings, timers);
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
    fn retune(&mut self, new: Settings, timers: &mut TimerTable) {
        let old = std::mem::replace(&mut self.settings, new);
        let new = &self.settings;
        for (old, new) in old.timers.iter().zip(&new.timers) {
            let Some(id) = timers.named(&new.name) else { continue };
            if new.period != old.period {
                timers[id].timer.steer(new.period);
            }
            if new.backlog != old.backlog {
                timers[id].timer.set_backlog(new.backlog);
            }
        }
        if new.speed != old.speed {
            timers.game_clock().set_speed(new.speed);
        }
        let switches = with_edits(self.core.switches(), old.switches, new.switches);
        self.core.set_switches(switches, timers);
    }
}

/// `current`, but for the switches that differ between `old` and `new`.
fn with_edits(current: Switches, old: Switches, new: Switches) -> Switches {
    fn pick<V: PartialEq>(current: V, old: V, new: V) -> V {
        if new == old { current } else { new }
    }
    Switches {
        frame_cap: pick(current.frame_cap, old.frame_cap, new.frame_cap),
        frame_timing: pick(current.frame_timing, old.frame_timing, new.frame_timing),
        lock_to_display: pick(current.lock_to_display, old.lock_to_display, new.lock_to_display),
        focus_policy: pick(current.focus_policy, old.focus_policy, new.focus_policy),
        ..current
    }
}
