//! One timer's pending ticks in one queue.

use std::collections::VecDeque;

use crate::{Account, Time};

/// What became of a tick that left its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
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
    #[expect(clippy::box_collection, reason = "most timers never fold, and stay 24 bytes smaller")]
    folds: Option<Box<VecDeque<(u32, Fold)>>>,
}

/// Missed ticks: how many, and the count and deadline of the newest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fold {
    pub(super) missed: u64,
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

    /// Adds missed ticks to the newest pending one.
    pub(super) fn fold(&mut self, fold: Fold) {
        self.account += Account { due: fold.missed, missed: fold.missed, ..Account::default() };
        let newest = self.oldest.wrapping_add(self.account.pending as u32 - 1);
        let folds = self.folds.get_or_insert_default();
        let earlier = folds.pop_back_if(|(serial, _)| *serial == newest);
        let missed = fold.missed.wrapping_add(earlier.map_or(0, |(_, earlier)| earlier.missed));
        folds.push_back((newest, Fold { missed, ..fold }));
    }

    /// What was folded into the oldest pending tick.
    pub(super) fn oldest_fold(&self) -> Option<Fold> {
        let &(serial, fold) = self.folds.as_ref()?.front()?;
        (serial == self.oldest).then_some(fold)
    }

    pub(super) fn remove_oldest(&mut self, fate: Fate) {
        if let Some(folds) = &mut self.folds {
            folds.pop_front_if(|(serial, _)| *serial == self.oldest);
        }
        self.oldest = self.oldest.wrapping_add(1);
        self.account.pending -= 1;
        self.account += match fate {
            Fate::Delivered => Account { delivered: 1, ..Account::default() },
            Fate::Discarded => Account { discarded: 1, ..Account::default() },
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
            backlog.fold(Fold { missed: u64::MAX, count: 0, deadline: Time::ZERO });
            backlog.fold(Fold { missed: 2, count: 0, deadline: Time::ZERO });
        }
        backlog.remove_oldest(Fate::Discarded);
        backlog.discard(u64::MAX);
        let expected = Account { due: 4, missed: 3, discarded: 1, ..Account::default() };
        assert_eq!(backlog.close(), expected);
    }
}
