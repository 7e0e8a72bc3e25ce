//! The loop's owner: waiting, and taking what a wait brought.

mod controls;
mod loading;
mod replaying;
mod reporting;

use std::error::Error;
use std::fmt;

use tracing::span::EnteredSpan;

pub use controls::CatchUp;
pub use loading::{Loading, Progress};
pub(crate) use replaying::Mode;

use crate::delivery::Delivery;
use crate::live::{Demand, Live};
use crate::message::Messages;
use crate::statistics::Statistics;
use crate::timers::place;
use crate::turn::Turn;
use crate::{Event, Frame, Report, Step, Stop, Time};

/// A game's timers, input and clocks, behind a loop that the game owns.
///
/// [`wait`](Self::wait), then take what it brought, in this order unless you have a reason not to:
///
/// 1. [`next_event`](Self::next_event): input, pauses and the events of other threads;
/// 2. [`take(GAME)`](Self::take): the simulation's steps, each with its input;
/// 3. `take(MENU)` and the other timers: the user interface;
/// 4. [`take_frame`](Self::take_frame): the picture.
///
/// Loops nest freely. Whatever one leaves untaken waits for the next, within each timer's backlog.
///
/// ```
/// use allegretto::{GAME, Key, MENU, Runtime, Script, Stop};
/// use std::time::Duration;
///
/// fn play(runtime: &mut Runtime) -> Result<(), Stop> {
///     loop {
///         if runtime.wait_for(GAME)?.input.pressed(Key::ESCAPE) {
///             let _pause = runtime.pause();
///             while !runtime.wait_for(MENU)?.input.pressed(Key::ESCAPE) {}
///         }
///     }
/// }
///
/// let script = Script::new().tap(Key::ESCAPE).wait(Duration::from_secs(9)).quit();
/// let mut runtime = Runtime::builder().test(script)?;
/// assert!(matches!(play(&mut runtime), Err(Stop::Quit)));
/// assert_eq!(runtime.finish()?.steps, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Timers are named by text. A method that is given a name which the [`Builder`](crate::Builder) did
/// not have panics, as an index out of bounds would.
///
/// A runtime stays on the thread that built it; other threads use a [`Handle`](crate::Handle).
pub struct Runtime<T = ()> {
    live: Live<T>,
    delivery: Delivery<T>,
    mode: Mode<T>,
    /// Empty between waits, and kept for its capacity.
    turn: Turn<T>,
    stop: Option<Stop>,
    statistics: Statistics,
    messages: Messages,
    state_hash: Option<u64>,
    work: Option<Work>,
}

/// The step or frame that the game is busy with. It lasts until the game comes back for more.
struct Work {
    /// When it began, if it is a game step.
    game_step_since: Option<Time>,
    _span: EnteredSpan,
}

impl<T> Runtime<T> {
    pub(crate) fn new(mut live: Live<T>, mode: Mode<T>, messages: Messages) -> Self {
        let timers = &live.settings.timers;
        let (delivery, statistics) = (Delivery::new(timers), Statistics::new(timers.len()));
        live.start();
        if let Mode::Replaying(_) = mode {
            live.keep_only_user_events();
        }
        Self {
            live,
            delivery,
            mode,
            turn: Turn::default(),
            stop: None,
            statistics,
            messages,
            state_hash: None,
            work: None,
        }
    }

    /// Waits until a tick, an event or a frame comes, and drains the queue into the update flags.
    ///
    /// It does not wait if the pacing is free-running, if a flag was just forced, or if the game is
    /// working through a catch-up.
    pub fn wait(&mut self) -> Result<(), Stop> {
        self.next_turn(Demand { hurry: self.delivery.is_behind(), ..Demand::default() })
    }

    /// As [`wait`](Self::wait), but returns at once even if nothing came.
    pub fn poll(&mut self) -> Result<(), Stop> {
        self.next_turn(Demand { hurry: true, ..Demand::default() })
    }

    /// Takes the timer's next step, waiting for its tick if need be. Other timers, events and frames
    /// collect meanwhile.
    #[track_caller]
    pub fn wait_for(&mut self, timer: &str) -> Result<Step, Stop> {
        let timer = self.place(timer);
        loop {
            self.check_stop()?;
            if let Some(step) = self.take_step(timer) {
                return Ok(step);
            }
            let hurry = self.delivery.is_behind();
            self.next_turn(Demand { hurry, awaited: Some(timer), ..Demand::default() })?;
        }
    }

    /// Takes one step from the timer's update flag, if it has one. Call it until it returns `None`:
    /// that comes after a backlog's worth at most, so a slow machine slows the game and never spirals.
    #[track_caller]
    pub fn take(&mut self, timer: &str) -> Option<Step> {
        self.take_step(self.place(timer))
    }

    /// Raises the timer's update flag without a tick, so that the next [`take`](Self::take) gives a
    /// step. Makes no extra step if one is pending already.
    #[track_caller]
    pub fn force(&mut self, timer: &str) {
        let timer = self.place(timer);
        self.delivery.flags[timer].force();
    }

    /// Discards the timer's pending steps and the presses that they would have seen. Call it when a
    /// screen begins that listens to a timer which the last one ignored.
    #[track_caller]
    pub fn discard(&mut self, timer: &str) {
        let timer = self.place(timer);
        self.delivery.flags[timer].discard();
    }

    /// Runs `steps` game steps now, for seeking and rollback. No tick is used up and no time passes.
    ///
    /// They see what is held but no edges, and all but the last are marked as fast-forward. An abort
    /// ends them early.
    pub fn run_steps(&mut self, steps: u64, mut run: impl FnMut(Step)) {
        for left in (0..steps).rev() {
            if self.is_aborted() || self.is_out_of_recorded_steps() {
                return;
            }
            run(self.delivery.flags[place::GAME].take_extra(left > 0));
        }
    }

    /// Takes the oldest unread event.
    ///
    /// Reading them is optional. Past 4,096 unread, the oldest input events are dropped and
    /// [counted](Report::dropped_events), and event sources are refused.
    pub fn next_event(&mut self) -> Option<Event<T>> {
        if self.is_aborted() { None } else { self.delivery.events.pop() }
    }

    /// Takes the frame, if one is due.
    pub fn take_frame(&mut self) -> Option<Frame> {
        self.end_work();
        if self.is_aborted() {
            return None;
        }
        let skippable = self.player().is_some_and(|player| player.viewer.skipping);
        let frame = Frame { skippable, ..self.delivery.take_frame()? };
        self.statistics.record_frame(self.delivery.times.now(), frame.delta);
        let span =
            tracing::debug_span!(target: "allegretto::frame", "frame", number = frame.number);
        self.work = Some(Work { game_step_since: None, _span: span.entered() });
        Some(frame)
    }

    /// Ends the loop: every wait from now on fails. Gives that [`Stop`], to return with `Err`.
    pub fn quit(&mut self) -> Stop {
        self.halt(Stop::Quit)
    }

    /// As [`quit`](Self::quit), for an error of the game's own, such as one from drawing. It unwinds
    /// nested loops and an [`App`](crate::App) as a [`Stop`], and comes out of [`finish`](Self::finish).
    pub fn fail(&mut self, error: impl Into<Box<dyn Error + Send + Sync>>) -> Stop {
        self.halt(Stop::Failed(error.into().into()))
    }

    /// Ends the runtime. Gives the final report, or the [failure](Stop::is_failure) that stopped it.
    pub fn finish(mut self) -> Result<Report, Stop> {
        self.end_work();
        match self.stop.take() {
            Some(stop) if stop.is_failure() => Err(stop),
            _ => self.check_replay_is_over().map(|()| self.report()),
        }
    }

    fn next_turn(&mut self, mut demand: Demand) -> Result<(), Stop> {
        self.end_work();
        self.check_stop()?;
        let _span = tracing::debug_span!(target: "allegretto::wait", "wait").entered();
        demand.fast_forward = demand.hurry && self.delivery.flags[place::GAME].is_fast_forwarding();
        if let Err(stop) = self.fill_turn(demand) {
            return Err(self.halt(stop));
        }
        self.delivery.apply(&mut self.turn);
        self.live.hand_over();
        self.check_stop()
    }

    fn take_step(&mut self, timer: usize) -> Option<Step> {
        self.end_work();
        if self.is_aborted() || self.is_out_of_recorded_steps() {
            return None;
        }
        let step = self.delivery.take(timer)?;
        self.statistics.step_rates[timer].record(self.delivery.times.now());

        let name = self.delivery.flags[timer].name.as_str();
        if step.missed > 0 {
            tracing::debug!(name: "missed", target: "allegretto::missed", timer = name, missed = step.missed, "missed ticks");
        }
        let span = tracing::debug_span!(target: "allegretto::step", "step", timer = name, number = step.number);
        let game_step_since = (timer == place::GAME).then(|| self.live.clock.now());
        self.work = Some(Work { game_step_since, _span: span.entered() });
        Some(step)
    }

    fn end_work(&mut self) {
        if let Some(since) = self.work.take().and_then(|work| work.game_step_since) {
            self.statistics.step_time.record(self.live.clock.now() - since);
        }
    }

    fn is_aborted(&self) -> bool {
        self.live.handle.is_aborted()
    }

    fn check_stop(&mut self) -> Result<(), Stop> {
        if self.is_aborted() {
            Err(self.halt(Stop::Aborted))
        } else if self.stop.is_some() || self.delivery.quit {
            Err(self.halt(Stop::Quit))
        } else {
            Ok(())
        }
    }

    /// Makes `stop` sticky unless another came first, and gives the one that is.
    fn halt(&mut self, stop: Stop) -> Stop {
        self.live.handle.quit();
        // A failure after a quit, such as the last step's hash, must not go unreported.
        self.stop.take_if(|earlier| stop.is_failure() && !earlier.is_failure());
        self.stop.get_or_insert(stop).clone()
    }

    #[track_caller]
    fn place(&self, timer: &str) -> usize {
        let names = || self.delivery.flags.iter().map(|flag| &flag.name);
        match names().position(|name| name == timer) {
            Some(place) => place,
            None => {
                panic!("no timer is named {timer:?}; the runtime has {:?}", Vec::from_iter(names()))
            }
        }
    }
}

impl<T> fmt::Debug for Runtime<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime")
            .field("elapsed", &self.elapsed())
            .field("paused", &self.is_paused())
            .field("stop", &self.stop)
            .finish_non_exhaustive()
    }
}
