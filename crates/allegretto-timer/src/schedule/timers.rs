//! The schedule's side of the calls on a timer.

use slab::Slab;
use smallvec::SmallVec;

use super::agenda::Entry;
use super::backlog::Backlog;
use super::{Cadence, Change, ClockKey, Litter, QueueKey, Schedule, TimerKey};
use crate::{SourceId, Time};

#[derive(Debug)]
pub(super) struct TimerState {
    pub(super) id: SourceId,
    pub(super) clock: ClockKey,
    pub(super) cadence: Cadence,
    pub(super) backlog_limit: u32,
    pub(super) links: SmallVec<[Link; 1]>,
    start_order: u64,
    /// Goes up whenever the timer's agenda entries become outdated. It wraps.
    revision: u32,
}

/// A timer's registration with one queue.
#[derive(Debug)]
pub(super) struct Link {
    pub(super) queue: QueueKey,
    /// How many ticks past the cadence's anchor this queue has had.
    pub(super) posted: u64,
    pub(super) backlog: Backlog,
}

impl TimerState {
    pub(super) fn link(&self, queue: QueueKey) -> Option<&Link> {
        self.links.iter().find(|link| link.queue == queue)
    }

    pub(super) fn link_mut(&mut self, queue: QueueKey) -> Option<&mut Link> {
        self.links.iter_mut().find(|link| link.queue == queue)
    }
}

pub(super) fn is_current(timers: &Slab<TimerState>, entry: &Entry) -> bool {
    (timers.get(entry.timer.index())).is_some_and(|timer| {
        (timer.start_order, timer.revision) == (entry.start_order, entry.revision)
    })
}

impl Schedule {
    pub(crate) fn add_timer(
        &mut self,
        id: SourceId,
        clock: ClockKey,
        cadence: Cadence,
        backlog_limit: u32,
    ) -> TimerKey {
        let timer = TimerState {
            id,
            clock,
            cadence,
            backlog_limit,
            links: SmallVec::new(),
            start_order: 0,
            revision: 0,
        };
        TimerKey(self.timers.insert(timer) as u32)
    }

    pub(crate) fn remove_timer(&mut self, key: TimerKey, now: Time) -> Litter {
        self.settle(key, now);
        let timer = self.timers.remove(key.index());
        let mut litter = Litter::default();
        for link in timer.links {
            let (queue, pending) = (link.queue, link.backlog.account().pending);
            self.close_link(link, timer.clock);
            self.queues[queue.index()].orphan(queue, pending, &mut litter);
        }
        litter
    }

    /// Brings a timer and its queues up to `now`. Gives its cadence, and the time on its own clock.
    pub(crate) fn settle(&mut self, key: TimerKey, now: Time) -> (&mut Cadence, Time) {
        self.post_queues_of(key, now);
        let timer = &mut self.timers[key.index()];
        let own_now = self.clocks.now(timer.clock, now);
        timer.cadence.settle(own_now);
        for link in &mut timer.links {
            link.posted = 0;
        }
        (&mut timer.cadence, own_now)
    }

    pub(crate) fn change_timer(&mut self, key: TimerKey, change: Change, now: Time) {
        let (cadence, own_now) = self.settle(key, now);
        if !cadence.apply(change, own_now) {
            return;
        }
        if matches!(change, Change::Start | Change::Restart | Change::Resume) {
            self.starts += 1;
            self.timers[key.index()].start_order = self.starts;
        }
        self.reschedule(key);
        if let Change::SetPeriod(_) = change {
            // A shorter period can make ticks overdue.
            self.post_queues_of(key, now);
        }
    }

    pub(crate) fn backlog_limit(&self, key: TimerKey) -> u32 {
        self.timers[key.index()].backlog_limit
    }

    pub(crate) fn set_backlog_limit(&mut self, key: TimerKey, limit: u32, now: Time) {
        self.post_queues_of(key, now);
        self.timers[key.index()].backlog_limit = limit;
    }

    pub(crate) fn is_linked(&self, key: TimerKey, queue: QueueKey) -> bool {
        self.timers[key.index()].link(queue).is_some()
    }

    pub(crate) fn link(&mut self, key: TimerKey, queue: QueueKey, now: Time) {
        if self.is_linked(key, queue) {
            return;
        }
        self.settle(key, now);
        self.timers[key.index()].links.push(Link { queue, posted: 0, backlog: Backlog::default() });
        if self.timers[key.index()].cadence.is_running() {
            self.reschedule(key);
        }
    }

    /// The caller removes the timer's notices from the queue.
    pub(crate) fn unlink(&mut self, key: TimerKey, queue: QueueKey, now: Time) {
        self.settle(key, now);
        let timer = &mut self.timers[key.index()];
        if let Some(index) = timer.links.iter().position(|link| link.queue == queue) {
            let (link, clock) = (timer.links.remove(index), timer.clock);
            self.reschedule(key);
            self.close_link(link, clock);
        }
    }

    /// Call once the link's agenda entry is outdated.
    fn close_link(&mut self, link: Link, clock: ClockKey) {
        let queue = &mut self.queues[link.queue.index()];
        queue.closed += link.backlog.close();
        (queue.agenda).update(clock, None, &self.clocks, |entry| is_current(&self.timers, entry));
        queue.publish();
    }

    /// Replaces a settled timer's entry in each of its queues.
    fn reschedule(&mut self, key: TimerKey) {
        let timer = &mut self.timers[key.index()];
        timer.revision = timer.revision.wrapping_add(1);
        let timer = &self.timers[key.index()];
        let entry = timer.cadence.deadline(0).map(|deadline| Entry {
            deadline,
            start_order: timer.start_order,
            timer: key,
            revision: timer.revision,
        });
        for link in &timer.links {
            let queue = &mut self.queues[link.queue.index()];
            let is_current = |entry: &Entry| is_current(&self.timers, entry);
            queue.agenda.update(timer.clock, entry, &self.clocks, is_current);
            queue.announce(false, &mut self.to_wake);
        }
    }

    fn post_queues_of(&mut self, key: TimerKey, now: Time) {
        for index in 0..self.timers[key.index()].links.len() {
            self.post(self.timers[key.index()].links[index].queue, now);
        }
    }
}
