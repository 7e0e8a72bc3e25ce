//! From options to a running runtime.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use allegretto_timer::{Clock, ClockError, EventQueue, Waker};

use super::{Builder, Options, Tape};
use crate::backend::Backend;
use crate::driver::{Driver, LiveSource, Outside, PlaybackSource, QuitWatch, Source};
use crate::handle::Handle;
use crate::headless::{Headless, Script};
use crate::replay::{Destination, GameHeader, Player, Recorder, Replay};
use crate::replay_error::ReplayError;
use crate::runtime::Runtime;
use crate::timer_table::TimerTable;
use crate::tuning::{Settings, StartFault, Tuner, TuningError};

/// How long [`Builder::test`] lets a loop run on after its script.
const PATIENCE: Duration = Duration::from_secs(60);

/// Why a [`Runtime`] could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The real clock could not start.
    #[error(transparent)]
    Clock(#[from] ClockError),
    /// A timers file, a variable or a flag is wrong.
    #[error(transparent)]
    Tuning(#[from] TuningError),
    /// A timer has this name, which is empty, is over 256 bytes, or could not be told from another
    /// timer's or a setting's when tuning.
    #[error(
        "cannot name a timer {0:?}: it must have 1 to 256 bytes, and differ from every other timer and setting by more than case and punctuation"
    )]
    TimerName(String),
    /// The recording cannot be played.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// The recording cannot be made at this path, which is `the writer` or `memory` if it is no file.
    #[error("cannot record to {path}: {1}", path = .0.display())]
    Record(PathBuf, io::Error),
    /// The thread that watches the timers file could not start.
    #[error("cannot watch the timers file: {0}")]
    Watch(io::Error),
    /// The signal handlers, or the console's handler on Windows, could not be installed.
    #[error("cannot catch Ctrl-C and other requests to quit: {0}")]
    Signals(io::Error),
    /// The process with this id cannot be watched.
    #[error("cannot watch process {0}: {1}")]
    Process(u32, io::Error),
}

impl<T: Send + 'static> Builder<T> {
    /// Makes the runtime, and starts all its timers at one instant.
    pub fn build(mut self, backend: impl Backend + 'static) -> Result<Runtime<T>, BuildError> {
        if let Some(name) = self.options.settings.unusable_name() {
            return Err(BuildError::TimerName(name.into()));
        }
        let clock = self.options.clock.take().map_or_else(Clock::real, Ok)?;
        let backend = Box::new(backend);
        match self.options.tape.take() {
            Some(Tape::Replay(replay)) => self.replaying(clock, backend, *replay),
            Some(Tape::Record(destination, header)) => {
                self.live(clock, backend, Some((destination, header)))
            }
            None => self.live(clock, backend, None),
        }
    }

    /// Makes a runtime that plays `script` on a manual clock, so a game's real loop runs at once and
    /// the same every time. Other threads still run in real time: join a worker before the wait that
    /// should see its event.
    ///
    /// No wait hangs. One for something that can never come fails with [`Stop::Starved`], as does
    /// a loop that still runs a minute of its own time after the script's end. If a [`Handle`] or an
    /// event source is alive, its thread first gets five real seconds to act. A loop that only
    /// [polls](Runtime::poll) must move the time itself, with [`Clock::stall`].
    ///
    /// [`Stop::Starved`]: crate::Stop::Starved
    /// [`Handle`]: crate::Handle
    pub fn test(mut self, script: Script) -> Result<Runtime<T>, BuildError> {
        self.options.limits.patience = script.duration().saturating_add(PATIENCE);
        self.clock(&Clock::manual()).build(Headless::scripted(script))
    }

    fn live(
        self,
        clock: Clock,
        backend: Box<dyn Backend>,
        record: Option<(Destination, Result<GameHeader, String>)>,
    ) -> Result<Runtime<T>, BuildError> {
        let Self { mut options, events } = self;
        let mut queue = EventQueue::new(&clock);
        let (settings, tuner) = options.tune(queue.waker())?;
        let mut timers = TimerTable::new(&clock, &settings.timers);
        let mut outside = options.outside(&clock, backend, &queue, &timers)?;
        let recorder = record.map(|(destination, header)| {
            let (name, messages) = (destination.name().to_owned(), options.messages.clone());
            Recorder::create(
                destination,
                &settings.timers,
                header,
                events,
                messages,
                clock.is_manual(),
            )
            .map_err(|error| BuildError::Record(name, error))
        });
        let recorder = recorder.transpose()?;
        let source = LiveSource::start(&mut queue, &mut outside, &mut timers, settings, tuner);
        let driver = Driver::new(queue, outside, Source::Live(Box::new(source)));
        Ok(Runtime::new(timers, driver, recorder, options.messages))
    }

    fn replaying(
        self,
        viewers_clock: Clock,
        backend: Box<dyn Backend>,
        replay: Replay,
    ) -> Result<Runtime<T>, BuildError> {
        let Self { mut options, events } = self;
        let clock = Clock::driven();
        let mut timers = TimerTable::new(&clock, replay.timers());
        // A timer that the game has gained since the recording never ticks.
        for plan in &options.settings.timers {
            if timers.named(&plan.name).is_none() {
                timers.add(timers.free_unrecorded_id(), plan);
            }
        }
        let queue = EventQueue::new(&viewers_clock);
        let mut outside = options.outside(&viewers_clock, backend, &queue, &timers)?;
        options.tuning = None;
        outside.start_playback(options.tune(queue.waker())?.1);
        let (player, switches) = (Player::new(replay)?, options.settings.switches);
        let messages = options.messages.clone();
        let source =
            PlaybackSource::start(player, events, clock, &timers, &outside, switches, messages);
        let driver = Driver::new(queue, outside, Source::Playback(Box::new(source)));
        Ok(Runtime::new(timers, driver, None, options.messages))
    }
}

impl Options {
    /// The settings to start with, and what keeps them up to date.
    fn tune(&mut self, waker: Waker) -> Result<(Settings, Tuner), BuildError> {
        match Tuner::start(self.tuning.take(), self.settings.clone(), &self.messages, waker) {
            Ok((tuner, settings)) => Ok((settings, tuner)),
            Err(StartFault::Tuning(error)) => Err(error.into()),
            Err(StartFault::Watch(error)) => Err(BuildError::Watch(error)),
        }
    }

    fn outside<T: 'static>(
        &self,
        clock: &Clock,
        backend: Box<dyn Backend>,
        queue: &EventQueue<T>,
        timers: &TimerTable,
    ) -> Result<Outside, BuildError> {
        let mut quit_watch = QuitWatch::default();
        if self.quit_on_signals {
            quit_watch.watch_signals().map_err(BuildError::Signals)?;
        }
        if let Some(id) = self.parent {
            quit_watch.watch_process(id).map_err(|error| BuildError::Process(id, error))?;
        }
        let handle = Handle::new(queue.waker(), timers.game_clock().clone());
        Ok(Outside::new(clock.clone(), self.limits, backend, queue, handle, quit_watch))
    }
}
