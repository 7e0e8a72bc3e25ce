//! One wait: block on the queue, pump the backend, and write down what came.

use std::time::Duration;

use super::{Live, Pacing};
use crate::timers::place;
use crate::tuning::Watch;
use crate::turn::{Entry, Times, Turn};
use crate::{InputEvent, NextInput, Pump, QueueEvent, Stop, Time};

/// How often to look at what cannot wake the loop, when nothing is urgent.
const SLOW_POLL: Duration = Duration::from_millis(100);

/// How long a wait between back-to-back frames takes on a manual clock, so that time moves on.
const MANUAL_FRAME: Duration = Duration::from_millis(1);

/// What the game's half wants from a wait.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    /// Return at once, even with nothing.
    pub(crate) hurry: bool,
    pub(crate) fast_forward: bool,
    /// The only timer whose tick will satisfy the game.
    pub(crate) awaited: Option<usize>,
}

impl<T> Live<T> {
    /// Waits until there is something to put in `turn`.
    pub(crate) fn gather(&mut self, turn: &mut Turn<T>, demand: Demand) -> Result<(), Stop> {
        self.cursor.update(&mut *self.backend);
        // The wait that reached the time limit let the game have its last ticks.
        if self.handle.is_quitting()
            && Duration::from_micros(turn.times.elapsed + 1) > self.limits.quit_after
        {
            turn.entries.push(Entry::Quit);
            return Ok(());
        }
        loop {
            let eager = self.frames.is_eager();
            if eager
                && self.clock.is_manual()
                && self.frames.is_spinning(self.clock.now(), demand.hurry)
            {
                self.check_patience()?;
                self.clock.stall(MANUAL_FRAME);
            }
            if eager || demand.hurry {
                self.pump();
            } else if !self.starve(demand.awaited)? {
                self.block();
            }
            self.collect(turn, demand);
            if eager || demand.hurry || !turn.entries.is_empty() {
                return Ok(());
            }
        }
    }

    /// Keeps the window alive during a long job, and says whether the job should go on.
    pub(crate) fn pump_while_loading(&mut self) -> bool {
        let earlier = self.pumped.len();
        self.pump();
        self.pumped.extract_if(earlier.., |event| event.is_command()).for_each(drop);
        // The loading screen and the cursor cannot wait for the turn that will take these events.
        for &event in &self.pumped {
            self.focus.apply(event);
            self.cursor.idle &= !event.is_mouse_activity();
        }
        self.cursor.update(&mut *self.backend);
        if self.pumped.iter().any(|&event| self.is_quit(event)) || self.is_out_of_time() {
            self.handle.quit();
        }
        !self.handle.is_quitting()
    }

    pub(super) fn pump(&mut self) {
        self.backend.pump(&mut Pump::new(&self.clock, self.start.0, &mut self.pumped));
        self.limits.lifeline.check(&self.clock, &self.handle);
    }

    fn block(&mut self) {
        let Self {
            clock, queue, backend, pumped, handle, limits, watch, start: (start, _), ..
        } = self;
        let mut limit = *start + limits.quit_after;
        let mut interval = if limits.lifeline.is_attached() { SLOW_POLL } else { Duration::MAX };
        match backend.next_input() {
            NextInput::At(elapsed) => limit = limit.min(*start + elapsed),
            NextInput::Never => {}
            NextInput::Unknown if self.focus.is_dormant() => {
                interval = SLOW_POLL.max(limits.pump_interval)
            }
            NextInput::Unknown => interval = interval.min(limits.pump_interval),
        }
        queue.wait_polling(limit, interval, || {
            backend.pump(&mut Pump::new(clock, *start, pumped));
            limits.lifeline.check(clock, handle);
            !pumped.is_empty() || handle.is_calling() || watch.as_ref().is_some_and(Watch::has_news)
        });
    }

    fn collect(&mut self, turn: &mut Turn<T>, demand: Demand) {
        // Read first: whatever was sent before a request to quit is then in this turn.
        let quitting = self.handle.is_quitting();
        let out_of_time = self.is_out_of_time();
        if let Some(settings) = self.watch.as_ref().and_then(Watch::take_news) {
            self.retune(settings);
        }
        let entries = &mut turn.entries;
        self.collect_queue(entries);
        let closed = self.collect_input(entries);
        entries.extend(
            Some(self.handle.take_adjustment()).filter(|&steps| steps != 0).map(Entry::Adjust),
        );

        let now = self.clock.now();
        self.frames.stale |= self.frames.pacing == Pacing::EventDriven && !entries.is_empty();
        let next_tick = || self.queue.next_deadline().unwrap_or(Time::MAX) - now;
        if !self.frames.gives_way(next_tick) && self.frames.take_due(now, demand.fast_forward) {
            entries.extend(std::mem::take(&mut self.gap).then_some(Entry::Gap));
            entries.push(Entry::Frame { blend: self.blend() });
        }
        if quitting || closed || (out_of_time && entries.is_empty()) {
            entries.push(Entry::Quit);
        }
        if closed || out_of_time {
            self.handle.quit();
        }
        let played = self.game_clock.now() - self.start.1;
        turn.times = Times::new(now - self.start.0, played, self.game_clock.time_paused());
    }

    fn collect_queue(&mut self, entries: &mut Vec<Entry<T>>) {
        for event in self.queue.drain() {
            match event {
                QueueEvent::Tick(tick) => {
                    let Some(timer) =
                        self.timers.iter().position(|live| live.timer.id() == tick.source)
                    else {
                        self.frames.ticked = true;
                        continue;
                    };
                    let live = &mut self.timers[timer];
                    let (period, backlog) = (tick.period, live.timer.backlog());
                    if std::mem::replace(&mut live.told, (period, backlog)) != (period, backlog) {
                        entries.push(Entry::Timer { timer, period, backlog });
                    }
                    entries.push(Entry::Tick { timer, count: tick.count, missed: tick.missed });
                    live.lateness.record(tick.late);
                    self.cursor.idle |= timer == place::MOUSE_IDLE;
                    self.frames.stale = true;
                    tracing::trace!(
                        name: "tick", target: "allegretto::tick",
                        timer = live.timer.name(), count = tick.count, late_ns = tick.late.as_nanos() as u64,
                        "tick"
                    );
                }
                QueueEvent::User(event) => entries.push(Entry::User(event.value)),
                QueueEvent::Clock(change) => {
                    let (paused, speed) =
                        std::mem::replace(&mut self.told, (change.paused, change.speed));
                    entries
                        .extend((change.paused != paused).then_some(Entry::Paused(change.paused)));
                    entries.extend((change.speed != speed).then_some(Entry::Speed(change.speed)));
                }
                _ => {}
            }
        }
    }

    /// Says whether the input asks to quit.
    fn collect_input(&mut self, entries: &mut Vec<Entry<T>>) -> bool {
        let (mut quit, mut mouse_used) = (false, false);
        let mut pumped = std::mem::take(&mut self.pumped);
        for event in pumped.drain(..) {
            self.devices.filter(event, |event| entries.push(Entry::Input(event)));
            quit |= self.is_quit(event);
            mouse_used |= event.is_mouse_activity();
            if self.focus.apply(event) {
                self.update_rest();
                // The pause or resume takes its place among the presses around it.
                self.collect_queue(entries);
            }
        }
        self.pumped = pumped;
        if mouse_used {
            let timer = &self.timers[place::MOUSE_IDLE].timer;
            timer.restart();
            if self.queue.account_of(timer).pending > 0 {
                // It fired since the queue was drained; its tick must not hide the cursor next turn.
                self.collect_queue(entries);
            }
            self.cursor.idle = false;
        }
        self.cursor.update(&mut *self.backend);
        quit
    }

    fn blend(&self) -> u16 {
        let game = &self.timers[place::GAME].timer;
        let phase = game.phase();
        // If a tick fell due since the queue was drained, the phase has wrapped ahead of its step.
        let wrapped = self.queue.account_of(game).pending > 0;
        if wrapped { u16::MAX } else { (phase * f64::from(u16::MAX)).round() as u16 }
    }

    fn is_quit(&self, event: InputEvent) -> bool {
        event == InputEvent::Quit || (event == InputEvent::CloseRequested && !self.confirm_close)
    }

    fn is_out_of_time(&self) -> bool {
        let limit = self.start.0 + self.limits.quit_after;
        limit != Time::MAX && self.clock.now() >= limit
    }
}
