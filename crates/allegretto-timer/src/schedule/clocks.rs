//! The schedule's side of the calls on a child clock.

use super::{ClockCall, ClockKey, ClockTree, Litter, Notice, Outlet, QueueKey, Schedule};
use crate::{ClockChange, SourceId, Speed, Time};

/// A child clock's registration with one queue.
#[derive(Debug)]
pub(super) struct Watch {
    pub(super) id: SourceId,
    clock: ClockKey,
    /// Whether the clock was paused, and its speed, as last posted.
    posted: (bool, Speed),
    pub(super) pending: u32,
}

impl Watch {
    /// Further changes merge into one, which is posted when there is room.
    const BACKLOG: u32 = 64;

    /// Posts the clock's state if the queue has not been told of it.
    pub(super) fn post(&mut self, clocks: &ClockTree, outlet: &dyn Outlet, now: Time) -> bool {
        let (paused, speed) = (clocks.is_paused(self.clock), clocks.speed(self.clock));
        if (paused, speed) != self.posted && self.pending < Self::BACKLOG {
            self.posted = (paused, speed);
            self.pending += 1;
            outlet.post(Notice::Clock(ClockChange::new(self.id, now, paused, speed)));
            return true;
        }
        false
    }
}

impl Schedule {
    pub(crate) fn change_clock(&mut self, clock: ClockKey, call: ClockCall, now: Time) {
        self.post_all(now);
        self.clocks.apply(clock, call, now);
        for (_, queue) in &mut self.queues {
            queue.agenda.clocks_changed(&self.clocks);
            let posted = queue.post_clock_changes(&self.clocks, now);
            queue.announce(posted, &mut self.to_wake);
        }
    }

    /// Call when the clock's last handle, and so its last timer, is gone.
    pub(crate) fn remove_clock(&mut self, clock: ClockKey) -> Litter {
        let mut litter = Litter::default();
        for (index, queue) in &mut self.queues {
            queue.agenda.remove_clock(clock);
            if let Some(place) = queue.watches.iter().position(|watch| watch.clock == clock) {
                let pending = queue.watches.remove(place).pending;
                queue.orphan(QueueKey(index as u32), pending.into(), &mut litter);
            }
        }
        self.clocks.release(clock);
        litter
    }

    pub(crate) fn is_watching(&self, queue: QueueKey, id: SourceId) -> bool {
        (self.queues[queue.index()].watches.iter()).any(|watch| watch.id == id)
    }

    pub(crate) fn watch(&mut self, queue: QueueKey, id: SourceId, clock: ClockKey) {
        if !self.is_watching(queue, id) {
            self.queues[queue.index()].watches.push(Watch {
                id,
                clock,
                posted: (self.clocks.is_paused(clock), self.clocks.speed(clock)),
                pending: 0,
            });
        }
    }

    /// The caller removes the clock's notices from the queue.
    pub(crate) fn unwatch(&mut self, queue: QueueKey, id: SourceId) {
        (self.queues[queue.index()].watches).retain(|watch| watch.id != id);
    }
}
