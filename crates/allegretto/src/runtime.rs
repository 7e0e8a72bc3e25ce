//! The loop's owner: waiting, and taking what a wait brought.

mod controls;
mod input;
mod loading;
mod presenting;
mod recording;
#[cfg(feature = "winit")]
mod redraws;
mod reporting;
mod timers;

use std::error::Error;
use std::fmt;
use std::time::Duration;

use allegretto_timer::{Time, Timer};
use tracing::span::EnteredSpan;

pub use loading::{Loading, Progress};

use crate::delivery::Delivery;
use crate::driver::Driver;
use crate::event::Event;
use crate::message::Messages;
use crate::replay::{Interruption, Recorder};
use crate::report::Report;
use crate::statistics::Statistics;
use crate::step::{Frame, Step};
use crate::stop::Stop;
use crate::timer_table::TimerTable;
use crate::timers::TimerId;
use crate::turn::{Turn, WaitRequest};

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
/// Timers are named by text. A method that is given a name which no timer has panics, as an index out
/// of bounds would.
///
/// A runtime stays on the thread that built it; other threads use a [`Handle`](crate::Handle).
pub struct Runtime<T = ()> {
    timers: TimerTable,
    driver: Driver<T>,
    delivery: Delivery<T>,
    recorder: Option<Recorder<T>>,
    /// Empty between waits, and kept for its capacity.
    turn: Turn<T>,
    /// Why the loop is over, once it is.
    stop: Option<Stop>,
    /// Whether a call has noticed the handle's abort.
    aborted: bool,
    pub(crate) app_is_shut_down: bool,
    /// How many calls since the last turn could have handed the game something.
    calls: u64,
    /// How often since the last turn the game has asked whether a timer runs.
    questions: u64,
    /// How many steps all the timers have given.
    all_steps: u64,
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
    pub(crate) fn new(
        timers: TimerTable,
        driver: Driver<T>,
        recorder: Option<Recorder<T>>,
        messages: Messages,
    ) -> Self {
        Self {
            timers,
            driver,
            delivery: Delivery::new(),
            recorder,
            turn: Turn::default(),
            stop: None,
            aborted: false,
            app_is_shut_down: false,
            calls: 0,
            questions: 0,
            all_steps: 0,
            statistics: Statistics::new(),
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
        self.next_turn(false, None)
    }

    /// As [`wait`](Self::wait), but returns at once even if nothing came.
    ///
    /// In a replay that is [watched](crate::Replay::in_real_time), a poll that comes before its turn
    /// is due hands out nothing.
    pub fn poll(&mut self) -> Result<(), Stop> {
        self.next_turn(true, None)
    }

    /// For a host that owns the loop, such as a window library, a browser or an executor: how long it
    /// may sleep before it calls [`poll`](Self::poll) or [`dispatch`](Self::dispatch).
    ///
    /// `None` means until `waker` is called. Either way, `waker` is called if there is work sooner:
    /// for an event source, a [`Handle`](crate::Handle), a new or earlier deadline, or an edit of the
    /// timers file. Only the last waker given is called, and at most once, so ask before each sleep.
    /// Once the loop has stopped, the answer is always zero.
    ///
    /// ```
    /// use allegretto::{GAME, Headless, Runtime};
    /// use std::sync::Arc;
    /// use std::task::{Wake, Waker};
    /// use std::thread::{self, Thread};
    ///
    /// struct Unpark(Thread);
    ///
    /// impl Wake for Unpark {
    ///     fn wake(self: Arc<Self>) {
    ///         self.0.unpark();
    ///     }
    /// }
    ///
    /// let waker = Waker::from(Arc::new(Unpark(thread::current())));
    /// let mut runtime = Runtime::builder().build(Headless::new())?;
    /// while runtime.take(GAME).is_none() {
    ///     runtime.next_wake(&waker).map_or_else(thread::park, thread::park_timeout);
    ///     runtime.poll()?;
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_wake(&mut self, waker: &std::task::Waker) -> Option<Duration> {
        self.end_work();
        if self.stop.is_some() {
            return Some(Duration::ZERO);
        }
        self.driver.next_wake(&self.timers, self.request(true, None), waker)
    }

    /// Takes the timer's next step, waiting for its tick if need be. Other timers, events and frames
    /// collect meanwhile.
    #[track_caller]
    pub fn wait_for(&mut self, timer: &str) -> Result<Step, Stop> {
        let timer = self.id_of(timer);
        loop {
            self.check_stop()?;
            if let Some(step) = self.take_step(timer) {
                return Ok(step);
            }
            self.next_turn(false, Some(timer))?;
        }
    }

    /// Takes one step from the timer's update flag, if it has one. Call it until it returns `None`:
    /// that comes after a backlog's worth at most, so a slow machine slows the game and never spirals.
    #[track_caller]
    pub fn take(&mut self, timer: &str) -> Option<Step> {
        self.take_step(self.id_of(timer))
    }

    /// Raises the timer's update flag without a tick, so that the next [`take`](Self::take) gives a
    /// step. Makes no extra step if one is pending already.
    #[track_caller]
    pub fn force(&mut self, timer: &str) {
        let timer = self.id_of(timer);
        self.delivery.force(timer, &mut self.timers);
    }

    /// Discards the timer's pending steps and the presses that they would have seen. Call it when a
    /// screen begins that listens to a timer which the last one ignored.
    #[track_caller]
    pub fn discard(&mut self, timer: &str) {
        let timer = self.id_of(timer);
        self.delivery.discard(timer, &mut self.timers);
    }

    /// Runs `steps` game steps now, to skip ahead. No tick is used up and no time passes.
    ///
    /// They see what is held but no edges, and all but the last are marked as fast-forward. An abort
    /// ends them early. They are new steps, so they cannot repeat earlier ones for a rollback.
    pub fn run_steps(&mut self, steps: u64, mut run: impl FnMut(Step)) {
        for left in (0..steps).rev() {
            if !self.may_deliver() || self.is_out_of_recorded_steps() {
                return;
            }
            self.all_steps += 1;
            run(self.timers[TimerId::GAME].flag.take_extra(left > 0));
        }
    }

    /// Takes the oldest unread event.
    ///
    /// Reading them is optional. Past 4,096 unread, the oldest input events are dropped and
    /// [counted](Report::dropped_events), and event sources are refused.
    pub fn next_event(&mut self) -> Option<Event<T>> {
        if self.may_deliver() { self.delivery.take_event() } else { None }
    }

    /// Takes the frame, if one is due.
    pub fn take_frame(&mut self) -> Option<Frame> {
        self.end_work();
        if !self.may_deliver() {
            return None;
        }
        let skippable = self.driver.playback().is_some_and(|it| it.is_skipping_frames());
        let frame = Frame { skippable, ..self.delivery.take_frame(&self.timers)? };
        self.statistics.record_frame(self.delivery.times().now(), frame.delta);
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

    /// The first timer after `previous` that may have a step.
    pub(crate) fn next_raised(&self, previous: Option<TimerId>) -> Option<(TimerId, Timer)> {
        let id = self.delivery.next_raised(previous)?;
        Some((id, self.timers[id].timer.clone()))
    }

    pub(crate) fn has_timer(&self, timer: &Timer) -> bool {
        self.timers.of_source(timer.id()).is_some()
    }

    fn request(&self, is_poll: bool, awaited: Option<TimerId>) -> WaitRequest {
        let is_behind = self.delivery.is_behind(&self.timers);
        let game = &self.timers[TimerId::GAME].flag;
        WaitRequest {
            is_poll,
            is_behind,
            fast_forward: (is_poll || is_behind) && game.is_fast_forwarding(),
            refuses_events: self.delivery.events().is_full(),
            awaited,
            known: self.delivery.game_clock(),
        }
    }

    fn next_turn(&mut self, is_poll: bool, awaited: Option<TimerId>) -> Result<(), Stop> {
        self.end_work();
        self.check_stop()?;
        let _span = tracing::debug_span!(target: "allegretto::wait", "wait").entered();
        let request = self.request(is_poll, awaited);
        match self.driver.next_turn(&mut self.timers, request, &mut self.turn) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(stop) => {
                if let Stop::Starved(cause) = &stop {
                    self.record_interruption(&Interruption::Starved(cause.clone()));
                }
                return Err(self.halt(stop));
            }
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.turn(&self.turn, is_poll, self.timers.game_steps());
        }
        (self.calls, self.questions) = (0, 0);
        let quit = self.delivery.apply(&mut self.turn, &mut self.timers);
        self.check_stop()?;
        if quit { Err(self.quit()) } else { Ok(()) }
    }

    pub(crate) fn take_step(&mut self, timer: TimerId) -> Option<Step> {
        self.end_work();
        if !self.may_deliver()
            || (self.is_out_of_recorded_steps() && self.delivery.has_step(timer, &self.timers))
        {
            return None;
        }
        let step = self.delivery.take(timer, &mut self.timers)?;
        self.all_steps += 1;
        let row = &mut self.timers[timer];
        row.step_rate.record(self.delivery.times().now());

        let name = row.timer.name();
        if step.missed > 0 {
            tracing::debug!(name: "missed", target: "allegretto::missed", timer = name, missed = step.missed, "missed ticks");
        }
        let span = tracing::debug_span!(target: "allegretto::step", "step", timer = name, number = step.number);
        let game_step_since = (timer == TimerId::GAME).then(|| self.clock().now());
        self.work = Some(Work { game_step_since, _span: span.entered() });
        Some(step)
    }

    fn end_work(&mut self) {
        if let Some(since) = self.work.take().and_then(|work| work.game_step_since) {
            self.statistics.step_time.record(self.clock().now() - since);
        }
    }

    fn check_stop(&mut self) -> Result<(), Stop> {
        if self.notices_abort() {
            self.halt(Stop::Aborted);
        }
        self.stop.clone().map_or(Ok(()), Err)
    }

    /// Makes `stop` sticky unless another came first, and gives the one that is.
    pub(crate) fn halt(&mut self, stop: Stop) -> Stop {
        self.driver.handle().quit();
        // A failure after a quit, such as the last step's hash, must not go unreported.
        self.stop.take_if(|earlier| stop.is_failure() && !earlier.is_failure());
        self.stop.get_or_insert(stop).clone()
    }

    #[track_caller]
    fn id_of(&self, timer: &str) -> TimerId {
        match self.timers.named(timer) {
            Some(id) => id,
            None => {
                let names = Vec::from_iter(self.timers().map(Timer::name));
                panic!("no timer is named {timer:?}; the runtime has {names:?}")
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
