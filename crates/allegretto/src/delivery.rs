//! Steps, events and frames from turns.
//!
//! This reads no clock and no device. What it hands out follows from the turns that it is given and
//! the game's own calls, and from nothing else, which is what makes a run reproducible.

mod events;
mod pictures;

use std::time::Duration;

use crate::event::Event;
use crate::input::{InputEvent, InputState};
use crate::step::{Frame, Step};
use crate::timer_table::TimerTable;
use crate::timers::TimerId;
use crate::turn::{ClockState, Entry, Times, Turn};
use events::Events;
use pictures::Pictures;

#[derive(Debug)]
pub(crate) struct Delivery<T> {
    events: Events<T>,
    times: Times,
    turns: u64,
    /// The game clock, as the game has been told.
    game_clock: ClockState,
    /// What is really down, which a pause keeps from the game's steps.
    input: InputState,
    hold_through_pause: bool,
    /// When the mouse was last used, in microseconds since the start.
    mouse_used: u64,
    pictures: Pictures,
    frame_each_step: bool,
    // The next three keep the cost of a turn from growing with the number of timers.
    /// In order, the timers that may have a step.
    raised: Vec<TimerId>,
    /// In order, the timers that were taken or forced since the last turn.
    in_use: Vec<TimerId>,
    /// Whether some timer may have input that no game step has had.
    has_unused_input: bool,
}

impl<T> Delivery<T> {
    pub(crate) fn new() -> Self {
        Self {
            events: Events::default(),
            times: Times::default(),
            turns: 0,
            game_clock: ClockState::default(),
            input: InputState::default(),
            hold_through_pause: false,
            mouse_used: 0,
            pictures: Pictures::default(),
            frame_each_step: false,
            raised: Vec::with_capacity(16),
            in_use: Vec::with_capacity(16),
            has_unused_input: false,
        }
    }

    /// Takes in a turn and leaves it empty. Says whether it asks to quit.
    pub(crate) fn apply(&mut self, turn: &mut Turn<T>, timers: &mut TimerTable) -> bool {
        (self.times, self.turns) = (turn.times, self.turns + 1);
        self.events.begin_turn();
        self.in_use.drain(..).for_each(|timer| timers[timer].flag.begin_turn());
        let mut quit = false;
        let mut press_time = None;
        for entry in turn.entries.drain(..) {
            match entry {
                Entry::Tick { timer, count, missed } => {
                    timers[timer].flag.raise(count, missed, self.turns);
                    insert(&mut self.raised, timer);
                }
                Entry::Timer { timer, period, backlog } => {
                    timers[timer].flag.retune(period, backlog)
                }
                Entry::Input(event) => {
                    self.input(event, press_time.take().unwrap_or(self.times.elapsed), timers)
                }
                Entry::PressTime(time) => press_time = Some(time),
                Entry::HoldThroughPause => self.hold_through_pause = true,
                Entry::User(value) => self.events.push(Event::User(value)),
                Entry::Paused(paused) => self.set_paused(paused, timers),
                Entry::Speed(speed) => {
                    self.game_clock.speed = speed;
                    self.events.push(Event::SpeedChanged(speed));
                }
                Entry::Adjust(steps) => {
                    timers[TimerId::GAME].flag.adjust(steps);
                    insert(&mut self.raised, TimerId::GAME);
                }
                Entry::Begin { elapsed, played } => {
                    self.pictures.begin(Times { elapsed, played, paused: 0 })
                }
                Entry::Frame { blend } => self.pictures.fall_due(blend),
                Entry::Shows { elapsed, played } => {
                    self.pictures.show(Times { elapsed, played, paused: 0 })
                }
                Entry::Withhold(ticks) => timers[TimerId::GAME].flag.withhold(ticks),
                Entry::FrameEachStep(on) => self.frame_each_step = on,
                Entry::Gap => self.pictures.skip_to(self.times),
                Entry::Quit => quit = true,
            }
        }
        quit
    }

    pub(crate) fn set_paused(&mut self, paused: bool, timers: &mut TimerTable) {
        if std::mem::replace(&mut self.game_clock.paused, paused) == paused {
            return;
        }
        self.events.push(if paused { Event::Paused } else { Event::Resumed });
        if paused {
            timers.rows_mut().for_each(|(_, row)| row.flag.begin_pause());
            self.has_unused_input = true;
        } else if self.hold_through_pause {
            timers.rows_mut().for_each(|(_, row)| row.flag.hold_what_is_down(&self.input));
        }
    }

    pub(crate) fn has_step(&self, timer: TimerId, timers: &TimerTable) -> bool {
        !self.waits_for_frame(timer, timers) && timers[timer].flag.has_step(self.game_clock.paused)
    }

    /// With a frame for each step, a second game step has to wait for the next turn.
    fn waits_for_frame(&self, timer: TimerId, timers: &TimerTable) -> bool {
        self.frame_each_step && timer == TimerId::GAME && timers[timer].flag.was_taken_this_turn()
    }

    pub(crate) fn take(&mut self, timer: TimerId, timers: &mut TimerTable) -> Option<Step> {
        if self.waits_for_frame(timer, timers) {
            return None;
        }
        let paused = self.game_clock.paused;
        let flag = &mut timers[timer].flag;
        let Some(step) = flag.take(paused) else {
            if flag.is_lowered() {
                remove(&mut self.raised, timer);
            }
            return None;
        };
        insert(&mut self.in_use, timer);
        if self.frame_each_step && timer == TimerId::GAME {
            self.pictures.fall_due(u16::MAX);
        }
        // A step in a pause must not use up the presses that are meant for the menu.
        if timer == TimerId::GAME && !paused && std::mem::take(&mut self.has_unused_input) {
            timers.rows_mut().for_each(|(_, row)| row.flag.mark_input_used());
        }
        Some(step)
    }

    pub(crate) fn force(&mut self, timer: TimerId, timers: &mut TimerTable) {
        timers[timer].flag.force();
        insert(&mut self.raised, timer);
        insert(&mut self.in_use, timer);
    }

    pub(crate) fn single_step(&mut self, timers: &mut TimerTable) {
        if self.game_clock.paused {
            timers[TimerId::GAME].flag.press_what_is_down(&self.input);
        }
        self.force(TimerId::GAME, timers);
    }

    pub(crate) fn discard(&mut self, timer: TimerId, timers: &mut TimerTable) {
        timers[timer].flag.discard();
        self.has_unused_input = true;
    }

    /// Call when a timer is removed.
    pub(crate) fn forget(&mut self, timer: TimerId) {
        remove(&mut self.raised, timer);
        remove(&mut self.in_use, timer);
    }

    /// The first timer after `previous` that may have a step.
    pub(crate) fn next_raised(&self, previous: Option<TimerId>) -> Option<TimerId> {
        self.raised.get(self.raised.partition_point(|&timer| Some(timer) <= previous)).copied()
    }

    /// Whether the game has work to go on with, so that a wait must not block.
    pub(crate) fn is_behind(&self, timers: &TimerTable) -> bool {
        self.in_use.iter().any(|&timer| timers[timer].flag.is_behind(self.game_clock.paused))
    }

    pub(crate) fn take_event(&mut self) -> Option<Event<T>> {
        self.events.pop()
    }

    pub(crate) fn take_frame(&mut self, timers: &TimerTable) -> Option<Frame> {
        let game = &timers[TimerId::GAME].flag;
        self.pictures
            .take(self.times, (game.owed(self.game_clock.paused) == 0).then(|| game.steps()))
    }

    #[cfg(feature = "winit")]
    pub(crate) fn has_frame(&self) -> bool {
        self.pictures.is_due()
    }

    pub(crate) fn times(&self) -> Times {
        self.times
    }

    pub(crate) fn game_clock(&self) -> ClockState {
        self.game_clock
    }

    /// How many frames the game has taken.
    pub(crate) fn frames(&self) -> u64 {
        self.pictures.taken()
    }

    pub(crate) fn events(&self) -> &Events<T> {
        &self.events
    }

    pub(crate) fn mouse_idle_time(&self) -> Duration {
        Duration::from_micros(self.times.elapsed.saturating_sub(self.mouse_used))
    }

    /// `time` is when it happened, in microseconds since the start.
    fn input(&mut self, event: InputEvent, time: u64, timers: &mut TimerTable) {
        if event.is_mouse_activity() {
            self.mouse_used = self.times.elapsed;
        }
        let press = self.input.apply(event, Duration::from_micros(time));
        timers.rows_mut().for_each(|(_, row)| row.flag.input(event, press, self.game_clock.paused));
        self.has_unused_input = true;
        self.events.push(Event::Input(event));
    }
}

/// These two keep a set in a sorted list, which unlike a tree allocates nothing in a steady loop.
fn insert(set: &mut Vec<TimerId>, timer: TimerId) {
    if let Err(place) = set.binary_search(&timer) {
        set.insert(place, timer);
    }
}

fn remove(set: &mut Vec<TimerId>, timer: TimerId) {
    if let Ok(place) = set.binary_search(&timer) {
        set.remove(place);
    }
}
