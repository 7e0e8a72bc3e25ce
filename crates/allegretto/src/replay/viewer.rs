//! The pace of a replay, and the keys of whoever watches it.

use std::time::Duration;

use crate::live::Live;
use crate::timers::place;
use crate::turn::Entry;
use crate::{Button, Clock, InputEvent, Key, Pump, Speed, Time};

/// At full speed, looking for a quit at every turn would cost more than the turns.
const TURNS_PER_LOOK: u32 = 256;

/// A viewer further behind than this lets the game skip frames...
const LAG: Duration = Duration::from_millis(20);

/// ...but not for longer than this.
const LONGEST_SKIP: Duration = Duration::from_millis(100);

/// The speed is two to a power within this.
const MAX_SHIFT: i32 = 5;

/// How a replay is being watched, from [`Runtime::playback`](crate::Runtime::playback). The default is
/// for tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playback {
    /// Whether the viewer has paused. The replay then runs on to the next frame, and holds there.
    pub paused: bool,
    /// The speed that the viewer chose, from 1/32 to 32.
    pub speed: Speed,
}

#[derive(Debug)]
pub(crate) struct Viewer {
    pub(crate) clock: Clock,
    /// Whether nobody would see the frame of the last turn.
    pub(crate) skipping: bool,
    real_time: bool,
    start: Time,
    limit: Time,
    /// How far into the recording the viewer was at `looked`.
    position: Time,
    looked: Time,
    shown: Time,
    shift: i32,
    mode: Mode,
    /// Whether the recorded game is paused, and so has no steps to stop at.
    game_paused: bool,
    turns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Playing,
    UntilStep,
    UntilFrame,
    Held,
}

impl Viewer {
    pub(super) fn new(clock: Clock, real_time: bool, quit_after: Duration) -> Self {
        let start = clock.now();
        Self {
            clock,
            skipping: !real_time,
            real_time,
            start,
            limit: start + quit_after,
            position: Time::ZERO,
            looked: start,
            shown: start,
            shift: 0,
            mode: Mode::Playing,
            game_paused: false,
            turns: 0,
        }
    }

    pub(crate) fn playback(&self) -> Playback {
        let speed = Speed::from_fraction(1 << self.shift.max(0), 1 << (-self.shift).max(0));
        Playback { paused: self.mode != Mode::Playing, speed }
    }

    /// Waits until it is time for the turn recorded at `time`. False if the viewer quits first.
    pub(super) fn wait_until<T>(&mut self, time: Time, live: &mut Live<T>) -> bool {
        if !self.real_time {
            self.turns = (self.turns + 1) % TURNS_PER_LOOK;
            return self.turns != 1 || self.look(live);
        }
        while self.look(live) {
            let now = self.clock.now();
            let speed = self.playback().speed.as_f64();
            let watched = (now - std::mem::replace(&mut self.looked, now)).mul_f64(speed);
            let rest = match self.mode {
                Mode::Playing => {
                    // A machine that cannot keep up plays slower, and does not rush afterwards.
                    self.position = (self.position + watched).min(time + 10 * LONGEST_SKIP);
                    (time - self.position).div_f64(speed)
                }
                Mode::UntilStep | Mode::UntilFrame => {
                    self.position = time;
                    Duration::ZERO
                }
                Mode::Held => Duration::MAX,
            };
            if rest < Duration::from_micros(1) {
                self.skipping = self.position > time + LAG && now < self.shown + LONGEST_SKIP;
                return true;
            }
            self.clock.stall(rest.min(live.limits.pump_interval));
        }
        false
    }

    pub(super) fn played<T>(&mut self, entries: &[Entry<T>]) {
        for entry in entries {
            match (entry, self.mode) {
                (&Entry::Paused(paused), _) => self.game_paused = paused,
                (Entry::Tick { timer: place::GAME, .. }, Mode::UntilStep) => {
                    self.mode = Mode::UntilFrame
                }
                (Entry::Frame { .. }, Mode::UntilFrame) => self.mode = Mode::Held,
                (Entry::Frame { .. }, Mode::UntilStep) if self.game_paused => {
                    self.mode = Mode::Held
                }
                (Entry::Frame { .. }, _) if !self.skipping => self.shown = self.looked,
                _ => {}
            }
        }
    }

    /// Takes the live input, and says whether to go on.
    pub(super) fn look<T>(&mut self, live: &mut Live<T>) -> bool {
        live.backend.pump(&mut Pump::new(&self.clock, self.start, &mut live.pumped));
        // Not the handle's quit: the recording has that in its place, and a thread could be early.
        let mut quit = live.limits.lifeline.is_cut(&self.clock)
            || live.handle.is_aborted()
            || self.clock.now() >= self.limit;
        for event in live.pumped.drain(..) {
            match event {
                InputEvent::Quit | InputEvent::CloseRequested => quit = true,
                InputEvent::Pressed(Button::Key(key)) | InputEvent::Repeated(key @ Key::RIGHT)
                    if self.real_time =>
                {
                    quit |= key == Key::ESCAPE;
                    self.press(key);
                }
                _ => {}
            }
        }
        !quit
    }

    fn press(&mut self, key: Key) {
        match key {
            Key::SPACE if self.mode == Mode::Playing => self.mode = Mode::UntilFrame,
            Key::SPACE => self.mode = Mode::Playing,
            Key::RIGHT => self.mode = Mode::UntilStep,
            Key::UP => self.shift = (self.shift + 1).min(MAX_SHIFT),
            Key::DOWN => self.shift = (self.shift - 1).max(-MAX_SHIFT),
            _ => {}
        }
    }
}
