//! Which of a queue's timers is due next.

use std::cmp::Ordering;

use super::TimerKey;
use super::clock_tree::{ClockKey, ClockTree};
use super::ladder::Ladder;
use crate::Time;

/// One timer's next tick. Ordered by deadline, then by when the timer was started.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// On the timer's own clock.
    pub(super) deadline: Time,
    pub(super) start_order: u64,
    pub(super) timer: TimerKey,
    pub(super) revision: u32,
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        // As one number, the comparison has no branch to mispredict.
        let key = |entry: &Self| {
            u128::from(entry.deadline.as_nanos()) << 64 | u128::from(entry.start_order)
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}

/// A queue's next ticks, in a lane for each clock, so that pausing a clock moves no entry.
///
/// A lane cannot remove from its middle. An outdated entry stays until it nears the front, or until
/// its lane has doubled; the `is_current` arguments tell the two kinds apart.
#[derive(Debug, Default)]
pub(super) struct Agenda {
    lanes: Vec<Lane>,
}

#[derive(Debug)]
struct Lane {
    clock: ClockKey,
    entries: Ladder<Entry>,
    /// The first entry's deadline on the root clock.
    next: Option<Time>,
    compact_at: usize,
}

/// The tick that comes first.
#[derive(Clone, Copy, Debug)]
pub(super) struct First {
    lane: usize,
    pub(super) entry: Entry,
    /// On the root clock.
    pub(super) deadline: Time,
}

impl Agenda {
    pub(super) fn first(&self) -> Option<First> {
        let tops = self.lanes.iter().enumerate().filter_map(|(index, lane)| {
            Some(First { lane: index, entry: *lane.entries.first()?, deadline: lane.next? })
        });
        tops.min_by_key(|first| (first.deadline, first.entry.start_order))
    }

    /// About how many timers are running.
    pub(super) fn len(&self) -> usize {
        self.lanes.iter().map(|lane| lane.entries.len()).sum()
    }

    /// Moves the first entry on to its timer's next deadline, or removes it.
    pub(super) fn advance(
        &mut self,
        first: First,
        next: Option<Time>,
        clocks: &ClockTree,
        is_current: impl Fn(&Entry) -> bool,
    ) {
        let lane = &mut self.lanes[first.lane];
        lane.entries.replace_first(next.map(|deadline| Entry { deadline, ..first.entry }));
        lane.refresh(clocks, is_current);
    }

    /// Takes note that a timer on `clock` has changed, and adds its new entry if it has one.
    pub(super) fn update(
        &mut self,
        clock: ClockKey,
        entry: Option<Entry>,
        clocks: &ClockTree,
        is_current: impl Fn(&Entry) -> bool,
    ) {
        let lane = self.lane(clock);
        if lane.entries.len() >= lane.compact_at {
            lane.entries.retain(&is_current);
            lane.compact_at = (2 * lane.entries.len()).max(Lane::FIRST_COMPACTION);
        }
        if let Some(entry) = entry {
            lane.entries.push(entry);
        }
        lane.refresh(clocks, is_current);
    }

    /// Takes note that some clock has paused, resumed or changed speed.
    pub(super) fn clocks_changed(&mut self, clocks: &ClockTree) {
        for lane in &mut self.lanes {
            lane.refresh(clocks, |_| true);
        }
    }

    pub(super) fn remove_clock(&mut self, clock: ClockKey) {
        self.lanes.retain(|lane| lane.clock != clock);
    }

    fn lane(&mut self, clock: ClockKey) -> &mut Lane {
        match self.lanes.iter().position(|lane| lane.clock == clock) {
            Some(index) => &mut self.lanes[index],
            None => self.lanes.push_mut(Lane {
                clock,
                entries: Ladder::with_capacity(Lane::FIRST_COMPACTION),
                next: None,
                compact_at: Lane::FIRST_COMPACTION,
            }),
        }
    }
}

impl Lane {
    const FIRST_COMPACTION: usize = 16;

    fn refresh(&mut self, clocks: &ClockTree, is_current: impl Fn(&Entry) -> bool) {
        self.entries.settle(is_current);
        self.next =
            self.entries.first().and_then(|first| clocks.root_time(self.clock, first.deadline));
    }
}
