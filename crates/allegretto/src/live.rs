//! The live half of a runtime: clocks, timers, the queue and the backend.
//!
//! Everything that could differ from one run to the next happens here, and leaves as a [`Turn`].

mod collect;
mod cursor;
mod focus;
mod frames;
mod gather;
mod lifeline;
mod retune;
mod starvation;

use std::time::Duration;

pub use cursor::CursorGuard;
pub use focus::FocusPolicy;
pub use frames::Pacing;
pub(crate) use gather::Demand;
pub(crate) use lifeline::Lifeline;

use crate::input::Devices;
use crate::statistics::Distribution;
use crate::timers::place;
use crate::tuning::{Settings, Watch};
use crate::{
    Backend, ChildClock, Clock, EventQueue, Handle, InputEvent, Period, Speed, Time, Timer,
};
use cursor::Cursor;
use focus::Focus;
use frames::Frames;

pub(crate) struct Live<T> {
    pub(crate) clock: Clock,
    pub(crate) game_clock: ChildClock,
    pub(crate) timers: Vec<LiveTimer>,
    pub(crate) queue: EventQueue<T>,
    pub(crate) backend: Box<dyn Backend>,
    pub(crate) handle: Handle,
    pub(crate) cursor: Cursor,
    pub(crate) focus: Focus,
    pub(crate) frames: Frames,
    pub(crate) confirm_close: bool,
    pub(crate) limits: Limits,
    /// As last read; the game may have changed some since.
    pub(crate) settings: Settings,
    pub(crate) watch: Option<Watch>,
    /// When the timers started, on the root clock and on the game clock.
    pub(crate) start: (Time, Time),
    devices: Devices,
    /// Input that was pumped and is not in a turn yet.
    pub(crate) pumped: Vec<InputEvent>,
    /// The timers and deadlines of this turn's ticks.
    arrived: Vec<(usize, Time)>,
    /// The game clock, as the turns so far have described it.
    told: (bool, Speed),
    loading: bool,
    /// Whether the next frame follows a time in which none could be drawn.
    gap: bool,
}

/// How long a wait may sleep, and what ends the loop from outside.
#[derive(Debug)]
pub(crate) struct Limits {
    pub(crate) pump_interval: Duration,
    pub(crate) quit_after: Duration,
    /// A test that is still running this long after the start has gone wrong.
    pub(crate) patience: Duration,
    pub(crate) lifeline: Lifeline,
}

#[derive(Debug)]
pub(crate) struct LiveTimer {
    pub(crate) timer: Timer,
    pub(crate) lateness: Distribution,
    /// The period and the backlog limit, as the turns so far have described them.
    told: (Period, u32),
    /// While the runtime has it resting: whether it ran before.
    resting: Option<bool>,
}

impl<T: Send + 'static> Live<T> {
    /// Nothing runs until [`start`](Self::start).
    pub(crate) fn new(
        clock: Clock,
        settings: Settings,
        backend: Box<dyn Backend>,
        limits: Limits,
    ) -> Self {
        let game_clock = clock.child();
        let mut queue = EventQueue::new(&clock);
        queue.register(&game_clock);
        let timers = Vec::from_iter(settings.timers.iter().map(|plan| {
            let clock = if plan.on_game_clock { &game_clock } else { &clock };
            let builder = clock.timer(plan.period).name(&plan.name).backlog(plan.backlog);
            let timer = if plan.one_shot { builder.one_shot() } else { builder }.build();
            queue.register(&timer);
            LiveTimer {
                timer,
                lateness: Distribution::new(),
                told: (plan.period, plan.backlog),
                resting: None,
            }
        }));
        let frames = Frames::new(&clock);
        queue.register(frames.timer());
        Self {
            handle: Handle::new(queue.waker(), game_clock.clone()),
            cursor: Cursor::default(),
            focus: Focus::default(),
            confirm_close: false,
            start: (Time::ZERO, Time::ZERO),
            devices: Devices::default(),
            pumped: Vec::with_capacity(64),
            arrived: Vec::with_capacity(16),
            told: (false, Speed::NORMAL),
            loading: false,
            gap: false,
            watch: None,
            settings,
            clock,
            game_clock,
            timers,
            queue,
            backend,
            frames,
            limits,
        }
    }
}

impl<T> Live<T> {
    pub(crate) fn start(&mut self) {
        self.tune();
        let timers = self.timers.iter().map(|live| &live.timer);
        let timers = Vec::from_iter(timers.chain([self.frames.timer()]));
        let game_start = self.game_clock.now();
        self.start = (self.clock.start_together(&timers), game_start);
        self.update_rest();
    }

    /// For a replay, which has its own ticks and pauses.
    pub(crate) fn keep_only_user_events(&mut self) {
        self.timers.iter().for_each(|live| self.queue.unregister(&live.timer));
        self.queue.unregister(self.frames.timer());
        self.queue.unregister(&self.game_clock);
    }

    pub(crate) fn set_loading(&mut self, loading: bool) {
        self.loading = loading;
        self.gap = true;
        self.update_rest();
    }

    /// Stops the timers that have no use as things stand, and resumes those that have one again.
    /// Call after a change of focus, policy, pacing or frame cap.
    pub(crate) fn update_rest(&mut self) {
        self.focus.update_pause(&self.game_clock);
        self.frames.update_timer(self.focus.is_drawing() && !self.loading);
        self.gap |= !self.focus.is_drawing();

        let event_driven = self.frames.pacing == Pacing::EventDriven;
        for (index, LiveTimer { timer, resting, .. }) in self.timers.iter_mut().enumerate() {
            let rests = self.loading
                || match index {
                    place::MENU => event_driven || self.focus.is_dormant(),
                    place::GAME | place::SECOND => event_driven,
                    _ => false,
                };
            if rests && resting.is_none() {
                *resting = Some(timer.is_started());
                timer.stop();
            } else if !rests && resting.take() == Some(true) {
                timer.resume();
            }
        }
    }
}

impl<T> Drop for Live<T> {
    fn drop(&mut self) {
        self.handle.quit();
        // This also runs when the game panics, so the player is never left without a cursor.
        self.cursor.show(&mut *self.backend, true);
    }
}
