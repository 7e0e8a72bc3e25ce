//! Setting up a runtime.

use std::io;
use std::marker::PhantomData;
use std::time::Duration;

use crate::live::{Lifeline, Limits, Live};
use crate::timers::TimerPlan;
use crate::{
    Backend, Clock, ClockError, FocusPolicy, Headless, Pacing, Period, Runtime, Script,
    TimerOptions,
};

/// How long [`Builder::test`] lets a loop run on after its script.
const PATIENCE: Duration = Duration::from_secs(60);

/// A [`Runtime`]'s options, from [`Runtime::builder`]. `T` is the type of the game's own events.
///
/// ```
/// use allegretto::{GAME, Headless, Period, Runtime};
///
/// let runtime = Runtime::builder()
///     .timer(GAME, Period::from_hz(60))
///     .timer("autosave", Period::from_secs(300))
///     .frame_cap(Period::from_hz(144))
///     .build(Headless::new())?;
/// assert_eq!(runtime.timers().count(), 5);
/// # Ok::<(), allegretto::BuildError>(())
/// ```
#[derive(Debug)]
#[must_use = "call `build` to get the runtime"]
pub struct Builder<T = ()> {
    options: Options,
    events: PhantomData<fn() -> T>,
}

#[derive(Debug)]
struct Options {
    clock: Option<Clock>,
    timers: Vec<TimerPlan>,
    pacing: Pacing,
    frame_cap: Option<Period>,
    focus_policy: FocusPolicy,
    spin_budget: f64,
    pump_interval: Duration,
    quit_after: Duration,
    patience: Duration,
    quit_on_signals: bool,
    parent: Option<u32>,
}

/// Why a [`Runtime`] could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The real clock could not start.
    #[error(transparent)]
    Clock(#[from] ClockError),
    /// The signal handlers could not be installed.
    #[error("cannot catch SIGINT and SIGTERM: {0}")]
    Signals(io::Error),
    /// The process with this id cannot be watched.
    #[error("cannot watch process {0}: {1}")]
    Process(u32, io::Error),
}

impl Runtime {
    /// Begins to build a runtime with the four standard timers, on a real clock.
    pub fn builder() -> Builder {
        let options = Options {
            clock: None,
            timers: TimerPlan::standard(),
            pacing: Pacing::default(),
            frame_cap: None,
            focus_policy: FocusPolicy::default(),
            spin_budget: crate::EventQueue::DEFAULT_SPIN_BUDGET,
            pump_interval: Duration::from_millis(9),
            quit_after: Duration::MAX,
            patience: Duration::MAX,
            quit_on_signals: false,
            parent: None,
        };
        Builder { options, events: PhantomData }
    }
}

impl<T: Send + 'static> Builder<T> {
    /// Adds a timer, or changes the one that has this name. All timers start with the runtime.
    pub fn timer(mut self, name: &str, options: impl Into<TimerOptions>) -> Self {
        let timers = &mut self.options.timers;
        match timers.iter_mut().find(|plan| plan.name == name) {
            Some(plan) => plan.update(options.into()),
            None => timers.push(TimerPlan::new(name, options.into())),
        }
        self
    }

    /// Sets the type of the values that [event sources](Runtime::event_source) carry.
    pub fn user_events<U>(self) -> Builder<U> {
        Builder { options: self.options, events: PhantomData }
    }

    /// Runs on this root clock, such as a [manual](Clock::manual) one, rather than a new real one.
    pub fn clock(mut self, clock: &Clock) -> Self {
        self.options.clock = Some(clock.clone());
        self
    }

    /// Sets the [pacing](Runtime::set_pacing) to start with.
    pub fn pacing(mut self, pacing: Pacing) -> Self {
        self.options.pacing = pacing;
        self
    }

    /// Sets the [frame cap](Runtime::set_frame_cap) to start with. By default there is none.
    pub fn frame_cap(mut self, cap: impl Into<Option<Period>>) -> Self {
        self.options.frame_cap = cap.into();
        self
    }

    /// Sets the [focus policy](Runtime::set_focus_policy) to start with.
    pub fn focus_policy(mut self, policy: FocusPolicy) -> Self {
        self.options.focus_policy = policy;
        self
    }

    /// Sets the [spin budget](crate::EventQueue::set_spin_budget) of the runtime's waits.
    pub fn spin_budget(mut self, share: f64) -> Self {
        self.options.spin_budget = share;
        self
    }

    /// Sets the longest time between two looks at a window's input, from 1 ms up. The default of 9 ms
    /// brings a key press to the loop within 10 ms. There is always a look just before a tick.
    pub fn pump_interval(mut self, interval: Duration) -> Self {
        self.options.pump_interval = interval.max(Duration::from_millis(1));
        self
    }

    /// Quits this long after the timers started, once the game has had the ticks due by then.
    pub fn quit_after(mut self, duration: Duration) -> Self {
        self.options.quit_after = duration;
        self
    }

    /// Makes SIGINT and SIGTERM request a quit, within 100 ms, for as long as the runtime lives.
    pub fn quit_on_signals(mut self) -> Self {
        self.options.quit_on_signals = true;
        self
    }

    /// Requests a quit when the process with this id, such as a launcher, has died. Only on Unix;
    /// elsewhere building fails.
    pub fn quit_with_process(mut self, id: u32) -> Self {
        self.options.parent = Some(id);
        self
    }

    /// Makes the runtime, and starts all its timers at one instant.
    pub fn build(self, backend: impl Backend + 'static) -> Result<Runtime<T>, BuildError> {
        let options = self.options;
        let clock = options.clock.map_or_else(Clock::real, Ok)?;
        let mut lifeline = Lifeline::default();
        if options.quit_on_signals {
            lifeline.watch_signals().map_err(BuildError::Signals)?;
        }
        if let Some(id) = options.parent {
            lifeline.watch_process(id).map_err(|error| BuildError::Process(id, error))?;
        }
        let Options { pump_interval, quit_after, patience, .. } = options;
        let limits = Limits { pump_interval, quit_after, patience, lifeline };

        let mut live = Live::new(clock, &options.timers, Box::new(backend), limits);
        live.frames.pacing = options.pacing;
        live.frames.set_cap(options.frame_cap);
        live.focus.policy = options.focus_policy;
        live.queue.set_spin_budget(options.spin_budget);
        Ok(Runtime::start(live, &options.timers))
    }

    /// Makes a runtime that plays `script` on a manual clock, so a game's real loop runs at once and
    /// the same every time.
    ///
    /// It never hangs. A wait for something that can never come fails with [`Stop::Starved`], as does
    /// a loop that still runs a minute of its own time after the script's end. If a [`Handle`] or an
    /// event source is alive, its thread first gets five real seconds to act.
    ///
    /// [`Stop::Starved`]: crate::Stop::Starved
    /// [`Handle`]: crate::Handle
    pub fn test(mut self, script: Script) -> Result<Runtime<T>, BuildError> {
        self.options.patience = script.duration().saturating_add(PATIENCE);
        self.clock(&Clock::manual()).build(Headless::scripted(script))
    }
}
