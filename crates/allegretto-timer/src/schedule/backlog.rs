//! One timer's pending ticks in one queue.

use std::collections::VecDeque;

use crate::account::Account;
use crate::time::Time;

/// How many events a [`Timer`](crate::Timer) or an [`EventSource`](crate::EventSource) may have
/// pending in one queue, unless told otherwise: more than any frame needs, yet little memory when
/// the consumer stalls.
pub const DEFAULT_BACKLOG: u32 = 1024;

/// What became of a tick that left its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Delivered,
    Discarded,
}

/// Counts one timer's ticks in one queue, and holds those that were over the limit.
///
/// A tick in the channel cannot be changed, so what was folded into it waits here until it is taken.
///
/// The sums wrap. Time alone cannot fill 64 bits, but each shortening of a period can make up to a
/// year of ticks overdue.
#[derive(Debug, Default)]
pub(super) struct Backlog {
    account: Account,
    /// The serial number of the oldest pending tick. It wraps.
    oldest: u32,
    /// Oldest first, and at most one for each pending tick.
    #[expect(
        clippy::box_collection,
        reason = "most timers miss no tick, and stay 24 bytes smaller"
    )]
    missed: Option<Box<VecDeque<(u32, Missed)>>>,
}

/// Missed ticks: how many, and the count and deadline of the newest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Missed {
    pub(super) ticks: u64,
    pub(super) count: i64,
    pub(super) deadline: Time,
}

impl Backlog {
    pub(super) fn account(&self) -> Account {
        self.account
    }

    pub(super) fn has_room(&self, limit: u32) -> bool {
        self.account.pending < limit.into()
    }

    pub(super) fn post(&mut self) {
        self.account += Account { due: 1, pending: 1, ..Account::default() };
    }

    /// Counts ticks that never entered the queue because it was paused.
    pub(super) fn discard(&mut self, ticks: u64) {
        self.account += Account { due: ticks, discarded: ticks, ..Account::default() };
    }

    /// Folds missed ticks into the newest pending one.
    pub(super) fn fold(&mut self, missed: Missed) {
        self.account += Account { due: missed.ticks, missed: missed.ticks, ..Account::default() };
        let newest = self.oldest.wrapping_add(self.account.pending as u32 - 1);
        let all = self.missed.get_or_insert_default();
        let earlier = all.pop_back_if(|(serial, _)| *serial == newest);
        let ticks = missed.ticks.wrapping_add(earlier.map_or(0, |(_, earlier)| earlier.ticks));
        all.push_back((newest, Missed { ticks, ..missed }));
    }

    /// What was folded into the oldest pending tick.
    pub(super) fn missed_with_oldest(&self) -> Option<Missed> {
        let &(serial, missed) = self.missed.as_ref()?.front()?;
        (serial == self.oldest).then_some(missed)
    }

    pub(super) fn remove_oldest(&mut self, outcome: Outcome) {
        if let Some(missed) = &mut self.missed {
            missed.pop_front_if(|(serial, _)| *serial == self.oldest);
        }
        self.oldest = self.oldest.wrapping_add(1);
        self.account.pending -= 1;
        self.account += match outcome {
            Outcome::Delivered => Account { delivered: 1, ..Account::default() },
            Outcome::Discarded => Account { discarded: 1, ..Account::default() },
        };
    }

    /// The final account, in which the ticks still pending are discarded.
    pub(super) fn close(self) -> Account {
        Account {
            discarded: self.account.discarded.wrapping_add(self.account.pending),
            pending: 0,
            ..self.account
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_past_64_bits_wraps_and_still_balances() {
        let mut backlog = Backlog::default();
        backlog.discard(u64::MAX);
        for _ in 0..3 {
            backlog.post();
            backlog.fold(Missed { ticks: u64::MAX, count: 0, deadline: Time::ZERO });
            backlog.fold(Missed { ticks: 2, count: 0, deadline: Time::ZERO });
        }
        backlog.remove_oldest(Outcome::Discarded);
        backlog.discard(u64::MAX);
        let expected = Account { due: 4, missed: 3, discarded: 1, ..Account::default() };
        assert_eq!(backlog.close(), expected);
    }
}
