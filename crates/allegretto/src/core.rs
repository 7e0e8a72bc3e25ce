//! The core of a live runtime. It makes a turn from the time, the input and the game's calls, and
//! says when the next is due. It never blocks, sleeps or touches a device: a driver does those.

mod collect;
mod drawing;
mod focus;
mod frame_steps;
mod sticks;

use std::time::Duration;

use allegretto_timer::{EventQueue, PauseGuard, Period, Time};

use crate::frames::{Frames, Rules};
use crate::input::{Devices, Inbox, InputEvent, UserEvent};
use crate::switches::{FocusPolicy, Pacing, Switches};
use crate::timer_table::TimerTable;
use crate::timers::TimerId;
use crate::turn::Times;
use focus::Focus;
use frame_steps::FrameSteps;
use sticks::Sticks;

#[derive(Debug)]
pub(crate) struct Core {
    switches: Switches,
    /// The display's period, as the backend gave it.
    display: Option<Period>,
    frames: Frames,
    steps: FrameSteps,
    devices: Devices,
    sticks: Sticks,
    /// When the last press happened, since the start. No later one may claim an earlier time.
    last_press: Duration,
    reported: Reported,
    /// The times at which the game first waited.
    set_up: Option<Times>,
    focus: Focus,
    /// Held while the focus policy has the game paused.
    background_pause: Option<PauseGuard>,
    loading: bool,
    /// Whether the `mouse_idle` timer has fired since the mouse was last used.
    mouse_is_idle: bool,
    /// When the timers started, on the root clock.
    start: Time,
    /// The same moment on the game clock.
    game_start: Time,
    time_limit: Option<Time>,
    /// The times of the turn that reached the time limit, once there was one.
    final_times: Option<Times>,
}

/// What turns tell the game only once, or only when it changes.
#[derive(Debug, Default)]
struct Reported {
    set_up: bool,
    hold_through_pause: bool,
    frame_each_step: bool,
    withheld: u64,
}

/// What has come for the core since its last turn.
#[derive(Debug)]
pub(crate) struct Arrivals<'a, T> {
    /// Ticks, user events, and the game clock's changes.
    pub(crate) queue: &'a mut EventQueue<T>,
    pub(crate) input: &'a mut Inbox,
    /// Gives back its type to one of the game's own events among the input.
    pub(crate) user_value: fn(UserEvent) -> T,
    /// Game steps to add, or to hold back.
    pub(crate) adjustment: i64,
    pub(crate) quit: bool,
}

impl Core {
    /// Starts the timers and the frames, at one instant.
    pub(crate) fn start(
        timers: &mut TimerTable,
        switches: Switches,
        display: Option<Period>,
        quit_after: Duration,
    ) -> Self {
        let game_start = timers.game_clock().now();
        let start = timers.start();
        let mut core = Self {
            switches,
            display,
            frames: Frames::new(),
            devices: Devices::default(),
            last_press: Duration::ZERO,
            reported: Reported::default(),
            set_up: None,
            steps: FrameSteps::default(),
            sticks: Sticks::default(),
            focus: Focus::default(),
            background_pause: None,
            loading: false,
            mouse_is_idle: false,
            start,
            game_start,
            time_limit: Some(start + quit_after).filter(|&limit| limit != Time::MAX),
            final_times: None,
        };
        core.follow_state(timers, start);
        core
    }

    /// When the timers started, on the root clock.
    pub(crate) fn start_time(&self) -> Time {
        self.start
    }

    /// Notes that the game waits. The first time, that ends its set-up.
    pub(crate) fn begin_wait(&mut self, timers: &TimerTable) {
        if self.set_up.is_none() {
            self.set_up = Some(self.times(timers, timers.clock().now()));
        }
    }

    /// When a turn is due even if nothing arrives.
    pub(crate) fn next_turn_due(&self) -> Option<Time> {
        self.next_frame_due().into_iter().chain(self.time_limit).min()
    }

    /// Whether frames follow each other with nothing to wait for, so that a manual clock would stand
    /// still. A loop that is `in_a_hurry` moves the clock itself, unless it is free-running.
    pub(crate) fn is_spinning(&self, now: Time, in_a_hurry: bool) -> bool {
        self.frames.is_unlimited()
            && (self.switches.pacing == Pacing::FreeRunning
                || (!in_a_hurry && self.frames.last_frame() == Some(now)))
    }

    pub(crate) fn switches(&self) -> Switches {
        self.switches
    }

    pub(crate) fn set_switches(&mut self, switches: Switches, timers: &mut TimerTable) {
        self.switches = switches;
        self.follow_state(timers, timers.clock().now());
    }

    pub(crate) fn set_display(&mut self, display: Option<Period>, timers: &mut TimerTable) {
        if std::mem::replace(&mut self.display, display) != display {
            self.follow_state(timers, timers.clock().now());
        }
    }

    pub(crate) fn request_frame(&mut self, now: Time) {
        self.frames.mark_stale(now);
    }

    /// While loading, every timer rests.
    pub(crate) fn set_loading(&mut self, loading: bool, timers: &mut TimerTable) {
        self.loading = loading;
        self.follow_state(timers, timers.clock().now());
        for (id, row) in timers.rows_mut() {
            row.set_resting(self.has_no_use(id));
        }
    }

    /// Looks at input that came while loading, and says whether it is time to quit. The loading
    /// screen and the cursor cannot wait for the turn that will take these events.
    pub(crate) fn preview_input(&mut self, input: &Inbox, now: Time) -> bool {
        for event in input.events() {
            self.focus.apply(event);
            self.mouse_is_idle &= !event.is_mouse_activity();
        }
        input.events().any(|event| self.asks_to_quit(event)) || self.is_out_of_time(now)
    }

    pub(crate) fn mouse_is_idle(&self) -> bool {
        self.mouse_is_idle
    }

    /// Whether the focus policy lets the game draw.
    pub(crate) fn is_on_show(&self) -> bool {
        !self.focus.is_background() || self.switches.focus_policy == FocusPolicy::CarryOn
    }

    pub(crate) fn is_paused_in_background(&self) -> bool {
        self.focus.is_background() && self.switches.focus_policy == FocusPolicy::Pause
    }

    /// Brings the game clock, the frames and the standard timers in line with the switches, the focus
    /// and loading. Every method that changes one of those ends here.
    fn follow_state(&mut self, timers: &mut TimerTable, now: Time) {
        let pause = self.background_pause.take();
        if self.is_paused_in_background() {
            self.background_pause = pause.or_else(|| Some(timers.game_clock().pause()));
        } else {
            drop(pause);
        }
        let rules = Rules {
            pacing: self.switches.pacing,
            timing: self.switches.frame_timing,
            display: self.display,
            cap: self.switches.frame_cap.period(self.display),
            drawing: self.is_on_show() && !self.loading,
        };
        self.frames.set_rules(rules, now);
        for id in [TimerId::GAME, TimerId::MENU, TimerId::SECOND] {
            timers[id].set_resting(self.has_no_use(id));
        }
    }

    fn times(&self, timers: &TimerTable, now: Time) -> Times {
        let game_clock = timers.game_clock();
        Times::new(now - self.start, game_clock.now() - self.game_start, game_clock.time_paused())
    }

    fn has_no_use(&self, timer: TimerId) -> bool {
        let event_driven = self.switches.pacing == Pacing::EventDriven;
        self.loading
            || match timer {
                TimerId::MENU => event_driven || self.is_paused_in_background(),
                TimerId::GAME | TimerId::SECOND => event_driven,
                _ => false,
            }
    }

    fn asks_to_quit(&self, event: InputEvent) -> bool {
        event == InputEvent::Quit
            || (event == InputEvent::CloseRequested && !self.switches.confirm_close)
    }

    fn is_out_of_time(&self, now: Time) -> bool {
        self.time_limit.is_some_and(|limit| now >= limit)
    }
}
