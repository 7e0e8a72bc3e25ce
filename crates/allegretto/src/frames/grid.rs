//! A display's period and phase, estimated from times that follow its refreshes.

use super::millis::Millis;
use super::recent::Recent;

/// How many times it takes to find a grid.
pub(super) const SAMPLES: usize = 24;

/// The estimate averages about this many times, and so can follow a slow drift.
const MEMORY: f64 = 400.0;

/// No display refreshes faster.
const SHORTEST_PERIOD: Millis = 1.0;

/// Evenly spaced points in time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The point that was last seen.
    point: Millis,
    period: Millis,
    /// How many times the period and the phase each rest on.
    period_samples: f64,
    phase_samples: f64,
    /// How far ahead of their points the earliest times come.
    early: Millis,
    /// The last time, if it was off the grid.
    stray: Option<Millis>,
    /// Whether the times are the refreshes themselves, with no wake-up in between.
    exact: bool,
}

impl Grid {
    /// A grid that is chosen and not measured.
    pub(super) fn new(point: Millis, period: Millis) -> Self {
        let samples = SAMPLES as f64;
        Self {
            point,
            period,
            period_samples: samples,
            phase_samples: samples,
            early: 0.0,
            stray: None,
            exact: false,
        }
    }

    /// The widest grid that `times` lie on, with at least `points` of it to their usual interval.
    pub(super) fn through(times: &Recent<SAMPLES>, points: u32) -> Option<Self> {
        let usual = times.intervals().median();
        let guesses = (points..points + 3).map(|points| usual / f64::from(points));
        (guesses.filter(|&guess| times.is_full() && guess >= SHORTEST_PERIOD))
            .find_map(|guess| Self::fit(times.values(), guess))
    }

    /// A straight line through the times, by least squares, if nine in ten are close to it.
    fn fit(times: &[Millis], guess: Millis) -> Option<Self> {
        let mut places = [0.0; SAMPLES];
        for index in 1..SAMPLES {
            let refreshes = ((times[index] - times[index - 1]) / guess).round().max(1.0);
            places[index] = places[index - 1] + refreshes;
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / SAMPLES as f64;
        let (mean_place, mean_time) = (mean(&places), mean(times));
        let pairs =
            || places.iter().zip(times).map(|(place, time)| (place - mean_place, time - mean_time));
        let period = pairs().map(|(place, time)| place * time).sum::<f64>()
            / pairs().map(|(place, _)| place * place).sum::<f64>();
        let errors = || pairs().map(|(place, time)| time - place * period);
        let usual_error = Recent::<SAMPLES>::from_iter(errors().map(f64::abs)).quantile(0.9);

        let last_point = mean_time + (places[SAMPLES - 1] - mean_place) * period;
        let grid = Self { early: usual_error, ..Self::new(last_point, period) };
        (period >= SHORTEST_PERIOD && usual_error < 0.75 * grid.tolerance()).then_some(grid)
    }

    /// The same grid, for times that are much closer to it than a present's returns.
    pub(super) fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    pub(super) fn period(&self) -> Millis {
        self.period
    }

    pub(super) fn early(&self) -> Millis {
        self.early
    }

    pub(super) fn nearest(&self, time: Millis) -> Millis {
        self.point + ((time - self.point) / self.period).round() * self.period
    }

    /// The first point at or after `time`.
    pub(super) fn next_from(&self, time: Millis) -> Millis {
        self.point + ((time - self.point) / self.period).ceil() * self.period
    }

    /// Takes a new time, and gives the point that it belongs to, unless it is off the grid.
    ///
    /// This is an alpha-beta filter, whose gains begin as those of least squares.
    pub(super) fn observe(&mut self, time: Millis) -> Option<Millis> {
        let nearest = self.nearest(time);
        let error = time - nearest;
        if error.abs() > self.tolerance() {
            return self.observe_stray(time);
        }
        self.stray = None;
        self.period_samples = (self.period_samples + 1.0).min(MEMORY);
        self.phase_samples += 1.0;
        // While the phase is still settling, its error says nothing about the period.
        if self.phase_samples > 8.0 {
            let refreshes = ((nearest - self.point) / self.period).max(1.0);
            self.period += error * 6.0 / self.period_samples.powi(2) / refreshes;
            self.period = self.period.max(SHORTEST_PERIOD);
        }
        self.point =
            nearest + error * f64::max(4.0 / self.period_samples, 1.0 / self.phase_samples);
        self.early = f64::max(self.early * (1.0 - 1.0 / MEMORY), -error);
        Some(self.point)
    }

    /// One stray is a late wake-up. Two that agree mean that the phase has moved, as it does on a
    /// display with a variable refresh.
    fn observe_stray(&mut self, time: Millis) -> Option<Millis> {
        let earlier = self.stray.replace(time)?;
        let error = time - earlier - self.period;
        if error.abs() > self.tolerance() {
            return None;
        }
        self.period_samples = (self.period_samples / 2.0).max(SAMPLES as f64);
        (self.point, self.phase_samples, self.stray) = (time - error / 2.0, 2.0, None);
        Some(self.point)
    }

    /// How far from its point a time may be.
    fn tolerance(&self) -> Millis {
        let widest = f64::min(2.0, self.period / 3.0);
        if self.exact { widest.min(0.3 + 3.0 * self.early) } else { widest }
    }
}
