//! Finding out whether presents wait for a display.
//!
//! A vsync setting proves nothing, and neither does a slow present, which may just be copying pixels.
//! So frames run back to back for a moment, until any queue of them is full. A display then shows in
//! returns that stay evenly spaced however long the drawing took.

use super::grid::{Grid, SAMPLES};
use super::millis::Millis;
use super::recent::Recent;

/// A present that returns sooner than this has not waited.
pub(super) const SHORTEST_WAIT: Millis = 0.15;

/// The longest queue of frames that is expected.
const DEEPEST_QUEUE: f64 = 4.0;

/// With no clear answer after this many frames, the answer is no.
const MOST_FRAMES: usize = 5 * SAMPLES;

/// One frame's way to the display.
#[derive(Clone, Copy, Debug)]
pub(super) struct Present {
    /// The time from the frame's beginning until it was ready.
    pub(super) cost: Millis,
    pub(super) ready: Millis,
    pub(super) called: Millis,
    pub(super) returned: Millis,
}

impl Present {
    pub(super) fn duration(self) -> Millis {
        self.returned - self.called
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    /// Presents return on this grid.
    Waits(Grid),
    /// Presents never wait, and take this long.
    NeverWaits { duration: Millis },
    /// Drawing alone is too slow to tell.
    TooSlow,
}

#[derive(Debug)]
pub(super) struct Probe {
    returns: Recent<SAMPLES>,
    durations: Recent<SAMPLES>,
    costs: Recent<SAMPLES>,
    frames: usize,
    start: Option<Millis>,
}

impl Probe {
    pub(super) fn new() -> Self {
        let none = Recent::new();
        Self { returns: none, durations: none, costs: none, frames: 0, start: None }
    }

    /// How long to hold the next present back. If steady drawing leaves the answer unclear, every
    /// other frame is delayed, which a display hides and a slow copy does not.
    pub(super) fn delay(&self) -> Millis {
        let delays = self.frames > SAMPLES + 8 && self.frames.is_multiple_of(2);
        if delays { self.durations.median() / 2.0 } else { 0.0 }
    }

    /// `reported` is the period that the backend gives, and `wanted` the one that frames should have.
    pub(super) fn observe(
        &mut self,
        present: Present,
        reported: Option<Millis>,
        wanted: Option<Millis>,
    ) -> Option<Finding> {
        self.returns.push(present.returned);
        self.durations.push(present.duration());
        self.costs.push(present.cost);
        self.frames += 1;
        let span = present.returned - *self.start.get_or_insert(present.called);

        if let Some(grid) = self.grid(reported) {
            return Some(Finding::Waits(grid));
        }
        let wanted = wanted?;
        if self.costs.is_full() && self.costs.quantile(0.75) > wanted {
            return Some(Finding::TooSlow);
        }
        let is_far_ahead = self.frames as f64 - span / wanted > 2.0 * DEEPEST_QUEUE;
        let returns_at_once = self.durations.newest(8).iter().all(|&time| time < SHORTEST_WAIT);
        let shows_the_delays = self.frames > 2 * SAMPLES + 8
            && self.durations.spread() < 0.6 * self.returns.intervals().spread();
        ((is_far_ahead && returns_at_once) || shows_the_delays || self.frames > MOST_FRAMES)
            .then(|| Finding::NeverWaits { duration: self.durations.median() })
    }

    fn grid(&self, reported: Option<Millis>) -> Option<Grid> {
        if !self.returns.is_full() || self.durations.quantile(0.25) < SHORTEST_WAIT {
            return None;
        }
        let intervals = self.returns.intervals();
        // Slow drawing gets only every second or third refresh.
        let refreshes = reported
            .filter(|&reported| self.costs.median() > 0.8 * reported)
            .map_or(1.0, |reported| (intervals.median() / reported).round().clamp(1.0, 4.0));
        let grid = Grid::through(&self.returns, refreshes as u32)?;
        // SDL's stand-in for vsync is 4% fast at 60 Hz.
        let is_expected = reported.is_some_and(|it| (grid.period() / it - 1.0).abs() < 0.06);
        // Returns from before a queue was full can happen to fit a finer grid than the display's.
        let is_usual = grid.period() > 0.75 * intervals.median();
        let hides_the_drawing = intervals.spread() < 0.8 * self.durations.spread();
        (is_expected || (is_usual && hides_the_drawing)).then_some(grid)
    }
}
