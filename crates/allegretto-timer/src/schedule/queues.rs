//! The schedule's side of the calls on a queue: posting ticks, and taking them.

use std::sync::Arc;

use super::agenda::{Agenda, First};
use super::backlog::Fold;
use super::clocks::Watch;
use super::timers::is_current;
use super::{ClockTree, Fate, Litter, Notice, Outlet, Outlets, QueueKey, Schedule, TimerKey};
use crate::{Account, QueueEvent, Tick, Time};

#[derive(Debug)]
pub(super) struct QueueState {
    outlet: Arc<dyn Outlet>,
    pub(super) agenda: Agenda,
    pub(super) watches: Vec<Watch>,
    /// The accounts of timers that are no longer registered.
    pub(super) closed: Account,
    paused: bool,
    posted_until: Time,
    /// How many notices in the queue come from sources that were dropped.
    orphans: u64,
    sweep_at: u64,
}

impl QueueState {
    const FIRST_SWEEP: u64 = 1024;

    pub(super) fn publish(&self) -> bool {
        let first = self.agenda.first().filter(|_| !self.paused);
        (self.outlet).expect(first.map(|first| first.deadline), self.agenda.len())
    }

    pub(super) fn announce(&self, posted: bool, to_wake: &mut Outlets) {
        if (self.publish() || posted) && self.outlet.is_task_waiting() {
            to_wake.push(Arc::clone(&self.outlet));
        }
    }

    pub(super) fn post_clock_changes(&mut self, clocks: &ClockTree, now: Time) -> bool {
        let mut posted = false;
        if !self.paused {
            for watch in &mut self.watches {
                posted |= watch.post(clocks, &*self.outlet, now);
            }
        }
        posted
    }

    /// The consumer skips orphans as it reads. One that never reads needs them swept.
    pub(super) fn orphan(&mut self, key: QueueKey, notices: u64, litter: &mut Litter) {
        self.orphans += notices;
        if self.orphans >= self.sweep_at {
            litter.0.push((key, Arc::clone(&self.outlet)));
        }
    }
}

impl Schedule {
    pub(crate) fn add_queue(&mut self, outlet: Arc<dyn Outlet>) -> QueueKey {
        QueueKey(self.queues.insert(QueueState {
            outlet,
            agenda: Agenda::default(),
            watches: Vec::new(),
            closed: Account::default(),
            paused: false,
            posted_until: Time::ZERO,
            orphans: 0,
            sweep_at: QueueState::FIRST_SWEEP,
        }) as u32)
    }

    pub(crate) fn remove_queue(&mut self, key: QueueKey) {
        self.queues.remove(key.index());
        for (_, timer) in &mut self.timers {
            timer.links.retain(|link| link.queue != key);
        }
    }

    pub(crate) fn set_paused(&mut self, key: QueueKey, paused: bool, now: Time) {
        self.post(key, now);
        let queue = &mut self.queues[key.index()];
        queue.paused = paused;
        let posted = queue.post_clock_changes(&self.clocks, now);
        queue.announce(posted, &mut self.to_wake);
    }

    /// When any queue's next tick is due.
    pub(crate) fn next_deadline(&self) -> Option<Time> {
        let firsts = self.queues.iter().filter_map(|(_, queue)| queue.agenda.first());
        firsts.map(|first| first.deadline).min()
    }

    /// Posts to every queue, and says whether any got a new tick.
    pub(crate) fn post_all(&mut self, now: Time) -> bool {
        let mut sent = false;
        for index in 0..self.queues.capacity() {
            sent |= self.queues.contains(index) && self.post(QueueKey(index as u32), now);
        }
        sent
    }

    /// Posts a queue's due ticks in deadline order, and says whether it got a new one.
    ///
    /// A timer whose backlog is full is dealt with in one go, so no gap takes long to catch up.
    pub(crate) fn post(&mut self, key: QueueKey, now: Time) -> bool {
        let (mut moved, mut sent) = (false, false);
        while let Some(first) = self.queues[key.index()].agenda.first()
            && first.deadline <= now
        {
            sent |= self.post_first(key, first, now);
            moved = true;
        }
        let queue = &mut self.queues[key.index()];
        queue.posted_until = now;
        if moved {
            queue.publish();
        }
        sent
    }

    fn post_first(&mut self, key: QueueKey, first: First, now: Time) -> bool {
        let queue = &mut self.queues[key.index()];
        let timer = &mut self.timers[first.entry.timer.index()];
        let link = (timer.links.iter_mut().find(|link| link.queue == key))
            .expect("a current entry's timer is registered");
        let cadence = &timer.cadence;
        // A tick that a shorter period made overdue fell due when the period changed.
        let earliest = queue.posted_until;

        let sends = !queue.paused && link.backlog.has_room(timer.backlog_limit);
        if sends {
            link.posted += 1;
            link.backlog.post();
            queue.outlet.post(Notice::Tick {
                timer: first.entry.timer,
                source: timer.id,
                count: cadence.count_after(link.posted),
                period: cadence.period(),
                deadline: first.deadline.max(earliest),
            });
        } else {
            let due = cadence.due_by(self.clocks.now(timer.clock, now));
            let ticks = due - std::mem::replace(&mut link.posted, due);
            if queue.paused {
                link.backlog.discard(ticks);
            } else {
                let newest = cadence.deadline(due - 1);
                let newest = newest.and_then(|time| self.clocks.root_time(timer.clock, time));
                link.backlog.fold(Fold {
                    missed: ticks,
                    count: cadence.count_after(due),
                    deadline: newest.unwrap_or(now).max(earliest),
                });
            }
        }

        let next = cadence.deadline(link.posted);
        (queue.agenda).advance(first, next, &self.clocks, |entry| is_current(&self.timers, entry));
        sends
    }

    /// The event that a queue's oldest notice stands for; `None` if its source was dropped.
    pub(crate) fn read<T>(
        &self,
        key: QueueKey,
        notice: Notice,
        now: Time,
    ) -> Option<QueueEvent<T>> {
        match notice {
            Notice::Clock(change) => {
                (self.is_watching(key, change.source)).then_some(QueueEvent::Clock(change))
            }
            Notice::Tick { timer, source, count, period, deadline } => {
                let timer = self.timers.get(timer.index()).filter(|timer| timer.id == source)?;
                let fold = timer.link(key)?.backlog.oldest_fold();
                let Fold { missed, count, deadline } =
                    fold.unwrap_or(Fold { missed: 0, count, deadline });
                let late = now - deadline;
                Some(QueueEvent::Tick(Tick { source, count, missed, period, deadline, late }))
            }
        }
    }

    /// As [`read`](Self::read), for a notice that has left its queue.
    pub(crate) fn take<T>(
        &mut self,
        key: QueueKey,
        notice: Notice,
        fate: Fate,
        now: Time,
    ) -> Option<QueueEvent<T>> {
        let event = self.read(key, notice, now);
        let queue = &mut self.queues[key.index()];
        match notice {
            _ if event.is_none() => queue.orphans = queue.orphans.saturating_sub(1),
            Notice::Tick { timer, .. } => {
                self.timers[timer.index()].link_mut(key)?.backlog.remove_oldest(fate);
            }
            Notice::Clock(change) => {
                let watch = queue.watches.iter_mut().find(|watch| watch.id == change.source)?;
                watch.pending -= 1;
                queue.post_clock_changes(&self.clocks, now);
            }
        }
        event
    }

    /// Whether `key` still names the queue behind `outlet`, which may have been dropped.
    pub(crate) fn has_queue(&self, key: QueueKey, outlet: &dyn Outlet) -> bool {
        (self.queues.get(key.index()))
            .is_some_and(|queue| std::ptr::addr_eq(&*queue.outlet, outlet))
    }

    /// Takes note that a sweep left `kept` messages. The next waits for as many orphans.
    pub(crate) fn swept(&mut self, key: QueueKey, kept: usize) {
        let queue = &mut self.queues[key.index()];
        queue.orphans = 0;
        queue.sweep_at = QueueState::FIRST_SWEEP.max(kept as u64);
    }

    pub(crate) fn account_of(&self, key: QueueKey, timer: TimerKey) -> Account {
        let link = self.timers[timer.index()].link(key);
        link.map(|link| link.backlog.account()).unwrap_or_default()
    }

    pub(crate) fn account(&self, key: QueueKey) -> Account {
        let mut total = self.queues[key.index()].closed;
        for link in self.timers.iter().filter_map(|(_, timer)| timer.link(key)) {
            total += link.backlog.account();
        }
        total
    }
}
