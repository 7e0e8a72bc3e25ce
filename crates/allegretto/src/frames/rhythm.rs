//! Frames on a grid: when each begins, and what time it shows.
//!
//! Each frame *aims* at a point of the grid, and shows a time that is a *lead* ahead of it. That time
//! is never in the future when the frame begins, so all the ticks due by it have come.

use super::grid::Grid;
use super::margin::Margin;
use super::millis::Millis;
use super::misses::RecentMisses;
use super::probe::{Present, SHORTEST_WAIT};

/// The shown time makes up this share of its error in each frame, which nobody can see.
const SLEW: f64 = 1.0 / 64.0;

/// Outside these errors it jumps instead. Being late could cost a refresh, so that limit is tighter.
const SLEW_RANGE: std::ops::Range<Millis> = -0.4..1.5;

/// A queue of frames can hide a slow one, so the next ones may catch up by this much. Beyond it,
/// refreshes are skipped.
const LONGEST_CATCH_UP: Millis = 40.0;

/// A smooth frame shows a time this much before the earliest that its predecessor's present returns.
const SLACK: Millis = 0.4;

/// Each frame that does not fit the grid adds 1 to the trouble, and each that does takes some off.
/// From the first limit frames begin at once, and at the second the grid is given up.
const WORRYING_TROUBLE: f64 = 4.0;
const HOPELESS_TROUBLE: f64 = 16.0;
const TROUBLE_FADES: f64 = 0.25;

/// Where the grid comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Basis {
    /// Presents wait for the display, and return on it.
    Returns,
    /// The game says when its frames were shown.
    TrueTimes {
        /// How many refreshes the system adds to each frame, whatever we do.
        delay: f64,
        /// How many frames have begun since one was found waiting in a queue.
        since_queued: u32,
    },
    /// Presents never wait, so each is held until a point of a grid that we chose.
    Steady { present_cost: Millis },
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    aim: Millis,
    shows: Millis,
}

#[derive(Debug)]
pub(super) struct Rhythm {
    basis: Basis,
    grid: Grid,
    /// The frame that began last.
    last: Plan,
    next: Plan,
    /// When the next frame may begin.
    start: Millis,
    /// Whether the frame that began last was made to begin late.
    began_late: bool,
    /// Whether it was the first for a while, and so began wherever in a period that happened to be.
    began_anywhere: bool,
    trouble: f64,
    recent_misses: RecentMisses,
}

/// What a rhythm needs to know to plan a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions<'a> {
    pub(super) fresh: bool,
    pub(super) margin: &'a Margin,
    pub(super) now: Millis,
}

impl Rhythm {
    pub(super) fn new(basis: Basis, grid: Grid, conditions: Conditions<'_>) -> Self {
        let aim = grid.nearest(conditions.now);
        let last = Plan { aim, shows: f64::NEG_INFINITY };
        let mut rhythm = Self {
            basis,
            grid,
            last,
            next: last,
            start: 0.0,
            began_late: false,
            began_anywhere: true,
            trouble: 0.0,
            recent_misses: RecentMisses::default(),
        };
        rhythm.plan(aim + grid.period(), conditions);
        rhythm
    }

    pub(super) fn basis(&self) -> Basis {
        self.basis
    }

    pub(super) fn period(&self) -> Millis {
        self.grid.period()
    }

    pub(super) fn next_start(&self) -> Millis {
        self.start
    }

    pub(super) fn next_shows(&self) -> Millis {
        self.next.shows
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.trouble >= HOPELESS_TROUBLE
    }

    /// Whether frames have kept to the grid lately. At a `strictness` of 1, a few may have missed it.
    pub(super) fn is_steady(&self, strictness: f64) -> bool {
        self.recent_misses.are_few(strictness) && self.trouble * strictness < WORRYING_TROUBLE
    }

    /// Begins a frame. Gives the time that it shows, and how many refreshes were skipped before it.
    pub(super) fn begin_frame(
        &mut self,
        after_gap: bool,
        conditions: Conditions<'_>,
    ) -> (Millis, u64) {
        let (now, period) = (conditions.now, self.period());
        let behind = now - self.next.shows;
        let may_catch_up = self.basis == Basis::Returns && !after_gap;
        if behind > if may_catch_up { LONGEST_CATCH_UP.max(2.0 * period) } else { period } {
            self.plan(self.next.aim + (behind / period).floor() * period, conditions);
        }
        if let Basis::Steady { .. } = self.basis {
            self.note_trouble(behind > period / 4.0 && !after_gap);
        }
        if let Basis::TrueTimes { since_queued, .. } = &mut self.basis {
            *since_queued = since_queued.saturating_add(1);
        }
        let is_first = std::mem::replace(&mut self.began_anywhere, after_gap) || after_gap;
        let skipped = if is_first { 0.0 } else { self.refreshes_until(self.next.aim) - 1.0 };
        self.recent_misses.note(skipped > 0.0);
        self.began_late = !after_gap && self.lead(conditions) < self.longest_lead();
        self.last = Plan { aim: self.next.aim, shows: self.next.shows.min(now) };

        // In case this frame is never presented.
        self.plan(self.last.aim + period, conditions);
        self.start = self.next.shows.max(self.last.shows + period / 2.0);
        (self.last.shows, skipped as u64)
    }

    /// When to present the frame that began last, if not at once.
    pub(super) fn hand_over_at(&self) -> Option<Millis> {
        matches!(self.basis, Basis::Steady { .. }).then_some(self.last.aim)
    }

    /// Plans the next frame. Says whether this one began late on purpose, and missed its refresh.
    pub(super) fn presented(&mut self, present: Present, conditions: Conditions<'_>) -> bool {
        let period = self.period();
        let following = self.grid.nearest(self.last.aim + period);
        let (aim, missed) = match &mut self.basis {
            Basis::Returns => self.follow_return(present, following),
            Basis::TrueTimes { .. } => {
                let reachable =
                    self.grid.next_from(present.returned + conditions.margin.low_cost());
                (following.max(self.next.aim).max(reachable), false)
            }
            Basis::Steady { present_cost } => {
                *present_cost += (present.duration().min(period) - *present_cost) / 16.0;
                // A frame that was ready in time, and held too long, would gain nothing by beginning sooner.
                (following, present.ready > self.last.aim + period / 16.0)
            }
        };
        self.plan(self.grid.nearest(aim), conditions);
        missed && self.began_late
    }

    /// Gives the next frame's aim, and whether this one missed its own.
    fn follow_return(&mut self, present: Present, following: Millis) -> (Millis, bool) {
        let period = self.period();
        let waited = present.duration() >= SHORTEST_WAIT;
        let fits = present.cost < 0.8 * period;
        if waited && let Some(point) = self.grid.observe(present.returned) {
            let missed = point > self.last.aim + period / 2.0;
            // If a quick frame had all the time there was and still missed, the display is slower.
            self.note_trouble(missed && fits && !self.began_late);
            return (point + period, missed);
        }
        let is_catching_up = !waited && fits && present.returned > self.last.aim - period / 8.0;
        // A faked vsync or a variable refresh takes a frame that is a little late at once, so a miss
        // is not a whole refresh there. One late return alone is only a late wake-up.
        let missed = !is_catching_up && present.returned > self.last.aim && self.trouble > 0.0;
        if !is_catching_up {
            self.note_trouble(true);
        }
        (following.min(self.grid.next_from(present.returned) + period), missed)
    }

    /// Takes the true time of a frame that `in_flight` more were presented after. Says whether that
    /// frame was late again although the queue had just been emptied.
    pub(super) fn shown(
        &mut self,
        time: Millis,
        in_flight: usize,
        conditions: Conditions<'_>,
    ) -> bool {
        let point = self.grid.observe(time);
        self.note_trouble(point.is_none());
        let can_begin_sooner = self.lead(conditions) < self.longest_lead();
        let period = self.period();
        let (Some(point), Basis::TrueTimes { delay, since_queued }) = (point, &mut self.basis)
        else {
            return false;
        };
        // Frames are waiting in a queue if the next one could not be shown when it aims to be.
        let first_free = point + (in_flight as f64 + 1.0 - *delay) * period;
        let queued = ((first_free - self.next.aim) / period).round();
        // Frames that hardly fit a period need the queue to hide the slow ones.
        if queued < 1.0 || conditions.margin.high_cost() > period {
            return false;
        }
        let again = std::mem::take(since_queued) < 16;
        if again && !can_begin_sooner && !conditions.margin.explains_a_miss() {
            *delay += queued;
        } else {
            // Letting the queue run empty repeats no picture, and takes its latency away.
            self.plan(first_free, conditions);
        }
        again && can_begin_sooner
    }

    fn plan(&mut self, aim: Millis, conditions: Conditions<'_>) {
        let lead = self.lead(conditions);
        let even = self.last.shows + self.refreshes_until(aim) * self.period();
        let error = aim - lead - even;
        let shows = if SLEW_RANGE.contains(&error) { even + error * SLEW } else { aim - lead };
        self.next = Plan { aim, shows: shows.max(self.last.shows) };
        // A present that waits does the pacing, and waiting as well would only take time from drawing.
        let at_once = self.basis == Basis::Returns && lead >= self.longest_lead();
        self.start = if at_once { conditions.now } else { self.next.shows };
    }

    fn lead(&self, conditions: Conditions<'_>) -> Millis {
        let Conditions { fresh, margin, .. } = conditions;
        let wanted = match self.basis {
            _ if margin.is_a_guess() || self.trouble >= WORRYING_TROUBLE => f64::INFINITY,
            // Ticks are late while a frame is held, so it begins no earlier than is safe.
            Basis::Steady { .. } if !fresh => margin.lead() + margin.high_cost() / 2.0,
            _ if fresh => margin.lead() + self.grid.early(),
            _ => f64::INFINITY,
        };
        wanted.min(self.longest_lead())
    }

    /// The lead of a frame that begins as soon as the one before it is out of the way.
    fn longest_lead(&self) -> Millis {
        match self.basis {
            Basis::Returns => self.period() + self.grid.early() + SLACK,
            Basis::TrueTimes { .. } => self.period(),
            Basis::Steady { present_cost } => (self.period() - present_cost).max(0.0),
        }
    }

    fn refreshes_until(&self, aim: Millis) -> f64 {
        ((aim - self.last.aim) / self.period()).round().max(1.0)
    }

    fn note_trouble(&mut self, troubled: bool) {
        self.trouble = (self.trouble + if troubled { 1.0 } else { -TROUBLE_FADES }).max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a frame counts as a miss if it is ready this long after its aim, and presented 3 ms after it.
    fn is_a_miss(ready_after: Millis) -> bool {
        let mut margin = Margin::new();
        (0..100).for_each(|_| margin.observe(2.0, 16.0));
        let at = |now| Conditions { fresh: true, margin: &margin, now };
        let mut rhythm =
            Rhythm::new(Basis::Steady { present_cost: 0.0 }, Grid::new(0.0, 16.0), at(0.0));
        let start = rhythm.next_start();
        rhythm.begin_frame(false, at(start));
        let aim = rhythm.hand_over_at().unwrap();
        let (ready, called) = (aim + ready_after, aim + 3.0);
        let present = Present { cost: ready - start, ready, called, returned: called };
        rhythm.presented(present, at(called))
    }

    #[test]
    fn a_slow_frame_is_a_miss_and_a_late_end_of_its_hold_is_not() {
        assert!(is_a_miss(3.0));
        assert!(!is_a_miss(-1.0));
    }
}
