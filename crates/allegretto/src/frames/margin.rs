//! How long before its refresh a frame has to begin.

use super::millis::Millis;
use super::recent::Recent;

/// What a display is taken to need between a present and its refresh, until a miss shows otherwise.
const LEAST_MARGIN: Millis = 1.1;

/// What a frame that missed its refresh by running long adds to the margin.
const CAUTION: Millis = 1.5;

/// How long caution takes to fade to a third, and the same for what was learnt about the display.
const CAUTION_FADES: Millis = 5_000.0;
const LEARNING_FADES: Millis = 600_000.0;

#[derive(Debug)]
pub(super) struct Margin {
    costs: Recent<256>,
    /// A cost that only one frame in a hundred exceeds, so that a lone spike adds no latency.
    high_cost: Millis,
    /// What the display needs beyond the least margin.
    learnt: Millis,
    caution: Millis,
    /// How many frames ago one last cost more than was allowed for.
    since_overrun: u32,
}

impl Margin {
    pub(super) fn new() -> Self {
        Self { costs: Recent::new(), high_cost: 0.0, learnt: 0.0, caution: 0.0, since_overrun: 0 }
    }

    /// The time to allow from a frame's beginning to its refresh.
    pub(super) fn lead(&self) -> Millis {
        self.high_cost + LEAST_MARGIN + self.learnt + self.caution
    }

    pub(super) fn high_cost(&self) -> Millis {
        self.high_cost
    }

    /// The cost of the quickest recent frame.
    pub(super) fn low_cost(&self) -> Millis {
        self.costs.newest(16).iter().copied().reduce(f64::min).unwrap_or(0.0)
    }

    /// Whether so few frames were seen that the next may well cost more than any of them.
    pub(super) fn is_a_guess(&self) -> bool {
        self.costs.values().len() < 64
    }

    /// `period` is the time that has passed since the last frame, more or less.
    pub(super) fn observe(&mut self, cost: Millis, period: Millis) {
        let overran = cost > self.high_cost + self.caution + LEAST_MARGIN / 4.0;
        self.since_overrun = if overran { 0 } else { self.since_overrun.saturating_add(1) };
        self.costs.push(cost);
        self.high_cost = self.costs.quantile(0.99);
        self.caution *= (-period / CAUTION_FADES).exp();
        self.learnt *= (-period / LEARNING_FADES).exp();
    }

    /// Whether a slow frame could be why one was late just now, rather than the display.
    pub(super) fn explains_a_miss(&self) -> bool {
        self.since_overrun < 8
    }

    /// Notes that a frame which began late on purpose missed its refresh.
    pub(super) fn missed(&mut self) {
        if self.explains_a_miss() {
            self.caution += CAUTION;
        } else {
            self.learnt = 2.0 * self.learnt + LEAST_MARGIN / 2.0;
        }
    }
}
