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
        self.account.due += 1;
        self.account.pending += 1;
    }

    /// Counts ticks that never entered the queue because it was paused.
    pub(super) fn discard(&mut self, ticks: u64) {
        self.account.due += ticks;
        self.account.discarded += ticks;
    }

    /// Adds missed ticks to the newest pending one.
    pub(super) fn fold(&mut self, fold: Fold) {
        self.account.due += fold.missed;
        self.account.missed += fold.missed;
        let newest = self.oldest.wrapping_add(self.account.pending as u32 - 1);
        let folds = self.folds.get_or_insert_default();
        let earlier = folds.pop_back_if(|(serial, _)| *serial == newest);
        let missed = fold.missed + earlier.map_or(0, |(_, earlier)| earlier.missed);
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
        match fate {
            Fate::Delivered => self.account.delivered += 1,
            Fate::Discarded => self.account.discarded += 1,
        }
    }

    /// The final account, in which the ticks still pending are discarded.
    pub(super) fn close(self) -> Account {
        Account {
            discarded: self.account.discarded + self.account.pending,
            pending: 0,
            ..self.account
        }
    }
}
