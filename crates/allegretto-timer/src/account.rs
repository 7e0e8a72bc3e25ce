//! Where every tick went.

use std::ops::AddAssign;

/// Where every tick went: `due = delivered + missed + discarded + pending`, at all times.
///
/// ```
/// use allegretto_timer::{Clock, EventQueue, Period};
/// use std::time::Duration;
///
/// let clock = Clock::manual();
/// let game = clock.timer(Period::from_hz(40)).backlog(5).build();
/// let mut queue: EventQueue = EventQueue::new(&clock);
/// queue.register(&game);
/// game.start();
/// clock.advance(Duration::from_secs(1));
///
/// let account = queue.account_of(&game);
/// assert_eq!((account.due, account.pending, account.missed), (40, 5, 35));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Account {
    /// Ticks whose deadline has passed.
    pub due: u64,
    /// Ticks that the consumer took.
    pub delivered: u64,
    /// Ticks over the backlog limit, which were folded into another.
    pub missed: u64,
    /// Ticks thrown away on request: by a flush, a drop, a paused queue or unregistering.
    pub discarded: u64,
    /// Ticks waiting to be taken.
    pub pending: u64,
}

impl Account {
    /// Whether the other four add up to [`due`](Self::due). They always do in an account that
    /// this library hands out.
    pub fn is_balanced(&self) -> bool {
        let parts = [self.delivered, self.missed, self.discarded, self.pending];
        parts.into_iter().fold(0, u64::wrapping_add) == self.due
    }
}

/// Sums wrap, so that even a total beyond 64 bits still balances.
impl AddAssign for Account {
    fn add_assign(&mut self, other: Self) {
        self.due = self.due.wrapping_add(other.due);
        self.delivered = self.delivered.wrapping_add(other.delivered);
        self.missed = self.missed.wrapping_add(other.missed);
        self.discarded = self.discarded.wrapping_add(other.discarded);
        self.pending = self.pending.wrapping_add(other.pending);
    }
}
