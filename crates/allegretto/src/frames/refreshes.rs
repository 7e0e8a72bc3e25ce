//! Frames that can be drawn only when the display asks for one, as in a browser.
//!
//! The host says when each refresh began, and the frame shows that time. Browsers round those times,
//! some to a whole millisecond, so they are moved onto the grid that they lie around.

use super::grid::{Grid, SAMPLES};
use super::millis::Millis;
use super::misses::RecentMisses;
use super::recent::Recent;

/// After this many times that are off the grid, the display has changed.
const STRAYS: f64 = 8.0;

/// How much of a stray is forgiven for a time on the grid. Up to two in three of another display's
/// times are on it by chance.
const FORGIVEN: f64 = 0.25;

/// A refresh this much before the cap allows a frame still gets one, since its time is rounded.
const CAP_SLACK: Millis = 2.0;

#[derive(Debug)]
pub(super) struct Refreshes {
    times: Recent<SAMPLES>,
    grid: Option<Grid>,
    strays: f64,
    /// The latest refresh. `None` after a time in which no frames were wanted.
    last: Option<Millis>,
    /// Whether that refresh is waiting for its frame.
    is_due: bool,
    /// When the frame cap allows the next frame.
    allowed_from: Millis,
    /// Refreshes that the host skipped, or that the cap left out.
    recent_misses: RecentMisses,
    missed: u64,
}

impl Refreshes {
    pub(super) fn new() -> Self {
        Self {
            times: Recent::new(),
            grid: None,
            strays: 0.0,
            last: None,
            is_due: false,
            allowed_from: 0.0,
            recent_misses: RecentMisses::default(),
            missed: 0,
        }
    }

    /// Takes the time at which a refresh began. It gets a frame if the `cap` allows.
    pub(super) fn began(&mut self, time: Millis, cap: Option<Millis>) {
        let time = self.put_on_grid(time);
        let skipped = match (self.last.replace(time), self.period()) {
            (Some(last), Some(period)) => (((time - last) / period).round() - 1.0).max(0.0),
            _ => 0.0,
        };
        self.missed += skipped as u64;
        // The cap may have been raised or lifted since the last frame.
        let cap = cap.unwrap_or(0.0);
        self.allowed_from = self.allowed_from.min(time + cap);
        self.is_due = time >= self.allowed_from - CAP_SLACK;
        self.recent_misses.note(skipped > 0.0 || !self.is_due);
        if self.is_due {
            // What a late frame has lost is made up, unless it is a whole frame.
            let on_time = time < self.allowed_from + cap;
            self.allowed_from = if on_time { self.allowed_from } else { time } + cap;
        }
    }

    /// Forgets the latest refresh, when no frames are wanted for a while.
    pub(super) fn rest(&mut self) {
        (self.last, self.is_due) = (None, false);
    }

    /// The time of the refresh that is waiting for its frame.
    pub(super) fn due(&self) -> Option<Millis> {
        self.last.filter(|_| self.is_due)
    }

    pub(super) fn take_due(&mut self) -> Option<Millis> {
        let due = self.due();
        self.is_due = false;
        due
    }

    pub(super) fn period(&self) -> Option<Millis> {
        self.grid.as_ref().map(Grid::period)
    }

    /// The refresh that the next frame will have.
    pub(super) fn next(&self) -> Option<Millis> {
        self.due().or(Some(self.last? + self.period()?))
    }

    /// Whether each refresh has had a frame lately. At a `strictness` of 1, a few may have had none.
    pub(super) fn is_steady(&self, strictness: f64) -> bool {
        self.recent_misses.are_few(strictness)
    }

    pub(super) fn missed(&self) -> u64 {
        self.missed
    }

    fn put_on_grid(&mut self, time: Millis) -> Millis {
        self.times.push(time);
        let point = self.grid.as_mut().and_then(|grid| grid.observe(time));
        self.strays = (self.strays + if point.is_some() { -FORGIVEN } else { 1.0 }).max(0.0);
        // A display with twice or half the rate has no strays, but other intervals.
        let usual = self.times.intervals().median();
        let has_other_rate =
            self.period().is_some_and(|period| (usual / period - 1.0).abs() > 0.25);
        if self.grid.is_none() || self.strays >= STRAYS || has_other_rate {
            (self.grid, self.strays) = (Grid::through(&self.times, 1), 0.0);
        }
        point.unwrap_or(time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of `count` refreshes after `start`, rounded to a millisecond as some browsers do.
    fn display(hz: f64, start: Millis, count: u32) -> impl Iterator<Item = Millis> {
        (1..=count).map(move |number| (start + f64::from(number) * 1000.0 / hz).round())
    }

    /// The times that the frames show.
    fn frames(
        refreshes: &mut Refreshes,
        times: impl Iterator<Item = Millis>,
        cap: Option<Millis>,
    ) -> Vec<Millis> {
        let frame = |time| {
            refreshes.began(time, cap);
            refreshes.take_due()
        };
        times.filter_map(frame).collect()
    }

    fn measured_hz(refreshes: &Refreshes) -> f64 {
        1000.0 / refreshes.period().unwrap()
    }

    #[test]
    fn times_that_are_rounded_to_a_millisecond_give_even_frames() {
        for hz in [48.0, 59.94, 60.0, 75.0, 144.0, 240.0] {
            let mut refreshes = Refreshes::new();
            let shown = frames(&mut refreshes, display(hz, 1234.5, 1200), None);
            assert_eq!((shown.len(), refreshes.missed()), (1200, 0), "{hz} Hz");
            for [earlier, later] in shown[200..].array_windows() {
                assert!((later - earlier - 1000.0 / hz).abs() < 0.02, "{hz} Hz, at {later}");
            }
        }
    }

    #[test]
    fn a_cap_is_met_on_average_whether_or_not_it_divides_the_displays_rate() {
        for cap in [30_u32, 45, 60, 100] {
            let period = 1000.0 / f64::from(cap);
            let shown = frames(&mut Refreshes::new(), display(60.0, 0.0, 600), Some(period));
            assert!(shown.len().abs_diff(cap.min(60) as usize * 10) <= 1, "{cap}: {}", shown.len());
        }
    }

    #[test]
    fn a_cap_that_is_lifted_holds_no_frame_back() {
        let mut refreshes = Refreshes::new();
        assert_eq!(frames(&mut refreshes, display(60.0, 0.0, 6), Some(1000.0)).len(), 1);
        assert_eq!(frames(&mut refreshes, display(60.0, 100.0, 6), None).len(), 6);
    }

    #[test]
    fn a_move_to_another_display_is_followed() {
        let rates = [48.0, 50.0, 60.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 240.0];
        for (from, to) in rates.into_iter().flat_map(|from| rates.map(|to| (from, to))) {
            let mut refreshes = Refreshes::new();
            frames(&mut refreshes, display(from, 0.0, from as u32 * 5), None);
            frames(&mut refreshes, display(to, 5000.0, to as u32 * 10), None);
            assert!((measured_hz(&refreshes) / to - 1.0).abs() < 0.001, "{from} to {to} Hz");
        }
    }

    #[test]
    fn refreshes_that_the_browser_skips_are_missed_and_those_of_a_rest_are_not() {
        let mut refreshes = Refreshes::new();
        frames(&mut refreshes, display(60.0, 0.0, 60), None);
        frames(&mut refreshes, display(60.0, 1050.0, 57), None);
        assert_eq!(refreshes.missed(), 3);

        refreshes.rest();
        frames(&mut refreshes, display(60.0, 9000.0, 60), None);
        assert_eq!(refreshes.missed(), 3);
    }

    #[test]
    fn frames_are_not_steady_while_one_refresh_in_five_is_skipped() {
        let mut refreshes = Refreshes::new();
        let times = display(60.0, 0.0, 300).enumerate().filter(|(number, _)| number % 5 != 0);
        frames(&mut refreshes, times.map(|(_, time)| time), None);
        assert!(!refreshes.is_steady(1.0));
        frames(&mut refreshes, display(60.0, 5000.0, 120), None);
        assert!(refreshes.is_steady(1.0));
    }
}
