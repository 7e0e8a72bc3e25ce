//! The deadlines of a frame cap.

use allegretto_timer::{Period, Time};

/// A timer with a backlog of 1 that needs no clock and no queue, since it is told the time.
///
/// It counts in *units*: fractions of a nanosecond in which the period is a whole number. No error
/// builds up, so it stays in step with the timers that it started with.
#[derive(Debug)]
pub(super) struct CapTimer {
    period: Period,
    /// The next deadline while running. While stopped, the time that is left until it.
    units: u128,
    running: bool,
}

impl CapTimer {
    /// A stopped timer, with a whole period left.
    pub(super) fn new(period: Period) -> Self {
        Self { period, units: length(period), running: false }
    }

    /// `None` while it is stopped.
    pub(super) fn deadline(&self) -> Option<Time> {
        let nanos = self.units.div_ceil(self.units_per_nano());
        self.running.then(|| nanos.try_into().map_or(Time::MAX, Time::from_nanos))
    }

    /// Moves on to the first deadline after `now`.
    pub(super) fn pass(&mut self, now: Time) {
        if self.running
            && let Some(overdue) = self.units_at(now).checked_sub(self.units)
        {
            self.units += (overdue / length(self.period) + 1) * length(self.period);
        }
    }

    /// Begins a whole period.
    pub(super) fn restart(&mut self, now: Time) {
        *self = Self::new(self.period);
        self.set_running(true, now);
    }

    /// Stops or resumes, keeping the part of the period that has run.
    pub(super) fn set_running(&mut self, running: bool, now: Time) {
        if running && !self.running {
            self.units += self.units_at(now);
        } else if !running && self.running {
            self.pass(now);
            self.units -= self.units_at(now);
        }
        self.running = running;
    }

    /// Changes the period, keeping the share of it that has run.
    pub(super) fn steer(&mut self, period: Period, now: Time) {
        if period != self.period {
            let running = self.running;
            self.set_running(false, now);
            let share_left = self.units as f64 / length(self.period) as f64;
            (self.period, self.units) = (period, (share_left * length(period) as f64) as u128);
            self.set_running(running, now);
        }
    }

    fn units_per_nano(&self) -> u128 {
        self.period.as_fraction().1.into()
    }

    fn units_at(&self, time: Time) -> u128 {
        u128::from(time.as_nanos()) * self.units_per_nano()
    }
}

/// A period, in its own units.
fn length(period: Period) -> u128 {
    u128::from(period.as_fraction().0) * 1_000_000_000
}
