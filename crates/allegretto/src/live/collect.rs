//! The end of a wait: writing down what came.

use super::{Demand, Live, Pacing};
use crate::timers::place;
use crate::tuning::Watch;
use crate::turn::{Entry, Times, Turn};
use crate::{InputEvent, QueueEvent, Time};

impl<T> Live<T> {
    pub(super) fn collect(&mut self, turn: &mut Turn<T>, demand: Demand) {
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
                    self.arrived.push((timer, tick.deadline));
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

    pub(super) fn is_quit(&self, event: InputEvent) -> bool {
        event == InputEvent::Quit || (event == InputEvent::CloseRequested && !self.confirm_close)
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        let limit = self.start.0 + self.limits.quit_after;
        limit != Time::MAX && self.clock.now() >= limit
    }
}
