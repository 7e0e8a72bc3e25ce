//! A priority queue that stays quick when it outgrows the processor's caches.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

/// Up to this many items, there is only the heap.
const SMALL: usize = 256;

/// A refill looks at every later item, and takes this part of them.
const REFILL_DIVISOR: usize = 8;

/// How many sorted items enter the heap together.
const BATCH: usize = 48;

/// The least items in a heap, the next in a sorted list, and the rest in no order.
///
/// One heap of 100,000 deadlines misses the cache at most of its levels. Here an item is appended,
/// passed over in a few sequential scans, sorted once, and only then put in a small heap.
#[derive(Debug)]
pub(super) struct Ladder<T> {
    /// It has the least item, once [`settle`](Self::settle) has run.
    soon: BinaryHeap<Reverse<T>>,
    /// Greatest first.
    sorted: Vec<T>,
    later: Vec<T>,
    /// Nothing in `soon` or `sorted` is above this, and nothing in `later` below. `None` while `later` is unused.
    horizon: Option<T>,
}

impl<T: Copy + Ord> Ladder<T> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self {
            soon: BinaryHeap::with_capacity(capacity),
            sorted: Vec::new(),
            later: Vec::new(),
            horizon: None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.soon.len() + self.sorted.len() + self.later.len()
    }

    /// The least item, as of the last [`settle`](Self::settle).
    pub(super) fn first(&self) -> Option<&T> {
        self.soon.peek().map(|item| &item.0)
    }

    pub(super) fn push(&mut self, item: T) {
        match self.horizon {
            Some(horizon) if item > horizon => self.later.push(item),
            _ => self.soon.push(Reverse(item)),
        }
    }

    /// Removes the least item, and adds `next` if there is one.
    pub(super) fn replace_first(&mut self, next: Option<T>) {
        let Some(mut first) = self.soon.peek_mut() else {
            return;
        };
        match next {
            Some(next) if self.horizon.is_none_or(|horizon| next <= horizon) => first.0 = next,
            _ => {
                PeekMut::pop(first);
                self.later.extend(next);
            }
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.soon.retain(|item| keep(&item.0));
        self.sorted.retain(&keep);
        self.later.retain(keep);
    }

    /// Drops unwanted items until the first is a wanted one. Call after any change.
    pub(super) fn settle(&mut self, wanted: impl Fn(&T) -> bool) {
        if self.soon.len() > SMALL.max(self.len() / 4) {
            self.later.extend(self.soon.drain().map(|item| item.0).chain(self.sorted.drain(..)));
        }
        loop {
            match (self.first(), self.sorted.last()) {
                (None, None) if self.later.is_empty() => return self.horizon = None,
                (None, None) => self.refill(),
                (Some(first), next) if next.is_none_or(|next| first <= next) => {
                    if wanted(first) {
                        return;
                    }
                    self.soon.pop();
                }
                _ => {
                    // Asking about a batch in one pass also brings what `wanted` reads into the cache.
                    let batch = self.sorted.drain(self.sorted.len().saturating_sub(BATCH)..);
                    self.soon.extend(batch.rev().filter(&wanted).map(Reverse));
                }
            }
        }
    }

    fn refill(&mut self) {
        let taken = (SMALL / 2).max(self.later.len() / REFILL_DIVISOR);
        let staying = self.later.len().saturating_sub(taken);
        let (_, &mut horizon, _) = self.later.select_nth_unstable_by(staying, |a, b| b.cmp(a));
        self.horizon = Some(horizon).filter(|_| staying > 0);
        self.sorted.extend(self.later.drain(staying..));
        self.sorted.sort_unstable_by(|a, b| b.cmp(a));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_sorted_set_while_growing_and_shrinking() {
        let (mut ladder, mut set) = (Ladder::with_capacity(0), BTreeSet::new());
        let wanted = |&(_, serial): &(u64, u64)| serial % 7 != 0;
        for serial in 0..60_000_u64 {
            let random = serial.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
            let item = (serial + random % 5_000, serial);
            let (adds, removes) = match (serial / 10_000 % 3, random % 4) {
                (0, 0..3) => (true, false),
                (2, _) => (false, true),
                _ => (true, !set.is_empty()),
            };
            if removes {
                ladder.replace_first(adds.then_some(item));
                set.pop_first();
            } else {
                ladder.push(item);
            }
            set.extend(Some(item).filter(|item| adds && wanted(item)));
            if serial % 9_000 == 0 {
                ladder.retain(wanted);
                assert_eq!(ladder.len(), set.len());
            }
            ladder.settle(wanted);
            assert_eq!(ladder.first(), set.first(), "after {serial}");
            assert!(ladder.soon.len() <= SMALL.max(ladder.len() / 4));
        }
        assert_eq!(ladder.len(), 0);
    }
}
