//! How long before a deadline to stop sleeping and start spinning.

use std::time::Duration;

use crate::time::Time;

/// A cautious guess at a sleep's overshoot, in nanoseconds, until some have been measured.
const FIRST_GUESS: f64 = 100_000.0;

/// The share of sleeps whose overshoot the margin should cover.
const COVERED: f64 = 0.99;

/// How far an overshoot beyond the estimate raises it, as a part of it.
const STEP: f64 = 0.125;

/// What the work of a head start takes on cold caches, in nanoseconds.
const WORK: f64 = 5_000.0;

/// Later than this, the thread was held up by something that no spin would have helped.
const MAX_ESTIMATE: f64 = 500_000.0;

/// The most unused budget that is saved up, in nanoseconds.
const MAX_CREDIT: f64 = MAX_ESTIMATE * CREDIT_SPREAD;

/// One spin may use this part of the credit. When the budget is short, every deadline then gets
/// about the same margin, however close it is to the one before.
const CREDIT_SPREAD: f64 = 16.0;

/// Chooses the spin margin from recent overshoots, and keeps the spinning within its budget.
#[derive(Debug)]
pub(super) struct Spin {
    /// The share of one core that spinning may use.
    budget: f64,
    /// The overshoot that the covered share of sleeps stays within, in nanoseconds.
    estimate: f64,
    /// Nanoseconds of spinning that the budget has earned and that are not used yet.
    credit: f64,
    earned_until: Time,
}

impl Spin {
    pub(super) const DEFAULT_BUDGET: f64 = 0.008;

    pub(super) fn new() -> Self {
        Self {
            budget: Self::DEFAULT_BUDGET,
            estimate: FIRST_GUESS,
            credit: (FIRST_GUESS + WORK) * CREDIT_SPREAD,
            earned_until: Time::ZERO,
        }
    }

    pub(super) fn budget(&self) -> f64 {
        self.budget
    }

    pub(super) fn set_budget(&mut self, share: f64) {
        self.budget = if share > 0.0 { share.min(1.0) } else { 0.0 };
    }

    /// How long before `deadline` to ask to be woken.
    pub(super) fn margin(&mut self, now: Time, deadline: Time) -> Duration {
        if self.budget == 0.0 {
            return Duration::ZERO;
        }
        let earned = |span| nanos(span) * self.budget;
        self.credit = (self.credit + earned(now - self.earned_until)).min(MAX_CREDIT);
        self.earned_until = now;
        let affordable = (self.credit + earned(deadline - now)) / CREDIT_SPREAD;
        Duration::from_nanos((self.estimate + WORK).min(affordable) as u64)
    }

    /// The steps up and down balance where the wanted part of the overshoots is below the estimate.
    pub(super) fn record_overshoot(&mut self, by: Duration) {
        let step = if nanos(by) > self.estimate { COVERED } else { COVERED - 1.0 };
        self.estimate = (self.estimate * (1.0 + STEP * step)).clamp(1_000.0, MAX_ESTIMATE);
    }

    pub(super) fn record_spin(&mut self, duration: Duration) {
        self.credit -= nanos(duration);
    }
}

fn nanos(duration: Duration) -> f64 {
    (Time::ZERO + duration).as_nanos() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Waits out ten seconds of deadlines, with sleeps that overshoot by 40 to 139 µs. Gives the
    /// share of the time spun, and the share of the deadlines that were met.
    fn simulate(budget: f64, hz: u32) -> (f64, f64) {
        let mut spin = Spin::new();
        spin.set_budget(budget);
        let (mut now, mut spun, mut met) = (Time::ZERO, Duration::ZERO, 0);
        for tick in 0..10 * hz {
            let deadline = now + Duration::from_secs(1) / hz;
            let overshoot = Duration::from_micros(40 + u64::from(tick) * 37 % 100);
            let left = spin.margin(now, deadline).saturating_sub(overshoot);
            spin.record_overshoot(overshoot);
            spin.record_spin(left);
            (now, spun, met) = (deadline, spun + left, met + u32::from(!left.is_zero()));
        }
        (spun.as_secs_f64() / 10.0, f64::from(met) / f64::from(10 * hz))
    }

    #[test]
    fn spinning_stays_within_the_budget_at_any_rate() {
        for hz in [40, 160, 1_000, 5_000] {
            assert!(simulate(0.008, hz).0 < 0.0082, "{hz} Hz");
        }
    }

    #[test]
    fn the_default_budget_meets_99_in_100_deadlines_where_it_can_afford_to() {
        assert!(simulate(Spin::DEFAULT_BUDGET, 125).1 >= 0.99);
    }

    #[test]
    fn a_budget_that_is_too_small_still_meets_most_deadlines_of_the_standard_timers() {
        assert!(simulate(Spin::DEFAULT_BUDGET * 0.75, 160).1 > 0.7);
    }

    #[test]
    fn a_little_more_budget_never_changes_much() {
        for hz in [40, 160, 250, 1_000] {
            let results = Vec::from_iter((70..=90).map(|it| simulate(f64::from(it) / 1e4, hz)));
            for pair in results.windows(2) {
                let (share, met) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
                assert!(share.abs() < 0.0002 && met.abs() < 0.05, "{hz} Hz: {pair:?}");
            }
        }
    }

    #[test]
    fn a_generous_budget_is_used_only_as_far_as_it_helps() {
        let (share, met) = simulate(1.0, 160);
        assert!(share < 0.02 && met >= 0.99, "{share}, {met}");
    }

    #[test]
    fn a_budget_of_zero_or_nonsense_never_spins() {
        for budget in [0.0, -1.0, f64::NAN] {
            assert_eq!(simulate(budget, 160), (0.0, 0.0));
        }
    }
}
