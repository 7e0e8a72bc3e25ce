//! Which way frames follow the display, going by what presents do.

use std::collections::VecDeque;

use super::grid::{Grid, SAMPLES};
use super::margin::Margin;
use super::millis::Millis;
use super::probe::{Finding, Present, Probe};
use super::recent::Recent;
use super::rhythm::{Basis, Conditions, Rhythm};

/// After this many frames with no present, or presents with no true time, they have stopped coming.
const PATIENCE: u32 = 32;

/// After this many frames in a row that fit a period, an overload has passed.
const RECOVERY: u32 = 64;

/// An overloaded loop may run this many frames back to back after slow ones, to refill a queue.
const CREDIT: f64 = 2.0;

/// Periods that differ by less than this share count as the same, since backends round the rate.
const ROUNDING: f64 = 0.011;

/// What the game and its backend say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Wishes {
    pub(super) fresh: bool,
    /// The display's period, as the backend gives it.
    pub(super) reported: Option<Millis>,
    pub(super) cap: Option<Millis>,
}

#[derive(Debug)]
enum Mode {
    /// The game does not wrap its present.
    Unused,
    /// Frames run back to back, to find out what presents do.
    Probing {
        probe: Probe,
        next_start: Millis,
    },
    /// There is no rate to keep, so frames come as if this were not here, unless a display shows.
    Watching(Probe),
    Paced(Rhythm),
    /// Frames are too slow for any rhythm, and show the time at which they begin.
    Overloaded {
        next_start: Millis,
        slow_presents: bool,
        frames_that_fit: u32,
    },
}

#[derive(Debug)]
pub(super) struct Pacer {
    wishes: Wishes,
    mode: Mode,
    margin: Margin,
    /// When the frame that is being drawn was due to begin.
    drawing_since: Option<Millis>,
    last_return: Millis,
    unpresented: u32,
    /// The number of each frame presented after the last one with a true time.
    in_flight: VecDeque<u64>,
    true_times: Recent<SAMPLES>,
    missed_refreshes: u64,
}

impl Pacer {
    pub(super) fn new() -> Self {
        Self {
            wishes: Wishes::default(),
            mode: Mode::Unused,
            margin: Margin::new(),
            drawing_since: None,
            last_return: 0.0,
            unpresented: 0,
            in_flight: VecDeque::with_capacity(PATIENCE as usize),
            true_times: Recent::new(),
            missed_refreshes: 0,
        }
    }

    pub(super) fn set_wishes(&mut self, wishes: Wishes) {
        if (wishes.reported, wishes.cap) != (self.wishes.reported, self.wishes.cap) {
            self.stop();
        }
        self.wishes = wishes;
    }

    /// Forgets the display, until the next present.
    pub(super) fn stop(&mut self) {
        (self.mode, self.drawing_since) = (Mode::Unused, None);
    }

    /// When the next frame may begin. `None` leaves that to the frame cap.
    pub(super) fn next_start(&self) -> Option<Millis> {
        match &self.mode {
            Mode::Unused | Mode::Watching(_) => None,
            Mode::Probing { next_start, .. } | Mode::Overloaded { next_start, .. } => {
                Some(*next_start)
            }
            Mode::Paced(rhythm) => Some(rhythm.next_start()),
        }
    }

    pub(super) fn rhythm(&self) -> Option<&Rhythm> {
        if let Mode::Paced(rhythm) = &self.mode { Some(rhythm) } else { None }
    }

    /// The display's period, if it is being measured.
    pub(super) fn measured_period(&self) -> Option<Millis> {
        let measured = |rhythm: &&Rhythm| !matches!(rhythm.basis(), Basis::Steady { .. });
        self.rhythm().filter(measured).map(Rhythm::period)
    }

    pub(super) fn missed_refreshes(&self) -> u64 {
        self.missed_refreshes
    }

    /// Begins a frame, and gives the time that it shows, if that is not `now`.
    pub(super) fn begin_frame(&mut self, now: Millis, after_gap: bool) -> Option<Millis> {
        // A frame that begins later than planned has that much less time, so it counts as its cost.
        let planned = self.next_start().filter(|_| !after_gap && self.unpresented == 0);
        self.drawing_since =
            Some(planned.map_or(now, |start| start.max(self.last_return).min(now)));
        self.unpresented += 1;
        if self.unpresented > PATIENCE {
            (self.mode, self.unpresented) = (Mode::Unused, 0);
        }
        let period = self.wanted_period().unwrap_or(0.0);
        match &mut self.mode {
            Mode::Unused | Mode::Watching(_) => {}
            Mode::Probing { next_start, .. } => *next_start = now + period,
            Mode::Overloaded { next_start, .. } => {
                let behind = ((now - *next_start) / period - CREDIT).floor().max(0.0);
                self.missed_refreshes += if after_gap { 0 } else { behind as u64 };
                *next_start += (1.0 + behind) * period;
            }
            Mode::Paced(rhythm) => {
                let conditions = Conditions { fresh: self.wishes.fresh, margin: &self.margin, now };
                let (shows, skipped) = rhythm.begin_frame(after_gap, conditions);
                self.missed_refreshes = self.missed_refreshes.saturating_add(skipped);
                return Some(shows);
            }
        }
        None
    }

    /// When to present a frame that is ready `now`, if not at once.
    pub(super) fn hand_over_at(&self, now: Millis) -> Option<Millis> {
        self.drawing_since?;
        match &self.mode {
            Mode::Probing { probe, .. } => Some(now + probe.delay()),
            Mode::Paced(rhythm) => rhythm.hand_over_at(),
            _ => None,
        }
    }

    /// Takes the times of a present. One that belongs to no frame of ours says nothing.
    pub(super) fn presented(&mut self, number: u64, ready: Millis, called: Millis, now: Millis) {
        let Some(since) = self.drawing_since.take() else { return };
        let present = Present { cost: ready - since, ready, called, returned: now };
        self.margin.observe(present.cost, now - self.last_return);
        (self.last_return, self.unpresented) = (now, 0);
        let has_lost_true_times = self.in_flight.len() == PATIENCE as usize;
        self.in_flight.pop_front_if(|_| has_lost_true_times);
        self.in_flight.push_back(number);

        let (Wishes { fresh, reported, cap }, wanted) = (self.wishes, self.wanted_period());
        match &mut self.mode {
            Mode::Unused => self.start_over(now),
            Mode::Probing { probe, next_start } => {
                // Without a display to compare it with, a cap has to hold even now.
                *next_start = cap.filter(|_| reported.is_none()).map_or(now, |cap| since + cap);
                if let Some(finding) = probe.observe(present, reported, wanted) {
                    self.act_on(finding, now);
                }
            }
            Mode::Watching(probe) => {
                if let Some(finding) = probe.observe(present, reported, None) {
                    self.act_on(finding, now);
                }
            }
            Mode::Overloaded { slow_presents, frames_that_fit, .. } => {
                let cost = present.cost + if *slow_presents { present.duration() } else { 0.0 };
                let fits = wanted.is_none_or(|period| cost < 0.9 * period);
                *frames_that_fit = if fits { *frames_that_fit + 1 } else { 0 };
                if *frames_that_fit >= RECOVERY {
                    self.start_over(now);
                }
            }
            Mode::Paced(rhythm) => {
                let needs_true_times = matches!(rhythm.basis(), Basis::TrueTimes { .. });
                if rhythm.presented(present, Conditions { fresh, margin: &self.margin, now }) {
                    self.margin.missed();
                }
                if rhythm.is_hopeless() || (needs_true_times && has_lost_true_times) {
                    self.give_up_rhythm(now);
                }
            }
        }
    }

    /// Takes the time at which a frame really appeared.
    pub(super) fn shown(&mut self, number: u64, time: Millis, now: Millis) {
        let Some(place) = self.in_flight.iter().position(|&frame| frame == number) else { return };
        // A time from another clock would have us wait for ever, or not at all.
        if (time - now).abs() > 1_000.0 {
            return;
        }
        self.in_flight.drain(..=place);
        self.true_times.push(time);
        let conditions = Conditions { fresh: self.wishes.fresh, margin: &self.margin, now };
        match &mut self.mode {
            Mode::Paced(rhythm) if matches!(rhythm.basis(), Basis::TrueTimes { .. }) => {
                let in_flight = self.in_flight.len() + usize::from(self.drawing_since.is_some());
                if rhythm.shown(time, in_flight, conditions) {
                    self.margin.missed();
                }
            }
            // Frames that a cap holds back would show a grid that is the cap's, and not the display's.
            Mode::Paced(_) if self.drawing_since.is_none() && !self.wishes.may_be_capped() => {
                if let Some(grid) = Grid::through(&self.true_times, 1)
                    && self.wishes.allow(grid.period())
                {
                    let basis = Basis::TrueTimes { delay: 0.0, since_queued: u32::MAX };
                    self.mode = Mode::Paced(Rhythm::new(basis, grid.exact(), conditions));
                }
            }
            _ => {}
        }
    }

    fn start_over(&mut self, now: Millis) {
        self.true_times = Recent::new();
        match self.wishes {
            Wishes { cap: None, reported: None, .. } => self.mode = Mode::Watching(Probe::new()),
            Wishes { reported: Some(reported), .. } if self.wishes.allow(reported) => {
                self.mode = Mode::Probing { probe: Probe::new(), next_start: now }
            }
            _ => self.act_on(Finding::NeverWaits { duration: 0.0 }, now),
        }
    }

    fn give_up_rhythm(&mut self, now: Millis) {
        self.true_times = Recent::new();
        // Where the cap is the limit and not the display, a probe has nothing to find.
        self.mode = if self.wishes.reported.is_some_and(|reported| !self.wishes.allow(reported)) {
            Mode::Overloaded { next_start: now, slow_presents: true, frames_that_fit: 0 }
        } else if self.wanted_period().is_some() {
            Mode::Probing { probe: Probe::new(), next_start: now }
        } else {
            Mode::Watching(Probe::new())
        };
    }

    fn act_on(&mut self, finding: Finding, now: Millis) {
        let conditions = Conditions { fresh: self.wishes.fresh, margin: &self.margin, now };
        let overloaded =
            |slow_presents| Mode::Overloaded { next_start: now, slow_presents, frames_that_fit: 0 };
        self.mode = match (finding, self.wishes.cap) {
            (Finding::Waits(grid), _) if self.wishes.allow(grid.period()) => {
                Mode::Paced(Rhythm::new(Basis::Returns, grid, conditions))
            }
            (_, None) => Mode::Watching(Probe::new()),
            (Finding::NeverWaits { duration }, Some(cap)) => {
                if duration + self.margin.low_cost() < 0.9 * cap {
                    let basis = Basis::Steady { present_cost: duration };
                    Mode::Paced(Rhythm::new(basis, Grid::new(now, cap), conditions))
                } else {
                    overloaded(true)
                }
            }
            (Finding::Waits(_), _) => overloaded(true),
            (Finding::TooSlow, _) => overloaded(false),
        };
    }

    /// The period that frames should have, as far as is known without measuring.
    fn wanted_period(&self) -> Option<Millis> {
        self.wishes.cap.or(self.wishes.reported)
    }
}

impl Wishes {
    fn may_be_capped(&self) -> bool {
        self.cap.is_some() && !self.reported.is_some_and(|reported| self.allow(reported))
    }

    /// Whether the cap allows a frame in each `period`. One that is just the display's reported rate
    /// allows whatever the display really does.
    fn allow(&self, period: Millis) -> bool {
        self.cap.is_none_or(|cap| Some(cap) == self.reported || period > cap * (1.0 - ROUNDING))
    }
}
