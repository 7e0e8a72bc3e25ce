//! The part of a turn that is about its frame, and what the core learns from presents.

use std::time::Duration;

use allegretto_timer::{EventQueue, Time};

use super::Core;
use super::frame_steps::GameState;
use crate::frames::Due;
use crate::input::InputEvent;
use crate::report::Report;
use crate::switches::{FrameTiming, Pacing};
use crate::timer_table::TimerTable;
use crate::timers::TimerId;
use crate::turn::{Entry, whole_micros};

impl Core {
    /// When the next frame is due, or a tick that the last one kept from the game.
    pub(super) fn next_frame_due(&self) -> Option<Time> {
        if self.steps.withheld() > 0 && !self.steps.is_locked() {
            return Some(Time::ZERO);
        }
        self.frame_due()
    }

    /// A locked frame waits for its tick, unless that is a whole frame late.
    fn frame_due(&self) -> Option<Time> {
        let beat = self.frames.beat().filter(|_| self.steps.holds_frame_back());
        let wait = beat.map_or(Duration::ZERO, |beat| Duration::from_secs_f64(beat.period));
        Some(self.frames.next_due()? + wait)
    }

    /// Notes what in a turn's `entries` needs drawing.
    pub(super) fn note_changes<T>(&mut self, entries: &[Entry<T>], now: Time) {
        let event_driven = self.switches.pacing == Pacing::EventDriven;
        for entry in entries {
            let changes_picture = match *entry {
                Entry::Tick { .. } => true,
                Entry::Input(event) => !self.sticks.is_noise(event) && event_driven,
                _ => event_driven,
            };
            if changes_picture {
                self.frames.mark_stale(now);
            }
            if matches!(entry, Entry::Input(InputEvent::Exposed | InputEvent::Resized { .. }))
                && !self.focus.is_minimized()
            {
                self.frames.request_repair();
            }
        }
    }

    /// Adds the frame, if one is due `now`, and says which game steps go with it.
    pub(super) fn collect_frame<T>(
        &mut self,
        timers: &TimerTable,
        queue: &EventQueue<T>,
        now: Time,
        fast_forward: bool,
        entries: &mut Vec<Entry<T>>,
    ) {
        self.follow_each_step(timers, entries);
        self.steer_lock(timers, queue);
        let is_due = self.frame_due().is_some_and(|due| due <= now);
        let due = is_due.then(|| self.frames.take_due(now, fast_forward, || queue.next_deadline()));
        match due.flatten() {
            Some(due) => self.begin_frame(due, timers, queue, entries),
            None if self.steps.is_locked() => {}
            None => self.steps.release_all(timers),
        }
    }

    /// Tells the game how many ticks it has to leave for later, if that has changed.
    pub(super) fn report_withheld<T>(&mut self, entries: &mut Vec<Entry<T>>) {
        let withheld = self.steps.withheld();
        if std::mem::replace(&mut self.reported.withheld, withheld) != withheld {
            entries.push(Entry::Withhold(withheld));
        }
    }

    /// When to present a frame that is ready `now`.
    pub(crate) fn hand_over_at(&self, now: Time) -> Time {
        self.frames.hand_over_at(now)
    }

    /// Takes the times at which frame `number` was ready, its present was called, and that returned.
    pub(crate) fn presented<T>(
        &mut self,
        number: u64,
        times: [Time; 3],
        timers: &TimerTable,
        queue: &EventQueue<T>,
    ) {
        self.frames.presented(number, times);
        self.steer_lock(timers, queue);
    }

    /// Takes the time at which frame `number` really appeared.
    pub(crate) fn shown<T>(
        &mut self,
        number: u64,
        time: Time,
        timers: &TimerTable,
        queue: &EventQueue<T>,
    ) {
        self.frames.shown(number, time, timers.clock().now());
        self.steer_lock(timers, queue);
    }

    #[cfg(feature = "winit")]
    pub(crate) fn awaits_refresh(&self) -> bool {
        self.frames.awaits_refresh()
    }

    #[cfg(feature = "winit")]
    pub(crate) fn refresh_began(&mut self, time: Time) {
        self.frames.refresh_began(time);
    }

    /// Fills in what a report says about the display.
    pub(crate) fn describe_display(&self, report: &mut Report) {
        report.refresh_hz = self.frames.measured_hz();
        report.locked = self.steps.is_locked();
        report.missed_refreshes = self.frames.missed_refreshes();
    }

    fn begin_frame<T>(
        &mut self,
        due: Due,
        timers: &TimerTable,
        queue: &EventQueue<T>,
        entries: &mut Vec<Entry<T>>,
    ) {
        let game = GameState::read(timers, queue, self.game_start);
        let (beat, may_lock) = (self.frames.beat(), self.switches.lock_to_display);
        let (blend, played) = self.steps.begin_frame(due.shows, beat, may_lock, game, timers);
        entries.extend(due.after_gap.then_some(Entry::Gap));
        entries.push(Entry::Frame { blend: (blend * f64::from(u16::MAX)).round() as u16 });
        entries.extend(due.shows.map(|shows| Entry::Shows {
            elapsed: whole_micros(shows - self.start),
            played: whole_micros(played),
        }));
    }

    fn steer_lock<T>(&mut self, timers: &TimerTable, queue: &EventQueue<T>) {
        if self.steps.is_locked() {
            let beat = self.frames.beat().filter(|_| self.switches.lock_to_display);
            self.steps.steer(beat, GameState::read(timers, queue, self.game_start), timers);
        }
    }

    /// With a frame for each step, delivery makes the frames for as long as there are steps.
    fn follow_each_step<T>(&mut self, timers: &TimerTable, entries: &mut Vec<Entry<T>>) {
        let each_step = self.switches.frame_timing == FrameTiming::EachStep && self.is_on_show();
        if std::mem::replace(&mut self.reported.frame_each_step, each_step) != each_step {
            entries.push(Entry::FrameEachStep(each_step));
        }
        let has_steps =
            || timers[TimerId::GAME].timer.is_started() && !timers.game_clock().is_paused();
        self.frames.set_left_to_steps(each_step && has_steps());
    }
}
