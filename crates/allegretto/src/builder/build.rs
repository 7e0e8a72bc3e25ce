//! From options to a running runtime.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::{Builder, Options, Tape};
use crate::live::{Lifeline, Limits, Live};
use crate::replay::{EventCodec, Player, Recorder};
use crate::runtime::Mode;
use crate::tuning::Watch;
use crate::{
    Backend, Clock, ClockError, Headless, Replay, ReplayError, Runtime, Script, TuningError,
};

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
    /// The recording cannot be made at this path.
    #[error("cannot record to {path}: {1}", path = .0.display())]
    Record(PathBuf, io::Error),
    /// The thread that watches the timers file could not start.
    #[error("cannot watch the timers file: {0}")]
    Watch(io::Error),
    /// The signal handlers could not be installed.
    #[error("cannot catch SIGINT and SIGTERM: {0}")]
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
            Some(Tape::Replay(replay)) => self.options.replay(clock, backend, *replay, self.events),
            Some(Tape::Record(path, header)) => {
                let (live, messages) = (self.options.live(&clock, backend)?, self.options.messages);
                let recorder = header.map_err(io::Error::from).and_then(|header| {
                    let timers = &live.settings.timers;
                    Recorder::create(
                        &path,
                        timers,
                        header,
                        self.events,
                        messages.clone(),
                        clock.is_manual(),
                    )
                });
                let recorder = recorder.map_err(|error| BuildError::Record(path, error))?;
                Ok(Runtime::new(live, Mode::Recording(recorder), messages))
            }
            None => {
                let live = self.options.live(&clock, backend)?;
                Ok(Runtime::new(live, Mode::Live, self.options.messages))
            }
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
        self.options.patience = script.duration().saturating_add(PATIENCE);
        self.clock(&Clock::manual()).build(Headless::scripted(script))
    }
}

impl Options {
    fn live<T: Send + 'static>(
        &mut self,
        clock: &Clock,
        backend: Box<dyn Backend>,
    ) -> Result<Live<T>, BuildError> {
        let (mut settings, mut watched) = (self.settings.clone(), None);
        if let Some(tuning) = self.tuning.take() {
            let file = tuning.read_file()?;
            settings = tuning.apply(settings, file.as_ref())?;
            watched = file.map(|file| (tuning, file));
        }
        let mut live = Live::new(clock.clone(), settings, backend, self.limits()?);
        live.frames.pacing = self.pacing;
        if let Some((tuning, file)) = watched {
            let (own, messages) = (self.settings.clone(), self.messages.clone());
            let watch = Watch::start(tuning, own, file, messages, live.queue.waker());
            live.watch = Some(watch.map_err(BuildError::Watch)?);
        }
        Ok(live)
    }

    fn replay<T: Send + 'static>(
        mut self,
        wall_clock: Clock,
        backend: Box<dyn Backend>,
        replay: Replay,
        events: Option<EventCodec<T>>,
    ) -> Result<Runtime<T>, BuildError> {
        // A timer that the game has gained since the recording never ticks.
        let recorded = replay.timers().to_vec();
        self.settings.timers.retain(|own| recorded.iter().all(|plan| plan.name != own.name));
        self.settings.timers.splice(..0, recorded);

        let limits = self.limits()?;
        let player =
            Player::new(replay, events, wall_clock, self.quit_after, self.messages.clone())?;
        let mut live = Live::new(player.clock().clone(), self.settings, backend, limits);
        live.frames.pacing = self.pacing;
        Ok(Runtime::new(live, Mode::Replaying(Box::new(player)), self.messages))
    }

    fn limits(&self) -> Result<Limits, BuildError> {
        let mut lifeline = Lifeline::default();
        if self.quit_on_signals {
            lifeline.watch_signals().map_err(BuildError::Signals)?;
        }
        if let Some(id) = self.parent {
            lifeline.watch_process(id).map_err(|error| BuildError::Process(id, error))?;
        }
        let Self { pump_interval, quit_after, patience, .. } = *self;
        Ok(Limits { pump_interval, quit_after, patience, lifeline })
    }
}
