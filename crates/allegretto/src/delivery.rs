//! The game's half of a runtime: update flags, input views, events and frames.
//!
//! It reads no clock and no device. What it hands out follows from the turns that it is given and
//! the game's own calls, and from nothing else, which is what makes a run reproducible.

mod events;
mod flag;

use std::time::Duration;

pub(crate) use flag::Flag;

use crate::timers::{TimerPlan, place};
use crate::turn::{Entry, Times, Turn};
use crate::{Event, Frame, InputEvent, Speed, Step};
use events::Events;

#[derive(Debug)]
pub(crate) struct Delivery<T> {
    pub(crate) flags: Vec<Flag>,
    pub(crate) events: Events<T>,
    pub(crate) times: Times,
    pub(crate) paused: bool,
    pub(crate) speed: Speed,
    pub(crate) quit: bool,
    /// When the mouse was last used, in microseconds since the start.
    mouse_used: u64,
    /// The blend of the frame that is due, if one is.
    blend: Option<u16>,
    pub(crate) frames: u64,
    last_frame: Times,
}

impl<T> Delivery<T> {
    pub(crate) fn new(timers: &[TimerPlan]) -> Self {
        Self {
            flags: timers.iter().map(Flag::new).collect(),
            events: Events::default(),
            times: Times::default(),
            paused: false,
            speed: Speed::NORMAL,
            quit: false,
            mouse_used: 0,
            blend: None,
            frames: 0,
            last_frame: Times::default(),
        }
    }

    /// Takes in what a wait found, and leaves `turn` empty.
    pub(crate) fn apply(&mut self, turn: &mut Turn<T>) {
        self.times = turn.times;
        self.events.begin_turn();
        self.flags.iter_mut().for_each(Flag::begin_turn);
        for entry in turn.entries.drain(..) {
            match entry {
                Entry::Tick { timer, count, missed } => self.flags[timer].raise(count, missed),
                Entry::Timer { timer, period, backlog } => {
                    self.flags[timer].retune(period, backlog)
                }
                Entry::Input(event) => self.input(event),
                Entry::User(value) => self.events.push(Event::User(value)),
                Entry::Paused(paused) => self.set_paused(paused),
                Entry::Speed(speed) => {
                    self.speed = speed;
                    self.events.push(Event::SpeedChanged(speed));
                }
                Entry::Adjust(steps) => self.flags[place::GAME].adjust(steps),
                Entry::Frame { blend } => self.blend = Some(blend),
                Entry::Gap => self.last_frame.elapsed = self.times.elapsed,
                Entry::Quit => self.quit = true,
            }
        }
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) == paused {
            return;
        }
        self.events.push(if paused { Event::Paused } else { Event::Resumed });
        if paused {
            // The key that opened a pause menu must not also close it, nor open it again afterwards.
            for flag in &mut self.flags {
                if flag.on_game_clock {
                    flag.view.forget_presses()
                } else {
                    flag.view.forget_used()
                }
            }
        }
    }

    pub(crate) fn take(&mut self, timer: usize) -> Option<Step> {
        let step = self.flags[timer].take(self.paused)?;
        // A step in a pause sees no presses, so it uses none up.
        if timer == place::GAME && !self.paused {
            self.flags.iter_mut().for_each(|flag| flag.view.mark_used());
        }
        Some(step)
    }

    /// Whether the game has work to go on with, so that a wait must not block.
    pub(crate) fn is_behind(&self) -> bool {
        self.flags.iter().any(|flag| flag.is_behind(self.paused))
    }

    pub(crate) fn take_frame(&mut self) -> Option<Frame> {
        let blend = f32::from(self.blend.take()?) / f32::from(u16::MAX);
        let last = std::mem::replace(&mut self.last_frame, self.times);
        let since = |now: u64, then| Duration::from_micros(now.saturating_sub(then));
        self.frames += 1;
        Some(Frame {
            number: self.frames,
            blend,
            delta: since(self.times.elapsed, last.elapsed),
            game_delta: since(self.times.played, last.played),
            skippable: false,
        })
    }

    pub(crate) fn mouse_idle_time(&self) -> Duration {
        Duration::from_micros(self.times.elapsed.saturating_sub(self.mouse_used))
    }

    fn input(&mut self, event: InputEvent) {
        if event.is_mouse_activity() {
            self.mouse_used = self.times.elapsed;
        }
        for flag in &mut self.flags {
            flag.view.apply(event, self.paused && flag.on_game_clock);
        }
        self.events.push(Event::Input(event));
    }
}
