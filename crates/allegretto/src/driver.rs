//! Waiting for turns.
//!
//! Turns come from the core or from a recording. Both answer the same two calls, and neither call
//! blocks: [`Driver::wake`] says when to ask again, and [`Driver::try_turn`] gives a turn if there is
//! one. Each way of waiting is a thin layer over those two.
//!
//! | Module | Job |
//! |---|---|
//! | [`blocking`] | Sleeps in the queue's precise wait |
//! | [`hosted`] | Tells a host how long to sleep |
//! | [`scripted`] | Keeps a wait on a manual clock from hanging |
//! | [`live`], [`playback`] | The two sources of turns |
//! | [`outside`] | The backend, and all else that has to be looked at |

mod blocking;
mod cursor;
mod hosted;
mod live;
mod outside;
mod playback;
mod presenting;
mod quit_watch;
#[cfg(feature = "winit")]
mod redraws;
mod scripted;
mod viewer;

use std::time::Duration;

use allegretto_timer::{Clock, EventQueue, EventSource, Period, Time, Timer};

pub use cursor::CursorGuard;
pub(crate) use live::LiveSource;
pub(crate) use outside::{Limits, Outside};
pub(crate) use playback::PlaybackSource;
pub(crate) use quit_watch::QuitWatch;
pub use viewer::Playback;

use crate::handle::Handle;
use crate::input::UserEvent;
use crate::stop::Stop;
use crate::switches::Switches;
use crate::sys;
use crate::timer_table::TimerTable;
use crate::timers::{AddTimerError, TimerPlan};
use crate::tuning::NameFault;
use crate::turn::{Turn, WaitRequest};

pub(crate) struct Driver<T> {
    /// What a wait sleeps on. In a replay it has only the game's event sources.
    queue: EventQueue<T>,
    empty_queue: EventQueue,
    outside: Outside,
    source: Source<T>,
    /// Kept as a function, so that only building needs `T` to be `'static`.
    user_value: fn(UserEvent) -> T,
    /// Whether input comes only after the game has returned to winit or to the browser.
    must_return_to_host: bool,
}

/// Where turns come from.
pub(crate) enum Source<T> {
    Live(Box<LiveSource>),
    Playback(Box<PlaybackSource<T>>),
}

/// When to ask for a turn again, unless the queue has an event first.
#[derive(Clone, Copy, Debug)]
struct Wake {
    /// [`Time::MAX`] if time alone brings no turn.
    at: Time,
    /// Until then, how often to look outside.
    look_every: Duration,
}

impl Wake {
    const NOW: Self = Self { at: Time::ZERO, look_every: Duration::MAX };
}

impl<T> Driver<T> {
    pub(crate) fn new(queue: EventQueue<T>, outside: Outside, source: Source<T>) -> Self
    where
        T: 'static,
    {
        let empty_queue = EventQueue::new(outside.clock());
        let (user_value, must_return_to_host) = (UserEvent::into_value, sys::IS_BROWSER);
        Self { queue, empty_queue, outside, source, user_value, must_return_to_host }
    }

    fn wake(&mut self, timers: &TimerTable, request: WaitRequest) -> Wake {
        match &mut self.source {
            Source::Live(live) => {
                self.queue.set_refusing(request.refuses_events);
                self.outside.input.set_refusing(request.refuses_events);
                live.core_mut().begin_wait(timers);
                live.wake(&self.outside, request)
            }
            Source::Playback(playback) => playback.wake(&self.outside),
        }
    }

    /// Says whether `turn` is ready for the game.
    fn try_turn(
        &mut self,
        timers: &mut TimerTable,
        request: WaitRequest,
        turn: &mut Turn<T>,
    ) -> Result<bool, Stop> {
        let Self { queue, outside, source, user_value, .. } = self;
        match source {
            Source::Live(live) => {
                Ok(live.try_turn(queue, outside, *user_value, timers, request, turn))
            }
            Source::Playback(playback) => playback.try_turn(queue, outside, timers, turn),
        }
    }

    pub(crate) fn playback(&self) -> Option<&PlaybackSource<T>> {
        if let Source::Playback(playback) = &self.source { Some(playback) } else { None }
    }

    pub(crate) fn playback_mut(&mut self) -> Option<&mut PlaybackSource<T>> {
        if let Source::Playback(playback) = &mut self.source { Some(playback) } else { None }
    }

    /// Holds a watched replay at a divergence, and says whether it did.
    pub(crate) fn hold_at(&mut self, stop: &Stop) -> bool {
        let Source::Playback(playback) = &mut self.source else { return false };
        playback.hold_at(stop, &self.outside)
    }

    /// The clock that waits go by. In a replay it is the viewer's, and not the game's.
    pub(crate) fn clock(&self) -> &Clock {
        self.outside.clock()
    }

    pub(crate) fn handle(&self) -> &Handle {
        self.outside.handle()
    }

    pub(crate) fn event_source(&mut self) -> EventSource<T> {
        let source = EventSource::new();
        self.queue.register(&source);
        source
    }

    /// Claims a new timer's name, and gives its plan as tuned.
    pub(crate) fn tune_new_timer(&mut self, plan: TimerPlan) -> Result<TimerPlan, AddTimerError> {
        let name = plan.name.clone();
        self.outside.tuner().add(plan).map_err(|fault| match fault {
            NameFault::InUse => AddTimerError::NameInUse(name),
            NameFault::Unusable => AddTimerError::BadName(name),
        })
    }

    /// Lets a new timer's ticks into the turns. Those of a replay come from the recording.
    pub(crate) fn connect(&mut self, timer: &Timer) {
        if let Source::Live(_) = self.source {
            self.queue.register(timer);
        }
    }

    /// Frees a removed timer's name, and drops its ticks even if the game has kept a clone of it.
    pub(crate) fn disconnect(&mut self, timer: &Timer) {
        self.outside.tuner().remove(timer.name());
        self.queue.unregister(timer);
    }

    pub(crate) fn switches(&self) -> Switches {
        match &self.source {
            Source::Live(live) => live.core().switches(),
            Source::Playback(playback) => playback.switches,
        }
    }

    pub(crate) fn set_switches(&mut self, switches: Switches, timers: &mut TimerTable) {
        match &mut self.source {
            Source::Live(live) => live.core_mut().set_switches(switches, timers),
            Source::Playback(playback) => playback.switches = switches,
        }
    }

    pub(crate) fn frame_cap(&self) -> Option<Period> {
        self.switches().frame_cap.period(self.outside.display_period())
    }

    pub(crate) fn request_frame(&mut self) {
        if let Source::Live(live) = &mut self.source {
            live.core_mut().request_frame(self.outside.clock().now());
        }
    }

    pub(crate) fn set_loading(&mut self, loading: bool, timers: &mut TimerTable) {
        if let Source::Live(live) = &mut self.source {
            live.core_mut().set_loading(loading, timers);
        }
    }

    /// Keeps the window alive during a long job, and says whether the job should go on. Unless it
    /// `must_pump`, it pumps only at the usual interval.
    pub(crate) fn look_while_loading(&mut self, must_pump: bool) -> bool {
        let pump = must_pump || self.outside.is_time_to_pump();
        match &mut self.source {
            Source::Live(live) => live.look_while_loading(&mut self.outside, pump),
            Source::Playback(playback) => playback.look_while_loading(&mut self.outside, pump),
        }
    }

    /// Whether anyone would see a loading screen.
    pub(crate) fn is_on_show(&self) -> bool {
        match &self.source {
            Source::Live(live) => live.core().is_on_show(),
            Source::Playback(_) => true,
        }
    }

    pub(crate) fn outside(&self) -> &Outside {
        &self.outside
    }

    pub(crate) fn outside_mut(&mut self) -> &mut Outside {
        &mut self.outside
    }
}
